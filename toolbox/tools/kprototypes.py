from ..cluster_tool import ClusterTool
from ..definitions import choice, figure
from ..shared import fitting
from ..tool import Outputs, Parameters


class TOOL(ClusterTool):
    title = "K-prototypes (mixed fields)"
    keywords = "k-modes,kmodes,categorical,mixed,typology,multivariate"
    summary = (
        "Groups features that are alike in their numbers, yes/no flags and categories, and "
        "colours the map by group. Start here if you are unsure which method to use.\n\n"
        "Choose the fields by role, and the number of clusters. Numbers are scaled, gaps are "
        "filled from similar features, and the three roles are balanced for you.\n\n"
        "The output has the field cluster (1 is the largest) and clust_dist, the feature's "
        "distance from its cluster's prototype. With no numeric field, this is K-modes."
    )
    takes_any_distance = False
    saves_model = True

    def further_options(self) -> Parameters:
        variant = choice(
            "VARIANT",
            "Variant",
            "Classic K-prototypes treats binary fields as types, and adds γ for each mismatch.",
            ["Weighted (β and γ)", "Classic (Huang)"],
        )
        return [variant, *fitting.restarts(), fitting.tolerance()]

    def figures(self) -> Outputs:
        return [figure("COST", "Cost")]
