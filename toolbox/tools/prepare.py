from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..definitions import advanced, layer_output
from ..shared import fitting, reading
from ..tool import Parameters, Tool

if TYPE_CHECKING:
    from ..run import Run


class TOOL(Tool):
    title = "Clean and scale fields"
    keywords = "impute,missing,standardise,normalise,pca,outliers"
    summary = (
        "Writes the table that the clustering tools work on: numbers read and scaled, flags as "
        "0 or 1, categories in one spelling, and gaps filled.\n\n"
        "Each chosen field gets a twin whose name starts with p_; the original stays. The field "
        "filled lists what was filled in that feature, and n_filled counts it. Principal "
        "components, if asked for, are pc1, pc2 and so on."
    )

    def parameters(self) -> Parameters:
        return [
            reading.input_layer(),
            reading.numeric_fields(),
            *reading.category_fields(),
            *advanced(*reading.cleaning(), *fitting.outlier_screen()),
            layer_output("OUTPUT", "Prepared", "The input with the cleaned and scaled fields."),
        ]

    def perform(self, run: Run) -> dict[str, Any]:
        columns = run.prepare(run.progress.part(0, 0.5))[1].to_frame()
        run.destinations.write_result(columns, None, run.progress.part(0.5, 1))
        return {}
