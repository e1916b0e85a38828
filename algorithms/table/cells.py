"""One raw column, seen as numbers or as categories."""

from __future__ import annotations

import datetime
import numbers
import unicodedata
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array, chunks
from ..progress import Progress
from .dates import parse_dates
from .numbers import DecimalSeparator, both_readings, parse_numbers, plain_numbers

_SPREADSHEET_ERRORS = {
    *("#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!", "#calc!"),
    *("#nv", "#wert!", "#bezug!", "#zahl!", "#valeur!", "#nom?", "#n/d", "#¡div/0!", "#¡valor!"),
    *("#error!", "err:502", "err:503"),
}
_NEVER_A_CATEGORY = {"NULL", "null", "<Null>", "NaN", "nan", "\\N"}  # but Nan is a province
GAP_WORDS = {
    *("na", "n/a", "n.a.", "n.a", "nan", "null", "<null>", "<na>", "none", "?"),
    *("-", "--", "---", "–", "—", "−", ".", "..", "..."),
}
"""Gaps where a number or a yes/no is expected. In a type field they are categories."""

_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\ufeff"))


def spelling_of(value: Any) -> str:
    """A cell as text, such that 1, 1.0 and "1" are alike."""
    if isinstance(value, str):
        return value.translate(_INVISIBLE).strip()
    if isinstance(value, (bool, np.bool_)):
        return str(value).lower()
    if isinstance(value, numbers.Real) and abs(float(value)) < 1e15 and float(value).is_integer():
        return str(int(float(value)))
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return str(value)


def key_of(spelling: str) -> str:
    """What spellings of one category share: case, spacing and Unicode form are dropped."""
    return " ".join(unicodedata.normalize("NFKC", spelling).casefold().split())


class Cells:
    """Text work is done once per distinct value: `spellings`, which `index` maps rows to."""

    def __init__(
        self, name: str, column: pd.Series, nodata: Sequence[str | float], progress: Progress
    ) -> None:
        self.name, self.column, self.progress = name, column, progress
        self.nodata_keys = {key_of(spelling_of(item)) for item in nodata}
        readings = (both_readings(key) for key in self.nodata_keys)
        self.nodata_numbers = [comma if np.isnan(dot) else dot for dot, comma in readings]

    @cached_property
    def _factorized(self) -> tuple[Array, Any]:
        return pd.factorize(self.column.array)

    @property
    def index(self) -> Array:
        """Per row, its place in `spellings`; -1 for NULL."""
        return self._factorized[0]

    @cached_property
    def spellings(self) -> list[str]:
        return self._map(spelling_of, self._factorized[1].tolist())

    @cached_property
    def keys(self) -> list[str | None]:
        """Per spelling: its key, "" if it is blank, or None if it says "no data"."""
        keys = self._map(key_of, self.spellings)
        gaps = self.nodata_keys | _SPREADSHEET_ERRORS | {"inf", "-inf"}
        return [
            None if key in gaps or spelling in _NEVER_A_CATEGORY else key
            for key, spelling in zip(keys, self.spellings)
        ]

    def by_row(self, per_spelling: Any, null: float = np.nan, dtype: type = np.float32) -> Array:
        return np.append(np.asarray(per_spelling, float), null).astype(dtype)[self.index]

    def numbers(self, separator: DecimalSeparator) -> tuple[Array, DecimalSeparator, bool]:
        """Float64 per row with NaN for gaps, the separator found, and whether they are dates."""
        dates = pd.api.types.is_datetime64_any_dtype(self.column)
        if dates:
            since = pd.to_datetime(self.column, utc=True) - pd.Timestamp(0, unit="s", tz="UTC")
            values = (since / pd.Timedelta(days=1)).to_numpy(float)
        elif isinstance(self.column.dtype, np.dtype) and self.column.dtype.kind in "biuf":
            values = self.column.to_numpy(float)
        elif pd.api.types.is_numeric_dtype(self.column):
            values = self.column.to_numpy(float, na_value=np.nan)
        else:
            parsed, separator, dates = self._parse(separator)
            values = self.by_row(parsed, dtype=float)
        gaps = np.isinf(values)
        if self.nodata_numbers:
            with np.errstate(over="ignore"):  # a code may have passed through a float32 column
                gaps |= np.isin(
                    values, [*self.nodata_numbers, *np.array(self.nodata_numbers, np.float32)]
                )
        return (np.where(gaps, np.nan, values) if gaps.any() else values), separator, dates

    def _parse(self, separator: DecimalSeparator) -> tuple[Array, DecimalSeparator, bool]:
        distinct = self._factorized[1].tolist()
        quick = separator != DecimalSeparator.COMMA
        if (
            quick
            and (plain := plain_numbers([str(cell) or "nan" for cell in distinct])) is not None
        ):
            return plain, separator, False
        # Real numbers in a column of text have no convention to decide.
        values = np.array(
            [cell if isinstance(cell, numbers.Real) else np.nan for cell in distinct], float
        )
        written = [
            place
            for place, key in enumerate(self.keys)
            if key and key not in GAP_WORDS and not isinstance(distinct[place], numbers.Real)
        ]
        texts = [self.spellings[place] for place in written]
        parsed = plain_numbers(texts) if quick else None
        days = parse_dates(texts) if parsed is None and texts else None
        if parsed is None and days is None:
            parsed, separator = parse_numbers(texts, self.name, separator, self.progress)
        values[written] = parsed if days is None else days
        return values, separator, days is not None

    def _map(self, function: Any, items: list[Any]) -> list[str]:
        parts = self.progress.unmetered().each(chunks(len(items), 50_000))
        return [function(item) for part in parts for item in items[part]]
