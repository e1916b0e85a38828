"""Links between rows, as an array of pairs."""

from __future__ import annotations

import numpy as np
import pandas as pd
from scipy import sparse

from ...arrays import Array


def distinct_links(*links: Array) -> Array:
    """Each pair of different rows once, the lower row first, in ascending order."""
    first, second = np.concatenate(links).astype(np.int64).T
    keys = (np.minimum(first, second) << 32 | np.maximum(first, second))[first != second]
    keys = np.sort(pd.unique(keys))
    return np.column_stack([keys >> 32, keys & 0xFFFFFFFF])


def incidence(things: Array, rows: Array) -> sparse.csr_matrix:
    """True where a thing belongs to a row."""
    shape = things.max(initial=0) + 1, rows.max(initial=0) + 1
    return sparse.csr_matrix((np.ones(len(rows), bool), (things, rows)), shape=shape)


def sharing(things: Array, rows: Array) -> Array:
    """Links between the rows that have a thing in common."""
    belongs = incidence(things, rows)
    return np.column_stack(sparse.triu(belongs.T @ belongs, 1).nonzero())
