"""DENCLUE (Hinneburg and Keim, 1998), climbing from feature to feature so that any field fits."""

from __future__ import annotations

import numpy as np

from ..arrays import Array
from ..messages import InputError, require_at_least
from ..progress import SILENT, Progress
from ..space.components import join
from ..space.neighbours import Distinct
from ..space.space import Space
from ..space.tiles import Tiles, squared_limit
from .clustering import Clustering
from .density import choose_eps, compact_labels, k_distances, require_density_options

_KERNEL_REACH = 5  # in σ; beyond it a feature adds under 4e-6


def denclue(
    space: Space,
    *,
    eps: float | None = None,
    min_points: int = 5,
    min_density: float | None = None,
    progress: Progress = SILENT,
) -> Clustering:
    """The kernel's σ is `eps` / 2, and a step is at most `eps` long.

    Two equal kernels that close have no dip between them. The density is in features: one alone
    has 1. By default an attractor needs as much as `min_points` features within `eps` would give
    it, were its neighbours all at √2 σ. Memory is linear.
    """
    require_density_options(eps, min_points)
    require_at_least("MIN_DENSITY", min_density, 0)
    if eps == 0:
        raise InputError("EPS is 0, but DENCLUE needs a kernel with some width.")
    distinct = Distinct(space.in_float64())
    if eps is None:
        eps = choose_eps(distinct, min_points, progress.part(0, 0.1))
    tiles = Tiles(distinct.space, progress)
    density = _density(tiles, distinct.counts, eps / 2, progress.part(0.1, 0.6))
    dense = density >= (1 + (min_points - 1) / np.e if min_density is None else min_density)

    # A dense row only climbs through dense rows, so it stays in their connected group.
    count = len(density)
    groups, uphill, slope = np.arange(count), np.arange(count), np.zeros(count)
    links, held = [], 0
    for first, second, apart in tiles.pairs_within(eps, progress.part(0.6, 1), groups):
        both = dense[first] & dense[second]
        links.append((first[both], second[both]))
        held += len(links[-1][0])
        if held > count:
            join(groups, *map(np.concatenate, zip(*links)))
            links, held = [], 0
        rising = density[first] < density[second]
        low, high = np.where(rising, first, second)[~both], np.where(rising, second, first)[~both]
        steep = (density[high] - density[low]) / np.sqrt(np.maximum(apart[~both], 1e-300))
        np.maximum.at(slope, low, steep)
        steepest = (steep == slope[low]) & (steep > 0)
        uphill[low[steepest]] = high[steepest]
    if links:
        join(groups, *map(np.concatenate, zip(*links)))
    while (uphill != uphill[uphill]).any():
        uphill = uphill[uphill]
    return Clustering(
        compact_labels(groups[uphill], dense[uphill])[distinct.of_row],
        columns={"clust_dens": density[distinct.of_row]},
        figures={"eps_used": eps},
        chart=lambda: {"k_distances": k_distances(distinct, min_points, progress.unmetered())},
    )


def _density(tiles: Tiles, counts: Array, sigma: float, progress: Progress) -> Array:
    density, weights = np.zeros(len(counts)), counts.astype(np.float32)
    reach = np.full(len(counts), squared_limit(_KERNEL_REACH * sigma))
    for rows, columns, block in tiles.blocks(reach, progress):
        block *= -0.5 / sigma**2
        kernel = np.clip(block, -80, 0, out=np.empty(block.shape, np.float32))  # no subnormals
        np.exp(kernel, out=kernel)
        density[rows] += kernel @ weights[columns]
        later = tiles.place[columns] > tiles.place[rows].max()  # its own tile came both ways round
        density[columns[later]] += (weights[rows] @ kernel)[later]
    return np.maximum(density, counts)
