"""The reports' charts, as SVG whose text the browser sets, in whatever script it is."""

from __future__ import annotations

import io
import threading
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from scipy.cluster.hierarchy import dendrogram

from ...algorithms.arrays import Array
from ..translation import tr

_INK, _ACCENT = "#555555", "#d55e00"
_MOST_LEAVES = 60
_SAVING = threading.Lock()  # Matplotlib's settings are global, and tools can run side by side


def _axes(width: float, height: float, x: str = "", y: str = "", left: float = 0.8) -> Any:
    figure = Figure((width, height))
    axes = figure.add_axes(
        (left / width, 0.55 / height, 1 - (left + 0.2) / width, 1 - 0.7 / height)
    )
    axes.set(xlabel=x, ylabel=y)
    axes.spines[["top", "right"]].set_visible(False)
    return axes


def _svg(figure: Figure) -> bytes:
    file = io.BytesIO()
    with (
        _SAVING,
        matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "0"}),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently")  # the browser has the fonts
        figure.savefig(
            file,
            format="svg",
            dpi=130,
            metadata=dict.fromkeys(["Date", "Creator", "Format", "Type"]),
        )
    return file.getvalue()


def silhouettes(values: Array, labels: Array, colours: Sequence[str]) -> bytes:
    axes, start = _axes(9, 2.8, tr("Features, by cluster"), tr("Silhouette")), 0.0
    for cluster, colour in enumerate(colours):
        own = values[labels == cluster]
        heights = np.quantile(own, np.linspace(1, 0, 40))
        axes.fill_between(
            np.linspace(start, start + len(own), 40), heights, color=colour, linewidth=0
        )
        start += len(own) + len(values) / 300
    axes.axhline(values.mean(), color=_INK, linestyle="--", linewidth=1)
    axes.set(xticks=[], xlim=(0, start))
    return _svg(axes.figure)


def scatter(places: Array, labels: Array, colours: Sequence[str], names: Sequence[str]) -> bytes:
    """The last colour is that of label -1."""
    axes = _axes(7, 5.2, left=0.2)
    axes.scatter(
        *places.T, c=np.array(colours)[labels], s=12, linewidths=0, alpha=0.85, rasterized=True
    )
    box = {"boxstyle": "round,pad=0.2", "facecolor": "white", "alpha": 0.8, "linewidth": 0}
    for cluster in np.unique(labels[(labels >= 0) & (labels < len(names))]):
        middle = np.median(places[labels == cluster], axis=0)
        axes.text(*middle, names[cluster], ha="center", va="center", bbox=box, parse_math=False)
    axes.set(xticks=[], yticks=[])
    axes.set_aspect("equal", "datalim")
    return _svg(axes.figure)


def tree(linkage: Array, leaf_labels: Array, colours: Sequence[str]) -> bytes:
    """The top of a tree; a branch whose leaves are all in one cluster has its colour."""
    owner = leaf_labels.tolist()
    for left, right in linkage[:, :2].astype(int).tolist():
        owner.append(owner[left] if owner[left] == owner[right] else -1)
    top = linkage[-(_MOST_LEAVES - 1) :].copy()
    nodes = top[:, :2].astype(int)
    first_merge = len(owner) - len(top)
    leaves = np.sort(nodes[nodes < first_merge])
    top[:, :2] = np.where(
        nodes < first_merge, np.searchsorted(leaves, nodes), nodes - first_merge + len(leaves)
    )
    top[:, 3] = 2  # SciPy checks sizes against the leaves, and does not draw by them
    inks = [[*colours, _INK][owner[node]] for node in [*leaves, *range(first_merge, len(owner))]]
    axes = _axes(9, 3.2, y=tr("Height"))
    shape = _branches(axes, top, inks, upright=True)
    places = 5 + 10 * np.arange(len(leaves))
    axes.scatter(
        places, 0 * places, c=[inks[leaf] for leaf in shape], s=30, zorder=3, clip_on=False
    )
    axes.set(xticks=[], ylim=(0, None))
    return _svg(axes.figure)


def field_tree(linkage: Array, names: Sequence[str], cut: float) -> bytes:
    axes = _axes(9, 0.9 + 0.2 * len(names), tr("1 − similarity"), left=2.8)
    order = _branches(axes, linkage, [_INK] * (2 * len(names)), upright=False)
    axes.set_yticks(
        5 + 10 * np.arange(len(names)), [names[leaf][:32] for leaf in order], parse_math=False
    )
    axes.axvline(cut, color=_ACCENT, linestyle="--", linewidth=1)
    axes.set(ylim=(10 * len(names), 0), xlim=(0, None))
    return _svg(axes.figure)


def _branches(axes: Any, linkage: Array, inks: list[str], upright: bool) -> list[int]:
    shape = dendrogram(linkage, no_plot=True, link_color_func=inks.__getitem__)
    for across, heights, ink in zip(shape["icoord"], shape["dcoord"], shape["color_list"]):
        axes.plot(*((across, heights) if upright else (heights, across)), color=ink, linewidth=1.3)
    return shape["leaves"]


def k_distances(curve: Array, eps: float | None) -> bytes:
    axes = _axes(7, 3, tr("Features, from the most crowded, %"), tr("k-distance"))
    shares = np.linspace(0, 1, 400)
    axes.plot(100 * shares, np.quantile(curve, shares), color=_INK)
    return _with_eps(axes, eps)


def reachability(plot: Array, labels: Array, colours: Sequence[str], eps: float | None) -> bytes:
    axes = _axes(9, 3, tr("Features, in the order visited"), tr("Reachability"))
    plot = np.minimum(plot, plot[np.isfinite(plot)].max(initial=0))
    starts = np.arange(0, len(plot), 1 + len(plot) // 1200)  # a bar shows the highest of its rows
    bars = np.maximum.reduceat(plot, starts)
    width = max(0.6, 580 / len(starts))
    axes.vlines(
        starts, 0, bars, np.array(colours)[labels[starts]], linewidth=width, rasterized=True
    )
    return _with_eps(axes, eps)


def _with_eps(axes: Any, eps: float | None) -> bytes:
    if eps is not None:
        axes.axhline(eps, color=_ACCENT, linestyle="--", linewidth=1, label=f"ε = {eps:g}")
        axes.legend(loc="upper left", frameon=False)
    axes.set_ylim(bottom=0)
    return _svg(axes.figure)


def curves(counts: Array, series: Mapping[str, Array], best: int) -> bytes:
    """A small chart over k for each series."""
    rows = -(-len(series) // 3)
    figure = Figure((10, 2.5 * rows))
    figure.subplots_adjust(0.06, 0.2 / rows, 0.99, 1 - 0.14 / rows, wspace=0.3, hspace=0.55)
    for place, (title, values) in enumerate(series.items(), start=1):
        axes = figure.add_subplot(rows, 3, place, xlabel="k")
        axes.set_title(title, fontsize=10)
        axes.plot(counts, values, color=_INK, marker="o", markersize=3)
        axes.axvline(best, color=_ACCENT, linestyle="--", linewidth=1)
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
        axes.yaxis.set_major_locator(MaxNLocator(4))
        axes.spines[["top", "right"]].set_visible(False)
    return _svg(figure)
