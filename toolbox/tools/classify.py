from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..definitions import (
    advanced,
    choice,
    field,
    figure,
    layer_output,
    words,
)
from ..shared import fitting, reading, writing
from ..tool import APPLY, Outputs, Parameters, Tool, require_packages

if TYPE_CHECKING:
    from ..run import Run


class TOOL(Tool):
    title = "Classify from examples"
    section = APPLY
    keywords = "supervised,random forest,decision tree,naive bayes,svm,predict"
    summary = (
        "Learns from the features that have a class, and gives a class to those where it is NULL "
        "or empty. The log and the output ACCURACY say how often it is right on features that it "
        "did not learn from.\n\n"
        "It needs the Python package scikit-learn."
    )

    def parameters(self) -> Parameters:
        return [
            reading.input_layer(),
            field("CLASS_FIELD", "Class field", "The known classes; NULL or empty where unknown."),
            reading.numeric_fields(),
            *reading.category_fields(),
            choice(
                "METHOD",
                "Method",
                "A random forest is a good first choice.",
                ["Random forest", "Decision tree", "Naive Bayes", "Support vector machine"],
            ),
            *advanced(
                *reading.cleaning(scaled=False), fitting.seed(), *writing.new_field("predicted")
            ),
            layer_output(
                "OUTPUT", "Classes", "The input with a class for every feature, known or predicted."
            ),
        ]

    def outputs(self) -> Outputs:
        return [words("CLUSTER_FIELD", "Name of the new field"), figure("ACCURACY", "Accuracy")]

    def perform(self, run: Run) -> dict[str, Any]:
        require_packages("sklearn")
        from ...algorithms.learn.classify import classify_table
        from ...ui.legend import legend_for

        name = run.field("CLASS_FIELD")
        frame, prepared = run.prepare(run.progress.part(0, 0.2), also=[name])
        options = run.options_for(classify_table)
        classes, accuracy = classify_table(
            prepared, frame[name], progress=run.progress.part(0.2, 0.8), **options
        )
        columns = classes.to_frame(run.values["field_name"])
        written = run.destinations.write_result(
            columns, legend_for(classes, run.values["colors"]), run.progress.part(0.8, 1)
        )
        return {"CLUSTER_FIELD": written, "ACCURACY": accuracy}
