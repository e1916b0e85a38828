"""The account that a report gives of its run."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..ui.report.page import Account
from .run import Run

_NOT_REPEATED = ("update_input", "replace_field", "model")


def account_of(run: Run, chosen: Mapping[str, Any] | None = None) -> Account:
    """`chosen` has the values that the run chose itself.

    No source or destination is named: reports travel, and those can hold paths and passwords.
    """
    lines = ["'INPUT': iface.activeLayer()"]
    for name, value in {**run.values, **(chosen or {})}.items():
        if isinstance(value, dict):
            value = [cell for key, item in value.items() for cell in (key, _joined(item))]
        elif run.tool.parameterDefinition(name.upper()).type() == "string":
            value = _joined(value)
        if value not in (None, "", []) and name not in _NOT_REPEATED:
            lines.append(f"{name.upper()!r}: {value!r}")
    lines.append("'OUTPUT': 'TEMPORARY_OUTPUT'")
    body = "".join(f"    {line},\n" for line in lines)
    script = f"processing.runAndLoadResults({run.tool.id()!r}, {{\n{body}}})"
    return Account(run.source.name, run.notes, script)


def _joined(value: Any) -> Any:
    if not isinstance(value, list):
        return value
    text = "; ".join(map(str, value))
    return f"{text};" if len(value) == 1 and "," in text else text
