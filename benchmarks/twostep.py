"""The published comparison of BTS with its parts, on the pen digits and two Chameleon sets."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from attrcluster.algorithms import Settings, cluster, hierarchical, kmeans, twostep
from attrcluster.algorithms.methods.clustering import Clustering
from attrcluster.algorithms.methods.exchange import exchange_between_clusters
from attrcluster.algorithms.methods.twostep import Refine
from attrcluster.algorithms.space.neighbours import Distinct
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.preprocessing import minmax_scale

_CANDIDATES = range(2, 16)

Labeller = Callable[[pd.DataFrame, int], np.ndarray]


def compare(data: Path | None) -> None:
    """Print ARI per method, as Markdown. Outliers count as one more cluster."""
    if data is None:
        print("This suite needs --data.")
        return
    digits, *shapes = (
        pd.read_csv(data / "labelled" / f"{name}.csv", dtype={"class": str})
        for name in ("pendigits", "chameleon_t4_8k", "chameleon_t7_10k")
    )
    methods = {
        "BTS, by sub-cluster centres": _ours(twostep),
        "BTS, by one centre per cluster": _ours(twostep, refine=Refine.CLUSTERS),
        "Chameleon alone": _ours(twostep, refine=Refine.NONE),
        "NK-means alone": _by_silhouette(_ours(kmeans, screen=True)),
        "Ward, then K-means": _by_silhouette(_ours(_ward_then_kmeans)),
        "scikit-learn's Ward": _by_silhouette(_peer_ward),
    }
    print("| method | pen digits, k = 10 | seconds | automatic k | k found | t4.8k | t7.10k |")
    print("|---|" + "--:|" * 6)
    for name, labeller in methods.items():
        given, _, seconds = _trial(labeller, digits)
        automatic, found, _ = _trial(labeller, digits, automatic=True)
        others = " | ".join(f"{_trial(labeller, table)[0]:.3f}" for table in shapes)
        print(f"| {name} | {given:.3f} | {seconds:.1f} | {automatic:.3f} | {found} | {others} |")


def _trial(
    labeller: Labeller, table: pd.DataFrame, automatic: bool = False
) -> tuple[float, int, float]:
    """The ARI on the labelled points, the number of clusters, and the seconds taken."""
    classes = table["class"]
    labelled = (classes != "noise").to_numpy()
    start = time.perf_counter()
    labels = labeller(table.drop(columns="class"), 0 if automatic else classes[labelled].nunique())
    seconds = time.perf_counter() - start
    return adjusted_rand_score(classes[labelled], labels[labelled]), labels.max(), seconds


def _ours(method, screen: bool = False, **options) -> Labeller:
    def labeller(fields, clusters):
        settings = Settings(list(fields), screen_outliers=screen)
        result = cluster(fields, settings, method, clusters=clusters, **options)
        return result.labels.to_numpy(int)

    return labeller


def _by_silhouette(labeller: Labeller) -> Labeller:
    """Gives a method without a rule of its own an automatic k."""

    def silhouette(fields, labels):
        points, members = minmax_scale(fields), labels > 0
        return silhouette_score(points[members], labels[members], sample_size=3000, random_state=0)

    def choosing(fields, clusters):
        if clusters:
            return labeller(fields, clusters)
        return max((labeller(fields, k) for k in _CANDIDATES), key=partial(silhouette, fields))

    return choosing


def _ward_then_kmeans(space, *, clusters, progress) -> Clustering:
    distinct = Distinct(space)
    start = hierarchical(space, clusters=clusters).labels[distinct.first_rows]
    return Clustering(exchange_between_clusters(distinct, start, progress)[distinct.of_row])


def _peer_ward(fields: pd.DataFrame, clusters: int) -> np.ndarray:
    return AgglomerativeClustering(clusters).fit_predict(minmax_scale(fields)) + 1
