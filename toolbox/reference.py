"""A tool's reference, from the tool itself: for its Help button and for the manual."""

from __future__ import annotations

from contextlib import suppress
from html import escape
from pathlib import Path

from qgis.core import QgsApplication
from qgis.core import QgsProcessingParameterDefinition as Parameter

from ..ui.translation import language, tr
from .tool import Tool


def headings() -> list[str]:
    return [tr("Name"), tr("In the dialog"), tr("Default"), tr("Meaning")]


def row_for(parameter: Parameter) -> list[str]:
    default, meaning = parameter.defaultValue(), parameter.help()
    if parameter.type() == "enum":
        meaning += " " + "; ".join(f"{n} {option}" for n, option in enumerate(parameter.options()))
    shown = str(default).lower() if isinstance(default, (bool, int, float, str)) else ""
    return [parameter.name(), parameter.description(), shown, meaning]


def figures_of(tool: Tool) -> list[list[str]]:
    return [[output.name(), output.description()] for output in tool.outputs()]


def help_address(tool: Tool) -> str:
    """The page is written to the user's profile, so it needs no network and is never stale."""
    folder = Path(QgsApplication.qgisSettingsDirPath()).resolve() / "attrcluster" / "help"
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{tool.name()}.html").write_text(_page(tool), encoding="utf-8")
        return (folder / f"{tool.name()}.html").as_uri()
    return ""


def _page(tool: Tool) -> str:
    def table(rows: list[list[str]]) -> str:
        lines = ("".join(f"<td>{escape(text)}</td>" for text in row) for row in rows)
        return f"<table><tr>{'</tr><tr>'.join(lines)}</tr></table>"

    style = (
        "body{font:15px/1.5 system-ui,sans-serif;max-width:60em;margin:2em auto;padding:0 1em}"
        "td{padding:.3em .8em .3em 0;vertical-align:top;border-bottom:1px solid #eee}"
        "td:first-child{font-family:monospace}table{border-collapse:collapse;margin:2em 0}"
    )
    title = escape(tool.displayName())
    paragraphs = "".join(f"<p>{escape(text)}</p>" for text in tr(tool.summary).split("\n\n"))
    return (
        f'<!DOCTYPE html><html lang="{language()[:2]}"><meta charset="utf-8"><title>{title}</title>'
        f"<style>{style}</style><h1>{title}</h1><code>{tool.id()}</code>{paragraphs}"
        f"{table([headings(), *map(row_for, tool.parameterDefinitions())])}"
        f"{table(figures_of(tool))}</html>"
    )
