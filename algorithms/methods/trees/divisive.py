"""DIANA (Kaufman and Rousseeuw, 1990): split the widest cluster until all rows stand alone."""

from __future__ import annotations

import numpy as np

from ...arrays import Array, row_blocks
from ...progress import Progress
from .tree import Tree


def divide(distances: Array, counts: Array, progress: Progress) -> Tree:
    """Each row stands for `counts` identical features. A split's height is the diameter."""
    weights = counts.astype(float)
    sums, farthest = np.empty(len(counts)), np.empty(len(counts), np.intp)

    def survey(rows: Array, members: Array) -> None:
        """Each row's summed distance to its cluster, and its farthest fellow member."""
        for part in progress.unmetered().each(row_blocks(len(rows), len(members))):
            block = distances[rows[part, None], members]
            sums[rows[part]] = block @ weights[members]
            farthest[rows[part]] = members[block.argmax(axis=1)]

    everyone = np.arange(len(counts))
    survey(everyone, everyone)
    pending = [everyone]
    splits: list[tuple[Array, Array, Array]] = []
    while pending:
        members = pending.pop()
        if len(members) == 1:
            continue
        progress.reach(len(splits) / len(counts))
        diameter = distances[members, farthest[members]].max()
        leaves, to_rest = _splinter(distances, members, weights[members], sums[members], progress)
        splinter, rest = members[leaves], members[~leaves]
        splits.append((splinter[0], rest[0], diameter))
        sums[rest] = to_rest[~leaves]
        survey(splinter, splinter)
        survey(rest[np.isin(farthest[rest], splinter)], rest)
        pending += [splinter, rest]
    return Tree.of_merges(splits[::-1])


def _splinter(
    distances: Array, members: Array, weights: Array, sums: Array, progress: Progress
) -> tuple[Array, Array]:
    """Which members leave, and each member's summed distance to those that stay."""
    leaves = np.zeros(len(members), bool)
    gone, staying = 0.0, weights.sum()
    to_splinter = np.zeros(len(members))
    mover = sums.argmax()
    for moved in range(1, len(members)):
        leaves[mover] = True
        gone, staying = gone + weights[mover], staying - weights[mover]
        to_splinter += weights[mover] * distances[members[mover]].take(members)
        if moved % 256 == 0:
            progress.check()
        pull = (sums - to_splinter) / max(staying - 1, 1) - to_splinter / gone
        pull[leaves] = -np.inf
        mover = pull.argmax()
        if pull[mover] <= 0:
            break
    return leaves, sums - to_splinter
