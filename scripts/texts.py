"""Every text that users read, found in the source. Run it to list those without a translation."""

import ast
import json
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CATALOGUE = ROOT / "resources" / "i18n" / "zh_CN.json"
PACKAGES = ("algorithms", "layers", "ui", "toolbox", "explorer")

# Per function or method, the places of the arguments that are translated.
ARGUMENTS = {
    **dict.fromkeys(["tr", "Message", "InputError", "info", "warn"], (0,)),
    **dict.fromkeys(["figure", "words"], (1,)),
    **dict.fromkeys(
        ["described", "field", "fields", "integer", "number", "switch", "text"], (1, 2)
    ),
    **dict.fromkeys(["layer_output", "table_output", "file_output"], (1, 2)),
    **dict.fromkeys(["choice", "per_field"], (1, 2, 3)),
}
ATTRIBUTES = ("title", "summary")
GROUPS = ("section", "JUDGE", "APPLY")


def _candidates(node: ast.AST, in_toolbox: bool) -> Iterator[ast.AST]:
    if isinstance(node, ast.Call):
        name = getattr(node.func, "id", None) or getattr(node.func, "attr", None)
        for place in ARGUMENTS.get(name, ()):
            for argument in node.args[place : place + 1]:
                yield from getattr(argument, "elts", [argument])
    elif isinstance(node, ast.Assign) and in_toolbox:
        name = getattr(node.targets[0], "id", None)
        if name in ATTRIBUTES:
            yield node.value
        elif name in GROUPS and isinstance(node.value, ast.Tuple):
            yield node.value.elts[1]


def all_texts() -> list[str]:
    texts = {}
    for package in PACKAGES:
        for path in sorted((ROOT / package).rglob("*.py")):
            for node in ast.walk(ast.parse(path.read_bytes())):
                for item in _candidates(node, package == "toolbox"):
                    if isinstance(item, ast.Constant) and isinstance(item.value, str):
                        texts[item.value] = None
    return list(texts)


if __name__ == "__main__":
    known = json.loads(CATALOGUE.read_bytes())
    print(json.dumps({t: "" for t in all_texts() if t not in known}, ensure_ascii=False, indent=1))
