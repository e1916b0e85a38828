"""Every tool with default settings, on layers from small to large."""

import tempfile

from . import tables
from .grids import write_grid
from .measure import cells, columns
from .runs import COPY, every_tool, watched, with_classes

SIZES = (300, 3000, 30_000, 100_000, 300_000)


def compare(data):
    with tempfile.TemporaryDirectory() as folder:
        layers = [write_grid(with_classes(tables.table(data, n, gaps=True)), folder) for n in SIZES]
        columns("tool", *(f"{size:,}" for size in SIZES), "to cancel")
        cells("A plain copy", *(watched(COPY, layer) for layer in layers), "")
        for tool in every_tool():
            watched(tool, layers[0])  # its imports
            timings = [watched(tool, layer) for layer in layers]
            cells(f"`{tool}`", *timings, f"{max(timing.deaf for timing in timings):.2f}")
