"""Benchmark tables as GeoPackages."""

import math

from osgeo import ogr, osr


def write_grid(frame, path, corners=4):
    """A square polygon per row; more `corners` add vertices along its edges."""
    dataset = ogr.GetDriverByName("GPKG").CreateDataSource(str(path))
    crs = osr.SpatialReference()
    crs.ImportFromEPSG(3857)
    layer = dataset.CreateLayer("grid", crs, ogr.wkbPolygon, ["SPATIAL_INDEX=NO"])
    for name, column in frame.items():
        layer.CreateField(
            ogr.FieldDefn(name, ogr.OFTReal if column.dtype.kind == "f" else ogr.OFTInteger)
        )
    side = math.isqrt(len(frame)) + 1
    layer.StartTransaction()
    for number, values in enumerate(frame.itertuples(index=False)):
        feature = ogr.Feature(layer.GetLayerDefn())
        for place, value in enumerate(values):
            if value == value:
                feature.SetField(place, value)
        y, x = divmod(number, side)
        square = ogr.CreateGeometryFromWkt(
            f"POLYGON(({x} {y},{x + 1} {y},{x + 1} {y + 1},{x} {y + 1},{x} {y}))"
        )
        square.Segmentize(4 / corners)
        feature.SetGeometry(square)
        layer.CreateFeature(feature)
    layer.CommitTransaction()
    return str(path)
