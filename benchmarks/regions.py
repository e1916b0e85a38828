"""Regions on the counties beside pygeoda's REDCAP, and on 100,000 polygons."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from attrcluster.algorithms import Outlines, Settings, cluster, regions
from attrcluster.algorithms.progress import SILENT
from attrcluster.algorithms.space.components import components
from attrcluster.algorithms.space.geography.polygons import Borders
from attrcluster.algorithms.table.scaling import Scaling
from osgeo import ogr
from scipy.ndimage import gaussian_filter

from .grids import write_grid
from .measure import fields, heading, isolated, row, timed
from .tables import NUMERIC, ROLES, counties, table

CLUSTERS = 13
POLYGONS = 100_000
SQUARE_MILE = 1609.344**2


def compare(data: Path) -> None:
    heading()
    with TemporaryDirectory() as folder:
        if data is not None:
            on_counties(data, Path(folder))
        on_grid(data, Path(folder))


def on_counties(data, folder):
    """The connected counties' numeric fields, median-filled and z-scored, with queen neighbours."""
    frame, roles = counties(data)
    source = ogr.Open(str(data / "us_counties.gpkg"))
    polygons = [feature.GetGeometryRef().Clone() for feature in source.GetLayer(0)]
    outlines = Outlines.from_wkb(bytes(polygon.ExportToWkb()) for polygon in polygons)
    blocks = components(len(outlines), *Borders(outlines, SILENT).links(False, 0, SILENT).T)
    mainland = np.flatnonzero(blocks == np.bincount(blocks).argmax())
    people = frame.pop_density.fillna(0) * [p.GetArea() / SQUARE_MILE for p in polygons]
    numbers = frame[roles["numeric"]].iloc[mainland]
    numbers, outlines = numbers.fillna(numbers.median()), outlines[mainland]
    settings = Settings(roles["numeric"], scaling=Scaling.Z_SCORE)

    def ours(**options):
        per_row = {"shapes": outlines, "sizes": people.to_numpy()[mainland]}
        return timed(cluster, numbers, settings, regions, per_row=per_row, **options)

    seconds, result = ours(clusters=CLUSTERS)
    peer_seconds, peer_labels = redcap(numbers, outlines, folder)
    shares = f"share {share(numbers, result.labels):.3f} against {share(numbers, peer_labels):.3f}"
    row(
        f"Regions, {len(numbers):,} counties, k = {CLUSTERS}",
        seconds,
        "REDCAP",
        peer_seconds,
        shares,
    )
    for clusters, least in ((CLUSTERS, 20_000_000), (0, 500_000)):
        seconds, result = ours(clusters=clusters, min_size=least)
        note = f"{len(result.sizes)} regions, share {share(numbers, result.labels):.3f}"
        row(f"Regions, counties, k = {clusters}, at least {least:,} people", seconds, note=note)


def redcap(numbers, outlines, folder):
    """Full-order Ward linkage. It is handed the neighbours, which our time includes finding."""
    links = Borders(outlines, SILENT).links(False, 0, SILENT)
    arcs = pd.DataFrame(np.vstack([links, links[:, ::-1]]))
    lines = [f"0 {len(numbers)} counties id"]
    for county, others in arcs.groupby(0)[1]:
        lines += [f"{county} {len(others)}", " ".join(map(str, others))]
    path = folder / "queen.gal"
    path.write_text("\n".join(lines) + "\n")
    # In a process of its own, since it can corrupt the heap.
    return isolated(run_redcap, str(path), numbers.to_numpy().T.tolist())[0]


def run_redcap(path, columns):
    import pygeoda

    weights = pygeoda.read_gal(path, list(map(str, range(len(columns[0])))))
    seconds, found = timed(pygeoda.redcap, CLUSTERS, weights, columns, "fullorder-wardlinkage")
    return seconds, found["Clusters"]


def share(numbers, labels):
    scores = (numbers - numbers.mean()) / numbers.std()
    means = scores.groupby(np.asarray(labels, int)).transform("mean")
    return (means**2).to_numpy().sum() / (scores**2).to_numpy().sum()


def on_grid(data, folder):
    """The whole tool, from a GeoPackage of squares with 20 vertices each to a memory layer."""
    import processing

    path = write_grid(in_patches(table(data, POLYGONS)), folder, corners=20)
    for mixed, options in (
        (False, {"CLUSTERS": CLUSTERS}),
        (True, {"CLUSTERS": CLUSTERS}),
        (True, {"CLUSTERS": CLUSTERS, "MIN_SIZE": 6000}),
        (True, {"CLUSTERS": 0, "MIN_SIZE": 50}),
    ):
        roles = ROLES if mixed else {"NUMERIC_FIELDS": NUMERIC}
        parameters = {"INPUT": path, "OUTPUT": "memory:", **roles, **options}
        seconds, found = timed(processing.run, "attrcluster:regions", parameters)
        asked = ", ".join(f"{name} {value}" for name, value in options.items())
        note = f"{found['CLUSTER_COUNT']} regions, share {found['BETWEEN_SHARE']:.3f}"
        row(f"Regions, {POLYGONS:,} polygons, {fields(mixed)} fields, {asked}", seconds, note=note)


def in_patches(frame):
    """Reordered so that the first field varies smoothly over the grid, as on a real map."""
    side = int(np.sqrt(len(frame))) + 1
    relief = gaussian_filter(np.random.default_rng(0).normal(size=(side, side)), side / 20)
    return frame.sort_values(NUMERIC[0]).iloc[relief.ravel()[: len(frame)].argsort().argsort()]
