"""Agglomeration on the full matrix, by Lance and Williams' updates."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ...arrays import Array, chunks, row_blocks
from ...progress import Progress
from .rounds import best_of_each

Update = Callable[..., Array]
"""From a third cluster's values to a and to b, a's to b, and the sizes of a, b and the third."""


def complete(to_a: Array, to_b: Array, *_: Array) -> Array:
    return np.maximum(to_a, to_b)


def average(to_a: Array, to_b: Array, between: Array, a: Array, b: Array, third: Array) -> Array:
    return to_a + (to_b - to_a) * (b / (a + b))


def ward(to_a: Array, to_b: Array, between: Array, a: Array, b: Array, third: Array) -> Array:
    return ((a + third) * to_a + (b + third) * to_b - third * between) / (a + b + third)


def centroid(to_a: Array, to_b: Array, between: Array, a: Array, b: Array, third: Array) -> Array:
    return average(to_a, to_b, between, a, b, third) - between * (a * b / (a + b) ** 2)


def median(to_a: Array, to_b: Array, between: Array, *_: Array) -> Array:
    return (to_a + to_b) / 2 - between / 4


ON_SQUARES = (ward, centroid, median)


class Matrix:
    """Cluster `ids[i]` has row and column i. Dead ones stay until enough of them are to be cut."""

    def __init__(self, values: Array, counts: Array, update: Update, progress: Progress) -> None:
        self.values, self.update, self.progress = values, update, progress.unmetered()
        self.ids, self.place = np.arange(len(values)), np.arange(len(values))
        self.sizes = counts.astype(values.dtype)
        self.dead = np.zeros(len(values), values.dtype)  # 0 or infinity, to add to a row
        if update is ward:  # a row's duplicates are a cluster already
            for rows in self.progress.each(row_blocks(*values.shape)):
                values[rows] *= 2 / (1 / self.sizes[rows, None] + 1 / self.sizes)

    def nearest(self, clusters: Array) -> tuple[Array, Array]:
        nearest, values = np.empty(len(clusters), np.intp), np.empty(len(clusters))
        for part in self.progress.each(row_blocks(len(clusters), 2 * len(self.ids))):
            block = self._rows_of(clusters[part])
            row, column = np.divmod(
                np.flatnonzero(block == block.min(axis=1)[:, None]), len(self.ids)
            )
            costs = np.maximum(block[row, column], 0)
            nearest[part], values[part] = best_of_each(clusters[part][row], self.ids[column], costs)
        return nearest, self._heights(values)

    def nearest_to(self, cluster: int) -> tuple[int, float]:
        (row,) = self._rows_of(np.array([cluster]))
        column = row.argmin()
        return int(self.ids[column]), float(self._heights(row[column]))

    def merge_pair(self, kept: int, absorbed: int) -> None:
        self.merge(np.array([kept]), np.array([absorbed]))

    def _rows_of(self, clusters: Array) -> Array:
        """With infinity for the dead, and for each cluster itself."""
        block = self.values[self.place[clusters]]
        block += self.dead
        block[np.arange(len(clusters)), self.place[clusters]] = np.inf
        return block

    def _heights(self, values: Array) -> Array:
        return np.sqrt(np.maximum(values, 0)) if self.update in ON_SQUARES else values

    def merge(self, kept: Array, absorbed: Array) -> None:
        values, sizes = self.values, self.sizes
        for part in self.progress.each(chunks(len(kept), 256)):
            a, b = self.place[kept[part]], self.place[absorbed[part]]
            between, size_a, size_b = values[a, b], sizes[a], sizes[b]
            merged = np.empty((len(a), len(sizes)), values.dtype)
            for few in row_blocks(len(a), 4 * len(sizes)):
                known = (column[few, None] for column in (between, size_a, size_b))
                merged[few] = self.update(values[a[few]], values[b[few]], *known, sizes)
            if len(a) > 1:  # the pairs of this step have merged in each other's eyes too
                both = (size_a + size_b)[:, None]
                merged[:, a] = self.update(
                    merged[:, a], merged[:, b], between, size_a, size_b, both
                )
            for rows in row_blocks(len(sizes), 4 * len(a)):
                values[rows, a] = merged[:, rows].T
            values[a] = merged
            sizes[a] += size_b
            self.dead[b] = np.inf
        if np.count_nonzero(self.dead) > 0.3 * len(sizes):
            self._cut_dead()

    def _cut_dead(self) -> None:
        live = np.flatnonzero(self.dead == 0)
        packed = self.values.reshape(-1)[: len(live) ** 2].reshape(len(live), -1)
        for rows in self.progress.each(row_blocks(len(live), len(self.ids))):
            # In place: it lands behind what is yet to be read.
            packed[rows] = self.values[live[rows]].take(live, axis=1)
        self.values, self.ids = packed, self.ids[live]
        self.sizes, self.dead = self.sizes[live], self.dead[live]
        self.place[self.ids] = np.arange(len(live))
