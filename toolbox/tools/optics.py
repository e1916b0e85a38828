from ..cluster_tool import ClusterTool
from ..definitions import choice, figure, number
from ..shared import fitting
from ..tool import Outputs, Parameters


class TOOL(ClusterTool):
    title = "OPTICS (reachability)"
    keywords = "density,noise,xi,ordering"
    summary = (
        "Puts the features in an order in which dense groups show as valleys, then cuts the "
        "valleys out at a distance ε or by the steepness of their sides.\n\n"
        "The field clust_ord is the place in that order, and clust_rch the reachability. Noise "
        "is -1."
    )

    def main_options(self) -> Parameters:
        extraction = choice(
            "EXTRACTION",
            "Cut",
            "A cut at ε is like DBSCAN. Steepness finds the innermost groups at any density.",
            ["At ε", "By steepness"],
        )
        return [extraction, fitting.eps(), fitting.min_points()]

    def further_options(self) -> Parameters:
        steepness = number(
            "XI",
            "Steepness, ξ",
            "The relative fall or rise in reachability that bounds a cluster.",
            0.05,
            maximum=1,
        )
        return [steepness, fitting.min_cluster_size()]

    def figures(self) -> Outputs:
        return [figure("EPS_USED", "ε used")]
