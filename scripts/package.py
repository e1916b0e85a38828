"""Build the plugin ZIP in a folder (by default dist/), and print its path."""

import configparser
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SHIPPED = [
    *("metadata.txt", "__init__.py", "plugin.py", "LICENSE", "README.md", "CHANGELOG.md"),
    *("algorithms", "layers", "ui", "toolbox", "explorer", "resources"),
]


def build(folder: Path) -> Path:
    metadata = configparser.ConfigParser(interpolation=None)
    metadata.read(ROOT / "metadata.txt", encoding="utf-8")
    folder.mkdir(parents=True, exist_ok=True)
    target = folder / f"attrcluster-{metadata['general']['version']}.zip"
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in SHIPPED:
            top = ROOT / name
            for path in sorted(top.rglob("*")) if top.is_dir() else [top]:
                inside = path.relative_to(ROOT)
                litter = "__pycache__" in inside.parts or path.name.startswith(".")
                if not (path.is_dir() or litter or path.name.endswith(("-wal", "-shm"))):
                    archive.write(path, "attrcluster" / inside)
    return target


if __name__ == "__main__":
    print(build(Path(sys.argv[1]) if len(sys.argv) > 1 else ROOT / "dist"))
