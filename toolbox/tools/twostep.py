from ..cluster_tool import ClusterTool
from ..definitions import choice, integer, layer_output
from ..tool import Parameters


class TOOL(ClusterTool):
    title = "Two-step (Chameleon, then exchange)"
    keywords = "bts,chameleon,nk-means,graph,shape,outliers"
    summary = (
        "Finds groups of any shape, and by default their number. It links each feature to its "
        "look-alikes, cuts that network into small pieces and merges those that are well joined. "
        "Features may then move to a closer centre.\n\n"
        "Outliers take no part and get cluster -1; clust_out has each feature's distance to its "
        "nearest neighbours. Where groups blend into each other, K-prototypes does better."
    )
    screens_itself = True

    def main_options(self) -> Parameters:
        return [
            integer(
                "CLUSTERS",
                "Number of clusters (0: automatic)",
                "How many clusters to make. 0 stops merging where the groups stand apart.",
                0,
                minimum=0,
            ),
            choice(
                "REFINE",
                "Refinement",
                "Where features may move after the merging. Sub-cluster centres keep the shapes; "
                "one centre per cluster makes them round. None also sets no outliers aside.",
                ["By sub-cluster centres", "By one centre per cluster", "None (Chameleon alone)"],
            ),
        ]

    def further_outputs(self) -> Parameters:
        return [
            layer_output(
                "OUTLIERS",
                "Outliers",
                "The features that were set aside, as a layer of their own.",
                by_default=False,
            )
        ]
