"""Numbers written as text."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from ..arrays import Array, chunks
from ..messages import InputError
from ..progress import Progress


class DecimalSeparator(IntEnum):
    AUTOMATIC = 0
    DOT = 1
    COMMA = 2


_DECORATION = re.compile(r"^'|[%$€£¥₹₩₽]")  # a leading quote is how spreadsheets force text
_ACCOUNTANTS_MINUS = re.compile(r"\(([\d.,]{2,})\)|([\d.,]+)-")  # but (1) is a footnote
_SPACED_GROUP = re.compile(r"(?<=\d)[ '’](?=\d{3}(?!\d))")


def _written_with(point: str, group: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{group}]\d\d)*(?:[{group}]\d{{3}})+"  # also 12,34,567
    digits = rf"(?:{grouped}|\d+)(?:[{point}]\d*)?|[{point}]\d+"
    return re.compile(rf"[+-]?(?:{digits})(?:e[+-]?\d+)?|[+-]?inf(?:inity)?")


_WITH_DOT, _WITH_COMMA = _written_with(".", ","), _written_with(",", ".")


def both_readings(text: str) -> tuple[float, float]:
    """The number with a decimal dot and with a decimal comma; NaN where it is not one."""
    text = unicodedata.normalize("NFKC", text).lower().replace("−", "-").replace("–", "-")
    text = _SPACED_GROUP.sub("", _DECORATION.sub("", text.strip()).strip()).replace("- ", "-")
    if negative := _ACCOUNTANTS_MINUS.fullmatch(text):
        text = f"-{negative[1] or negative[2]}"
    return (
        float(text.replace(",", "")) if _WITH_DOT.fullmatch(text) else np.nan,
        float(text.replace(".", "").replace(",", ".")) if _WITH_COMMA.fullmatch(text) else np.nan,
    )


def plain_numbers(texts: Sequence[str]) -> Array | None:
    """The quick way, if all are numbers as a program writes them."""
    try:
        return None if "_" in "".join(texts) else np.array(texts, dtype=object).astype(float)
    except ValueError:
        return None


def parse_numbers(
    texts: Sequence[str], field: str, separator: DecimalSeparator, progress: Progress
) -> tuple[Array, DecimalSeparator]:
    """Read a field's texts by one convention, and return it too where the texts show it."""
    readings = np.empty((len(texts), 2))
    for part in chunks(len(texts), 20_000):
        progress.check()
        readings[part] = [both_readings(text) for text in texts[part]]
    not_dot, not_comma = np.isnan(readings.T)
    if (not_dot & not_comma).any():
        raise InputError(
            "The field “{field}” has “{value}”, which is not a number. If it means a missing "
            "value, add it to NODATA. If it is a date, write it like 2024-01-31.",
            field=field,
            value=texts[int((not_dot & not_comma).argmax())],
        )
    if not_dot.any() and not_comma.any():
        raise InputError(
            "The field “{field}” mixes decimal dots (“{dot}”) and decimal commas (“{comma}”). "
            "Write all of its numbers one way.",
            field=field,
            dot=texts[int(not_comma.argmax())],
            comma=texts[int(not_dot.argmax())],
        )
    if not_dot.any() or not_comma.any():
        separator = DecimalSeparator.COMMA if not_dot.any() else DecimalSeparator.DOT
    elif separator == DecimalSeparator.AUTOMATIC:
        for text in texts:
            if "," in text:
                raise InputError(
                    "In the field “{field}”, the comma in “{value}” could mark decimals or "
                    "thousands. Set DECIMAL_SEPARATOR.",
                    field=field,
                    value=text,
                )
    values = readings[:, int(separator == DecimalSeparator.COMMA)]
    _refuse_mixed_percentages(texts, values, field)
    return values, separator


def _refuse_mixed_percentages(texts: Sequence[str], values: Array, field: str) -> None:
    """Beside 12%, a bare 0.13 is either 13% or 0.13%."""
    marked = np.array(["%" in text or "％" in text for text in texts], bool)
    bare = np.where(marked, 0, np.abs(values))
    if marked.any() and 0 < bare.max() < 1 < np.abs(values[marked]).max():
        raise InputError(
            "The field “{field}” mixes percentages (“{percentage}”) and fractions (“{fraction}”). "
            "Write all of its numbers one way.",
            field=field,
            percentage=texts[int(marked.argmax())],
            fraction=texts[int(bare.argmax())],
        )
