"""The clusters in a field of the input, for the tools that judge them."""

from __future__ import annotations

from ...algorithms import InputError, Progress
from ...algorithms.methods.clustering import NOISE
from ...algorithms.table.classes import read_classes
from ...ui.clusters import Clusters
from ...ui.legend import with_spellings
from ..run import Run

MOST_CLUSTERS = 1000


def existing_clusters(run: Run, progress: Progress) -> tuple[str, Clusters]:
    name = run.field("CLUSTER_FIELD")
    frame, prepared = run.prepare(progress, also=[name])
    values = read_classes(frame[name], progress)
    count = values[~values.isin([NOISE, str(NOISE)])].nunique()
    if not 2 <= count <= MOST_CLUSTERS:
        raise InputError(
            "CLUSTER_FIELD “{field}” has {count} clusters, but needs from {fewest} to {most}. "
            "Choose another field, or select the features of some clusters.",
            field=name,
            count=count,
            fewest=2,
            most=MOST_CLUSTERS,
        )
    clusters = Clusters(prepared, values, run.values.get("colors", ()), run.source.aliases)
    if not clusters.entries:
        raise InputError("No feature with a cluster in “{field}” has enough values.", field=name)
    clusters.legend = with_spellings(clusters.legend, values, frame[name])
    return name, clusters
