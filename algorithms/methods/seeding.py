"""Where the starts of a partitioning method begin."""

from __future__ import annotations

import numpy as np

from ..arrays import Array
from ..progress import Progress
from ..space.space import Space


def spread_seeds(
    space: Space,
    weights: Array,
    clusters: int,
    starts: int,
    rng: np.random.Generator,
    progress: Progress,
) -> Array:
    """Greedy k-means++ (Arthur and Vassilvitskii, 2007): the seed rows, as starts × clusters."""
    trials = 2 + int(np.log(clusters))
    every_start = np.arange(starts)
    seeds = np.empty((starts, clusters), np.intp)
    nearest = np.full((starts, 1, len(space)), np.inf, np.float32)
    odds = np.tile(weights, (starts, 1))
    for place in range(clusters):
        progress.check()
        draws = rng.random((starts, trials if place else 1))
        tried = np.array(
            [np.searchsorted(sums, sums[-1] * at) for sums, at in zip(odds.cumsum(axis=1), draws)]
        )
        after = space.precise_block(tried.ravel()).reshape(starts, -1, len(space))
        np.minimum(after, nearest, out=after)
        best = (after @ weights).argmin(axis=1)
        seeds[:, place] = tried[every_start, best]
        nearest = after[every_start, best, None]
        odds = nearest[:, 0] * weights
    return seeds


def relocated(
    space: Space, weights: Array, prototypes: Space, count: int, rng: np.random.Generator
) -> Space:
    """`count` copies of `prototypes`, each with a little-needed one moved to an ill-served row."""
    size = len(prototypes)
    block = np.maximum(prototypes.block(slice(None), slice(None), space), 0).astype(float)
    owner, ordered = block.argmin(axis=0), np.sort(block, axis=0)
    need = np.bincount(owner, weights * (ordered[min(1, size - 1)] - ordered[0]), size)
    moved = np.resize(np.argsort(need, kind="stable")[: (size + 1) // 2], count)
    sums = np.cumsum(weights * ordered[0])
    rows = np.searchsorted(sums, sums[-1] * rng.random(count))
    copies = [np.tile(values, (count, 1)) for values in prototypes.values]
    for copy, values in zip(copies, space.values):
        copy[np.arange(count) * size + moved] = values[rows]
    return space.holding(copies)
