"""What each cluster is called and which colour it has, on the map and in charts alike."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from qgis.PyQt.QtGui import QColor

from ..algorithms.arrays import Array
from ..algorithms.assess.agreement import best_matching, cross_table
from ..algorithms.messages import InputError
from ..algorithms.methods.clustering import NOISE
from .palette import NOISE_COLOUR, NULL_COLOUR, palette
from .translation import tr


class Entry(NamedTuple):
    value: Any
    """The field's value; None stands for NULL."""
    name: str
    size: int
    colour: str
    note: str = ""
    spellings: tuple[Any, ...] = ()
    """How the field has the value, where that may differ from `value`."""

    @property
    def is_cluster(self) -> bool:
        return self.value not in (None, NOISE, str(NOISE))


def parse_colours(texts: Sequence[str]) -> list[str]:
    """An empty text keeps that cluster's usual colour."""
    for text in texts:
        if text and not QColor(text).isValid():
            raise InputError(
                "COLORS has “{value}”, which is not a colour. Write them like #1b9e77; orange.",
                value=text,
            )
    return [text and QColor(text).name() for text in texts]


def legend_for(
    labels: pd.Series, colours: Sequence[str] = (), notes: Mapping[Any, str] | None = None
) -> list[Entry]:
    """Clusters in order, then noise, then NULL. Cluster n always has the n-th colour."""
    # As Python's own values: QGIS takes a NumPy number for an object that equals no cell.
    sizes = {
        value.item() if isinstance(value, np.generic) else value: int(size)
        for value, size in labels.value_counts().items()
    }
    sizes = {int(v) if isinstance(v, float) and v.is_integer() else v: n for v, n in sizes.items()}
    noise = [value for value in sizes if value in (NOISE, str(NOISE))]
    values = sorted(sizes.keys() - noise, key=_natural)
    numbers = [_natural(value)[0] for value in values]
    by_number = len({n for n in numbers if 1 <= n <= 10_000 and n % 1 == 0}) == len(numbers)
    places = [int(number) - 1 for number in numbers] if by_number else range(len(values))

    usual = palette(max(places, default=0) + 1 + len(colours))
    spare = cycle([colour for colour in reversed(usual) if colour not in colours] or usual)
    entries = []
    for value, number, place in zip(values, numbers, places):
        own = colours[place] if place < len(colours) else ""
        colour = own or (next(spare) if usual[place] in colours else usual[place])
        name = str(value) if number == float("inf") else tr("Cluster {number}").format(number=value)
        entries.append(Entry(value, name, sizes[value], colour, (notes or {}).get(value, "")))
    entries += [Entry(value, tr("Noise"), sizes[value], NOISE_COLOUR) for value in noise]
    if gaps := int(labels.isna().sum()):
        entries.append(Entry(None, tr("Not clustered"), gaps, NULL_COLOUR))
    return entries


def with_spellings(legend: Sequence[Entry], classes: pd.Series, cells: pd.Series) -> list[Entry]:
    """For a field of the user's, whose text `cells` were read as `classes`."""
    if pd.api.types.is_numeric_dtype(cells):
        return list(legend)
    first = ~cells.duplicated()
    spellings = cells[first].groupby(classes[first]).agg(tuple).to_dict()
    return [entry._replace(spellings=spellings.get(entry.value, ())) for entry in legend]


def inherited_colours(earlier: Array, colours: Sequence[str], numbers: Array) -> list[str]:
    """Colours for clusters 1, 2…: each takes that of the earlier cluster that it shares most with.

    Both arrays have a cluster number per feature, and 0 or less for none.
    """
    shared = cross_table(np.maximum(numbers, 0), np.maximum(earlier, 0))[1:, 1:]
    heirs = {new: colours[old] for new, old in zip(*best_matching(shared)) if shared[new, old]}
    usual = palette(len(shared) + len(colours))
    spare = cycle([colour for colour in usual if colour not in heirs.values()] or usual)
    return [heirs.get(cluster) or next(spare) for cluster in range(len(shared))]


def _natural(value: Any) -> tuple[float, str]:
    """Numbers in order, also where they are stored as text; then other text."""
    number = not isinstance(value, str) or value.isdecimal()
    return (float(value) if number else float("inf")), str(value)
