"""Racing the starts of K-prototypes on samples, so that a large table is passed over once."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..arrays import ALL, Array, row_blocks
from ..progress import Progress
from ..space.space import Space
from .lloyd import Lloyd
from .seeding import relocated, spread_seeds

_FIRST_HEAT_ROWS = 4000
_FIRST_HEAT_ROWS_PER_CLUSTER = 50
_HEAT_GROWTH = 4
_HEAT_TOLERANCE = 1e-4
_SURVIVORS = 6
# Per heat, the rounds of local search: what the samples save more than makes up for their noise.
_RELOCATIONS = (1, 3, 0)


def finalists(
    space: Space,
    distinct: Array,
    starts: int,
    max_iterations: int,
    rng: np.random.Generator,
    progress: Progress,
) -> Space:
    """The prototypes of the starts that go on to all rows: on a small table, every start's seeds.

    `distinct` has a different row per cluster.
    """
    clusters, heats = len(distinct), list(_heats(space, distinct, rng))
    rows, weights = heats[0] if heats else (space, np.ones(len(space)))
    prototypes = rows[spread_seeds(rows, weights, clusters, starts, rng, progress).ravel()]
    for number, (rows, weights) in enumerate(heats):
        finishers: dict[float, Space] = {}
        for generation in range(1 + _RELOCATIONS[number]):
            progress.reach((number + generation / (1 + _RELOCATIONS[number])) / len(heats))
            if generation:
                prototypes = relocated(rows, weights, finishers[min(finishers)], starts, rng)
            race = Lloyd(
                rows, weights, prototypes, len(prototypes) // clusters, progress.unmetered()
            )
            race.run(max_iterations, _HEAT_TOLERANCE)
            for start, cost in enumerate(race.costs()):
                # Costs that agree to four digits are taken for the same solution.
                finishers.setdefault(float(f"{cost:.3e}"), race.prototypes_of(start))
        survivors = 1 if 0 < number == len(heats) - 1 else min(starts, _SURVIVORS)
        best = [finishers[cost].values for cost in sorted(finishers)[:survivors]]
        prototypes = space.holding([np.concatenate(parts) for parts in zip(*best)])
    return prototypes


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
        remote = _remoteness(space, rng)
        chance = (1 / count + remote / remote.sum()) / 2
        draw = rng.random(count)
        for _ in _RELOCATIONS:
            if count <= 2 * size:
                break
            weights = np.ceil(1 / (size * chance))
            weights[distinct] = 1
            rows = np.flatnonzero(draw * weights < 1)
            yield space[rows], weights[rows]
            size *= _HEAT_GROWTH


def _remoteness(space: Space, rng: np.random.Generator) -> Array:
    """Each row's mean D to a few others: the least of four such means, as one may be remote too."""
    anchors = space[rng.choice(len(space), 16)]
    blocks = (anchors.block(ALL, part, space) for part in row_blocks(len(space), len(anchors)))
    means = [block.reshape(4, 4, -1).mean(axis=1).min(axis=0) for block in blocks]
    return np.maximum(np.concatenate(means).astype(float), 1e-30)
