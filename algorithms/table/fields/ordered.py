"""Numeric, ratio and ordinal fields."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from ...arrays import Array
from ...messages import InputError
from ..cells import GAP_WORDS, Cells, key_of, spelling_of
from ..choice import FieldChoice, Role
from ..nodata import keys_without_codes, numbers_without_codes
from ..numbers import DecimalSeparator, both_readings
from .categorical import levels_at


@dataclass(frozen=True)
class NumberField:
    name: str
    role: Role
    separator: DecimalSeparator
    dates: bool

    @classmethod
    def fit(cls, cells: Cells, role: Role, choice: FieldChoice) -> tuple[NumberField, Array]:
        values, separator, dates = numbers_without_codes(cells, choice)
        field = cls(cells.name, role, separator, dates)
        return field, field._checked(values)

    def read(self, cells: Cells, choice: FieldChoice) -> Array:
        if choice.decimal_separator == DecimalSeparator.AUTOMATIC:
            choice = replace(choice, decimal_separator=self.separator)
        return self._checked(numbers_without_codes(cells, choice)[0])

    def show(self, values: Array) -> Any:
        """`values` as the user would write them."""
        if self.dates:
            days = np.floor(values).astype("datetime64[D]").astype(str)
            return np.where(np.isnan(values), None, days)  # type: ignore[call-overload]
        return values

    def _checked(self, values: Array) -> Array:
        if self.role == Role.RATIO and (values < 0).any():
            raise InputError(
                "The ratio field “{field}” has the negative value {value}, which has no "
                "logarithm. Move the field to NUMERIC_FIELDS, or add the value to NODATA.",
                field=self.name,
                value=spelling_of(np.nanmin(values)),
            )
        return values


@dataclass(frozen=True)
class OrdinalField:
    """Values are ranks from 0. `levels` are texts in the user's order, or numbers in theirs."""

    name: str
    levels: list[Any]
    role: ClassVar[Role] = Role.ORDINAL

    @classmethod
    def fit(cls, cells: Cells, role: Role, choice: FieldChoice) -> tuple[OrdinalField, Array]:
        if given := [spelling_of(level) for level in choice.ordinal_levels.get(cells.name, ())]:
            ((level, times),) = Counter(map(key_of, given)).most_common(1)
            if times > 1:
                raise InputError(
                    "ORDINAL_LEVELS lists “{value}” more than once for the field “{field}”.",
                    value=level,
                    field=cells.name,
                )
            field = cls(cells.name, given)
            return field, field.read(cells, choice)
        try:
            values = numbers_without_codes(cells, choice)[0]
        except InputError:
            for key, spelling in zip(cells.keys, cells.spellings):
                if key and key not in GAP_WORDS and np.isnan(both_readings(key)).all():
                    raise cls._unlisted(cells.name, spelling) from None
            raise
        field = cls(cells.name, np.unique(values[~np.isnan(values)]).tolist())
        return field, field._ranks(values)

    def read(self, cells: Cells, choice: FieldChoice) -> Array:
        if not isinstance(self.levels[0], str):
            return self._ranks(numbers_without_codes(cells, choice)[0])
        ranks = {key_of(level): rank for rank, level in enumerate(self.levels)}
        keys = keys_without_codes(cells, choice)
        for key, spelling in zip(keys, cells.spellings):
            if key and key not in ranks and key not in GAP_WORDS:
                raise self._unlisted(self.name, spelling)
        return cells.by_row([ranks.get(key or "", np.nan) for key in keys], dtype=float)

    def show(self, values: Array) -> Any:
        return levels_at(self.levels, np.round(values))

    def _ranks(self, values: Array) -> Array:
        if not self.levels:
            return values
        ranks = np.interp(values, self.levels, np.arange(len(self.levels)))
        return np.where(np.isnan(values), np.nan, ranks)

    @staticmethod
    def _unlisted(name: str, spelling: str) -> InputError:
        return InputError(
            "The ordinal field “{field}” has “{value}”, whose place in the order is not known. "
            "List all levels in ORDINAL_LEVELS, lowest first: low; medium; high.",
            field=name,
            value=spelling,
        )
