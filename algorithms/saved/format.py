"""Models as JSON. docs/models.md describes the format; a change to it needs a new version."""

from __future__ import annotations

import json
from dataclasses import asdict, fields
from typing import Any

import numpy as np
import pandas as pd

from ..messages import InputError
from ..prepare.measure import Measure
from ..prepare.numeric import Projection
from ..prepare.settings import Settings
from ..progress import SILENT
from ..space.distances import Canberra, Gower, Minkowski
from ..space.terms import Mismatch, Presence, Squared
from ..table.cells import Cells, key_of
from ..table.choice import Role
from ..table.fields import FlagField, NumberField, OrdinalField, TypeField
from ..table.scaling import Scale
from ..table.table import Table
from .model import Model

FORMAT, VERSION = "attrcluster-model", 1

_KINDS: dict[str, Any] = {
    "number": NumberField,
    "ordinal": OrdinalField,
    "flag": FlagField,
    "type": TypeField,
    "squared": Squared,
    "presence": Presence,
    "mismatch": Mismatch,
    "minkowski": Minkowski,
    "canberra": Canberra,
    "gower": Gower,
}
_FLOAT_ARRAYS = ("origin", "weights", "shares", "stretch", "centre", "axes")
_VALUE_TYPES: dict[type, type] = {Presence: bool, Mismatch: np.int32}


def to_json(model: Model) -> str:
    def tagged(item: Any) -> dict[str, Any]:
        kind = next(name for name, made in _KINDS.items() if type(item) is made)
        if kind == "minkowski" and item.power == np.inf:  # JSON has no infinity
            return {"kind": kind, "power": None}
        return {"kind": kind, **asdict(item)}

    measure = model.measure
    content = {
        "format": FORMAT,
        "version": VERSION,
        "settings": asdict(model.settings),
        "fields": [
            {**tagged(f), "typical": value} for f, value in zip(model.fields, model.typical)
        ],
        "roles": {role.value: names for role, names in measure.names.items()},
        "scales": {name: asdict(scale) for name, scale in measure.scales.items()},
        "projection": measure.projection and asdict(measure.projection),
        "terms": [
            {**tagged(t), "prototypes": rows} for t, rows in zip(measure.terms, model.prototypes)
        ],
        "numbers": model.numbers,
        "colours": list(model.colours),
        "descriptions": list(model.descriptions),
    }
    return json.dumps(
        content, ensure_ascii=False, allow_nan=False, indent=1, default=lambda v: v.tolist()
    )


def from_json(text: str | bytes) -> Model:
    try:
        content = json.loads(text, parse_constant=_refuse_constant)
        is_model, version = content["format"] == FORMAT, content["version"]
    except (ValueError, TypeError, KeyError, RecursionError):
        is_model, version = False, None
    if not is_model:
        raise InputError(
            "MODEL is not a whole cluster model. Choose a file that "
            "K-prototypes, K-means or K-medoids saved."
        )
    if version != VERSION:
        raise InputError(
            "MODEL has the format version {version}, and this plugin reads {known}. "
            "Update the plugin.",
            version=version,
            known=VERSION,
        )
    try:
        with np.errstate(all="raise", under="ignore"):
            return _checked(_model_of(content))
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError) as error:
        raise InputError(
            "MODEL is damaged ({reason}). Save it again from the run that made it.", reason=error
        ) from None


def _refuse_constant(name: str) -> None:
    raise ValueError(name)


def _made(kind: Any, entry: dict[str, Any]) -> Any:
    values = {field.name: entry[field.name] for field in fields(kind)}
    for name, value in values.items():
        if kind is not Scale and name in _FLOAT_ARRAYS and value is not None:
            values[name] = np.array(value, float)
    if kind is Mismatch:
        values["levels"] = np.array(values["levels"], np.int32)
    if kind is Minkowski and values["power"] is None:
        values["power"] = np.inf
    if kind is NumberField:
        values["role"] = Role(values["role"])
    return kind(**values)


def _model_of(content: dict[str, Any]) -> Model:
    settings = _made(Settings, content["settings"])
    terms = [_made(_KINDS[entry["kind"]], entry) for entry in content["terms"]]
    measure = Measure(
        {Role(role): list(names) for role, names in content["roles"].items()},
        {name: _made(Scale, entry) for name, entry in content["scales"].items()},
        content["projection"] and _made(Projection, content["projection"]),
        terms,
        settings.beta,
        settings.gamma,
    )
    return Model(
        settings,
        [_made(_KINDS[entry["kind"]], entry) for entry in content["fields"]],
        [float(entry["typical"]) for entry in content["fields"]],
        measure,
        [
            np.array(e["prototypes"], _VALUE_TYPES.get(type(t), float))
            for t, e in zip(terms, content["terms"])
        ],
        [int(number) for number in content["numbers"]],
        ["" + colour for colour in content["colours"]],
        ["" + description for description in content["descriptions"]],
    )


def _checked(model: Model) -> Model:
    """Try it on a typical row, so that damage shows now and not as a wrong cluster later."""
    typical = {field.name: np.array([value]) for field, value in zip(model.fields, model.typical)}
    table = Table({field.name: field for field in model.fields}, typical)
    if not typical or any(
        s.log_offset is not None and s.log_floor <= 0 for s in model.measure.scales.values()
    ):
        raise ValueError("fields")
    for field in model.fields:
        if hasattr(field, "levels") and len({_level_key(level) for level in field.levels}) < 2:
            raise ValueError(field.name)
        field.read(
            Cells(
                key_of(field.name),
                pd.Series(field.show(typical[field.name])),
                model.settings.nodata,
                SILENT,
            ),
            model.settings,
        )
    space, count = model.measure.space(table, SILENT), len(model.numbers)
    prototypes = space.holding(model.prototypes)
    if [rows.shape for rows in model.prototypes] != [(count, v.shape[1]) for v in space.values]:
        raise ValueError("prototypes")
    if sorted(model.numbers) != list(range(1, count + 1)) or len(space.terms) != len(space.values):
        raise ValueError("numbers")
    rough, exact = (
        prototypes.block(slice(None), slice(None), space),
        prototypes.from_row(0, np.arange(count)),
    )
    if not (np.isfinite(rough).all() and (exact >= 0).all()):
        raise ValueError("terms")
    return model


def _level_key(level: Any) -> Any:
    return key_of(level) if isinstance(level, str) else float(level)
