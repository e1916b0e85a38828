"""How far two partitions of the same rows agree. Labels run from 0."""

from __future__ import annotations

import numpy as np

from ..arrays import Array


def cross_table(first: Array, second: Array) -> Array:
    width = int(second.max()) + 1
    cells = np.bincount(
        first.astype(np.int64) * width + second, minlength=(first.max() + 1) * width
    )
    return cells.reshape(-1, width)


def adjusted_rand_index(table: Array) -> float:
    def pairs(counts: Array) -> float:
        return float((counts * (counts - 1.0)).sum() / 2)

    first, second = pairs(table.sum(axis=1)), pairs(table.sum(axis=0))
    expected = first * second / (pairs(table.sum()) or 1)
    room = (first + second) / 2 - expected
    return (pairs(table) - expected) / room if room else 1.0


def normalised_mutual_information(table: Array) -> float:
    def entropy(counts: Array) -> float:
        shares = counts[counts > 0] / table.sum()
        return float(-shares @ np.log(shares))

    both = entropy(table.sum(axis=1)) + entropy(table.sum(axis=0))
    return 2 * (both - entropy(table)) / both if both else 1.0


def best_matching(table: Array) -> tuple[Array, Array]:
    """The rows and columns that, paired one to one, share the most features (Hungarian method)."""
    from scipy.optimize import linear_sum_assignment  # slow to import

    return linear_sum_assignment(table, maximize=True)


def agreement(table: Array) -> dict[str, float]:
    return {
        "ari": adjusted_rand_index(table),
        "nmi": normalised_mutual_information(table),
        "accuracy": float(table[best_matching(table)].sum() / table.sum()),
    }
