"""K-prototypes, which is K-means on numeric fields alone and K-modes without any."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..arrays import Array, row_blocks
from ..messages import InputError, require_at_least
from ..progress import SILENT, Progress
from ..space.centres import has_centre
from ..space.space import Space
from ..space.terms import Squared
from .clustering import Clustering, numbers_by_size, require_distinct_rows
from .lloyd import Lloyd
from .seeding import relocated, spread_seeds

_FIRST_HEAT_ROWS = 4000
_FIRST_HEAT_ROWS_PER_CLUSTER = 50
_HEAT_GROWTH = 4
_MOST_HEATS = 3
_HEAT_TOLERANCE = 1e-4
_GENERATIONS = (1, 3)  # rounds of local search in the first heats
_SURVIVORS = 6


def kprototypes(
    space: Space,
    *,
    clusters: int = 5,
    starts: int = 10,
    seed: int = 0,
    max_iterations: int = 300,
    tolerance: float = 1e-7,
    warm_start: Space | None = None,
    progress: Progress = SILENT,
) -> Clustering:
    """Minimise the sum of D from each row to its prototype (Huang, 1998).

    On a large table the starts race on growing samples, and the winner finishes on all rows.
    With `warm_start`, those prototypes are the only start.
    Time and memory are linear in the rows.
    """
    require_at_least("STARTS", starts, 1)
    require_at_least("SEED", seed, 0)
    require_at_least("MAX_ITERATIONS", max_iterations, 1)
    require_at_least("TOLERANCE", tolerance, 0)
    if not all(map(has_centre, space.terms)):
        raise InputError("K-prototypes needs the Euclidean DISTANCE. K-medoids takes any.")
    distinct = require_distinct_rows(space, clusters)
    rng = np.random.default_rng(seed)

    heats, weights = list(_heats(space, distinct, rng)), np.ones(len(space))
    if warm_start is None:
        rows, first_weights = heats[0] if heats else (space, weights)
        prototypes = rows[
            spread_seeds(rows, first_weights, clusters, starts, rng, progress).ravel()
        ]
    else:
        heats, prototypes = [], warm_start
    for number, heat in enumerate(heats):
        part = progress.part(0.6 * number / len(heats), 0.6 * (number + 1) / len(heats))
        # What the samples save goes into a local search, which more than makes up for their noise.
        relocations = [starts] * _GENERATIONS[number] if number < len(_GENERATIONS) else []
        survivors = 1 if number == len(heats) - 1 and number else min(starts, _SURVIVORS)
        prototypes = _run_heat(
            *heat, prototypes, clusters, relocations, survivors, max_iterations, rng, part
        )

    last = progress.part(0.6 if heats else 0, 1)
    race = Lloyd(space, weights, prototypes, len(prototypes) // clusters, last)
    race.run(max_iterations, tolerance)
    winner = int(race.costs().argmin()) if len(prototypes) > clusters else 0
    prototypes = race.prototypes[race.clusters_of(np.array([winner]))]
    if not any(isinstance(term, Squared) for term in space.terms):
        # Categories tie often. The first prototype wins a tie, so put the likelier ones first.
        by_size = numbers_by_size(race.labels[winner]).argsort()
        spent = race.iterations
        race, winner = Lloyd(space, weights, prototypes[by_size], 1, progress.unmetered()), 0
        race.run(max_iterations - spent, tolerance)
        prototypes = race.prototypes
    if winner in race.unsettled:
        progress.warn(
            "The clusters were still changing after {count} iterations. Raise MAX_ITERATIONS.",
            count=max_iterations,
        )
    dissimilarities = race.dissimilarities(winner)
    return Clustering(
        race.labels[winner] % clusters,
        columns={"clust_dist": np.sqrt(dissimilarities)},
        figures={"cost": float(dissimilarities.sum())},
        prototypes=prototypes,
    )


kmeans = kprototypes  # which it is, on numeric fields alone


def _run_heat(
    rows: Space,
    weights: Array,
    prototypes: Space,
    clusters: int,
    relocations: list[int],
    survivors: int,
    max_iterations: int,
    rng: np.random.Generator,
    progress: Progress,
) -> Space:
    """Race the starts, then rounds of variations on the leader; return the best few."""
    finishers: dict[float, Space] = {}
    for number, count in enumerate([len(prototypes) // clusters, *relocations]):
        if number:
            prototypes = relocated(rows, weights, finishers[min(finishers)], count, rng)
        race = Lloyd(
            rows,
            weights,
            prototypes,
            count,
            progress.part(number / (len(relocations) + 1), (number + 1) / (len(relocations) + 1)),
        )
        race.run(max_iterations, _HEAT_TOLERANCE)
        for start, cost in enumerate(race.costs()):
            # Costs that agree to four digits are taken for the same solution.
            finishers.setdefault(
                float(f"{cost:.3e}"), race.prototypes[race.clusters_of(np.array([start]))]
            )
    best = [finishers[cost].values for cost in sorted(finishers)[:survivors]]
    return rows.holding([np.concatenate(parts) for parts in zip(*best)])


def _heats(
    space: Space, distinct: Array, rng: np.random.Generator
) -> Iterator[tuple[Space, Array]]:
    """Growing weighted samples; none of a small table.

    Remote rows are drawn more often and weigh less, so that no small, distant cluster is missed
    (Bachem, Lucic and Krause, 2018).
    """
    count = len(space)
    size = max(_FIRST_HEAT_ROWS, _FIRST_HEAT_ROWS_PER_CLUSTER * len(distinct))
    if count > 2 * size:
        anchors = space[rng.choice(count, 16)]
        parts = row_blocks(count, len(anchors))
        remote = np.concatenate([np.median(anchors.block(slice(None), p, space), 0) for p in parts])
        remote = np.maximum(remote.astype(float), 1e-30)
        chance = (1 / count + remote / remote.sum()) / 2
        draw = rng.random(count)
        for _ in range(_MOST_HEATS):
            if count <= 2 * size:
                break
            weights = np.ceil(1 / (size * chance))
            weights[distinct] = 1
            rows = np.flatnonzero(draw * weights < 1)
            yield space[rows], weights[rows]
            size *= _HEAT_GROWTH
