"""Clustering the fields themselves, to show which say the same thing."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import fcluster, leaves_list, linkage
from scipy.spatial.distance import squareform

from ..arrays import Array, sample_rows
from ..messages import InputError
from ..progress import SILENT, Progress
from ..table.association import overlaps
from ..table.choice import Role
from ..table.table import Table

_MOST_ROWS = 20_000
_MOST_LEVELS = 100


class Similarity(IntEnum):
    CORRELATION = 0
    COSINE = 1


@dataclass(frozen=True)
class FieldTree:
    similarities: pd.DataFrame
    """Fields × fields, in the table's order. Two numbers or flags keep their sign."""
    tree: Array
    """SciPy's average linkage on 1 − |similarity|."""
    groups: Array

    @property
    def order(self) -> Array:
        return leaves_list(self.tree)


def cluster_fields(
    table: Table,
    *,
    similarity: Similarity = Similarity.CORRELATION,
    min_similarity: float = 0.7,
    progress: Progress = SILENT,
) -> FieldTree:
    """Fields are in one group while their mean similarity is at least `min_similarity`."""
    names = list(table.fields)
    if len(names) < 2:
        raise InputError("Only the field “{field}” is left. Choose at least two.", field=names[0])
    rows = sample_rows(len(table), _MOST_ROWS)
    if len(rows) < len(table):
        progress.info("The similarities come from a sample of {count} features.", count=len(rows))
    is_type = np.isin(names, table.names(Role.TYPE))
    columns = np.array([table.columns[name][rows] for name in names], float)
    overlap, freedom = overlaps(list(zip(columns, is_type)), _MOST_LEVELS)
    matrix = np.sqrt(overlap / np.minimum.outer(freedom, freedom))

    numbers = columns[~is_type] / np.maximum(
        np.abs(columns[~is_type]).max(axis=1, keepdims=True), 1e-300
    )
    if similarity == Similarity.CORRELATION:
        numbers -= numbers.mean(axis=1, keepdims=True)
    numbers /= np.maximum(np.linalg.norm(numbers, axis=1, keepdims=True), 1e-300)
    matrix[np.ix_(~is_type, ~is_type)] = numbers @ numbers.T
    matrix = np.clip(matrix, -1, 1)
    np.fill_diagonal(matrix, 1)
    tree = linkage(squareform(1 - np.abs(matrix), checks=False), "average")
    groups = pd.factorize(fcluster(tree, 1 - min_similarity + 1e-12, "distance"))[0] + 1
    return FieldTree(pd.DataFrame(matrix, names, names), tree, groups)
