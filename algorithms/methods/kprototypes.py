"""K-prototypes, which is K-means on numeric fields alone and K-modes without any."""

from __future__ import annotations

import numpy as np

from ..messages import InputError, require_at_least
from ..progress import SILENT, Progress
from ..space.centres import has_centre
from ..space.space import Space
from ..space.terms import Squared
from .clustering import Clustering, numbers_by_size, require_distinct_rows
from .lloyd import Lloyd
from .racing import finalists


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
    prototypes, weights = warm_start, np.ones(len(space))
    if prototypes is None:
        rng = np.random.default_rng(seed)
        prototypes = finalists(space, distinct, starts, max_iterations, rng, progress.part(0, 0.4))
    race = Lloyd(space, weights, prototypes, len(prototypes) // clusters, progress.part(0.4, 1))
    race.run(max_iterations, tolerance)
    winner = int(race.costs().argmin()) if len(prototypes) > clusters else 0
    prototypes = race.prototypes_of(winner)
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
