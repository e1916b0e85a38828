"""Filling gaps, once, so that every method sees the same complete table."""

from __future__ import annotations

from dataclasses import replace
from enum import IntEnum

import numpy as np

from ..arrays import Array, chunks, commonest_codes, row_blocks, sample_rows, smallest_per_row
from ..messages import InputError
from ..progress import Progress
from ..space.terms import MOST_ONE_HOT_LEVELS
from ..table.scaling import Scaling, fit_scale
from ..table.table import NUMBER_ROLES, Table

_NEIGHBOURS = 5
_MOST_DONORS = 2048
_FEWEST_DONORS = 512
_PAIR_BUDGET = 30_000_000  # the pool shrinks from most to fewest as the rows with gaps grow
_LACKS_FIELD = np.float32(1e30)


class Missing(IntEnum):
    INFER = 0
    TYPICAL = 1
    LEAVE = 2


def clusterable_rows(table: Table, missing: Missing, progress: Progress) -> Array:
    """Log the gaps, and mark the rows that have enough values to be clustered."""
    counts = {name: int(np.isnan(column).sum()) for name, column in table.columns.items()}
    if not any(counts.values()):
        return np.ones(len(table), bool)
    progress.info(
        "Gaps per field: {counts}.",
        counts=", ".join(f"{name} {count}" for name, count in counts.items() if count),
    )
    gaps = table.gaps_per_row()
    usable = gaps == 0 if missing == Missing.LEAVE else 2 * gaps <= len(table.fields)
    if not usable.any():
        raise InputError(
            "None of the {count} features has enough values to be clustered. Leave out the fields "
            "with the most gaps, such as “{field}”, or change MISSING.",
            count=len(table),
            field=max(counts, key=counts.__getitem__),
        )
    if missing == Missing.LEAVE:
        progress.warn("{count} features have a gap and get no cluster.", count=int((~usable).sum()))
    elif not usable.all():
        progress.warn(
            "{count} features have fewer than half of the chosen values and get no cluster.",
            count=int((~usable).sum()),
        )
    return usable


def fill_gaps(table: Table, missing: Missing, progress: Progress) -> Table:
    """Every field must have a value somewhere. Time is linear in the rows."""
    gappy = [name for name, column in table.columns.items() if np.isnan(column).any()]
    if not gappy:
        return table
    filled = {name: table.columns[name].copy() for name in sorted(gappy, key=str)}
    if missing == Missing.TYPICAL:
        for name in progress.each(gappy):
            filled[name][np.isnan(filled[name])] = typical_value(table, name)
    else:
        _infer(table, filled, progress)
    return replace(table, columns={**table.columns, **filled})


def typical_value(table: Table, name: str) -> float:
    """The median, or the most frequent value."""
    values = table.columns[name][~np.isnan(table.columns[name])]
    if table.fields[name].role in NUMBER_ROLES:
        return float(2 * np.median(values / 2))  # the sum of two huge values would overflow
    return float(commonest_codes(values, 1)[0])


def _infer(table: Table, filled: dict[str, Array], progress: Progress) -> None:
    """Fill each gap with the median, or the commonest value, of the most similar donors."""
    incomplete = table.gaps_per_row() > 0
    donors = _donors(table, list(filled), int(incomplete.sum()))
    likeness = _Likeness(table, donors, progress)
    numeric = np.isin(list(filled), table.names(*NUMBER_ROLES))
    observed = np.array([table.columns[name][donors] for name in filled], float)
    complete = observed.copy()

    # Donors first, each gap from the nearest donors that have that very field…
    penalty = np.where(np.isnan(observed), _LACKS_FIELD, np.float32(0))
    places = np.flatnonzero(incomplete[donors])
    for part in row_blocks(len(places), len(donors)):
        unlike = likeness.to_donors(donors[places[part]])
        fields, rows = np.nonzero(np.isnan(observed[:, places[part]]))
        for cells in progress.unmetered().each(row_blocks(len(rows), len(donors))):
            field, row = fields[cells], rows[cells]
            block = unlike.take(row, axis=0)
            block += penalty.take(field, axis=0)
            nearest = smallest_per_row(block, min(_NEIGHBOURS, len(donors)))
            votes = observed[field[:, None], nearest]
            votes = np.where(np.isnan(votes), votes[:, :1], votes)  # too few have the field
            complete[field, places[part][row]] = _consensus(votes, numeric[field])
    for column, values in zip(filled.values(), complete):
        column[donors] = values

    # …and then one search per row serves all of its gaps.
    incomplete[donors] = False
    others = np.flatnonzero(incomplete)
    for part in progress.each(chunks(len(others), 8192)):
        rows = others[part]
        nearest = likeness.nearest_donors(rows)
        for column, values, is_numeric in zip(filled.values(), complete, numeric):
            gaps = np.flatnonzero(np.isnan(column[rows]))
            column[rows[gaps]] = _consensus(values[nearest[gaps]], is_numeric)


def _donors(table: Table, gappy: list[str], receivers: int) -> Array:
    size = int(np.clip(_PAIR_BUDGET // receivers, _FEWEST_DONORS, _MOST_DONORS))
    donors = sample_rows(len(table), size)
    for name in gappy:  # a sparse field needs donors too
        if np.count_nonzero(~np.isnan(table.columns[name][donors])) < 10 * _NEIGHBOURS:
            having = np.flatnonzero(~np.isnan(table.columns[name]))
            donors = np.union1d(donors, having[sample_rows(len(having), 10 * _NEIGHBOURS)])
    return donors


def _consensus(votes: Array, numeric: Array) -> Array:
    """Per row of `votes`, nearest donor first: the median, or the commonest and nearest value."""
    median = np.sort(votes, axis=1)[:, votes.shape[1] // 2]
    if np.all(numeric):
        return median
    support = (votes[:, :, None] == votes[:, None, :]).sum(axis=2)
    return np.where(numeric, median, votes[np.arange(len(votes)), support.argmax(axis=1)])


class _Likeness:
    """Squared distance to the donors, over the fields that a row has.

    It does not depend on the scaling or on β and γ, so neither do the filled values.
    """

    def __init__(self, table: Table, donors: Array, progress: Progress) -> None:
        self.table, self.progress = table, progress
        self.scales, self.levels = {}, {}
        for name in sorted(table.fields, key=str):
            progress.check()
            values = table.columns[name][donors]
            values = values[~np.isnan(values)]
            if table.fields[name].role in NUMBER_ROLES:
                scale = fit_scale(table.fields[name], values, Scaling.TAMED)
                scaled = scale.apply(values)
                self.scales[name] = replace(
                    scale,
                    centre=scale.centre + scaled.mean() * scale.spread,
                    spread=scale.spread * (scaled.std() or 1.0),
                )
            else:
                self.levels[name] = commonest_codes(values, MOST_ONE_HOT_LEVELS)

        # A donor's own gap counts as an average value, at an average distance.
        numbers, has_number, dummies = self._encode(donors)
        self.right = np.vstack([-2 * numbers, np.where(has_number, numbers**2, 1), -dummies])

    def to_donors(self, rows: Array) -> Array:
        """Rows × donors, less a constant per row."""
        return np.vstack(self._encode(rows)).T @ self.right

    def nearest_donors(self, rows: Array) -> Array:
        left = np.vstack(self._encode(rows)).T
        parts = self.progress.unmetered().each(row_blocks(len(rows), self.right.shape[1]))
        return np.vstack([smallest_per_row(left[p] @ self.right, _NEIGHBOURS) for p in parts])

    def _encode(self, rows: Array) -> tuple[Array, Array, Array]:
        """With a column per row: standard scores (0 for a gap), which are known, and dummies."""
        columns = self.table.columns
        numbers = np.empty((len(self.scales), len(rows)), np.float32)
        for scores, (name, scale) in zip(numbers, self.scales.items()):
            scores[:] = np.clip(scale.apply(columns[name][rows]), -100, 100)
        has_number = ~np.isnan(numbers)
        dummies = [columns[name][rows] == levels[:, None] for name, levels in self.levels.items()]
        return (
            np.where(has_number, numbers, np.float32(0)),
            has_number,
            np.vstack([np.zeros((0, len(rows)), np.float32), *dummies]),
        )
