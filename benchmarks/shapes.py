"""Every tool on layers of unusual shapes."""

import tempfile

import numpy as np
import pandas as pd

from . import tables
from .grids import write_grid
from .measure import cells, columns
from .runs import COPY, every_tool, watched, with_classes

ROWS = 10_000


def shapes(data):
    """Per name: a table, the options that differ from the usual, and its polygons' corners."""
    frame, rng = tables.table(data, ROWS), np.random.default_rng(0)
    numbers, no_roles = frame[tables.NUMERIC], dict.fromkeys(tables.ROLES)
    mixed = numbers.rank(pct=True).to_numpy() @ rng.normal(size=(numbers.shape[1], 300))
    wide = pd.DataFrame(mixed + rng.normal(size=mixed.shape)).add_prefix("w")
    holed = numbers.mask(rng.random(numbers.shape) < 0.3)
    return {
        "usual": (frame, {}, 4),
        "2 fields": (frame, {**no_roles, "NUMERIC_FIELDS": tables.NUMERIC[:2]}, 4),
        "300 fields": (wide, {**no_roles, "NUMERIC_FIELDS": list(wide)}, 4),
        "all binary": (frame, {**no_roles, "BINARY_FIELDS": tables.BINARY}, 4),
        "5,000 levels": (frame.assign(t0=rng.permutation(ROWS) % 5000), {}, 4),
        "100 distinct": (frame.iloc[rng.integers(100, size=ROWS)].reset_index(drop=True), {}, 4),
        "30% gaps": (frame.assign(**holed), {}, 4),
        "k = 2": (frame, {"CLUSTERS": 2}, 4),
        "k = 200": (frame, {"CLUSTERS": 200}, 4),
        "500 vertices": (frame, {}, 500),
    }


def compare(data):
    with tempfile.TemporaryDirectory() as folder:
        cases = {
            name: (write_grid(with_classes(frame), folder, corners), options)
            for name, (frame, options, corners) in shapes(data).items()
        }
        columns("tool", *cases, "to cancel")
        cells("A plain copy", *(watched(COPY, layer) for layer, _ in cases.values()), "")
        for tool in every_tool():
            watched(tool, cases["100 distinct"][0])  # its imports
            timings = [watched(tool, layer, **options) for layer, options in cases.values()]
            cells(f"`{tool}`", *timings, f"{max(timing.deaf for timing in timings):.2f}")
