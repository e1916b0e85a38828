"""The one flow from a DataFrame to its clusters, for the tools and for notebooks alike."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from .arrays import Array
from .assess.centres import centres_of
from .assess.choose import CHOOSING, Choice, choose_k
from .messages import InputError
from .methods.clustering import NOISE, Clustering, numbered, numbers_by_size
from .methods.kprototypes import kprototypes
from .prepare.prepared import Prepared, prepare_frame
from .prepare.settings import Settings
from .progress import SILENT, Progress

Method = Callable[..., Clustering]

_LOPSIDED = 0.9


@dataclass(frozen=True)
class Result:
    prepared: Prepared
    clustering: Clustering
    choice: Choice | None = None
    """How the number of clusters was chosen, if by the silhouette."""

    @cached_property
    def labels(self) -> pd.Series:
        """Per row of the frame: 1…k by size, -1 for noise and outliers, or NA."""
        return self._numbered(self.clustering.labels).rename("cluster")

    @cached_property
    def columns(self) -> pd.DataFrame:
        """The labels, then the other values per row that a tool writes as fields."""
        prepared = self.prepared
        columns = {"cluster": self.labels}
        for name, labels in self.clustering.other_partitions.items():
            columns[name] = self._numbered(labels)
        for name, values in self.clustering.columns.items():
            columns[name] = prepared.spread_out(values, prepared.rows)
        if prepared.outlier_scores is not None:
            columns["clust_out"] = prepared.spread_out(prepared.outlier_scores, prepared.usable)
        return pd.DataFrame(columns)

    @cached_property
    def sizes(self) -> pd.Series:
        """Features per cluster number, noise left out."""
        labels = self.clustering.labels
        sizes = np.sort(np.bincount(labels[labels != NOISE]))[::-1]
        return pd.Series(sizes, pd.RangeIndex(1, len(sizes) + 1, name="cluster"), name="size")

    @cached_property
    def centers(self) -> pd.DataFrame:
        """Per cluster number, its centre in the fields' own units."""
        centres = centres_of(self.prepared, self.clustering)
        return centres.iloc[numbers_by_size(self.clustering.labels).argsort()].set_index(
            self.sizes.index
        )

    @property
    def figures(self) -> dict[str, float]:
        """The count, the cost and whatever was chosen automatically."""
        return {
            "cluster_count": len(self.sizes),
            **self.prepared.weights_used,
            **self.clustering.figures,
        }

    def _numbered(self, labels: Array) -> pd.Series:
        usable = np.full(len(self.prepared.inlier), NOISE)
        usable[self.prepared.inlier] = numbered(labels)
        return self.prepared.spread_out(usable, self.prepared.usable)


def cluster(
    frame: pd.DataFrame,
    settings: Settings,
    method: Method = kprototypes,
    /,
    *,
    locations: Array | None = None,
    per_row: Mapping[str, Any] | None = None,
    progress: Progress = SILENT,
    **options: Any,
) -> Result:
    """Cluster the rows of `frame`, which is not changed.

    `locations` are Cartesian coordinates per row, needed with a `location_weight`.
    `options` go to the method. So does each of `per_row`, which has an item per row of the frame
    and is indexed with the rows that take part; a row with none of the `shapes` takes no part.
    """
    if not len(frame) and options.get("clusters"):
        raise InputError(
            "CLUSTERS is {clusters}, but the input has 0 features. Check its selection and filter.",
            clusters=options["clusters"],
        )
    per_row = per_row or {}
    prepared = prepare_frame(
        frame, settings, progress.part(0, 0.3), locations, per_row.get("shapes")
    )
    options.update({name: values[prepared.rows] for name, values in per_row.items()})
    return cluster_prepared(prepared, method, options, progress.part(0.3, 1))


def cluster_prepared(
    prepared: Prepared, method: Method, options: dict[str, Any], progress: Progress
) -> Result:
    choice = None
    if options.get("clusters") == 0 and method in CHOOSING and options.get("height") is None:
        options = {name: value for name, value in options.items() if name != "clusters"}
        choice = choose_k(prepared.space, method, options, progress=progress.part(0, 0.7))
        options["clusters"] = choice.best
    clustering = method(prepared.space, progress=progress.part(0.7 if choice else 0, 1), **options)
    result = Result(prepared, clustering, choice)
    _log_outcome(result, progress)
    return result


def _log_outcome(result: Result, progress: Progress) -> None:
    sizes, total = result.sizes, len(result.prepared.filled)
    progress.info(
        "Clusters: {clusters}. Features in them: {members}. Noise and outliers: {noise}.",
        clusters=len(sizes),
        members=int(sizes.sum()),
        noise=total - int(sizes.sum()),
    )
    eps = result.figures.get("eps_used")
    if not len(sizes):
        progress.warn(
            "Every feature is noise. Try a larger EPS, a smaller MIN_POINTS, or another method."
        )
    elif sizes.iloc[0] > _LOPSIDED * total and eps is not None:
        progress.warn(
            "One cluster holds {share:.0%} of the features. Try an EPS below {eps:g}, or another "
            "method such as HDBSCAN or K-prototypes.",
            share=sizes.iloc[0] / total,
            eps=eps,
        )
    elif sizes.iloc[0] > _LOPSIDED * total:
        progress.warn(
            "One cluster holds {share:.0%} of the features. Try another method or more clusters.",
            share=sizes.iloc[0] / total,
        )
