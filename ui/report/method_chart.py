"""A method's own chart: its dendrogram, reachability or k-distances."""

from __future__ import annotations

from collections.abc import Mapping

from ...algorithms.arrays import Array
from ..clusters import Clusters
from ..translation import tr
from . import charts
from .page import Page


def add_method_chart(
    page: Page, clusters: Clusters, chart: Mapping[str, Array], eps: float | None
) -> None:
    if len(chart.get("tree", ())):
        title, about = (
            tr("Dendrogram"),
            tr("The top of the tree. A long stem marks a group that stands apart."),
        )
        image = charts.tree(chart["tree"], clusters.labels[chart["leaves"]], clusters.colours[:-1])
    elif "reachability" in chart:
        title, about = (
            tr("Reachability"),
            tr("Each valley is a dense group; the deeper, the denser."),
        )
        labels = clusters.labels[chart["ordering"]]
        image = charts.reachability(chart["reachability"], labels, clusters.colours, eps)
    elif "k_distances" in chart:
        title = tr("k-distance")
        about = tr(
            "How far each feature must reach to have enough neighbours. A good ε is at the knee."
        )
        image = charts.k_distances(chart["k_distances"], eps)
    else:
        return
    page.section(title, about)
    page.image(image, title)
