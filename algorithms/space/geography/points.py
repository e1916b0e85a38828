"""Neighbours among points, in the plane or on the unit sphere."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
import pandas as pd

from ...arrays import Array
from ...progress import Progress
from ..space import first_of_each, row_groups
from ..spatial import delaunay, kd_tree
from ..waiting import waited_for
from .links import distinct_links, incidence
from .sphere import stereographic

_FULLY_LINKED_COPIES = 8
_FLAT_ANGLE = np.radians(170)
_COLLINEAR = 1e-7  # width over length, below which Qhull cannot be trusted


def delaunay_links(points: Array, progress: Progress) -> Array:
    return _with_copies(points, _triangulated, progress)


def nearest_links(points: Array, count: int, progress: Progress) -> Array:
    """Each point is linked to those at its `count` nearest other places, and they to it."""

    def nearest(places: Array) -> Array:
        others = kd_tree(places).query(places, range(1, min(count + 1, len(places)) + 1))[1]
        return np.column_stack([np.arange(len(places)).repeat(others.shape[1]), others.ravel()])

    return _with_copies(points, nearest, progress)


def _with_copies(points: Array, link: Callable[[Array], Array], progress: Progress) -> Array:
    """Points at one place are neighbours, and share the links that `link` gives the place.

    All but the first few of a stack only form a chain, which keeps the links linear in number.
    """
    place = row_groups(points, progress=progress.unmetered())
    links = waited_for(lambda: link(points[first_of_each(place)]), progress)
    stacked = np.argsort(place, kind="stable")
    chain = _chain(stacked)[np.diff(place[stacked]) == 0]
    leading = np.flatnonzero(pd.Series(place).groupby(place).cumcount() < _FULLY_LINKED_COPIES)
    copies = incidence(place[leading], leading)
    near = incidence(*np.vstack([links, np.column_stack([place, place])]).T)
    progress.check()
    return distinct_links(chain, np.column_stack((copies.T @ near @ copies).nonzero()))


def _triangulated(places: Array) -> Array:
    flat = stereographic(places) if places.shape[1] == 3 else places
    flat = flat - flat.mean(axis=0)
    along, spreads, _ = np.linalg.svd(flat, full_matrices=False)
    if len(flat) < 3 or spreads[1] <= _COLLINEAR * spreads[0]:
        return _chain(np.argsort(along[:, 0]))
    mesh = delaunay(flat / spreads[0])
    corners = mesh.simplices
    sides = np.stack([np.roll(corners, 1, axis=1), np.roll(corners, -1, axis=1)], axis=2)
    # A side that faces a nearly flat angle skips the point between its ends.
    arms = (flat @ [1, 1j])[sides] - (flat @ [1, 1j])[corners, None]
    skips = np.abs(np.angle(arms[..., 0] * arms[..., 1].conj())) > _FLAT_ANGLE
    inner = mesh.neighbors >= 0
    across = mesh.neighbors[inner]
    facing = (mesh.neighbors[across] == np.nonzero(inner)[0][:, None]).argmax(axis=1)
    skips[inner] |= skips[across, facing]
    too_close_to_tell = mesh.coplanar[:, [0, 2]]
    links = np.vstack([sides[~skips], too_close_to_tell])
    return links[links.max(axis=1) < len(flat)]  # Qhull adds a point at infinity


def _chain(rows: Array) -> Array:
    return np.column_stack([rows[:-1], rows[1:]])
