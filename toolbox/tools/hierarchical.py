from ..cluster_tool import ClusterTool
from ..definitions import choice, number, text
from ..shared import fitting
from ..tool import Parameters


class TOOL(ClusterTool):
    title = "Hierarchical (linkages and DIANA)"
    keywords = "ward,agnes,diana,dendrogram,agglomerative,divisive,tree"
    summary = (
        "Builds a tree of ever larger groups, and cuts it at a number of clusters or at a "
        "height. Cuts of one tree nest, so it can give a coarse and a fine map that agree.\n\n"
        "Ward gives compact clusters of similar size; single linkage follows chains. Both work "
        "on large layers. Average, complete and DIANA hold all distances, which by default allows "
        "about 23,000 distinct features."
    )

    def main_options(self) -> Parameters:
        method = choice(
            "METHOD",
            "Linkage",
            "How the distance between two groups is measured. DIANA splits instead of merging.",
            ["Ward", "Average", "Complete", "Single", "Centroid", "Median", "Divisive (DIANA)"],
        )
        return [fitting.cluster_count(), method]

    def further_options(self) -> Parameters:
        return [
            number(
                "HEIGHT",
                "Cut at this height instead",
                "Groups that merge at or below this distance form the clusters.",
            ),
            text(
                "CUTS",
                "Further cuts",
                "More numbers of clusters, such as 3; 8. Each gets a field: k_3, k_8.",
            ),
            fitting.memory_limit(),
        ]
