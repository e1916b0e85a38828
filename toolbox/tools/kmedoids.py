from ..cluster_tool import ClusterTool
from ..definitions import figure
from ..shared import fitting
from ..tool import Outputs, Parameters


class TOOL(ClusterTool):
    title = "K-medoids (typical features)"
    keywords = "pam,clara,fasterpam,medoid,gower,representative"
    summary = (
        "Groups features round real ones, the medoids, instead of round averages. That resists "
        "extreme values, works with any distance, and gives each cluster an example.\n\n"
        "The field clust_med is 1 for the medoids, and clust_dist is each feature's distance from "
        "its own. Past the memory limit, the medoids are chosen from samples."
    )
    saves_model = True

    def further_options(self) -> Parameters:
        return [*fitting.restarts(), fitting.memory_limit()]

    def figures(self) -> Outputs:
        return [figure("COST", "Cost")]
