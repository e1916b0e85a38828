"""A run of `explain`: the ranking of the fields, and rules of thumb."""

from __future__ import annotations

from typing import Any

import numpy as np

from ...algorithms.assess.filters import rank_fields
from ...ui.translation import tr, translated
from ..run import Run
from ..tool import how_to_install, installed
from .existing import existing_clusters


def explain(run: Run) -> dict[str, Any]:
    progress = run.progress
    clusters = existing_clusters(run, progress.part(0, 0.1))[1]
    prepared = clusters.prepared
    ranking = rank_fields(
        prepared.observed[prepared.usable], clusters.labels, progress.part(0.1, 0.15)
    )
    results: dict[str, Any] = {}
    rules = []
    if installed("sklearn"):
        from ...algorithms.learn.explain import explain_by_trees

        found = explain_by_trees(
            prepared.table,
            clusters.labels,
            progress=progress.part(0.15, 0.95),
            **run.options_for(explain_by_trees),
        )
        ranking["importance"] = ranking.field.map(found.importances).astype(float)
        if found.selected is not None:
            ranking["selected"] = np.isin(ranking.field, found.selected).astype(int)
            results["SELECTED_FIELDS"] = ";".join(found.selected)
        for rule in found.rules:
            text = tr(" and ").join(map(translated, rule.conditions)) or tr("always")
            rules.append((clusters.entries[rule.cluster], text, rule.features, rule.precision))
        results["RULES"] = "\n".join(
            f"{entry.name}: {text} ({count}, {right:.0%})" for entry, text, count, right in rules
        )
        results["ACCURACY"] = found.accuracy
    else:
        progress.warn(
            "Importance, field selection and rules are left out. {advice}",
            advice=how_to_install(["sklearn"]),
        )

    run.destinations.write_table("OUTPUT", ranking, progress)
    if page := run.page():
        from ...ui.report.sections import add_ranking, add_rules

        add_ranking(page, ranking)
        if rules:
            add_rules(page, rules)
        run.destinations.write_text("REPORT", page.html())
    return results
