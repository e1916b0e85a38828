from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..definitions import (
    advanced,
    figure,
    integer,
    switch,
    table_output,
    words,
)
from ..shared import fitting, reading, writing
from ..tool import JUDGE, Outputs, Parameters, Tool

if TYPE_CHECKING:
    from ..run import Run


class TOOL(Tool):
    title = "Explain clusters"
    section = JUDGE
    keywords = "anova,chi-square,importance,random forest,rules,selection"
    summary = (
        "Ranks the fields by how much they differ between the clusters of any cluster field, by "
        "t-test, ANOVA or chi-square with effect sizes.\n\n"
        "With the Python package scikit-learn it also gives each field's importance to a random "
        "forest, the few fields that are enough, and rules of thumb from a decision tree."
    )

    def parameters(self) -> Parameters:
        return [
            reading.input_layer(),
            reading.cluster_field(),
            reading.numeric_fields(),
            *reading.category_fields(),
            *advanced(
                switch(
                    "SELECT",
                    "Find the fields that are enough",
                    "Grows many forests, which takes most of the time.",
                    default=True,
                ),
                integer(
                    "MAX_DEPTH",
                    "Conditions per rule",
                    "The depth of the decision tree.",
                    4,
                    minimum=1,
                ),
                *reading.cleaning(scaled=False),
                fitting.seed(),
            ),
            table_output(
                "OUTPUT",
                "Field ranking",
                "A row per field, the most telling first.",
                by_default=True,
            ),
            writing.report(),
        ]

    def outputs(self) -> Outputs:
        return [
            words("SELECTED_FIELDS", "The fields that are enough"),
            words("RULES", "Rules of thumb"),
            figure("ACCURACY", "Out-of-bag accuracy"),
        ]

    def perform(self, run: Run) -> dict[str, Any]:
        from ..runs.explain import explain

        return explain(run)
