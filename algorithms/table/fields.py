"""How each kind of field turns its cells into numbers, with NaN for a gap.

`fit` learns that from a column and returns the column's values; `read` repeats it on another.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Union

import numpy as np
import pandas as pd

from ..arrays import Array
from ..messages import InputError
from .cells import GAP_WORDS, Cells, key_of, spelling_of
from .choice import FieldChoice, Role
from .numbers import DecimalSeparator, both_readings, nodata_codes, plain_numbers

_PRESENT = {
    *("yes", "y", "true", "t", "x", "on", "present", "✓", "✔", "√", "☑", "是", "有", "真"),
    *("ja", "oui", "sí", "si", "sim", "wahr", "vrai", "verdadero"),
}
_ABSENT = {
    *("no", "n", "false", "f", "off", "absent", "✗", "✘", "×", "☐", "否", "无", "無", "假"),
    *("nein", "non", "não", "nee", "falsch", "faux", "falso"),
}


def _numbers(cells: Cells, choice: FieldChoice) -> tuple[Array, DecimalSeparator, bool]:
    values, separator, dates = cells.numbers(choice.decimal_separator)
    if not dates and (codes := _codes_among(values, cells, choice)):
        values = np.where(np.isin(values, codes), np.nan, values)
    return values, separator, dates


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


def _keys(cells: Cells, choice: FieldChoice) -> list[str | None]:
    """`cells.keys`, less the no-data codes of a field whose categories are numbers."""
    numbers = plain_numbers([key or "nan" for key in cells.keys])
    if numbers is None:
        return cells.keys
    gaps = np.isin(numbers, [*_codes_among(numbers, cells, choice), *cells.nodata_numbers])
    return [None if gap else key for key, gap in zip(cells.keys, gaps)]


@dataclass(frozen=True)
class NumberField:
    name: str
    role: Role
    separator: DecimalSeparator
    dates: bool

    @classmethod
    def fit(cls, cells: Cells, role: Role, choice: FieldChoice) -> tuple[Field, Array]:
        values, separator, dates = _numbers(cells, choice)
        field = cls(cells.name, role, separator, dates)
        return field, field._checked(values)

    def read(self, cells: Cells, choice: FieldChoice) -> Array:
        if choice.decimal_separator == DecimalSeparator.AUTOMATIC:
            choice = replace(choice, decimal_separator=self.separator)
        return self._checked(_numbers(cells, choice)[0])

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
    def fit(cls, cells: Cells, role: Role, choice: FieldChoice) -> tuple[Field, Array]:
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
            values = _numbers(cells, choice)[0]
        except InputError:
            for key, spelling in zip(cells.keys, cells.spellings):
                if key and key not in GAP_WORDS and np.isnan(both_readings(key)).all():
                    raise cls._unlisted(cells.name, spelling) from None
            raise
        field = cls(cells.name, np.unique(values[~np.isnan(values)]).tolist())
        return field, field._ranks(values)

    def read(self, cells: Cells, choice: FieldChoice) -> Array:
        if not isinstance(self.levels[0], str):
            return self._ranks(_numbers(cells, choice)[0])
        ranks = {key_of(level): rank for rank, level in enumerate(self.levels)}
        keys = _keys(cells, choice)
        for key, spelling in zip(keys, cells.spellings):
            if key and key not in ranks and key not in GAP_WORDS:
                raise self._unlisted(self.name, spelling)
        return cells.by_row([ranks.get(key or "", np.nan) for key in keys], dtype=float)

    def show(self, values: Array) -> Any:
        return _look_up(self.levels, np.round(values))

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


@dataclass(frozen=True)
class FlagField:
    """Values are 1 for present and 0 for absent."""

    name: str
    tick_box: bool
    role: ClassVar[Role] = Role.BINARY

    @classmethod
    def fit(cls, cells: Cells, role: Role, choice: FieldChoice) -> tuple[Field, Array]:
        keys = _keys(cells, choice)
        said = {
            key: text for key, text in zip(keys, cells.spellings) if key and key not in GAP_WORDS
        }
        flags = np.array([_flag(key) for key in said])
        examples = ", ".join(f"“{text}”" for text in list(said.values())[:5])
        if np.isnan(flags).any() or said.keys() == {"x", "y"}:
            if len(said) > 2:
                raise InputError(
                    "The binary field “{field}” has {count} different values ({values}). Move it "
                    "to TYPE_FIELDS, or add the values that mean a gap to NODATA.",
                    field=cells.name,
                    count=len(said),
                    values=examples,
                )
            cells.progress.info(
                "The binary field “{field}” has no “present” side ({values}), so it counts as a "
                "type field.",
                field=cells.name,
                values=examples,
            )
            return TypeField.fit_keys(cells, [key if key in said else None for key in keys])
        has_blanks = "" in keys or bool((cells.index < 0).any())
        field = cls(cells.name, tick_box=bool(has_blanks and said and flags.all()))
        if field.tick_box:
            cells.progress.info(
                "The binary field “{field}” is a tick box: blank counts as absent.",
                field=field.name,
            )
        return field, field._flags(cells, keys)

    def read(self, cells: Cells, choice: FieldChoice) -> Array:
        keys = _keys(cells, choice)
        for key, spelling in zip(keys, cells.spellings):
            if key and key not in GAP_WORDS and np.isnan(_flag(key)):
                raise InputError(
                    "The binary field “{field}” has “{value}”, which is neither yes nor no. "
                    "Correct it, or add it to NODATA.",
                    field=self.name,
                    value=spelling,
                )
        return self._flags(cells, keys)

    def show(self, values: Array) -> Any:
        return pd.array(values, dtype="Int64")

    def _flags(self, cells: Cells, keys: list[str | None]) -> Array:
        blank = 0.0 if self.tick_box else np.nan
        return cells.by_row([blank if key == "" else _flag(key or "") for key in keys], blank)


def _flag(key: str) -> float:
    number = both_readings(key)
    if key in _PRESENT or 1 in number:
        return 1.0
    return 0.0 if key in _ABSENT or 0 in number else np.nan


@dataclass(frozen=True)
class TypeField:
    """Values are places in `levels`; a category that is not there gets a place after them."""

    name: str
    levels: list[str]
    role: ClassVar[Role] = Role.TYPE

    @classmethod
    def fit(cls, cells: Cells, role: Role, choice: FieldChoice) -> tuple[Field, Array]:
        return cls.fit_keys(cells, _keys(cells, choice))

    @classmethod
    def fit_keys(cls, cells: Cells, keys: list[str | None]) -> tuple[TypeField, Array]:
        # Numbering by first appearance keeps the result independent of the categories' names.
        places, distinct = pd.factorize(np.array([key or None for key in keys], object))
        known = np.flatnonzero(places >= 0)
        uses = np.bincount(cells.index + 1, minlength=len(keys) + 1)[1:]
        by_use = known[np.argsort(-uses[known], kind="stable")]
        commonest = by_use[np.unique(places[by_use], return_index=True)[1]]
        field = cls(cells.name, [cells.spellings[place] for place in commonest])
        if variants := np.setdiff1d(known, commonest).tolist():
            cells.progress.info(
                "In the field “{field}”, spellings that differ only in case, spaces or the "
                "encoding of accents count as one category, such as “{variant}” and “{usual}”.",
                field=field.name,
                variant=cells.spellings[variants[0]],
                usual=field.levels[places[variants[0]]],
            )
        if len(distinct) > max(10, 0.8 * uses[known].sum()):
            cells.progress.warn(
                "The type field “{field}” has {levels} different values in {rows} features. "
                "An id or a name makes no two features alike; consider leaving it out.",
                field=field.name,
                levels=len(distinct),
                rows=len(cells.index),
            )
        return field, cells.by_row(np.where(places >= 0, places, np.nan))

    def read(self, cells: Cells, choice: FieldChoice) -> Array:
        places = {key_of(level): place for place, level in enumerate(self.levels)}
        keys = _keys(cells, choice)
        if unseen := [
            text for key, text in zip(keys, cells.spellings) if key and key not in places
        ]:
            cells.progress.warn(
                "The field “{field}” has {count} categories that the model does not know, such "
                "as “{value}”. They match no cluster's category.",
                field=self.name,
                count=len(unseen),
                value=unseen[0],
            )
        return cells.by_row(
            [places.setdefault(key, len(places)) if key else np.nan for key in keys]
        )

    def show(self, values: Array) -> Any:
        return _look_up(self.levels, values)


def _look_up(levels: list[Any], places: Array) -> Any:
    shown = np.array([*levels, None], object)[np.nan_to_num(places, nan=-1).astype(int)]
    return shown if isinstance(levels[0], str) else shown.astype(float)


Field = Union[NumberField, OrdinalField, FlagField, TypeField]

KIND_OF_ROLE: dict[Role, type[Field]] = {
    Role.NUMERIC: NumberField,
    Role.RATIO: NumberField,
    Role.ORDINAL: OrdinalField,
    Role.BINARY: FlagField,
    Role.TYPE: TypeField,
}
