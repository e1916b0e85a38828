"""Dates written as text."""

from __future__ import annotations

import datetime
import re
from collections.abc import Sequence

import numpy as np

from ..arrays import Array

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_TIME = r"(?:[t ](?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:\.\d+)?))?z?)?"
_PARTS = {"y": r"(?P<year>\d{4})", "m": r"(?P<month>\d\d?|[a-z]{3,9})", "d": r"(?P<day>\d\d?)"}
_ORDERS = [
    re.compile(f"[{marks}]+".join(_PARTS[part] for part in order) + "日?" + _TIME)
    for order, marks in [("ymd", "-/.年月"), ("dmy", "-/. "), ("mdy", "-/, ")]
]
_EPOCH = datetime.date(1970, 1, 1)


def parse_dates(texts: Sequence[str]) -> Array | None:
    """Days since 1970, if all of `texts` are dates and can be read in only one way."""
    readings = [days for order in _ORDERS if (days := _days(texts, order)) is not None]
    return np.array(readings[0]) if readings and readings[0] == readings[-1] else None


def _days(texts: Sequence[str], order: re.Pattern[str]) -> list[float] | None:
    days = []
    for text in texts:
        if not (found := order.fullmatch(text.strip().lower())):
            return None
        year, month, day = found["year"], found["month"], found["day"]
        try:
            number = int(month) if month.isdecimal() else _MONTHS.index(month[:3]) + 1
            date = datetime.date(int(year), number, int(day))
        except ValueError:
            return None
        hour, minute, second = (float(found[part] or 0) for part in ("hour", "minute", "second"))
        days.append((date - _EPOCH).days + (3600 * hour + 60 * minute + second) / 86400)
    return days
