"""The method and its sliders."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from qgis.core import QgsApplication
from qgis.PyQt.QtCore import Qt, pyqtSignal
from qgis.PyQt.QtWidgets import QComboBox, QGridLayout, QLabel, QSlider, QWidget

from ..toolbox.tool import Tool
from ..ui.translation import tr

_METHODS = [
    "kprototypes",
    "kmeans",
    "kmedoids",
    "hierarchical",
    "twostep",
    "dbscan",
    "optics",
    "hdbscan",
    "denclue",
]
_REACH = 20
_STEPS_PER_DOUBLING = {"BETA": 5, "GAMMA": 5, "EPS": 12}


class Controls(QWidget):
    """β, γ and ε slide over multiples of their automatic values, which lie in the middle."""

    changed = pyqtSignal()

    def __init__(self) -> None:
        super().__init__()
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        self.method = QComboBox()
        for name in _METHODS:
            if tool := _tool(name):
                self.method.addItem(tool.displayName(), name)
        grid.addWidget(self.method, 0, 0, 1, 3)
        self.sliders: dict[str, QSlider] = {}
        self.rows: dict[str, tuple[QLabel, QSlider, QLabel]] = {}
        titles = {
            "CLUSTERS": tr("Clusters, k"),
            "BETA": tr("Binary, β"),
            "GAMMA": tr("Types, γ"),
            "EPS": tr("Radius, ε"),
        }
        for row, (name, title) in enumerate(titles.items(), start=1):
            slider = self.sliders[name] = QSlider(Qt.Orientation.Horizontal, pageStep=1)
            if name == "CLUSTERS":
                slider.setRange(2, 30)
                slider.setValue(5)
            else:
                slider.setRange(-_REACH, _REACH)
                slider.setTickInterval(_REACH)
                slider.setTickPosition(QSlider.TickPosition.TicksBelow)
                slider.setToolTip(tr("The middle is the automatic value."))
            self.rows[name] = (
                QLabel(title),
                slider,
                QLabel(minimumWidth=self.fontMetrics().horizontalAdvance("0.0000")),
            )
            for column, widget in enumerate(self.rows[name]):
                grid.addWidget(widget, row, column)
            slider.valueChanged.connect(self._changed)
        self.method.currentIndexChanged.connect(self._changed)
        self._changed()

    @property
    def tool(self) -> Tool:
        """A copy of its own, which outlasts a reload of the provider."""
        return _tool(self.method.currentData()).create()

    def factors(self) -> dict[str, float]:
        """At the far left a weight is 0."""
        positions = {name: self.sliders[name].value() for name in _STEPS_PER_DOUBLING}
        return {
            name: 0.0 if at == -_REACH and name != "EPS" else 2 ** (at / _STEPS_PER_DOUBLING[name])
            for name, at in positions.items()
        }

    def show_values(self, parameters: Mapping[str, Any]) -> None:
        for name in _STEPS_PER_DOUBLING:
            self.rows[name][2].setText(f"{parameters.get(name, 0):.3g}")

    def state(self) -> dict[str, Any]:
        return {
            "method": self.method.currentData(),
            **{n: s.value() for n, s in self.sliders.items()},
        }

    def restore(self, state: Mapping[str, Any]) -> None:
        self.blockSignals(True)
        self.method.setCurrentIndex(max(self.method.findData(state.get("method")), 0))
        for name, slider in self.sliders.items():
            slider.setValue(state.get(name, 5 if name == "CLUSTERS" else 0))
        self.blockSignals(False)

    def _changed(self) -> None:
        tool = _tool(self.method.currentData())
        for name, widgets in self.rows.items():
            applies = (
                tool.outputDefinition("EPS_USED")
                if name == "EPS"
                else tool.parameterDefinition(name)
            )
            for widget in widgets:
                widget.setVisible(applies is not None)
        self.rows["CLUSTERS"][2].setNum(self.sliders["CLUSTERS"].value())
        self.changed.emit()


def _tool(name: str) -> Tool:
    return QgsApplication.processingRegistry().algorithmById(f"attrcluster:{name}")
