"""Two-step clustering (BTS): Chameleon, then the outlier-screened exchange step of NK-means."""

from __future__ import annotations

from enum import IntEnum

import numpy as np

from ..arrays import Array
from ..messages import InputError, require_at_least
from ..prepare.outliers import screen_outliers
from ..progress import SILENT, Progress
from ..space.centres import has_centre
from ..space.neighbours import Distinct
from ..space.space import Space
from .chameleon.graph import NEIGHBOURS, neighbour_graph
from .chameleon.hierarchy import chameleon
from .clustering import NOISE, Clustering, require_distinct_rows
from .exchange import exchange_between_clusters, exchange_between_parts


class Refine(IntEnum):
    SUB_CLUSTERS = 0
    CLUSTERS = 1
    NONE = 2


def twostep(
    space: Space,
    *,
    clusters: int = 0,
    refine: Refine = Refine.SUB_CLUSTERS,
    outlier_neighbours: int = 5,
    outlier_threshold: float = 3.0,
    progress: Progress = SILENT,
) -> Clustering:
    """Clusters of any shape: exactly `clusters` of them, or for 0 as many as stand apart.

    Memory is linear in the rows. With many fields, the neighbour search takes quadratic time.
    """
    require_at_least("CLUSTERS", clusters, 0)
    require_at_least("OUTLIER_NEIGHBOURS", outlier_neighbours, 1)
    require_at_least("OUTLIER_THRESHOLD", outlier_threshold, 0)
    if refine not in list(Refine):
        raise InputError("REFINE is {value}, but must be 0, 1 or 2.", value=refine)
    require_distinct_rows(space, max(clusters, 1))
    if refine == Refine.NONE:
        return Clustering(_labels(Distinct(space), clusters, refine, progress))
    if not all(map(has_centre, space.terms)):
        raise InputError(
            "Refining needs the Euclidean DISTANCE. Chameleon alone (REFINE 2) takes any."
        )

    scores, outlier = screen_outliers(
        space, outlier_neighbours, outlier_threshold, progress.part(0, 0.2)
    )
    inliers = space[np.flatnonzero(~outlier)]
    if clusters and len(inliers.distinct_rows(clusters)) < clusters:
        progress.warn(
            "Without the outliers, too few features are left for {clusters} clusters. "
            "They are clustered too.",
            clusters=clusters,
        )
        inliers, outlier = space, np.zeros_like(outlier)
    progress.info("The outlier screen sets {count} features aside.", count=int(outlier.sum()))
    labels = np.full(len(space), NOISE)
    labels[~outlier] = _labels(Distinct(inliers), clusters, refine, progress.part(0.2, 1))
    return Clustering(labels, columns={"clust_out": scores})


def _labels(distinct: Distinct, clusters: int, refine: Refine, progress: Progress) -> Array:
    size = len(distinct.counts)
    # A few heaps of copies have no graph to speak of, and each is a cluster.
    if not clusters and size <= NEIGHBOURS and distinct.counts.min() > 1:
        clusters = size
    if size in (1, clusters):
        return distinct.of_row

    graph = neighbour_graph(distinct, progress.part(0, 0.5))
    partition = chameleon(distinct, graph, clusters, progress.part(0.5, 0.9))
    labels, last = partition.labels, progress.part(0.9, 1)
    if refine == Refine.SUB_CLUSTERS:
        labels = exchange_between_parts(distinct, partition, graph.neighbours, last)
    elif refine == Refine.CLUSTERS:
        labels = exchange_between_clusters(distinct, labels, last)
    return labels[distinct.of_row]
