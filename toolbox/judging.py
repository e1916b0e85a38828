"""The runs of the tools that start from an existing cluster field."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from ..algorithms import InputError, Progress
from ..algorithms.assess.agreement import agreement, cross_table
from ..algorithms.assess.filters import rank_fields
from ..algorithms.assess.validity import judge
from ..algorithms.methods.clustering import NOISE
from ..algorithms.table.classes import read_classes
from ..ui.clusters import Clusters
from ..ui.translation import tr, translated
from .run import Run
from .tool import how_to_install, installed

_MOST_CLUSTERS = 1000


def _clusters(run: Run, progress: Progress, fewest: int) -> tuple[str, Clusters]:
    name = run.field("CLUSTER_FIELD")
    frame, prepared = run.prepare(progress, also=[name])
    values = read_classes(frame[name], progress)
    if (
        not fewest
        <= (count := values[~values.isin([NOISE, str(NOISE)])].nunique())
        <= _MOST_CLUSTERS
    ):
        raise InputError(
            "CLUSTER_FIELD “{field}” has {count} clusters, but needs from {fewest} to {most}.",
            field=name,
            count=count,
            fewest=fewest,
            most=_MOST_CLUSTERS,
        )
    clusters = Clusters(prepared, values, run.values.get("colors", ()), run.source.aliases)
    if not clusters.entries:
        raise InputError("No feature with a cluster in “{field}” has enough values.", field=name)
    return name, clusters


def evaluate(run: Run) -> dict[str, Any]:
    progress, reference = run.progress, run.field("REFERENCE_FIELD")
    name, clusters = _clusters(run, progress.part(0, 0.15), fewest=2)
    prepared = clusters.prepared
    figures: dict[str, Any] = {
        "cluster_count": len(clusters.entries),
        "noise_count": sum(
            e.size for e in clusters.legend if e.value is not None and not e.is_cluster
        ),
    }
    if reference:  # noise counts as one more cluster here
        classes = read_classes(run.read([reference], progress.part(0.15, 0.2))[reference], progress)
        both = (classes.notna() & clusters.values.notna()).to_numpy()
        codes, names = pd.factorize(classes[both], sort=True)
        if not 0 < len(names) <= 10 * _MOST_CLUSTERS:
            raise InputError(
                "REFERENCE_FIELD “{field}” has {count} classes among the clustered features.",
                field=reference,
                count=len(names),
            )
        table = cross_table(clusters.places[both], codes)
        figures.update(agreement(table))
        progress.info("ARI {ari:.3f}, NMI {nmi:.3f}, matched accuracy {accuracy:.1%}.", **figures)

    validity = judge(
        prepared.space, clusters.labels, run.values["sample_size"], progress.part(0.2, 0.6)
    )
    if len(validity.rows) < (clusters.labels >= 0).sum():
        progress.warn(
            "Only a sample of {count} features gets a silhouette. Raise SAMPLE_SIZE for more.",
            count=len(validity.rows),
        )
    figures.update(validity.indices)
    progress.info(
        "Mean silhouette {silhouette:.3f}, with {noise_count} noise features left out.", **figures
    )
    if run.destinations.wants("REPORT"):
        from ..ui.report.cluster_page import cluster_page
        from ..ui.report.sections import add_agreement
        from .account import account_of

        page = cluster_page(
            account_of(run), run.source, clusters, validity, progress.part(0.6, 0.8)
        )
        if reference:
            add_agreement(page, reference, figures, table, clusters.legend, list(map(str, names)))
        run.destinations.write_text("REPORT", page.html())
    if run.destinations.wants("OUTPUT"):
        columns = prepared.spread_out(
            validity.sums.silhouettes(), prepared.rows[validity.rows]
        ).to_frame("clust_sil")
        run.destinations.write_copy(
            "OUTPUT", columns, clusters.described_legend(), progress.part(0.8, 1), name
        )
    return run.declared(figures)


def explain(run: Run) -> dict[str, Any]:
    progress = run.progress
    clusters = _clusters(run, progress.part(0, 0.1), fewest=2)[1]
    prepared = clusters.prepared
    ranking = rank_fields(
        prepared.observed[prepared.usable], clusters.labels, progress.part(0.1, 0.15)
    )
    results: dict[str, Any] = {}
    rules = []
    if installed("sklearn"):
        from ..algorithms.learn.explain import explain_by_trees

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
        from ..ui.report.sections import add_ranking, add_rules

        add_ranking(page, ranking)
        if rules:
            add_rules(page, rules)
        run.destinations.write_text("REPORT", page.html())
    return results
