"""Regions whose patches can change sides."""

from __future__ import annotations

from collections import deque

from ...arrays import Array
from .patches import Patches


class Partition:
    """Every region is connected and has a patch, before and after each move."""

    def __init__(self, patches: Patches, labels: Array) -> None:
        regions = patches.grouped(labels)
        self.patches = patches
        self.labels: list[int] = labels.tolist()
        self.means = list(regions.means)
        self.counts: list[float] = regions.counts.tolist()
        self.sizes: list[float] = regions.sizes.tolist()

    def leaving_with(self, patch: int, search_limit: int) -> list[int]:
        """The patch and all that only it joins to its region; nothing if it cannot leave.

        A search spreads from each of its neighbours, until all but one have met or run dry.
        If that takes more than `search_limit` patches, the patch stays.
        """
        labels, neighbours, home = self.labels, self.patches.neighbours, self.labels[patch]
        queue = deque([other for other in neighbours[patch] if labels[other] == home])
        found_by = {other: other for other in queue}
        leader, waiting = found_by.copy(), dict.fromkeys(queue, 1)
        while len(waiting) > 1:
            if len(found_by) > search_limit:
                return []
            current = queue.popleft()
            search = leader[found_by[current]]
            for other in neighbours[current]:
                if labels[other] != home or other == patch:
                    continue
                if other not in found_by:
                    found_by[other] = search
                    waiting[search] += 1
                    queue.append(other)
                elif (met := leader[found_by[other]]) != search:
                    waiting[search] += waiting.pop(met)
                    leader = {key: search if old == met else old for key, old in leader.items()}
            waiting[search] -= 1
            if not waiting[search] and len(waiting) > 1:
                del waiting[search]
        if not waiting:
            return []
        return [patch, *(other for other, by in found_by.items() if leader[by] not in waiting)]

    def summary(self, group: list[int]) -> tuple[Array, float, float]:
        """The mean, the count and the size of some patches together."""
        patches = self.patches
        if len(group) == 1:
            return patches.means[group[0]], patches.counts.item(*group), patches.sizes.item(*group)
        counts = patches.counts[group]
        count = float(counts.sum())
        return counts @ patches.means[group] / count, count, float(patches.sizes[group].sum())

    def gain(self, mean: Array, count: float, home: int, target: int) -> float:
        """The fall in the sum of squares if `count` features with that `mean` changed region."""
        from_home, from_target = mean - self.means[home], mean - self.means[target]
        return count * (
            float(from_home.dot(from_home)) / (1 - count / self.counts[home])
            - float(from_target.dot(from_target)) / (1 + count / self.counts[target])
        )

    def move(self, group: list[int], target: int) -> None:
        mean, count, size = self.summary(group)
        for region, sign in ((self.labels[group[0]], -1), (target, 1)):
            self.counts[region] += sign * count
            self.sizes[region] += sign * size
            if self.counts[region]:
                share = sign * count / self.counts[region]
                self.means[region] += share * (mean - self.means[region])
        for patch in group:
            self.labels[patch] = target
