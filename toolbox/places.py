"""Where a run's outputs go, checked before computing."""

from __future__ import annotations

from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING

from qgis.core import (
    QgsProcessingOutputLayerDefinition,
    QgsProperty,
)

from ..algorithms.messages import InputError
from ..layers.destination import Place, require_folder

if TYPE_CHECKING:
    from .run import Run


def places_of(run: Run) -> dict[str, Place]:
    places: dict[str, Place] = {}
    for definition in run.tool.destinationParameterDefinitions():
        name, text = definition.name(), destination_text(run, definition.name())
        if name == "OUTPUT" and run.values.get("update_input"):
            if text and Place.of_destination(text).path:
                run.progress.warn("UPDATE_INPUT is on, so “{path}” is not written.", path=text)
        elif definition.type() == "sink" and (
            text or (name == "OUTPUT" and name not in run.parameters)
        ):
            place = Place.of_destination(text or "memory:")
            if any(place.same_file(other) for other in places.values()):
                place = Place.of_destination(text, "{stem}_" + name.lower())
            place.require_writable(name)
            places[name] = place
        elif text:
            path = Path(run.tool.parameterAsFileOutput(run.parameters, name, run.context))
            require_folder(path, name)
            places[name] = Place(str(path), path)

    source = run.layer.use(Place.of_layer)
    for name, place in places.items():
        if place.overwrites(source):
            raise InputError(
                "{parameter} is the input itself (“{path}”), which would be destroyed. Choose "
                "another destination, or turn UPDATE_INPUT on to add fields to the input.",
                parameter=name,
                path=place.path or place.text,
            )
    for first, second in combinations(places, 2):
        if places[first].overwrites(places[second]):
            raise InputError(
                "{first} and {second} have the same destination. Give each its own.",
                first=first,
                second=second,
            )
    return {
        name: place.for_sink(sum(map(place.same_file, places.values())) > 1)
        for name, place in places.items()
    }


def destination_text(run: Run, name: str) -> str:
    value = run.parameters.get(name)
    if isinstance(value, QgsProcessingOutputLayerDefinition):
        value = value.sink
    if isinstance(value, QgsProperty):
        value = value.valueAsString(run.context.expressionContext())[0]
    return str(value) if value else ""
