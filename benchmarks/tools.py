"""Whole runs through Processing, beside a plain copy of the layer."""

import tempfile
import threading
import time
from pathlib import Path

import numpy as np
import processing
from qgis.core import QgsProcessingException, QgsProcessingFeedback

from . import tables
from .layers import write_grid
from .measure import heading, row, timed

SIZES = (300, 3000, 30_000)
TOOLS = [
    *(
        "kprototypes",
        "kmeans",
        "kmedoids",
        "hierarchical",
        "dbscan",
        "optics",
        "hdbscan",
        "denclue",
    ),
    *("twostep", "regions", "choosek", "evaluate", "explain", "fieldclusters", "prepare", "style"),
]


def run(tool, layer, feedback=None, **options):
    parameters = {"INPUT": layer, **tables.ROLES, "CLUSTERS": 13, "OUTPUT": "memory:", **options}
    return processing.run(
        tool if ":" in tool else f"attrcluster:{tool}", parameters, feedback=feedback
    )


def once(function, *arguments, **options):
    start = time.perf_counter()
    function(*arguments, **options)
    return time.perf_counter() - start


def compare(data):
    with tempfile.TemporaryDirectory() as folder:

        def layer_of(frame, **options):
            return write_grid(frame, Path(tempfile.mkdtemp(dir=folder)) / "in.gpkg", **options)

        heading()
        beside_copy("Defaults, 100,000 × 53", layer_of(tables.table(data, 100_000, gaps=True)))
        shapes(tables.table(data, 30_000), layer_of)
        print(
            f"\n| tool | {' | '.join(f'{n:,}, s' for n in SIZES)} | to cancel, s |\n"
            + "|---" * 5
            + "|"
        )
        frames = [tables.table(data, rows, gaps=True) for rows in SIZES]
        layers = [layer_of(frame.assign(cluster=frame.t0 + 1)) for frame in frames]
        for tool in TOOLS:
            times = [once(run, tool, layer) for layer in layers]
            cancel = time_to_cancel(tool, layers[-1], times[-1] / 2)
            print(f"| {tool} | {' | '.join(f'{t:.2f}' for t in [*times, cancel])} |", flush=True)


def beside_copy(case, layer, **options):
    copy = timed(run, "native:addautoincrementalfield", layer)[0]
    ours = timed(run, "kprototypes", layer, **options)[0]
    row(f"K-prototypes: {case}", ours, "a plain copy", copy, f"{ours / copy:.1f} copies")


def shapes(frame, layer_of):
    rng, numeric = np.random.default_rng(0), tables.NUMERIC
    layer, no_roles = layer_of(frame), dict.fromkeys(tables.ROLES)
    beside_copy("30,000, k = 2", layer, CLUSTERS=2)
    beside_copy("30,000, k = 200", layer, CLUSTERS=200)
    beside_copy("30,000, 2 fields", layer, **{**no_roles, "NUMERIC_FIELDS": numeric[:2]})
    beside_copy("30,000, only binary", layer, **{**no_roles, "BINARY_FIELDS": tables.BINARY})
    beside_copy(
        "30,000, 5,000 levels", layer_of(frame.assign(t0=rng.integers(5000, size=len(frame))))
    )
    beside_copy("30,000, 100 distinct", layer_of(frame.iloc[rng.integers(100, size=len(frame))]))
    holed = frame.assign(**frame[numeric].mask(rng.random((len(frame), len(numeric))) < 0.3))
    beside_copy("30,000, 30% gaps", layer_of(holed))


def time_to_cancel(tool, layer, after):
    feedback = QgsProcessingFeedback()
    threading.Timer(after, feedback.cancel).start()
    start = time.perf_counter()
    try:
        run(tool, layer, feedback)
    except QgsProcessingException:
        return time.perf_counter() - start - after
    return float("nan")
