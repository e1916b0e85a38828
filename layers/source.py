"""A snapshot of a layer's features, which any thread can read and which outlives the layer."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice

from qgis.core import QgsFeature, QgsFeatureRequest, QgsVectorLayer, QgsVectorLayerFeatureSource

from ..algorithms.progress import Progress

_BATCH_CELLS = 100_000


class Source:
    """Make it on the layer's thread. It never checks geometry, so no row is ever dropped."""

    def __init__(self, layer: QgsVectorLayer, ids: Iterable[int] | None = None) -> None:
        self.name, self.fields = layer.name(), layer.fields()
        self.aliases = {field.name(): field.displayName() for field in self.fields}
        self.wkb_type, self.crs = layer.wkbType(), layer.crs()
        self.ids = None if ids is None else sorted(ids)
        self.count = max(layer.featureCount(), 0) if self.ids is None else len(self.ids)
        self._features = QgsVectorLayerFeatureSource(layer)

    def batches(self, request: QgsFeatureRequest, progress: Progress) -> Iterator[list[QgsFeature]]:
        if self.ids is not None and not request.filterFids():
            if not self.ids:
                return
            request.setFilterFids(self.ids)
        features = self._features.getFeatures(request)
        size, done = min(1000, 1 + _BATCH_CELLS // (1 + self.fields.count())), 0
        try:
            while batch := list(islice(features, size)):
                progress.reach(min(done / max(self.count, 1), 1))
                done += len(batch)
                yield batch
        finally:
            features.close()
