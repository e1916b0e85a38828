"""The search for the regions with the least sum of squares."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...arrays import Array
from ...progress import Progress
from ...space.components import components
from .balance import balanced, split_further
from .bounds import UNBOUNDED, Bounds
from .merging import merged, merges
from .moves import improved
from .patches import Patches

_ROUNDS = ((2, 4, 8), (1, 1.5, 2))  # per trial, the multiple of the regions that it starts with
_KEPT_PER_STEP = 0.7
_COARSENING = 4
_SEARCHED_PATCHES = 10_000
_LEAST_PATCHES_PER_REGION = 10
_RANDOM_STARTS, _PATCHES_IN_RANDOM_STARTS = 12, 1000


def best_regions(patches: Patches, clusters: int, progress: Progress) -> Array:
    """Rounds of trials, each of which makes too many regions and merges them down.

    A large map is first merged into few enough patches, and the trials work on those.
    """
    labels = np.zeros(len(patches), int)
    if len(patches) > _SEARCHED_PATCHES:
        direct = clusters * _LEAST_PATCHES_PER_REGION > _SEARCHED_PATCHES
        count = clusters if direct else _SEARCHED_PATCHES
        hierarchy = _Hierarchy(patches, labels, count, progress.part(0, 0.5))
        labels = hierarchy.cut(count)
        if not direct:
            labels = best_regions(patches.grouped(labels), clusters, progress.part(0.5, 1))[labels]
        return hierarchy.refined(labels)

    starts = _random_starts(patches, clusters, progress.unmetered())
    trials = [improved(patches, start, UNBOUNDED, progress) for start in starts]
    for multiples in progress.each(_ROUNDS):
        hierarchy = _Hierarchy(patches, labels, clusters, progress.unmetered())
        for multiple in multiples:
            labels = hierarchy.refined(hierarchy.cut(int(multiple * clusters)))
            trials.append(_merged_down(patches, labels, clusters, progress.unmetered()))
        labels = _blend(patches, trials, UNBOUNDED, progress)
        trials = [labels]
    return labels


def most_regions(patches: Patches, limit: int, least: float, progress: Progress) -> Array:
    """Small regions that all reach `least`: `limit` or more of them, or as many as are found."""
    bounds = Bounds(least)
    labels = merged(patches, 0, progress.part(0, 0.5), bounds)
    if labels.max() + 1 >= limit:
        return labels
    return split_further(patches, labels, limit, bounds, progress.part(0.5, 1))


def bounded_regions(
    patches: Patches, small: Array, clusters: int, bounds: Bounds, progress: Progress
) -> Array | None:
    """Starts from the best regions without bounds, and from the `small` ones merged."""
    starts = [best_regions(patches, clusters, progress.part(0, 0.5))]
    starts += _random_starts(patches, clusters, progress.unmetered())
    if small.max() + 1 >= clusters:
        starts.append(merged(patches.grouped(small), clusters, progress.unmetered(), bounds)[small])
    trials = [
        improved(patches, labels, bounds, progress)
        for start in progress.part(0.5, 0.7).each(starts)
        if (labels := balanced(patches, start, bounds, progress)) is not None
    ]
    if not trials:
        return None
    # Refining takes a full pass of merging, so only the leading trials get it.
    trials.sort(key=lambda labels: -patches.grouped(labels).spread)
    finalists = trials[: 2 if len(patches) <= _SEARCHED_PATCHES else 1]
    refined = [
        _Hierarchy(patches, labels, clusters, progress.unmetered()).refined(labels, bounds)
        for labels in progress.part(0.7, 1).each(finalists)
    ]
    return _blend(patches, refined, bounds, progress)


class _Hierarchy:
    """Ward's merges within the regions of `labels`, down to `clusters` groups."""

    def __init__(self, patches: Patches, labels: Array, clusters: int, progress: Progress) -> None:
        self.patches, self.progress = patches, progress
        self.pairs = merges(patches.cut_along(labels), clusters, progress)
        self.levels = [(patches, np.arange(len(patches)))]
        while (count := len(self.levels[0][0]) // _COARSENING) > 2 * clusters:
            progress.check()
            groups = self.cut(count)
            self.levels.insert(0, (patches.grouped(groups), groups))

    def cut(self, count: int) -> Array:
        rows = len(self.patches)
        return components(rows, *self.pairs[: max(rows - count, 0)].T)

    def refined(self, labels: Array, bounds: Bounds = UNBOUNDED) -> Array:
        """Improve a cut by moving large groups first, then ever smaller ones."""
        for level, groups in self.levels:
            if len(level) > labels.max() + 1:
                labels = _with_groups_moved(level, groups, labels, bounds, self.progress)
        return labels


def _random_starts(patches: Patches, clusters: int, progress: Progress) -> list[Array]:
    """On a small map, Ward's trials are all alike, and others cost next to nothing."""
    count = min(_RANDOM_STARTS, _PATCHES_IN_RANDOM_STARTS // len(patches))
    noise = np.random.default_rng(0).normal(size=(count, len(patches), 2))
    return [merged(replace(patches, means=means), clusters, progress) for means in noise]


def _merged_down(patches: Patches, labels: Array, clusters: int, progress: Progress) -> Array:
    while labels.max() + 1 > clusters:
        count = max(clusters, int(_KEPT_PER_STEP * (labels.max() + 1)))
        labels = merged(patches.grouped(labels), count, progress)[labels]
        labels = improved(patches, labels, UNBOUNDED, progress)
    return labels


def _blend(patches: Patches, trials: list[Array], bounds: Bounds, progress: Progress) -> Array:
    """The best trial, improved by moving the pieces that all trials keep together."""
    best = max(trials, key=lambda labels: patches.grouped(labels).spread)
    uncut = patches
    for labels in trials:
        uncut = uncut.cut_along(labels)
    pieces = components(len(patches), *uncut.links.T)
    best = _with_groups_moved(patches.grouped(pieces), pieces, best, bounds, progress)
    return improved(patches, best, bounds, progress)


def _with_groups_moved(
    level: Patches, groups: Array, labels: Array, bounds: Bounds, progress: Progress
) -> Array:
    """`level` has a patch for each of `groups`, none of which spans two regions."""
    coarse = np.empty(len(level), int)
    coarse[groups] = labels
    return improved(level, coarse, bounds, progress)[groups]
