"""A hierarchy, as the list of its merges."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...arrays import Array, chunks
from ...progress import SILENT, Progress
from ...space.components import components


class Tree(NamedTuple):
    """Merge i joins the cluster that holds row `first[i]` to the one that holds `second[i]`."""

    first: Array
    second: Array
    heights: Array

    @classmethod
    def blank(cls, rows: int) -> Tree:
        """To be filled in, merge by merge."""
        return cls(np.empty(rows - 1, np.intp), np.empty(rows - 1, np.intp), np.empty(rows - 1))

    @classmethod
    def of_merges(cls, merges: list[tuple[Array, Array, Array]]) -> Tree:
        """In order of height."""
        first, second, heights = map(np.hstack, zip(cls.blank(1), *merges))
        order = np.argsort(heights, kind="stable")
        return cls(first[order], second[order], heights[order])

    def cut(self, clusters: int) -> Array:
        """Labels for exactly that many clusters, even where the heights invert."""
        merges = len(self.first) + 1 - clusters
        return components(len(self.first) + 1, self.first[:merges], self.second[:merges])

    def clusters_at(self, height: float) -> int:
        """How many clusters there are before the first merge above `height`."""
        return 1 + int((np.maximum.accumulate(self.heights) > height * (1 + 1e-12)).sum())

    def nodes(self, progress: Progress = SILENT) -> Iterator[tuple[int, int, float]]:
        """Each merge as two nodes and a height. Rows are the first nodes, and merges the rest."""
        parent = list(range(2 * len(self.first) + 1))

        def top(node: int) -> int:
            while parent[node] != node:
                parent[node] = parent[parent[node]]
                node = parent[node]
            return node

        made = len(self.first) + 1
        for part in progress.each(chunks(len(self.first), 50_000)):
            for first, second, height in zip(*(column[part].tolist() for column in self)):
                left, right = top(first), top(second)
                parent[left] = parent[right] = made
                made += 1
                yield left, right, height

    def as_linkage(self, counts: Array) -> Array:
        """SciPy's linkage matrix, with sizes in features: each row stands for `counts`."""
        sizes, rows = counts.tolist(), []
        for left, right, height in self.nodes():
            sizes.append(sizes[left] + sizes[right])
            rows.append((min(left, right), max(left, right), height, sizes[-1]))
        return np.array(rows, float).reshape(-1, 4)
