"""Merging the separate groups of a table with categories.

Categories do not come closer as rows grow denser, so each common combination of them is an island
in the graph. The few edges between islands say nothing, and Ward's criterion joins them instead.
"""

from __future__ import annotations

import numpy as np

from ...arrays import Array, row_blocks, sample_of_members
from ...progress import Progress
from ...space.neighbours import Distinct
from ...space.space import first_of_each
from ..trees import lance_williams
from ..trees.rounds import merge_in_rounds
from ..trees.tree import Tree

MOST_ISLANDS = 1000
_ROWS = 6000
_NEGLIGIBLE = 0.1  # of the last merge's height


def merge_islands(distinct: Distinct, islands: Array, progress: Progress) -> Tree:
    """The tree over the numbers in `islands`, which has one per distinct row."""
    features = np.bincount(islands, distinct.counts)
    apart = _between_centroids(distinct, islands, progress)
    matrix = lance_williams.Matrix(apart, features, lance_williams.ward, progress)
    return merge_in_rounds(matrix, len(features), progress)


def clusters_at_rise(heights: Array) -> int:
    """How many clusters there are before the merge whose height rises by the greatest factor."""
    levels = np.append(0, heights / (heights[-1] or 1)).clip(_NEGLIGIBLE)
    return len(levels) - int((levels[1:] / levels[:-1]).argmax())


def _between_centroids(distinct: Distinct, islands: Array, progress: Progress) -> Array:
    """From the mean D between and within the islands, which needs no coordinates."""
    rows = sample_of_members(islands, _ROWS)
    rows = rows[np.argsort(islands[rows], kind="stable")]
    own, sample, counts = islands[rows], distinct.space[rows], distinct.counts[rows]
    shares, starts = counts / np.bincount(own, counts)[own], first_of_each(own)
    means = np.zeros((len(starts), len(starts)))
    for part in progress.each(row_blocks(len(rows), len(rows))):
        to_islands = np.add.reduceat(sample.precise_block(part) * shares, starts, axis=1)
        np.add.at(means, own[part], to_islands * shares[part, None])
    halved = means - np.diag(means)
    return np.maximum(halved + halved.T, 0) / 2
