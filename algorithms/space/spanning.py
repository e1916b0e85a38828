"""The minimum spanning tree, in linear memory."""

from __future__ import annotations

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import minimum_spanning_tree

from ..arrays import Array, row_blocks, sample_rows
from ..progress import Progress
from .components import join
from .neighbours import Neighbours
from .space import Space
from .tiles import Tiles

_NO_REACH = -1.0


def spanning_tree(
    space: Space, found: Neighbours, core: Array, progress: Progress
) -> tuple[Array, Array, Array]:
    """Edges (first, second, cost), cheapest first, where cost = max(D, either row's `core`).

    Borůvka's rounds join each group to its nearest. The neighbours in `found` prove most of those
    edges, and a search is made only when they stop doing so.
    """
    count, everyone = len(space), np.arange(len(space))
    listed = np.maximum(found.dissimilarity, np.maximum(core[:, None], core[found.others]))
    unlisted_at_least = np.maximum(found.dissimilarity[:, -1], core)
    groups, tiles, searches = everyone.copy(), None, 0
    edges = [(everyone[:0], everyone[:0], np.zeros(0))]
    while groups.any():
        progress.check()
        outward = np.where(groups[found.others] != groups[:, None], listed, np.inf)
        place = outward.argmin(axis=1)
        exits = _Exits(space, groups, core)
        exits.offer(everyone, found.others[everyone, place], outward[everyone, place])
        proven = np.bincount(groups, unlisted_at_least < exits.cost[groups]) == 0
        if proven.mean() < 0.1:
            tiles = tiles or Tiles(space, progress)
            proven = np.ones_like(proven)
            proven[np.bincount(groups).argmax()] = False  # the others will come to it
            part = progress.part(1 - 0.6**searches, 1 - 0.6 ** (searches + 1))
            exits.search(tiles, np.where(proven[groups], unlisted_at_least, np.inf), part)
            searches += 1
        edges.append((exits.inside[proven], exits.outside[proven], exits.cost[proven]))
        join(groups, *edges[-1][:2])
    return without_cycles(count, *map(np.concatenate, zip(*edges)))


class _Exits:
    """Each group's cheapest known edge to another."""

    def __init__(self, space: Space, groups: Array, core: Array) -> None:
        self.space, self.groups, self.core = space, groups, core
        self.cost = np.full(groups.max() + 1, np.inf)
        self.inside, self.outside = np.zeros((2, len(self.cost)), np.intp)

    def offer(self, rows: Array, others: Array, costs: Array) -> None:
        groups = self.groups[rows]
        better = np.flatnonzero(costs < self.cost[groups])
        np.minimum.at(self.cost, groups[better], costs[better])
        best = better[costs[better] == self.cost[groups[better]]]
        self.inside[groups[best]], self.outside[groups[best]] = rows[best], others[best]

    def search(self, tiles: Tiles, at_least: Array, progress: Progress) -> None:
        """Try every edge that could be cheaper, given what each row's edges cost `at_least`."""
        self._probe(progress)
        reach = np.empty(len(self.space))

        def narrow() -> None:
            best = self.cost[self.groups]
            reach[:] = np.where(at_least < best, best, _NO_REACH)

        narrow()
        seen = 0
        for first, second, _ in tiles.pairs(reach, progress, self.groups):
            self._try(first, second)
            seen += len(first)
            if seen > len(reach) // 16:
                narrow()
                seen = 0

    def _probe(self, progress: Progress) -> None:
        """Give every group some edge, so that the search starts with a finite reach."""
        everyone, members = len(self.space), np.unique(self.groups, return_index=True)[1]
        rows = np.union1d(members[np.isinf(self.cost)], sample_rows(everyone, 1000))
        pool = np.union1d(members[:2], sample_rows(everyone, 1000))
        for part in progress.unmetered().each(row_blocks(len(rows), len(pool))):
            block = self.space.block(rows[part], pool)
            block[self.groups[rows[part], None] == self.groups[pool]] = np.inf
            self._try(rows[part], pool[block.argmin(axis=1)])

    def _try(self, first: Array, second: Array) -> None:
        costs = np.maximum(self.core[first], self.core[second])
        best = np.maximum(self.cost[self.groups[first]], self.cost[self.groups[second]])
        first, second, costs = (array[costs < best] for array in (first, second, costs))
        costs = np.maximum(costs, self.space.paired(first, second))
        self.offer(first, second, costs)
        self.offer(second, first, costs)


def without_cycles(
    count: int, first: Array, second: Array, costs: Array
) -> tuple[Array, Array, Array]:
    """Two groups often pick the same edge, and equal costs can close a ring."""
    ends = np.minimum(first, second).astype(np.int64) * count + np.maximum(first, second)
    once = np.unique(ends, return_index=True)[1]
    order = once[np.argsort(costs[once], kind="stable")]
    ranks = np.arange(1.0, len(order) + 1)  # SciPy takes a cost of 0 for no edge
    pairs = first[order].astype(np.int32), second[order].astype(np.int32)
    tree = minimum_spanning_tree(sparse.csr_matrix((ranks, pairs), shape=(count, count)))
    kept = order[np.sort(tree.data).astype(int) - 1]
    return first[kept], second[kept], costs[kept]
