"""SciPy's spatial tools, imported on use: that is slow, and K-prototypes never needs them."""

from __future__ import annotations

from typing import Any

from ..arrays import Array


def kd_tree(points: Array) -> Any:
    from scipy.spatial import cKDTree

    return cKDTree(points, balanced_tree=False)


def delaunay(points: Array) -> Any:
    from scipy.spatial import Delaunay

    return Delaunay(points)


def cdist(left: Array, right: Array, metric: str, **options: Any) -> Array:
    from scipy.spatial import distance

    return distance.cdist(left, right, metric, **options)
