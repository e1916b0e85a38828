"""The parts of the reports that judge a choice rather than show a partition."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from ...algorithms.arrays import Array
from ...algorithms.assess.choose import Choice
from ...algorithms.assess.fieldtree import FieldTree
from ..figures import shade
from ..legend import Entry
from ..translation import tr, translated
from . import charts
from .page import MOST_SHOWN, Cell, Page, cell, named, percent


def add_choice(page: Page, choice: Choice) -> None:
    page.section(
        tr("How many clusters?"),
        tr(
            "The silhouette decides, but it often favours 2. "
            "Look at the runners-up, and at the other indices."
        ),
    )
    for message in choice.findings():
        page.text(translated(message))
    if not choice.clear:
        page.warning(translated(choice.caution()))
    titles = {
        "silhouette": tr("Silhouette") + " ↑",
        "calinski_harabasz": tr("Calinski–Harabasz") + " ↑",
        "in_group": tr("In-group proportion") + " ↑",
        "davies_bouldin": tr("Davies–Bouldin") + " ↓",
        "cost": tr("Cost"),
        "stability": tr("Stability") + " ↑",
    }
    table = choice.table[[name for name in titles if name in choice.table]].rename(columns=titles)
    series = {title: values.to_numpy() for title, values in table.items()}
    page.image(charts.curves(table.index.to_numpy(), series, choice.best), tr("How many clusters?"))
    rows = (
        [cell(value, shade(0.5 / rank if rank <= 4 else 0)) for value in (k, rank, *values)]
        for (k, *values), rank in zip(table.itertuples(), choice.table["rank"])
    )
    page.table(["k", tr("Place"), *table], rows)


def add_sweep(page: Page, grid: pd.DataFrame, features: int, clusters: int) -> None:
    for column, total, title in [
        ("features", features, tr("Features that change cluster")),
        ("clusters", clusters, tr("Clusters that change by over a tenth")),
    ]:
        page.section(title, tr("Of {count:,}. Rows are β and columns γ.").format(count=total))
        table = grid.astype({column: float}).pivot(index="beta", columns="gamma", values=column)
        rows = (
            [beta, *(cell(n if np.isnan(n) else int(n), shade(n / total * 1.5)) for n in counts)]
            for beta, *counts in table.itertuples()
        )
        page.table(["β \\ γ", *table.columns], rows)


def add_agreement(
    page: Page,
    field: str,
    figures: Mapping[str, float],
    table: Array,
    entries: Sequence[Entry],
    classes: Sequence[str],
) -> None:
    page.section(
        tr("Agreement with {field}").format(field=field),
        tr("ARI and NMI are 1 for the same partition. ARI is 0 for chance agreement."),
    )
    page.table(
        [],
        [
            ["ARI", figures["ari"]],
            ["NMI", figures["nmi"]],
            [tr("Matched accuracy"), percent(figures["accuracy"])],
        ],
    )
    rows = (
        [named(entry), *(cell(n, shade(n / max(counts.sum(), 1))) for n in counts[:MOST_SHOWN])]
        for entry, counts in zip(entries[:MOST_SHOWN], table)
    )
    page.table(["", *classes[:MOST_SHOWN]], rows, dense=True)


def add_ranking(page: Page, ranking: pd.DataFrame) -> None:
    page.section(
        tr("Which fields set the clusters apart?"),
        tr(
            "The effect runs from 0 to 1: η for numbers, Cramér's V for categories. If the "
            "clusters were made from these fields, the p-values flatter them. Importance is "
            "the rise in a "
            "random forest's error when the field is shuffled."
        ),
    )
    header = [tr("Field"), tr("Effect"), tr("Test"), tr("Statistic"), "p"]
    rows = [
        [r.field, cell(r.effect, shade(r.effect)), r.test, r.statistic, r.p_value]
        for r in ranking.itertuples()
    ]
    for name, title in (("importance", tr("Importance")), ("selected", tr("Selected"))):
        if name in ranking:
            header.append(title)
            for row, value in zip(rows, ranking[name]):
                strength = value / (ranking[name].max() or 1)
                row.append(
                    Cell("✓" * value)
                    if name == "selected"
                    else Cell(f"{value:.3f}", True, shade=shade(strength))
                )
    page.table(header, rows)


def add_rules(page: Page, rules: Sequence[tuple[Entry, str, int, float]]) -> None:
    page.section(
        tr("Rules of thumb"),
        tr("From a shallow decision tree. Each feature meets exactly one rule."),
    )
    rows = ([named(entry), text, count, percent(right)] for entry, text, count, right in rules)
    page.table([tr("Cluster"), tr("If"), tr("Features"), tr("Correct")], rows)


def add_field_tree(page: Page, fields: FieldTree, min_similarity: float) -> None:
    names = list(fields.similarities)
    page.section(
        tr("Dendrogram"), tr("Fields that join left of the dashed line say much the same.")
    )
    page.image(charts.field_tree(fields.tree, names, 1 - min_similarity), tr("Dendrogram"))
    page.section(tr("Similarity"), tr("In hundredths. Columns are numbered like the rows."))
    matrix = fields.similarities.iloc[fields.order, fields.order]
    rows = (
        [f"{number}. {name}", *(cell(round(100 * value), shade(value)) for value in values)]
        for number, (name, values) in enumerate(zip(matrix.index, matrix.to_numpy()), start=1)
    )
    page.table(["", *range(1, len(names) + 1)], rows, dense=True)
