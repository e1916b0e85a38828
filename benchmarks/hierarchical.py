"""Whole trees, cut at k = 13."""

import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import fastcluster
import numpy as np
from attrcluster.algorithms import hierarchical
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import adjusted_rand_score

from .measure import fields, heading, isolated, row, timed
from .tables import fresh, scipy_matrix, space_of

LINKAGES = ["ward", "average", "complete", "single", "centroid", "median"]
DIANA = 6


def compare(data):
    heading()
    for mixed in (False, True):
        space = space_of(data, 20_000, mixed)
        # Worked out once, and counted in each of the peer's runs.
        distances_time, distances = (
            timed(scipy_matrix, space, pdist) if mixed else timed(pdist, space.values[0])
        )
        for method, name in enumerate(LINKAGES):
            ours, result = timed(hierarchical, fresh(space), clusters=13, method=method)
            theirs, tree = timed(fastcluster.linkage, distances, name)
            theirs += distances_time
            if name not in ("average", "complete") and not mixed:
                theirs = min(theirs, timed(fastcluster.linkage_vector, space.values[0], name)[0])
            error = np.abs(np.sort(result.chart()["tree"][:, 2]) / np.sort(tree[:, 2]) - 1).max()
            case = f"{name.title()}, 20,000 × {fields(mixed)}"
            row(case, ours, "fastcluster", theirs, f"heights within {error:.0e}")
        del distances
        beside_r(space_of(data, 3000, mixed), mixed)
    for mixed in (False, True):
        seconds, peak = isolated(large_ward, data, mixed)
        row(f"Ward, 100,000 × {fields(mixed)}", seconds, note=f"{peak:.2f} GB")


def large_ward(data, mixed):
    space, start = space_of(data, 100_000, mixed), time.perf_counter()
    hierarchical(space, clusters=13)
    return time.perf_counter() - start


def beside_r(space, mixed):
    case = f"DIANA, 3,000 × {fields(mixed)}"
    ours, result = timed(lambda: hierarchical(fresh(space), clusters=13, method=DIANA))
    if not shutil.which("Rscript"):
        row(case, ours, note="Rscript with the package cluster is not installed")
        return
    before, distances = (
        timed(scipy_matrix, space, pdist) if mixed else timed(pdist, space.values[0])
    )
    script = """d <- as.dist(matrix(readBin("d", "double", 9e6), 3000))
        took <- system.time(tree <- cluster::diana(d))[["elapsed"]]
        cat(took, cutree(as.hclust(tree), 13))"""
    with tempfile.TemporaryDirectory() as folder:
        squareform(distances).tofile(Path(folder) / "d")
        theirs, *labels = subprocess.check_output(["Rscript", "-e", script], cwd=folder).split()
    agreement = adjusted_rand_score(list(map(int, labels)), result.labels)
    row(case, ours, "R cluster", before + float(theirs), f"ARI {agreement:.3f}")
