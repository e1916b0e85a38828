"""One run of a tool: its values, its input, and the way to its outputs."""

from __future__ import annotations

import dataclasses
import inspect
import logging
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import pandas as pd
from qgis.core import (
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeatureSourceDefinition,
    QgsProcessingFeedback,
    QgsVectorLayer,
)

from ..algorithms.messages import InputError, Message
from ..algorithms.prepare.settings import Settings
from ..algorithms.progress import Cancelled, Progress
from ..algorithms.table.choice import require_field
from ..layers.read import read_frame
from ..layers.threads import LayerHandle
from ..ui.translation import tr
from .destinations import Destinations
from .tool import Tool
from .values import values_of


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
        run = Run(tool, parameters, context, _progress_of(feedback))
        results = tool.perform(run)
    except InputError as error:
        return _translated(error)
    except Cancelled:
        return tr("Cancelled.")
    except MemoryError:
        return tr("The memory ran out. Use fewer features or fields, or K-prototypes.")
    except (OSError, QgsProcessingException) as error:
        return str(error)
    feedback.setProgress(100)
    return {**run.destinations.written, **results}


def _translated(message: Message) -> str:
    return tr(message.template).format(**message.values)


def _progress_of(feedback: QgsProcessingFeedback) -> Progress:
    def log(level: int, message: Message) -> None:
        push = feedback.pushWarning if level >= logging.WARNING else feedback.pushInfo
        push(_translated(message))

    def show(fraction: float) -> None:
        if 100 * fraction > feedback.progress():
            feedback.setProgress(100 * fraction)

    feedback.setProgress(0)
    return Progress(show, feedback.isCanceled, log)


class Run:
    def __init__(
        self,
        tool: Tool,
        parameters: dict[str, Any],
        context: QgsProcessingContext,
        progress: Progress,
    ) -> None:
        self.tool, self.parameters, self.context, self.progress = (
            tool,
            parameters,
            context,
            progress,
        )
        self.values = values_of(tool, parameters, context)
        self.source = tool.parameterAsSource(parameters, "INPUT", context)
        if self.source is None:
            raise QgsProcessingException(tool.invalidSourceError(parameters, "INPUT"))
        self.destinations = Destinations(self)

    @cached_property
    def layer(self) -> LayerHandle:
        """The layer behind the source, which may be just its selection."""
        value = self.parameters["INPUT"]
        if isinstance(value, QgsProcessingFeatureSourceDefinition):
            value = value.source
        layer: QgsVectorLayer = self.tool.parameterAsVectorLayer(
            {"INPUT": value}, "INPUT", self.context
        )
        return LayerHandle(layer)

    @cached_property
    def settings(self) -> Settings:
        names = {field.name for field in dataclasses.fields(Settings)}
        return Settings(**{name: value for name, value in self.values.items() if name in names})

    def options_for(self, function: Callable[..., Any]) -> dict[str, Any]:
        """The values that `function` takes as keywords."""
        accepted = inspect.signature(function).parameters
        return {name: value for name, value in self.values.items() if name in accepted}

    def field(self, parameter: str) -> str:
        """The field that a parameter names; "" if it is optional and empty."""
        name = self.values[parameter.lower()] or ""
        if name:
            require_field(name, self.source.fields().names(), parameter)
        return name

    def chosen_fields(self) -> list[str]:
        return list(self.settings.roles(self.source.fields().names()))

    def read(self, names: Sequence[str], progress: Progress) -> pd.DataFrame:
        return read_frame(self.source, names, progress)
