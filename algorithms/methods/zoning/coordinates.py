"""The rows as points, in few enough columns to average them."""

from __future__ import annotations

import numpy as np

from ...arrays import Array, row_blocks
from ...progress import Progress
from ...space.embedding import embed, embedding_width, numeric_width
from ...space.matrix import full_matrix
from ...space.space import Space
from ...space.terms import Squared, squared_length

_CATEGORY_CELLS = 1 << 24
_CATEGORY_COLUMNS = (128, 1024)


def coordinates(space: Space, progress: Progress) -> tuple[Array, float]:
    """Points about their mean, and the sum of squares that they leave out.

    Each category and each pattern of flags takes a column. Where those are too many, they are
    projected onto a sample of the rows, which keeps the common ones exact.
    """
    columns = int(np.clip(_CATEGORY_CELLS // len(space), *_CATEGORY_COLUMNS))
    if embedding_width(space) - numeric_width(space) <= columns:
        points, left_out = embed(space, progress), 0.0
    else:
        points, left_out = _projected(space, columns, progress)
    points -= points.mean(axis=0)
    return points, left_out


def _projected(space: Space, columns: int, progress: Progress) -> tuple[Array, float]:
    """Nyström's method, with the first landmark as the origin."""
    pairs = list(zip(space.terms, space.values))
    numbers = [values - term.origin for term, values in pairs if isinstance(term, Squared)]
    terms, values = zip(*(pair for pair in pairs if not isinstance(pair[0], Squared)))
    categories = Space(terms, values, progress, np.float64)
    shuffled = categories[np.random.default_rng(0).permutation(len(space))]
    landmarks = shuffled[shuffled.distinct_rows(columns)]

    between = full_matrix(landmarks, np.float64, progress.unmetered(), root=False)

    def dot_products(squares: Array) -> Array:
        return (squares[:, :1] + between[0] - squares) / 2

    weights, axes = np.linalg.eigh(dot_products(between))
    real = weights > 1e-10 * weights.max()
    axes = axes[:, real] / np.sqrt(weights[real])
    start = numeric_width(space)
    points, left_out = np.empty((len(space), start + axes.shape[1])), 0.0
    for rows in progress.each(row_blocks(len(space), len(landmarks))):
        squares = categories[rows].block(slice(None), other=landmarks)
        points[rows] = np.hstack([*(part[rows] for part in numbers), dot_products(squares) @ axes])
        left_out += squares[:, 0].sum() - squared_length(points[rows, start:]).sum()
    progress.info(
        "There are too many different categories and patterns of flags to hold exactly, so the "
        "rare ones count less, and the between-region share is a lower bound."
    )
    return points, max(left_out, 0.0)
