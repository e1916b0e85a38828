"""Small helpers for working through rows in pieces and samples."""

from __future__ import annotations

from functools import lru_cache
from typing import Any, Union

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Rows = Union[slice, Array]

ALL = slice(None)
BLOCK_CELLS = 1 << 18  # 1 MB of float32: stays in the cache between passes
_FEWEST_PER_LABEL = 10


def chunks(count: int, size: int) -> list[slice]:
    """Consecutive slices of at most `size` items that cover `count` items."""
    size = max(size, 1)
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def row_blocks(count: int, width: int) -> list[slice]:
    """Slices of rows such that rows × `width` cells make about one block."""
    return chunks(count, BLOCK_CELLS // max(width, 1))


def sample_rows(count: int, size: int) -> Array:
    """At most `size` row numbers in order: random, but the same on every call."""
    return np.arange(count) if count <= size else _drawn(count, size).copy()


@lru_cache(maxsize=4)  # each field of a table asks for the same rows
def _drawn(count: int, size: int) -> Array:
    return np.sort(np.random.default_rng(0).choice(count, size, replace=False))


def sample_of_members(labels: Array, size: int) -> Array:
    """In order, about `size` rows that have a label from 0, among them a few of even the rarest."""
    members = np.flatnonzero(labels >= 0)
    own, drawn = labels[members], np.zeros(len(members), bool)
    drawn[sample_rows(len(members), size)] = True
    sizes = np.bincount(own)
    too_few = np.bincount(own[drawn], minlength=len(sizes)) < np.minimum(sizes, _FEWEST_PER_LABEL)
    spare = np.random.default_rng(0).permutation(np.flatnonzero(too_few[own]))
    spare = spare[np.argsort(own[spare], kind="stable")]
    place = np.arange(len(spare)) - np.searchsorted(own[spare], own[spare])
    drawn[spare[place < _FEWEST_PER_LABEL]] = True
    return members[drawn]


def commonest_codes(codes: Array, most: int) -> Array:
    """Up to `most` of the whole numbers in `codes`, the most frequent first."""
    uses = np.bincount(codes.astype(int))
    return np.argsort(-uses, kind="stable")[: min(most, int(np.count_nonzero(uses)))]


def smallest_per_row(block: Array, count: int) -> Array:
    """The columns of each row's `count` smallest values, smallest first. Spoils `block`."""
    if count > 24:
        columns = np.argpartition(block, count - 1, axis=1)[:, :count]
        order = np.take_along_axis(block, columns, axis=1).argsort(axis=1, kind="stable")
        return np.take_along_axis(columns, order, axis=1)
    # argmin is vectorised, so a few passes beat one partition.
    rows = np.arange(len(block))
    columns = np.empty((len(block), count), np.intp)
    for place in range(count):
        columns[:, place] = block.argmin(axis=1)
        block[rows, columns[:, place]] = np.inf
    return columns
