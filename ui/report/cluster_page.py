"""The report that explains a partition."""

from __future__ import annotations

from collections import Counter

import pandas as pd

from ...algorithms.assess.validity import Validity
from ...algorithms.progress import Progress
from ...layers.names import feature_names
from ...layers.source import Source
from ..clusters import Clusters
from ..describe import FULL
from ..figures import shade, shown_values
from ..translation import tr
from .map_image import MOST_FEATURES, map_image
from .page import MOST_SHOWN, Account, Cell, Page, named
from .verdicts import add_flat_view, add_indices, add_patches

_LEVELS_PER_FIELD = 12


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
        add_patches(page, clusters, source, progress.part(0.7, 0.8))
        add_indices(page, clusters, validity)
        progress.reach(0.9)
        add_flat_view(page, clusters)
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
