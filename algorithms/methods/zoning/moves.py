"""Moves across borders that lower the sum of squares."""

from __future__ import annotations

import numpy as np
import pandas as pd

from ...arrays import Array
from ...progress import Progress
from .bounds import Bounds
from .partition import Partition
from .patches import Patches, squared_distances

_SEARCH_LIMIT = 200
_MOST_PASSES = 30
_NOISE = 1e-12


def improved(patches: Patches, labels: Array, bounds: Bounds, progress: Progress) -> Array:
    """Move patches to neighbouring regions, the most promising first, while that pays."""
    partition = Partition(patches, labels)
    current, sizes, neighbours = partition.labels, partition.sizes, patches.neighbours
    noise = _NOISE * patches.spread
    labels = labels.copy()
    stuck = np.zeros(len(patches), bool)  # not worth another try until a neighbour moves
    for _ in range(_MOST_PASSES):
        moved = False
        for patch, target in _promising(partition, labels, stuck, noise):
            progress.check()
            home = current[patch]
            if home == target or target not in [current[other] for other in neighbours[patch]]:
                continue
            stuck[patch] = True
            if not (group := partition.leaving_with(patch, _SEARCH_LIMIT)):
                continue
            mean, count, size = partition.summary(group)
            if sizes[home] - size < bounds.least or sizes[target] + size > bounds.most:
                stuck[patch] = False
            elif partition.gain(mean, count, home, target) > noise:
                partition.move(group, target)
                labels[group], moved = target, True
                stuck[[other for member in group for other in [member, *neighbours[member]]]] = (
                    False
                )
        if not moved:
            break
    return labels


def _promising(
    partition: Partition, labels: Array, stuck: Array, noise: float
) -> list[tuple[int, int]]:
    """Each patch and region beside it that it would gain by joining, were it free to go alone."""
    patches, means = partition.patches, np.array(partition.means)
    totals = np.array(partition.counts)
    start, end = patches.arcs.T
    free = ~stuck & (totals[labels] > patches.counts)
    crossing = (labels[start] != labels[end]) & free[start]
    keys = pd.unique(start[crossing] * len(totals) + labels[end[crossing]])
    patch, target = np.divmod(keys, len(totals))
    count, home = patches.counts[patch], labels[patch]
    gains = count * (
        squared_distances(patches.means, patch, means, home) / (1 - count / totals[home])
        - squared_distances(patches.means, patch, means, target) / (1 + count / totals[target])
    )
    order = np.argsort(-gains, kind="stable")[: np.count_nonzero(gains > noise)]
    return list(zip(patch[order].tolist(), target[order].tolist()))
