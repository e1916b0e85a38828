"""DBSCAN (Ester, Kriegel, Sander and Xu, 1996)."""

from __future__ import annotations

import numpy as np

from ..arrays import Array
from ..progress import SILENT, Progress
from ..space.components import join
from ..space.neighbours import Distinct, close_pairs
from ..space.space import Space, first_of_each
from .clustering import Clustering
from .density import choose_eps, compact_labels, k_distances, require_density_options


def dbscan(
    space: Space, *, eps: float | None = None, min_points: int = 5, progress: Progress = SILENT
) -> Clustering:
    """One pass over the close pairs, in memory of rows × `min_points` however wide `eps` is."""
    require_density_options(eps, min_points)
    distinct = Distinct(space)
    if eps is None:
        eps = choose_eps(distinct, min_points, progress.part(0, 0.1))
    groups, core, first, second = _link_cores(distinct, eps, min_points, progress.part(0.1, 1))
    border, anchor = _nearest_cores(distinct.space, core, first, second)
    groups[border] = groups[anchor]
    role = 2 * core
    role[border] = 1
    return Clustering(
        compact_labels(groups, role > 0)[distinct.of_row],
        columns={
            "clust_role": np.array(["noise", "border", "core"], object)[role[distinct.of_row]]
        },
        figures={"eps_used": eps},
        chart=lambda: {"k_distances": k_distances(distinct, min_points, progress.unmetered())},
    )


def _link_cores(
    distinct: Distinct, eps: float, min_points: int, progress: Progress
) -> tuple[Array, Array, Array, Array]:
    """Each row's group, whether it is a core, and the close pairs that are not of two cores.

    A pair waits only while one of its rows has fewer than `min_points` neighbours, so few do.
    Pairs within one group are skipped: both rows are known to be cores.
    """
    counts, size = distinct.counts, len(distinct.counts)
    neighbours, groups = counts.astype(float), np.arange(size)
    waiting: tuple[Array, Array] = groups[:0], groups[:0]
    fresh: list[tuple[Array, Array]] = []

    def settle() -> tuple[Array, Array]:
        first, second = map(np.concatenate, zip((groups[:0], groups[:0]), *fresh))
        fresh.clear()
        neighbours[:] += np.bincount(first, counts[second], size) + np.bincount(
            second, counts[first], size
        )
        first, second = np.append(waiting[0], first), np.append(waiting[1], second)
        core = neighbours >= min_points
        linked = core[first] & core[second]
        join(groups, first[linked], second[linked])
        return first[~linked], second[~linked]

    held = 0
    for first, second in close_pairs(distinct.space, eps, groups, progress):
        fresh.append((first, second))
        held += len(first)
        if held > max(size, len(waiting[0])):
            waiting, held = settle(), 0
    waiting = settle()
    return groups, neighbours >= min_points, *waiting


def _nearest_cores(space: Space, core: Array, first: Array, second: Array) -> tuple[Array, Array]:
    """The border rows and each one's nearest core. Ties go by value, so row order cannot matter."""
    mixed = core[first] != core[second]
    first, second = first[mixed], second[mixed]
    border, anchor = np.where(core[first], second, first), np.where(core[first], first, second)
    apart = space.paired(border, anchor).astype(np.float32)
    leading_values = space.values[0][anchor, :8].T[::-1]
    order = np.lexsort((*leading_values, apart, border))
    nearest = order[first_of_each(border[order])]
    return border[nearest], anchor[nearest]
