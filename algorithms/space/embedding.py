"""Rows as points whose squared distances are exactly D, for methods that average rows."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from scipy.linalg import cholesky

from ..arrays import Array, chunks
from ..progress import Progress
from .matrix import full_matrix
from .space import Space, first_of_each, row_groups
from .terms import Mismatch, Squared, Term


def embedding_width(space: Space) -> int:
    return sum(_width(term, values) for term, values in zip(space.terms, space.values))


def numeric_width(space: Space) -> int:
    """How many of the embedding's first columns are numeric fields."""
    return sum(
        v.shape[1] for term, v in zip(space.terms, space.values) if isinstance(term, Squared)
    )


def embed(space: Space, progress: Progress) -> Array:
    """The space must be Euclidean."""
    points = np.empty((len(space), embedding_width(space)))
    start = 0
    pairs = sorted(
        zip(space.terms, space.values), key=lambda pair: not isinstance(pair[0], Squared)
    )
    for term, values in pairs:
        columns = points[:, start : start + _width(term, values)]
        start += columns.shape[1]
        points_of = _locator(term, values, progress)
        for rows in progress.unmetered().each(chunks(len(space), 1024)):
            columns[rows] = points_of(rows)
    return points


def _locator(term: Term, values: Array, progress: Progress) -> Callable[[slice], Array]:
    if isinstance(term, Squared):
        return lambda rows: values[rows] - term.origin
    if isinstance(term, Mismatch):
        return lambda rows: term.corners(values[rows])
    pattern = row_groups(values)
    points = _pattern_points(Space([term], [values[first_of_each(pattern)]]), progress)
    return lambda rows: points[pattern[rows]]


def _width(term: Term, values: Array) -> int:
    if isinstance(term, Mismatch):
        return int(term.levels.sum())
    return values.shape[1] if isinstance(term, Squared) else int(row_groups(values).max()) + 1


def _pattern_points(patterns: Space, progress: Progress) -> Array:
    """Classical scaling about the first pattern, by Cholesky, far quicker than eigenvectors."""
    gram = full_matrix(patterns.in_float64(), np.float64, progress.unmetered(), root=False)
    from_first = gram[0].copy()
    gram -= from_first
    gram -= from_first[:, None]
    gram *= -0.5
    nudge = 1e-14 * len(gram) * (from_first.max() or 1e-300)  # the matrix is singular
    gram[np.diag_indices_from(gram)] += nudge
    return cholesky(gram, lower=True, overwrite_a=True, check_finite=False)
