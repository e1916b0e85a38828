"""The outlines of polygons, in flat arrays."""

from __future__ import annotations

import struct
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Union

import numpy as np

from ...arrays import Array
from ...messages import InputError

_POLYGON, _MULTIPOLYGON = 3, 6


@dataclass(frozen=True)
class Outlines:
    """The rings of `count` features. Indexing picks features, as it picks the rows of an array."""

    count: int
    vertices: Array
    owners: Array
    """Per vertex, the row of its feature."""
    leads_on: Array
    """Per vertex, whether an edge runs from it to the next one."""
    geographic: bool = False
    """The vertices are degrees of longitude and latitude."""

    @classmethod
    def from_wkb(cls, polygons: Iterable[bytes | None], geographic: bool = False) -> Outlines:
        """From well-known binary 2-D polygons and multipolygons; None has no geometry."""
        data, lengths, rows, row = bytearray(), [], [], -1
        for row, wkb in enumerate(polygons):
            for ring in _rings(wkb) if wkb else ():
                data += ring
                lengths.append(len(ring) // 16)
                rows.append(row)
        vertices = np.frombuffer(data, "<f8").reshape(-1, 2)
        finite = np.isfinite(vertices).all(axis=1)
        leads_on = np.roll(finite, -1)
        leads_on[np.cumsum(lengths, dtype=int) - 1] = False
        owners = np.repeat(np.array(rows, np.int32), lengths)
        return cls(row + 1, vertices[finite], owners[finite], leads_on[finite], geographic)

    def __len__(self) -> int:
        return self.count

    def __getitem__(self, rows: Array) -> Outlines:
        """`rows` are distinct row numbers."""
        places = np.full(self.count, -1, np.int32)
        places[rows] = np.arange(len(rows))
        owners = places[self.owners]
        kept = slice(None) if len(rows) == self.count else owners >= 0
        return Outlines(
            len(rows), self.vertices[kept], owners[kept], self.leads_on[kept], self.geographic
        )


Shapes = Union[Outlines, Array]
"""Polygons, or a point per row: (x, y), or (x, y, z) on the unit sphere; NaN for none."""


def on_map(shapes: Shapes) -> Array:
    """A mask of the rows that have a shape."""
    if isinstance(shapes, Outlines):
        return np.bincount(shapes.owners, minlength=len(shapes)) > 0
    return np.isfinite(shapes).all(axis=1)


def _rings(wkb: bytes) -> Iterator[bytes]:
    """Each ring's coordinates, little-endian."""
    at = 0
    while at < len(wkb):
        order = "<" if wkb[at] else ">"
        kind, count = struct.unpack_from(f"{order}II", wkb, at + 1)
        at += 9
        if kind not in (_POLYGON, _MULTIPOLYGON):
            raise InputError(
                "A geometry has the WKB type {kind}, but outlines must be 2-D polygons or "
                "multipolygons. Convert it, or pass centroids as the shapes.",
                kind=kind,
            )
        for _ in range(count if kind == _POLYGON else 0):  # a multipolygon's parts simply follow
            size = 16 * struct.unpack_from(f"{order}I", wkb, at)[0]
            ring = wkb[at + 4 : at + 4 + size]
            at += 4 + size
            if size:
                yield ring if order == "<" else np.frombuffer(ring).byteswap().tobytes()
