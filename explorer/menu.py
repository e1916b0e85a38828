"""The plugin's entries in the Vector menu and on the toolbar. All else loads on first use."""

from __future__ import annotations

import shutil
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from qgis.core import (
    QgsProcessingException,
    QgsProcessingModelAlgorithm,
    QgsProcessingUtils,
    QgsProject,
    QgsVectorLayer,
)
from qgis.gui import QgisInterface
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtGui import QIcon
from qgis.PyQt.QtWidgets import QMenu

from ..toolbox.provider import ICON
from ..toolbox.tool import require_packages
from ..ui.translation import tr

if TYPE_CHECKING:
    from .dock import Explorer

_RESOURCES = ICON.parent


class Menu:
    def __init__(self, iface: QgisInterface) -> None:
        self.iface = iface
        self.explorer: Explorer | None = None
        self.menu = QMenu("Attribute Cluster")
        self.menu.setIcon(QIcon(str(ICON)))
        self.open_action = self.menu.addAction(
            self.menu.icon(), tr("Cluster explorer"), self.open_explorer
        )
        self.menu.addAction(tr("Load the sample layer"), self.load_sample)
        models = self.menu.addMenu(tr("Open an example model"))
        for name, title in [
            ("zones", tr("Choose k, cluster, dissolve and colour")),
            ("join_and_explain", tr("Join a table, cluster and explain")),
            ("compare_methods", tr("Compare two methods")),
        ]:
            models.addAction(
                title, partial(self.open_model, _RESOURCES / "models" / f"{name}.model3")
            )
        iface.vectorMenu().addMenu(self.menu)
        iface.addToolBarIcon(self.open_action)

    def remove(self) -> None:
        if self.explorer is not None:
            self.explorer.shut_down()
            self.iface.removeDockWidget(self.explorer)
            self.explorer.deleteLater()
        self.iface.removeToolBarIcon(self.open_action)
        self.iface.vectorMenu().removeAction(self.menu.menuAction())
        self.menu.deleteLater()

    def open_explorer(self) -> None:
        if self.explorer is None:
            try:
                require_packages("numpy", "scipy", "pandas")
            except QgsProcessingException as error:
                self.iface.messageBar().pushCritical("Attribute Cluster", str(error))
                return
            from .dock import Explorer

            self.explorer = Explorer(self.iface.mapCanvas(), self.iface.activeLayer())
            # As a tab: stacked under the toolbox or the results viewer, it would have no room.
            side = Qt.DockWidgetArea.RightDockWidgetArea
            self.iface.addTabifiedDockWidget(side, self.explorer, raiseTab=True)
        self.explorer.setUserVisible(True)

    def load_sample(self) -> None:
        """A copy, so that writing back to it cannot change the plugin."""
        copy = shutil.copyfile(
            _RESOURCES / "sample" / "midwest.gpkg",
            QgsProcessingUtils.generateTempFilename("midwest.gpkg"),
        )
        QgsProject.instance().addMapLayer(QgsVectorLayer(copy, "midwest"))

    def open_model(self, path: Path) -> None:
        from processing.modeler.ModelerDialog import ModelerDialog

        model = QgsProcessingModelAlgorithm()
        model.fromFile(str(path))
        model.setSourceFilePath("")  # saving then asks for a place of the user's own
        ModelerDialog.create(model).show()
