"""The nearest-neighbour graph, whose edges weigh more the more alike their rows are."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy import sparse

from ...arrays import Array
from ...progress import Progress
from ...space.components import components
from ...space.neighbours import Distinct, nearest
from ...space.spanning import spanning_tree

NEIGHBOURS = 10
_GULF = 10  # times the usual distance
_DECAY = 4


class Graph(NamedTuple):
    """Over the distinct rows, of which there are at least two. The matrices are symmetric."""

    neighbours: Array
    """Each row's nearest rows, itself first."""
    counts: Array
    """How many features each row stands for."""
    edges: sparse.csr_matrix
    bridges: sparse.csr_matrix
    """The shortest further edges that connect what `edges` leaves apart."""


def neighbour_graph(distinct: Distinct, progress: Progress) -> Graph:
    space, size = distinct.space, len(distinct.space)
    # On a small table, ten neighbours would reach into other clusters.
    count = min(NEIGHBOURS, max(2, int(size**0.5)))
    found = nearest(space, count + 1, progress.part(0, 0.7))
    progress.check()
    distances = np.sqrt(found.dissimilarity[:, 1:])
    usual = np.median(distances.mean(axis=1)) or 1.0

    def weighted(first: Array, second: Array, distance: Array) -> sparse.csr_matrix:
        progress.check()
        # Nearly exponential, but never 0, so that remote groups still differ in remoteness.
        likeness = (1 + np.minimum(distance / usual, 1e12) / _DECAY) ** -_DECAY
        copies = np.sqrt(distinct.counts[first] * distinct.counts[second].astype(float))
        ends = first.astype(np.int32), second.astype(np.int32)
        one_way = sparse.csr_matrix((likeness * copies, ends), shape=(size, size))
        return one_way + one_way.T

    # A remote heap of copies, or a small group, must not be tied to whatever fills up its lists.
    spacing = np.maximum(np.sqrt(distinct.with_copies(found, 2 + (count - 1) // 2)[:, -1]), usual)
    rows, places = np.nonzero(distances <= _GULF * spacing[:, None])
    others = found.others[rows, places + 1]
    edges = weighted(rows, others, distances[rows, places])

    island = components(size, rows, others)
    if not island.any():
        return Graph(found.others, distinct.counts, edges, sparse.csr_matrix(edges.shape))
    first, second, costs = spanning_tree(space, found, np.zeros(size), progress.part(0.7, 1))
    apart = island[first] != island[second]
    bridges = weighted(first[apart], second[apart], np.sqrt(costs[apart]))
    return Graph(found.others, distinct.counts, edges, bridges)
