"""OPTICS (Ankerst, Breunig, Kriegel and Sander, 1999)."""

from __future__ import annotations

from enum import IntEnum

import numpy as np

from ..arrays import Array
from ..messages import InputError, require_at_least
from ..progress import SILENT, Progress
from ..space.neighbours import Distinct
from ..space.space import Space
from ..space.tiles import squared_limit
from .clustering import NOISE, Clustering
from .density import choose_eps, core_dissimilarities, require_density_options
from .steepness import steep_clusters

_PREFETCHED = 32


class Extraction(IntEnum):
    EPS = 0
    STEEPNESS = 1


def optics(
    space: Space,
    *,
    min_points: int = 5,
    extraction: Extraction = Extraction.EPS,
    eps: float | None = None,
    xi: float = 0.05,
    min_cluster_size: int | None = None,
    progress: Progress = SILENT,
) -> Clustering:
    """Order the rows so that clusters are valleys. Time is quadratic, and memory linear."""
    require_density_options(eps, min_points)
    require_at_least("MIN_CLUSTER_SIZE", min_cluster_size, 2)
    if not 0 < xi < 1:
        raise InputError("XI is {value}, but must lie between 0 and 1.", value=xi)
    distinct = Distinct(space)
    core = core_dissimilarities(distinct, min_points, progress.part(0, 0.2))[0][distinct.of_row]
    ordering, reach, predecessor = _walk_past_copies(space, distinct, core, progress.part(0.2, 1))
    plot = np.sqrt(reach[ordering])

    labels, figures = np.empty(len(space), np.intp), {}
    if extraction == Extraction.STEEPNESS:
        came_from = np.argsort(ordering)[predecessor[ordering]]
        smallest = min_cluster_size or max(min_points, 2)
        labels[ordering] = steep_clusters(plot, came_from, xi, min_points, smallest, progress)
    else:
        figures["eps_used"] = (
            choose_eps(distinct, min_points, progress.unmetered()) if eps is None else eps
        )
        limit = squared_limit(figures["eps_used"])
        jump, dense = reach[ordering] > limit, core[ordering] <= limit
        labels[ordering] = np.where(jump & ~dense, NOISE, np.cumsum(jump & dense) - 1)
    return Clustering(
        labels,
        columns={
            "clust_rch": np.where(np.isinf(reach), np.nan, np.sqrt(reach)),
            "clust_ord": np.argsort(ordering) + 1,
        },
        figures=figures,
        chart=lambda: {"ordering": ordering, "reachability": plot},
    )


def _walk_past_copies(
    space: Space, distinct: Distinct, core: Array, progress: Progress
) -> tuple[Array, Array, Array]:
    """`_walk`, but a row with a core distance of 0 is simply followed by its copies."""
    everyone = np.arange(len(space))
    leader = np.where(core == 0, distinct.first_rows[distinct.of_row], everyone)
    walked, stand_in = np.unique(leader, return_inverse=True)
    ordering, reach, predecessor = _walk(space[walked], core[walked], progress)
    return (
        np.argsort(np.argsort(ordering)[stand_in], kind="stable"),
        np.where(leader == everyone, reach[stand_in], 0),
        np.where(leader == everyone, walked[predecessor[stand_in]], leader),
    )


def _walk(space: Space, core: Array, progress: Progress) -> tuple[Array, Array, Array]:
    """The order of visits, and each row's squared reachability and predecessor."""
    count = len(space)
    ordering, reach, predecessor = (
        np.empty(count, np.intp),
        np.full(count, np.inf),
        np.zeros(count, np.intp),
    )
    left, done = np.arange(count), 0
    while len(left):
        # Over the unvisited rows only, which are gathered anew once a quarter of them is visited.
        rest = space[left]
        queue = reach[left]  # infinite once visited
        to_beat = queue.copy()  # -1 once visited
        ahead: dict[int, Array] = {}
        for _ in range(min(len(left), max(len(left) // 4, 256))):
            row = int(queue.argmin())
            if row not in ahead:  # one product serves the rows that are likely to come next
                progress.reach(1 - (1 - done / count) ** 2)
                soon = np.append(
                    np.argpartition(queue, min(_PREFETCHED, len(queue) - 1))[:_PREFETCHED], row
                )
                ahead = _at_least(rest, soon, core[left[soon]], ahead)
            ordering[done], reach[left[row]] = left[row], queue[row]
            done += 1
            queue[row], to_beat[row] = np.inf, -1
            closer = np.flatnonzero(ahead.pop(row) < to_beat)
            if len(closer):
                exact = np.maximum(rest.from_row(row, closer), core[left[row]])
                better = exact * (1 + 1e-14) < to_beat[closer]
                closer = closer[better]
                queue[closer] = to_beat[closer] = exact[better]
                predecessor[left[closer]] = left[row]
        unvisited = to_beat >= 0
        left = left[unvisited]
        reach[left] = queue[unvisited]
    return ordering, reach, predecessor


def _at_least(space: Space, rows: Array, cores: Array, known: dict[int, Array]) -> dict[int, Array]:
    """Per row, a lower bound on the reachability that it offers each other row."""
    new = [place for place, row in enumerate(rows.tolist()) if row not in known]
    block = space.block(rows[new])
    block -= space.margin(rows[new, None], block)
    bounds = np.maximum(block, cores[new, None])
    return {
        **{row: known[row] for row in rows.tolist() if row in known},
        **dict(zip(rows[new].tolist(), bounds)),
    }
