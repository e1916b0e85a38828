"""The ways to change a layer so that a failure leaves it as it was."""

from __future__ import annotations

import shutil
import tempfile
from pathlib import Path
from typing import Any

import pandas as pd
from qgis.core import (
    QgsFeatureRequest,
    QgsField,
    QgsFields,
    QgsTransaction,
    QgsVectorLayer,
)
from qgis.PyQt import sip

from ..algorithms.arrays import chunks
from ..algorithms.progress import Progress
from .columns import field_for, plain_cells
from .destination import Place
from .write import write_error

_ROWS_PER_STEP = 2000
_WIDE_TYPES = ("int4", "int", "integer", "double precision", "float", "text")


class Edit:
    rows_per_step = 0  # all at once

    def __init__(self, layer: QgsVectorLayer, names: list[str], columns: pd.DataFrame) -> None:
        self.layer, self.names, self.columns = layer, names, columns
        self.added: list[QgsField] = [
            _native(field_for(name, columns.iloc[:, place]), layer)
            for place, name in enumerate(names)
            if name not in layer.fields().names()
        ]

    def changes(self, fields: QgsFields, rows: slice) -> dict[int, dict[int, Any]]:
        places = [fields.lookupField(name) for name in self.names]
        if min(places) < 0:
            raise write_error("UPDATE_INPUT", self.names[places.index(-1)])
        part = self.columns.iloc[rows]
        return {
            id_: dict(zip(places, row)) for id_, row in zip(part.index.tolist(), plain_cells(part))
        }

    def begin(self, layer: QgsVectorLayer) -> None:
        if self.names[0] in layer.fields().names():  # two runs' numbers must never mix
            request = QgsFeatureRequest().setFlags(QgsFeatureRequest.Flag.NoGeometry)
            features = layer.getFeatures(request.setNoAttributes())
            self.columns = self.columns.reindex([feature.id() for feature in features])

    def change(self, layer: QgsVectorLayer, rows: slice, progress: Progress) -> None:
        raise NotImplementedError

    def commit(self, layer: QgsVectorLayer) -> None:
        pass

    def undo(self) -> None:
        pass


class BufferEdit(Edit):
    """For a layer in edit mode: one undo step, made in one go, and nothing is committed."""

    def change(self, layer: QgsVectorLayer, rows: slice, progress: Progress) -> None:
        layer.beginEditCommand("Attribute Cluster")
        try:
            done = all(layer.addAttribute(field) for field in self.added)
            for part in progress.each(chunks(len(self.columns), _ROWS_PER_STEP)):
                changes = self.changes(layer.fields(), part).items()
                if not (done and all(layer.changeAttributeValues(*change) for change in changes)):
                    raise write_error("UPDATE_INPUT", "")
        except BaseException:
            layer.destroyEditCommand()
            raise
        layer.endEditCommand()


class ProviderEdit(Edit):
    """One transaction where the format has them; else a copy of the files to fall back on."""

    def __init__(self, layer: QgsVectorLayer, names: list[str], columns: pd.DataFrame) -> None:
        super().__init__(layer, names, columns)
        self.place = Place.of_layer(layer)
        self.transaction: QgsTransaction | None = None
        self.backup: Path | None = None
        self.earlier: dict[int, dict[int, Any]] = {}
        self.filter = layer.subsetString()
        self.begun = False
        rewrites_file = self.place.path and not (self.place.is_container or self.place.is_dbf)
        self.rows_per_step = 0 if rewrites_file else _ROWS_PER_STEP

    def begin(self, layer: QgsVectorLayer) -> None:
        provider, path = layer.dataProvider(), self.place.path
        provider.clearErrors()
        layer.setReadOnly(True)  # no editing session may start between the steps
        self.begun = True
        if self.filter:  # it hides rows to be cleared, and QGIS 3.22 has no transactions under one
            self._require(layer.setSubsetString(""))
        super().begin(layer)
        self._require(provider.enterUpdateMode())  # OGR has no transactions until then
        if QgsTransaction.supportsTransaction(layer):
            transaction = QgsTransaction.create({layer})
            started, reason = transaction.begin() if transaction else (False, "")
            if not started:
                raise write_error("UPDATE_INPUT", reason)
            self.transaction = transaction
        elif path is not None:
            backup = Path(tempfile.mkdtemp(prefix="attrcluster-"))
            for file in path.parent.iterdir():
                if file.stem == path.stem and file.is_file() and _holds_attributes(file, path):
                    shutil.copy2(file, backup)
            self.backup = backup
        if self.added:
            self._require(provider.addAttributes(self.added))

    def change(self, layer: QgsVectorLayer, rows: slice, progress: Progress) -> None:
        provider = layer.dataProvider()
        changes = self.changes(provider.fields(), rows)
        if not (self.transaction or self.backup):  # memory
            places = list(next(iter(changes.values())))
            for feature in provider.getFeatures(QgsFeatureRequest().setFilterFids(list(changes))):
                self.earlier[feature.id()] = {place: feature.attribute(place) for place in places}
        self._require(provider.changeAttributeValues(changes))

    def commit(self, layer: QgsVectorLayer) -> None:
        if self.transaction:
            done, reason = self.transaction.commit()
            if not done:
                raise write_error("UPDATE_INPUT", reason)
        self._finish()

    def undo(self) -> None:
        if not self.begun:
            return
        provider = None if sip.isdeleted(self.layer) else self.layer.dataProvider()
        if self.transaction:
            self.transaction.rollback()
        elif self.backup and self.place.path:
            if provider:
                provider.reloadData()  # flushes what it still holds, which must not come later
            for file in self.backup.iterdir():
                shutil.copyfile(file, self.place.path.with_name(file.name))
        elif provider and self.place.path is None:
            provider.changeAttributeValues(self.earlier)
            places = (provider.fields().indexOf(field.name()) for field in self.added)
            provider.deleteAttributes([place for place in places if place >= 0])
        self._finish()
        if provider and self.added and self.added[0].name() in self.layer.fields().names():
            # A database's provider remembers the columns that the rollback took away.
            self.layer.setDataSource(
                self.layer.source(), self.layer.name(), self.layer.providerType()
            )

    def _finish(self) -> None:
        self.transaction, self.begun = None, False
        if self.backup:
            shutil.rmtree(self.backup)
        if not sip.isdeleted(self.layer):
            self.layer.dataProvider().leaveUpdateMode()
            if self.filter:
                self.layer.setSubsetString(self.filter)
            self.layer.setReadOnly(False)
            self.layer.reload()
            self.layer.updateFields()

    def _require(self, done: bool) -> None:
        provider = self.layer.dataProvider()
        if not done or provider.hasErrors():  # OGR reports some failed rows only this way
            raise write_error("UPDATE_INPUT", " ".join(provider.errors()[:1]))


def _native(field: QgsField, layer: QgsVectorLayer) -> QgsField:
    """A database adds a column by its own name for the type."""
    names = [k.mTypeName for k in layer.dataProvider().nativeTypes() if k.mType == field.type()]
    if names and layer.providerType() not in ("ogr", "memory"):
        field.setTypeName(next((n for n in names if n in _WIDE_TYPES), names[0]))
        field.setLength(-1)
        field.setPrecision(-1)
    return field


def _holds_attributes(file: Path, main: Path) -> bool:
    if main.suffix.lower() == ".shp":
        return file.suffix.lower() == ".dbf"
    return file == main or file.suffix.lower() in (".csvt", ".dat", ".id", ".ind", ".map")
