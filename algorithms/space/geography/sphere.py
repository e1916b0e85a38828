"""Points on the unit sphere."""

from __future__ import annotations

import numpy as np
from scipy.linalg import null_space

from ...arrays import Array


def on_unit_sphere(degrees: Array) -> Array:
    """Rows of (longitude, latitude) as rows of (x, y, z)."""
    longitude, latitude = np.radians(degrees).T
    from_axis = np.cos(latitude)
    return np.column_stack(
        [from_axis * np.cos(longitude), from_axis * np.sin(longitude), np.sin(latitude)]
    )


def stereographic(points: Array) -> Array:
    """The projection that keeps circles, and so Delaunay triangles, from a pole far from all."""
    poles = np.vstack([-points[0], np.random.default_rng(0).normal(size=(32, 3))])
    poles /= np.linalg.norm(poles, axis=1, keepdims=True)
    pole = min(poles, key=lambda pole: (points @ pole).max())
    return points @ null_space(pole[None]) / (1 - points @ pole)[:, None]
