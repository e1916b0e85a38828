"""A clustering tool's run, from reading the layer to writing every output."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ... import algorithms
from ...algorithms import Progress, Result
from ...algorithms.assess.validity import judge
from ...algorithms.methods.clustering import NOISE
from ...algorithms.saved.format import to_json
from ...algorithms.saved.model import Model
from ...layers.columns import free_names
from ...ui.clusters import Clusters
from ..cluster_tool import ClusterTool
from ..run import Run

_REPORT_ROWS = 8000
_JUDGED_CLUSTERS = 200  # the largest; density methods can find many thousands


def cluster_layer(tool: ClusterTool, run: Run, progress: Progress) -> Result:
    method = getattr(algorithms, tool.name())
    frame = run.read(run.chosen_fields(), progress.part(0, 0.15))
    return algorithms.cluster(
        frame,
        run.settings,
        method,
        locations=run.locations(frame.index, progress.part(0.15, 0.18)),
        per_row=tool.per_row(run, frame.index, progress.part(0.18, 0.22)),
        progress=progress.part(0.22, 1),
        **run.options_for(method),
    )


def cluster_and_publish(tool: ClusterTool, run: Run) -> dict[str, Any]:
    outputs, name = run.destinations, run.values["field_name"]
    clustered = 0.6 if outputs.wants("REPORT") else 0.8
    result = cluster_layer(tool, run, run.progress.part(0, clustered))
    clusters = Clusters(result.prepared, result.labels, run.values["colors"], run.source.aliases)
    columns = result.columns
    if run.values["describe_field"]:
        notes = np.array([entry.note or None for entry in clusters.described_legend()], object)
        columns = columns.assign(clust_desc=notes[clusters.places])
    columns = columns.rename(columns={"cluster": name})

    # All that can be refused comes before any writing, and the input is changed last.
    texts = {}
    if outputs.wants("MODEL"):
        colours = [entry.colour for entry in clusters.entries]
        texts["MODEL"] = to_json(
            replace(Model.of(result), colours=colours, descriptions=clusters.descriptions())
        )
    if outputs.wants("REPORT"):
        texts["REPORT"] = _report(run, result, clusters, run.progress.part(clustered, 0.8))
    for output, text in texts.items():
        outputs.write_text(output, text)
    progress = run.progress.part(0.8, 1)
    if outputs.wants("CENTERS"):
        outputs.write_table("CENTERS", _centres_table(result, clusters, name), progress)
    if outputs.wants("OUTLIERS"):
        noise = result.labels.eq(NOISE).fillna(False).to_numpy(bool)
        legend = [entry for entry in clusters.legend if entry.value == NOISE]
        outputs.write_copy("OUTLIERS", columns[noise], legend, progress.unmetered(), subset=True)
    legend = clusters.described_legend() if run.values["describe_legend"] else clusters.legend
    field = outputs.write_result(columns, legend, progress)
    return {"CLUSTER_FIELD": field, **run.declared(result.figures)}


def _centres_table(result: Result, clusters: Clusters, name: str) -> pd.DataFrame:
    """The user's fields keep their names; ours give way."""
    number, size, description = free_names([name, "size", "clust_desc"], result.centers, dbf=False)
    own = pd.DataFrame({number: result.sizes.index, size: result.sizes.to_numpy()})
    table = pd.concat([own, result.centers.reset_index(drop=True)], axis=1)
    return table.assign(**{description: pd.Series(clusters.descriptions(), dtype=object)})


def _report(run: Run, result: Result, clusters: Clusters, progress: Progress) -> str:
    from ...ui.report.cluster_page import cluster_page
    from ...ui.report.method_chart import add_method_chart
    from ...ui.report.sections import add_choice
    from ..account import account_of

    figures = result.figures
    chosen = {
        name: figures[f"{name}_used"]
        for name in ("beta", "gamma", "eps")
        if f"{name}_used" in figures
    }
    if result.choice:
        chosen["clusters"] = result.choice.best
    account = account_of(run, {name: value for name, value in chosen.items() if name in run.values})
    validity = None
    if clusters.entries:
        largest = np.where(clusters.labels < _JUDGED_CLUSTERS, clusters.labels, NOISE)
        validity = judge(result.prepared.space, largest, _REPORT_ROWS, progress.part(0, 0.3))
    page = cluster_page(account, run.source, clusters, validity, progress.part(0.3, 1))
    add_method_chart(page, clusters, result.clustering.chart(), figures.get("eps_used"))
    if result.choice:
        add_choice(page, result.choice)
    return page.html()
