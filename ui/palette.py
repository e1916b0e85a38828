"""Cluster colours that stay apart, for colour-blind readers too as far as their count allows."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from ..algorithms.arrays import Array

NOISE_COLOUR = "#a6a6a6"
NULL_COLOUR = "#f0f0f0"

# Okabe and Ito's colours, without their black.
_FIRST = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442"]

# Machado, Oliveira and Fernandes (2009), on linear RGB: protanopia, deuteranopia, tritanopia.
_DICHROMATS = np.array(
    [
        [
            [0.152286, 1.052583, -0.204868],
            [0.114503, 0.786281, 0.099216],
            [-0.003882, -0.048116, 1.051998],
        ],
        [
            [0.367322, 0.860646, -0.227968],
            [0.280085, 0.672501, 0.047413],
            [-0.011820, 0.042940, 0.968881],
        ],
        [
            [1.255528, -0.076749, -0.178779],
            [-0.078411, 0.930809, 0.147602],
            [0.004733, 0.691367, 0.303900],
        ],
    ]
)
_RGB_TO_XYZ = np.array(
    [[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]]
)
_MOST_COLOURS = 256


def palette(count: int) -> list[str]:
    """The first colours never depend on `count`. Past 256 they repeat."""
    colours = _farthest_first(min(max(count, 32), _MOST_COLOURS))
    return [colours[number % len(colours)] for number in range(count)]


@lru_cache
def _farthest_first(count: int) -> list[str]:
    """Each further colour is the one least like any so far, to whoever sees least difference."""
    steps = np.arange(0, 256, 17)
    grid = np.stack(np.meshgrid(steps, steps, steps), axis=-1).reshape(-1, 3)
    seen = _as_seen(grid)
    lightness, chroma = seen[0, :, 0], np.hypot(seen[0, :, 1], seen[0, :, 2])
    suits_a_map = (lightness > 28) & (lightness < 90) & (chroma > 20) & (chroma < 72)
    grid, seen = grid[suits_a_map], seen[:, suits_a_map]

    def apart_from(colour: str) -> Array:
        other = _as_seen(np.array([list(bytes.fromhex(colour[1:]))]))
        distances = np.linalg.norm(seen - other, axis=2)
        return np.minimum(distances[0] / 2, distances[1:].min(axis=0))  # most readers come first

    colours = list(_FIRST)
    apart = np.min([apart_from(c) for c in [*colours, NOISE_COLOUR, NULL_COLOUR]], axis=0)
    while len(colours) < count:
        colours.append("#" + bytes(grid[apart.argmax()].tolist()).hex())
        apart = np.minimum(apart, apart_from(colours[-1]))
    return colours


def _as_seen(rgb: Array) -> Array:
    """CIELAB with normal vision, then with each dichromacy: 4 × colours × 3."""
    shares = rgb / 255
    linear = np.where(shares > 0.04045, ((shares + 0.055) / 1.055) ** 2.4, shares / 12.92)
    seen = np.clip([linear, *(linear @ _DICHROMATS.transpose(0, 2, 1))], 0, 1)
    xyz = seen @ _RGB_TO_XYZ.T / _RGB_TO_XYZ.sum(axis=1)
    x, y, z = np.moveaxis(np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116), -1, 0)
    return np.stack([116 * y - 16, 500 * (x - y), 200 * (y - z)], axis=-1)
