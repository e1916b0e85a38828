"""K-medoids by FasterPAM (Schubert and Rousseeuw, 2021)."""

from __future__ import annotations

import numpy as np

from ..arrays import Array, row_blocks
from ..messages import require_at_least
from ..progress import SILENT, Progress
from ..space.closest import closest_of_all
from ..space.matrix import full_matrix, most_matrix_rows, require_matrix_fits
from ..space.neighbours import Distinct
from ..space.space import Space
from .clustering import Clustering, require_distinct_rows
from .seeding import spread_seeds
from .swapping import swapped

_RACE_ROWS = 1000


def kmedoids(
    space: Space,
    *,
    clusters: int = 5,
    starts: int = 10,
    seed: int = 0,
    max_iterations: int = 300,
    memory_limit: float = 2.0,
    progress: Progress = SILENT,
) -> Clustering:
    """Minimise the sum of √D from each row to its medoid, which is one of the rows.

    The starts race on a sample each, and are judged on all rows (CLARA). The best then finishes
    on all distinct rows, or on as many as the memory limit has room for.
    """
    require_at_least("STARTS", starts, 1)
    require_at_least("SEED", seed, 0)
    require_at_least("MAX_ITERATIONS", max_iterations, 1)
    require_distinct_rows(space, clusters)
    distinct, rng = Distinct(space), np.random.default_rng(seed)
    rows, counts = distinct.space, distinct.counts
    require_matrix_fits(min(len(rows), 2 * clusters), memory_limit)
    most = min(len(rows), most_matrix_rows(memory_limit))
    if most < len(rows):
        progress.info(
            "All distances would outgrow MEMORY_LIMIT, so the medoids come from samples of up to "
            "{count} features (CLARA).",
            count=most,
        )

    def sample(size: int, including: Array) -> tuple[Array, Array]:
        """Distinct rows in proportion to their features, and how many features each stands for."""
        if size >= len(rows):
            return np.arange(len(rows)), counts.astype(float)
        lots = rng.exponential(size=len(rows)) / counts
        lots[including] = 0
        order = np.argpartition(lots, size)
        chosen = np.sort(order[:size])
        return chosen, counts[chosen] / -np.expm1(-counts[chosen] * lots[order[size]])

    def loss(medoids: Array) -> float:
        parts = progress.unmetered().each(row_blocks(len(rows), clusters))
        nearest = np.hstack([rows.precise_block(medoids, part).min(axis=0) for part in parts])
        return float(np.sqrt(nearest) @ counts)

    size, tried, matrix = min(most, max(_RACE_ROWS, 10 * clusters)), [], None
    for _ in progress.part(0, 0.4).each(range(starts)):
        if matrix is None or size < len(rows):
            chosen, weights = sample(size, np.zeros(0, int))
            racing = rows[chosen]
            matrix = full_matrix(racing, np.float32, progress.unmetered())
        (seeds,) = spread_seeds(racing, weights, clusters, 1, rng, progress)
        tried.append(chosen[swapped(matrix, weights, seeds, max_iterations, progress.unmetered())])
    medoids = min(tried, key=loss)
    if size < most:
        chosen, weights = sample(most, medoids)
        matrix = full_matrix(rows[chosen], np.float32, progress.part(0.4, 0.7))
        polished = swapped(
            matrix, weights, np.searchsorted(chosen, medoids), max_iterations, progress.part(0.7, 1)
        )
        medoids = min(medoids, chosen[polished], key=loss)

    labels, dissimilarities = closest_of_all(rows, rows[medoids], progress.unmetered())
    distances = np.sqrt(dissimilarities)[distinct.of_row]
    marks = np.zeros(len(space), int)
    marks[distinct.first_rows[medoids]] = 1
    return Clustering(
        labels[distinct.of_row],
        columns={"clust_dist": distances, "clust_med": marks},
        figures={"cost": float(distances.sum())},
        prototypes=rows[medoids],
        medoids=distinct.first_rows[medoids],
    )
