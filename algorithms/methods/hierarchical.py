"""Hierarchical clustering: six linkages and DIANA."""

from __future__ import annotations

from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from ..messages import require_at_least
from ..progress import SILENT, Progress
from ..space.embedding import embedding_width, numeric_width
from ..space.matrix import GIGABYTE, exact_matrix, most_matrix_rows
from ..space.neighbours import Distinct, nearest
from ..space.space import Space
from ..space.spanning import spanning_tree
from .clustering import Clustering, require_distinct_rows, require_euclidean
from .trees import lance_williams
from .trees.divisive import divide
from .trees.midpoints import Midpoints
from .trees.one_by_one import merge_one_by_one
from .trees.rounds import merge_in_rounds
from .trees.tree import Tree
from .trees.ward import Centroids

_MOST_MIDPOINT_COLUMNS = 200


class Linkage(IntEnum):
    WARD = 0
    AVERAGE = 1
    COMPLETE = 2
    SINGLE = 3
    CENTROID = 4
    MEDIAN = 5
    DIVISIVE = 6


_UPDATES: dict[Linkage, lance_williams.Update] = {
    Linkage.WARD: lance_williams.ward,
    Linkage.AVERAGE: lance_williams.average,
    Linkage.COMPLETE: lance_williams.complete,
    Linkage.CENTROID: lance_williams.centroid,
    Linkage.MEDIAN: lance_williams.median,
}


def hierarchical(
    space: Space,
    *,
    clusters: int = 5,
    method: Linkage = Linkage.WARD,
    height: float | None = None,
    cuts: Sequence[int] = (),
    memory_limit: float = 2.0,
    progress: Progress = SILENT,
) -> Clustering:
    """Cut the tree at `height` if given, else into `clusters`; and also into each of `cuts`.

    Time is quadratic in the distinct rows. So is memory for average and complete linkage and DIANA,
    and for all but single linkage if there are very many categories.
    """
    require_at_least("HEIGHT", height, 0)
    if height is None:
        require_distinct_rows(space, clusters)
    for count in cuts:
        require_distinct_rows(space, count, "CUTS")
    distinct = Distinct(space)
    tree = build_tree(distinct, Linkage(method), memory_limit, progress)
    return Clustering(
        tree.cut(clusters if height is None else tree.clusters_at(height))[distinct.of_row],
        other_partitions={f"k_{count}": tree.cut(count)[distinct.of_row] for count in cuts},
        chart=lambda: {"tree": tree.as_linkage(distinct.counts), "leaves": distinct.first_rows},
    )


def build_tree(
    distinct: Distinct, method: Linkage, memory_limit: float, progress: Progress
) -> Tree:
    space, counts = distinct.space, distinct.counts
    if method == Linkage.SINGLE:
        found = nearest(space, 8, progress.part(0, 0.4))
        first, second, costs = spanning_tree(
            space, found, np.zeros(len(space)), progress.part(0.4, 1)
        )
        return Tree(first, second, np.sqrt(costs))

    update = _UPDATES.get(method)
    on_squares = update in lance_williams.ON_SQUARES
    if on_squares:
        require_euclidean(space)
    if method == Linkage.WARD and _embeds_cheaply(space, memory_limit):
        return merge_in_rounds(Centroids(space, counts, progress), len(space), progress)

    inverts = method in (Linkage.CENTROID, Linkage.MEDIAN)
    if inverts and _suits_midpoints(space, memory_limit):
        midpoints = Midpoints(space, counts if method == Linkage.CENTROID else None, progress)
        return merge_one_by_one(midpoints, len(space), progress)

    values = exact_matrix(space, memory_limit, progress.part(0, 0.3), root=not on_squares)
    progress = progress.part(0.3, 1)
    if update is None:
        return divide(values, counts, progress)
    matrix = lance_williams.Matrix(values, counts, update, progress)
    return (merge_one_by_one if inverts else merge_in_rounds)(matrix, len(space), progress)


def _suits_midpoints(space: Space, memory_limit: float) -> bool:
    """Each merge reads all midpoints, so wide ones are slower than the matrix while that fits."""
    narrow = embedding_width(space) <= _MOST_MIDPOINT_COLUMNS
    return _embeds_cheaply(space, memory_limit) and (
        narrow or len(space) > most_matrix_rows(memory_limit)
    )


def _embeds_cheaply(space: Space, memory_limit: float) -> bool:
    """Each distinct pattern of flags, and each category, takes a coordinate per row."""
    extra = embedding_width(space) - numeric_width(space)
    fits = 8 * extra * (len(space) + extra) <= memory_limit * GIGABYTE
    return fits and extra <= min(4000, max(100, len(space) // 8))
