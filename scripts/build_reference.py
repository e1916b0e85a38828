"""Rebuild docs/tools.md from the tools themselves."""

from collections import defaultdict
from pathlib import Path

import headless
from qgis.core import QgsApplication

PAGE = Path(__file__).resolve().parent.parent / "docs" / "tools.md"
_SHARED_FROM = 5  # tools


def table(rows: list[list[str]]) -> str:
    lines = [rows[0], ["---"] * len(rows[0]), *([f"`{row[0]}`", *row[1:]] for row in rows[1:])]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def reference() -> str:
    from attrcluster.toolbox.reference import figures_of, headings, row_for

    tools = QgsApplication.processingRegistry().providerById("attrcluster").algorithms()
    tools = sorted(
        tools, key=lambda tool: (tool.groupId() != "cluster", tool.groupId(), tool.name())
    )
    rows = {tool.name(): [tuple(row_for(p)) for p in tool.parameterDefinitions()] for tool in tools}
    users = defaultdict(int)
    for row in (row for own in rows.values() for row in own):
        users[row] += 1
    shared = [row for row, count in users.items() if count >= _SHARED_FROM]

    parts = [
        "# Tool reference",
        "`./dev docs` generates this page from the tools. Ids start with `attrcluster:`.",
        " · ".join(f"[{name}](#{name})" for name in rows),
        "## Shared parameters",
        table([headings(), *shared]),
    ]
    for tool in tools:
        own = rows[tool.name()]
        parts += [f"## {tool.name()}", f"**{tool.displayName()}.** {tool.summary}"]
        if special := [row for row in own if row not in shared]:
            parts.append(table([headings(), *special]))
        parts.append("Shared: " + ", ".join(f"`{row[0]}`" for row in own if row in shared) + ".")
        if figures := figures_of(tool):
            parts.append(
                "Results: " + "; ".join(f"`{name}` ({label})" for name, label in figures) + "."
            )
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    headless.start()
    PAGE.write_text(reference(), encoding="utf-8")
