"""Ward's clusters as centroids and sizes, which takes linear memory."""

from __future__ import annotations

import numpy as np

from ...arrays import Array, chunks, row_blocks, sample_rows
from ...progress import Progress
from ...space.embedding import embed, numeric_width
from ...space.space import Space
from ...space.terms import Squared, squared_length
from ...space.tiles import Tiles
from .rounds import best_of_each

_CATEGORY_AXES = 48
_BLOCK_ROWS = 768


class Centroids:
    """Nearest clusters are sought in a short outline of each centroid, and settled on the whole."""

    def __init__(self, space: Space, counts: Array, progress: Progress) -> None:
        self.progress = progress.unmetered()
        self.points, self.numeric = embed(space, progress), numeric_width(space)
        self.sizes = counts.astype(float)
        self.live = np.arange(len(space))
        self.axes = None
        self.outlines = self.points
        if self.points.shape[1] - self.numeric > _CATEGORY_AXES:
            categories = self.points[:, self.numeric :]
            categories -= categories.mean(axis=0)
            self.axes = _main_axes(categories[sample_rows(len(space), 1000)])
            self.outlines = np.empty((len(space), self.numeric + self.axes.shape[1] + 1))
            self._outline(self.live)

    def nearest(self, clusters: Array) -> tuple[Array, Array]:
        live = self.live
        space = Space(
            [Squared(np.zeros(self.outlines.shape[1]))], [self.outlines[live]], self.progress
        )
        tiles, sizes = Tiles(space, self.progress), self.sizes[live]
        inverse = (1 / sizes).astype(np.float32)
        asking = np.searchsorted(live, clusters)
        bound, found = np.full(len(live), np.inf), []

        def look(rows: Array, columns: Array, own_tile: bool) -> None:
            block = space.block(rows, columns)
            block /= inverse[rows, None] + inverse[columns]
            if own_tile:
                block[np.arange(len(rows)), tiles.place[rows] - tiles.place[columns[0]]] = np.inf
            best = block.argmin(axis=1)
            hopeful = block[np.arange(len(rows)), best] <= loose(rows)
            rows, block = rows[hopeful], block[hopeful]
            bound[rows] = np.minimum(
                bound[rows], self._cost(live[rows], live[columns[best[hopeful]]])
            )
            cells = np.flatnonzero(block <= loose(rows).astype(np.float32)[:, None])
            found.append(
                (rows[cells // len(columns)], columns[cells % len(columns)], block.take(cells))
            )

        def loose(rows: Array) -> Array:
            return bound[rows] + sizes[rows] * space.margin(rows, 2 * bound[rows] / sizes[rows])

        # A cluster's own tile gives it a bound, which then rules out most other tiles.
        home = tiles.tile_of(asking)
        for number, tile in enumerate(self.progress.each(tiles.tiles)):
            look(asking[home == number], tile, own_tile=True)
        points = tiles.points[asking]
        for number, tile in enumerate(self.progress.each(tiles.tiles)):
            at_least = tiles.gap(number, points, points) / (
                1 / sizes[asking] + 1 / sizes[tile].min()
            )
            rows = asking[(at_least <= bound[asking]) & (home != number)]
            for part in self.progress.each(chunks(len(rows), _BLOCK_ROWS)):
                look(rows[part], tile, own_tile=False)

        rows, others, rough = map(np.concatenate, zip(*found))
        kept = np.flatnonzero(rough <= loose(rows))
        kept = kept[np.argsort(rows[kept], kind="stable")]
        rows, others = live[rows[kept]], live[others[kept]]
        nearest, costs = best_of_each(rows, others, self._cost(rows, others))
        return nearest, np.sqrt(2 * costs)

    def merge(self, kept: Array, absorbed: Array) -> None:
        self.sizes[kept] += self.sizes[absorbed]
        for part in self.progress.each(row_blocks(len(kept), self.points.shape[1])):
            into, other = kept[part], absorbed[part]
            share = self.sizes[other, None] / self.sizes[into, None]
            self.points[into] += share * (self.points[other] - self.points[into])
        self._outline(kept)
        self.live = np.delete(self.live, np.searchsorted(self.live, absorbed))

    def _cost(self, first: Array, second: Array) -> Array:
        """The rise in the sum of squares if each pair merged."""
        apart = np.empty(len(first))
        for part in self.progress.each(row_blocks(len(first), 4 * self.points.shape[1])):
            apart[part] = squared_length(self.points[first[part]] - self.points[second[part]])
        return apart / (1 / self.sizes[first] + 1 / self.sizes[second])

    def _outline(self, clusters: Array) -> None:
        """The numbers, the categories' main axes and the rest's length: a lower bound."""
        if self.axes is None:
            return
        for part in self.progress.each(row_blocks(len(clusters), self.points.shape[1])):
            numbers, categories = np.hsplit(self.points[clusters[part]], [self.numeric])
            head = categories @ self.axes
            rest = np.sqrt(np.maximum(squared_length(categories) - squared_length(head), 0))
            self.outlines[clusters[part]] = np.column_stack([numbers, head, rest])


def _main_axes(sample: Array) -> Array:
    """Orthonormal and close to the principal axes, by subspace iteration."""
    axes = np.random.default_rng(0).normal(size=(sample.shape[1], _CATEGORY_AXES))
    for _ in range(3):
        axes = np.linalg.qr(sample.T @ (sample @ axes))[0]
    return axes
