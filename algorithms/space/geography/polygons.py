"""Neighbours among polygons.

Shared vertices settle most pairs at once. Geometry is worked out only around the loose edges:
those that no other polygon runs back along.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain

import numpy as np
import pandas as pd

from ...arrays import Array, chunks
from ...progress import Progress
from ..space import row_groups
from ..spatial import kd_tree
from .links import distinct_links, sharing
from .outlines import Outlines
from .segments import Segments
from .sphere import on_unit_sphere

_ROUNDING = 1e-10  # of the largest coordinate: half a millimetre in UTM
_SHORE_POINTS = (4000, 200_000)
_PAIRS_PER_STEP = 200_000


class Borders:
    def __init__(self, outlines: Outlines, progress: Progress) -> None:
        self.outlines = outlines
        self.corners = row_groups(outlines.vertices, progress=progress.unmetered())
        starts = np.flatnonzero(outlines.leads_on)
        starts = starts[self.corners[starts] != self.corners[starts + 1]]
        points = np.ascontiguousarray(outlines.vertices).view(complex).ravel()
        steps = points[starts + 1] - points[starts]
        self.edges = Segments(points[starts], steps, outlines.owners[starts])
        progress.check()
        tail, head = self.corners[starts].astype(np.int64), self.corners[starts + 1]
        keys = np.minimum(tail, head) * len(points) + np.maximum(tail, head)
        self.sides = pd.factorize(keys)[0]
        progress.check()
        self.loose = np.bincount(self.sides, np.sign(head - tail))[self.sides] != 0

    def links(self, rook: bool, tolerance: float, progress: Progress) -> Array:
        """Queen: the outlines come within `tolerance`. Rook: they stay so for over twice that."""
        if rook:
            exact = sharing(self.sides, self.edges.owners)
        else:
            exact = sharing(self.corners, self.outlines.owners)
        loose = self.loose | (tolerance > 0)
        if not loose.any():
            return distinct_links(exact)
        tolerance = max(tolerance, _ROUNDING * np.abs(self.outlines.vertices).max())
        pieces = self._pieces(loose, tolerance, progress)
        count, totals = len(self.outlines), [pd.Series([], dtype=float)]
        for one, other in _close_pairs(pieces, tolerance, progress):
            if rook:
                contact = one.shared_lengths(other, tolerance)
            else:
                contact = one.distances(other) <= tolerance
            owners = np.sort([one.owners, other.owners], axis=0).astype(np.int64)[:, contact > 0]
            totals.append(pd.Series(contact[contact > 0]).groupby([count, 1] @ owners).sum())
        total = pd.concat(totals[1:] or totals).groupby(level=0).sum()
        keys = total.index[total > (2 * tolerance if rook else 0)].to_numpy(np.int64)
        return distinct_links(exact, np.column_stack(np.divmod(keys, count)))

    def shore(self) -> tuple[Array, Array]:
        """Points that stand for the polygons in measuring across gaps, and their owners.

        They are spaced evenly along the loose edges, with one more for each polygon.
        """
        edges = self.edges[self.loose]
        count = np.clip(2 * len(edges), *_SHORE_POINTS) if len(edges) else 0
        ends = edges.lengths.cumsum()
        marks = (np.arange(count) + 0.5) * edges.lengths.sum() / max(count, 1)
        which = np.searchsorted(ends, marks)
        marked = edges[which]
        owners, firsts = np.unique(self.outlines.owners, return_index=True)
        points = np.vstack(
            [marked.at(1 - (ends[which] - marks) / marked.lengths), self.outlines.vertices[firsts]]
        )
        located = on_unit_sphere(points) if self.outlines.geographic else points
        return located, np.concatenate([marked.owners, owners])

    def _pieces(self, loose: Array, tolerance: float, progress: Progress) -> Segments:
        """The loose edges and whatever comes near them, in pieces of bounded length."""
        edges = self.edges
        if self.outlines.geographic:  # the western rim meets the eastern one a turn later
            west = np.minimum(edges.starts.real, (edges.starts + edges.steps).real)
            rim = np.flatnonzero(west + 360 <= self.outlines.vertices[:, 0].max() + tolerance)
            order = np.append(np.arange(len(edges)), rim)
            edges, loose = edges[order], loose[order]
            edges.starts[len(self.edges) :] += 360
        longest = max(1.5 * edges.lengths.mean(), tolerance)
        pieces, whole = edges.cut(longest)
        near, middles = loose[whole], pieces.at(0.5)
        sealed = np.flatnonzero(~near)
        if len(sealed):
            tree = kd_tree(middles[near])
            for part in progress.each(chunks(len(sealed), 50_000)):
                found = tree.query(middles[sealed[part]], distance_upper_bound=longest + tolerance)
                near[sealed[part]] = np.isfinite(found[0])
        return pieces[near]


def _close_pairs(
    pieces: Segments, tolerance: float, progress: Progress
) -> Iterator[tuple[Segments, Segments]]:
    """Pieces of different polygons that may lie within `tolerance`; the longer one seeks."""
    middles, lengths = pieces.at(0.5), pieces.lengths
    tree = kd_tree(middles)
    start, size = 0, 64
    while start < len(pieces):
        progress.check()
        part = np.arange(start, min(start + size, len(pieces)))
        found = tree.query_ball_point(middles[part], lengths[part] + tolerance)
        first = part.repeat(list(map(len, found)))
        second = np.fromiter(chain.from_iterable(found), np.intp, len(first))
        start, size = start + size, min(2 * size, 1 + size * _PAIRS_PER_STEP // len(first), 8192)
        longer = lengths[first] - lengths[second]
        wanted = np.where(longer == 0, first < second, longer > 0)
        wanted &= pieces.owners[first] != pieces.owners[second]
        yield pieces[first[wanted]], pieces[second[wanted]]
