"""The numeric fields' way from a table to the values of their term."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Array, chunks, row_blocks, sample_rows
from ..progress import Progress
from ..space.distances import Canberra, Distance, Minkowski
from ..space.terms import Squared, Term
from ..table.scaling import Scale
from ..table.table import Table

_LARGEST, _SMALLEST = 1e15, 1e-12  # spreads whose squares float32 can hold and add


def scaled_matrix(table: Table, scales: dict[str, Scale], progress: Progress) -> Array:
    matrix = np.empty((len(table), len(scales)))
    for rows in progress.each(chunks(len(table), 16_384)):
        matrix[rows] = np.array(
            [s.apply(table.columns[name][rows]) for name, s in scales.items()]
        ).T
    return matrix


def power_of_ten_into_range(scaled: Array) -> int:
    """By how many powers of ten to shrink the values so that D can be computed; nearly always 0."""
    half_spread = (scaled.max() / 2 - scaled.min() / 2) or 1.0
    if _SMALLEST <= half_spread <= _LARGEST:
        return 0
    return int(np.log10(half_spread) - np.log10(np.clip(half_spread, _SMALLEST, _LARGEST)))


@dataclass(frozen=True)
class Projection:
    """Field weights, then principal components or whitening, as one linear map."""

    stretch: Array
    centre: Array | None = None
    axes: Array | None = None

    def apply(self, scaled: Array) -> Array:
        values = scaled if (self.stretch == 1).all() else scaled * self.stretch
        if self.axes is None:
            return values
        return np.vstack([(values[p] - self.centre) @ self.axes for p in row_blocks(*values.shape)])


def fit_numeric_term(
    scaled: Array, weights: Array, distance: Distance, power: float, variance: float | None
) -> tuple[Projection, Term, Array]:
    """The projection, the term, and its values. `variance` is the share that PCA must keep."""
    power = {Distance.MANHATTAN: 1, Distance.CHEBYSHEV: np.inf, Distance.MINKOWSKI: power}.get(
        distance, 2
    )
    if distance == Distance.CANBERRA:
        return Projection(np.ones(len(weights))), Canberra(weights), scaled
    stretch = weights if power == np.inf else weights ** (1 / power)
    if distance == Distance.MEAN:
        stretch = stretch / np.sqrt(len(weights))
    projection = Projection(stretch)
    values = projection.apply(scaled)

    if variance is not None or distance == Distance.MAHALANOBIS:
        centre = values.mean(axis=0)
        pieces = (values[part] - centre for part in row_blocks(*values.shape))
        covariance = np.asarray(sum(piece.T @ piece for piece in pieces)) / (len(values) - 1)
        if variance is None:  # whitening must not mistake a small unit for a redundant field
            units = np.sqrt(np.maximum(np.diag(covariance), 1e-150))
            spreads, axes = _principal_axes(covariance / np.outer(units, units), 1.0)
            axes = axes / units[:, None]
        else:
            spreads, axes = _principal_axes(covariance, variance)
        if distance == Distance.MAHALANOBIS:
            axes = axes / np.sqrt(spreads)
        projection = replace(projection, centre=centre, axes=axes)
        values = projection.apply(scaled)

    if power != 2:
        return projection, Minkowski(power), values
    return projection, Squared(np.median(values[sample_rows(len(values), 255)], axis=0)), values


def _principal_axes(covariance: Array, share: float) -> tuple[Array, Array]:
    """The fewest axes that carry `share` of the variance, with their variances."""
    spreads, axes = np.linalg.eigh(covariance)
    spreads, axes = spreads[::-1], axes[:, ::-1]
    count = np.searchsorted(np.cumsum(spreads), (share - 1e-12) * spreads.sum()) + 1
    signs = np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(len(spreads))])
    return spreads[:count], (axes * signs)[:, :count]
