from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..definitions import (
    advanced,
    choice,
    figure,
    integer,
    table_output,
)
from ..shared import fitting, reading, writing
from ..tool import JUDGE, Outputs, Parameters, Tool

if TYPE_CHECKING:
    from ..run import Run


class TOOL(Tool):
    title = "Choose the number of clusters"
    section = JUDGE
    keywords = "silhouette,elbow,calinski,davies,stability,best k"
    summary = (
        "Clusters the features for each number in a range, and compares the results by six "
        "indices, in a table and in charts. It says so if the data shows no clear clusters.\n\n"
        "The best number is the one with the highest silhouette. That often favours 2, so look at "
        "the runners-up too. Large layers are judged on a sample."
    )

    def parameters(self) -> Parameters:
        main, further = reading.fields_and_dissimilarity()
        return [
            *main,
            integer("MIN_CLUSTERS", "Fewest clusters", "The start of the range.", 2, minimum=2),
            integer("MAX_CLUSTERS", "Most clusters", "The end of the range.", 15, minimum=2),
            *advanced(
                choice(
                    "METHOD",
                    "Method",
                    "The method that makes the clusters.",
                    ["K-prototypes", "K-medoids", "Ward"],
                ),
                *further,
                *fitting.outlier_screen(),
                *fitting.restarts(),
            ),
            table_output("OUTPUT", "Indices", "A row per number of clusters.", by_default=True),
            writing.report(),
        ]

    def outputs(self) -> Outputs:
        return [
            figure("BEST_K", "Best number of clusters"),
            figure("SILHOUETTE", "Silhouette"),
            *reading.weights_used(),
        ]

    def perform(self, run: Run) -> dict[str, Any]:
        from ...algorithms.assess.choose import CHOOSING, choose_k

        prepared = run.prepare(run.progress.part(0, 0.1))[1]
        method = CHOOSING[run.values["method"]]
        options = run.options_for(method)
        options.pop("method", None)  # ours is no linkage
        limits = {name: run.values[name] for name in ("min_clusters", "max_clusters")}
        found = choose_k(
            prepared.space,
            method,
            options,
            **limits,
            stability=True,
            progress=run.progress.part(0.1, 0.95),
        )
        run.destinations.write_table("OUTPUT", found.table.reset_index(), run.progress)
        if page := run.page():
            from ...ui.report.sections import add_choice

            add_choice(page, found)
            run.destinations.write_text("REPORT", page.html())
        return run.declared(
            {
                "best_k": found.best,
                "silhouette": float(found.table.silhouette[found.best]),
                **prepared.weights_used,
            }
        )
