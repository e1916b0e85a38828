"""Binary and type fields."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from ...arrays import Array
from ...messages import InputError
from ..cells import GAP_WORDS, Cells, key_of
from ..choice import FieldChoice, Role
from ..nodata import keys_without_codes
from ..numbers import both_readings

_PRESENT = {
    *("yes", "y", "true", "t", "x", "on", "present", "✓", "✔", "√", "☑", "是", "有", "真"),
    *("ja", "oui", "sí", "si", "sim", "wahr", "vrai", "verdadero"),
}
_ABSENT = {
    *("no", "n", "false", "f", "off", "absent", "✗", "✘", "×", "☐", "否", "无", "無", "假"),
    *("nein", "non", "não", "nee", "falsch", "faux", "falso"),
}


@dataclass(frozen=True)
class FlagField:
    """Values are 1 for present and 0 for absent."""

    name: str
    tick_box: bool
    role: ClassVar[Role] = Role.BINARY

    @classmethod
    def fit(
        cls, cells: Cells, role: Role, choice: FieldChoice
    ) -> tuple[FlagField | TypeField, Array]:
        keys = keys_without_codes(cells, choice)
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
        keys = keys_without_codes(cells, choice)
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
    def fit(cls, cells: Cells, role: Role, choice: FieldChoice) -> tuple[TypeField, Array]:
        return cls.fit_keys(cells, keys_without_codes(cells, choice))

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
        keys = keys_without_codes(cells, choice)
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
        return levels_at(self.levels, values)


def levels_at(levels: list[Any], places: Array) -> Any:
    shown = np.array([*levels, None], object)[np.nan_to_num(places, nan=-1).astype(int)]
    return shown if isinstance(levels[0], str) else shown.astype(float)
