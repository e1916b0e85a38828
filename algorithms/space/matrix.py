"""All distances at once, for the methods that cannot do without them."""

from __future__ import annotations

import numpy as np

from ..arrays import Array, chunks
from ..messages import InputError, require_at_least
from ..progress import Progress
from .space import Space

GIGABYTE = 2**30
_MOST_FLOAT64_ROWS = 5000


def most_matrix_rows(memory_limit: float) -> int:
    require_at_least("MEMORY_LIMIT", memory_limit, 0)
    return int(np.sqrt(memory_limit * GIGABYTE / 4))


def require_matrix_fits(rows: int, memory_limit: float) -> None:
    if rows > most_matrix_rows(memory_limit):
        raise InputError(
            "This method needs all distances between {rows} distinct features, which take "
            "{size:.3g} GB, and MEMORY_LIMIT is {limit:g} GB. Raise the limit, or use a tool that "
            "scales: K-prototypes, single linkage, or Ward linkage with few distinct categories.",
            rows=rows,
            size=4 * rows**2 / GIGABYTE,
            limit=memory_limit,
        )


def exact_matrix(space: Space, memory_limit: float, progress: Progress, root: bool = True) -> Array:
    """√D, or D, good to the last digit of its type: float64 while that is small, else float32."""
    require_matrix_fits(len(space), memory_limit)
    small = len(space) <= min(_MOST_FLOAT64_ROWS, most_matrix_rows(memory_limit / 2))
    return full_matrix(space.in_float64(), np.float64 if small else np.float32, progress, root)


def full_matrix(space: Space, dtype: type, progress: Progress, root: bool = True) -> Array:
    """Exactly symmetric, and as precise as the space's blocks."""
    matrix: Array = np.empty((len(space), len(space)), dtype)
    tiles = chunks(len(space), 400)
    for rows, columns in progress.each([(a, b) for n, a in enumerate(tiles) for b in tiles[n:]]):
        block: Array = space.precise_block(rows, columns).astype(dtype, copy=False)
        if root:
            np.sqrt(block, out=block)
        if rows == columns:
            block = np.maximum(block, block.T)
        matrix[rows, columns] = block
        matrix[columns, rows] = block.T
    return matrix
