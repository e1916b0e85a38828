"""Where a layer's features lie, as Cartesian coordinates on one common scale."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import pandas as pd
from qgis.core import QgsFeatureRequest, QgsGeometry

from ..algorithms.arrays import Array
from ..algorithms.progress import Progress
from ..algorithms.space.geography.sphere import on_unit_sphere
from .source import Source


def read_locations(source: Source, ids: pd.Index, progress: Progress) -> Array:
    """A centroid per id: (x, y), or a point on the unit sphere if the CRS is geographic.

    A feature with no geometry or an empty one gets NaN.
    """
    geographic = source.crs.isGeographic()
    centre_of = _centroid_across_antimeridian if geographic else _centroid
    centres = np.full((len(ids), 2), np.nan)
    for row, geometry in geometries(source, ids, progress):
        centres[row] = centre_of(geometry)
    centres[~np.isfinite(centres).all(axis=1)] = np.nan
    return on_unit_sphere(centres) if geographic else centres


def geometries(
    source: Source, ids: pd.Index, progress: Progress
) -> Iterator[tuple[int, QgsGeometry]]:
    """Each geometry that is not empty, after the place of its feature in `ids`."""
    for batch in source.batches(QgsFeatureRequest().setNoAttributes(), progress):
        rows = ids.get_indexer([feature.id() for feature in batch]).tolist()
        for row, feature in zip(rows, batch):
            progress.check()  # a batch of detailed outlines takes long
            geometry = feature.geometry()
            if row >= 0 and not geometry.isEmpty():
                yield row, geometry


def _centroid(geometry: QgsGeometry) -> tuple[float, float]:
    centroid = geometry.centroid()
    # GEOS refuses some invalid shapes, such as a ring of two points.
    point = geometry.boundingBox().center() if centroid.isEmpty() else centroid.asPoint()
    return point.x(), point.y()


def _centroid_across_antimeridian(geometry: QgsGeometry) -> tuple[float, float]:
    """Parts over half a turn from the largest one are first moved round to its side."""
    if not geometry.isMultipart() or geometry.boundingBox().width() <= 180:
        return _centroid(geometry)
    parts = [part for part in geometry.asGeometryCollection() if not part.isEmpty()]
    anchor = _centroid(max(parts, key=lambda part: (part.area(), part.length())))[0]
    for part in parts:
        part.translate(360 * np.round((anchor - _centroid(part)[0]) / 360), 0)
    return _centroid(QgsGeometry.collectGeometry(parts))
