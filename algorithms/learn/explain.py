"""What trees can tell about a partition."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Array, sample_of_members
from ..progress import SILENT, Progress
from ..table.table import Table
from .design import design_of
from .forest import Forest, select_fields
from .rules import Rule, rules_for

_MOST_ROWS = 5000
_TREES = 100


@dataclass(frozen=True)
class Explanation:
    accuracy: float
    importances: pd.Series
    selected: list[str] | None
    rules: list[Rule]


def explain_by_trees(
    table: Table,
    labels: Array,
    *,
    select: bool = True,
    max_depth: int = 4,
    seed: int = 0,
    progress: Progress = SILENT,
) -> Explanation:
    """`labels` run from 0 with none skipped, and -1 for the rows to leave out."""
    rows = sample_of_members(labels, _MOST_ROWS)
    if len(rows) < (labels >= 0).sum():
        progress.info("It learns from a sample of {count} features.", count=len(rows))
    table, classes = table[np.isin(np.arange(len(table)), rows)], labels[rows]
    design = design_of(table, progress)
    forest = Forest(design, classes, _TREES, seed, progress.part(0, 0.1))
    progress.info("Out-of-bag accuracy: {accuracy:.1%}.", accuracy=(accuracy := forest.accuracy()))
    importances = forest.importances(progress.part(0.1, 0.3))
    ranked = importances.sort_values(ascending=False, kind="stable").index.tolist()
    selected = (
        select_fields(design, classes, ranked, seed, progress.part(0.3, 1)) if select else None
    )
    return Explanation(
        accuracy, importances, selected, rules_for(table, design, classes, max_depth, seed)
    )
