"""Reading a GeoPackage column by column, which is ten times quicker than feature by feature."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from osgeo import gdal, ogr
from qgis.core import QgsFields, QgsVectorLayer

from ..algorithms.arrays import Array
from ..algorithms.progress import Progress
from .destination import Place
from .read import read_frame
from .source import Source
from .threads import LayerHandle

_KINDS: dict[tuple[int, int], type] = {
    (ogr.OFTInteger, ogr.OFSTNone): float,
    (ogr.OFTInteger, ogr.OFSTInt16): float,
    (ogr.OFTInteger64, ogr.OFSTNone): float,
    (ogr.OFTReal, ogr.OFSTNone): float,
    (ogr.OFTString, ogr.OFSTNone): object,
}


def read_quickly(
    handle: LayerHandle, source: Source, names: Sequence[str], progress: Progress
) -> pd.DataFrame:
    """By columns where that is safe, and else by features."""
    frame = None
    if source.ids is None and (
        table := handle.use(lambda layer: untouched_table(layer, names), progress)
    ):
        frame = read_columns(table, names, source.count, progress)
    return read_frame(source, names, progress) if frame is None else frame


def untouched_table(layer: QgsVectorLayer, names: Sequence[str]) -> Place | None:
    """The layer's table, if its attribute table shows just what the file holds."""
    fields = layer.fields()
    stored = all(
        fields.fieldOrigin(fields.indexOf(name)) == QgsFields.FieldOrigin.OriginProvider
        for name in names
    )
    plain = (
        layer.providerType() == "ogr"
        and layer.storageType() == "GPKG"
        and layer.source().count("|") <= ("|layername=" in layer.source())
    )
    if (
        not (stored and plain)
        or layer.isEditable()
        or layer.subsetString()
        or layer.dataProvider().transaction()
    ):
        return None
    place = Place.of_layer(layer)
    return place if place.path is not None and place.path.is_file() else None


def read_columns(
    place: Place, names: Sequence[str], count: int, progress: Progress
) -> pd.DataFrame | None:
    """The same frame as `read_frame` gives, or None where only that can read these fields."""
    dataset = gdal.OpenEx(str(place.path), gdal.OF_VECTOR)
    table = dataset and dataset.GetLayerByName(place.table)
    if not (hasattr(table, "GetArrowStreamAsNumPy") and table.GetFIDColumn()):  # GDAL 3.6; no view
        return None
    kinds = {f.GetName(): _KINDS.get((f.GetType(), f.GetSubType())) for f in table.schema}
    wanted = [name for name, kind in kinds.items() if kind and name in names]
    if len(wanted) < len(set(names)):
        return None
    table.SetIgnoredFields(
        [f.GetName() for f in table.schema if f.GetName() not in wanted] + ["OGR_GEOMETRY"]
    )

    ids, done = np.empty(count, np.int64), 0
    columns: dict[str, Array] = {name: np.empty(count, kinds[name]) for name in wanted}
    for batch in table.GetArrowStreamAsNumPy(["MAX_FEATURES_IN_BATCH=20000"]):
        progress.reach(min(done / max(count, 1), 1))
        rows = slice(done, done + len(batch[table.GetFIDColumn()]))
        if (done := rows.stop) > count or any(_too_long(batch[name]) for name in wanted):
            return None
        ids[rows] = batch[table.GetFIDColumn()]
        for name, column in columns.items():
            column[rows] = (
                _texts(batch[name]) if column.dtype == object else np.ma.getdata(batch[name])
            )
            column[rows][np.ma.getmaskarray(batch[name])] = (
                None if column.dtype == object else np.nan
            )
    if done < count:
        return None
    index = pd.Index(ids)
    return pd.DataFrame(
        {name: pd.Series(c, index, c.dtype, copy=False) for name, c in columns.items()},
        index,
        copy=False,
    )


def _too_long(values: Array) -> bool:
    """Codes that a float would round."""
    return values.dtype == np.int64 and bool((np.abs(values) > 2**53).any())


def _texts(values: Any) -> Array:
    codes, distinct = pd.factorize(np.ma.getdata(values).astype(object))
    texts = [
        text.decode(errors="replace") if isinstance(text, bytes) else text for text in distinct
    ]
    return np.array([*texts, None], object)[codes]
