"""Clustering of mixed fields on a DataFrame. Nothing here needs QGIS.

>>> result = cluster(frame, Settings(numeric_fields=["income"], type_fields=["soil"]), clusters=4)
>>> result.labels, result.centers
"""

from .messages import InputError
from .methods.dbscan import dbscan
from .methods.denclue import denclue
from .methods.hdbscan import hdbscan
from .methods.hierarchical import hierarchical
from .methods.kmedoids import kmedoids
from .methods.kprototypes import kmeans, kprototypes
from .methods.optics import optics
from .methods.regions import regions
from .methods.twostep import twostep
from .pipeline import Result, cluster
from .prepare.prepared import prepare_frame
from .prepare.settings import Settings
from .progress import Cancelled, Progress
from .space.geography.outlines import Outlines

__all__ = [
    "Cancelled",
    "InputError",
    "Outlines",
    "Progress",
    "Result",
    "Settings",
    "cluster",
    "dbscan",
    "denclue",
    "hdbscan",
    "hierarchical",
    "kmeans",
    "kmedoids",
    "kprototypes",
    "optics",
    "prepare_frame",
    "regions",
    "twostep",
]
