"""How much fields of any kind say about each other."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..arrays import Array, commonest_codes


def overlaps(fields: Sequence[tuple[Array, bool]], most_levels: int) -> tuple[Array, Array]:
    """For (column, is a type field): the pairs' overlaps, and each one's degrees of freedom.

    The overlap of two fields' orthonormal bases is r² for two numbers, η² for a number and a
    type, and χ² / n for two types. A type's levels beyond the `most_levels` commonest are pooled.
    """
    bases = [
        _type_basis(column, most_levels) if is_type else _unit(column) for column, is_type in fields
    ]
    freedom = np.array([len(basis) for basis in bases])
    starts, stacked = np.cumsum(freedom) - freedom, np.vstack(bases)
    squares = (stacked @ stacked.T) ** 2
    return np.add.reduceat(np.add.reduceat(squares, starts), starts, axis=1), freedom


def _unit(column: Array) -> Array:
    scaled = column / (float(np.abs(column).max()) or 1.0)
    centred = scaled - scaled.mean()
    return centred[None] / (np.linalg.norm(centred) or 1.0)


def _type_basis(codes: Array, most_levels: int) -> Array:
    common = commonest_codes(codes, most_levels + 1)[:-1]  # the last follows from the others
    if not len(common):
        return np.zeros((1, len(codes)))
    dummies = (codes == common[:, None]).astype(float)
    dummies -= dummies.mean(axis=1, keepdims=True)
    return np.linalg.inv(np.linalg.cholesky(dummies @ dummies.T)) @ dummies
