"""From the features' shapes to one connected graph of neighbours."""

from __future__ import annotations

from collections.abc import Callable
from enum import IntEnum

import numpy as np

from ...arrays import Array
from ...messages import InputError
from ...progress import Progress
from ..components import components
from ..spanning import without_cycles
from ..terms import squared_length
from ..waiting import waited_for
from .links import distinct_links
from .outlines import Outlines, Shapes
from .points import delaunay_links, nearest_links
from .polygons import Borders


class NeighbourRule(IntEnum):
    QUEEN = 0
    ROOK = 1
    DELAUNAY = 2
    NEAREST = 3


def neighbour_links(
    shapes: Shapes, rule: NeighbourRule, tolerance: float, nearest_count: int, progress: Progress
) -> Array:
    """Pairs of neighbours that connect all rows, each of which must be on the map."""
    if isinstance(shapes, Outlines):
        if rule not in (NeighbourRule.QUEEN, NeighbourRule.ROOK):
            raise InputError(
                "NEIGHBOURS is {rule}, which needs points. Pass the centroids as the shapes.",
                rule=rule.name,
            )
        # With millions of vertices, a single array operation takes seconds.
        rook, inner = rule == NeighbourRule.ROOK, progress.unmetered()
        borders = waited_for(lambda: Borders(shapes, inner), progress.part(0, 0.5))
        links = waited_for(lambda: borders.links(rook, tolerance, inner), progress.part(0.5, 1))
        return _bridged(len(shapes), links, borders.shore, progress)
    if rule == NeighbourRule.NEAREST:
        links = nearest_links(shapes, nearest_count, progress)
    else:
        if rule != NeighbourRule.DELAUNAY:
            progress.info("The features are not polygons, so their neighbours are Delaunay's.")
        links = delaunay_links(shapes, progress)
    return _bridged(len(shapes), links, lambda: (shapes, np.arange(len(shapes))), progress)


def _bridged(
    count: int, links: Array, shore: Callable[[], tuple[Array, Array]], progress: Progress
) -> Array:
    """Add the shortest links that connect everything; they are all Delaunay edges."""
    blocks = components(count, *links.T)
    if not blocks.any():
        return links
    points, owners = shore()
    crossings = delaunay_links(points, progress)
    crossings = crossings[np.not_equal(*blocks[owners[crossings]].T)]
    widths = squared_length(np.subtract(*points[crossings.T]))
    bridges = owners[crossings[np.argsort(widths, kind="stable")]]
    progress.check()
    first, second = blocks[bridges].T
    chosen = without_cycles(blocks.max() + 1, first, second, np.arange(len(bridges)))[2]
    apart = count - int(np.bincount(blocks).max())
    progress.info(
        "Islands and separate blocks, each linked to its nearest feature: {blocks}. "
        "Features in them: {features}.",
        blocks=len(chosen),
        features=apart,
    )
    if len(chosen) > max(10, count / 4):
        progress.warn(
            "The map falls into {blocks} separate pieces. If there are gaps between the polygons, "
            "raise SNAP_TOLERANCE, or set NEIGHBOURS to Delaunay.",
            blocks=len(chosen) + 1,
        )
    return distinct_links(links, bridges[chosen])
