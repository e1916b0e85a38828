"""A page built block by block. Whatever goes in is text; only the template makes markup."""

from __future__ import annotations

import base64
import logging
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Environment, FileSystemLoader

from ..figures import shown
from ..legend import Entry
from ..translation import language, tr

MOST_SHOWN = 60
"""Clusters beyond these, the smallest ones, are only counted."""

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parents[2] / "resources"),
    autoescape=True,
    trim_blocks=True,
)


class Cell(NamedTuple):
    text: str
    number: bool = False
    swatch: str = ""
    shade: str = ""


class Account(NamedTuple):
    """What every page says about its run."""

    layer: str
    notes: Sequence[tuple[int, str]]
    script: str


def cell(value: Any, shade: str = "") -> Cell:
    if isinstance(value, Cell):
        return value
    return Cell(shown(value), not isinstance(value, str), shade=shade)


def named(entry: Entry, short: bool = False) -> Cell:
    return Cell(str(entry.value)[:16] if short else entry.name, swatch=entry.colour)


def percent(share: float, shade: str = "") -> Cell:
    return Cell(f"{share:.0%}", True, shade=shade)


class Page:
    def __init__(self, title: str, account: Account) -> None:
        self.title, self.account = title, account
        self.blocks: list[tuple[str, Any]] = []

    def section(self, heading: str, explanation: str = "") -> None:
        self.blocks.append(("heading", heading))
        if explanation:
            self.aside(explanation)

    def text(self, text: str) -> None:
        self.blocks.append(("text", text))

    def aside(self, text: str) -> None:
        self.blocks.append(("aside", text))

    def warning(self, text: str) -> None:
        self.blocks.append(("warning", text))

    def image(self, content: bytes, about: str) -> None:
        kind = "png" if content.startswith(b"\x89PNG") else "svg+xml"
        address = f"data:image/{kind};base64,{base64.b64encode(content).decode()}"
        self.blocks.append(("image", {"address": address, "about": about}))

    def table(
        self, header: Sequence[Any], rows: Iterable[Sequence[Any]], dense: bool = False
    ) -> None:
        body = [[cell(value) for value in row] for row in rows]
        titles = [cell(value) for value in header]
        if body:  # a title lines up with its column
            titles = [title._replace(number=first.number) for title, first in zip(titles, body[0])]
        self.blocks.append(("table", {"header": titles, "rows": body, "dense": dense}))

    def html(self) -> str:
        """Closes the page with the account of the run."""
        self.section(tr("What cleaning and the run did"))
        for level, note in self.account.notes:
            (self.warning if level >= logging.WARNING else self.text)(note)
        self.section(
            tr("To repeat this run"),
            tr("Select the layer, and paste this into the Python console of QGIS."),
        )
        self.blocks.append(("code", self.account.script))
        template = _TEMPLATES.get_template("report.html")
        return template.render(
            title=self.title, blocks=self.blocks, language=language().replace("_", "-")
        )
