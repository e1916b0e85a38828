"""Cells without the well-known codes, such as -9999, that stand for a gap."""

from __future__ import annotations

import numpy as np
import pandas as pd

from ..arrays import Array
from .cells import Cells
from .choice import FieldChoice
from .numbers import DecimalSeparator, plain_numbers

_WELL_KNOWN_CODES = (
    *(-999, -999.9, -999.99, -9999, -9999.9, -9999.99, -99999, -999999, -9999999),
    *(-32768, -2147483648, -666666666, -999999999),
)
_FLOAT32_LIMIT = (3.39e38, 3.41e38)  # written with any number of digits, and either sign


def numbers_without_codes(
    cells: Cells, choice: FieldChoice
) -> tuple[Array, DecimalSeparator, bool]:
    values, separator, dates = cells.numbers(choice.decimal_separator)
    if not dates and (codes := _codes_among(values, cells, choice)):
        values = np.where(np.isin(values, codes), np.nan, values)
    return values, separator, dates


def keys_without_codes(cells: Cells, choice: FieldChoice) -> list[str | None]:
    """`cells.keys`, less the no-data codes of a field whose categories are numbers."""
    numbers = plain_numbers([key or "nan" for key in cells.keys])
    if numbers is None:
        return cells.keys
    gaps = np.isin(numbers, [*_codes_among(numbers, cells, choice), *cells.nodata_numbers])
    return [None if gap else key for key, gap in zip(cells.keys, gaps)]


def _codes_among(values: Array, cells: Cells, choice: FieldChoice) -> list[float]:
    codes = nodata_codes(values) if choice.detect_nodata else []
    if codes:
        cells.progress.warn(
            "In the field “{field}”, {codes} looks like a no-data code and counts as a gap. "
            "To keep it as a value, turn DETECT_NODATA off.",
            field=cells.name,
            codes=", ".join(f"{code:.10g}" for code in codes),
        )
    return codes


def nodata_codes(values: Array) -> list[float]:
    """The well-known no-data codes among `values` that lie far from the rest."""
    with np.errstate(invalid="ignore"):
        candidates = pd.unique(values[(values <= -999) | (values > _FLOAT32_LIMIT[0])])
    size = np.abs(candidates)
    codes = candidates[
        np.isin(candidates, _WELL_KNOWN_CODES)
        | np.isin(candidates, np.array(_WELL_KNOWN_CODES, np.float32))
        | ((_FLOAT32_LIMIT[0] < size) & (size < _FLOAT32_LIMIT[1]))
        | (size > 1.797e308)
    ]
    if not len(codes):
        return []
    halves = values[np.isfinite(values) & ~np.isin(values, codes)] / 2  # so as not to overflow
    if not len(halves):
        return codes.tolist()
    least, low, high, most = np.quantile(halves, [0, 0.25, 0.75, 1])
    apart = np.maximum(least - codes / 2, codes / 2 - most)
    # A negative code in a field with no other negative value is far, however wide the field.
    far = (apart > np.abs(codes) / 4) & ((apart > high - low) | ((least >= 0) & (codes < 0)))
    return sorted(codes[far].tolist())
