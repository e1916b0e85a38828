"""Choosing the number of clusters."""

from __future__ import annotations

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array, sample_rows
from ..messages import InputError, Message
from ..methods.clustering import Clustering
from ..methods.hierarchical import hierarchical
from ..methods.kmedoids import kmedoids
from ..methods.kprototypes import kprototypes
from ..progress import SILENT, Progress
from ..space.distances import Gower
from ..space.space import Space
from .agreement import adjusted_rand_index, cross_table
from .indices import in_group_proportions, nearest_other, sum_by_cluster

CHOOSING = (kprototypes, kmedoids, hierarchical)
"""The methods for which 0 clusters means "by the best silhouette"."""

_MOST_ROWS = 6000
_RESAMPLES = 3
_RESAMPLE_ROWS = 1000
_WEAK_SILHOUETTE = 0.25  # Kaufman and Rousseeuw's bound for any substantial structure
_LEAD_OVER_CHANCE = 0.05
_MOST_CLUSTERS = 100


@dataclass(frozen=True)
class Choice:
    table: pd.DataFrame
    """A row per k, with its indices and its `rank` by silhouette."""
    by_chance: float
    """The silhouette that the best k gets on data without any structure."""

    @property
    def ranking(self) -> list[int]:
        return self.table.sort_values("rank").index.tolist()

    @property
    def best(self) -> int:
        return self.ranking[0]

    @property
    def clear(self) -> bool:
        least = max(_WEAK_SILHOUETTE, self.by_chance + _LEAD_OVER_CHANCE)
        return bool(self.table.silhouette[self.best] >= least)

    def findings(self) -> list[Message]:
        silhouette = self.table.silhouette
        lines = [
            Message(
                "The best silhouette, {value:.2f}, is at k = {k}.",
                value=silhouette[self.best],
                k=self.best,
            )
        ]
        if others := ", ".join(f"k = {k} ({silhouette[k]:.2f})" for k in self.ranking[1:4]):
            lines.append(Message("Runners-up: {others}.", others=others))
        return lines

    def caution(self) -> Message:
        return Message(
            "The data shows no clear clusters. Those need a silhouette of 0.25 or more, well above "
            "the {chance:.2f} of data without any structure, and the best here is {value:.2f}. "
            "Any k divides a continuum, so choose one that serves your purpose.",
            chance=self.by_chance,
            value=self.table.silhouette[self.best],
        )


def choose_k(
    space: Space,
    method: Callable[..., Clustering] = kprototypes,
    options: Mapping[str, Any] | None = None,
    *,
    min_clusters: int = 2,
    max_clusters: int = 15,
    stability: bool = False,
    progress: Progress = SILENT,
) -> Choice:
    """Run `method` with `options` for each k; on a sample, if the table is large."""
    if not 2 <= min_clusters <= max_clusters <= _MOST_CLUSTERS:
        raise InputError(
            "MIN_CLUSTERS is {least} and MAX_CLUSTERS is {most}. "
            "They must be in order, from 2 to {limit}.",
            least=min_clusters,
            most=max_clusters,
            limit=_MOST_CLUSTERS,
        )
    distinct = space.distinct_rows(max_clusters)
    if len(space) > _MOST_ROWS:
        progress.info(
            "The number of clusters is judged on a sample of {count} features.", count=_MOST_ROWS
        )
        space = space[np.union1d(sample_rows(len(space), _MOST_ROWS), distinct)]
    counts = range(min_clusters, min(len(distinct), max(len(space) - 1, 2)) + 1)
    if not counts:
        raise InputError(
            "At least {clusters} clusters are asked for, but the chosen fields have only "
            "{distinct} distinct rows.",
            clusters=min_clusters,
            distinct=len(distinct),
        )
    options, split = dict(options or {}), 0.5 if stability else 0.85
    fits = _fit_each(space, method, counts, options, progress.part(0, split))
    partitions = [fit.labels for fit in fits]
    sums = sum_by_cluster(space, partitions, progress.part(split, split + 0.1))
    table = pd.DataFrame([each.indices() for each in sums], pd.Index(counts, name="k"))
    neighbour = nearest_other(space, progress.unmetered())
    table["in_group"] = [in_group_proportions(labels, neighbour).mean() for labels in partitions]
    table["cost"] = [fit.figures.get("cost", each.within) for fit, each in zip(fits, sums)]
    if stability:
        table["stability"] = _stability(
            space, method, counts, partitions, options, progress.part(0.6, 0.95)
        )
    table["rank"] = table.silhouette.round(9).rank(ascending=False, method="first").astype(int)

    best, blank = (
        int(table["rank"].idxmin()),
        _without_structure(space[sample_rows(len(space), 2000)]),
    )
    best = min(best, len(blank.distinct_rows(best)))
    (fit,) = _fit_each(blank, method, [best], options, progress.part(0.95, 1))
    (by_chance,) = sum_by_cluster(blank, [fit.labels], progress.unmetered(), squares=False)
    choice = Choice(table, by_chance.indices()["silhouette"])
    for line in choice.findings():
        progress.log(logging.INFO, line)
    if not choice.clear:
        progress.log(logging.WARNING, choice.caution())
    return choice


def _fit_each(
    space: Space,
    method: Callable[..., Clustering],
    counts: Sequence[int],
    options: Mapping[str, Any],
    progress: Progress,
) -> list[Clustering]:
    if method is hierarchical:  # one tree serves every k
        cuts = method(space, **{**options, "clusters": 1, "cuts": counts}, progress=progress)
        return [Clustering(labels) for labels in cuts.other_partitions.values()]
    inner = progress.unmetered()
    return [method(space, **options, clusters=k, progress=inner) for k in progress.each(counts)]


def _stability(
    space: Space,
    method: Callable[..., Clustering],
    counts: Sequence[int],
    partitions: list[Array],
    options: dict[str, Any],
    progress: Progress,
) -> Array:
    """Per k, the mean ARI between the clusters and those found afresh in random subsets."""
    rng, scores = np.random.default_rng(options.get("seed", 0)), []
    options = {**options, "starts": min(options["starts"], 3)} if "starts" in options else options
    for number in range(_RESAMPLES):
        drawn = rng.permutation(len(space))[: min(_RESAMPLE_ROWS, len(space) * 4 // 5)]
        if len(space[drawn].distinct_rows(counts[-1])) < counts[-1]:
            drawn = np.union1d(drawn, space.distinct_rows(counts[-1]))
        part = progress.part(number / _RESAMPLES, (number + 1) / _RESAMPLES)
        fits = _fit_each(space[drawn], method, counts, options, part)
        scores.append(
            [adjusted_rand_index(cross_table(p[drawn], f.labels)) for p, f in zip(partitions, fits)]
        )
    return np.mean(scores, axis=0)


def _without_structure(space: Space) -> Space:
    """Numbers spread evenly over their principal axes; each flag and type shuffled by itself."""
    rng, blanks = np.random.default_rng(0), []
    for term, values in zip(space.terms, space.values):
        numbers = (
            term.numbers if isinstance(term, Gower) else values.shape[1] * (values.dtype == float)
        )
        blank = rng.permuted(values, axis=0)
        if numbers:
            centred = values[:, :numbers] - values[:, :numbers].mean(axis=0)
            spreads, axes = np.linalg.eigh(centred.T @ centred / len(values))
            even = rng.uniform(-1, 1, centred.shape) * np.sqrt(3 * np.maximum(spreads, 0))
            blank[:, :numbers] = even @ axes.T + values[:, :numbers].mean(axis=0)
        blanks.append(blank)
    return space.holding(blanks)
