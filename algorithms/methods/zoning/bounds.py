"""The least and the most that a region may hold."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from ...arrays import Array
from ...messages import InputError, require_at_least

_ROUNDING = 1e-10  # ten times 0.1 must reach a minimum of 1


@dataclass(frozen=True)
class Bounds:
    least: float = 0.0
    most: float = math.inf

    @classmethod
    def of(cls, min_size: float | None, max_size: float | None, sizes: Array) -> Bounds:
        require_at_least("MIN_SIZE", min_size, 0)
        require_at_least("MAX_SIZE", max_size, 0)
        least, most = min_size or 0.0, math.inf if max_size is None else max_size
        if least > most:
            raise InputError(
                "MIN_SIZE is {least:.12g}, which is above MAX_SIZE, {most:.12g}. Swap them, or "
                "leave one empty.",
                least=least,
                most=most,
            )
        if sizes.max() > most:
            raise InputError(
                "MAX_SIZE is {most:.12g}, but one feature alone has the size {size:.12g}. Raise "
                "MAX_SIZE to at least that.",
                most=most,
                size=sizes.max(),
            )
        if (sizes == sizes.round()).all():
            return cls(float(np.ceil(least)), float(np.floor(most)))
        return cls(least * (1 - _ROUNDING), most * (1 + _ROUNDING))

    def excess(self, size: float) -> float:
        """How far `size` is above the bounds, or below them if negative."""
        return size - min(max(size, self.least), self.most)

    def most_regions(self, sizes: Array) -> int:
        """No more can reach the minimum, whatever the map. A feature serves only one region."""
        if not self.least:
            return len(sizes)
        return int(np.minimum(sizes, self.least).sum() / self.least * (1 + _ROUNDING / 10))

    def require_room_for(self, clusters: int, sizes: Array) -> None:
        """Refuse what the totals alone rule out."""
        if clusters > self.most_regions(sizes):
            raise InputError(
                "MIN_SIZE is {least:.9g}, so features with a total size of {total:.12g} make at "
                "most {fit} regions, and not {clusters}. Lower MIN_SIZE or CLUSTERS.",
                least=self.least,
                total=sizes.sum(),
                fit=self.most_regions(sizes),
                clusters=clusters,
            )
        if clusters * self.most < sizes.sum():
            raise InputError(
                "MAX_SIZE is {most:.9g}, so features with a total size of {total:.12g} need at "
                "least {needed} regions, and not {clusters}. Raise MAX_SIZE or CLUSTERS.",
                most=self.most,
                total=sizes.sum(),
                needed=math.ceil(sizes.sum() / self.most),
                clusters=clusters,
            )


UNBOUNDED = Bounds()
