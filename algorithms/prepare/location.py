"""Which rows are on the map, and location as one more term of the dissimilarity."""

from __future__ import annotations

import numpy as np

from ..arrays import Array
from ..messages import InputError
from ..progress import Progress
from ..space.geography.outlines import Shapes, on_map
from ..space.space import Space
from ..space.terms import Squared
from .balance import mean_dissimilarity


def located_rows(locations: Array | None, shapes: Shapes | None, progress: Progress) -> Array:
    """A mask of the rows on the map: by the `shapes` of a method that has them, or `locations`."""
    if shapes is not None:
        located = on_map(shapes)
        if not located.any():
            raise InputError(
                "Regions need a map, but none of the {count} features of INPUT has a geometry. "
                "Join the table to a layer that has one, or use K-prototypes.",
                count=len(shapes),
            )
    elif locations is None or not (located := on_map(locations)).any():
        raise InputError(
            "LOCATION_WEIGHT needs features with geometry, and the input has none. Set it to 0."
        )
    if not located.all():
        progress.warn(
            "{count} features have no geometry and get no cluster.", count=int((~located).sum())
        )
    return located


def with_location(space: Space, locations: Array, weight: float, progress: Progress) -> Space:
    """Location carries `weight` of the mean D. The other terms stay as they are, or go at 1."""
    term = Squared(np.zeros(locations.shape[1]))
    centred = locations - locations.mean(axis=0)
    if (locations == locations[0]).all():
        raise InputError(
            "All features are at one place, so LOCATION_WEIGHT cannot apply. Set it to 0."
        )
    fields = sum(mean_dissimilarity(*pair) for pair in zip(space.terms, space.values))
    share = 1.0 if weight == 1 else weight / (1 - weight)
    values = centred * np.sqrt(share * fields / mean_dissimilarity(term, centred))
    if weight == 1:
        return Space([term], [values], progress)
    return Space([*space.terms, term], [*space.values, values], progress)
