"""Validity indices on the distance √D. Labels run from 0, with none skipped and no noise."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Array, chunks
from ..progress import Progress
from ..space.neighbours import Distinct, nearest
from ..space.space import Space


@dataclass(frozen=True)
class Sums:
    """Each row's sums over each cluster, as rows × clusters, from which the indices follow."""

    labels: Array
    distances: Array
    squares: Array | None

    @property
    def sizes(self) -> Array:
        return np.bincount(self.labels)

    @property
    def to_own(self) -> Array:
        """Each row's mean distance to the other members of its cluster."""
        return self._own(self.distances) / np.maximum(self.sizes[self.labels] - 1, 1)

    @property
    def within(self) -> float:
        """The sum of squares about the centroids."""
        own = np.nan if self.squares is None else self._own(self.squares)
        return float((own / (2 * self.sizes[self.labels])).sum())

    def silhouettes(self) -> Array:
        """0 for a row that is alone in its cluster, or where there is only one cluster."""
        means = self.distances / self.sizes
        np.put_along_axis(means, self.labels[:, None], np.inf, axis=1)
        own, other = self.to_own, means.min(axis=1)
        defined = (self.sizes[self.labels] > 1) & np.isfinite(other) & (own + other > 0)
        return np.divide(other - own, np.maximum(own, other), out=np.zeros(len(own)), where=defined)

    def indices(self) -> dict[str, float]:
        """The sums of squares about centroids follow from sums over pairs, so any field fits."""
        result = {"silhouette": float(self.silhouettes().mean())}
        if self.squares is None:
            return result
        sizes, count = self.sizes, len(self.labels)
        between = np.array([np.bincount(self.labels, sums) for sums in self.squares.T])
        spreads = np.diag(between) / (2 * sizes**2)  # mean square about each centroid
        within, total = self.within, between.sum() / (2 * count)
        to_centroid = self._own(self.squares) / sizes[self.labels] - spreads[self.labels]
        radii = np.bincount(self.labels, np.sqrt(np.maximum(to_centroid, 0))) / sizes
        apart = np.sqrt(
            np.maximum(between / np.outer(sizes, sizes) - spreads - spreads[:, None], 0)
        )
        np.fill_diagonal(apart, 0)
        likeness = np.divide(
            radii + radii[:, None], apart, out=np.zeros_like(apart), where=apart > 0
        )
        ratio = (total - within) * (count - len(sizes)) / (within * (len(sizes) - 1) or np.nan)
        return {
            **result,
            "calinski_harabasz": float(ratio),
            "davies_bouldin": float(likeness.max(axis=1).mean()),
        }

    def _own(self, sums: Array) -> Array:
        return sums[np.arange(len(sums)), self.labels]


def sum_by_cluster(
    space: Space, partitions: Sequence[Array], progress: Progress, squares: bool = True
) -> list[Sums]:
    """One pass over half of the pairs serves all `partitions`. Memory is rows × clusters."""
    order = np.argsort(partitions[0], kind="stable")  # a tile then touches only a few clusters
    space, counts = space[order], np.array([labels.max() + 1 for labels in partitions])
    offsets = np.cumsum(counts) - counts
    columns = np.column_stack(partitions)[order] + offsets
    tiles = []
    for rows in chunks(len(space), 640):
        present = np.unique(columns[rows])
        members = (columns[rows, :, None] == present).any(axis=1).astype(np.float32)
        tiles.append((rows, present, members))

    def add(sums: Array, block: Array, down: tuple, across: tuple) -> None:
        sums[down[0], across[1]] += block @ across[2]
        if down is not across:
            sums[across[0], down[1]] += block.T @ down[2]

    distances, squared = np.zeros((2, len(space), counts.sum()))
    for down, across in progress.each([(a, b) for n, a in enumerate(tiles) for b in tiles[n:]]):
        block = space.precise_block(down[0], across[0])
        if squares:
            add(squared, block, down, across)
        add(distances, np.sqrt(block, out=block), down, across)
    back = np.argsort(order)
    return [
        Sums(labels, distances[back, part], squared[back, part] if squares else None)
        for labels, part in zip(partitions, map(slice, offsets, offsets + counts))
    ]


def nearest_other(space: Space, progress: Progress) -> Array:
    """Each row's nearest other row: a duplicate, if it has one."""
    distinct = Distinct(space)
    others = distinct.first_rows[nearest(distinct.space, 2, progress).others[:, -1]][
        distinct.of_row
    ]
    last_rows = np.zeros(len(distinct.counts), np.intp)
    np.maximum.at(last_rows, distinct.of_row, np.arange(len(space)))
    first, last = distinct.first_rows[distinct.of_row], last_rows[distinct.of_row]
    return np.where(first == last, others, np.where(first == np.arange(len(space)), last, first))


def in_group_proportions(labels: Array, neighbour: Array) -> Array:
    """Per cluster, the share of members whose nearest neighbour is a member too."""
    return np.bincount(labels, labels == labels[neighbour]) / np.bincount(labels)
