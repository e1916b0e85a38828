"""The tool that every clustering method gets: same fields, same options, same styled output."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .definitions import advanced, figure, file_output, layer_output, switch, table_output, words
from .shared import fitting, reading, writing
from .tool import Outputs, Parameters, Tool

if TYPE_CHECKING:
    from ..algorithms import Progress
    from .run import Run


class ClusterTool(Tool):
    """Runs the function in `algorithms` that has the tool's id for a name.

    Parameters reach that function, or the settings, by their names in lower case.
    """

    section = ("cluster", "Cluster")
    takes_categories = True
    takes_any_distance = True
    screens_itself = False
    saves_model = False

    def main_options(self) -> Parameters:
        """What a first run needs besides the fields."""
        return [fitting.cluster_count()]

    def further_options(self) -> Parameters:
        return []

    def figures(self) -> Outputs:
        return []

    def further_outputs(self) -> Parameters:
        return []

    def per_row(self, run: Run, ids: Any, progress: Progress) -> dict[str, Any]:
        """The method's options that come from the layer, with an item for each of `ids`."""
        return {}

    def parameters(self) -> Parameters:
        mixed = self.takes_categories
        model = file_output(
            "MODEL",
            "Cluster model",
            "For giving other layers or years these same clusters.",
            "JSON (*.json)",
        )
        return [
            reading.input_layer(),
            reading.numeric_fields(),
            *(reading.category_fields() if mixed else []),
            *self.main_options(),
            *advanced(
                *(reading.role_weights() if mixed else []),
                *(reading.distances() if self.takes_any_distance else []),
                *reading.cleaning(),
                reading.location_weight(),
                *(fitting.outlier_limits() if self.screens_itself else fitting.outlier_screen()),
                *self.further_options(),
                switch(
                    "DESCRIBE_LEGEND",
                    "Describe the clusters in the legend",
                    "Adds the traits that set each cluster apart most.",
                    default=True,
                ),
                switch(
                    "DESCRIBE_FIELD",
                    "Describe the clusters in a field",
                    "Writes the same short description to clust_desc.",
                ),
                *writing.new_field(),
            ),
            layer_output(
                "OUTPUT", "Clusters", "The input with the new fields, coloured by cluster."
            ),
            table_output(
                "CENTERS",
                "Cluster centres",
                "A row per cluster, with its size and its centre in the fields' own units.",
            ),
            *self.further_outputs(),
            *([model] if self.saves_model else []),
            writing.report(),
        ]

    def outputs(self) -> Outputs:
        return [
            words("CLUSTER_FIELD", "Name of the cluster field"),
            figure("CLUSTER_COUNT", "Number of clusters"),
            *(reading.weights_used() if self.takes_categories else []),
            *self.figures(),
        ]

    def perform(self, run: Run) -> dict[str, Any]:
        from .runs.cluster import cluster_and_publish

        return cluster_and_publish(self, run)
