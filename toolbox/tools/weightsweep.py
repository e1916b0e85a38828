from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..definitions import (
    advanced,
    integer,
    layer_output,
    number,
    table_output,
    words,
)
from ..shared import fitting, reading, writing
from ..tool import JUDGE, Outputs, Parameters, Tool

if TYPE_CHECKING:
    from ..run import Run


class TOOL(Tool):
    title = "Sweep the weights β and γ"
    section = JUDGE
    keywords = "sensitivity,stability,beta,gamma,robustness"
    summary = (
        "Runs K-prototypes over a grid of β and γ, and counts the features and the clusters that "
        "differ from a baseline run. The report shows that as heat maps.\n\n"
        "The output has the baseline's cluster, and in clust_stab the share of the grid in which "
        "the feature stays there. Features near 1 do not depend on your choice of weights."
    )

    def parameters(self) -> Parameters:
        main, further = reading.fields_and_dissimilarity(any_distance=False)
        return [
            *main,
            integer("CLUSTERS", "Number of clusters", "The same in every run.", 5, minimum=2),
            *advanced(
                integer(
                    "STEPS",
                    "Steps per weight",
                    "The grid has this many values of each.",
                    11,
                    minimum=2,
                ),
                number(
                    "MAX_BETA", "Greatest β", "The grid starts at 0. Empty is twice the baseline's."
                ),
                number(
                    "MAX_GAMMA",
                    "Greatest γ",
                    "The grid starts at 0. Empty is twice the baseline's.",
                ),
                *further,
                *fitting.restarts()[:2],
            ),
            layer_output(
                "OUTPUT", "Stability", "The input with its baseline cluster and its stability."
            ),
            table_output("TABLE", "Grid", "A row per β and γ, with what changed."),
            writing.report(),
        ]

    def outputs(self) -> Outputs:
        return [words("CLUSTER_FIELD", "Name of the cluster field"), *reading.weights_used()]

    def perform(self, run: Run) -> dict[str, Any]:
        from ...algorithms import Result
        from ...algorithms.assess.sweep import sweep_weights
        from ...ui.legend import legend_for

        prepared = run.prepare(run.progress.part(0, 0.05))[1]
        sweep = sweep_weights(
            prepared, progress=run.progress.part(0.05, 0.9), **run.options_for(sweep_weights)
        )
        labels = Result(prepared, sweep.baseline).labels
        columns = labels.to_frame().assign(
            clust_stab=prepared.spread_out(sweep.stability, prepared.rows)
        )
        run.destinations.write_table("TABLE", sweep.grid, run.progress)
        name = run.destinations.write_result(columns, legend_for(labels), run.progress.part(0.9, 1))
        if page := run.page():
            from ...ui.report.sections import add_sweep

            add_sweep(page, sweep.grid, len(prepared.space), run.values["clusters"])
            run.destinations.write_text("REPORT", page.html())
        return {"CLUSTER_FIELD": name, **run.declared(prepared.weights_used)}
