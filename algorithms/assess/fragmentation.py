"""How scattered a partition is on the map."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..progress import Progress
from ..space.components import components
from ..space.geography.adjacency import NeighbourRule, neighbour_links
from ..space.geography.outlines import Shapes, on_map


class Fragmentation(NamedTuple):
    patches: int
    """Connected pieces of one cluster each."""
    alike: float
    """The share of neighbouring pairs that are in one cluster."""
    by_chance: float
    """That share, were the clusters strewn at random."""


def fragmentation(shapes: Shapes, labels: Array, progress: Progress) -> Fragmentation | None:
    """By queen or Delaunay neighbours, among the rows with a label from 0; None for too few."""
    rows = np.flatnonzero(on_map(shapes) & (labels >= 0))
    if len(rows) < 3:
        return None
    quiet, labels = replace(progress, log=lambda *_: None), labels[rows]
    links = neighbour_links(shapes[rows], NeighbourRule.QUEEN, 0.0, 1, quiet)
    alike = np.equal(*labels[links.T])
    patches = int(components(len(rows), *links[alike].T).max()) + 1
    shares = np.bincount(labels) / len(labels)
    return Fragmentation(patches, float(alike.mean()), float(shares @ shares))
