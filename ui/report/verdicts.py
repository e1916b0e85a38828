"""The parts of the report that ask whether the clusters are real, and hang together."""

from __future__ import annotations

import numpy as np
from qgis.core import QgsWkbTypes

from ...algorithms.assess.fragmentation import fragmentation
from ...algorithms.assess.validity import Validity, flat_view
from ...algorithms.progress import Progress
from ...algorithms.space.geography.adjacency import NeighbourRule
from ...layers.adjacency import read_shapes
from ...layers.source import Source
from ..clusters import Clusters
from ..translation import tr
from . import charts
from .map_image import MOST_FEATURES
from .page import MOST_SHOWN, Cell, Page, named, percent

_MOST_VERTICES = 1_000_000


def add_patches(page: Page, clusters: Clusters, source: Source, progress: Progress) -> None:
    if source.wkb_type == QgsWkbTypes.Type.NoGeometry:
        return
    ids, title = clusters.prepared.index[clusters.prepared.rows], tr("How fragmented is the map?")
    if len(ids) > MOST_FEATURES:
        page.section(
            title, tr("It is not measured past {count:,} features.").format(count=MOST_FEATURES)
        )
        return
    shapes = read_shapes(source, ids, NeighbourRule.QUEEN, progress.part(0, 0.5), _MOST_VERTICES)
    if found := fragmentation(shapes, clusters.labels, progress.part(0.5, 1)):
        advice = tr("For fewer patches, raise the weight of location, or use the Regions tool.")
        page.section(title, advice if found.patches > len(clusters.entries) else "")
        sentence = tr(
            "The {clusters} clusters form {patches:,} separate patches. {alike:.0%} of "
            "neighbouring pairs are in the same cluster, where "
            "chance would give {by_chance:.0%}."
        )
        page.text(sentence.format(clusters=len(clusters.entries), **found._asdict()))


def add_indices(page: Page, clusters: Clusters, validity: Validity) -> None:
    page.section(
        tr("Are the clusters real?"),
        tr(
            "A feature's silhouette is near 1 if it sits firmly in its cluster, near 0 if it lies "
            "between two, and negative if another cluster suits it better."
        ),
    )
    if len(clusters.entries) < 2:
        page.text(tr("With one cluster there is nothing to compare."))
        return
    indices, values, labels = validity.indices, validity.sums.silhouettes(), validity.sums.labels
    mean = indices["silhouette"]
    if mean >= 0.5:
        verdict = tr("The mean silhouette is {value:.2f}: the clusters are well separated.")
    elif mean >= 0.25:
        verdict = tr("The mean silhouette is {value:.2f}: the clusters touch or overlap.")
    else:
        verdict = tr(
            "The mean silhouette is {value:.2f}: there are no clear gaps between the clusters. "
            "They divide a continuum, which can still be a useful typology."
        )
    page.text(verdict.format(value=mean))
    if (judged := len(validity.in_group)) < len(clusters.entries):
        page.aside(tr("The indices cover the {count} largest clusters.").format(count=judged))
    if len(labels) < ((clusters.labels >= 0) & (clusters.labels < judged)).sum():
        page.aside(
            tr("The indices come from a sample of {count:,} features.").format(count=len(labels))
        )
    entries = clusters.entries[:MOST_SHOWN]
    page.image(charts.silhouettes(values, labels, [e.colour for e in entries]), tr("Silhouette"))
    means = np.bincount(labels, values) / validity.sums.sizes
    page.table(
        ["", *(named(entry, short=True) for entry in entries)],
        [
            [tr("Silhouette"), *(Cell(f"{value:.2f}", True) for value in means[:MOST_SHOWN])],
            [tr("In-group proportion"), *map(percent, validity.in_group[:MOST_SHOWN])],
        ],
        dense=True,
    )
    page.table(
        [],
        [
            [
                tr("In-group proportion"),
                percent(indices["in_group"]),
                tr("Members whose nearest look-alike is a member too"),
            ],
            [
                tr("Calinski–Harabasz"),
                indices["calinski_harabasz"],
                tr("Spread between clusters over spread within; higher is better"),
            ],
            [
                tr("Davies–Bouldin"),
                indices["davies_bouldin"],
                tr("Overlap with the most similar cluster; lower is better"),
            ],
        ],
    )


def add_flat_view(page: Page, clusters: Clusters) -> None:
    rows, places, share = flat_view(clusters.prepared.space)
    explanation = tr(
        "Each dot is one of {count:,} features, and alike ones lie close. This flat view shows "
        "{share:.0%} of the dissimilarity, so clusters can overlap here and still be apart."
    )
    page.section(tr("In two dimensions"), explanation.format(count=len(rows), share=share))
    names = [named(entry, short=True).text for entry in clusters.entries[:MOST_SHOWN]]
    page.image(
        charts.scatter(places, clusters.labels[rows], clusters.colours, names),
        tr("In two dimensions"),
    )
