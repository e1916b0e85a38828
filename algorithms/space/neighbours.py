"""Exact nearest neighbours: by KD-tree for a few numeric fields, by blocks otherwise."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..arrays import ALL, Array, chunks, row_blocks, sample_rows
from ..progress import Progress
from .space import Space, first_of_each
from .spatial import kd_tree
from .terms import Squared
from .tiles import Tiles, squared_limit
from .waiting import waited_for

_SORTED_AT_ONCE = 400_000
_MOST_TREE_FIELDS = 7
_MOST_PAIR_TREE_FIELDS = 3
_MOST_TREE_NEIGHBOURS = 100


class Neighbours(NamedTuple):
    """Arrays of rows × count, nearest first."""

    others: Array
    dissimilarity: Array


class Distinct:
    """A space without its duplicates, which would swamp any search with ties."""

    def __init__(self, space: Space) -> None:
        self.of_row = space.duplicate_groups()
        self.first_rows = first_of_each(self.of_row)
        self.counts = np.bincount(self.of_row)
        self.space = space if len(self.counts) == len(space) else space[self.first_rows]

    def nth(self, found: Neighbours, count: int) -> Array:
        """The row of the `count`-th nearest feature, where `found` starts with each row itself."""
        short = (self.counts[found.others].cumsum(axis=1) < count)[:, :-1].sum(axis=1)
        return found.others[np.arange(len(short)), short]

    def with_copies(self, found: Neighbours, count: int) -> Array:
        """D to the `count` nearest features, where `found` starts with each row itself."""
        reached = np.minimum(self.counts[found.others].cumsum(axis=1), count)
        reached[:, -1] = count  # on too small a table, the farthest stands in for the rest
        copies = np.diff(reached, axis=1, prepend=0)
        return np.repeat(found.dissimilarity.ravel(), copies.ravel()).reshape(-1, count)


def nearest(space: Space, count: int, progress: Progress) -> Neighbours:
    """Each row's `count` nearest rows, itself first. The rows should be distinct."""
    count = min(count, len(space))
    if _suits_tree(space) or count == 1:
        return nearest_among(space, space, count, progress)
    tiles = Tiles(space, progress, smallest_tile=count)
    reach = np.empty(len(space))
    for tile in progress.unmetered().each(tiles.tiles):
        reach[tile] = _reach(space, tile, space.block(tile, tile), count)

    # Rough values narrow the field; only the last few per row are worked out exactly.
    everyone = np.arange(len(space))
    held = [(everyone, everyone, np.zeros(len(space), np.float32))]
    waiting = 0
    for first, second, rough in tiles.pairs(reach, progress):
        for rows, others in ((first, second), (second, first)):
            kept = rough <= reach[rows] + space.margin(rows, rough)
            held.append((rows[kept], others[kept], rough[kept]))
            waiting += len(held[-1][0])
        if waiting > 4 * count * len(space):
            held, waiting = [_narrow(space, held, reach, count, progress)], 0
    rows, others, _ = _narrow(space, held, reach, count, progress)
    return _keep_nearest(rows, others, space.paired(rows, others), count, progress)


def nearest_among(queries: Space, pool: Space, count: int, progress: Progress) -> Neighbours:
    """For each of `queries`, the `count` nearest rows of `pool`."""
    count = min(count, len(pool))
    index = np.empty((len(queries), count), np.intp)
    dissimilarity = np.empty((len(queries), count))
    if _suits_tree(pool):
        tree = kd_tree(pool.values[0])
        order = tree.indices if queries is pool else np.arange(len(queries))  # kind to the cache
        for part in progress.each(chunks(len(queries), 100_000 // count + 1)):
            rows = order[part]
            found = tree.query(queries.values[0][rows], range(1, count + 1), workers=-1)
            dissimilarity[rows], index[rows] = found[0] ** 2, found[1]
        return Neighbours(index, dissimilarity)
    for part in progress.each(row_blocks(len(queries), len(pool) // 8)):
        block = queries.block(part, ALL, pool)
        reach = _reach(queries, part, block, count)
        hits = block <= (reach + queries.margin(part, reach)).astype(block.dtype)[:, None]
        rows, others = np.divmod(np.flatnonzero(hits), len(pool))
        exact = queries.paired(rows + part.start, others, pool)
        index[part], dissimilarity[part] = _keep_nearest(rows, others, exact, count, progress)
    return Neighbours(index, dissimilarity)


def close_pairs(
    space: Space, distance: float, groups: Array, progress: Progress
) -> Iterator[tuple[Array, Array]]:
    """Once each, the pairs within `distance`; those within one of `groups` may be left out."""
    if _suits_tree(space) and space.width <= _MOST_PAIR_TREE_FIELDS:
        points, radius = space.values[0], np.sqrt(squared_limit(distance))
        probes = kd_tree(points[sample_rows(len(points), 4000)])
        crowd = probes.count_neighbors(probes, radius) / probes.n - 1
        if crowd * len(points) / probes.n <= _MOST_TREE_NEIGHBOURS:  # a tree skips no group
            yield from _pairs_by_slabs(points, radius, progress)
            return
    for first, second, _ in Tiles(space, progress).pairs_within(distance, progress, groups):
        yield first, second


def _pairs_by_slabs(
    points: Array, radius: float, progress: Progress
) -> Iterator[tuple[Array, Array]]:
    along = points[:, np.ptp(points, axis=0).argmax()]
    order = np.argsort(along)
    along = along[order]
    for slab in progress.each(chunks(len(points), 30_000)):
        rows = order[slab.start : np.searchsorted(along, along[slab.stop - 1] + radius, "right")]
        pairs = kd_tree(points[rows]).query_pairs(radius, output_type="ndarray")
        pairs = pairs[pairs[:, 0] < slab.stop - slab.start]  # the rest belong to the next slab
        yield rows[pairs[:, 0]], rows[pairs[:, 1]]


def _suits_tree(space: Space) -> bool:
    plain = len(space.terms) == 1 and isinstance(space.terms[0], Squared)
    return plain and space.width <= _MOST_TREE_FIELDS


def _reach(space: Space, rows: Array | slice, block: Array, count: int) -> Array:
    """Per row, a D within which `block` surely has `count` columns."""
    # The least of each of many stripes is far quicker to find than an exact order statistic.
    stripes = 16 * count
    if block.shape[1] >= 2 * stripes:
        whole = block.shape[1] // stripes * stripes
        block = block[:, :whole].reshape(len(block), -1, stripes).min(axis=1)
    rough = np.partition(block, count - 1, axis=1)[:, count - 1]
    return rough + space.margin(rows, rough)


def _narrow(
    space: Space,
    held: list[tuple[Array, Array, Array]],
    reach: Array,
    count: int,
    progress: Progress,
) -> tuple[Array, Array, Array]:
    """Lower each row's reach to what its candidates show, and drop those beyond it."""
    rows, others, rough = map(np.concatenate, progress.unmetered().each(list(zip(*held))))
    progress.check()
    # Non-negative floats sort like their bits, so one sort of packed keys orders all rows.
    bits = np.maximum(rough, 0).astype(np.float32).view(np.int32)
    keys = rows.astype(np.int64) << 32 | bits
    waited_for(keys.sort, progress.unmetered())
    sizes = np.bincount(rows)
    full = np.flatnonzero(sizes >= count)
    last = keys[(np.cumsum(sizes) - sizes)[full] + count - 1].astype(np.int32).view(np.float32)
    reach[full] = np.minimum(reach[full], last + space.margin(full, last))
    parts = progress.unmetered().each(row_blocks(len(rows), 1))
    near = [rough[p] <= reach[rows[p]] + space.margin(rows[p], rough[p]) for p in parts]
    kept = np.flatnonzero(np.concatenate(near))
    if len(kept) > 4 * count * len(space):  # ties, which only the exact values can thin out
        rows, others = rows[kept], others[kept]
        exact = space.paired(rows, others)
        kept = _leading(rows, others, exact, count, progress)
        return rows[kept], others[kept], exact[kept].astype(np.float32)
    return rows[kept], others[kept], rough[kept]


def _leading(rows: Array, others: Array, exact: Array, count: int, progress: Progress) -> Array:
    """The places of each row's `count` least values, in order of row, value and other row."""
    places, height = [], int(rows.max()) + 1
    for band in progress.unmetered().each(chunks(height, height * _SORTED_AT_ONCE // len(rows))):
        own = np.flatnonzero((rows >= band.start) & (rows < band.stop))
        order = own[np.lexsort((others[own], exact[own], rows[own]))]
        starts = first_of_each(rows[order])
        rank = np.arange(len(order)) - np.repeat(starts, np.diff(starts, append=len(order)))
        places.append(order[rank < count])
    return np.concatenate(places)


def _keep_nearest(
    rows: Array, others: Array, exact: Array, count: int, progress: Progress
) -> Neighbours:
    kept = _leading(rows, others, exact, count, progress).reshape(-1, count)
    return Neighbours(others[kept], exact[kept])
