from ..cluster_tool import ClusterTool
from ..definitions import figure
from ..shared import fitting
from ..tool import Outputs, Parameters


class TOOL(ClusterTool):
    title = "DBSCAN (dense groups and noise)"
    keywords = "density,noise,outliers"
    summary = (
        "Finds groups of any shape in which features have many look-alikes, and marks the rest as "
        "noise (-1). It finds the number of clusters itself. Likeness is in the fields, not on "
        "the map.\n\n"
        "The field clust_role says core, border or noise. With many fields, features rarely "
        "form separate dense groups; K-prototypes then does better."
    )

    def main_options(self) -> Parameters:
        return [fitting.eps(), fitting.min_points()]

    def figures(self) -> Outputs:
        return [figure("EPS_USED", "ε used")]
