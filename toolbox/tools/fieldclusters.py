from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..definitions import (
    advanced,
    choice,
    figure,
    number,
    table_output,
)
from ..shared import reading, writing
from ..tool import JUDGE, Outputs, Parameters, Tool

if TYPE_CHECKING:
    from ..run import Run


class TOOL(Tool):
    title = "Cluster the fields"
    section = JUDGE
    keywords = "correlation,redundant,variables,r-type,cramer"
    summary = (
        "Shows which fields say the same thing, as a dendrogram and a similarity matrix. Ten "
        "fields that agree count ten times in a clustering, so consider keeping one per group.\n\n"
        "Numbers and flags are compared by correlation or cosine, two type fields by Cramér's V, "
        "and a number with a type field by the correlation ratio."
    )

    def parameters(self) -> Parameters:
        return [
            reading.input_layer(),
            reading.numeric_fields(),
            *reading.category_fields(),
            *advanced(
                choice(
                    "SIMILARITY",
                    "Similarity",
                    "For numbers and flags, in their own units.",
                    ["Correlation", "Cosine"],
                ),
                number(
                    "MIN_SIMILARITY",
                    "Least similarity within a group",
                    "Where the tree is cut.",
                    0.7,
                    maximum=1,
                ),
                *reading.cleaning(scaled=False),
            ),
            table_output(
                "OUTPUT",
                "Field similarities",
                "A row per field, with its group and its similarity to each other field.",
                by_default=True,
            ),
            writing.report(),
        ]

    def outputs(self) -> Outputs:
        return [figure("CLUSTER_COUNT", "Number of clusters")]

    def perform(self, run: Run) -> dict[str, Any]:
        from ...algorithms.assess.fieldtree import cluster_fields

        filled = run.prepare(run.progress.part(0, 0.7))[1].filled
        found = cluster_fields(filled, progress=run.progress, **run.options_for(cluster_fields))
        table = found.similarities.reset_index(drop=True)
        table.insert(0, "cluster", found.groups, allow_duplicates=True)
        table.insert(0, "field", found.similarities.index, allow_duplicates=True)
        run.destinations.write_table("OUTPUT", table, run.progress)
        if page := run.page():
            from ...ui.report.sections import add_field_tree

            add_field_tree(page, found, run.values["min_similarity"])
            run.destinations.write_text("REPORT", page.html())
        return {"CLUSTER_COUNT": int(found.groups.max())}
