"""The judgement of one partition, from any source."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..arrays import ALL, Array, sample_of_members, sample_rows
from ..progress import Progress
from ..space.space import Space
from .indices import Sums, in_group_proportions, nearest_other, sum_by_cluster

_VIEW_ROWS = 1200


@dataclass(frozen=True)
class Validity:
    rows: Array
    """The rows that were judged: no noise, and a sample of a large table."""
    sums: Sums
    in_group: Array
    """Per cluster."""

    @property
    def indices(self) -> dict[str, float]:
        return {**self.sums.indices(), "in_group": float(self.in_group.mean())}

    def typical_rows(self, cluster: int, count: int) -> Array:
        """The members with the least mean distance to the others."""
        members = np.flatnonzero(self.sums.labels == cluster)
        return self.rows[members[np.argsort(self.sums.to_own[members], kind="stable")[:count]]]


def judge(space: Space, labels: Array, most_rows: int, progress: Progress) -> Validity:
    """`labels` run from 0 with none skipped, and -1 for the rows to leave out."""
    rows = sample_of_members(labels, most_rows)
    judged = space[rows]
    (sums,) = sum_by_cluster(judged, [labels[rows]], progress.part(0, 0.6))
    neighbour = nearest_other(judged, progress.part(0.6, 1))
    return Validity(rows, sums, in_group_proportions(labels[rows], neighbour))


def flat_view(space: Space) -> tuple[Array, Array, float]:
    """Classical scaling of a sample: its rows, their places, and the share of D that these show."""
    rows = sample_rows(len(space), _VIEW_ROWS)
    gram = -0.5 * space[rows].block(ALL).astype(float)
    gram -= gram.mean(axis=0)
    gram -= gram.mean(axis=1, keepdims=True)
    basis = np.random.default_rng(0).normal(size=(len(rows), 10))
    for _ in range(8):  # subspace iteration: only the first two axes are wanted
        basis = np.linalg.qr(gram @ basis)[0]
    spreads, turns = np.linalg.eigh(basis.T @ gram @ basis)
    spreads = np.maximum(spreads[:-3:-1], 0)
    places = basis @ turns[:, :-3:-1] * np.sqrt(spreads)
    return rows, places, min(1.0, float(spreads.sum() / (np.trace(gram) or 1)))
