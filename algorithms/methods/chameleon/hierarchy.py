"""From a graph to clusters: how fine the sub-clusters are, and where the merging stops."""

from __future__ import annotations

from functools import cache
from itertools import count, filterfalse
from typing import NamedTuple

import numpy as np

from ...arrays import Array
from ...progress import Progress
from ...space.neighbours import Distinct
from ..trees.tree import Tree
from .bisection import sub_clusters
from .graph import NEIGHBOURS, Graph
from .islands import MOST_ISLANDS, clusters_at_rise, merge_islands
from .merging import SEPARATE, labels_of, merge

_SIZE_PER_ROOT = 3.4  # a sub-cluster's most rows, over the root of all rows
_PARTS_PER_CLUSTER = 2
_NEGLIGIBLE = 0.03  # lower scores all mean the same: not joined
_LEAST_DROP = 1.5  # without a fall by this factor, there is one cluster


class Partition(NamedTuple):
    part_of_row: Array
    cluster_of_part: Array

    @property
    def labels(self) -> Array:
        return self.cluster_of_part[self.part_of_row]


def chameleon(distinct: Distinct, graph: Graph, clusters: int, progress: Progress) -> Partition:
    """Exactly that many `clusters`, or for 0 as many as there are when the score drops.

    The sub-clusters are halved, level by level, until there are enough of them to merge.
    """
    rows = len(graph.neighbours)
    coarsest = min(_SIZE_PER_ROOT * rows**0.5, rows / 4)
    if _only_categories(distinct):
        coarsest = min(coarsest, 2 * rows / MOST_ISLANDS)

    @cache
    def parts_at(level: int) -> list[Array]:
        return sub_clusters(graph.edges, max(coarsest / 2**level, 1), progress)

    @cache
    def merged_at(level: int) -> tuple[Tree, int]:
        stretch = progress.part(1 - 0.5**level, 1 - 0.5 ** (level + 1))
        return _merged(distinct, graph, parts_at(level), stretch)

    def too_coarse(level: int) -> bool:
        return len(parts_at(level)) < min(_PARTS_PER_CLUSTER * clusters, rows)

    if not clusters:
        for level in count():
            clusters = merged_at(level)[1]
            # The scores of sub-clusters that are smaller than a neighbourhood are mere chance.
            if not too_coarse(level) or coarsest / 2 ** (level + 1) < NEIGHBOURS:
                break
    level = next(filterfalse(too_coarse, count()))
    return Partition(labels_of(parts_at(level)), merged_at(level)[0].cut(clusters))


def _merged(
    distinct: Distinct, graph: Graph, parts: list[Array], progress: Progress
) -> tuple[Tree, int]:
    """The tree over `parts`, and the number of clusters that it suggests."""
    if _only_categories(distinct):
        tree = merge_islands(distinct, labels_of(parts), progress)
        return tree, clusters_at_rise(tree.heights)
    tree = merge(graph, parts, progress)
    count = min(1 + int((np.minimum.accumulate(tree.heights) < SEPARATE).sum()), MOST_ISLANDS)
    if count <= 2 or not distinct.space.category_step:
        return tree, clusters_at_drop(tree.heights)
    island_of_part = tree.cut(count)
    top = merge_islands(distinct, island_of_part[labels_of(parts)], progress.unmetered())
    a_part_of = np.unique(island_of_part, return_index=True)[1]
    tree.first[1 - count :], tree.second[1 - count :] = a_part_of[top.first], a_part_of[top.second]
    return tree, clusters_at_rise(top.heights)


def _only_categories(distinct: Distinct) -> bool:
    """Then every row is an island, and there are no shapes for the graph to follow."""
    return all(values.dtype != float for values in distinct.space.values)


def clusters_at_drop(scores: Array) -> int:
    """How many clusters there are before the merge that lowers the least score so far the most.

    A score of 1 means as well joined as the clusters are inside, so higher ones count as 1.
    """
    least = np.minimum.accumulate(np.append(1, scores)).clip(_NEGLIGIBLE)
    drops = np.append(least[:-1] / least[1:], _LEAST_DROP)
    return len(drops) - int(drops.argmax())
