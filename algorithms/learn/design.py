"""A table as the matrix that scikit-learn takes."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..arrays import Array, chunks, commonest_codes
from ..progress import Progress
from ..space.terms import MOST_ONE_HOT_LEVELS
from ..table.choice import Role
from ..table.scaling import Scaling, fit_scale
from ..table.table import NUMBER_ROLES, Table


@dataclass(frozen=True)
class Design:
    matrix: Array
    """A column per number, scaled, per flag, and per common level of each type field."""
    fields: Array
    """Per column, its field's name."""
    codes: Array
    """Per column, the level that it marks; 1 for a flag, and -1 for a number."""

    def of_fields(self, names: list[str]) -> Design:
        kept = np.isin(self.fields, names)
        return Design(
            np.ascontiguousarray(self.matrix[:, kept]), self.fields[kept], self.codes[kept]
        )

    def __getitem__(self, rows: Array) -> Design:
        return Design(self.matrix[rows], self.fields, self.codes)


def design_of(table: Table, progress: Progress) -> Design:
    columns = []
    for name in progress.unmetered().each(table.names(*Role)):
        field, values = table.fields[name], table.columns[name]
        if field.role in NUMBER_ROLES:
            columns.append(
                (fit_scale(field, values, Scaling.TAMED).apply(values).astype(np.float32), name, -1)
            )
        else:
            codes = (
                [1] if field.role == Role.BINARY else commonest_codes(values, MOST_ONE_HOT_LEVELS)
            )
            columns += [(values == code, name, code) for code in codes]
    data, fields, marks = zip(*columns)
    matrix = np.empty((len(table), len(data)), np.float32)
    for rows in progress.unmetered().each(chunks(len(table), 16_384)):
        matrix[rows] = np.array([column[rows] for column in data]).T
    return Design(matrix, np.array(fields, object), np.array(marks))
