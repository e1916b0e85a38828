"""Start QGIS without a window, with Processing and the plugin."""

import shutil
import sys
from pathlib import Path

from qgis.core import QgsApplication

_alive = []


def start() -> None:
    application = QgsApplication([], True)
    application.initQgis()
    sys.path.append(str(Path(QgsApplication.pkgDataPath()) / "python" / "plugins"))
    from attrcluster import classFactory
    from processing.core.Processing import Processing

    Processing.initialize()
    plugin = classFactory(None)
    plugin.initProcessing()
    _alive.extend([application, plugin])


def qgis_process_program() -> str:
    """The program itself, since Debian's wrapper adds an option that QGIS 3.22 rejects."""
    program = shutil.which("qgis_process") or "qgis_process"
    return f"{program}.bin" if Path(f"{program}.bin").exists() else program
