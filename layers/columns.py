"""New columns as QGIS fields and values, under names that collide with nothing."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import count

import pandas as pd
from qgis.core import QgsField

from ..algorithms.arrays import Array
from .compat import new_field

_DBF_NAME_BYTES = 10


def field_for(name: str, column: pd.Series) -> QgsField:
    if pd.api.types.is_integer_dtype(column):
        return new_field(name, int)
    return new_field(name, float if pd.api.types.is_float_dtype(column) else str)


def plain_cells(frame: pd.DataFrame) -> Array:
    """Python's own values, with None for NULL: QGIS rejects NumPy's numbers, and NaN is no NULL."""
    return frame.astype(object).to_numpy(na_value=None)


def numbered_name(name: str, number: int, dbf: bool) -> str:
    """`name`, `name_2`, `name_3`…; a name that fits a shapefile keeps fitting one."""
    suffix = f"_{number}" if number > 1 else ""
    if dbf or len(name.encode()) <= _DBF_NAME_BYTES:
        name = name.encode()[: _DBF_NAME_BYTES - len(suffix)].decode(errors="ignore")
    return name + suffix


def free_names(wanted: Iterable[str], existing: Iterable[str], dbf: bool) -> list[str]:
    """Most formats ignore case, and a shapefile also cuts the `existing` names."""
    taken = {numbered_name(name, 1, dbf).casefold() for name in existing}
    names = []
    for name in wanted:
        candidates = (numbered_name(name, number, dbf) for number in count(1))
        names.append(next(free for free in candidates if free.casefold() not in taken))
        taken.add(names[-1].casefold())
    return names
