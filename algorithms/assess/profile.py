"""What sets each cluster apart from the whole table."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Array, commonest_codes, sample_of_members
from ..table.choice import Role
from ..table.scaling import Scaling, fit_scale
from ..table.table import NUMBER_ROLES, Table
from .centres import means_of

_MOST_LEVELS = 40
_NOTABLE = 0.4  # standard deviations


@dataclass(frozen=True)
class Trait:
    """A numeric field, a flag, or one level of a type field, across the clusters."""

    field: str
    role: Role
    level: str | None
    values: Any
    """Per cluster and then overall: the mean as the user would write it, or the share."""
    scores: Array
    """Per cluster: its difference from the whole, in standard deviations."""
    is_date: bool = False


@dataclass(frozen=True)
class Profile:
    traits: list[Trait]
    sampled: bool

    def leading(self, cluster: int, count: int) -> list[Trait]:
        """The traits that set a cluster apart most, one per field."""
        best: dict[str, Trait] = {}
        for trait in sorted(self.traits, key=lambda trait: -abs(trait.scores[cluster])):
            score, share = trait.scores[cluster], trait.values[cluster]
            if trait.role not in NUMBER_ROLES:  # only what is true of most members
                score *= share > 0.5 if score > 0 else trait.role == Role.BINARY and share < 0.25
            if abs(score) >= _NOTABLE:
                best.setdefault(trait.field, trait)
        return list(best.values())[:count]


def profile_of(table: Table, labels: Array, most_rows: int) -> Profile:
    """`labels` run from 0 with none skipped, and -1 for the rows to leave out."""
    rows = sample_of_members(labels, most_rows)
    sampled, labels = len(rows) < (labels >= 0).sum(), labels[rows]
    sizes, traits = np.bincount(labels), []

    def means(column: Array) -> Array:
        each = means_of(labels, column.astype(float), sizes)
        return np.append(each, each @ (sizes / len(labels)))

    def scores(column: Array) -> Array:
        each = means(column)
        return (each[:-1] - each[-1]) / (column.std() or 1.0)

    for name, field in table.fields.items() if len(rows) else ():
        column = table.columns[name][rows]
        if field.role in NUMBER_ROLES:
            tamed = fit_scale(field, column, Scaling.TAMED).apply(column)
            traits.append(
                Trait(
                    name,
                    field.role,
                    None,
                    field.show(means(column)),
                    scores(tamed),
                    getattr(field, "dates", False),
                )
            )
        elif field.role == Role.BINARY:
            traits.append(Trait(name, field.role, None, means(column), scores(column)))
        else:
            common = commonest_codes(column, _MOST_LEVELS)
            for code, level in zip(common, field.show(common)):
                traits.append(
                    Trait(name, field.role, level, means(column == code), scores(column == code))
                )
    return Profile(traits, bool(sampled))
