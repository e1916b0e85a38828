"""What the density methods share: core distances, and choosing ε."""

from __future__ import annotations

import numpy as np

from ..arrays import Array, chunks, sample_rows
from ..messages import InputError, require_at_least
from ..progress import Progress
from ..space.neighbours import Distinct, Neighbours, nearest, nearest_among
from .clustering import NOISE

_CURVE_ROWS = 3000
_MOST_LISTED = 32
_LISTED_AT_ONCE = 2_000_000


def require_density_options(eps: float | None, min_points: int) -> None:
    require_at_least("EPS", eps, 0)
    require_at_least("MIN_POINTS", min_points, 1)


def core_dissimilarities(
    distinct: Distinct, min_points: int, progress: Progress, listed: int = 1
) -> tuple[Array, Neighbours]:
    """Each distinct row's D to its `min_points`-th nearest feature, itself included.

    With it come at least `listed` of each row's neighbours.
    """
    if min_points > len(distinct.of_row):
        raise InputError(
            "MIN_POINTS is {value}, but can be at most {most} here.",
            value=min_points,
            most=len(distinct.of_row),
        )
    everyone = np.arange(len(distinct.space))
    if min_points > _MOST_LISTED:  # lists that long for all rows would outgrow the table
        core = _to_nth(distinct, everyone, min_points, progress.part(0, 0.8))
        return core, nearest(distinct.space, listed, progress.part(0.8, 1))
    found = nearest(distinct.space, max(min_points, listed), progress)
    return distinct.space.paired(everyone, distinct.nth(found, min_points)), found


def k_distances(distinct: Distinct, min_points: int, progress: Progress) -> Array:
    """The core distances in ascending order; those of a sample, on a large table."""
    rows = distinct.of_row[sample_rows(len(distinct.of_row), _CURVE_ROWS)]
    asked, repeats = np.unique(rows, return_counts=True)
    return np.sort(np.sqrt(_to_nth(distinct, asked, max(min_points, 2), progress)).repeat(repeats))


def _to_nth(distinct: Distinct, rows: Array, count: int, progress: Progress) -> Array:
    space, nth = distinct.space, np.empty_like(rows)
    for part in chunks(len(rows), _LISTED_AT_ONCE // min(count, len(space))):
        stretch = progress.part(part.start / len(rows), part.stop / len(rows))
        nth[part] = distinct.nth(nearest_among(space[rows[part]], space, count, stretch), count)
    return space.paired(rows, nth)


def choose_eps(distinct: Distinct, min_points: int, progress: Progress) -> float:
    """The knee of the k-distance curve: its point farthest below the chord."""
    curve = k_distances(distinct, min_points, progress)
    curve = curve[: len(curve) - len(curve) // 400]  # a few remote rows would drag the knee up
    knee = curve[(np.linspace(curve[0], curve[-1], len(curve)) - curve).argmax()]
    if knee == curve[0]:  # no bend: all rows are about as crowded
        knee = np.median(curve)
    if knee == 0:  # heaps of duplicates: keep them apart
        apart = np.sqrt(
            nearest_among(distinct.space[:100], distinct.space, 2, progress).dissimilarity
        )
        knee = apart[:, -1].min() / 2 or 1.0
    eps = float(f"{knee * 1.0005:.4g}")  # rounded up, to a value that can be typed back in
    progress.info("ε = {eps:g}, from the knee of the k-distance curve.", eps=eps)
    return eps


def compact_labels(groups: Array, clustered: Array) -> Array:
    """Labels from 0 for the groups of the `clustered` rows, and noise for the rest."""
    labels = np.full(len(groups), NOISE)
    labels[clustered] = np.unique(groups[clustered], return_inverse=True)[1]
    return labels
