"""The values of a tool's parameters, as plain Python under their names in lower case."""

from __future__ import annotations

import dataclasses
import inspect
import re
from collections.abc import Callable
from typing import Any

import numpy as np
from qgis.core import QgsProcessingContext, QgsProperty
from qgis.core import QgsProcessingParameterDefinition as Parameter
from qgis.core import QgsProcessingParameters as Read
from qgis.PyQt.QtCore import QVariant

from ..algorithms.messages import InputError
from ..algorithms.prepare.settings import Settings
from ..algorithms.table.cells import spelling_of
from ..algorithms.table.choice import matching_field
from ..algorithms.table.numbers import both_readings
from ..layers.compat import field_names_in
from ..ui.legend import parse_colours
from .tool import Tool


def values_of(
    tool: Tool, parameters: dict[str, Any], context: QgsProcessingContext, fields: list[str]
) -> dict[str, Any]:
    values = {}
    for definition in tool.parameterDefinitions():
        if definition.type() != "source" and not definition.isDestination():
            name, value = definition.name(), _value(definition, parameters, context)
            values[name.lower()] = _PARSERS[name](value) if name in _PARSERS else value
            if definition.type() in ("field", "matrix"):
                values[name.lower()] = _as_in_layer(values[name.lower()], fields)
    return values


def settings_in(values: dict[str, Any]) -> Settings:
    names = {field.name for field in dataclasses.fields(Settings)}
    return Settings(**{name: value for name, value in values.items() if name in names})


def options_in(values: dict[str, Any], function: Callable[..., Any]) -> dict[str, Any]:
    """The values that `function` takes as keywords."""
    accepted = inspect.signature(function).parameters
    return {name: value for name, value in values.items() if name in accepted}


def _as_in_layer(names: Any, fields: list[str]) -> Any:
    if isinstance(names, dict):
        return {matching_field(name, fields): value for name, value in names.items()}
    if isinstance(names, list):
        return [matching_field(name, fields) for name in names]
    return names and matching_field(names, fields)


def _value(definition: Parameter, parameters: dict[str, Any], context: QgsProcessingContext) -> Any:
    given = parameters.get(definition.name())
    if isinstance(given, QgsProperty):
        given = given.value(context.expressionContext(), None)[0]
    kind = definition.type()
    if kind == "field":
        names = [name for name in field_names_in(definition, parameters, context) if name]
        return names if definition.allowMultiple() else next(iter(names), _default(definition))
    if kind == "number":
        if _empty(given):  # QGIS would make it 0, which is a weight and not "choose one"
            return _default(definition)
        number = _number(given, definition.name())  # and it makes 0 of what it cannot read
        return round(number) if definition.dataType() == type(definition).Type.Integer else number
    if kind == "matrix":
        return [] if _empty(given) else Read.parameterAsMatrix(definition, parameters, context)
    if kind == "string" and isinstance(given, list):
        return ";".join(map(spelling_of, given)) + ";"
    readers = {
        "enum": Read.parameterAsEnum,
        "boolean": Read.parameterAsBoolean,
        "file": Read.parameterAsFile,
    }
    return readers.get(kind, Read.parameterAsString)(definition, parameters, context)


def _default(definition: Parameter) -> Any:
    return None if _empty(definition.defaultValue()) else definition.defaultValue()


def _empty(value: Any) -> bool:
    return (
        value is None
        or isinstance(value, QVariant)
        or (isinstance(value, (str, list)) and not value)
    )


def _items(text: str) -> list[str]:
    """Split at semicolons, or at commas where there is no semicolon."""
    items = re.split("[;；]" if re.search("[;；]", text) else "[,，]", text.strip().rstrip(";；"))
    return [item.strip() for item in items] if text.strip() else []


def _rows(cells: list[Any], parameter: str) -> list[tuple[str, str]]:
    texts = ["" if _empty(cell) else spelling_of(cell) for cell in cells]
    rows = list(zip(texts[::2], [*texts[1::2], ""]))
    for field, value in rows:
        if bool(field) != bool(value):
            raise InputError(
                "{parameter} needs a field and a value in each row, but one has only “{value}”.",
                parameter=parameter,
                value=field or value,
            )
    return [row for row in rows if row[0]]


def _number(given: Any, name: str) -> float:
    dot, comma = both_readings(str(given))
    if not (np.isfinite(dot) or np.isfinite(comma)):
        raise InputError("{name} is “{value}”, which is not a number.", name=name, value=given)
    return comma if "," in str(given) and np.isfinite(comma) else dot


def _field_weights(cells: list[Any]) -> dict[str, float]:
    rows = _rows(cells, "FIELD_WEIGHTS")
    return {field: _number(text, f"FIELD_WEIGHTS ({field})") for field, text in rows}


def _ordinal_levels(cells: list[Any]) -> dict[str, list[str]]:
    """A field has one row with all of its levels, or a row for each."""
    rows = _rows(cells, "ORDINAL_LEVELS")
    levels: dict[str, list[str]] = {}
    for field, text in rows:
        levels.setdefault(field, []).append(text)
    return {
        field: _items(texts[0]) if len(texts) == 1 else texts for field, texts in levels.items()
    }


def _whole_numbers(text: str) -> list[int]:
    for item in _items(text):
        if not item.isdecimal():
            raise InputError("CUTS has “{value}”, but takes whole numbers: 3; 5; 8.", value=item)
    return [int(item) for item in _items(text)]


_PARSERS: dict[str, Any] = {
    "NODATA": lambda text: [item for item in _items(text) if item],
    "COLORS": lambda text: parse_colours(_items(text)),
    "CUTS": _whole_numbers,
    "FIELD_NAME": lambda text: text.strip() or "cluster",
    "FIELD_WEIGHTS": _field_weights,
    "ORDINAL_LEVELS": _ordinal_levels,
}
