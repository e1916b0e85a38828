"""The parameters that say where results go, and how they look."""

from __future__ import annotations

from qgis.core import QgsProcessingParameterDefinition as Parameter

from ..definitions import (
    file_output,
    switch,
    text,
)
from ..tool import Parameters


def new_field(default: str = "cluster") -> Parameters:
    """Where the result goes, besides OUTPUT."""
    return [
        text(
            "FIELD_NAME",
            "Name of the new field",
            "If the layer has such a field already, the new one gets a number.",
            default,
        ),
        colours(),
        switch(
            "UPDATE_INPUT",
            "Add the fields to the input layer instead",
            "Writes to the input layer itself and recolours it. Its earlier symbology is kept "
            "as a named style.",
        ),
        switch(
            "REPLACE_FIELD",
            "…and overwrite an earlier run's field",
            "Reuses the field of that name. Features outside the selection or filter become NULL.",
        ),
    ]


def colours() -> Parameter:
    return text(
        "COLORS",
        "Colours",
        "Colours for clusters 1, 2, 3…, separated by semicolons: #1b9e77; orange. The rest keep "
        "their usual ones.",
    )


def report() -> Parameter:
    return file_output(
        "REPORT", "Report", "One HTML page that needs no other file.", "HTML (*.html)", True
    )
