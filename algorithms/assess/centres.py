"""The table of cluster centres, in the fields' own units."""

from __future__ import annotations

import numpy as np
import pandas as pd

from ..arrays import Array
from ..methods.clustering import Clustering
from ..prepare.prepared import Prepared
from ..table.choice import Role
from ..table.table import NUMBER_ROLES


def centres_of(prepared: Prepared, clustering: Clustering) -> pd.DataFrame:
    """A row per label: its medoid, or else the members' means with the prototype's categories.

    A method without prototypes gets the commonest categories.
    """
    table = prepared.table
    member = clustering.labels >= 0
    labels = clustering.labels[member]
    sizes = np.bincount(labels)
    categories: dict[str, Array] = {}
    if clustering.prototypes is not None and prepared.settings.location_weight < 1:
        for (role, names), values in zip(
            prepared.measure.names.items(), clustering.prototypes.values
        ):
            if role != Role.NUMERIC:
                categories.update(zip(names, values.T.astype(float)))

    centres = {}
    for name, field in table.fields.items():
        column = table.columns[name]
        if clustering.medoids is not None:
            centre = column[clustering.medoids]
        elif field.role in NUMBER_ROLES:
            centre = means_of(labels, column[member], sizes)
        else:
            centre = categories[name] if name in categories else _modes(labels, column[member])
        centres[name] = field.show(centre)
    return pd.DataFrame(centres)


def means_of(labels: Array, values: Array, sizes: Array) -> Array:
    means = np.bincount(labels, values) / sizes
    return means if np.isfinite(means).all() else np.bincount(labels, values / sizes[labels])


def _modes(labels: Array, codes: Array) -> Array:
    levels = int(codes.max(initial=0)) + 1
    cells, counts = np.unique(
        labels.astype(np.int64) * levels + codes.astype(int), return_counts=True
    )
    cells = cells[np.argsort(-counts, kind="stable")]
    return (cells[np.unique(cells // levels, return_index=True)[1]] % levels).astype(float)
