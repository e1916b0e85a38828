"""Benchmark tables as GeoPackages."""

import math
import sqlite3
import struct
import tempfile
from contextlib import closing
from pathlib import Path

import numpy as np
from osgeo import ogr, osr

_EPSG = 3857


def write_grid(frame, folder, corners=4):
    """A new file in `folder` with a square per row; more `corners` add vertices along its edges."""
    path = Path(tempfile.mkdtemp(dir=folder)) / "grid.gpkg"
    dataset = ogr.GetDriverByName("GPKG").CreateDataSource(str(path))
    crs = osr.SpatialReference()
    crs.ImportFromEPSG(_EPSG)
    layer = dataset.CreateLayer("grid", crs, ogr.wkbPolygon, ["SPATIAL_INDEX=NO"])
    for name, column in frame.items():
        kind = ogr.OFTReal if column.dtype.kind == "f" else ogr.OFTInteger
        layer.CreateField(ogr.FieldDefn(name, kind))
    del layer, dataset

    # Straight into SQLite, which stores NaN as NULL, a million rows take seconds and not minutes.
    side, along = math.isqrt(len(frame)) + 1, np.linspace(0, 4, corners + 1)
    ring = np.column_stack(
        [np.interp(along, range(5), at) for at in ([0, 1, 1, 0, 0], [0, 0, 1, 1, 0])]
    )

    def rows():
        for number, values in enumerate(frame.itertuples(index=False, name=None)):
            y, x = divmod(number, side)
            header = struct.pack("<2sBBi4d", b"GP", 0, 3, _EPSG, x, x + 1, y, y + 1)
            polygon = struct.pack("<B3I", 1, ogr.wkbPolygon, 1, len(ring))
            yield (
                number + 1,
                header + polygon + np.add(ring, (x, y)).astype("<f8").tobytes(),
                *values,
            )

    with closing(sqlite3.connect(path)) as database, database:
        database.executemany(f"INSERT INTO grid VALUES (?, ?{', ?' * frame.shape[1]})", rows())
        database.execute("UPDATE gpkg_ogr_contents SET feature_count = ?", [len(frame)])
        database.execute(
            "UPDATE gpkg_contents SET min_x = 0, min_y = 0, max_x = ?1, max_y = ?1", [side]
        )
    return str(path)
