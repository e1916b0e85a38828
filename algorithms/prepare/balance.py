"""Automatic β and γ.

A binary or type field starts with half the mean dissimilarity of a numeric field. Each role is
then weighted by the structure that its fields show: association with the other fields beyond
chance, or, in a numeric field, separate clumps of values. So a role of mere noise fades.
"""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from ..arrays import Array, row_blocks, sample_rows
from ..space.space import Space
from ..space.terms import Squared, Term
from ..table.association import overlaps
from ..table.choice import Role

_CATEGORY_SHARE = 0.5
_ROWS = 4000
_PAIRS = 8000
_MOST_LEVELS = 24
# No role fades altogether, and where there is no structure at all the roles stay equal.
_RELATIVE_FLOOR, _ABSOLUTE_FLOOR = 0.03, 0.02


def mean_dissimilarity(term: Term, values: Array) -> float:
    """The mean of a term over pairs of rows; from a sample of pairs unless it is a variance."""
    count = len(values)
    if isinstance(term, Squared):
        mean = values.mean(axis=0)
        parts = row_blocks(*values.shape)
        return 2 * float(sum(term.paired(values[part], mean).sum() for part in parts)) / count
    if count**2 <= _PAIRS:
        first, second = np.divmod(np.arange(count**2), count)
    else:
        first, second = np.random.default_rng(0).integers(count, size=(2, _PAIRS))
    # A term that hardly ever differs may not show in the sample at all.
    return float(Space([term], [values]).paired(first, second).mean()) or 1 / _PAIRS


def balanced_weights(
    values: Mapping[Role, Array], means: Mapping[Role, float], given: Mapping[Role, float]
) -> dict[Role, float]:
    """A factor for each role's term, whose mean is `means` at factor 1.

    The first role with a `given` factor sets the unit; without any, the first role has factor 1.
    """
    strength = _structure(values)
    floor = _RELATIVE_FLOOR * max(strength.values()) + _ABSOLUTE_FLOOR
    factors = {
        role: (1 if role == Role.NUMERIC else _CATEGORY_SHARE)
        * (strength[role] + floor)
        * matrix.shape[1]
        / means[role]
        for role, matrix in values.items()
    }
    anchor = next((role for role in values if given.get(role)), None)
    unit = given[anchor] / factors[anchor] if anchor else 1 / next(iter(factors.values()))
    # Rounded, so that the value in the log can be typed back in.
    return {role: given.get(role, float(f"{unit * factors[role]:.3g}")) for role in values}


def _structure(values: Mapping[Role, Array]) -> dict[Role, float]:
    """Per role, the mean over its fields of √(Σ squared association with each other field),
    or of a numeric field's clumping where that is greater.

    Association is the correlation, the correlation ratio or Tschuprow's T, as the pair requires.
    """
    rows = sample_rows(len(next(iter(values.values()))), _ROWS)
    columns = [(role, column) for role, matrix in values.items() for column in matrix[rows].T]
    roles = [role for role, _ in columns]
    clumping = [_clumping(column) if role == Role.NUMERIC else 0.0 for role, column in columns]
    overlap, freedom = overlaps([(c, role == Role.TYPE) for role, c in columns], _MOST_LEVELS)
    cells = np.outer(freedom, freedom)
    chance = (cells + 2 * np.sqrt(2 * cells)) / len(rows)  # χ²: its mean and two deviations
    squared = np.maximum(overlap - chance, 0) / np.sqrt(cells)
    np.fill_diagonal(squared, 0)
    per_field = np.maximum(np.sqrt(squared.sum(axis=1)), clumping)
    return {role: float(per_field[[other == role for other in roles]].mean()) for role in values}


def _clumping(column: Array) -> float:
    """The share of a field's central range that lies in wide gaps between its twentieths."""
    if len(column) < 60:  # chance leaves such gaps
        return 0.0
    steps = np.diff(np.sort(column)[np.arange(1, 20) * len(column) // 20])
    if np.count_nonzero(steps) < 2 * len(steps) // 3:  # counts and ratings have gaps by nature
        return 0.0
    wide = steps > 4 * np.median(steps)
    wide[[0, -1]] = False  # a long tail is no clump
    return float(steps[wide].sum() / steps.sum())
