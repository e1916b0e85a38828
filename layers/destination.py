"""Where an output goes, settled before anything is written so that nothing else is lost."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from osgeo import gdal
from qgis.core import QgsDataSourceUri, QgsProviderRegistry, QgsVectorFileWriter, QgsVectorLayer

from ..algorithms.messages import InputError
from .opening import OPENING_A_LAYER

_CONTAINERS = (".gpkg", ".sqlite")
_HOUSEKEEPING = re.compile(r"gpkg_|rtree_|sqlite_|layer_styles$")


@dataclass(frozen=True)
class Place:
    """A file and, in a file of several layers, a table; or else a database table or memory."""

    text: str
    path: Path | None = None
    table: str | None = None
    shares_file: bool = False

    @classmethod
    def of_destination(cls, text: str, default_table: str = "{stem}") -> Place:
        if text.startswith("ogr:"):
            uri = QgsDataSourceUri(text.removeprefix("ogr:"))
            if uri.database():
                return cls(text, Path(uri.database()), uri.table() or None, shares_file=True)
            text = text.removeprefix("ogr:")
        elif re.match(r"\w{3,}:", text) or text == "TEMPORARY_OUTPUT":
            return cls(text)
        name, _, table = text.partition("|layername=")
        path = Path(name if Path(name).suffix else f"{name}.gpkg")
        if path.suffix.lower() not in _CONTAINERS:
            return cls(str(path), path)
        return cls(str(path), path, table or default_table.format(stem=path.stem))

    @classmethod
    def of_layer(cls, layer: QgsVectorLayer) -> Place:
        parts = QgsProviderRegistry.instance().decodeUri(layer.providerType(), layer.source())
        if not parts.get("path"):
            return cls(f"{layer.providerType()}:{layer.source()}")
        path = Path(parts["path"])
        table = parts.get("layerName") if path.suffix.lower() in _CONTAINERS else None
        if not table and layer.providerType() == "ogr" and path.suffix.lower() in _CONTAINERS:
            dataset = gdal.OpenEx(str(path), gdal.OF_VECTOR)
            table = dataset.GetLayer(parts.get("layerId") or 0).GetName()
        return cls(layer.source(), path, table)

    @property
    def is_dbf(self) -> bool:
        return self.path is not None and self.path.suffix.lower() in (".shp", ".dbf")

    @property
    def is_container(self) -> bool:
        return self.path is not None and self.path.suffix.lower() in _CONTAINERS

    def same_file(self, other: Place) -> bool:
        if self.path is None or other.path is None:
            return False
        mine, theirs = (
            p.path.with_suffix(".dbf") if p.is_dbf else p.path for p in (self, other) if p.path
        )
        if mine.exists() and theirs.exists():
            return mine.samefile(theirs)
        return os.path.normcase(mine.resolve()) == os.path.normcase(theirs.resolve())

    def overwrites(self, other: Place) -> bool:
        if self.path is None:
            return (
                self._database_table is not None and self._database_table == other._database_table
            )
        tables = {(place.table or "").casefold() for place in (self, other)}
        return self.same_file(other) and (len(tables) == 1 or "" in tables)

    def for_sink(self, beside_others: bool) -> Place:
        """A plain GeoPackage path replaces the whole file, so name the table if it holds more."""
        if self.path is None or self.table is None or self.shares_file:
            return self
        if not beside_others and self.table == self.path.stem and not self._holds_more():
            return self
        uri = QgsDataSourceUri()
        uri.setDatabase(str(self.path))
        uri.setDataSource("", self.table, "geom")
        return Place(f"ogr:{uri.uri()}", self.path, self.table, shares_file=True)

    def require_writable(self, parameter: str) -> None:
        if self.path is None:
            return
        with OPENING_A_LAYER:
            driver = QgsVectorFileWriter.driverForExtension(self.path.suffix)
        if not driver:
            raise InputError(
                "{parameter} is “{path}”, but QGIS writes no layers of that type. Use .gpkg.",
                parameter=parameter,
                path=self.path,
            )
        require_folder(self.path, parameter)

    def discard(self) -> None:
        """Remove what a failed run left here, lest it pass for a whole layer."""
        if self.path is None or not self.path.is_file():
            return
        with suppress(OSError, RuntimeError):  # the failure itself is the error to report
            if self.shares_file:
                if dataset := gdal.OpenEx(str(self.path), gdal.OF_VECTOR | gdal.OF_UPDATE):
                    dataset.DeleteLayer(self.table)
            elif self.is_dbf:
                QgsVectorFileWriter.deleteShapeFile(str(self.path))
            else:
                self.path.unlink()

    @property
    def _database_table(self) -> tuple[str, ...] | None:
        uri = QgsDataSourceUri(self.text.partition(":")[2].removeprefix("//"))
        if self.text.startswith("memory:") or not uri.table():
            return None
        return uri.service(), uri.host(), uri.database(), uri.schema() or "public", uri.table()

    def _holds_more(self) -> bool:
        if self.path is None or not self.path.is_file() or not self.path.stat().st_size:
            return False
        dataset = None
        with suppress(RuntimeError):
            dataset = gdal.OpenEx(str(self.path), gdal.OF_VECTOR | gdal.OF_RASTER)
        if dataset is None:  # locked, or holding only a project: replacing it could lose anything
            return True
        found = dataset.ExecuteSQL("SELECT name FROM sqlite_master WHERE type IN ('table', 'view')")
        tables = {row.GetField(0) for row in found if not _HOUSEKEEPING.match(row.GetField(0))}
        dataset.ReleaseResultSet(found)
        return bool(tables - {self.table})


def require_folder(path: Path, parameter: str) -> None:
    if not os.access(path.parent, os.W_OK):
        raise InputError(
            "{parameter} is in the folder “{folder}”, which does not exist or is read-only.",
            parameter=parameter,
            folder=path.parent,
        )
