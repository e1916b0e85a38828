"""Writing a new layer: the input with further fields, or a plain table."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd
from osgeo import gdal
from qgis.core import (
    QgsFeature,
    QgsFeatureRequest,
    QgsFeatureSink,
    QgsField,
    QgsFields,
)
from qgis.PyQt import sip

from ..algorithms.arrays import chunks
from ..algorithms.messages import InputError
from ..algorithms.progress import Progress
from .columns import field_for, free_names, plain_cells
from .compat import is_integer
from .read import read_frame
from .source import Source
from .threads import LayerHandle

Batches = Iterable[list[QgsFeature]]


def with_columns(existing: QgsFields, columns: pd.DataFrame, dbf: bool) -> QgsFields:
    fields = QgsFields(existing)
    for name, place in zip(free_names(columns, existing.names(), dbf), range(columns.shape[1])):
        fields.append(field_for(name, columns.iloc[:, place]))
    return fields


def unrounded(existing: QgsFields) -> QgsFields:
    """QGIS rounds to a field's precision as it writes a file, though a layer may hold more."""
    fields = QgsFields()
    for field in map(QgsField, existing):
        if field.isNumeric() and field.precision() > 0:
            field.setLength(0)
            field.setPrecision(0)
        fields.append(field)
    return fields


def container_options(fields: QgsFields, key_fits: bool) -> list[str]:
    """A GeoPackage takes a field `fid` for its key, and loses the rows that do not suit that."""
    key, geometry = free_names(["fid", "geom"], fields.names(), dbf=False)
    return [f"FID={'fid' if key_fits else key}", f"GEOMETRY_NAME={geometry}"]


def fid_is_a_key(source: Source, layer: LayerHandle, progress: Progress) -> bool:
    """Whether the source has a field `fid` of distinct whole numbers."""
    place = source.fields.lookupField("fid")
    if (
        place < 0
        or not is_integer(field := source.fields.at(place))
        or field.name().casefold() != "fid"
    ):
        return False
    if layer.use(lambda it: it.primaryKeyAttributes() == [place] and not it.isEditable()):
        return True
    ids = read_frame(source, [field.name()], progress).iloc[:, 0]
    return bool(ids.notna().all() and ids.is_unique and not (ids == -1).any())


def extended_features(
    source: Source, columns: pd.DataFrame, subset: bool, progress: Progress
) -> Iterator[list[QgsFeature]]:
    """The source's features with their row of `columns`, which is indexed by feature id.

    With `subset`, only the features that have such a row.
    """
    first, seen = source.fields.count(), 0
    total = first + columns.shape[1]
    for batch in source.batches(QgsFeatureRequest(), progress):
        if subset:
            batch = [feature for feature in batch if feature.id() in columns.index]
        ids = np.fromiter(map(QgsFeature.id, batch), np.int64, len(batch))
        if ((rows := columns.index.get_indexer(ids)) < 0).any():
            raise _changed()
        seen += len(batch)
        # Cell by cell is far quicker than setAttributes on QGIS 3.22.
        for feature in batch:
            feature.resizeAttributes(total)
        for place, cells in enumerate(plain_cells(columns.take(rows)).T.tolist(), first):
            for feature, cell in zip(batch, cells):
                feature.setAttribute(place, cell)
        yield batch
    if seen != len(columns):
        raise _changed()


def table_features(table: pd.DataFrame) -> Iterator[list[QgsFeature]]:
    for rows in chunks(len(table), 1000):
        features = [QgsFeature() for _ in range(rows.stop - rows.start)]
        for feature, values in zip(features, plain_cells(table.iloc[rows]).tolist()):
            feature.setAttributes(values)
        yield features


def fill_and_close(sink: QgsFeatureSink, features: Batches, parameter: str) -> None:
    # Some formats fail on a full disk with only a word to GDAL's error handler.
    failures: list[str] = []

    def note(level: int, _: int, text: str) -> None:
        if level >= gdal.CE_Failure and re.search("writ|disk|space", text, re.IGNORECASE):
            failures.append(text)

    gdal.PushErrorHandler(note)
    try:
        for batch in features:
            added = sink.addFeatures(batch, QgsFeatureSink.Flag.FastInsert)
            if failures or not (added[0] if isinstance(added, tuple) else added):
                raise write_error(parameter, sink.lastError() or "".join(failures[:1]))
        if not sink.flushBuffer():
            raise write_error(parameter, sink.lastError())
    finally:
        sip.delete(sink)  # closes the file, and commits without saying whether that worked
        gdal.PopErrorHandler()
    if failures:
        raise write_error(parameter, failures[0])


def write_error(parameter: str, reason: str) -> InputError:
    return InputError(
        "{parameter} could not be written. Check that the disk has room, that no other program "
        "holds the file, and that the format can store these features. {reason}",
        parameter=parameter,
        reason=reason,
    )


def _changed() -> InputError:
    return InputError("The layer's features changed while the tool ran. Run it again.")
