"""The report that explains a partition."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping

import numpy as np
import pandas as pd
from qgis.core import QgsWkbTypes

from ...algorithms.arrays import Array
from ...algorithms.assess.fragmentation import fragmentation
from ...algorithms.assess.validity import Validity, flat_view
from ...algorithms.progress import Progress
from ...algorithms.space.geography.adjacency import Neighbours
from ...layers.adjacency import read_shapes
from ...layers.names import feature_names
from ...layers.source import Source
from ..clusters import Clusters
from ..describe import FULL
from ..figures import shade, shown_values
from ..legend import Entry
from ..palette import NOISE_COLOUR
from ..translation import tr
from . import charts
from .map_image import MOST_FEATURES, map_image
from .page import Account, Cell, Page, percent

MOST_SHOWN = 60
"""Clusters beyond these, the smallest ones, are only counted."""

_LEVELS_PER_FIELD = 12
_MOST_VERTICES = 1_000_000


def named(entry: Entry, short: bool = False) -> Cell:
    return Cell(str(entry.value)[:16] if short else entry.name, swatch=entry.colour)


def cluster_page(
    account: Account,
    source: Source,
    clusters: Clusters,
    validity: Validity | None,
    progress: Progress,
) -> Page:
    """Without `validity` there are no clusters to explain."""
    title = tr("{layer}: {clusters} clusters of {count:,} features")
    page = Page(
        title.format(
            layer=account.layer, clusters=len(clusters.entries), count=len(clusters.values)
        ),
        account,
    )
    places = pd.Series(clusters.places, clusters.values.index)
    if image := map_image(source, places, clusters.legend, progress.part(0, 0.7)):
        page.image(image, tr("Map of the clusters"))
        if len(places) > MOST_FEATURES:
            page.aside(
                tr("The map shows a sample of {count:,} features.").format(count=MOST_FEATURES)
            )
    _sentences(page, clusters)
    if validity is not None:
        _profiles(page, clusters)
        _typical(page, clusters, validity, source)
        _patches(page, clusters, source, progress.part(0.7, 0.8))
        _quality(page, clusters, validity)
        progress.reach(0.9)
        _view(page, clusters)
    return page


def _sentences(page: Page, clusters: Clusters) -> None:
    sentence, rows = tr("{count:,} features: {traits}."), []
    for entry, traits in zip(clusters.entries[:MOST_SHOWN], clusters.descriptions(FULL)):
        rows.append([named(entry), sentence.format(count=entry.size, traits=traits)])
    for entry in clusters.legend:
        if not entry.is_cluster:
            traits = (
                tr("too few values, or no cluster given")
                if entry.value is None
                else tr("unlike any cluster")
            )
            rows.append([named(entry), sentence.format(count=entry.size, traits=traits)])
    page.table([], rows)
    if (hidden := len(clusters.entries) - MOST_SHOWN) > 0:
        page.aside(
            tr("{count} further clusters are on the map, but not in the tables.").format(
                count=hidden
            )
        )


def _profiles(page: Page, clusters: Clusters) -> None:
    page.section(
        tr("Profiles"),
        tr(
            "Means in the fields' own units, and shares of features for flags and categories. "
            "Orange is above the whole layer and blue below; full colour is two standard "
            "deviations."
        ),
    )
    if clusters.profile.sampled:
        page.aside(tr("These come from a sample of the features."))
    shown, rows = range(min(len(clusters.entries), MOST_SHOWN)), []
    levels: Counter[str] = Counter()
    for trait in clusters.profile.traits:
        levels[trait.field] += 1
        if levels[trait.field] <= _LEVELS_PER_FIELD:
            values = shown_values(trait)
            cells = [Cell(values[n], True, shade=shade(trait.scores[n] / 2)) for n in shown]
            rows.append([clusters.title_of(trait), Cell(values[-1], True), *cells])
    header = [tr("Field"), tr("All"), *(named(clusters.entries[n], short=True) for n in shown)]
    page.table(header, rows, dense=True)


def _typical(page: Page, clusters: Clusters, validity: Validity, source: Source) -> None:
    page.section(tr("Typical features"), tr("Those closest to the other members of their cluster."))
    entries, ids = clusters.entries[:MOST_SHOWN], clusters.prepared.index[clusters.prepared.rows]
    typical = [ids[validity.typical_rows(number, 4)].tolist() for number in range(len(entries))]
    names = feature_names(
        source, [id_ for some in typical for id_ in some], list(clusters.prepared.observed.fields)
    )
    page.table(
        [],
        [
            [named(e), tr("; ").join(names[id_] for id_ in some)]
            for e, some in zip(entries, typical)
        ],
    )


def _patches(page: Page, clusters: Clusters, source: Source, progress: Progress) -> None:
    if source.wkb_type == QgsWkbTypes.Type.NoGeometry:
        return
    ids, title = clusters.prepared.index[clusters.prepared.rows], tr("How fragmented is the map?")
    if len(ids) > MOST_FEATURES:
        page.section(
            title, tr("It is not measured past {count:,} features.").format(count=MOST_FEATURES)
        )
        return
    shapes = read_shapes(source, ids, Neighbours.QUEEN, progress.part(0, 0.5), _MOST_VERTICES)
    if found := fragmentation(shapes, clusters.labels, progress.part(0.5, 1)):
        page.section(
            title, tr("For fewer patches, raise the weight of location, or use the Regions tool.")
        )
        sentence = tr(
            "The {clusters} clusters form {patches:,} separate patches. {alike:.0%} of "
            "neighbouring pairs are in the same cluster, where "
            "chance would give {by_chance:.0%}."
        )
        page.text(sentence.format(clusters=len(clusters.entries), **found._asdict()))


def _quality(page: Page, clusters: Clusters, validity: Validity) -> None:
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
    if len(labels) < (clusters.labels >= 0).sum():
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


def _view(page: Page, clusters: Clusters) -> None:
    rows, places, share = flat_view(clusters.prepared.space)
    explanation = tr(
        "Each dot is one of {count:,} features, and alike ones lie close. This flat view shows "
        "{share:.0%} of the dissimilarity, so clusters can overlap here and still be apart."
    )
    page.section(tr("In two dimensions"), explanation.format(count=len(rows), share=share))
    names = [named(entry, short=True).text for entry in clusters.entries[:MOST_SHOWN]]
    page.image(
        charts.scatter(places, clusters.labels[rows], _colours(clusters), names),
        tr("In two dimensions"),
    )


def add_method_chart(
    page: Page, clusters: Clusters, chart: Mapping[str, Array], eps: float | None
) -> None:
    if len(chart.get("tree", ())):
        title, about = (
            tr("Dendrogram"),
            tr("The top of the tree. A long stem marks a group that stands apart."),
        )
        image = charts.tree(
            chart["tree"], clusters.labels[chart["leaves"]], _colours(clusters)[:-1]
        )
    elif "reachability" in chart:
        title, about = (
            tr("Reachability"),
            tr("Each valley is a dense group; the deeper, the denser."),
        )
        labels = clusters.labels[chart["ordering"]]
        image = charts.reachability(chart["reachability"], labels, _colours(clusters), eps)
    elif "k_distances" in chart:
        title = tr("k-distance")
        about = tr(
            "How far each feature must reach to have enough neighbours. A good ε is at the knee."
        )
        image = charts.k_distances(chart["k_distances"], eps)
    else:
        return
    page.section(title, about)
    page.image(image, title)


def _colours(clusters: Clusters) -> list[str]:
    return [*(entry.colour for entry in clusters.entries), NOISE_COLOUR]
