"""A clustering tool's run, from reading the layer to writing every output."""

from __future__ import annotations

from typing import Any

import pandas as pd

from .. import algorithms
from ..layers.columns import free_names
from ..ui.legend import legend_for
from .cluster_tool import ClusterTool
from .run import Run


def cluster_and_publish(tool: ClusterTool, run: Run) -> dict[str, Any]:
    progress, method = run.progress, getattr(algorithms, tool.name())
    frame = run.read(run.chosen_fields(), progress.part(0, 0.1))
    per_row = tool.per_row(run, frame.index, progress.part(0.1, 0.15))
    result = algorithms.cluster(
        frame,
        run.settings,
        method,
        per_row=per_row,
        progress=progress.part(0.15, 0.8),
        **run.options_for(method),
    )
    name = run.values["field_name"]

    # The input is changed last, so that no later failure leaves it half of a run.
    if run.destinations.wants("CENTERS"):
        run.destinations.write_table("CENTERS", _centres_table(result, name), progress)
    field = run.destinations.write_result(
        result.columns.rename(columns={"cluster": name}),
        legend_for(result.labels, run.values["colors"]),
        progress.part(0.8, 1),
    )
    figures = {key.upper(): value for key, value in result.figures.items()}
    declared = {key: value for key, value in figures.items() if tool.outputDefinition(key)}
    return {"CLUSTER_FIELD": field, **declared}


def _centres_table(result: algorithms.Result, name: str) -> pd.DataFrame:
    """The user's fields keep their names; the number and the size give way."""
    own = result.sizes.reset_index()
    own.columns = free_names([name, "size"], result.centers, dbf=False)
    return pd.concat([own, result.centers.reset_index(drop=True)], axis=1)
