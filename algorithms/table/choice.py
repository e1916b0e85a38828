"""Which fields the user chose, in which roles, and how to read them."""

from __future__ import annotations

import difflib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum

from ..messages import InputError, require_at_least
from .cells import key_of
from .numbers import DecimalSeparator


class Role(str, Enum):
    NUMERIC = "numeric"
    RATIO = "ratio"
    ORDINAL = "ordinal"
    BINARY = "binary"
    TYPE = "type"

    @property
    def parameter(self) -> str:
        return f"{self.name}_FIELDS"


@dataclass(frozen=True)
class FieldChoice:
    numeric_fields: Sequence[str] = ()
    binary_fields: Sequence[str] = ()
    type_fields: Sequence[str] = ()
    ordinal_fields: Sequence[str] = ()
    ratio_fields: Sequence[str] = ()
    ordinal_levels: Mapping[str, Sequence[str]] = field(default_factory=dict)
    field_weights: Mapping[str, float] = field(default_factory=dict)
    nodata: Sequence[str | float] = ()
    detect_nodata: bool = True
    decimal_separator: DecimalSeparator = DecimalSeparator.AUTOMATIC

    def roles(self, available: Sequence[str]) -> dict[str, Role]:
        """Each chosen field's role, once the choice is checked against the `available` names."""
        roles: dict[str, Role] = {}
        for role in Role:
            for name in getattr(self, role.parameter.lower()):
                require_field(name, available, role.parameter)
                earlier = roles.get(name, role)
                if earlier != role and (earlier, role) != (Role.NUMERIC, Role.RATIO):
                    raise InputError(
                        "The field “{field}” is in both {first} and {second}. Keep it in one.",
                        field=name,
                        first=earlier.parameter,
                        second=role.parameter,
                    )
                roles[name] = role
        if not roles:
            raise InputError(
                "No field is chosen. Choose at least one in NUMERIC_FIELDS, BINARY_FIELDS, "
                "TYPE_FIELDS or ORDINAL_FIELDS."
            )
        for name, weight in self.field_weights.items():
            _require_chosen(name, list(roles), "FIELD_WEIGHTS")
            require_at_least(f"FIELD_WEIGHTS ({name})", weight, 0)
        for name in self.ordinal_levels:
            _require_chosen(name, self.ordinal_fields, "ORDINAL_LEVELS")
        return roles


def require_field(name: str, available: Sequence[str], parameter: str) -> None:
    if name not in available:
        by_folded = {str(other).casefold(): str(other) for other in available}
        alike = difflib.get_close_matches(str(name).casefold(), by_folded, cutoff=0)
        raise InputError(
            "{parameter} names “{field}”, but the input has no such field. "
            "Check the spelling; the closest names are: {alike}.",
            parameter=parameter,
            field=name,
            alike=", ".join(by_folded[other] for other in alike),
        )
    if list(available).count(name) > 1:
        raise InputError("Several fields are named “{field}”. Rename all but one.", field=name)


def matching_field(name: str, available: Sequence[str]) -> str:
    """The one field whose name differs from `name` only in case or spaces, if it has no equal."""
    if name in available:
        return name
    alike = [other for other in available if key_of(other) == key_of(name)]
    return alike[0] if len(alike) == 1 else name


def _require_chosen(name: str, chosen: Sequence[str], parameter: str) -> None:
    if name not in chosen:
        raise InputError(
            "{parameter} has a row for “{field}”, which is not among the fields it applies to "
            "({chosen}). Correct the name or remove the row.",
            parameter=parameter,
            field=name,
            chosen=", ".join(chosen),
        )
