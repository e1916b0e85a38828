"""Straight pieces of outline. Points are complex numbers, which keeps the geometry short."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...arrays import Array, Rows


@dataclass(frozen=True)
class Segments:
    starts: Array
    steps: Array
    """From the start to the end; never 0."""
    owners: Array

    def __len__(self) -> int:
        return len(self.owners)

    def __getitem__(self, which: Rows) -> Segments:
        return Segments(self.starts[which], self.steps[which], self.owners[which])

    @property
    def lengths(self) -> Array:
        return np.abs(self.steps)

    def at(self, share: Array | float) -> Array:
        """The points so far along each segment, as rows of (x, y)."""
        return (self.starts + share * self.steps).view(float).reshape(-1, 2)

    def cut(self, longest: float) -> tuple[Segments, Array]:
        """Equal pieces of at most that length, and the segment that each is from."""
        counts = np.ceil(self.lengths / longest).astype(int)
        whole = np.arange(len(self)).repeat(counts)
        steps = (self.steps / counts)[whole]
        before = np.arange(len(whole)) - (counts.cumsum() - counts)[whole]
        return Segments(self.starts[whole] + before * steps, steps, self.owners[whole]), whole

    def distances(self, others: Segments) -> Array:
        """From each segment to the matching one of `others`."""
        (gap, straddled), (gap_back, straddling) = self._facing(others), others._facing(self)
        nearest_end = np.minimum(gap, gap_back)
        return np.where(straddled & straddling, 0, nearest_end)

    def shared_lengths(self, others: Segments, tolerance: float) -> Array:
        """How far the matching one of `others` runs beside each segment, within `tolerance`."""
        start, end = self._own_view(others)
        run, rise = (end - start).real, (end - start).imag
        low, high = (np.clip(point.real, 0, self.lengths) for point in (start, end))
        slope = rise / np.where(run == 0, 1, run)
        off = [np.abs(start.imag + slope * (along - start.real)) for along in (low, high)]
        return np.abs(high - low) * (np.maximum(*off) <= tolerance)

    def _facing(self, others: Segments) -> tuple[Array, Array]:
        """The distance to the other's nearer end, and whether it cuts through this segment."""
        start, end = self._own_view(others)
        gaps = [np.abs(point - np.clip(point.real, 0, self.lengths)) for point in (start, end)]
        # Rounding gives the ends of a collinear segment any signs, so the spans must overlap too.
        beside = (np.maximum(start.real, end.real) >= 0) & (
            np.minimum(start.real, end.real) <= self.lengths
        )
        return np.minimum(*gaps), beside & (start.imag * end.imag < 0)

    def _own_view(self, others: Segments) -> tuple[Array, Array]:
        """The other's ends, with this segment running from 0 along the real axis."""
        turn = self.steps.conj() / self.lengths
        start = (others.starts - self.starts) * turn
        return start, start + others.steps * turn
