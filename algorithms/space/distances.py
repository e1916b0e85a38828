"""Terms for the distances other than the Euclidean one. Each is the distance squared."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from ..arrays import Array
from .spatial import cdist
from .terms import Term


class Distance(IntEnum):
    EUCLIDEAN = 0
    MANHATTAN = 1
    CHEBYSHEV = 2
    MINKOWSKI = 3
    MAHALANOBIS = 4
    CANBERRA = 5
    MEAN = 6
    GOWER = 7


class _Direct(Term):
    linear = euclidean = False
    slow = True

    def left(self, values: Array) -> Array:
        return values

    right = left

    def magnitude(self, values: Array) -> float:
        return 0.0


@dataclass(frozen=True)
class Minkowski(_Direct):
    """Power 1 is the Manhattan distance, and an infinite power Chebyshev's."""

    power: float

    def paired(self, a: Array, b: Array) -> Array:
        return np.linalg.norm(a - b, self.power, axis=-1) ** 2

    def block(self, left: Array, right: Array) -> Array:
        return cdist(left, right, "minkowski", p=self.power) ** 2

    def shadow(self, values: Array) -> Array:
        return values * values.shape[1] ** min(1 / self.power - 0.5, 0.0)


@dataclass(frozen=True)
class Canberra(_Direct):
    weights: Array

    def paired(self, a: Array, b: Array) -> Array:
        size = np.abs(a) + np.abs(b)
        return ((np.abs(a - b) / np.where(size > 0, size, 1)) @ self.weights) ** 2

    def block(self, left: Array, right: Array) -> Array:
        return cdist(left, right, "canberra", w=self.weights) ** 2


@dataclass(frozen=True)
class Gower(_Direct):
    """The weighted mean difference over all fields, but for flags absent from both rows.

    The columns are `numbers` from 0 to 1, then `flags`, then type codes.
    """

    weights: Array
    numbers: int
    flags: int

    metric = False

    @property
    def category_step(self) -> float:
        return float(min(self.weights[self.numbers :], default=0) / self.weights.sum()) ** 2

    def paired(self, a: Array, b: Array) -> Array:
        differences = np.abs(a - b)
        differences[..., self._types] = differences[..., self._types] > 0
        absent = ((a + b)[..., self._flags] == 0) @ self.weights[self._flags]
        return self._mean(differences @ self.weights, absent)

    def block(self, left: Array, right: Array) -> Array:
        weights, flags, types, ranged = self.weights, self._flags, self._types, self._flags.stop
        total = np.zeros((len(left), len(right)))
        if ranged:
            down, across = (rows[:, :ranged] * weights[:ranged] for rows in (left, right))
            total += cdist(down, across, "cityblock")
        for down, across, weight in zip(left.T[types], right.T[types], weights[types]):
            total += weight * (down[:, None] != across)
        return self._mean(total, (1 - left[:, flags]) * weights[flags] @ (1 - right[:, flags]).T)

    def _mean(self, total: Array, absent: Array) -> Array:
        return (total / np.maximum(self.weights.sum() - absent, self.weights.min())) ** 2

    @property
    def _flags(self) -> slice:
        return slice(self.numbers, self.numbers + self.flags)

    @property
    def _types(self) -> slice:
        return slice(self.numbers + self.flags, None)
