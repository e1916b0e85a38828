from ..cluster_tool import ClusterTool
from ..definitions import figure, number
from ..shared import fitting
from ..tool import Outputs, Parameters


class TOOL(ClusterTool):
    title = "DENCLUE (density peaks)"
    keywords = "density,kernel,noise,mean shift,attractor"
    summary = (
        "Smooths the features into a density with a Gaussian kernel of width ε / 2, and lets each "
        "climb to its peak. Peaks that a dense path connects are one cluster; weak peaks are "
        "noise (-1).\n\n"
        "The field clust_dens is the density at the feature; one that stands alone has 1."
    )

    def main_options(self) -> Parameters:
        return [fitting.eps(), fitting.min_points()]

    def further_options(self) -> Parameters:
        return [
            number(
                "MIN_DENSITY",
                "Least density of a peak or path",
                "In the units of clust_dens. Empty derives it from the least number of features.",
            )
        ]

    def figures(self) -> Outputs:
        return [figure("EPS_USED", "ε used")]
