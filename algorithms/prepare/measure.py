"""Building the dissimilarity for a table: scales, weights and terms."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Array
from ..messages import InputError
from ..progress import Progress
from ..space.distances import Distance, Gower
from ..space.space import Space
from ..space.terms import Mismatch, Presence, Term
from ..table.choice import Role
from ..table.fields import TypeField
from ..table.scaling import Scale, Scaling, fit_scale
from ..table.table import NUMBER_ROLES, Table
from .balance import balanced_weights, mean_dissimilarity
from .numeric import Projection, fit_numeric_term, power_of_ten_into_range, scaled_matrix
from .settings import Settings, Variant


@dataclass(frozen=True)
class Measure:
    """A fitted dissimilarity, which can be applied to any table with the same fields."""

    names: dict[Role, list[str]]
    """The fields behind each term; ordinal and ratio fields count as numeric."""
    scales: dict[str, Scale]
    projection: Projection | None
    terms: list[Term]
    beta: float
    gamma: float

    def space(self, table: Table, progress: Progress) -> Space:
        values = _matrices(table, self.names, self.scales, progress)
        if self.projection is not None:
            values[Role.NUMERIC] = self.projection.apply(values[Role.NUMERIC])
        return self._holding(values, progress)

    def _holding(self, values: dict[Role, Array], progress: Progress) -> Space:
        if isinstance(self.terms[0], Gower):
            return Space(self.terms, [np.hstack(list(values.values())).astype(float)], progress)
        return Space(self.terms, list(values.values()), progress)


def fit_measure(table: Table, settings: Settings, progress: Progress) -> tuple[Measure, Space]:
    """Fit to a table without gaps or constant fields, and give its space too."""
    given = {Role.NUMERIC: 1.0, Role.BINARY: settings.beta, Role.TYPE: settings.gamma}
    names = _names_by_term(table, settings, given)
    scaling = Scaling.MIN_MAX if settings.distance == Distance.GOWER else settings.scaling
    scales = {
        name: fit_scale(table.fields[name], table.columns[name], scaling)
        for name in progress.part(0, 0.4).each(names.get(Role.NUMERIC, []))
    }
    values = _matrices(table, names, scales, progress.part(0.4, 0.9))
    if scales and (power := power_of_ten_into_range(values[Role.NUMERIC])):
        progress.warn(
            "The numbers are too large or too small to square, so all distances are in units "
            "of 1e{power}.",
            power=power,
        )
        scales = {name: replace(s, spread=s.spread * 10.0**power) for name, s in scales.items()}
        values[Role.NUMERIC] /= 10.0**power
    weights = {
        role: np.array([settings.field_weights.get(name, 1.0) for name in members], float)
        for role, members in names.items()
    }

    factors = {role: factor for role, factor in given.items() if factor is not None}
    projection = None
    if settings.distance == Distance.GOWER:
        factors = {role: factors.get(role, 1.0) for role in names}
        every = np.concatenate([factors[role] * weights[role] for role in names])
        terms: list[Term] = [Gower(every, len(scales), len(names.get(Role.BINARY, [])))]
    else:
        if names.keys() - factors.keys():
            factors = balanced_weights(
                values, _plain_means(table, names, values, settings), factors
            )
        terms = []
        for role in names:
            if role == Role.NUMERIC:
                projection, term, values[role] = fit_numeric_term(
                    values[role],
                    weights[role],
                    settings.distance,
                    settings.minkowski_power,
                    settings.pca_variance,
                )
            else:
                term = _category_term(
                    role, table, names[role], factors[role] * weights[role], settings
                )
            terms.append(term)
    beta, gamma = (factors.get(role, given[role] or 0.0) for role in (Role.BINARY, Role.TYPE))
    measure = Measure(names, scales, projection, terms, beta, gamma)
    return measure, measure._holding(values, progress)


def _names_by_term(
    table: Table, settings: Settings, given: dict[Role, float | None]
) -> dict[Role, list[str]]:
    classic = settings.variant == Variant.CLASSIC  # it compares flags like types
    names = {
        Role.NUMERIC: table.names(*NUMBER_ROLES),
        Role.BINARY: [] if classic else table.names(Role.BINARY),
        Role.TYPE: table.names(Role.TYPE, Role.BINARY) if classic else table.names(Role.TYPE),
    }
    names = {role: members for role, members in names.items() if members and given[role] != 0}
    if not names:
        raise InputError(
            "With BETA or GAMMA at 0, none of the chosen fields counts. Raise the weight, or "
            "leave it empty."
        )
    return names


def _matrices(
    table: Table, names: dict[Role, list[str]], scales: dict[str, Scale], progress: Progress
) -> dict[Role, Array]:
    return {
        role: scaled_matrix(table, scales, progress)
        if role == Role.NUMERIC
        else np.column_stack(
            [
                table.columns[name].astype(bool if role == Role.BINARY else np.int32)
                for name in members
            ]
        )
        for role, members in names.items()
    }


def _category_term(
    role: Role, table: Table, names: list[str], weights: Array, settings: Settings
) -> Term:
    """β · √B · (1 − J), or γ · √T · (1 − m / T); `weights` are the fields' times β or γ."""
    root = np.sqrt(len(names))
    if role == Role.BINARY:
        return Presence(root * weights.mean(), weights / weights.max(), settings.binary_coefficient)
    fields = [table.fields[name] for name in names]
    levels = np.array(
        [len(field.levels) if isinstance(field, TypeField) else 2 for field in fields]
    )
    return Mismatch(weights if settings.variant == Variant.CLASSIC else weights / root, levels)


def _plain_means(
    table: Table, names: dict[Role, list[str]], values: dict[Role, Array], settings: Settings
) -> dict[Role, float]:
    """Each term's mean without field weights, which the balance would otherwise undo."""
    means = {}
    for role, matrix in values.items():
        ones = np.ones(matrix.shape[1])
        if role == Role.NUMERIC:
            _, term, matrix = fit_numeric_term(
                matrix, ones, settings.distance, settings.minkowski_power, None
            )
        else:
            term = _category_term(role, table, names[role], ones, settings)
        means[role] = mean_dissimilarity(term, matrix)
    return means
