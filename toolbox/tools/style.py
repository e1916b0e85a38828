from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..definitions import advanced, layer_output
from ..shared import reading, writing
from ..tool import Parameters, Tool

if TYPE_CHECKING:
    from ..run import Run


class TOOL(Tool):
    title = "Colour by cluster"
    keywords = "style,symbology,categorized,color,legend"
    summary = (
        "Colours a layer by any cluster field, with the sizes in the legend. Use it at the end "
        "of a model, since steps such as Dissolve drop the colours.\n\n"
        "With an output, it writes a coloured copy. With the output skipped, it recolours the "
        "input layer and keeps the earlier symbology as a named style."
    )

    def parameters(self) -> Parameters:
        return [
            reading.input_layer(),
            reading.cluster_field(),
            *advanced(writing.colours()),
            layer_output("OUTPUT", "Coloured", "A coloured copy. Skip it to recolour the input."),
        ]

    def perform(self, run: Run) -> dict[str, Any]:
        from ...algorithms.table.classes import read_classes
        from ...ui.legend import legend_for, with_spellings

        name = run.field("CLUSTER_FIELD")
        cells = run.read([name], run.progress.part(0, 0.2))[name]
        labels = read_classes(cells, run.progress)
        legend = with_spellings(legend_for(labels, run.values["colors"]), labels, cells)
        run.destinations.write_styled(labels, legend, run.progress.part(0.2, 1))
        return {}
