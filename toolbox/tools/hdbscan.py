from ..cluster_tool import ClusterTool
from ..definitions import number
from ..shared import fitting
from ..tool import Parameters


class TOOL(ClusterTool):
    title = "HDBSCAN (groups of any density)"
    keywords = "density,noise,outliers,membership"
    summary = (
        "Finds the groups that persist over the widest range of densities, so it needs neither ε "
        "nor a number of clusters. Features in none are noise (-1).\n\n"
        "The field clust_prob is the strength of membership, from 0 to 1. Raise the smallest "
        "cluster size to get fewer, larger clusters."
    )

    def main_options(self) -> Parameters:
        return [fitting.min_points(), fitting.min_cluster_size()]

    def further_options(self) -> Parameters:
        return [
            number(
                "EPS",
                "Do not split below this distance, ε",
                "Clusters closer than this stay together. Empty lets their stability decide.",
            )
        ]
