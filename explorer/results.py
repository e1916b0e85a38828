"""What the panel says about the previewed clusters."""

from __future__ import annotations

from collections.abc import Mapping
from html import escape
from typing import Any

from qgis.PyQt.QtCore import QRectF, Qt, pyqtSignal
from qgis.PyQt.QtGui import QColor, QIcon, QPainter, QPixmap
from qgis.PyQt.QtWidgets import (
    QLabel,
    QSplitter,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from ..algorithms.table.choice import Role
from ..ui.figures import shade, shown_values
from ..ui.translation import tr
from .session import Preview

_MOST_LISTED = 200


class ShareBar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.shares: Mapping[Role, float] = {}
        self.setFixedHeight(self.fontMetrics().height() + 6)
        self.setToolTip(tr("The share of the dissimilarity that each role carries"))

    def paintEvent(self, event: Any) -> None:
        looks = {
            Role.NUMERIC: (tr("Numeric"), "#c6dbef"),
            Role.BINARY: (tr("Binary"), "#fdd9a8"),
            Role.TYPE: (tr("Type"), "#c7e9c0"),
        }
        painter, left = QPainter(self), 0.0
        painter.setPen(QColor("#222222"))
        for role, share in self.shares.items():
            (title, colour), box = looks[role], QRectF(left, 0, share * self.width(), self.height())
            painter.fillRect(box, QColor(colour))
            texts = (f"{title} {share:.0%}", f"{share:.0%}", "")
            fitting = next(
                t for t in texts if self.fontMetrics().horizontalAdvance(t) <= box.width()
            )
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, fitting)
            left = box.right()
        painter.end()


class Results(QWidget):
    picked = pyqtSignal(int)
    """With the cluster's place in the legend, or -1 when a second click lets it go."""

    def __init__(self) -> None:
        super().__init__()
        self.preview: Preview | None = None
        self.chosen = -1
        self.bar = ShareBar()
        self.status = QLabel(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        self.list = QTreeWidget(rootIsDecorated=False)
        self.list.setHeaderLabels([tr("Cluster"), tr("Features"), tr("Description")])
        self.list.itemClicked.connect(self._pick)
        self.profile = QTreeWidget(rootIsDecorated=False)
        self.profile.setHeaderLabels([tr("Field"), tr("Cluster"), tr("All")])
        both = QSplitter(Qt.Orientation.Vertical)
        both.addWidget(self.list)
        both.addWidget(self.profile)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.bar)
        layout.addWidget(self.status)
        layout.addWidget(both, 1)
        self.show_message("")

    def show_message(self, text: str) -> None:
        self.preview, self.bar.shares, self.chosen = None, {}, -1
        self.status.setText(text)
        self.list.clear()
        self.profile.hide()
        self.bar.update()

    def show_preview(self, preview: Preview) -> None:
        summary = tr("{count} clusters.").format(count=len(preview.clusters.entries))
        if preview.silhouette is not None:
            summary += " " + tr("Silhouette {value:.2f}.").format(value=preview.silhouette)
        self.show_message("\n".join([summary, *preview.warnings[:3]]))
        self.preview, self.bar.shares = preview, preview.result.prepared.shares
        for place, entry in enumerate(preview.legend):
            if place < _MOST_LISTED or not entry.is_cluster:
                name = str(entry.value) if entry.is_cluster else entry.name
                item, swatch = (
                    QTreeWidgetItem(self.list, [name, f"{entry.size:,}", entry.note]),
                    QPixmap(14, 14),
                )
                swatch.fill(QColor(entry.colour))
                item.setIcon(0, QIcon(swatch))
                item.setToolTip(2, f"<p>{escape(entry.note)}</p>")
                item.setData(0, Qt.ItemDataRole.UserRole, place)
        for column in (0, 1):
            self.list.resizeColumnToContents(column)

    def _pick(self, item: QTreeWidgetItem) -> None:
        if self.preview is None:
            return
        clusters, place = self.preview.clusters, item.data(0, Qt.ItemDataRole.UserRole)
        place = self.chosen = -1 if place == self.chosen else place
        item.setSelected(place >= 0)
        self.profile.clear()
        self.profile.setVisible(0 <= place < len(clusters.entries))
        if not self.profile.isHidden():
            for trait in sorted(
                clusters.profile.traits, key=lambda trait: -abs(trait.scores[place])
            ):
                values = shown_values(trait)
                row = QTreeWidgetItem(
                    self.profile, [clusters.title_of(trait), values[place], values[-1]]
                )
                row.setBackground(1, QColor(shade(trait.scores[place] / 2)))
                row.setForeground(1, QColor("#222222"))
            self.profile.resizeColumnToContents(0)
        self.picked.emit(place)
