"""Cutting a connected graph in two at its weakest place, and so into sub-clusters."""

from __future__ import annotations

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import breadth_first_order, connected_components

from ...arrays import Array
from ...progress import Progress

BALANCED = 0.25  # the share of the rows that either side of a bisection has at least
_LOPSIDED = 0.1
_SIZEABLE = 50  # rows
_LANCZOS_STEPS = 30


def sub_clusters(edges: sparse.csr_matrix, largest: float, progress: Progress) -> list[Array]:
    """The rows of connected parts, none of more than `largest` rows, which is at least 1."""
    island = connected_components(edges, directed=False)[1]
    waiting = np.split(np.argsort(island, kind="stable"), np.bincount(island).cumsum()[:-1])
    parts = []
    while waiting:
        rows = waiting.pop()
        if len(rows) <= largest:
            parts.append(rows)
        else:
            # Forced balance would cut past a true border. But a few rows are cheap to cut off
            # anywhere, so only a sizeable side may be lopsided.
            share = min(max(_SIZEABLE / len(rows), _LOPSIDED), BALANCED)
            side = bisect(among(edges, rows), share, progress)
            waiting += [rows[side], rows[~side]]
    return parts


def among(edges: sparse.csr_matrix, rows: Array) -> sparse.csr_matrix:
    return edges[rows][:, rows]


def bisect(edges: sparse.csr_matrix, least_share: float, progress: Progress) -> Array:
    """A mask of one side. Both are connected, and hold about `least_share` of the rows or more.

    The rows are lined up along the graph, and parted where the ratio cut is least.
    """
    size = edges.shape[0]
    place = np.argsort(np.argsort(_fiedler_vector(edges, progress), kind="stable"))
    cells = edges.tocoo()
    opened = np.where(place[cells.col] > place[cells.row], cells.data, -cells.data)
    cuts = np.bincount(place[cells.row], opened).cumsum()
    least = max(int(least_share * size), 1)
    sizes = np.arange(least, size - least + 1, dtype=np.int64)
    side = place < sizes[(cuts[sizes - 1] / (sizes * (size - sizes))).argmin()]
    return _largest_piece(edges, ~_largest_piece(edges, side))


def _largest_piece(edges: sparse.csr_matrix, side: Array) -> Array:
    rows = np.flatnonzero(side)
    piece = connected_components(among(edges, rows), directed=False)[1]
    largest = np.zeros_like(side)
    largest[rows] = piece == np.bincount(piece).argmax()
    return largest


def _fiedler_vector(edges: sparse.csr_matrix, progress: Progress) -> Array:
    """A value per row that varies as little as it can along edges (Shi and Malik, 2000).

    A few Lanczos steps from a sweep across the graph will do. ARPACK would go on to converge,
    which on a long thin graph takes thousands of steps that cannot be cancelled.
    """
    size = edges.shape[0]
    far_end = breadth_first_order(edges, 0, return_predecessors=False)[-1]
    sweep = np.argsort(breadth_first_order(edges, far_end, return_predecessors=False))
    root = np.sqrt(edges @ np.ones(size))
    basis = np.empty((1 + min(_LANCZOS_STEPS, size - 1), size))
    basis[0] = root / np.linalg.norm(root)  # the constant solution, to stay clear of
    projected = np.zeros((len(basis), len(basis)))
    vector, found = sweep * basis[0] / size, 1
    while found < len(basis):
        progress.check()
        for _ in range(2):  # once leaves too much rounding
            vector -= basis[:found] @ vector @ basis[:found]
        length = np.linalg.norm(vector)
        if length < 1e-10:
            break
        basis[found] = vector / length
        vector = edges @ (basis[found] / root) / root
        projected[found, : found + 1] = basis[: found + 1] @ vector
        found += 1
    if found == 1:
        return sweep
    return np.linalg.eigh(projected[1:found, 1:found])[1][:, -1] @ basis[1:found] / root
