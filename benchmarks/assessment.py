"""The silhouette, and the tools that judge clusters."""

import tempfile

import numpy as np
from attrcluster.algorithms import kmeans
from attrcluster.algorithms.assess.indices import sum_by_cluster
from attrcluster.algorithms.progress import SILENT
from kmodes.kprototypes import KPrototypes
from sklearn.metrics import silhouette_score

from . import runs, tables
from .grids import write_grid
from .measure import heading, row, timed


def compare(data):
    heading()
    space = tables.space_of(data, 20_000, mixed=False)
    labels = kmeans(space, clusters=13).labels
    theirs, expected = timed(silhouette_score, space.values[0], labels)
    ours, (sums,) = timed(
        lambda: sum_by_cluster(tables.fresh(space), [labels], SILENT, squares=False)
    )
    error = abs(sums.silhouettes().mean() - expected)
    row("Silhouette, 20,000 × 37", ours, "scikit-learn", theirs, f"within {error:.0e}")

    fit = KPrototypes(13, n_init=10, n_jobs=2, gamma=0.25, random_state=0).fit
    matrix = np.hstack(tables.space_of(data, 2368, mixed=True).values)
    fit(matrix[:200], categorical=list(range(37, 53)))
    one_fit = timed(fit, matrix, categorical=list(range(37, 53)))[0]
    with tempfile.TemporaryDirectory() as folder:
        layer = write_grid(tables.table(data, 3107, gaps=True), folder)

        def run(tool, **options):
            return timed(runs.run, tool, layer, **options)[0]

        row("choosek, k = 2…20, 3,107", run("choosek", MAX_CLUSTERS=20), "one kmodes fit", one_fit)
        row("weightsweep, 11 × 11, 3,107", run("weightsweep"), "one kmodes fit", one_fit)
        reported = run("kprototypes", REPORT=f"{folder}/report.html")
        row("What the report adds, 3,107", reported - run("kprototypes"))
