"""The ξ method of OPTICS: a cluster runs from a steep fall of reachability to a steep rise.

It follows the paper's figure 19, with Schubert and Gertz's correction by predecessors (2018).
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..progress import Progress
from .clustering import NOISE


@dataclass
class _Fall:
    start: int
    end: int
    highest_since: float = 0.0


def steep_clusters(
    plot: Array, came_from: Array, xi: float, patience: int, smallest: int, progress: Progress
) -> Array:
    """Labels along the ordering, for the innermost clusters. `came_from` holds places in it."""
    plot, keep = np.append(plot, np.inf), 1 - xi
    with np.errstate(invalid="ignore", divide="ignore"):
        ratio = plot[:-1] / plot[1:]
    steep_up, steep_down, up, down = ratio <= keep, ratio >= 1 / keep, ratio < 1, ratio > 1
    labels, found = np.full(len(ratio), NOISE), 0
    falls: list[_Fall] = []
    place = 0
    for start in np.flatnonzero(steep_up | steep_down).tolist():
        if start < place:
            continue
        progress.check()
        highest = plot[place : start + 1].max()
        falls = [fall for fall in falls if highest <= plot[fall.start] * keep and highest < np.inf]
        for fall in falls:
            fall.highest_since = max(fall.highest_since, highest)
        if steep_down[start]:
            end = _slope_end(steep_down, up, start, patience)
            falls.append(_Fall(start, end))
        else:
            end = _slope_end(steep_up, down, start, patience)
            for fall in reversed(falls):
                first, last = _valley(plot, came_from, fall, start, end, keep)
                if last - first + 1 >= smallest and (labels[first : last + 1] == NOISE).all():
                    labels[first : last + 1], found = found, found + 1
        place = end + 1
    return labels


def _slope_end(steep: Array, turns: Array, start: int, patience: int) -> int:
    """A slope goes on until it turns, or has more than `patience` gentle steps in a row."""
    end = start
    for place in range(start + 1, len(steep)):
        if steep[place]:
            end = place
        elif turns[place] or place - end > patience:
            break
    return end


def _valley(
    plot: Array, came_from: Array, fall: _Fall, rise: int, rise_end: int, keep: float
) -> tuple[int, int]:
    """The first and last place of the cluster between a fall and a rise; empty if there is none."""
    first, last = fall.start, rise_end
    before, after = plot[first], plot[last + 1]
    if after * keep < fall.highest_since:
        return 0, -1
    if before * keep >= after:  # trim the higher side to the level of the lower
        while first < fall.end and plot[first + 1] > after:
            first += 1
    elif after * keep >= before:
        while last > rise and plot[last - 1] > before:
            last -= 1
    while last > first and plot[first] <= plot[last] and not first <= came_from[last] < last:
        last -= 1
    return (first, last) if last >= rise and last > first else (0, -1)
