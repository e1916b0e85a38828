"""The one search for close pairs of rows: blocks of D, less those that cannot hold any."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..arrays import Array, chunks, sample_rows
from ..progress import Progress
from .space import Space
from .terms import squared_length

_MOST_AXES = 8
_BLOCK_COLUMNS = 2048


class Tiles:
    """Rows in compact tiles, each with a box round it on the main axes of the terms' shadows.

    A search takes each row's `reach`, the greatest D that matters to it, and optionally its
    `groups`, within which no pair matters. It reads both as it goes, so the caller may lower
    reaches and join groups between steps. Memory stays linear however many pairs there are.
    """

    def __init__(self, space: Space, progress: Progress, smallest_tile: int = 1) -> None:
        self.space = space
        self.points = _main_axes(space, progress)
        size = max(256 if space.width <= 4 else 640, 2 * smallest_tile)
        self.tiles = list(_halve(self.points, np.arange(len(space)), size, progress))
        self.lows = np.array([self.points[tile].min(axis=0) for tile in self.tiles])
        self.highs = np.array([self.points[tile].max(axis=0) for tile in self.tiles])
        self.place = np.empty(len(space), np.intp)
        self.place[np.concatenate(self.tiles)] = np.arange(len(space))

    def tile_of(self, rows: Array) -> Array:
        return np.searchsorted(np.cumsum(list(map(len, self.tiles))), self.place[rows], "right")

    def blocks(
        self, reach: Array, progress: Progress, groups: Array | None = None
    ) -> Iterator[tuple[Array, Array, Array]]:
        """(rows, columns, D) that cover every pair that matters; within a tile, both ways round."""
        tile_reach = np.array([reach[tile].max() for tile in self.tiles])
        for number, rows in enumerate(self.tiles):
            progress.reach(1 - (1 - number / len(self.tiles)) ** 2)
            farthest = reach[rows].max()
            to_tiles = self.gap(number, self.lows[number:], self.highs[number:])
            near = np.flatnonzero(to_tiles <= np.maximum(farthest, tile_reach[number:]))
            if not len(near):
                continue
            columns = np.concatenate([self.tiles[number + later] for later in near])
            if groups is not None and (groups[rows] == groups[rows[0]]).all():
                columns = columns[groups[columns] != groups[rows[0]]]
            points = self.points.take(columns, axis=0)
            wanted = np.maximum(farthest, reach[columns])
            columns = columns[self.gap(number, points, points) <= wanted]
            for part in chunks(len(columns), _BLOCK_COLUMNS):
                progress.check()
                for down, across in _across_groups(rows, columns[part], groups):
                    if len(down) and len(across):
                        yield down, across, self.space.block(down, across)

    def pairs(
        self, reach: Array, progress: Progress, groups: Array | None = None
    ) -> Iterator[tuple[Array, Array, Array]]:
        """(first, second, rough D): once each, the pairs that may be in reach of either row."""
        for rows, columns, block in self.blocks(reach, progress, groups):
            down, across = (
                reach[side] + self.space.margin(side, reach[side]) for side in (rows, columns)
            )
            hits = block <= down.astype(block.dtype)[:, None]
            if reach[columns].max() > reach[rows].min():
                hits |= block <= across.astype(block.dtype)
            if groups is not None and np.count_nonzero(hits) > hits.size // 64:
                hits &= groups[rows, None] != groups[columns]
            cells = np.flatnonzero(hits)
            row, column = np.divmod(cells, len(columns))
            first, second = rows[row], columns[column]
            kept = self.place[first] < self.place[second]
            if groups is not None:
                kept &= groups[first] != groups[second]
            if kept.any():
                yield first[kept], second[kept], block.take(cells[kept])

    def pairs_within(
        self, distance: float, progress: Progress, groups: Array | None = None
    ) -> Iterator[tuple[Array, Array, Array]]:
        """`pairs`, settled: exactly those whose √D is no more than `distance`."""
        limit = squared_limit(distance)
        for first, second, rough in self.pairs(np.full(len(self.space), limit), progress, groups):
            within = rough < limit - self.space.margin(first, limit)
            doubtful = np.flatnonzero(~within)
            within[doubtful] = self.space.paired(first[doubtful], second[doubtful]) <= limit
            yield first[within], second[within], rough[within]

    def gap(self, tile: int, lows: Array, highs: Array) -> Array:
        """A lower bound on D from a tile to each of some boxes, shy of any rounding."""
        apart = np.maximum(lows - self.highs[tile], self.lows[tile] - highs)
        apart -= 1e-12 * np.maximum(np.abs(self.lows[tile]), np.abs(self.highs[tile])).max()
        return (1 - 1e-9) * squared_length(np.maximum(apart, 0, out=apart))


def squared_limit(distance: float) -> float:
    """The D that counts as within `distance`: on a grid of step 0.1, neighbours are 0.1 apart."""
    return min(distance, 1e18) ** 2 * (1 + 1e-12)


def _main_axes(space: Space, progress: Progress) -> Array:
    def shadows(rows: Array | slice) -> Array:
        progress.check()
        return np.hstack([term.shadow(v[rows]) for term, v in zip(space.terms, space.values)])

    sample = shadows(sample_rows(len(space), 1000))
    if not sample.shape[1]:
        return np.zeros((len(space), 1))
    sample -= sample.mean(axis=0)
    axes = np.linalg.eigh(sample.T @ sample)[1][:, -_MOST_AXES:]
    return np.vstack([shadows(rows) @ axes for rows in chunks(len(space), 4096)])


def _halve(points: Array, rows: Array, size: int, progress: Progress) -> Iterator[Array]:
    if len(rows) <= size:
        yield rows
        return
    progress.check()
    axis = points[rows[:: 1 + len(rows) // 128]].var(axis=0).argmax()
    rows = rows[np.argpartition(points[rows, axis], len(rows) // 2)]
    yield from _halve(points, rows[: len(rows) // 2], size, progress)
    yield from _halve(points, rows[len(rows) // 2 :], size, progress)


def _across_groups(rows: Array, columns: Array, groups: Array | None) -> list[tuple[Array, Array]]:
    """Rows × columns, less the pairs within the rows' main group."""
    if groups is not None:
        main = np.sort(groups[rows])[len(rows) // 2]
        inside, outside = groups[rows] == main, groups[columns] != main
        if inside.mean() > 0.25 and outside.mean() < 0.75:
            return [(rows[~inside], columns), (rows[inside], columns[outside])]
    return [(rows, columns)]
