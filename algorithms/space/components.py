"""Groups of rows that links connect."""

from __future__ import annotations

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ..arrays import Array


def components(count: int, first: Array, second: Array) -> Array:
    """A number from 0 per row, shared by the rows that the pairs link."""
    links = sparse.coo_matrix((np.ones(len(first), bool), (first, second)), shape=(count, count))
    return connected_components(links, directed=False)[1]


def join(groups: Array, first: Array, second: Array) -> None:
    """Merge, in place, the groups of each pair's two rows. Group numbers are below the rows'."""
    apart = groups[first] != groups[second]
    groups[:] = components(len(groups), groups[first[apart]], groups[second[apart]])[groups]
