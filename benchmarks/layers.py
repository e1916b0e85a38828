"""The whole K-prototypes tool on large layers, beside a plain copy of the layer."""

import tempfile
from pathlib import Path

from attrcluster.scripts import headless

from . import tables
from .grids import write_grid
from .measure import heading, isolated, row, timed


def compare(data):
    heading()
    with tempfile.TemporaryDirectory() as folder:
        for rows in (100_000, 1_000_000):
            layer = write_grid(tables.table(data, rows, gaps=True), folder)
            for place, output in [
                ("memory", "memory:"),
                ("a file", str(Path(folder) / "out.gpkg")),
            ]:
                (copy, _), (ours, peak) = (
                    isolated(seconds, own, layer, output) for own in (False, True)
                )
                note = f"{ours / copy:.1f} copies; {peak:.2f} GB"
                row(f"{rows:,} polygons × 53, to {place}", ours, "a plain copy", copy, note)


def seconds(ours, layer, output):
    headless.start()
    from .runs import COPY, run

    return timed(run, "kprototypes" if ours else COPY, layer, OUTPUT=output)[0]
