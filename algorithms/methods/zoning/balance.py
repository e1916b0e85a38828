"""Bringing regions within their bounds, by passing patches along chains of regions.

Whether any contiguous partition meets the bounds is NP-hard, so this search can give up. Its
effort is counted in steps, not seconds, which keeps the result the same on every computer.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from heapq import heapify, heappop, heappush

import numpy as np

from ...arrays import Array
from ...progress import Progress
from ...space.terms import squared_length
from .bounds import Bounds
from .partition import Partition
from .patches import Patches

_STEPS, _STEPS_PER_PATCH = 400_000, 15
_CHAINS_PER_REGION = 150
_FAILED_SPLITS = 12
_SEARCH_LIMIT = 1000


def balanced(patches: Patches, labels: Array, bounds: Bounds, progress: Progress) -> Array | None:
    """The same number of regions, all within `bounds`; None if no way is found."""
    balance = _Balance(patches, labels, bounds, progress)
    return np.array(balance.labels) if balance.settle(range(labels.max() + 1)) else None


def split_further(
    patches: Patches, labels: Array, clusters: int, bounds: Bounds, progress: Progress
) -> Array:
    """Add regions, up to `clusters`, for as long as the others can spare enough for one more."""
    balance = _Balance(patches, labels, bounds, progress)
    failed: list[int] = []
    while len(balance.sizes) < clusters and len(failed) < _FAILED_SPLITS and balance.steps > 0:
        # What a region holds beyond twice the minimum may be one large feature.
        spare = np.minimum(balance.sizes, 2 * bounds.least) * (np.array(balance.counts) > 1)
        spare[failed] = 0
        if not spare.any():
            break
        if not balance.split(int(spare.argmax())):
            failed.append(int(spare.argmax()))
    return np.array(balance.labels)


class _Balance(Partition):
    def __init__(self, patches: Patches, labels: Array, bounds: Bounds, progress: Progress) -> None:
        super().__init__(patches, labels)
        self.bounds, self.progress = bounds, progress
        self.steps = _STEPS + _STEPS_PER_PATCH * len(patches)
        self.usual_size = float(np.minimum(patches.sizes, bounds.least or np.inf).mean())
        self.undo: list[tuple[list[int], int]] = []
        self.borders: dict[int, dict[int, dict[int, int]]] = defaultdict(dict)
        """By region and region beside it: the first one's patches, with their links across."""
        for count, arc in enumerate(patches.arcs[np.not_equal(*labels[patches.arcs].T)].tolist()):
            if not count % 4096:
                progress.check()
            self._count_arc(arc[0], arc[1], 1)

    def split(self, region: int) -> bool:
        """Start a region from a patch of this one and fill it, or else change nothing."""
        rim = sorted(set().union(*self.borders[region].values())) or range(len(self.patches))
        unlike = squared_length(self.patches.means[rim] - self.means[region])
        seeds = np.array(rim)[np.argsort(-unlike, kind="stable")].tolist()
        groups = (self.leaving_with(seed, _SEARCH_LIMIT) for seed in seeds)
        if not (first := next(filter(None, groups), None)):
            return False
        new = len(self.sizes)
        self.means.append(np.zeros_like(self.means[region]))
        self.counts.append(0.0)
        self.sizes.append(0.0)
        self.undo = []
        self.move(first, new)
        if self.settle([new, region]):
            return True
        for group, home in self.undo[::-1]:
            self.move(group, home)
        del self.means[new], self.counts[new], self.sizes[new]
        return False

    def settle(self, regions: Iterable[int]) -> bool:
        """Bring `regions` within the bounds, and any that this pushes out of them."""
        unsettled = [region for region in regions if self._excess(region)]
        tries: Counter[tuple[int, int]] = Counter()
        for _ in range(_CHAINS_PER_REGION * len(unsettled)):
            if not unsettled or self.steps <= 0:
                break
            chain = self._chain_to_room(unsettled[0], tries)
            for region, other in zip(chain, chain[1:]):
                self._trade(region, other, tries[region, other] * self.usual_size)
                tries[region, other] += 1
                if not self._excess(other):
                    break
            waiting = dict.fromkeys([*unsettled[1:], *chain])
            unsettled = [region for region in waiting if self._excess(region)]
        return not unsettled

    def move(self, group: list[int], target: int) -> None:
        self.undo.append((group, self.labels[group[0]]))
        self._count_links(group, -1)
        super().move(group, target)
        self._count_links(group, 1)

    def _excess(self, region: int) -> float:
        return self.bounds.excess(self.sizes[region])

    def _chain_to_room(self, start: int, tries: Counter[tuple[int, int]]) -> list[int]:
        """The shortest way to a region that can give or take; each try lengthens a border."""
        needy = self._excess(start) < 0
        came_from: dict[int, int] = {}
        queue = [(0, start, start)]
        while queue:
            distance, region, previous = heappop(queue)
            if region in came_from:
                continue
            self.steps -= 1
            came_from[region] = previous
            size = self.sizes[region]
            if size > self.bounds.least if needy else size < self.bounds.most:
                break
            for other in self.borders[region]:
                if other not in came_from and (self.counts[other] > 1 or not needy):
                    heappush(queue, (distance + 1 + tries.get((region, other), 0), other, region))
        else:
            return [start]
        chain = [region]
        while chain[-1] != start:
            chain.append(came_from[chain[-1]])
        return chain[::-1]

    def _trade(self, region: int, other: int, most_harm: float) -> None:
        """Move patches between the two until `region` is within bounds, the cheapest first.

        A move's harm is what it carries beyond both the need and what the two can afford.
        """
        sizes, bounds, patches = self.sizes, self.bounds, self.patches
        needy = self._excess(region) < 0
        giver, taker = (other, region) if needy else (region, other)

        def offer(patch: int) -> tuple[float, float, int]:
            self.steps -= 1
            mean = patches.means[patch]
            to_taker, to_giver = mean - self.means[taker], mean - self.means[giver]
            return 0.0, float(to_taker.dot(to_taker) - to_giver.dot(to_giver)), patch

        offers = [offer(patch) for patch in self.borders[giver].get(taker, ())]
        heapify(offers)
        while offers and (need := self._excess(region) * (-1 if needy else 1)) > 0:
            self.progress.check()
            known_harm, cost, patch = heappop(offers)
            beside = patch in self.borders[giver].get(taker, ())
            if not beside or not (group := self.leaving_with(patch, _SEARCH_LIMIT)):
                continue
            self.steps -= len(group)
            affordable = min(sizes[giver] - bounds.least, bounds.most - sizes[taker])
            harm = self.summary(group)[2] - max(need, affordable)
            if harm <= known_harm:
                self.move(group, taker)
                for exposed in patches.neighbours[patch]:
                    if self.labels[exposed] == giver:
                        heappush(offers, offer(exposed))
            elif harm <= most_harm:
                heappush(offers, (harm, cost, patch))

    def _count_links(self, group: list[int], change: int) -> None:
        labels, home = self.labels, self.labels[group[0]]
        for patch in group:
            for other in self.patches.neighbours[patch]:
                if labels[other] != home:
                    self._count_arc(patch, other, change)
                    self._count_arc(other, patch, change)

    def _count_arc(self, patch: int, other: int, change: int) -> None:
        borders, across = self.borders[self.labels[patch]], self.labels[other]
        border = borders.setdefault(across, {})
        border[patch] = border.get(patch, 0) + change
        if not border[patch]:
            del border[patch]
            if not border:
                del borders[across]
