"""Ward's merging, between neighbours only."""

from __future__ import annotations

from heapq import heappop, heappush

import numpy as np

from ...arrays import Array
from ...progress import Progress
from ...space.components import components
from .bounds import UNBOUNDED, Bounds
from .patches import Patches

_NEEDED, _ALLOWED, _TOO_LARGE = range(3)


def merges(
    patches: Patches, clusters: int, progress: Progress, bounds: Bounds = UNBOUNDED
) -> Array:
    """The pairs that merge in turn, each time the cheapest, until `clusters` groups remain.

    Merges that help a group towards the minimum go first, and those that pass the maximum last.
    With `clusters` 0, merging ends once all groups reach the minimum.
    """
    means, counts = patches.means.copy(), patches.counts.tolist()
    sizes, least, most = patches.sizes.tolist(), bounds.least, bounds.most
    progress.check()
    # Dictionaries of numbers, unlike sets, do not add to the garbage collector's pauses.
    neighbours = [dict.fromkeys(others) for others in progress.unmetered().each(patches.neighbours)]
    changed = [0] * len(patches)  # the number of merges when each group last took part in one
    made: list[tuple[int, int]] = []
    offers: list[tuple[int, float, float, int, int, int]] = []

    def offer_best_merge(group: int) -> None:
        progress.check()
        if not (others := list(neighbours[group])):
            return
        apart = means.take(others, axis=0)
        apart -= means[group]
        count, size = counts[group], sizes[group]
        # Among equal costs the smallest pair goes first, or one group would swallow a uniform area.
        rank, cost, total, other = min(
            [
                (
                    _TOO_LARGE
                    if size + sizes[other] > most
                    else (_NEEDED if size < least or sizes[other] < least else _ALLOWED),
                    square * count * counts[other] / (count + counts[other]),
                    count + counts[other],
                    other,
                )
                for other, square in zip(others, np.einsum("ij,ij->i", apart, apart).tolist())
            ]
        )
        heappush(offers, (rank, cost, total, group, other, len(made)))

    for group in range(len(patches)):
        offer_best_merge(group)
    while offers and len(patches) - len(made) > clusters:
        rank, _, total, kept, absorbed, when = heappop(offers)
        if changed[kept] > when:
            continue
        if changed[absorbed] > when:
            offer_best_merge(kept)
            continue
        if not clusters and rank != _NEEDED:
            break
        if not len(made) % 512:
            progress.reach(len(made) / len(patches))
        if len(neighbours[kept]) < len(neighbours[absorbed]):
            kept, absorbed = absorbed, kept
        made.append((kept, absorbed))
        changed[kept] = changed[absorbed] = len(made)
        means[kept] += counts[absorbed] / total * (means[absorbed] - means[kept])
        counts[kept], sizes[kept] = total, sizes[kept] + sizes[absorbed]
        for other in neighbours[absorbed]:
            del neighbours[other][absorbed]
            neighbours[other][kept] = None
        neighbours[kept] |= neighbours[absorbed]
        del neighbours[kept][kept]
        offer_best_merge(kept)
    return np.array(made, np.intp).reshape(-1, 2)


def merged(
    patches: Patches, clusters: int, progress: Progress, bounds: Bounds = UNBOUNDED
) -> Array:
    """The labels that `merges` ends with."""
    return components(len(patches), *merges(patches, clusters, progress, bounds).T)
