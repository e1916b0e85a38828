"""The tool that every clustering method gets: same fields, same options, same styled output."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from qgis.core import QgsProcessingOutputString

from ..ui.translation import tr
from . import shared
from .definitions import advanced, figure, layer_output, table_output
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

    def main_options(self) -> Parameters:
        """What a first run needs besides the fields."""
        return [shared.cluster_count()]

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
        return [
            shared.input_layer(),
            shared.numeric_fields(),
            *(shared.category_fields() if mixed else []),
            *self.main_options(),
            *advanced(
                *(shared.role_weights() if mixed else []),
                *(shared.distances() if self.takes_any_distance else []),
                *shared.cleaning(),
                *shared.outlier_screen(),
                *self.further_options(),
                *shared.new_field(),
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
        ]

    def outputs(self) -> Outputs:
        weights = [figure("BETA_USED", "β used"), figure("GAMMA_USED", "γ used")]
        return [
            QgsProcessingOutputString("CLUSTER_FIELD", tr("Name of the cluster field")),
            figure("CLUSTER_COUNT", "Number of clusters"),
            *(weights if self.takes_categories else []),
            *self.figures(),
        ]

    def perform(self, run: Run) -> dict[str, Any]:
        from .publish import cluster_and_publish

        return cluster_and_publish(self, run)
