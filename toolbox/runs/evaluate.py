"""A run of `evaluate`: the indices, each feature's silhouette and the report."""

from __future__ import annotations

from typing import Any

import pandas as pd

from ...algorithms import InputError
from ...algorithms.assess.agreement import agreement, cross_table
from ...algorithms.assess.validity import judge
from ...algorithms.table.classes import read_classes
from ..run import Run
from .existing import MOST_CLUSTERS, existing_clusters


def evaluate(run: Run) -> dict[str, Any]:
    progress, reference = run.progress, run.field("REFERENCE_FIELD")
    name, clusters = existing_clusters(run, progress.part(0, 0.15))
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
        if not 0 < len(names) <= 10 * MOST_CLUSTERS:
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
        from ...ui.report.cluster_page import cluster_page
        from ...ui.report.sections import add_agreement
        from ..account import account_of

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
