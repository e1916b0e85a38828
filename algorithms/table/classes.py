"""A column of clusters or classes, from any source."""

from __future__ import annotations

import numpy as np
import pandas as pd

from ..progress import Progress
from .cells import Cells
from .fields import TypeField


def read_classes(column: pd.Series, progress: Progress) -> pd.Series:
    """Numbers stay numbers. Text gets one spelling per class, and blanks become NULL."""
    if pd.api.types.is_numeric_dtype(column):
        numbers = column.to_numpy(float, na_value=np.nan)
        whole = (
            np.isnan(numbers) | ((np.round(numbers) == numbers) & (np.abs(numbers) < 2**31))
        ).all()
        return column.astype("Int64" if whole else float)
    cells = Cells(str(column.name), column, (), progress)
    field, codes = TypeField.fit_keys(cells, cells.keys)
    return pd.Series(field.show(codes) if field.levels else None, column.index, object, column.name)
