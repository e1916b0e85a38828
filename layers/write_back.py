"""Adding fields to the input layer itself: all of the change, or none of it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial
from itertools import takewhile
from typing import Any

import pandas as pd
from qgis.core import (
    QgsFields,
    QgsVectorDataProvider,
    QgsVectorLayer,
)

from ..algorithms.arrays import chunks
from ..algorithms.messages import InputError
from ..algorithms.progress import Progress
from .columns import free_names, numbered_name
from .compat import is_integer
from .destination import Place
from .edits import BufferEdit, Edit, ProviderEdit
from .threads import LayerHandle

_SPREADSHEETS = ("XLSX", "XLS", "ODS")
_COMPANION = re.compile(r"clust_\w+|k_\d+(_\d+)?")


class WriteBack:
    """Made before computing, so that a layer that cannot take the fields is refused at once."""

    def __init__(
        self, handle: LayerHandle, name: str, replace: bool, inputs: Sequence[str]
    ) -> None:
        self.handle, self.name, self.replace = handle, name, replace
        handle.use(lambda layer: self._check(layer, inputs))
        self.state = handle.use(_state)

    def write(self, columns: pd.DataFrame, progress: Progress) -> str:
        """Write `columns`, indexed by feature id, and return the first one's field name."""
        edit = self.handle.use(lambda layer: self._plan(layer, columns), progress)
        try:
            self.handle.use(edit.begin, progress)
            # In steps, between which QGIS can redraw and the user can cancel.
            for rows in progress.each(
                chunks(len(edit.columns), edit.rows_per_step or len(edit.columns))
            ):
                self.handle.use(partial(edit.change, rows=rows, progress=progress), progress)
            self.handle.use(edit.commit, progress)
        except BaseException:
            self.handle.on_its_thread(edit.undo)
            raise
        return edit.names[0]

    def _check(self, layer: QgsVectorLayer, inputs: Sequence[str]) -> None:
        provider, able = layer.dataProvider(), QgsVectorDataProvider.Capability
        writable = all(
            provider.capabilities() & needed
            for needed in (able.AddAttributes, able.ChangeAttributeValues)
        )
        path = Place.of_layer(layer).path
        unsafe = layer.storageType() in _SPREADSHEETS or (path is not None and not path.is_file())
        if layer.readOnly() or not writable or unsafe:
            raise InputError(
                "The layer “{layer}” is read-only, a spreadsheet or an archive, so it cannot "
                "safely take new fields. Turn UPDATE_INPUT off and write to OUTPUT.",
                layer=layer.name(),
            )
        place = self._replaced(layer)
        if place < 0:
            return
        fields = layer.fields()
        stored = fields.fieldOrigin(place) in (
            QgsFields.FieldOrigin.OriginProvider,
            QgsFields.FieldOrigin.OriginEdit,
        )
        field = fields.at(place)
        # A shapefile opens its widest whole numbers as reals, and a CSV file has only text.
        countable = (
            is_integer(field)
            or layer.storageType() == "CSV"
            or (Place.of_layer(layer).is_dbf and field.isNumeric() and not field.precision())
        )
        if (
            not (stored and countable)
            or field.name() in inputs
            or place in layer.primaryKeyAttributes()
        ):
            raise InputError(
                "REPLACE_FIELD would overwrite “{field}”, which is not an earlier run's cluster "
                "field. Choose another FIELD_NAME.",
                field=field.name(),
            )
        if layer.isEditable() and layer.subsetString():
            raise InputError(
                "REPLACE_FIELD cannot clear the rows that the filter hides while “{layer}” is in "
                "edit mode. Save the edits and leave edit mode, or remove the filter.",
                layer=layer.name(),
            )

    def _replaced(self, layer: QgsVectorLayer) -> int:
        names = [name.casefold() for name in layer.fields().names()]
        name = numbered_name(self.name, 1, Place.of_layer(layer).is_dbf).casefold()
        return names.index(name) if self.replace and name in names else -1

    def _plan(self, layer: QgsVectorLayer, columns: pd.DataFrame) -> Edit:
        if _state(layer) != self.state:
            raise InputError(
                "The layer changed while the tool ran. Nothing was written; run it again."
            )
        existing, dbf = layer.fields().names(), Place.of_layer(layer).is_dbf
        names = free_names(columns, existing, dbf)
        if (place := self._replaced(layer)) >= 0:
            # A run's fields stand side by side, which tells its companions from another run's.
            names[0] = existing[place]
            for earlier in takewhile(_COMPANION.fullmatch, existing[place + 1 :]):
                for position, wanted in enumerate(columns.columns[1:], start=1):
                    variants = (numbered_name(wanted, number, dbf) for number in range(1, 100))
                    if names[position] not in existing and earlier in variants:
                        names[position] = earlier
        if layer.isEditable():
            return BufferEdit(layer, names, columns)
        return ProviderEdit(layer, names, columns)


def _state(layer: QgsVectorLayer) -> tuple[Any, ...]:
    """What must not change between reading and writing, if feature ids are to stay valid."""
    pending = sorted(layer.editBuffer().addedFeatures()) if layer.editBuffer() else None
    return layer.source(), layer.featureCount(), layer.fields().names(), pending
