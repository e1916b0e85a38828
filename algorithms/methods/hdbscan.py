"""HDBSCAN (Campello, Moulavi and Sander, 2013)."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from ..arrays import Array
from ..messages import require_at_least
from ..progress import SILENT, Progress
from ..space.neighbours import Distinct
from ..space.space import Space
from ..space.spanning import spanning_tree
from .clustering import NOISE, Clustering
from .density import compact_labels, core_dissimilarities, require_density_options
from .trees.tree import Tree

_LISTED_NEIGHBOURS = 10


@dataclass
class _Cluster:
    """Its life is measured in λ, one over the distance: it is born, and sheds rows as λ rises."""

    size: int = 0
    children: list[int] = field(default_factory=list)
    birth: float = 0.0
    death: float = 0.0
    summed_exits: float = 0.0

    def shed(self, count: int, level: float) -> None:
        self.size += count
        self.summed_exits += count * level
        self.death = max(self.death, level)


def hdbscan(
    space: Space,
    *,
    min_points: int = 5,
    min_cluster_size: int | None = None,
    eps: float | None = None,
    progress: Progress = SILENT,
) -> Clustering:
    """The most stable clusters over all densities, none split below `eps`. Memory is linear."""
    require_density_options(eps, min_points)
    require_at_least("MIN_CLUSTER_SIZE", min_cluster_size, 2)
    distinct = Distinct(space)
    core, found = core_dissimilarities(
        distinct, min_points, progress.part(0, 0.4), _LISTED_NEIGHBOURS
    )
    first, second, costs = spanning_tree(distinct.space, found, core, progress.part(0.4, 0.9))
    copies = np.setdiff1d(np.arange(len(space)), distinct.first_rows)
    originals = distinct.of_row[copies]
    tree = Tree.of_merges(
        [
            (distinct.first_rows[originals], copies, np.sqrt(core[originals])),
            (distinct.first_rows[first], distinct.first_rows[second], np.sqrt(costs)),
        ]
    )

    smallest = min_cluster_size or max(min_points, 2)
    clusters, home, exits = _condense(tree, smallest, progress.part(0.9, 1))
    chosen = np.array([*_select(clusters, eps or 0.0), NOISE])[home]
    deaths = np.array([cluster.death for cluster in clusters] + [1.0])[chosen]
    strength = np.where(chosen == NOISE, 0.0, np.minimum(exits / deaths, 1))
    return Clustering(
        compact_labels(chosen, chosen != NOISE),
        columns={"clust_prob": strength},
        chart=lambda: {"k_distances": np.sort(np.sqrt(core[distinct.of_row]))},
    )


def _condense(tree: Tree, smallest: int, progress: Progress) -> tuple[list[_Cluster], Array, Array]:
    """The clusters of at least `smallest` rows, children first; each row's last, and its exit."""
    count = len(tree.first) + 1
    floor = 1e-12 * (tree.heights.max(initial=0) or 1.0)  # duplicates would have an infinite λ
    clusters: list[_Cluster] = []
    home, exits = [NOISE] * count, [0.0] * count
    # Per node: the number of its cluster, or its rows while they are too few to be one.
    nodes: list[int | list[int]] = [[row] for row in range(count)]
    for left, right, height in tree.nodes(progress):
        level = 1 / max(height, floor)
        sides = nodes[left], nodes[right]
        nodes[left] = nodes[right] = NOISE
        grown = [side for side in sides if isinstance(side, int)]
        loose = [row for side in sides if isinstance(side, list) for row in side]
        if not grown and len(loose) < smallest:
            nodes.append(loose)
            continue
        number = grown[0] if len(grown) == 1 else len(clusters)
        if len(grown) != 1:
            clusters.append(_Cluster(children=grown))
            for child in grown:
                clusters[child].birth = level
                clusters[number].shed(clusters[child].size, level)
        clusters[number].shed(len(loose), level)
        for row in loose:
            home[row], exits[row] = number, level
        nodes.append(number)
    return clusters, np.array(home), np.array(exits)


def _select(clusters: list[_Cluster], eps: float) -> list[int]:
    """Per cluster, the selected one that it is part of. The root is never selected."""
    best: list[float] = []
    whole, too_fine = [], []
    for cluster in clusters:
        own = cluster.summed_exits - cluster.size * cluster.birth
        parts = sum(best[child] for child in cluster.children)
        best.append(max(own, parts))
        whole.append(own >= parts)
        too_fine.append(any(clusters[child].birth * eps > 1 for child in cluster.children))
    chosen = [NOISE] * len(clusters)
    for number in reversed(range(len(clusters))):
        is_root = number == len(clusters) - 1
        if chosen[number] == NOISE and not is_root and (whole[number] or too_fine[number]):
            chosen[number] = number
        for child in clusters[number].children:
            chosen[child] = chosen[number]
    return chosen
