"""The explorer's work on one state of one layer. It runs in a task, and touches no widget."""

from __future__ import annotations

import logging
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from qgis.core import QgsFeature, QgsFeatureRequest, QgsProcessingContext, QgsVectorLayer

from .. import algorithms
from ..algorithms import Progress, Result
from ..algorithms.arrays import sample_of_members
from ..algorithms.assess.indices import sum_by_cluster
from ..algorithms.methods.density import choose_eps
from ..algorithms.pipeline import cluster_prepared
from ..algorithms.prepare.prepared import Cleaned, Prepared, clean_frame, prepare_cleaned
from ..algorithms.space.neighbours import Distinct
from ..algorithms.table.suggest import Suggestion, suggest_role
from ..layers.columnar import read_quickly
from ..layers.source import Source
from ..layers.threads import LayerHandle
from ..toolbox.tool import Tool
from ..toolbox.values import options_in, settings_in, values_of
from ..ui.clusters import Clusters
from ..ui.legend import Entry, inherited_colours
from ..ui.translation import translated
from .overlay import preview_layer

_SILHOUETTE_ROWS = 1500
_PROFILE_ROWS = 10_000


@dataclass(frozen=True)
class Request:
    tool: Tool
    fields: dict[str, Any]
    """The parameters that choose and weigh the fields."""
    clusters: int
    factors: dict[str, float]
    """BETA, GAMMA and EPS, as multiples of their automatic values."""


@dataclass(frozen=True)
class Preview:
    tool_id: str
    parameters: dict[str, Any]
    """With these and the layer, the tool makes this very map."""
    result: Result
    clusters: Clusters
    legend: list[Entry]
    silhouette: float | None
    warnings: list[str]
    layer: QgsVectorLayer | None


class Session:
    """Keeps each stage for as long as the settings before it stay the same. One task at a time."""

    def __init__(self, layer: QgsVectorLayer) -> None:
        self.handle, self.source = LayerHandle(layer), Source(layer)
        self._cleaned: tuple[dict[str, Any], Cleaned, Prepared, list[str]] | None = None
        self._shapes: list[QgsFeature] | None = None

    def suggestions(self, progress: Progress) -> dict[str, Suggestion]:
        frame = read_quickly(
            self.handle, self.source, self.source.fields.names(), progress.part(0, 0.5)
        )
        keys = self.handle.use(
            lambda layer: [layer.fields().at(n).name() for n in layer.primaryKeyAttributes()],
            progress,
        )
        names = progress.part(0.5, 1).each([name for name in frame if name not in keys])
        return {name: suggest_role(name, frame[name], progress) for name in names}

    def preview(self, request: Request, earlier: Preview | None, progress: Progress) -> Preview:
        tool = request.tool
        warnings: list[str] = []
        parameters = {
            name: v for name, v in request.fields.items() if tool.parameterDefinition(name)
        }
        cleaned, prepared, noted = self._clean(tool, parameters, progress.part(0, 0.3))
        prepared = replace(prepared, space=prepared.space.watched_by(progress))
        progress = _noting(progress, warnings)

        for name, automatic in (("BETA", prepared.measure.beta), ("GAMMA", prepared.measure.gamma)):
            if tool.parameterDefinition(name):
                parameters[name] = _scaled(automatic, request.factors[name])
        if request.factors["BETA"] != 1 or request.factors["GAMMA"] != 1:
            settings = settings_in(self._values(tool, parameters))
            prepared = prepare_cleaned(cleaned, settings, progress.part(0.3, 0.4))
        if tool.parameterDefinition("CLUSTERS"):
            parameters["CLUSTERS"] = request.clusters
        if tool.outputDefinition("EPS_USED"):
            least = self._values(tool, parameters)["min_points"]
            automatic = choose_eps(Distinct(prepared.space), least, progress.unmetered())
            parameters["EPS"] = _scaled(automatic, request.factors["EPS"])

        method = getattr(algorithms, tool.name())
        options = options_in(self._values(tool, parameters), method)
        result = cluster_prepared(prepared, method, options, progress.part(0.4, 0.85))
        clusters = Clusters(
            prepared, result.labels, _colours(result, earlier), self.source.aliases, _PROFILE_ROWS
        )
        parameters["COLORS"] = ";".join(entry.colour for entry in clusters.entries)
        legend = clusters.described_legend()
        layer = preview_layer(
            self.source, self._features(progress), clusters, progress.part(0.9, 1)
        )
        silhouette = _silhouette(clusters, progress.unmetered())
        lines = list(dict.fromkeys(noted + warnings))
        return Preview(tool.id(), parameters, result, clusters, legend, silhouette, lines, layer)

    def _values(self, tool: Tool, parameters: dict[str, Any]) -> dict[str, Any]:
        """Just as a run of the tool would read them."""
        return values_of(tool, parameters, QgsProcessingContext(), self.source.fields.names())

    def _clean(
        self, tool: Tool, parameters: dict[str, Any], progress: Progress
    ) -> tuple[Cleaned, Prepared, list[str]]:
        """The filled table, its space under the automatic weights, and the warnings so far."""
        if self._cleaned is None or self._cleaned[0] != parameters:
            settings = settings_in(self._values(tool, parameters))
            warnings: list[str] = []
            progress = _noting(progress, warnings)
            names = list(settings.roles(self.source.fields.names()))
            frame = read_quickly(self.handle, self.source, names, progress.part(0, 0.4))
            cleaned = clean_frame(frame, settings, progress.part(0.4, 0.8))
            prepared = prepare_cleaned(cleaned, settings, progress.part(0.8, 1))
            self._cleaned = dict(parameters), cleaned, prepared, warnings
        return self._cleaned[1:]

    def _features(self, progress: Progress) -> list[QgsFeature]:
        if self._shapes is None:
            batches = self.source.batches(
                QgsFeatureRequest().setNoAttributes(), progress.unmetered()
            )
            self._shapes = [
                feature for batch in batches for feature in batch if feature.hasGeometry()
            ]
        return self._shapes


def _noting(progress: Progress, warnings: list[str]) -> Progress:
    def log(level: int, message: Any) -> None:
        if level >= logging.WARNING:
            warnings.append(translated(message))

    return replace(progress, log=log)


def _scaled(automatic: float, factor: float) -> float:
    return automatic if factor == 1 else float(f"{automatic * factor:.3g}")


def _colours(result: Result, earlier: Preview | None) -> list[str]:
    now = result.labels.to_numpy(np.intp, na_value=0)
    if earlier is None:  # the same way, so that SciPy's matching loads before any slider moves
        return inherited_colours(0 * now, [], now)
    before = earlier.result.labels.reindex(result.labels.index).to_numpy(np.intp, na_value=0)
    return inherited_colours(before, [entry.colour for entry in earlier.clusters.entries], now)


def _silhouette(clusters: Clusters, progress: Progress) -> float | None:
    if not 2 <= len(clusters.entries) <= 200:
        return None
    rows = sample_of_members(clusters.labels, _SILHOUETTE_ROWS)
    (sums,) = sum_by_cluster(
        clusters.prepared.space[rows], [clusters.labels[rows]], progress, squares=False
    )
    return sums.indices()["silhouette"]
