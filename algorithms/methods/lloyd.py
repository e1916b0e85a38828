"""Lloyd's alternation of assigning rows and moving prototypes, for many starts in lockstep."""

from __future__ import annotations

import numpy as np

from ..arrays import ALL, Array, Rows, row_blocks
from ..messages import InputError
from ..progress import Progress
from ..space.centres import Moves, tally_for
from ..space.closest import closest
from ..space.space import Space
from ..space.terms import Squared

_TURNOVER = 0.25  # of a cluster's size
_PATIENCE = 15  # steps
_CLOSE_RACE = 0.002


class Lloyd:
    """Several starts share each matrix product, so ten cost far less than ten times one.

    `prototypes` holds k rows per start, and a cluster is known by its row there. Each row of
    `space` stands for a whole number of features, its weight. After every step each row belongs
    to its closest prototype, no cluster is empty, and no start's cost has risen.
    """

    def __init__(
        self, space: Space, weights: Array, prototypes: Space, starts: int, progress: Progress
    ) -> None:
        self.space, self.weights, self.progress = space, weights, progress
        self.k = len(prototypes) // starts
        self.centres = [values.copy() for values in prototypes.values]
        self.tallies = [
            tally_for(term, values, len(prototypes))
            for term, values in zip(space.terms, space.values)
        ]
        self.sizes = np.zeros(len(prototypes))
        self.changed = np.zeros(len(prototypes), bool)
        self.labels = np.full((starts, len(space)), -1, np.int32)
        # A row cannot change cluster until the prototypes have drifted by its lead (Hamerly).
        self.lead = np.zeros((starts, len(space)), np.float32)
        self.unsettled = np.arange(starts)
        self.turnover = np.zeros(len(prototypes))
        self.rough_costs = np.zeros(starts)
        self.iterations = 0
        self._assign()

    @property
    def prototypes(self) -> Space:
        return self.space.holding(self.centres)

    def prototypes_of(self, start: int) -> Space:
        return self.prototypes[start * self.k : (start + 1) * self.k]

    def _clusters_of(self, starts: Array) -> Array:
        return (starts[:, None] * self.k + np.arange(self.k)).ravel()

    def dissimilarities(self, start: int) -> Array:
        """Each row's exact D to its prototype."""
        return self.space.paired(np.arange(len(self.space)), self.labels[start], self.prototypes)

    def costs(self, every: int = 1) -> Array:
        """Each start's cost, or its estimate from every so many rows."""
        labels = self.labels[:, ::every]
        rows = np.tile(np.arange(0, len(self.space), every), len(labels))
        each = self.space.paired(rows, labels.ravel(), self.prototypes).reshape(labels.shape)
        return every * (each * self.weights[::every]).sum(axis=1)

    def run(self, max_iterations: int, tolerance: float) -> None:
        """Step each start until nothing moves, or a step saves under `tolerance` of its cost.

        A start also ends once it is too far behind to catch up at anything like its pace.
        """
        enough = tolerance * self.costs(every=1 + len(self.space) // 200)  # a rough scale will do
        doubt = 2 * self.space.margin(ALL, 0.0) @ self.weights
        resting = np.zeros(len(self.labels), bool)
        while len(self.unsettled) and self.iterations < max_iterations:
            self.iterations += 1
            self.progress.reach(self.iterations / (self.iterations + 20))
            before = self.rough_costs.copy()
            saved = self._recentre(resting)
            self._assign()
            stalled = resting & (saved < enough)
            resting = (saved < enough) | ~self._by_start(self.changed)
            going = ~resting | (self._by_start(self.turnover > 0) & ~stalled)
            if len(self.unsettled) > 1:
                at_best = self.rough_costs - _PATIENCE * np.abs(before - self.rough_costs) - doubt
                going &= resting | (at_best <= (1 + _CLOSE_RACE) * self.rough_costs.min())
            self.unsettled = self.unsettled[going[self.unsettled]]

    def _by_start(self, marks: Array) -> Array:
        return marks.reshape(-1, self.k).any(axis=1)

    def _recentre(self, resting: Array) -> Array:
        """Move the prototypes whose members changed, and return the cost saved per start."""
        running = np.zeros(len(self.sizes), bool)
        running[self._clusters_of(self.unsettled)] = True
        # Categories seldom change and are dear to recount: they wait for a turnover, or a rest.
        due = running & (self.turnover > _TURNOVER * self.sizes * ~resting.repeat(self.k))
        changed, recounted = np.flatnonzero(self.changed & running), np.flatnonzero(due)
        self.changed[:], self.turnover[due] = False, 0
        saved, drift = np.zeros(len(self.sizes)), np.zeros(len(self.sizes))
        for term, tally, centres in zip(self.space.terms, self.tallies, self.centres):
            self.progress.check()
            clusters = changed if isinstance(term, Squared) else recounted
            if len(clusters):
                before = centres[clusters]
                saved[clusters] += tally.recentre(centres, clusters, self.sizes[clusters])
                drift[clusters] += term.paired(before, centres[clusters])
        if self.space.metric and len(self.unsettled) == 1:
            (start,) = self.unsettled
            drift = np.sqrt(drift).astype(np.float32)
            self.lead[start] -= (drift + drift.max()).take(self.labels[start])
        else:  # with several starts nearly every row is due in one of them
            self.lead[:] = 0
        return saved.reshape(-1, self.k).sum(axis=1)

    def _assign(self) -> None:
        self._move_rows()
        while not self.sizes.all():
            self._reseed_empty_clusters()
            self._move_rows()

    def _move_rows(self) -> None:
        starts = self.unsettled
        candidates = self.prototypes[self._clusters_of(starts)]
        due = np.flatnonzero(self.lead[starts[0]] <= 0)
        everything = len(starts) > 1 or len(due) > 0.6 * len(self.space)  # slices need no copy
        rows: Rows
        moves = []
        self.rough_costs[starts] = 0 if everything else self.rough_costs[starts]
        for part in row_blocks(len(self.space if everything else due), max(len(candidates), 32)):
            self.progress.check()
            rows = part if everything else due[part]
            found = closest(self.space, rows, candidates, len(starts))
            if everything:
                self.rough_costs[starts] += found.at_most @ self.weights[rows]
            if len(starts) == 1:
                others = np.sqrt(np.maximum(found.others_at_least[0], 0))
                self.lead[starts[0], rows] = others - np.sqrt(np.abs(found.at_most[0]))
            new = found.candidate + (starts[:, None] * self.k).astype(np.int32)
            moved = np.flatnonzero(new != self.labels[:, rows][starts])
            position = moved % new.shape[1]
            moves.append(
                (position + part.start if everything else due[part][position], new.take(moved))
            )
        if moves:
            self._record(*(np.concatenate(parts) for parts in zip(*moves)))

    def _record(self, rows: Array, joined: Array) -> None:
        left = self.labels[joined // self.k, rows]
        self.labels[joined // self.k, rows] = joined
        had_one = left >= 0
        moves = Moves(
            np.concatenate([rows, rows[had_one]]),
            np.concatenate([joined, left[had_one]]).astype(np.intp),
            np.concatenate([self.weights[rows], -self.weights[rows[had_one]]]),
        )
        self.sizes += np.bincount(moves.clusters, moves.amounts, len(self.sizes))
        self.changed[moves.clusters] = True
        self.turnover += np.bincount(moves.clusters, np.abs(moves.amounts), len(self.sizes))
        for tally in self.tallies:
            self.progress.check()
            tally.record(moves)

    def _reseed_empty_clusters(self) -> None:
        """Put them on the worst-served rows, which can only lower the cost."""
        for start, sizes in enumerate(self.sizes.reshape(-1, self.k)):
            empty = start * self.k + np.flatnonzero(sizes == 0)
            if len(empty):
                apart = self.dissimilarities(start)
                if not apart.any():
                    raise InputError(
                        "The features differ too little to form {clusters} clusters. Ask for "
                        "fewer, or choose another SCALING.",
                        clusters=self.k,
                    )
                worst = np.argsort(-apart, kind="stable")
                chosen = worst[self.space[worst[: 100 * len(empty)]].distinct_rows(len(empty))]
                for centres, values in zip(self.centres, self.space.values):
                    centres[empty[: len(chosen)]] = values[chosen]
                self.lead[start] = 0
