"""The map as a graph whose nodes are features, or connected groups of them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from ...arrays import Array, row_blocks
from ...space.geography.links import distinct_links
from ...space.terms import squared_length


@dataclass(frozen=True)
class Patches:
    means: Array
    """Per patch, the mean of its features' coordinates; those of all features have mean 0."""
    counts: Array
    """Of features."""
    sizes: Array
    """What the bounds apply to."""
    links: Array

    def __len__(self) -> int:
        return len(self.counts)

    @cached_property
    def arcs(self) -> Array:
        """The links in both directions, in the order of the patches they start from."""
        arcs = np.vstack([self.links[:, ::-1], self.links])
        return arcs[np.argsort(arcs[:, 0], kind="stable")]

    @cached_property
    def neighbours(self) -> list[tuple[int, ...]]:
        """Tuples, which the garbage collector passes over; lists would make it pause for long."""
        ends = tuple(self.arcs[:, 1].tolist())
        starts = np.searchsorted(self.arcs[:, 0], np.arange(len(self) + 1)).tolist()
        return [ends[start:stop] for start, stop in zip(starts, starts[1:])]

    @property
    def spread(self) -> float:
        """The sum of squares between the patches, which is what the search raises."""
        return float(self.counts @ squared_length(self.means))

    def grouped(self, labels: Array) -> Patches:
        """A patch per label."""
        counts = np.bincount(labels, self.counts)
        shares = sparse.csr_matrix((self.counts / counts[labels], (labels, np.arange(len(self)))))
        sizes = np.bincount(labels, self.sizes)
        return Patches(shares @ self.means, counts, sizes, distinct_links(labels[self.links]))

    def cut_along(self, labels: Array) -> Patches:
        """Without the links between different labels."""
        return replace(self, links=self.links[np.equal(*labels[self.links].T)])


def squared_distances(points: Array, rows: Array, others: Array, columns: Array) -> Array:
    """From each of the `rows` of `points` to the matching one of `others`."""
    squares = np.empty(len(rows))
    for part in row_blocks(len(rows), 4 * points.shape[1]):
        squares[part] = squared_length(points.take(rows[part], 0) - others.take(columns[part], 0))
    return squares
