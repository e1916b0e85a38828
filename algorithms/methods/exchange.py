"""The exchange step of BTS, in which rows may leave the cluster that a hierarchy gave them."""

from __future__ import annotations

import numpy as np

from ..arrays import Array
from ..progress import Progress
from ..space.centres import Moves, tally_for
from ..space.neighbours import Distinct
from ..space.space import Space
from .chameleon.hierarchy import Partition
from .lloyd import Lloyd

_MOST_ITERATIONS = 300
_TOLERANCE = 1e-7


def exchange_between_parts(
    distinct: Distinct, start: Partition, neighbours: Array, progress: Progress
) -> Array:
    """Move each row to the closest centre among its own and its neighbours' sub-clusters.

    Any other centre could lie across a gap, as on the next arm of a spiral. There is one pass:
    with more, the centres drift over the borders that the graph showed.
    """
    offered = start.part_of_row[neighbours]
    centres, everyone = _centres(distinct, start.part_of_row), np.arange(len(offered))
    rivals = progress.each(list(offered.T))
    costs = [distinct.space.paired(everyone, parts, centres) for parts in rivals]
    labels = start.cluster_of_part[offered[everyone, np.argmin(costs, axis=0)]]
    return labels if np.isin(start.cluster_of_part, labels).all() else start.labels  # none may go


def exchange_between_clusters(distinct: Distinct, labels: Array, progress: Progress) -> Array:
    """K-prototypes, started from the centres of the clusters in `labels`."""
    weights = distinct.counts.astype(float)
    lloyd = Lloyd(distinct.space, weights, _centres(distinct, labels), 1, progress)
    lloyd.run(_MOST_ITERATIONS, _TOLERANCE)
    return lloyd.labels[0]


def _centres(distinct: Distinct, labels: Array) -> Space:
    """A row per label, of which none may be unused."""
    space, weights = distinct.space, distinct.counts.astype(float)
    groups, first_rows = np.unique(labels, return_index=True)
    centres = space[first_rows]
    for term, values, centre_values in zip(space.terms, space.values, centres.values):
        tally = tally_for(term, values, len(groups))
        tally.record(Moves(np.arange(len(space)), labels, weights))
        tally.recentre(centre_values, groups, np.bincount(labels, weights))
    return centres
