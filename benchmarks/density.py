"""DBSCAN, OPTICS, HDBSCAN and DENCLUE, with 5 features for a core."""

import time

import numpy as np
import pandas as pd
from attrcluster.algorithms import Settings, dbscan, denclue, hdbscan, optics, prepare_frame
from sklearn.cluster import DBSCAN, HDBSCAN, OPTICS
from sklearn.metrics import adjusted_rand_score

from . import tables
from .measure import fields, heading, isolated, row, timed
from .tables import fresh, space_of


def compare(data):
    heading()
    for mixed in (False, True):
        # The peer's matrix of 50,000 mixed rows would take 20 GB, and twice that to make.
        space = space_of(data, 20_000 if mixed else 50_000, mixed)
        eps = dbscan(space).figures["eps_used"]
        beside(dbscan, DBSCAN(n_jobs=2, eps=eps), space, fields(mixed), eps=eps)
        space = space_of(data, 5000, mixed)
        eps = dbscan(space).figures["eps_used"]
        beside(optics, OPTICS(eps=eps, cluster_method="dbscan"), space, fields(mixed), eps=eps)
        space = space_of(data, 20_000, mixed)
        beside(hdbscan, HDBSCAN(n_jobs=2, copy=False), space, fields(mixed))
        row(f"DENCLUE, 20,000 × {fields(mixed)}", timed(denclue, space)[0])

    rng = np.random.default_rng(0)
    points = rng.uniform(0, 100, (40, 2))[rng.integers(40, size=500_000)] + rng.normal(
        size=(500_000, 2)
    )
    space = prepare_frame(
        pd.DataFrame(points, columns=["x", "y"]), Settings(["x", "y"], scaling=2)
    ).space
    beside(dbscan, DBSCAN(n_jobs=2, eps=0.06), space, "2", eps=0.06)
    beside(hdbscan, HDBSCAN(n_jobs=2, copy=False), space[:50_000], "2")
    for eps in (0.3, 10):
        seconds, peak = isolated(wide, data, eps)
        row(f"DBSCAN, 180,000 × 9, ε = {eps}", seconds, note=f"{peak:.2f} GB")


def beside(method, peer, space, width, **options):
    def fit(space):
        if len(space.values) == 1:
            return peer.fit(space.values[0]).labels_
        return peer.set_params(metric="precomputed").fit(tables.scipy_matrix(space)).labels_

    ours, result = timed(lambda: method(fresh(space), **options))
    theirs, labels = timed(fit, space)
    case = f"{method.__name__.upper()}, {len(space):,} × {width}"
    note = f"ARI {adjusted_rand_score(labels, result.labels):.3f}"
    if method is hdbscan:  # its edges tie often, and the peer settles that by the order of the rows
        backwards = fit(space[::-1])[::-1]
        note += f"; the peer with itself, {adjusted_rand_score(labels, backwards):.3f}"
    row(case, ours, "scikit-learn", theirs, note)


def wide(data, eps):
    settings = Settings(tables.NUMERIC[:9], scaling=tables.MIN_MAX)
    space, start = prepare_frame(tables.table(data, 180_000), settings).space, time.perf_counter()
    dbscan(space, eps=eps)
    return time.perf_counter() - start
