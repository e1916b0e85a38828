"""The plugin's entry in the Processing toolbox."""

from __future__ import annotations

from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

from qgis.core import QgsProcessingProvider
from qgis.PyQt.QtGui import QIcon

from . import tools

ICON = Path(__file__).parent.parent / "resources" / "icon.svg"


class Provider(QgsProcessingProvider):
    def id(self) -> str:
        return "attrcluster"

    def name(self) -> str:
        return "Attribute Cluster"

    def icon(self) -> QIcon:
        return QIcon(str(ICON))

    def loadAlgorithms(self) -> None:
        for module in iter_modules(tools.__path__):
            self.addAlgorithm(import_module(f"{tools.__name__}.{module.name}").TOOL())
