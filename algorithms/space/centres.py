"""The centre of a cluster under each term, kept up to date as rows change cluster."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..arrays import Array, row_blocks
from .space import first_of_each, row_groups
from .terms import Mismatch, Presence, Squared, Term

_MOST_DENSE_CELLS = 1 << 21
_NOISE = 1e-12  # a gain below this share of the cost is rounding, and must not flip a centre


class Moves(NamedTuple):
    """Each of `rows` adds `amounts` to one of `clusters`; a negative amount leaves it."""

    rows: Array
    clusters: Array
    amounts: Array


class Tally(ABC):
    """What one term must know of the clusters' members to find their cheapest centres."""

    @abstractmethod
    def record(self, moves: Moves) -> None: ...

    @abstractmethod
    def recentre(self, centres: Array, clusters: Array, sizes: Array) -> Array:
        """Move the `centres` of `clusters` (none empty) in place; return the cost each saves."""


def has_centre(term: Term) -> bool:
    return type(term) in _TALLIES


def tally_for(term: Term, values: Array, clusters: int) -> Tally:
    return _TALLIES[type(term)](term, values, clusters)


class _Means(Tally):
    def __init__(self, term: Squared, values: Array, clusters: int) -> None:
        self.term, self.values = term, values
        self.sums = np.zeros((clusters, values.shape[1]))

    def record(self, moves: Moves) -> None:
        for part in row_blocks(len(moves.rows), self.values.shape[1]):
            count = part.stop - part.start
            into = sparse.csc_matrix(
                (moves.amounts[part], moves.clusters[part], np.arange(count + 1)),
                shape=(len(self.sums), count),
            )
            moved = self.values.take(moves.rows[part], axis=0)
            moved -= self.term.origin
            self.sums += into @ moved

    def recentre(self, centres: Array, clusters: Array, sizes: Array) -> Array:
        means = self.sums[clusters] / sizes[:, None] + self.term.origin
        saved = sizes * self.term.paired(means, centres[clusters])
        centres[clusters] = means
        return saved


class _Counts:
    """Members per group and code: a plain table if that is small, else a sparse one."""

    def __init__(self, groups: int, codes: int) -> None:
        dense = groups * codes <= _MOST_DENSE_CELLS
        self.table = np.zeros((groups, codes)) if dense else sparse.csr_matrix((groups, codes))

    def add(self, groups: Array, codes: Array, amounts: Array) -> None:
        shape = self.table.shape
        if isinstance(self.table, np.ndarray):
            cells = groups * shape[1] + codes
            self.table += np.bincount(cells, amounts, self.table.size).reshape(shape)
        else:
            self.table = self.table + sparse.csr_matrix((amounts, (groups, codes)), shape=shape)

    def of(self, groups: Array) -> tuple[Array, Array, Array]:
        """The non-zero cells of `groups` in order, as (position in `groups`, code, count)."""
        chosen = self.table[groups]
        if isinstance(chosen, np.ndarray):
            cells = np.flatnonzero(chosen > 0)
            return (*np.divmod(cells, chosen.shape[1]), chosen.ravel()[cells])
        cells = chosen.tocoo()
        return cells.row, cells.col, cells.data


class _Modes(Tally):
    def __init__(self, term: Mismatch, values: Array, clusters: int) -> None:
        self.term, self.values = term, values
        self.fields = np.arange(values.shape[1])
        self.counts = _Counts(clusters * len(self.fields), int(term.levels.max()))

    def record(self, moves: Moves) -> None:
        amounts = np.repeat(moves.amounts, len(self.fields))
        codes = self.values.take(moves.rows, axis=0).ravel()
        self.counts.add(self._groups(moves.clusters), codes, amounts)

    def recentre(self, centres: Array, clusters: Array, sizes: Array) -> Array:
        current = centres[clusters].ravel()
        group, code, count = self.counts.of(self._groups(clusters))
        most = np.maximum.reduceat(count, first_of_each(group))
        leading = np.flatnonzero(count == most[group])
        modes = code[leading[first_of_each(group[leading])]]
        lead = most - np.bincount(group, count * (code == current[group]))
        centres[clusters] = np.where(lead > 0, modes, current).reshape(len(clusters), -1)
        return lead.reshape(len(clusters), -1) @ self.term.weights

    def _groups(self, clusters: Array) -> Array:
        return (clusters[:, None] * len(self.fields) + self.fields).ravel()


class _Patterns(Tally):
    """A majority vote does not minimise Jaccard distance, and can raise the cost.

    So each "j most frequent flags" pattern is priced, and replaces the centre only if cheaper.
    """

    def __init__(self, term: Presence, values: Array, clusters: int) -> None:
        self.term = term
        self.pattern_of = row_groups(values)
        self.patterns = values[first_of_each(self.pattern_of)]
        self.present = self.patterns @ term.shares
        self.counts = _Counts(clusters, len(self.patterns))

    def record(self, moves: Moves) -> None:
        self.counts.add(moves.clusters, self.pattern_of[moves.rows], moves.amounts)

    def recentre(self, centres: Array, clusters: Array, sizes: Array) -> Array:
        shares = self.term.shares
        owner, pattern, count = self.counts.of(clusters)
        members = sparse.csr_matrix(
            (count, pattern, np.append(first_of_each(owner), len(owner))),
            shape=(len(clusters), len(self.patterns)),
        )
        frequency = members @ self.patterns
        order = np.argsort(-frequency, axis=1, kind="stable")
        current = centres[clusters]

        # Rows of these: the current centre, then the patterns of 0, 1, 2… flags.
        nothing = np.zeros(len(clusters))
        centre_present = np.vstack([current @ shares, nothing, shares[order.T].cumsum(axis=0)])
        costs = np.zeros_like(centre_present)
        for part in row_blocks(len(owner), 8 * len(shares)):
            mine, flags = owner[part], self.patterns.take(pattern[part], axis=0) * shares
            both = np.zeros((len(costs), len(mine)))
            both[0] = np.einsum("ij,ij->i", flags, current.take(mine, axis=0))
            both[2:] = flags.take(order.T.take(mine, axis=1) + np.arange(len(mine)) * len(shares))
            for row in range(3, len(both)):
                both[row] += both[row - 1]
            each = self.term.from_counts(
                both, self.present[pattern[part]], centre_present.take(mine, axis=1)
            )
            starts = first_of_each(mine)
            costs[:, mine[starts]] += np.add.reduceat(each * count[part], starts, axis=1)

        noise = _NOISE * self.term.weight * sizes
        best = (costs <= costs.min(axis=0) + noise).argmax(axis=0)
        better = best > 0
        centres[clusters[better]] = order[better].argsort(axis=1) < best[better, None] - 1
        return costs[0] - costs[best, np.arange(len(clusters))]


_TALLIES: dict[type[Term], Callable[..., Tally]] = {
    Squared: _Means,
    Mismatch: _Modes,
    Presence: _Patterns,
}
