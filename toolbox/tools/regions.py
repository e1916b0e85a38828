from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..cluster_tool import ClusterTool
from ..definitions import choice, field, figure, integer, number
from ..tool import Outputs, Parameters

if TYPE_CHECKING:
    from ...algorithms import Progress
    from ..run import Run


class TOOL(ClusterTool):
    title = "Regions (contiguous clusters)"
    keywords = (
        "contiguous,spatially constrained,regionalisation,zones,districts,skater,redcap,max-p"
    )
    summary = (
        "Makes clusters that each form one connected area, and whose features are as alike as "
        "that allows. Islands are linked to the nearest feature.\n\n"
        "Regions can be held to a least and a greatest size, as a number of features or as the "
        "sum of a field such as population. With a least size and 0 regions, it makes as many "
        "as fit."
    )
    takes_any_distance = False

    def main_options(self) -> Parameters:
        return [
            integer(
                "CLUSTERS",
                "Number of regions (0: as many as fit)",
                "Exactly this many are made. 0 needs a least size.",
                5,
                minimum=0,
            ),
            number(
                "MIN_SIZE", "Least size of a region", "In features, or in the size field's units."
            ),
            number(
                "MAX_SIZE",
                "Greatest size of a region",
                "In features, or in the size field's units.",
            ),
            field(
                "SIZE_FIELD",
                "Size field (empty: count features)",
                "A region's size is the sum of this field, such as population.",
                optional=True,
            ),
        ]

    def further_options(self) -> Parameters:
        return [
            choice(
                "NEIGHBOURS",
                "Neighbours",
                "Queen and rook are for polygons; points and lines then get Delaunay. Delaunay "
                "and nearest work on centroids.",
                [
                    "Queen (a shared point)",
                    "Rook (a shared edge)",
                    "Delaunay triangulation",
                    "Nearest features",
                ],
            ),
            number(
                "SNAP_TOLERANCE",
                "Queen and rook: tolerance",
                "Outlines this close, in the layer's units, count as touching. Raise it for "
                "polygons with gaps or overlaps between them.",
                0,
            ),
            integer(
                "NEAREST_COUNT",
                "Nearest features: how many",
                "Each feature is linked to this many, and they to it.",
                6,
                minimum=1,
            ),
        ]

    def figures(self) -> Outputs:
        return [
            figure("BETWEEN_SHARE", "Share of the sum of squares between regions"),
            figure("COST", "Sum of squares within regions"),
        ]

    def per_row(self, run: Run, ids: Any, progress: Progress) -> dict[str, Any]:
        from ...algorithms.table.cells import Cells
        from ...algorithms.table.choice import Role
        from ...algorithms.table.fields import NumberField
        from ...layers.adjacency import read_shapes

        options: dict[str, Any] = {}
        if name := run.field("SIZE_FIELD"):
            column = run.read([name], progress.unmetered())[name].reindex(ids)
            cells = Cells(name, column, run.settings.nodata, progress)
            options["sizes"] = NumberField.fit(cells, Role.NUMERIC, run.settings)[1]
        options["shapes"] = read_shapes(run.source, ids, run.values["neighbours"], progress)
        return options
