"""The user's language."""

from __future__ import annotations


def tr(text: str) -> str:
    return text
