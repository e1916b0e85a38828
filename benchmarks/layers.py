"""The whole K-prototypes tool on large layers, beside a plain copy of the layer."""

import tempfile
from pathlib import Path

from attrcluster.scripts import headless

from . import tables
from .grids import write_grid
from .measure import heading, isolated, row


def compare(data):
    heading()
    with tempfile.TemporaryDirectory() as folder:
        outputs = {"memory": "memory:", "a file": str(Path(folder) / "out.gpkg")}
        for rows, runs in ((100_000, 5), (1_000_000, 1)):
            layer = write_grid(tables.table(data, rows, gaps=True), folder)
            for place, output in outputs.items():
                copies, _ = isolated(seconds, False, layer, output, runs)
                times, peak = isolated(seconds, True, layer, output, runs)
                note = f"{min(times) / min(copies):.1f} copies"
                note += (
                    f"; {times[0] / copies[0]:.1f} on a first run"
                    if runs > 1
                    else f"; {peak:.2f} GB"
                )
                case = f"Whole tool, {rows:,} polygons, to {place}"
                row(case, min(times), "a plain copy", min(copies), note)


def seconds(ours, layer, output, runs):
    headless.start()
    from .runs import COPY, watched

    tool = "kprototypes" if ours else COPY
    return [watched(tool, layer, OUTPUT=output).seconds for _ in range(runs)]
