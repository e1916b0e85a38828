"""The outlier screen of NK-means."""

from __future__ import annotations

import numpy as np

from ..arrays import Array, sample_rows
from ..progress import Progress
from ..space.neighbours import Distinct, Neighbours, nearest, nearest_among
from ..space.space import Space

_MOST_EXACT_ROWS = 30_000
_POOL_ROWS = 5000
_MAD_TO_DEVIATION = 1.4826


def screen_outliers(
    space: Space, neighbours: int, threshold: float, progress: Progress
) -> tuple[Array, Array]:
    """Each row's S, the mean distance to its nearest neighbours, and whether it is an outlier."""
    distinct = Distinct(space)
    count = min(neighbours, len(space) - 1) + 1
    exact = len(distinct.space) <= _MOST_EXACT_ROWS
    search = nearest if exact else _nearest_in_pool
    found = search(distinct.space, count, progress.part(0, 0.9))

    # The limit comes from distinct rows alone: duplicates would pull it down to 0.
    apart = np.sqrt(found.dissimilarity[:, 1:]).mean(axis=1)
    median = np.median(apart)
    deviation = _MAD_TO_DEVIATION * np.median(np.abs(apart - median))
    if deviation < 1e-9 * median:  # a grid, or categories: most rows are spaced exactly alike
        deviation = median / 3
    # A less common category thins out a row's neighbours, which alone makes no outlier of it.
    limit = max(median + threshold * deviation, threshold * np.sqrt(space.category_step) / 6)

    def scores_of(found: Neighbours) -> Array:
        return np.sqrt(distinct.with_copies(found, count)[:, 1:]).mean(axis=1)

    scores = scores_of(found)
    suspects = np.flatnonzero(scores > limit)
    if not exact and len(suspects) >= count:  # a small cluster that the pool missed finds itself
        among = nearest(distinct.space[suspects], count, progress.part(0.9, 1))
        again = scores_of(Neighbours(suspects[among.others], among.dissimilarity))
        scores[suspects] = np.minimum(scores[suspects], again)
    return scores[distinct.of_row], (scores > limit)[distinct.of_row]


def _nearest_in_pool(space: Space, count: int, progress: Progress) -> Neighbours:
    """Like `nearest`, with only a sample of the rows for neighbours."""
    pool = sample_rows(len(space), _POOL_ROWS)
    index, dissimilarity = nearest_among(space, space[pool], count, progress)
    index = pool[index]
    outside = np.setdiff1d(np.arange(len(space)), pool)
    index[outside] = np.column_stack([outside, index[outside, :-1]])
    dissimilarity[outside] = np.pad(dissimilarity[outside, :-1], ((0, 0), (1, 0)))
    return Neighbours(index, dissimilarity)
