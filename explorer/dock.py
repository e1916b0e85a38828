"""The explorer's dock, which wires its parts together and holds no clustering logic."""

from __future__ import annotations

import json
from functools import partial
from typing import Any

from qgis.core import QgsMapLayer, QgsMapLayerProxyModel, QgsProject, QgsVectorLayer
from qgis.gui import QgsDockWidget, QgsMapCanvas, QgsMapLayerComboBox
from qgis.PyQt import sip
from qgis.PyQt.QtCore import Qt, QTimer
from qgis.PyQt.QtWidgets import (
    QHBoxLayout,
    QMenu,
    QProgressBar,
    QPushButton,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from ..algorithms.table.choice import Role
from ..algorithms.table.suggest import Suggestion
from ..ui.translation import tr
from .controls import Controls
from .field_table import FieldTable, role_menu
from .overlay import Overlay
from .results import Results
from .saving import Saving
from .session import Preview, Request, Session
from .worker import Worker

_ENTRY = "attrcluster", "explorer"
_AFTER_EDITS_MS = 400


class Explorer(QgsDockWidget):
    def __init__(self, canvas: QgsMapCanvas, first_layer: QgsMapLayer | None = None) -> None:
        super().__init__(tr("Cluster explorer"))
        self.setObjectName("AttributeClusterExplorer")
        self.layer: QgsVectorLayer | None = None
        self.session: Session | None = None
        self.saving: Saving | None = None
        self.last: Preview | None = None
        """The latest preview, whose colours the next one inherits."""
        self.overlay, self.worker = Overlay(canvas), Worker()
        self.reread = QTimer(self, singleShot=True, interval=_AFTER_EDITS_MS)
        self._lay_out()
        if isinstance(first_layer, QgsVectorLayer):
            self.layers.setLayer(first_layer)

        self.layers.layerChanged.connect(self._layer_chosen)
        self.reread.timeout.connect(self._read_layer)
        self.fields.changed.connect(self._settings_changed)
        self.controls.changed.connect(self._settings_changed)
        self.show_button.toggled.connect(self._refresh)
        self.results.picked.connect(self._select)
        self.worker.failed.connect(self._drop_preview)
        self.worker.busy.connect(self._show_busy)
        self.closed.connect(partial(self.show_button.setChecked, False))
        QgsProject.instance().readProject.connect(self._restore)
        QgsProject.instance().cleared.connect(self._project_closed)
        self._restore()

    def shut_down(self) -> None:
        QgsProject.instance().readProject.disconnect(self._restore)
        QgsProject.instance().cleared.disconnect(self._project_closed)
        self.layers.layerChanged.disconnect(self._layer_chosen)
        self._project_closed()
        self._layer_chosen(None)
        self.overlay.close()

    def _lay_out(self) -> None:
        self.layers = QgsMapLayerComboBox()
        self.layers.setFilters(QgsMapLayerProxyModel.Filter.VectorLayer)
        self.fields, self.controls, self.results = FieldTable(), Controls(), Results()
        self.role_button = QPushButton(tr("Set role of selected"))
        self.role_button.setMenu(QMenu(self))
        roles = role_menu()
        for place in range(roles.count()):
            choose = partial(self.fields.set_role_of_selected, roles.itemData(place))
            self.role_button.menu().addAction(roles.itemText(place), choose)
        self.show_button = QPushButton(tr("Show clusters"), checkable=True)
        self.save_button = QPushButton(tr("Save"), enabled=False)
        self.save_button.setMenu(QMenu(self))
        self.save_button.menu().addAction(tr("As a new layer"), partial(self._save, False))
        self.save_button.menu().addAction(
            tr("As new fields of this layer"), partial(self._save, True)
        )
        self.activity = QProgressBar(textVisible=False, maximumHeight=4)

        halves = QSplitter(Qt.Orientation.Vertical)
        halves.addWidget(_stacked(self.layers, self.fields, [self.role_button, self.show_button]))
        halves.addWidget(_stacked(self.controls, self.activity, self.results, [self.save_button]))
        halves.setSizes([200, 300])
        self.setWidget(halves)

    def _layer_chosen(self, layer: QgsVectorLayer | None) -> None:
        if self.layer is not None and not sip.isdeleted(self.layer):
            for signal in _changes_of(self.layer):
                signal.disconnect(self._layer_changed)
        self.layer, self.last = layer, None
        for signal in _changes_of(layer) if layer is not None else ():
            signal.connect(self._layer_changed)
        self.show_button.setChecked(False)
        self.fields.setRowCount(0)
        self._read_layer()

    def _layer_changed(self, *_: object) -> None:
        """What was read is stale. Edits come in bursts, so wait before reading again."""
        if self.session is not None:
            self._forget_layer()
        self.reread.start()

    def _forget_layer(self) -> None:
        self.session = None
        self.worker.cancel()
        self._drop_preview("")

    def _read_layer(self) -> None:
        self._forget_layer()
        if (
            self.layer is not None
            and self.layer.isValid()
            and self.saving is None
            and self.isVisible()
        ):
            session = Session(self.layer)
            self.worker.submit(session.suggestions, partial(self._layer_read, session))

    def showEvent(self, event: Any) -> None:
        super().showEvent(event)
        if self.session is None:  # a hidden panel reads nothing
            self._read_layer()

    def _layer_read(self, session: Session, suggestions: dict[str, Suggestion]) -> None:
        stored = self._stored()
        same_layer = self.layer is not None and stored.get("layer") == self.layer.id()
        self.session = session
        self.fields.fill(
            suggestions, self.fields.choices() or (stored["fields"] if same_layer else {})
        )
        self._refresh()

    def _settings_changed(self) -> None:
        if self.session is not None:
            self._store()
        self._refresh()

    def _refresh(self) -> None:
        if self.session is None:
            return
        if not self.show_button.isChecked():
            self.worker.cancel()
            self._drop_preview("")
            return
        self._store()
        tool = self.controls.tool
        fields = self.fields.parameters([r for r in Role if tool.parameterDefinition(r.parameter)])
        request = Request(
            tool, fields, self.controls.sliders["CLUSTERS"].value(), self.controls.factors()
        )
        self.worker.submit(partial(self.session.preview, request, self.last), self._show_preview)

    def _show_preview(self, preview: Preview) -> None:
        self.last = preview
        self.overlay.show(preview.layer)
        self.controls.show_values(preview.parameters)
        self.results.show_preview(preview)

    def _drop_preview(self, reason: str) -> None:
        self.overlay.show(None)
        self.results.show_message(reason)
        self.save_button.setEnabled(False)

    def _show_busy(self, busy: bool) -> None:
        self.activity.setMaximum(0 if busy or self.saving else 1)
        self.save_button.setEnabled(not (busy or self.saving) and self.results.preview is not None)

    def _select(self, place: int) -> None:
        if self.layer is not None and (preview := self.results.preview):
            clusters = preview.clusters
            self.layer.selectByIds(clusters.values.index[clusters.places == place].tolist())
            self.overlay.highlight(preview.legend, place)

    def _save(self, write_back: bool) -> None:
        if self.layer is not None and (preview := self.results.preview):
            parameters = {
                "INPUT": self.layer.id(),
                **preview.parameters,
                "UPDATE_INPUT": write_back,
            }
            self.saving = Saving(preview.tool_id, parameters)
            self.saving.over.connect(self._saved)
            self._show_busy(True)

    def _saved(self, problem: str) -> None:
        self.saving = None
        if not problem:
            self.show_button.setChecked(False)  # the saved map takes the preview's place
        self.results.status.setText(problem or tr("Saved."))
        self._show_busy(False)
        if self.session is None:
            self.reread.start()

    def _project_closed(self) -> None:
        if self.saving is not None:
            self.saving.cancel()
        self.reread.stop()

    def _store(self) -> None:
        if self.layer is not None:
            state = {
                "layer": self.layer.id(),
                "fields": self.fields.choices(),
                **self.controls.state(),
            }
            QgsProject.instance().writeEntry(*_ENTRY, json.dumps(state))

    def _stored(self) -> dict[str, Any]:
        return json.loads(QgsProject.instance().readEntry(*_ENTRY, "{}")[0])

    def _restore(self, *_: object) -> None:
        stored = self._stored()
        self.controls.restore(stored)
        if layer := QgsProject.instance().mapLayer(stored.get("layer", "")):
            self.layers.setLayer(layer)
        self._layer_chosen(self.layers.currentLayer())


def _changes_of(layer: QgsVectorLayer) -> list[Any]:
    return [
        layer.dataChanged,
        layer.layerModified,
        layer.updatedFields,
        layer.subsetStringChanged,
        layer.editingStopped,
    ]


def _stacked(*parts: QWidget | list[QWidget]) -> QWidget:
    """Top to bottom; a list is a row."""
    widget = QWidget()
    layout = QVBoxLayout(widget)
    layout.setContentsMargins(4, 4, 4, 4)
    for part in parts:
        if isinstance(part, list):
            layout.addLayout(row := QHBoxLayout())
            for member in part:
                row.addWidget(member)
        else:
            layout.addWidget(part, int(isinstance(part, (FieldTable, Results))))
    return widget
