"""Clusters as people see them: named, coloured and described."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from ..algorithms.arrays import Array
from ..algorithms.assess.profile import Profile, Trait, profile_of
from ..algorithms.prepare.prepared import Prepared
from .describe import SHORT, describe
from .legend import Entry, legend_for
from .palette import NOISE_COLOUR


class Clusters:
    """`values` is the cluster field, a row per feature; it may come from any tool."""

    def __init__(
        self,
        prepared: Prepared,
        values: pd.Series,
        colours: Sequence[str],
        aliases: Mapping[str, str],
        profile_rows: int = 30_000,
    ) -> None:
        self.prepared, self.values, self.aliases = prepared, values, aliases
        self.profile_rows = profile_rows
        self.legend = legend_for(values, colours)
        known = pd.Index(
            [entry.value for entry in self.legend if entry.value is not None], dtype=object
        )
        codes, distinct = pd.factorize(values)
        self.places = np.append(
            known.get_indexer(pd.Index(list(distinct), dtype=object)), len(self.legend) - 1
        )[codes]
        """Per feature, its entry in the legend."""

        places = self.places[prepared.rows]
        real = [p for p in np.flatnonzero(np.bincount(places)) if self.legend[p].is_cluster]
        self.entries: list[Entry] = [self.legend[place] for place in real]
        """Those of the clusters with members in the space."""
        label_of = np.full(len(self.legend), -1)
        label_of[real] = np.arange(len(real))
        self.labels: Array = label_of[places]
        """Per row of the space, its place in `entries`, or -1."""

    @cached_property
    def profile(self) -> Profile:
        return profile_of(self.prepared.table, self.labels, self.profile_rows)

    @property
    def colours(self) -> list[str]:
        """By label, so that -1 gives that of noise."""
        return [*(entry.colour for entry in self.entries), NOISE_COLOUR]

    def title_of(self, trait: Trait) -> str:
        name = self.aliases.get(trait.field, trait.field)
        return name if trait.level is None else f"{name}: {trait.level}"

    def descriptions(self, traits: int = SHORT) -> list[str]:
        return [describe(self.profile, n, self.aliases, traits) for n in range(len(self.entries))]

    def described_legend(self) -> list[Entry]:
        notes = dict(zip((entry.value for entry in self.entries), self.descriptions()))
        return [entry._replace(note=notes.get(entry.value, "")) for entry in self.legend]
