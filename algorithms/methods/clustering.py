"""What every method returns, and the checks that they share."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from ..arrays import Array
from ..messages import InputError, require_at_least
from ..space.space import Space

NOISE = -1


@dataclass(frozen=True)
class Clustering:
    labels: Array
    """Per row, its cluster from 0 up, or `NOISE`."""

    columns: dict[str, Array] = field(default_factory=dict)
    """Further values per row, by the name of their output field."""

    figures: dict[str, float] = field(default_factory=dict)
    """Single numbers, by the name of their Processing output in lower case."""

    prototypes: Space | None = None
    """A row per label, for methods that have them."""

    medoids: Array | None = None
    """Per label, the row that is its prototype."""

    other_partitions: dict[str, Array] = field(default_factory=dict)
    """Further labels per row, by the name of their output field."""

    chart: Callable[[], dict[str, Array]] = dict
    """Works out what the method's own chart needs, such as its `tree` or its `k_distances`."""


def numbers_by_size(labels: Array) -> Array:
    """The number that users see for each label: 1 for the largest; equals by first row."""
    _, first_rows, sizes = np.unique(labels[labels != NOISE], return_index=True, return_counts=True)
    return np.lexsort((first_rows, -sizes)).argsort() + 1


def numbered(labels: Array) -> Array:
    return np.append(numbers_by_size(labels), NOISE)[labels]


def require_distinct_rows(space: Space, clusters: int, name: str = "CLUSTERS") -> Array:
    """As many different rows as `clusters`; without them there can be no such partition."""
    require_at_least(name, clusters, 1)
    distinct = space.distinct_rows(clusters)
    if len(distinct) < clusters:
        raise InputError(
            "{name} is {clusters}, but the chosen fields have only {distinct} distinct rows. "
            "Ask for fewer clusters, or choose more fields.",
            name=name,
            clusters=clusters,
            distinct=len(distinct),
        )
    return distinct


def require_euclidean(space: Space) -> None:
    if not space.euclidean:
        raise InputError(
            "This method averages features, which needs the Euclidean, Mahalanobis or mean "
            "DISTANCE, and a BINARY_COEFFICIENT other than Kulczynski."
        )
