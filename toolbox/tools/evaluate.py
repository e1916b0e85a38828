from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..definitions import (
    advanced,
    field,
    figure,
    integer,
    layer_output,
)
from ..shared import reading, writing
from ..tool import JUDGE, Outputs, Parameters, Tool

if TYPE_CHECKING:
    from ..run import Run


class TOOL(Tool):
    title = "Evaluate clusters"
    section = JUDGE
    keywords = "silhouette,validity,ari,nmi,compare,report"
    summary = (
        "Judges any cluster field, from this plugin or another tool, by the fields that you "
        "choose, and writes the same report as the clustering tools. Noise (-1) and NULL are left "
        "out of the indices.\n\n"
        "The output has each feature's silhouette in clust_sil. With a reference field, it also "
        "measures how far the two partitions agree."
    )

    def parameters(self) -> Parameters:
        (layer, *roles), further = reading.fields_and_dissimilarity()
        return [
            layer,
            reading.cluster_field(),
            *roles,
            field(
                "REFERENCE_FIELD",
                "Reference field",
                "Known classes, or another run's clusters.",
                optional=True,
            ),
            *advanced(
                *further,
                integer(
                    "SAMPLE_SIZE",
                    "Most features to judge",
                    "Past this, a sample is judged, and the others get no silhouette. "
                    "Time grows with its square.",
                    50_000,
                    minimum=100,
                ),
                writing.colours(),
            ),
            layer_output("OUTPUT", "Silhouettes", "The input with each feature's silhouette."),
            writing.report(),
        ]

    def outputs(self) -> Outputs:
        return [
            figure("SILHOUETTE", "Silhouette"),
            figure("CALINSKI_HARABASZ", "Calinski–Harabasz"),
            figure("DAVIES_BOULDIN", "Davies–Bouldin"),
            figure("IN_GROUP", "In-group proportion"),
            figure("CLUSTER_COUNT", "Number of clusters"),
            figure("NOISE_COUNT", "Features that are noise"),
            figure("ARI", "Adjusted Rand index"),
            figure("NMI", "Normalised mutual information"),
            figure("ACCURACY", "Matched accuracy"),
        ]

    def perform(self, run: Run) -> dict[str, Any]:
        from ..runs.evaluate import evaluate

        return evaluate(run)
