"""Reading the shapes that decide which features are neighbours."""

from __future__ import annotations

import math

import pandas as pd
from qgis.core import QgsGeometry, QgsWkbTypes

from ..algorithms.progress import Progress
from ..algorithms.space.geography.adjacency import NeighbourRule
from ..algorithms.space.geography.outlines import Outlines, Shapes
from .locations import geometries, read_locations
from .source import Source

_PLAIN_POLYGONS = (QgsWkbTypes.Type.Polygon, QgsWkbTypes.Type.MultiPolygon)


def read_shapes(
    source: Source,
    ids: pd.Index,
    rule: NeighbourRule,
    progress: Progress,
    most_vertices: float = math.inf,
) -> Shapes:
    """Outlines if `rule` needs them and all are polygons, not too detailed; else centroids."""
    if rule not in (NeighbourRule.QUEEN, NeighbourRule.ROOK):
        return read_locations(source, ids, progress)
    polygons: list[bytes | None] = [None] * len(ids)
    for row, geometry in geometries(source, ids, progress):
        most_vertices -= geometry.constGet().nCoordinates()
        if geometry.type() != QgsWkbTypes.GeometryType.PolygonGeometry or most_vertices < 0:
            return read_locations(source, ids, progress)
        polygons[row] = _plain_wkb(geometry)
    return Outlines.from_wkb(progress.unmetered().each(polygons), source.crs.isGeographic())


def _plain_wkb(polygon: QgsGeometry) -> bytes:
    """Without curves, Z or M."""
    if polygon.wkbType() in _PLAIN_POLYGONS:
        return bytes(polygon.asWkb())
    plain = QgsGeometry.collectGeometry(
        [QgsGeometry.fromPolygonXY(part.asPolygon()) for part in polygon.asGeometryCollection()]
    )
    return bytes(plain.asWkb())
