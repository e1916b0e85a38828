"""Rows together with the dissimilarity between them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from ..arrays import ALL, Array, Rows, chunks, row_blocks
from ..progress import SILENT, Progress
from .terms import Term

# A value this many times its greatest rounding error needs no second look.
_TRUSTED: dict[type, float] = {np.float32: 1e3, np.float64: 1e9}
_MOST_CACHED_ROWS = 300_000


class Space:
    """D(x, y) as a sum of terms, each over its own matrix of `values` (a row per feature).

    `block` is the fast way to many values of D and `paired` the exact way to a few; `margin`
    says when the difference could matter.
    """

    def __init__(
        self,
        terms: Sequence[Term],
        values: Sequence[Array],
        progress: Progress = SILENT,
        precision: type[np.floating] = np.float32,
    ) -> None:
        self.terms = tuple(terms)
        self.values = tuple(values)
        self.precision = precision
        self._progress = progress.unmetered()  # factors are made on first use, which can be long

    def __len__(self) -> int:
        return len(self.values[0])

    def __getitem__(self, rows: Rows) -> Space:
        return self.holding([values[rows] for values in self.values])

    def holding(self, values: Sequence[Array]) -> Space:
        """Other rows under the same dissimilarity."""
        return Space(self.terms, values, self._progress, self.precision)

    def watched_by(self, progress: Progress) -> Space:
        """The same rows, for a later job with its own way to cancel."""
        return Space(self.terms, self.values, progress, self.precision)

    def in_float64(self) -> Space:
        """The same rows, with blocks that take twice as long and are good to about 13 digits."""
        return Space(self.terms, self.values, self._progress, np.float64)

    @property
    def metric(self) -> bool:
        return all(term.metric for term in self.terms)

    @property
    def euclidean(self) -> bool:
        return all(term.euclidean for term in self.terms)

    @property
    def category_step(self) -> float:
        """What one different category or flag adds to D, in the term where that is most."""
        return max(term.category_step for term in self.terms)

    @property
    def width(self) -> int:
        return sum(values.shape[1] for values in self.values)

    def paired(self, rows: Array, columns: Array, other: Space | None = None) -> Array:
        """Exact D from each of `rows` to the matching one of `columns` (rows of `other`)."""
        other = self if other is None else other
        total = np.zeros(len(rows))
        for part in row_blocks(len(rows), 8 * self.width):
            self._progress.check()
            for term, mine, theirs in zip(self.terms, self.values, other.values):
                total[part] += term.paired(mine.take(rows[part], 0), theirs.take(columns[part], 0))
        return total

    def from_row(self, row: int, others: Array) -> Array:
        """Exact D from one row to some others."""
        pairs = zip(self.terms, self.values)
        return np.asarray(sum(term.paired(v.take(others, axis=0), v[row]) for term, v in pairs))

    def block(self, rows: Rows, columns: Rows = ALL, other: Space | None = None) -> Array:
        """D from all `rows` to all `columns` (rows of `other`), right within `margin`."""
        other = self if other is None else other
        if len(other) > _MOST_CACHED_ROWS > 100 * len(self) and columns is not ALL:
            other, columns = other[columns], ALL  # beside a few prototypes, spare the memory
        total: Array | None = None
        for group, left, right in zip(self._groups, self._left, other._right):
            lead = self.terms[group[0]]
            down, across = _pick(left, rows), _pick(right, columns)
            if lead.slow:
                pieces = self._progress.each(row_blocks(len(down), across.size // 16))
                part = np.vstack([lead.block(down[p], across) for p in pieces]).astype(
                    self.precision
                )
            else:
                part = down @ across.T if lead.linear else lead.block(down, across)
            total = part if total is None else np.add(total, part, out=total)
        return np.asarray(total)

    def precise_block(self, rows: Rows, columns: Rows = ALL) -> Array:
        """`block`, with the values that are small beside their rounding worked out exactly."""
        block = self.block(rows, columns)
        doubtful = block < _TRUSTED[self.precision] * self.margin(rows, 0.0)[:, None]
        down, across = np.divmod(np.flatnonzero(doubtful), block.shape[1])
        block[down, across] = self.paired(_numbers(rows, down), _numbers(columns, across))
        return block

    def margin(self, rows: Rows, value: Array | float) -> Array:
        """How far off a block's `value` can be, between each of `rows` and any other row."""
        # The other row's magnitude is at most 2 · (this row's + D), by the triangle inequality.
        return self._rounding * (3 * self._magnitude[rows] + 2 * np.abs(value))

    def duplicate_groups(self) -> Array:
        """A number per row, shared by identical rows and counted in order of appearance."""
        return row_groups(*self.values, progress=self._progress)

    def distinct_rows(self, wanted: int) -> Array:
        """The first `wanted` rows that differ from each other, or as many as there are."""
        for head in (self[: 8 * wanted], self):
            firsts = first_of_each(head.duplicate_groups())
            if len(firsts) >= wanted:
                break
        return firsts[:wanted]

    @cached_property
    def _groups(self) -> list[list[int]]:
        """The terms by the product they go into: one for all linear terms, one each otherwise."""
        linear = [index for index, term in enumerate(self.terms) if term.linear]
        others = [[index] for index, term in enumerate(self.terms) if not term.linear]
        return [linear, *others] if linear else others

    @cached_property
    def _left(self) -> list[Array]:
        return [self._factors(group, "left") for group in self._groups]

    @cached_property
    def _right(self) -> list[Array]:
        return [self._factors(group, "right") for group in self._groups]

    def _factors(self, group: list[int], side: str) -> Array:
        if self.terms[group[0]].slow:
            return self.values[group[0]]
        for rows in self._progress.each(chunks(len(self), 512)):
            parts = [getattr(self.terms[index], side)(self.values[index][rows]) for index in group]
            if rows.start == 0:
                width = sum(part.shape[1] for part in parts)
                factors = np.empty((len(self), width), self.precision)
            np.concatenate(parts, axis=1, out=factors[rows], casting="unsafe")
        return factors

    @cached_property
    def _magnitude(self) -> Array:
        total = np.zeros(len(self), np.float32)
        for rows in self._progress.each(row_blocks(len(self), 4 * self.width)):
            for term, values in zip(self.terms, self.values):
                total[rows] += term.magnitude(values[rows])
        return total

    @cached_property
    def _rounding(self) -> float:
        return rounding_of(self.width, self.precision)


def rounding_of(width: int, precision: type[np.floating]) -> float:
    """The relative error of a sum of products, which grows with the root of its length."""
    return float(2 * np.finfo(precision).eps * (2 + np.sqrt(width)))


def row_groups(*matrices: Array, progress: Progress = SILENT) -> Array:
    """Number the distinct rows in order of appearance, by a 64-bit hash of their values."""
    hashes = np.zeros(len(matrices[0]), np.uint64)
    for rows in progress.each(chunks(len(hashes), 8192)):
        state = hashes[rows]
        for matrix in matrices:
            words = np.packbits(matrix[rows], axis=1) if matrix.dtype == bool else matrix[rows]
            for column in (words.T + 0.0).view(np.uint64):  # adding 0.0 also turns -0.0 into 0.0
                state ^= column
                for multiplier in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
                    state ^= state >> np.uint64(31)
                    state *= np.uint64(multiplier)
    return pd.factorize(hashes)[0]


def first_of_each(groups: Array) -> Array:
    """The first row of each group, for groups numbered in order of appearance."""
    highest, first = np.maximum.accumulate(groups), np.ones(len(groups), bool)
    np.not_equal(highest[1:], highest[:-1], out=first[1:])
    return np.flatnonzero(first)


def _pick(matrix: Array, rows: Rows) -> Array:
    return matrix[rows] if isinstance(rows, slice) else matrix.take(rows, axis=0)


def _numbers(rows: Rows, positions: Array) -> Array:
    return positions + (rows.start or 0) if isinstance(rows, slice) else rows[positions]
