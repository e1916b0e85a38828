"""The methods beside their fastest peers, on numeric tables unlike the counties."""

import fastcluster
import kmedoids as fasterpam
import numpy as np
import pandas as pd
from attrcluster import algorithms
from attrcluster.algorithms import Settings, prepare_frame
from sklearn.cluster import DBSCAN, HDBSCAN, KMeans
from sklearn.metrics import pairwise_distances

from .measure import cells, columns, timed
from .tables import MIN_MAX, fresh

ROWS = 10_000
LINKAGES = {"ward": 0, "average": 1, "single": 3, "centroid": 4}


def tables():
    """Per name: the rows, and k."""
    rng = np.random.default_rng(7)

    def groups(width, rows=ROWS):
        centres = rng.normal(size=(15, width)) * 5 / np.sqrt(width)
        return centres[rng.integers(15, size=rows)] + rng.normal(size=(rows, width)) * 0.7

    return {
        "2 fields": (groups(2), 13),
        "12 fields": (groups(12), 13),
        "300 fields": (groups(300), 13),
        "20 of noise": (rng.normal(size=(ROWS, 20)), 13),
        "500 distinct": (groups(12, 500)[rng.integers(500, size=ROWS)], 13),
        "k = 2": (groups(12), 2),
        "k = 200": (groups(12), 200),
        "1,000 rows": (groups(12, 1000), 13),
    }


def kmeans(space, points, k):
    ours, result = timed(lambda: algorithms.kmeans(fresh(space), clusters=k))
    theirs, peer = timed(KMeans(k, n_init=10, random_state=0).fit, points)
    return f"{theirs / ours:.1f}× ({result.figures['cost'] / peer.inertia_:.3f})"


def kmedoids(space, points, k):
    ours, result = timed(lambda: algorithms.kmedoids(fresh(space), clusters=k))
    theirs, peer = timed(
        lambda: fasterpam.fasterpam(pairwise_distances(points), k, random_state=0, n_cpu=2)
    )
    return f"{theirs / ours:.1f}× ({result.figures['cost'] / peer.loss:.3f})"


def linkage(name):
    def ratio(space, points, k):
        ours = timed(lambda: algorithms.hierarchical(fresh(space), method=LINKAGES[name]))[0]
        ways = [fastcluster.linkage]
        if name != "average" and space.width < 50:  # with many fields it is far slower
            ways.append(fastcluster.linkage_vector)
        return f"{min(timed(way, points, name)[0] for way in ways) / ours:.1f}×"

    return ratio


def dbscan(space, points, k):
    eps = algorithms.dbscan(space).figures["eps_used"]
    ours = timed(lambda: algorithms.dbscan(fresh(space), eps=eps))[0]
    peers = (DBSCAN(eps, n_jobs=2, algorithm=way) for way in ("auto", "brute"))
    return f"{min(timed(peer.fit, points)[0] for peer in peers) / ours:.1f}×"


def hdbscan(space, points, k):
    ours = timed(lambda: algorithms.hdbscan(fresh(space)))[0]
    return f"{timed(HDBSCAN(n_jobs=2, copy=False).fit, points)[0] / ours:.1f}×"


CONTESTS = {
    "K-means, scikit-learn": kmeans,
    "K-medoids, FasterPAM": kmedoids,
    **{f"{name.title()}, fastcluster": linkage(name) for name in LINKAGES},
    "DBSCAN, scikit-learn": dbscan,
    "HDBSCAN, scikit-learn": hdbscan,
}


def compare(data):
    cases = {}
    for name, (points, k) in tables().items():
        frame = pd.DataFrame(points).add_prefix("x")
        space = prepare_frame(frame, Settings(list(frame), scaling=MIN_MAX)).space
        cases[name] = space, space.values[0], k
    columns("method, peer", *cases)
    for title, contest in CONTESTS.items():
        takes_k = contest in (kmeans, kmedoids)
        cells(title, *(contest(*c) if takes_k or c[2] == 13 else "" for c in cases.values()))
