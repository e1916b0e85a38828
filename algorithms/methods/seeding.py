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
