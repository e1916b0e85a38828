"""The terms that add up to the dissimilarity D.

A term is a formula with its weights, and holds no rows. It has two forms: `paired`, exact in
float64, and a fast form for whole blocks, which is a product of the rows' `left` and `right`
factors.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from ..arrays import Array

MOST_ONE_HOT_LEVELS = 48  # beyond this, comparing codes is cheaper than multiplying dummies


class Term(ABC):
    linear = True
    """The block is just left @ right.T, so the term can share one product with others."""

    metric = True
    """The square root obeys the triangle inequality."""

    euclidean = True
    """The square root is the distance between points of some Euclidean space."""

    slow = False
    """The block is no matrix product, and is handed the float64 values themselves."""

    @property
    def category_step(self) -> float:
        """The least that a different category or flag adds; 0 for a term over numbers."""
        return 0.0

    @abstractmethod
    def paired(self, a: Array, b: Array) -> Array:
        """The term between matching rows of `a` and `b`, which broadcast."""

    @abstractmethod
    def left(self, values: Array) -> Array:
        """The factors of rows that run down a block."""

    @abstractmethod
    def right(self, values: Array) -> Array:
        """The factors of rows that run across a block."""

    @abstractmethod
    def magnitude(self, values: Array) -> Array | float:
        """How large the numbers get that each row puts into a block; it bounds the rounding."""

    def block(self, left: Array, right: Array) -> Array:
        return left @ right.T

    def shadow(self, values: Array) -> Array:
        """Points whose squared distances never exceed the term, for ruling pairs out."""
        return np.zeros((len(values), 0))


def side_by_side(*parts: Array | float) -> Array:
    """One matrix from matrices, columns and constants; the first part is a matrix."""
    widths = [np.shape(part)[1] if np.ndim(part) == 2 else 1 for part in parts]
    joined = np.empty((np.shape(parts[0])[0], sum(widths)))
    for part, width, stop in zip(parts, widths, np.cumsum(widths)):
        joined[:, slice(stop - width, stop) if np.ndim(part) == 2 else stop - 1] = part
    return joined


def squared_length(vectors: Array) -> Array:
    return np.einsum("...j,...j->...", vectors, vectors)


@dataclass(frozen=True)
class Squared(Term):
    """Σ (x − y)². Blocks are measured from `origin`, amid the rows, to keep their precision."""

    origin: Array

    def paired(self, a: Array, b: Array) -> Array:
        return squared_length(a - b)

    def left(self, values: Array) -> Array:
        centred = values - self.origin
        return side_by_side(-2 * centred, squared_length(centred), 1.0)

    def right(self, values: Array) -> Array:
        centred = values - self.origin
        return side_by_side(centred, 1.0, squared_length(centred))

    def magnitude(self, values: Array) -> Array:
        return squared_length(values - self.origin)

    def shadow(self, values: Array) -> Array:
        return values - self.origin


@dataclass(frozen=True)
class Mismatch(Term):
    """Σ weight · [x ≠ y] over category codes. A code of `levels` or more matches no known one."""

    weights: Array
    levels: Array

    @property
    def linear(self) -> bool:  # type: ignore[override]
        return bool(self.levels.max() <= MOST_ONE_HOT_LEVELS)

    @property
    def category_step(self) -> float:
        return float(self.weights.min())

    def paired(self, a: Array, b: Array) -> Array:
        return (a != b).astype(float) @ self.weights

    def left(self, values: Array) -> Array:
        if not self.linear:
            return values
        return side_by_side(self.one_hot(values, -self.weights), self.weights.sum())

    def right(self, values: Array) -> Array:
        return side_by_side(self.one_hot(values, 1.0), 1.0) if self.linear else values

    def magnitude(self, values: Array) -> float:
        return float(self.weights.sum())

    def block(self, left: Array, right: Array) -> Array:
        total = np.zeros((len(left), len(right)), left.dtype)
        for down, across, weight in zip(left.T, right.T.copy(), self.weights):
            total += (down[:, None] != across) * left.dtype.type(weight)
        return total

    def shadow(self, values: Array) -> Array:
        return self.corners(values) if self.linear else super().shadow(values)

    def corners(self, values: Array) -> Array:
        """Points whose squared distances are exactly the term."""
        return self.one_hot(values, np.sqrt(self.weights / 2))

    def one_hot(self, values: Array, mark: Array | float) -> Array:
        """A column per level of each field, with `mark` where the row has that level."""
        dummies = np.zeros((len(values), self.levels.sum()))
        columns = np.minimum(values, self.levels - 1) + np.cumsum(self.levels) - self.levels
        np.put_along_axis(dummies, columns, (values < self.levels) * mark, axis=1)
        return dummies


class Coefficient(IntEnum):
    JACCARD = 0
    SIMPLE_MATCHING = 1
    DICE = 2
    ROGERS_TANIMOTO = 3
    KULCZYNSKI = 4


@dataclass(frozen=True)
class Presence(Term):
    """weight · (1 − coefficient) over present/absent flags, each counted by its `shares`."""

    weight: float
    shares: Array
    coefficient: Coefficient = Coefficient.JACCARD

    linear = False

    @property
    def metric(self) -> bool:  # type: ignore[override]
        return self.coefficient != Coefficient.KULCZYNSKI

    @property
    def euclidean(self) -> bool:  # type: ignore[override]
        return self.metric

    @property
    def category_step(self) -> float:
        return float(self.weight * self.shares.min() / self.shares.sum())

    def paired(self, a: Array, b: Array) -> Array:
        both, first, second = (flags.astype(float) @ self.shares for flags in (a & b, a, b))
        differ = first + second - 2 * both > self.shares.min() / 2  # equal rows give exactly 0
        return self.from_counts(both, first, second) * differ

    def from_counts(self, both: Array, first: Array, second: Array) -> Array:
        """The term, given the shares present in both rows, in the first and in the second."""
        floor = self.shares.min()  # only an empty row counts less, and its numerators are 0
        differ = first + second - 2 * both
        if self.coefficient == Coefficient.KULCZYNSKI:
            alike = (both / np.maximum(first, floor) + both / np.maximum(second, floor)) / 2
            return self.weight * (1 - alike) * (first + second > 0)
        base, per_present, per_both = self._denominator
        total = base + per_present * (first + second) + per_both * both
        return self.weight * differ / np.maximum(total, floor)

    def left(self, values: Array) -> Array:
        """The factors of a numerator, then those of a denominator."""
        flags, present = self._marked(values)
        shared = flags * self._marked_shares
        if self.coefficient == Coefficient.KULCZYNSKI:
            half = -self.weight / 2
            return side_by_side(half * shared / present[:, None], half * shared, self.weight)
        base, per_present, per_both = self._denominator
        return side_by_side(
            *(-2 * self.weight * shared, self.weight * present, self.weight),
            *(per_both * shared, base + per_present * present, per_present),
        )

    def right(self, values: Array) -> Array:
        flags, present = self._marked(values)
        if self.coefficient == Coefficient.KULCZYNSKI:
            return side_by_side(flags, flags / present[:, None], 1.0)
        return side_by_side(flags, 1.0, present)

    def magnitude(self, values: Array) -> float:
        return self.weight

    def block(self, left: Array, right: Array) -> Array:
        width = right.shape[1]
        ratio = left[:, :width] @ right.T
        if left.shape[1] > width:
            ratio /= left[:, width:] @ right.T
        return ratio

    @property
    def _denominator(self) -> tuple[float, float, float]:
        """What divides the differing share: base + a · (first + second) + b · both."""
        everything = float(self.shares.sum())
        return {
            Coefficient.JACCARD: (0.0, 1.0, -1.0),
            Coefficient.SIMPLE_MATCHING: (everything, 0.0, 0.0),
            Coefficient.DICE: (0.0, 1.0, 0.0),
            Coefficient.ROGERS_TANIMOTO: (everything / 2, 0.5, -1.0),
        }[self.coefficient]

    @property
    def _marked_shares(self) -> Array:
        symmetric = (Coefficient.SIMPLE_MATCHING, Coefficient.ROGERS_TANIMOTO)
        return np.append(self.shares, 0.0 if self.coefficient in symmetric else 1.0)

    def _marked(self, values: Array) -> tuple[Array, Array]:
        """The flags with one more for "nothing present", so that no block divides 0 by 0."""
        flags = np.column_stack([values, ~values.any(axis=1)])
        return flags, flags @ self._marked_shares
