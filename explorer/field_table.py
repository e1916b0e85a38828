"""The table of fields, with each one's role, gaps and weight."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from qgis.PyQt.QtCore import Qt, pyqtSignal
from qgis.PyQt.QtWidgets import (
    QAbstractItemView,
    QComboBox,
    QDoubleSpinBox,
    QHeaderView,
    QTableWidget,
    QTableWidgetItem,
)

from ..algorithms.table.choice import Role
from ..algorithms.table.suggest import Suggestion
from ..ui.translation import tr, translated

_NAME, _ROLE, _GAPS, _WEIGHT, _REMARK = range(5)


class _Menu(QComboBox):
    def wheelEvent(self, event: Any) -> None:
        event.ignore()  # scrolling the table must not change what passes under the pointer


class _Weight(QDoubleSpinBox):
    wheelEvent = _Menu.wheelEvent


def role_menu() -> QComboBox:
    menu = _Menu()
    for title, role in [
        (tr("Leave out"), ""),
        (tr("Numeric"), Role.NUMERIC.value),
        (tr("Binary"), Role.BINARY.value),
        (tr("Type"), Role.TYPE.value),
        (tr("Ordinal"), Role.ORDINAL.value),
        (tr("Ratio"), Role.RATIO.value),
    ]:
        menu.addItem(title, role)
    return menu


class FieldTable(QTableWidget):
    changed = pyqtSignal()

    def __init__(self) -> None:
        super().__init__(0, 5)
        self.setHorizontalHeaderLabels([tr("Field"), tr("Role"), tr("Gaps"), tr("Weight"), ""])
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(role_menu().sizeHint().height())
        self.horizontalHeader().setStretchLastSection(True)

    def fill(self, suggestions: Mapping[str, Suggestion], kept: Mapping[str, list[Any]]) -> None:
        """`kept` has the role and weight that the user chose earlier, by field."""
        self.setRowCount(0)
        self.setRowCount(len(suggestions))
        for row, (name, suggestion) in enumerate(suggestions.items()):
            role, weight = kept.get(name, (suggestion.role.value if suggestion.role else "", 1.0))
            remark = translated(suggestion.remark) if suggestion.remark else ""
            for column, text in (
                (_NAME, name),
                (_GAPS, f"{suggestion.gaps or ''}"),
                (_REMARK, remark),
            ):
                self.setItem(row, column, QTableWidgetItem(text))
            self.item(row, _REMARK).setToolTip(remark)
            self.item(row, _GAPS).setTextAlignment(Qt.AlignmentFlag.AlignCenter)
            menu, box = role_menu(), _Weight(decimals=1, singleStep=0.5, keyboardTracking=False)
            menu.setCurrentIndex(max(menu.findData(role), 0))
            box.setValue(weight)
            self.setCellWidget(row, _ROLE, menu)
            self.setCellWidget(row, _WEIGHT, box)
            menu.currentIndexChanged.connect(self.changed)
            box.valueChanged.connect(self.changed)
        self.horizontalHeader().resizeSections(QHeaderView.ResizeMode.ResizeToContents)

    def set_role_of_selected(self, role: str) -> None:
        self.blockSignals(True)
        for index in self.selectionModel().selectedRows():
            menu = self.cellWidget(index.row(), _ROLE)
            menu.setCurrentIndex(menu.findData(role))
        self.blockSignals(False)
        self.changed.emit()

    def choices(self) -> dict[str, list[Any]]:
        return {
            self.item(row, _NAME).text(): [
                self.cellWidget(row, _ROLE).currentData(),
                self.cellWidget(row, _WEIGHT).value(),
            ]
            for row in range(self.rowCount())
        }

    def parameters(self, roles: list[Role]) -> dict[str, Any]:
        """As a tool that takes `roles` wants them."""
        chosen = {name: pair for name, pair in self.choices().items() if pair[0] in roles}
        parameters: dict[str, Any] = {
            r.parameter: [n for n, (role, _) in chosen.items() if role == r] for r in roles
        }
        parameters["FIELD_WEIGHTS"] = [c for n, (_, w) in chosen.items() if w != 1 for c in (n, w)]
        return {name: value for name, value in parameters.items() if value}
