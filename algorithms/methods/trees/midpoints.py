"""The clusters of centroid and median linkage as points, which takes linear memory."""

from __future__ import annotations

import math

import numpy as np

from ...arrays import Array, row_blocks
from ...progress import Progress
from ...space.embedding import embed
from ...space.neighbours import nearest
from ...space.space import Space, rounding_of
from ...space.terms import squared_length

_DEAD = -(2.0**126)  # finite, since some BLAS libraries multiply what they pad with by 0


class Midpoints:
    """A merge weighs the two points by their `counts`; without those, equally (median linkage).

    One float32 product with `factors` finds the nearest clusters, and `points` settle which it is.
    Cluster `ids[i]` has column i of the factors. Dead ones stay until enough are to be cut.
    """

    def __init__(self, space: Space, counts: Array | None, progress: Progress) -> None:
        self.space, self.progress = space, progress.unmetered()
        self.points = embed(space, progress)
        self.sizes = None if counts is None else counts.tolist()
        self.ids, self.place = np.arange(len(space)), list(range(len(space)))
        self.live, width = len(space), self.points.shape[1]
        self.factors = np.empty((width + 1, len(space)), np.float32)
        for part in self.progress.each(row_blocks(*self.points.shape)):
            self.factors[:-1, part] = self.points[part].T
            self.factors[-1, part] = squared_length(self.points[part]) / -2
        self.query = np.ones(width + 1, np.float32)
        self.rounding = rounding_of(width, np.float32)

    def nearest(self, clusters: Array) -> tuple[Array, Array]:
        found = nearest(self.space, 2, self.progress)
        itself = found.others[:, -1] == clusters  # it tied with a row too close to tell apart
        others = np.where(itself, found.others[:, 0], found.others[:, -1])
        return others, np.sqrt(found.dissimilarity[:, -1])

    def nearest_to(self, cluster: int) -> tuple[int, float]:
        point = self.query[:-1] = self.points[cluster]
        closeness = self.query.dot(self.factors)  # (|point|² − D) / 2
        closeness[self.place[cluster]] = _DEAD
        best = closeness.argmax()
        most, size = closeness.item(best), float(point.dot(point))
        closeness[best] = _DEAD
        doubt = most - self.rounding * (3 * size + 2 * abs(size - 2 * most))
        if closeness.item(closeness.argmax()) >= doubt:
            rivals = np.append(best, np.flatnonzero(closeness >= doubt))
            best = rivals[squared_length(self.points[self.ids[rivals]] - point).argmin()]
        apart = self.points[other := self.ids.item(best)] - point
        return other, math.sqrt(apart.dot(apart))

    def merge_pair(self, kept: int, absorbed: int) -> None:
        share = 0.5
        if self.sizes is not None:
            self.sizes[kept] += self.sizes[absorbed]
            share = self.sizes[absorbed] / self.sizes[kept]
        point = self.points[kept]
        point += share * (self.points[absorbed] - point)
        self.factors[:-1, self.place[kept]] = point
        self.factors[-1, self.place[kept]] = point.dot(point) / -2
        self.factors[-1, self.place[absorbed]] = _DEAD
        self.live -= 1
        if self.live < 0.85 * len(self.ids):
            alive = self.factors[-1] > _DEAD
            self.ids, self.factors = self.ids[alive], self.factors.compress(alive, axis=1)
            for place, cluster in enumerate(self.ids.tolist()):
                self.place[cluster] = place
