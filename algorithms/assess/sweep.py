"""How the clusters of K-prototypes change with β and γ."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial
from itertools import product

import numpy as np
import pandas as pd

from ..arrays import Array
from ..messages import InputError, require_at_least
from ..methods.clustering import Clustering
from ..methods.kprototypes import kprototypes
from ..prepare.prepared import Prepared
from ..progress import SILENT, Progress
from ..space.space import Space
from ..space.terms import Mismatch, Presence
from ..table.choice import Role
from .agreement import adjusted_rand_index, best_matching, cross_table

_CLEARLY = 0.99
_CHANGED = 0.1  # of a cluster's size, in members gained and lost
_TOLERANCE = 1e-5  # the last few moves would not show in the counts


@dataclass(frozen=True)
class Sweep:
    baseline: Clustering
    grid: pd.DataFrame
    """A row per β and γ, with the features and the clusters that changed, and the ARI."""
    stability: Array
    """Per row, the share of the grid in which it stays in its baseline cluster."""


def sweep_weights(
    prepared: Prepared,
    *,
    clusters: int = 5,
    steps: int = 11,
    max_beta: float | None = None,
    max_gamma: float | None = None,
    starts: int = 10,
    seed: int = 0,
    progress: Progress = SILENT,
) -> Sweep:
    """Each cell starts from the baseline's prototypes, and from a fifth as many fresh seeds.

    Those win only if clearly cheaper, so a change is the weights' doing and not a seed's.
    """
    require_at_least("STEPS", steps, 2)
    require_at_least("MAX_BETA", max_beta, 0)
    require_at_least("MAX_GAMMA", max_gamma, 0)
    space, measure = prepared.space, prepared.measure
    if not {Role.BINARY, Role.TYPE} & measure.names.keys():
        raise InputError(
            "There is no weight to vary. Choose BINARY_FIELDS or TYPE_FIELDS, "
            "and leave BETA and GAMMA above 0."
        )
    axes = [
        np.linspace(0, 2 * used if most is None else most, steps)
        if role in measure.names
        else [0.0]
        for role, used, most in [
            (Role.BINARY, measure.beta, max_beta),
            (Role.TYPE, measure.gamma, max_gamma),
        ]
    ]
    inner = progress.unmetered()
    baseline = kprototypes(space, clusters=clusters, starts=starts, seed=seed, progress=inner)
    stays = np.zeros(len(space))
    rows: list[tuple[float | None, ...]] = []
    for beta, gamma in progress.each(list(product(*axes))):
        factors: dict[type, float] = {
            Presence: beta / (measure.beta or 1),
            Mismatch: gamma / (measure.gamma or 1),
        }
        weighted, labels = _reweighted(space, factors), baseline.labels
        if not weighted.terms or len(weighted.distinct_rows(clusters)) < clusters:
            rows.append((beta, gamma, None, None, None))
            continue
        if baseline.prototypes and not all(
            np.isclose(factors.get(type(t), 1), 1) for t in space.terms
        ):
            fit = partial(
                kprototypes, weighted, clusters=clusters, tolerance=_TOLERANCE, progress=inner
            )
            warm = fit(warm_start=_reweighted(baseline.prototypes, factors))
            fresh = fit(starts=-(-starts // 5), seed=seed)
            labels = (
                fresh if fresh.figures["cost"] < _CLEARLY * warm.figures["cost"] else warm
            ).labels
        table = cross_table(baseline.labels, labels)
        match = best_matching(table)[1]
        kept = labels == match[baseline.labels]
        stays += kept
        sizes = table.sum(axis=1)
        moved = sizes + table.sum(axis=0)[match] - 2 * table[np.arange(clusters), match]
        rows.append(
            (
                beta,
                gamma,
                int((~kept).sum()),
                int((moved > _CHANGED * sizes).sum()),
                adjusted_rand_index(table),
            )
        )
    grid = pd.DataFrame(rows, columns=["beta", "gamma", "features", "clusters", "ari"])
    grid = grid.astype({"features": "Int64", "clusters": "Int64", "ari": float})
    return Sweep(baseline, grid, stays / max(grid.ari.count(), 1))


def _reweighted(space: Space, factors: dict[type, float]) -> Space:
    terms, values = [], []
    for term, matrix in zip(space.terms, space.values):
        if factor := factors.get(type(term), 1):
            if isinstance(term, Presence):
                term = replace(term, weight=term.weight * factor)
            elif isinstance(term, Mismatch):
                term = replace(term, weights=term.weights * factor)
            terms.append(term)
            values.append(matrix)
    return Space(terms, values)
