"""The eager swaps of FasterPAM, on a matrix of all distances."""

from __future__ import annotations

import numpy as np

from ..arrays import Array, row_blocks
from ..progress import Progress

_MOST_DENSE_CLUSTERS = 40


def swapped(
    matrix: Array, weights: Array, medoids: Array, sweeps: int, progress: Progress
) -> Array:
    """Swap a medoid for another row as soon as that lowers the loss, until no swap does."""
    served, blocks = _Served(matrix, weights, medoids), row_blocks(len(matrix), 2 * len(matrix))
    idle = 0
    for step in range(sweeps * len(blocks)):
        progress.reach(step / (step + len(blocks)))
        candidates = blocks[step % len(blocks)]
        changes = served.changes(matrix[candidates])
        removed, best = changes.argmin(axis=1), changes.min(axis=1)
        idle += 1
        # Swaps in different clusters hardly affect each other, so one pricing serves several.
        for place in np.argsort(best, kind="stable")[: np.count_nonzero(best < 0)].tolist():
            if served.swap_if_better(removed[place], candidates.start + place):
                progress.check()
                idle = 0
        if idle == len(blocks):
            return served.medoids
    progress.warn(
        "The clusters were still changing after {count} iterations. Raise MAX_ITERATIONS.",
        count=sweeps,
    )
    return served.medoids


class _Served:
    """Each row's own medoid, and its distances to that and to the second nearest."""

    def __init__(self, matrix: Array, weights: Array, medoids: Array) -> None:
        self.matrix, self.weights, self.medoids = matrix, weights, medoids.copy()
        self.owner = np.zeros(len(matrix), np.intp)
        self.nearest, self.second = np.zeros((2, len(matrix)), matrix.dtype)
        self.members: Array | None = None
        """Rows × medoids, with each row's weight at its own; made when it is needed."""
        self._look_again(np.arange(len(matrix)))

    def changes(self, distances: Array) -> Array:
        """Roughly, the change in the loss for candidates (rows of `distances`) × medoids.

        A candidate draws the rows that it is nearer to; the removed medoid's others pay extra.
        """
        if len(self.medoids) > _MOST_DENSE_CLUSTERS:
            return self._changes_nearby(distances)
        if self.members is None:
            self.members = np.zeros((len(self.owner), len(self.medoids)), np.float32)
            self.members[np.arange(len(self.owner)), self.owner] = self.weights
        drawn, extra = np.minimum(distances, self.nearest), np.minimum(distances, self.second)
        extra -= drawn
        drawn -= self.nearest
        return extra @ self.members + (drawn @ self.weights.astype(np.float32))[:, None]

    def _changes_nearby(self, distances: Array) -> Array:
        """With many medoids, a candidate is first or second nearest to few rows."""
        shape = len(distances), len(self.medoids)
        cells = np.flatnonzero(distances < self.second)
        candidate, rows = np.divmod(cells, distances.shape[1])
        apart, nearest, weights = distances.take(cells), self.nearest[rows], self.weights[rows]
        removal = np.bincount(self.owner, self.weights * (self.second - self.nearest), shape[1])
        drawn = np.bincount(candidate, weights * np.minimum(apart - nearest, 0), shape[0])
        spared = weights * (np.maximum(apart, nearest) - self.second[rows])
        pairs = candidate * shape[1] + self.owner[rows]
        return removal + drawn[:, None] + np.bincount(pairs, spared, np.prod(shape)).reshape(shape)

    def swap_if_better(self, removed: int, row: int) -> bool:
        apart = self.matrix[row]
        after = np.minimum(apart, np.where(self.owner == removed, self.second, self.nearest))
        if after @ self.weights >= self.loss * (1 - 1e-12):
            return False
        gone, self.medoids[removed] = self.matrix[self.medoids[removed]], row
        self._look_again(np.flatnonzero(np.minimum(gone, apart) <= self.second))
        return True

    def _look_again(self, rows: Array) -> None:
        to_medoids, columns = self.matrix[self.medoids[:, None], rows], np.arange(len(rows))
        owner = self.owner[rows] = to_medoids.argmin(axis=0)
        self.nearest[rows], to_medoids[owner, columns] = to_medoids[owner, columns], np.inf
        self.second[rows] = to_medoids.min(axis=0)
        self.loss = self.nearest @ self.weights
        self.members = None
