"""Start QGIS without a window, with Processing and the plugin."""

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
