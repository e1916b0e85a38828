"""Agglomeration one pair at a time, for the linkages whose merges can bring clusters closer."""

from __future__ import annotations

from heapq import heapify, heappop, heappush
from typing import Protocol

import numpy as np

from ...arrays import Array
from ...progress import Progress
from .tree import Tree


class Clusters(Protocol):
    """The live clusters, each known by one of its rows."""

    def nearest(self, clusters: Array) -> tuple[Array, Array]:
        """Before any merge: each one's nearest other cluster, and the height of that merge."""

    def nearest_to(self, cluster: int) -> tuple[int, float]: ...

    def merge_pair(self, kept: int, absorbed: int) -> None: ...


def merge_one_by_one(clusters: Clusters, count: int, progress: Progress) -> Tree:
    """Each cluster offers its cheapest merge (Müllner, 2011).

    A new cluster's offer covers all of its pairs. So an offer whose other side has since merged
    is still a lower bound, and is worked out again only if it comes up as the least.
    """
    others, heights = clusters.nearest(np.arange(count))
    offers = list(zip(heights.tolist(), range(count), others.tolist(), [0] * count))
    heapify(offers)
    changed = [0] * count  # the number of merges when each cluster last took part in one
    tree, done = Tree.blank(count), 0
    while done < count - 1:
        height, cluster, other, when = heappop(offers)
        if changed[cluster] > when:
            continue
        if changed[other] <= when:
            tree.first[done], tree.second[done], tree.heights[done] = cluster, other, height
            clusters.merge_pair(cluster, other)
            changed[cluster] = changed[other] = done = done + 1
            if done % 16 == 0:
                progress.reach(1 - (1 - done / count) ** 2)
        else:
            progress.check()
        if done < count - 1:
            other, height = clusters.nearest_to(cluster)
            heappush(offers, (height, cluster, other, done))
    return tree
