"""The preview, drawn over the map canvas from a layer that the project never sees."""

from __future__ import annotations

from qgis.core import (
    QgsFeature,
    QgsFields,
    QgsMapRendererParallelJob,
    QgsMapSettings,
    QgsMemoryProviderUtils,
    QgsVectorLayer,
)
from qgis.gui import QgsMapCanvas, QgsMapCanvasItem
from qgis.PyQt.QtCore import QCoreApplication, QObject, Qt, pyqtSignal
from qgis.PyQt.QtGui import QColor, QImage, QPainter

from ..algorithms.arrays import chunks
from ..algorithms.progress import Progress
from ..layers.compat import new_field
from ..layers.source import Source
from ..ui.clusters import Clusters
from ..ui.map_style import MapStyle


def preview_layer(
    source: Source, shapes: list[QgsFeature], clusters: Clusters, progress: Progress
) -> QgsVectorLayer | None:
    """Built on any thread, and handed to the main one. None for a table without geometry."""
    if not shapes:
        return None
    fields = QgsFields()
    fields.append(new_field("cluster", int))
    layer = QgsMemoryProviderUtils.createMemoryLayer("preview", fields, source.wkb_type, source.crs)
    values = [entry.value for entry in clusters.legend]
    places = dict(zip(clusters.values.index.tolist(), clusters.places.tolist()))
    for part in progress.each(chunks(len(shapes), 2000)):
        for feature in shapes[part]:
            feature.setAttributes([values[places[feature.id()]]])
        layer.dataProvider().addFeatures(shapes[part])
    layer.setRenderer(MapStyle("cluster", clusters.legend).renderer(layer))
    layer.moveToThread(QCoreApplication.instance().thread())
    return layer


class _Picture(QgsMapCanvasItem):
    image = QImage()

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.drawImage(self.boundingRect().adjusted(1, 1, -1, -1), self.image)


class Overlay(QObject):
    drawn = pyqtSignal()

    def __init__(self, canvas: QgsMapCanvas) -> None:
        super().__init__()
        self.canvas, self.picture = canvas, _Picture(canvas)
        self.layer: QgsVectorLayer | None = None
        self.jobs: dict[QgsMapRendererParallelJob, QgsVectorLayer] = {}  # a job needs its layer
        self.current: QgsMapRendererParallelJob | None = None
        canvas.extentsChanged.connect(self.redraw)

    def show(self, layer: QgsVectorLayer | None) -> None:
        self.layer = layer
        self.redraw()

    def highlight(self, chosen: int) -> None:
        """Fade all but one entry of the legend, since the preview hides the selection."""
        if self.layer is not None:
            renderer = self.layer.renderer()
            for place, category in enumerate(renderer.categories()):
                symbol = category.symbol().clone()
                symbol.setOpacity(1 if place == chosen else 0.15)
                renderer.updateCategorySymbol(place, symbol)
            self.redraw()

    def redraw(self) -> None:
        for job in self.jobs:
            job.cancelWithoutBlocking()
        self.current = None
        if self.layer is None:
            self.picture.hide()
            return
        settings = QgsMapSettings(self.canvas.mapSettings())
        settings.setLayers([self.layer])
        settings.setBackgroundColor(QColor(Qt.GlobalColor.transparent))
        job = self.current = QgsMapRendererParallelJob(settings)
        self.jobs[job] = self.layer
        job.finished.connect(self._collect, Qt.ConnectionType.QueuedConnection)
        job.start()

    def close(self) -> None:
        self.canvas.extentsChanged.disconnect(self.redraw)
        for job in self.jobs:
            job.cancel()
        self.jobs.clear()
        self.canvas.scene().removeItem(self.picture)

    def _collect(self) -> None:
        for job in [job for job in self.jobs if not job.isActive()]:
            del self.jobs[job]
            if job == self.current:
                self.picture.image = job.renderedImage()
                self.picture.setRect(job.mapSettings().visibleExtent())
                self.picture.show()
                self.picture.update()
                self.drawn.emit()
