"""Regions: clusters that are contiguous on the map."""

from __future__ import annotations

import numpy as np

from ..arrays import Array
from ..messages import InputError, require_at_least
from ..progress import SILENT, Progress
from ..space.geography.adjacency import NeighbourRule, neighbour_links
from ..space.geography.outlines import Outlines, Shapes
from ..space.space import Space
from .clustering import Clustering, require_euclidean
from .zoning.bounds import UNBOUNDED, Bounds
from .zoning.coordinates import coordinates
from .zoning.patches import Patches
from .zoning.search import best_regions, bounded_regions, most_regions


def regions(
    space: Space,
    *,
    clusters: int = 5,
    shapes: Shapes,
    neighbours: NeighbourRule = NeighbourRule.QUEEN,
    snap_tolerance: float = 0,
    nearest_count: int = 6,
    sizes: Array | None = None,
    min_size: float | None = None,
    max_size: float | None = None,
    progress: Progress = SILENT,
) -> Clustering:
    """Exactly `clusters` connected regions with a low sum of squares; 0 makes as many as fit.

    `shapes` and `sizes` have an item per row, so `cluster` takes them in `per_row`. The bounds
    apply to a region's sum of `sizes`, or else to its count of rows.
    Memory is linear in the rows and their vertices.
    """
    require_euclidean(space)
    require_at_least("CLUSTERS", clusters, 0)
    require_at_least("SNAP_TOLERANCE", snap_tolerance, 0)
    require_at_least("NEAREST_COUNT", nearest_count, 1)
    if not clusters and not min_size:
        raise InputError(
            "CLUSTERS is 0, which makes as many regions as reach MIN_SIZE, but there is no "
            "minimum. Set MIN_SIZE above 0, or CLUSTERS to 1 or more."
        )
    if clusters > len(space):
        raise InputError(
            "CLUSTERS is {clusters}, but only {count} features with a geometry take part. Ask for "
            "fewer regions.",
            clusters=clusters,
            count=len(space),
        )
    shapes = shapes if isinstance(shapes, Outlines) else np.asarray(shapes, float)
    sizes = np.ones(len(space)) if sizes is None else _checked(np.asarray(sizes, float), progress)
    bounds = Bounds.of(min_size, max_size, sizes)
    bounds.require_room_for(clusters or max(bounds.most_regions(sizes), 1), sizes)

    links = neighbour_links(
        shapes, NeighbourRule(neighbours), snap_tolerance, nearest_count, progress.part(0, 0.1)
    )
    points, left_out = coordinates(space, progress.part(0.1, 0.15))
    patches = Patches(points, np.ones(len(space)), sizes, links)
    labels = _search(patches, clusters, bounds, progress.part(0.15, 1))

    total, between = patches.spread + left_out, patches.grouped(labels).spread
    share = between / total if total else 0.0
    progress.info(
        "Share of the sum of squares that lies between regions: {share:.3f}.", share=share
    )
    return Clustering(labels, figures={"between_share": share, "cost": max(total - between, 0.0)})


def _search(patches: Patches, clusters: int, bounds: Bounds, progress: Progress) -> Array:
    if bounds == UNBOUNDED:
        return best_regions(patches, clusters, progress)
    limit = clusters or bounds.most_regions(patches.sizes)
    small = most_regions(patches, limit, bounds.least, progress.part(0, 0.3))
    if not clusters:
        clusters = int(small.max()) + 1
        progress.info(
            "Regions found that reach MIN_SIZE: {found}. The sizes alone would allow {limit}.",
            found=clusters,
            limit=limit,
        )
    labels = bounded_regions(patches, small, clusters, bounds, progress.part(0.3, 1))
    if labels is None:
        raise InputError(
            "No way was found to make {clusters} contiguous regions with sizes from {least:.9g} "
            "(MIN_SIZE) to {most:.9g} (MAX_SIZE). Widen these bounds, or change CLUSTERS.",
            clusters=clusters,
            least=bounds.least,
            most=min(bounds.most, patches.sizes.sum()),
        )
    totals = np.bincount(labels, patches.sizes)
    progress.info(
        "The regions' sizes run from {least:.12g} to {most:.12g}.",
        least=totals.min(),
        most=totals.max(),
    )
    return labels


def _checked(sizes: Array, progress: Progress) -> Array:
    known = np.isfinite(sizes)
    if not known.all():
        progress.warn(
            "{count} features have no value in SIZE_FIELD, and add 0 to their region's size.",
            count=int((~known).sum()),
        )
    sizes = np.where(known, sizes, 0)
    if sizes.min() < 0:
        raise InputError(
            "SIZE_FIELD has the negative value {value:.12g}, which cannot be a size. Choose "
            "another field, or add the value to NODATA.",
            value=sizes.min(),
        )
    return sizes
