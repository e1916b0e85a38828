"""Ranking fields one at a time by how much they differ between clusters."""

from __future__ import annotations

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import chdtrc, fdtrc

from ..arrays import Array
from ..progress import Progress
from ..table.table import NUMBER_ROLES, Table


def rank_fields(table: Table, labels: Array, progress: Progress) -> pd.DataFrame:
    """By effect size: the correlation ratio η or Cramér's V, both from 0 to 1.

    Gaps and the rows labelled -1 are left out. The clusters were made from these fields, so the
    p-values flatter them.
    """
    rows = []
    for name in progress.each(list(table.fields)):
        known = (labels >= 0) & ~np.isnan(table.columns[name])
        groups, column = pd.factorize(labels[known], sort=True)[0], table.columns[name][known]
        role = table.fields[name].role
        if not len(column) or groups.max() == 0 or column.min() == column.max():
            test = ("", np.nan, np.nan, 0.0)
        else:
            test = (
                _variance(groups, column) if role in NUMBER_ROLES else _chi_square(groups, column)
            )
        rows.append((name, role.value, *test))
    ranking = pd.DataFrame(
        rows, columns=["field", "role", "test", "statistic", "p_value", "effect"]
    )
    return ranking.sort_values("effect", ascending=False, kind="stable", ignore_index=True)


def _variance(groups: Array, values: Array) -> tuple[str, float, float, float]:
    values = values / np.abs(values).max()
    values -= values.mean()
    sizes = np.bincount(groups)
    means = np.bincount(groups, values) / sizes
    between, within = sizes @ means**2, ((values - means[groups]) ** 2).sum()
    freedom = len(sizes) - 1, len(values) - len(sizes)
    ratio = between * freedom[1] / (within * freedom[0]) if within else np.inf
    chance, effect = fdtrc(*freedom, ratio), np.sqrt(between / (between + within))
    if len(sizes) == 2:  # Student's t is the signed root of F
        return "t-test", np.copysign(np.sqrt(ratio), means[0] - means[1]), chance, effect
    return "ANOVA", ratio, chance, effect


def _chi_square(groups: Array, codes: Array) -> tuple[str, float, float, float]:
    levels = pd.factorize(codes)[0]
    cells = sparse.csr_matrix((np.ones(len(groups)), (groups, levels))).tocoo()
    expected = np.bincount(groups)[cells.row] / len(groups) * np.bincount(levels)[cells.col]
    statistic = max((cells.data**2 / expected).sum() - len(groups), 0)
    freedom = np.array(cells.shape) - 1
    effect = np.sqrt(statistic / len(groups) / freedom.min())
    return "chi-square", statistic, chdtrc(freedom.prod(), statistic), effect
