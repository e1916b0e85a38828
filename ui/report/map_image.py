"""The map as a PNG, drawn from the source's snapshot so that any thread may do it."""

from __future__ import annotations

from collections.abc import Sequence

import pandas as pd
from qgis.core import (
    QgsFeature,
    QgsFeatureRequest,
    QgsMapSettings,
    QgsRectangle,
    QgsRenderContext,
)
from qgis.PyQt.QtCore import QBuffer, QSize, Qt
from qgis.PyQt.QtGui import QImage, QPainter

from ...algorithms.arrays import chunks, sample_rows
from ...algorithms.progress import Progress
from ...layers.source import Source
from ..legend import Entry
from ..map_style import symbol_for

MOST_FEATURES = 60_000
_WIDTH, _MOST_HEIGHT = 1100, 720


def map_image(
    source: Source,
    places: pd.Series,
    legend: Sequence[Entry],
    progress: Progress,
) -> bytes | None:
    """`places` has each feature id's place in `legend`. None if there is nothing to draw."""
    drawn = places.iloc[sample_rows(len(places), MOST_FEATURES)].to_dict()
    request = QgsFeatureRequest().setNoAttributes()
    if len(drawn) < len(places):
        request.setFilterFids(list(drawn))
    shapes: list[QgsFeature] = []
    for batch in source.batches(request, progress.part(0, 0.4)):
        shapes += [feature for feature in batch if not feature.geometry().isEmpty()]
    if not shapes:
        return None
    extent = QgsRectangle(shapes[0].geometry().boundingBox())
    for feature in shapes:
        extent.combineExtentWith(feature.geometry().boundingBox())
    extent.grow(max(extent.width(), extent.height()) / 60 or 1)
    scale = min(_WIDTH / extent.width(), _MOST_HEIGHT / extent.height())
    settings = QgsMapSettings()
    settings.setOutputSize(QSize(round(scale * extent.width()), round(scale * extent.height())))
    settings.setOutputDpi(96)
    settings.setExtent(extent)
    image = QImage(settings.outputSize(), QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)

    painter, symbols = QPainter(image), {}
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    context = QgsRenderContext.fromMapSettings(settings)
    context.setPainter(painter)
    try:
        for part in progress.part(0.4, 1).each(chunks(len(shapes), 500)):
            for feature in shapes[part]:
                look = feature.geometry().type(), drawn[feature.id()]
                if look not in symbols:
                    symbols[look] = symbol_for(look[0], legend[look[1]])
                    symbols[look].startRender(context)
                symbols[look].renderFeature(feature, context)
    finally:
        for symbol in symbols.values():
            symbol.stopRender(context)
        painter.end()
    file = QBuffer()
    image.save(file, "PNG")
    return bytes(file.data())
