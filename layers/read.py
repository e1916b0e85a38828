"""Reading a layer's fields into a DataFrame, as its attribute table shows them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from qgis.core import QgsFeatureRequest
from qgis.PyQt.QtCore import QByteArray, QDate, QDateTime, Qt, QTime, QVariant

from ..algorithms.arrays import Array
from ..algorithms.messages import InputError
from ..algorithms.progress import Progress
from .source import Source


def read_frame(source: Source, names: Sequence[str], progress: Progress) -> pd.DataFrame:
    """The named fields in the layer's order, indexed by feature id."""
    fields = source.fields
    places = sorted({fields.indexOf(name) for name in names})
    request = QgsFeatureRequest().setSubsetOfAttributes(places)
    request.setFlags(request.flags() | QgsFeatureRequest.Flag.NoGeometry)
    # Each NULL is slow to hand to Python, and the fields not asked for are all NULL.
    most = 4 * len(places) > 3 * fields.count()
    ids: list[int] = []
    parts: dict[int, list[Array]] = {place: [] for place in places}
    for batch in source.batches(request, progress):
        ids += [feature.id() for feature in batch]
        whole = list(zip(*(feature.attributes() for feature in batch))) if most else []
        for place in places:
            cells = whole[place] if most else [feature.attribute(place) for feature in batch]
            parts[place].append(_column(cells, fields.at(place).isNumeric()))

    index = pd.Index(ids, dtype=np.int64)
    if not index.is_unique:
        raise InputError(
            "The layer gives several features the id {id}, so results cannot be matched to "
            "them. Give it a unique key, or export it to a GeoPackage first.",
            id=index[index.duplicated()][0],
        )
    columns = {}
    for place in places:
        column = np.concatenate(parts.pop(place) or [np.zeros(0)])
        columns[fields.at(place).name()] = pd.Series(column, index, column.dtype, copy=False)
    frame = pd.DataFrame(columns, index, copy=False)
    return frame if source.ids is None else frame.sort_index()  # a selection has no order


def _column(cells: Sequence[Any], numeric: bool) -> Array:
    kinds = set(map(type, cells))
    if not kinds <= {str, float, int, bool, type(None)}:
        cells = [cell if type(cell) in (float, str) else _plain(cell) for cell in cells]
    if numeric and str not in kinds:
        values = np.array(cells, float)
        if int not in kinds or not (np.abs(values) > 2**53).any():  # long codes must stay exact
            return values
    seen: dict[Any, Any] = {}  # one object per distinct text keeps a large column small
    return np.array([seen.setdefault(cell, cell) for cell in cells], object)


def _plain(cell: Any) -> Any:
    if isinstance(cell, QVariant) or cell is None:
        return None
    if isinstance(cell, (QDate, QDateTime, QTime)):
        if isinstance(cell, QDateTime):
            local = cell.timeSpec() == Qt.TimeSpec.LocalTime
            return (cell if local else cell.toUTC()).toString("yyyy-MM-dd HH:mm:ss.zzz") or None
        return cell.toString(Qt.DateFormat.ISODate) or None
    if isinstance(cell, QByteArray):
        return bytes(cell).hex() or None
    return cell if isinstance(cell, int) else str(cell)
