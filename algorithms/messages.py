"""Errors and log lines, kept as a template and its values so that they can be translated."""

from __future__ import annotations

from typing import Any


class Message:
    """A sentence for the user. Only the template is ever a format string, never a value."""

    def __init__(self, template: str, /, **values: Any) -> None:
        self.template = template
        self.values = values

    def __str__(self) -> str:
        return self.template.format(**self.values)


class InputError(Message, ValueError):
    """The data or the settings cannot be used. The text names the cause and the way out."""


def require_at_least(name: str, value: float | None, minimum: float) -> None:
    """Refuse a numeric setting that is too small or not finite. None stands for "choose it"."""
    if value is not None and not minimum <= value < float("inf"):
        raise InputError(
            "{name} is {value}, but must be a number of {minimum} or more.",
            name=name,
            value=value,
            minimum=minimum,
        )
