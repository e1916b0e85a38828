"""Agglomeration in rounds, each of which merges all reciprocal nearest neighbours.

That gives the same tree as merging one pair at a time wherever a merge never brings a cluster
closer to a third: Ward, average and complete linkage.
"""

from __future__ import annotations

from typing import Protocol

import numpy as np

from ...arrays import Array
from ...progress import Progress
from ...space.space import first_of_each
from .tree import Tree


class Clusters(Protocol):
    """The live clusters, each known by one of its rows."""

    def nearest(self, clusters: Array) -> tuple[Array, Array]:
        """Each one's nearest other cluster, and the height at which they would merge."""

    def merge(self, kept: Array, absorbed: Array) -> None: ...


def merge_in_rounds(clusters: Clusters, count: int, progress: Progress) -> Tree:
    live = stale = np.arange(count)
    nearest, heights = np.zeros(count, np.intp), np.zeros(count)
    merges = []
    while len(live) > 1:
        progress.reach(1 - (len(live) / count) ** 2)
        nearest[stale], heights[stale] = clusters.nearest(stale)
        kept = live[(nearest[nearest[live]] == live) & (live < nearest[live])]
        if not len(kept):  # ties can form a ring; the cheapest merge is always right
            kept = live[[heights[live].argmin()]]
        absorbed = nearest[kept]
        merges.append((kept, absorbed, heights[kept]))
        clusters.merge(kept, absorbed)
        merged = np.zeros(count, bool)
        merged[absorbed] = True
        live = live[~merged[live]]
        merged[kept] = True
        stale = live[merged[live] | merged[nearest[live]]]
    return Tree.of_merges(merges)


def best_of_each(rows: Array, others: Array, costs: Array) -> tuple[Array, Array]:
    """Per run of equal `rows`, which ascend, the cheapest of `others` and its cost.

    Ties go to the least XOR of the two numbers. Both sides agree on that, so equidistant
    clusters pair off at once instead of all waiting for the first.
    """
    starts = first_of_each(rows)
    least = np.minimum.reduceat(costs, starts)
    tied = costs <= np.repeat(least * (1 + 1e-13), np.diff(starts, append=len(rows)))
    keys = np.minimum.reduceat(np.where(tied, rows ^ others, np.iinfo(np.intp).max), starts)
    return keys ^ rows[starts], least
