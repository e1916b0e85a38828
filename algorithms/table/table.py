"""The chosen fields of a DataFrame, read into numbers."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..arrays import Array
from ..messages import InputError
from ..progress import Progress
from .cells import Cells
from .choice import FieldChoice, Role
from .fields import KIND_OF_ROLE, Field, NumberField
from .numbers import DecimalSeparator, both_readings

NUMBER_ROLES = (Role.NUMERIC, Role.RATIO, Role.ORDINAL)


@dataclass(frozen=True)
class Table:
    fields: Mapping[str, Field]
    columns: Mapping[str, Array]
    """Floats in the fields' own units, with NaN for a gap. They may be the caller's arrays."""

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    def __getitem__(self, rows: Array) -> Table:
        """The rows where a mask is true."""
        if rows.all():
            return self
        return replace(self, columns={name: column[rows] for name, column in self.columns.items()})

    def names(self, *roles: Role) -> list[str]:
        """Sorted, so that the order in which fields were chosen cannot tip a tie."""
        return sorted((name for name, field in self.fields.items() if field.role in roles), key=str)

    def gaps_per_row(self) -> Array:
        gaps = np.zeros(len(self), np.int32)
        for column in self.columns.values():
            gaps += np.isnan(column)
        return gaps

    def without_constant_fields(self, progress: Progress) -> Table:
        varying = {}
        for name, column in self.columns.items():
            if len(column) and np.fmin.reduce(column) < np.fmax.reduce(column):
                varying[name] = column
            elif np.isnan(column).all():
                progress.warn("The field “{field}” has no values and is left out.", field=name)
            else:
                progress.warn("The field “{field}” has only one value and is left out.", field=name)
        if not varying:
            raise InputError(
                "No field is left to cluster by: each one ({fields}) is empty or has only one "
                "value, so there is 1 distinct row. Choose fields whose values differ.",
                fields=", ".join(map(str, self.fields)),
            )
        return Table({name: self.fields[name] for name in varying}, varying)


def read_table(frame: pd.DataFrame, choice: FieldChoice, progress: Progress) -> Table:
    """Learn how to read each chosen field, and read it. A field of weight 0 is not chosen."""
    roles = choice.roles(list(frame.columns))
    names = [name for name in frame.columns if name in roles and choice.field_weights.get(name, 1)]
    if not names:
        raise InputError("FIELD_WEIGHTS gives every field the weight 0. Raise at least one.")
    fields: dict[str, Field] = {}
    columns = {}
    for name in progress.each(names):
        cells = Cells(name, frame[name], choice.nodata, progress)
        fields[name], columns[name] = KIND_OF_ROLE[roles[name]].fit(cells, roles[name], choice)
    if choice.decimal_separator == DecimalSeparator.AUTOMATIC:
        _warn_of_thousands_dots(frame, fields, progress)
    return Table(fields, columns)


def _warn_of_thousands_dots(
    frame: pd.DataFrame, fields: Mapping[str, Field], progress: Progress
) -> None:
    """1.234 is a decimal, but is suspect in a table whose other fields have decimal commas."""
    separators = {n: f.separator for n, f in fields.items() if isinstance(f, NumberField)}
    if DecimalSeparator.COMMA not in separators.values():
        return
    for name in [n for n, found in separators.items() if found == DecimalSeparator.AUTOMATIC]:
        readings = [
            both_readings(cell) for cell in frame[name].iloc[:1000] if isinstance(cell, str)
        ]
        differing = [comma > dot for dot, comma in np.abs(readings) if dot != comma and dot >= 0]
        if differing and all(differing):
            progress.warn(
                "In the field “{field}”, dots are read as decimal points, though other fields "
                "have decimal commas. If they mark thousands, set DECIMAL_SEPARATOR to comma.",
                field=name,
            )
