"""Clustering of mixed fields on a DataFrame. Nothing here needs QGIS.

>>> result = cluster(frame, Settings(numeric_fields=["income"], type_fields=["soil"]), clusters=4)
>>> result.labels, result.centers
"""

from .messages import InputError
from .methods.kprototypes import kmeans, kprototypes
from .pipeline import Result, cluster
from .prepare.prepared import prepare_frame
from .prepare.settings import Settings
from .progress import Cancelled, Progress

__all__ = [
    "Cancelled",
    "InputError",
    "Progress",
    "Result",
    "Settings",
    "cluster",
    "kmeans",
    "kprototypes",
    "prepare_frame",
]
