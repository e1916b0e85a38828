from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from qgis.core import QgsProcessingParameterFile

from ..definitions import (
    advanced,
    described,
    figure,
    layer_output,
    words,
)
from ..shared import reading, writing
from ..tool import APPLY, Outputs, Parameters, Tool

if TYPE_CHECKING:
    from ..run import Run


class TOOL(Tool):
    title = "Apply a cluster model"
    section = APPLY
    keywords = "predict,assign,model,year,transfer"
    summary = (
        "Gives each feature the nearest cluster of a model that K-prototypes, K-means or K-medoids "
        "saved, with the same cleaning, scaling, numbers and colours. Use it to compare years or "
        "regions.\n\n"
        "The layer needs the model's fields. Gaps are filled from this layer, and a category that "
        "the model has not seen matches no cluster's."
    )

    def parameters(self) -> Parameters:
        model = QgsProcessingParameterFile("MODEL", "", fileFilter="JSON (*.json)")
        return [
            reading.input_layer(),
            described(model, "Cluster model", "A file saved as a clustering tool's model."),
            *advanced(*writing.new_field()),
            layer_output(
                "OUTPUT", "Clusters", "The input with the new fields, coloured by cluster."
            ),
        ]

    def outputs(self) -> Outputs:
        return [
            words("CLUSTER_FIELD", "Name of the cluster field"),
            figure("CLUSTER_COUNT", "Number of clusters"),
        ]

    def perform(self, run: Run) -> dict[str, Any]:
        from ...algorithms.saved.format import from_json
        from ...algorithms.table.choice import matching_field, require_field
        from ...ui.legend import legend_for, parse_colours

        model, available = (
            from_json(Path(run.values["model"]).read_bytes()),
            run.source.fields.names(),
        )
        wanted = {matching_field(field.name, available): field.name for field in model.fields}
        for name in wanted:
            require_field(name, available, "MODEL")
        colours = run.values["colors"] or parse_colours(model.colours)
        frame = run.read(list(wanted), run.progress.part(0, 0.3)).rename(columns=wanted)
        columns = model.assign(frame, run.progress.part(0.3, 0.6))
        legend = legend_for(columns.cluster, colours, dict(enumerate(model.descriptions, start=1)))
        columns = columns.rename(columns={"cluster": run.values["field_name"]})
        name = run.destinations.write_result(columns, legend, run.progress.part(0.6, 1))
        return {"CLUSTER_FIELD": name, "CLUSTER_COUNT": sum(entry.is_cluster for entry in legend)}
