"""One run of a tool: its values, its input, and the way to its outputs."""

from __future__ import annotations

import logging
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import pandas as pd
from qgis.core import (
    QgsFeatureRequest,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeatureSource,
    QgsProcessingFeatureSourceDefinition,
    QgsProcessingFeedback,
)

from ..algorithms.arrays import Array
from ..algorithms.messages import InputError, Message
from ..algorithms.prepare.prepared import Prepared, prepare_frame
from ..algorithms.prepare.settings import Settings
from ..algorithms.progress import Cancelled, Progress
from ..algorithms.table.choice import require_field
from ..layers.columnar import read_quickly
from ..layers.locations import read_locations
from ..layers.opening import OPENING_A_LAYER
from ..layers.source import Source
from ..layers.threads import LayerHandle
from ..ui.translation import tr, translated
from .destinations import Destinations
from .tool import Tool, require_packages
from .values import options_in, settings_in, values_of

if TYPE_CHECKING:
    from ..ui.report.page import Page


def execute(
    tool: Tool,
    parameters: dict[str, Any],
    context: QgsProcessingContext,
    feedback: QgsProcessingFeedback,
) -> dict[str, Any] | str:
    """The results, or else why there are none.

    QGIS never frees an exception that reaches it. Raised from here, one would keep the whole
    table in memory and the files open.
    """
    try:
        run = Run(tool, parameters, context, feedback)
        results = tool.perform(run)
    except InputError as error:
        return translated(error)
    except Cancelled:
        return tr("Cancelled.")
    except MemoryError:
        return tr(
            "The memory ran out. Use fewer features or fields, a lower MEMORY_LIMIT, or "
            "K-prototypes."
        )
    except (OSError, QgsProcessingException) as error:
        return str(error)
    feedback.setProgress(100)
    return {**run.destinations.written, **results}


def _progress_of(feedback: QgsProcessingFeedback, notes: list[tuple[int, str]]) -> Progress:
    def log(level: int, message: Message) -> None:
        push = feedback.pushWarning if level >= logging.WARNING else feedback.pushInfo
        notes.append((level, translated(message)))
        push(notes[-1][1])

    def show(fraction: float) -> None:
        if 100 * fraction > feedback.progress():
            feedback.setProgress(100 * fraction)

    feedback.setProgress(0)
    return Progress(show, feedback.isCanceled, log)


def _input(
    tool: Tool, parameters: dict[str, Any], context: QgsProcessingContext
) -> tuple[LayerHandle, Source]:
    """The layer, and those of its features that INPUT asks for."""
    value, ids = parameters.get("INPUT"), None
    if isinstance(value, QgsProcessingFeatureSourceDefinition):
        if (
            value.selectedFeaturesOnly
            or value.featureLimit >= 0
            or getattr(value, "filterExpression", "")
        ):
            with OPENING_A_LAYER:
                features = tool.parameterAsSource(parameters, "INPUT", context)
            ids = _ids_in(features)
        value = value.source
    with OPENING_A_LAYER:
        layer = tool.parameterAsVectorLayer({"INPUT": value}, "INPUT", context)
    if layer is None or not layer.isValid():
        raise QgsProcessingException(tool.invalidSourceError(parameters, "INPUT"))
    handle = LayerHandle(layer)
    return handle, handle.use(lambda it: Source(it, ids))


def _ids_in(source: QgsProcessingFeatureSource | None) -> list[int]:
    request = QgsFeatureRequest().setFlags(QgsFeatureRequest.Flag.NoGeometry).setNoAttributes()
    unchecked = QgsProcessingFeatureSource.Flag.FlagSkipGeometryValidityChecks
    return [] if source is None else [f.id() for f in source.getFeatures(request, unchecked)]


class Run:
    def __init__(
        self,
        tool: Tool,
        parameters: dict[str, Any],
        context: QgsProcessingContext,
        feedback: QgsProcessingFeedback,
    ) -> None:
        self.tool, self.parameters, self.context = tool, parameters, context
        self.notes: list[tuple[int, str]] = []
        """The log so far, with each line's level, for the report."""
        self.progress = _progress_of(feedback, self.notes)
        self.layer, self.source = _input(tool, parameters, context)
        self.values = values_of(tool, parameters, context, self.source.fields.names())
        self.destinations = Destinations(self)
        if self.destinations.wants("REPORT"):
            require_packages("jinja2", "matplotlib")

    @cached_property
    def settings(self) -> Settings:
        return settings_in(self.values)

    def options_for(self, function: Callable[..., Any]) -> dict[str, Any]:
        return options_in(self.values, function)

    def field(self, parameter: str) -> str:
        """The field that a parameter names; "" if it is optional and empty."""
        name = self.values[parameter.lower()] or ""
        if name:
            require_field(name, self.source.fields.names(), parameter)
        return name

    def declared(self, figures: Mapping[str, Any]) -> dict[str, Any]:
        """Those of `figures` that the tool has an output for; NaN becomes NULL."""
        named = {name.upper(): None if pd.isna(value) else value for name, value in figures.items()}
        return {name: value for name, value in named.items() if self.tool.outputDefinition(name)}

    def page(self) -> Page | None:
        """An empty report, if one is wanted."""
        if not self.destinations.wants("REPORT"):
            return None
        from ..ui.report.page import Page
        from .account import account_of

        return Page(f"{self.source.name}: {self.tool.displayName()}", account_of(self))

    def chosen_fields(self) -> list[str]:
        return list(self.settings.roles(self.source.fields.names()))

    def read(self, names: Sequence[str], progress: Progress) -> pd.DataFrame:
        return read_quickly(self.layer, self.source, names, progress)

    def locations(self, ids: pd.Index, progress: Progress) -> Array | None:
        """Only where they count."""
        return read_locations(self.source, ids, progress) if self.settings.location_weight else None

    def prepare(
        self, progress: Progress, also: Sequence[str] = ()
    ) -> tuple[pd.DataFrame, Prepared]:
        """The chosen fields, read and prepared; `also` names more fields for the frame."""
        chosen = self.chosen_fields()
        for name in set(also) & set(chosen):
            raise InputError(
                "The field “{field}” holds the clusters or classes, so it cannot be one of the "
                "fields that describe them. Take it out of those.",
                field=name,
            )
        frame = self.read([*chosen, *filter(None, also)], progress.part(0, 0.4))
        locations = self.locations(frame.index, progress.part(0.4, 0.5))
        return frame, prepare_frame(frame, self.settings, progress.part(0.5, 1), locations)
