from ..cluster_tool import ClusterTool
from ..definitions import figure
from ..shared import fitting
from ..tool import Outputs, Parameters


class TOOL(ClusterTool):
    title = "K-means (numeric fields)"
    keywords = "kmeans,multivariate,lloyd"
    summary = (
        "Groups features that are alike in their numeric fields, and colours the map by group. "
        "For yes/no flags or categories, use K-prototypes.\n\n"
        "The output has the field cluster (1 is the largest) and clust_dist, the feature's "
        "distance from its cluster's mean in scaled units."
    )
    takes_categories = False
    takes_any_distance = False
    saves_model = True

    def further_options(self) -> Parameters:
        return [*fitting.restarts(), fitting.tolerance()]

    def figures(self) -> Outputs:
        return [figure("COST", "Cost")]
