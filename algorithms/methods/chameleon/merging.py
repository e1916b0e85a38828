"""Merging sub-clusters by relative interconnectivity (RI) and relative closeness (RC)."""

from __future__ import annotations

import numpy as np
from scipy import sparse

from ...arrays import Array
from ...progress import Progress
from ..trees.tree import Tree
from .bisection import BALANCED, among, bisect
from .graph import Graph

_ALPHA = 2
SEPARATE = 0.1  # pairs that score less are plainly two clusters
_SIZE_POWER = 4


def labels_of(parts: list[Array]) -> Array:
    numbers = np.repeat(np.arange(len(parts)), [len(rows) for rows in parts])
    return numbers[np.argsort(np.concatenate(parts))]


def merge(graph: Graph, parts: list[Array], progress: Progress) -> Tree:
    """The tree over `parts`. Its heights are the best score, RI · RC^α, before each merge.

    Once all clusters are separate, the score alone would keep every stray clump to the last and
    join the main clusters instead. So from there on, small clusters go first.
    """
    members, count = list(parts), len(parts)
    sizes = np.array([graph.counts[rows].sum() for rows in parts], float)
    cohesion = np.array([_cohesion(graph, rows, progress) for rows in parts])
    cut, closeness = cohesion.T
    cells, labels = sparse.triu(graph.edges + graph.bridges).tocoo(), labels_of(parts)
    links = _summed(labels[cells.row], labels[cells.col], cells.data, np.ones(cells.nnz), count)
    tree = Tree.blank(count)
    separate = False
    for step in progress.each(range(count - 1)):
        first, second, weight, edges = links
        share = sizes[first] / (sizes[first] + sizes[second])
        interconnectivity = weight / ((cut[first] + cut[second]) / 2)
        own_closeness = share * closeness[first] + (1 - share) * closeness[second]
        scores = interconnectivity * (weight / edges / own_closeness) ** _ALPHA
        separate = separate or scores.max() < SEPARATE
        smaller = np.minimum(sizes[first], sizes[second])
        best = (scores / smaller**_SIZE_POWER if separate else scores).argmax()

        gone, kept = sorted((first[best], second[best]), key=sizes.__getitem__)
        tree.first[step], tree.second[step], tree.heights[step] = kept, gone, scores.max()
        if not separate:  # else the bisection would only find this gap again
            members[kept] = np.concatenate([members[kept], members[gone]])
            # A waist would make the cluster look loose, and then anything would suit it.
            inherited = np.average(cohesion[[kept, gone]], axis=0, weights=sizes[[kept, gone]])
            cohesion[kept] = np.maximum(inherited, _cohesion(graph, members[kept], progress))
        sizes[kept] += sizes[gone]
        first[first == gone], second[second == gone] = kept, kept
        links = _summed(first, second, weight, edges, count)
    return tree


def _cohesion(graph: Graph, rows: Array, progress: Progress) -> tuple[float, float]:
    """The total and the mean weight of the edges that a cluster's bisection cuts."""
    progress.check()
    if len(rows) == 1:  # it has no inside, so its strongest edge stands in, or one to its copies
        strongest = (graph.edges[rows] + graph.bridges[rows]).data.max(
            initial=2 * (graph.counts[rows[0]] - 1)
        )
        return strongest, strongest
    edges = among(graph.edges, rows) + among(graph.bridges, rows)
    side = bisect(edges, BALANCED, progress)
    weights = edges[side][:, ~side].data
    return weights.sum(), weights.mean()


def _summed(
    first: Array, second: Array, weight: Array, edges: Array, count: int
) -> tuple[Array, Array, Array, Array]:
    """One link per pair of different clusters, with its total weight and its number of edges."""
    between = first != second
    keys = np.minimum(first, second).astype(np.int64) * count + np.maximum(first, second)
    pairs, pair = np.unique(keys[between], return_inverse=True)
    return (
        *np.divmod(pairs, count),
        np.bincount(pair, weight[between]),
        np.bincount(pair, edges[between]),
    )
