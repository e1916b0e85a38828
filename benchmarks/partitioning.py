"""K-prototypes, K-means and K-medoids, with k = 13 and 10 starts."""

import tempfile
import time

import kmedoids as fasterpam
import numpy as np
from attrcluster.algorithms import Settings, cluster, kmeans, kmedoids, kprototypes, prepare_frame
from kmodes.kprototypes import KPrototypes
from sklearn.cluster import KMeans
from sklearn.metrics import pairwise_distances

from . import tables
from .grids import write_grid
from .measure import fields, heading, isolated, row, timed
from .tables import fresh, space_of

K = 13


def compare(data):
    heading()
    beside_kmodes(data)
    for rows in (100_000, 1_000_000):
        seconds, peak = isolated(default_fit, data, rows)
        row(f"Defaults with gaps, DataFrame to labels, {rows:,}", seconds, note=f"{peak:.2f} GB")
    beside_kmeans(data)
    for mixed in (False, True):
        beside_fasterpam(data, mixed)


def beside_kmodes(data):
    from .runs import run  # not in the isolated processes, whose memory is measured

    def peer(matrix, starts=10):
        fit = KPrototypes(K, n_init=starts, n_jobs=2, gamma=0.25, random_state=0).fit
        return fit(matrix, categorical=list(range(37, 53)))

    for rows in (2368, 20_000):
        space = space_of(data, rows, mixed=True)
        matrix = np.hstack(space.values)
        peer(matrix[:200], 2)  # its workers start outside the timing
        theirs, fitted = timed(peer, matrix)
        ours, _ = timed(lambda space=space: kprototypes(fresh(space), clusters=K))
        same_cost = Settings(*tables.ROLES.values(), scaling=tables.MIN_MAX, variant=1, gamma=0.25)
        classic = prepare_frame(tables.table(data, rows), same_cost).space
        ratios = [
            kprototypes(classic, clusters=K, seed=seed).figures["cost"] / fitted.cost_
            for seed in range(5)
        ]
        row(f"K-prototypes fit, {rows:,}", ours, "kmodes", theirs, f"classic cost {spread(ratios)}")
        if rows == 2368:
            with tempfile.TemporaryDirectory() as folder:
                layer = write_grid(tables.table(data, rows, gaps=True), folder)
                ours, _ = timed(run, "kprototypes", layer)
            row(f"Whole tool with gaps, {rows:,}", ours, "kmodes' fit", theirs)


def spread(ratios):
    return f"{np.mean(ratios):.3f}× ({min(ratios):.3f}–{max(ratios):.3f})"


def default_fit(data, rows):
    frame = tables.table(data, rows, gaps=True)
    start = time.perf_counter()
    cluster(frame, Settings(*tables.ROLES.values()), clusters=K)
    return time.perf_counter() - start


def beside_kmeans(data):
    frame = tables.table(data, 100_000)
    for scaling, name in enumerate(["min–max", "z-scores"]):
        cleaning, prepared = timed(prepare_frame, frame, Settings(tables.NUMERIC, scaling=scaling))
        space = prepared.space
        theirs, _ = timed(KMeans(K, n_init=10, random_state=0).fit, space.values[0])
        ours, _ = timed(lambda space=space: kmeans(fresh(space), clusters=K))
        ratios = [
            kmeans(space, clusters=K, seed=seed).figures["cost"]
            / KMeans(K, n_init=10, random_state=seed).fit(space.values[0]).inertia_
            for seed in range(5)
        ]
        note = f"inertia {spread(ratios)}; scaling {cleaning:.2f} s"
        row(f"K-means, 100,000 × 37, {name}", ours, "scikit-learn", theirs, note)


def beside_fasterpam(data, mixed):
    space = space_of(data, 10_000, mixed)

    def peer():
        matrix = tables.scipy_matrix(space) if mixed else pairwise_distances(space.values[0])
        return fasterpam.fasterpam(matrix, K, random_state=0, n_cpu=2).loss

    theirs, loss = timed(peer)
    ours, result = timed(lambda: kmedoids(fresh(space), clusters=K))
    note = f"loss {result.figures['cost'] / loss:.4f}×"
    row(f"K-medoids, 10,000 × {fields(mixed)}", ours, "FasterPAM", theirs, note)
