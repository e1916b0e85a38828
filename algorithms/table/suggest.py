"""A first guess at each field's role, for the user to correct."""

from __future__ import annotations

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..messages import InputError, Message
from ..progress import Progress
from .cells import Cells
from .choice import FieldChoice, Role
from .fields import FlagField, NumberField

_IDENTIFIER = re.compile(
    r"(.*[_ ])?(f?id|gid|oid|objectid|uuid|geoid|fips|zip|key)(_\d+)?|.*(编号|代码)", re.I
)
_EARLIER_RESULT = re.compile(r"cluster(_\d+)?|clust_\w+|k_\d+", re.I)
_MOST_CODES = 12
_MOST_LEVELS = 30


class Suggestion(NamedTuple):
    role: Role | None
    gaps: int
    remark: Message | None = None


def suggest_role(name: str, column: pd.Series, progress: Progress) -> Suggestion:
    cells, choice = Cells(name, column, (), progress), FieldChoice()
    try:
        numbers = NumberField.fit(cells, Role.NUMERIC, choice)[1]
        known = numbers[~np.isnan(numbers)]
    except InputError:
        known = None
    if known is not None and len(known):
        gaps, levels = len(column) - len(known), len(pd.unique(known))
    else:
        known, levels = None, len({key for key in cells.keys if key})
        gaps = int(np.isnan(cells.by_row([0 if key else np.nan for key in cells.keys])).sum())

    if _EARLIER_RESULT.fullmatch(name):
        return Suggestion(None, gaps, Message("an earlier result"))
    if 0 < levels <= 2:
        flag, values = FlagField.fit(cells, Role.BINARY, choice)
        if np.nanmin(values, initial=1) < np.nanmax(values, initial=0):
            return Suggestion(flag.role, int(np.isnan(values).sum()))
    if levels < 2:
        return Suggestion(None, gaps, Message("empty or constant"))
    whole = known is not None and bool((np.round(known) == known).all())
    serial = (
        known is not None and whole and levels == len(column) > 20 and np.ptp(known) < 2 * levels
    )
    if _IDENTIFIER.fullmatch(name) or serial:
        return Suggestion(None, gaps, Message("an id"))
    if known is not None:
        coded = whole and levels <= _MOST_CODES and len(known) > 2 * levels
        return Suggestion(
            Role.NUMERIC, gaps, Message("codes? Then make it a type") if coded else None
        )
    if levels > min(_MOST_LEVELS, max(5, len(column) // 2)):
        return Suggestion(None, gaps, Message("names, or too many categories"))
    return Suggestion(Role.TYPE, gaps)
