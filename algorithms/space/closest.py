"""Each row's closest among a few candidates, such as prototypes."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..arrays import Array, Rows, row_blocks
from ..progress import Progress
from .space import Space

_TIE = 1 + 1e-10  # closer than this is a tie, which the first candidate wins in any units


class Closest(NamedTuple):
    """Arrays of sets × rows."""

    candidate: Array
    at_most: Array
    """D to the closest candidate is no more than this."""
    others_at_least: Array
    """D to any other candidate is no less than this."""


def closest(space: Space, rows: Rows, candidates: Space, sets: int = 1) -> Closest:
    """The exact closest candidate for `rows`, within each of `sets` equal runs of candidates."""
    size = len(candidates) // sets
    block = candidates.block(slice(None), rows, space).reshape(sets, size, -1)

    # With a candidate's number in the last bits of its D, a plain minimum gives both. That is
    # several times faster than argmin along so short an axis.
    number_bits = (1 << (size - 1).bit_length()) - 1
    keys = block.view(np.int32)
    keys &= ~number_bits
    keys |= np.arange(size, dtype=np.int32)[:, None]
    first = keys.min(axis=1)
    index = first & number_bits
    keys -= (first + 1)[:, None, :]  # read as unsigned, the minimum wraps round to the maximum
    second = keys.view(np.uint32).min(axis=1).view(np.int32) + first + 1

    low, high = first.view(np.float32), second.view(np.float32)
    margin = space.margin(rows, high) + np.abs(high) * np.float32(number_bits * 2.0**-23)
    at_most, others_at_least = low + margin, high - margin
    if size == 1:
        return Closest(index, at_most, np.full_like(high, np.inf))

    in_set, position = np.nonzero(others_at_least <= at_most)
    if len(position):
        values = (keys[in_set, :, position] + first[in_set, position, None] + 1).view(np.float32)
        tie, rival = np.nonzero(values <= (at_most + margin)[in_set, position, None])
        numbers = position + (rows.start or 0) if isinstance(rows, slice) else rows[position]
        exact = np.full(values.shape, np.inf)
        exact[tie, rival] = space.paired(numbers[tie], in_set[tie] * size + rival, candidates)
        least = exact.min(axis=1)
        index[in_set, position] = (exact <= _TIE * least[:, None]).argmax(axis=1)
        at_most[in_set, position] = least
        others_at_least[in_set, position] = least
    return Closest(index, at_most, others_at_least)


def closest_of_all(space: Space, candidates: Space, progress: Progress) -> tuple[Array, Array]:
    """Every row's closest candidate, and its exact D to that."""
    parts = progress.each(row_blocks(len(space), max(len(candidates), 32)))
    chosen = np.hstack([closest(space, rows, candidates).candidate[0] for rows in parts])
    return chosen, space.paired(np.arange(len(space)), chosen, candidates)
