"""The preview, drawn over the map canvas from a layer that the project never sees."""

from __future__ import annotations

from collections.abc import Sequence

from qgis.core import (
    QgsCategorizedSymbolRenderer,
    QgsFeature,
    QgsFields,
    QgsFillSymbol,
    QgsMapRendererParallelJob,
    QgsMapSettings,
    QgsMemoryProviderUtils,
    QgsRenderContext,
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
from ..ui.legend import Entry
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
    layer.setRenderer(_renderer(layer, clusters.legend))
    layer.moveToThread(QCoreApplication.instance().thread())
    return layer


def _renderer(layer: QgsVectorLayer, legend: Sequence[Entry]) -> QgsCategorizedSymbolRenderer:
    renderer = MapStyle("cluster", legend).renderer(layer)
    for symbol in renderer.symbols(QgsRenderContext()):
        if isinstance(symbol, QgsFillSymbol):  # outlines take most of the time to draw
            symbol.symbolLayer(0).setStrokeStyle(Qt.PenStyle.NoPen)
    return renderer


def _paled(colour: str) -> str:
    return QColor(*(205 + part * 50 // 255 for part in QColor(colour).getRgb()[:3])).name()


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

    def highlight(self, legend: Sequence[Entry], chosen: int) -> None:
        """Pale all but one entry, since the preview hides the selection; with -1, none."""
        if self.layer is not None:
            paled = [
                e if chosen in (place, -1) else e._replace(colour=_paled(e.colour))
                for place, e in enumerate(legend)
            ]
            self.layer.setRenderer(_renderer(self.layer, paled))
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
