"""Putting numeric fields on comparable scales."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from ..arrays import Array, sample_rows
from .choice import Role
from .fields import Field, OrdinalField

_MOST_RANK_KNOTS = 4096
_QUANTILE_ROWS = 20_000
_FENCE = 0.75  # fences stand this many interdecile ranges outside the deciles
_TAIL = 0.1  # past a fence, each e-fold step adds this many interdecile ranges


class Scaling(IntEnum):
    MIN_MAX = 0
    Z_SCORE = 1
    NONE = 2
    DECIMAL = 3
    RANGE = 4
    ROBUST = 5
    RANK = 6
    TAMED = 7


@dataclass(frozen=True)
class Scale:
    """One field's way from its own units to scaled ones; the steps run in this order."""

    log_offset: float | None = None
    log_floor: float = 0.0
    """Stands in for a 0 in another table, where the fitted one had none."""
    unit: float = 1.0
    """A power of two that keeps the sums and squares of huge or tiny values finite."""
    fences: tuple[float, float, float] | None = None
    """Low, high and width: what lies beyond a fence is pulled in logarithmically."""
    knots: tuple[list[float], list[float]] | None = None
    """Values and their ranks, to interpolate between."""
    centre: float = 0.0
    spread: float = 1.0

    def apply(self, values: Array) -> Array:
        if self.log_offset is not None:
            values = np.log(np.maximum(values + self.log_offset, self.log_floor))
        values = values / self.unit
        if self.fences is not None:
            low, high, width = self.fences
            beyond = np.flatnonzero((values < low) | (values > high))
            fence = np.clip(values[beyond], low, high)
            excess = values[beyond] - fence
            values[beyond] = fence + np.copysign(width * np.log1p(np.abs(excess) / width), excess)
        if self.knots is not None:
            values = np.interp(values, *self.knots)
        values -= self.centre
        values /= self.spread
        return values


def fit_scale(field: Field, values: Array, scaling: Scaling) -> Scale:
    """Fit a scale to a field's values, which have no gaps."""
    scale = Scale()
    if field.role == Role.RATIO:
        smallest = values.min(where=values > 0, initial=np.finfo(float).max)
        scale = Scale(
            log_offset=float(smallest / 2) * bool(values.min() == 0), log_floor=float(smallest / 2)
        )
        values = scale.apply(values)
    last_rank = len(field.levels) - 1 if isinstance(field, OrdinalField) else 1
    ends = np.array([values.min(), values.max()])
    largest = np.abs(ends).max()
    if scaling == Scaling.NONE or largest == 0:
        return replace(scale, spread=float(last_rank))
    if scaling == Scaling.DECIMAL:
        digits = np.floor(np.log10(largest / last_rank))
        return replace(scale, unit=float(10.0**digits), spread=10.0 * last_rank)

    unit = float(np.ldexp(1.0, np.frexp(largest)[1] - 1))
    ends /= unit
    if scaling == Scaling.RANK:
        return replace(scale, unit=unit, knots=_rank_knots(values / unit))
    if scaling == Scaling.TAMED and not isinstance(field, OrdinalField):
        scale = replace(scale, fences=_fences(values, unit))
        ends = Scale(fences=scale.fences).apply(ends)

    centre, spread = ends[0], ends[1] - ends[0]
    if scaling == Scaling.RANGE:
        centre = (values / unit).mean()
    elif scaling == Scaling.Z_SCORE:
        centre, spread = (values / unit).mean(), (values / unit).std()
    elif scaling == Scaling.ROBUST:
        low, centre, high = np.quantile(values / unit, [0.25, 0.5, 0.75])
        spread = (high - low) or (values / unit).std()
    return replace(scale, unit=unit, centre=float(centre), spread=float(spread) or 1.0)


def _fences(values: Array, unit: float) -> tuple[float, float, float] | None:
    sample = values[sample_rows(len(values), _QUANTILE_ROWS)] / unit
    tenth = len(sample) // 10
    low, high = (np.partition(sample, place)[place] for place in (tenth, -1 - tenth))
    span = high - low
    if span == 0:  # nearly all one value: the others show what an ordinary step is
        others = sample[sample != low]
        if not len(others):
            return None
        span = 2 * np.median(np.abs(others - low))
    return float(low - _FENCE * span), float(high + _FENCE * span), float(_TAIL * span)


def _rank_knots(values: Array) -> tuple[list[float], list[float]]:
    """Mid-ranks from 0 to 1, thinned evenly where there are very many distinct values."""
    distinct, counts = np.unique(values, return_counts=True)
    ranks = (np.cumsum(counts) - (counts + 1) / 2) / max(len(values) - 1, 1)
    if len(distinct) > _MOST_RANK_KNOTS:
        above = np.searchsorted(ranks, np.linspace(ranks[0], ranks[-1], _MOST_RANK_KNOTS // 2))
        kept = np.unique(np.clip([above - 1, above], 0, len(ranks) - 1))
        distinct, ranks = distinct[kept], ranks[kept]
    return distinct.tolist(), ranks.tolist()


def swamped(scaled: Array) -> bool:
    """Whether a few extreme values leave the rest of a field almost no variation."""
    ordered = np.sort(scaled)
    few = max(1, len(ordered) // 100)
    rest = ordered[few:-few]
    return bool(len(rest) >= 10 and rest[0] < rest[-1] and rest.var() < 0.1 * scaled.var())
