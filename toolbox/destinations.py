"""A run's outputs: written, verified and styled."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import pandas as pd
from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsFeatureSink,
    QgsFields,
    QgsProcessingException,
    QgsProcessingOutputLayerDefinition,
    QgsProcessingUtils,
    QgsProperty,
    QgsVectorLayer,
    QgsWkbTypes,
)
from qgis.PyQt.QtCore import QSaveFile

from ..algorithms.progress import Progress
from ..layers.opening import OPENING_A_LAYER
from ..layers.write import (
    Batches,
    container_options,
    extended_features,
    fid_is_a_key,
    fill_and_close,
    table_features,
    unrounded,
    with_columns,
    write_error,
)
from ..layers.write_back import WriteBack
from ..ui.legend import Entry
from ..ui.map_style import MapStyle
from .places import destination_text, places_of

if TYPE_CHECKING:
    from .run import Run


class Destinations:
    def __init__(self, run: Run) -> None:
        self.tool, self.parameters, self.context = run.tool, run.parameters, run.context
        self.source, self.layer = run.source, run.layer
        self.written: dict[str, Any] = {}
        self.write_back = None
        if run.values.get("update_input"):
            inputs = [
                n for key, names in run.values.items() if key.endswith("_fields") for n in names
            ]
            values = run.values["field_name"], run.values["replace_field"]
            self.write_back = WriteBack(self.layer, *values, inputs)
        self.output_is_given = bool(destination_text(run, "OUTPUT"))
        self.places = places_of(run)

    def wants(self, name: str) -> bool:
        return name in self.places

    def write_result(
        self, columns: pd.DataFrame, legend: Sequence[Entry] | None, progress: Progress
    ) -> str:
        """Add `columns` to OUTPUT or to the input, coloured by the first; return its real name."""
        if self.write_back is not None:
            field = self.write_back.write(columns, progress)
            self._restyle_input(MapStyle(field, legend or []), progress)
            return field
        return self.write_copy("OUTPUT", columns, legend, progress) if self.wants("OUTPUT") else ""

    def write_styled(self, labels: pd.Series, legend: Sequence[Entry], progress: Progress) -> None:
        """Colour a copy of the input by one of its own fields, or else the input itself."""
        if self.wants("OUTPUT") and self.output_is_given:
            self.write_copy("OUTPUT", labels.to_frame()[[]], legend, progress, labels.name)
        else:
            self._restyle_input(MapStyle(labels.name, legend), progress)

    def _restyle_input(self, style: MapStyle, progress: Progress) -> None:
        def restyle(layer: QgsVectorLayer) -> Any:
            style.apply_beside_earlier(layer)
            if not layer.isEditable():
                style.store(layer, progress, keep_earlier=True)
            project = self.context.project()
            if project is not None and project.mapLayer(layer.id()):
                return layer.id()
            if not self.context.temporaryLayerStore().mapLayer(layer.id()):
                return layer  # a script's own, which Processing could not find by any name
            return layer.source() if layer.providerType() == "ogr" else layer.id()

        self.written["OUTPUT"] = self.layer.use(restyle)

    def write_copy(
        self,
        name: str,
        columns: pd.DataFrame,
        legend: Sequence[Entry] | None,
        progress: Progress,
        coloured_by: str | None = None,
        subset: bool = False,
    ) -> str:
        """The input with `columns`. Returns the real name of the field that colours it."""
        existing = self.source.fields
        if self.places[name].path is not None and not self.places[name].is_dbf:
            existing = unrounded(existing)
        fields = with_columns(existing, columns, self.places[name].is_dbf)
        features = extended_features(self.source, columns, subset, progress)
        layer = self._write(name, fields, features, len(columns), progress, spatial=True)
        place = existing.count() if coloured_by is None else existing.indexOf(coloured_by)
        field = fields.at(place).name()
        if layer is None:
            return field
        if self.places[name].is_dbf or layer.fields().lookupField(field) < 0:  # it was renamed
            field = layer.fields().names()[place - fields.count()]
        if legend is not None:
            style = MapStyle(field, legend)
            style.apply(layer)
            style.store(layer, progress)
            style.apply_on_loading(self.written[name], self.context)
        return field

    def write_text(self, name: str, text: str) -> None:
        """All of it or none: an earlier file stays until the new one is whole."""
        file = QSaveFile(self.places[name].text)
        content = text.encode()
        if not (
            file.open(QSaveFile.OpenModeFlag.WriteOnly)
            and file.write(content) == len(content)
            and file.commit()
        ):
            raise write_error(name, file.errorString())
        self.written[name] = self.places[name].text

    def write_table(self, name: str, table: pd.DataFrame, progress: Progress) -> None:
        if self.wants(name):
            fields = with_columns(QgsFields(), table, self.places[name].is_dbf)
            self._write(name, fields, table_features(table), len(table), progress, spatial=False)

    def _write(
        self,
        name: str,
        fields: QgsFields,
        features: Batches,
        count: int,
        progress: Progress,
        spatial: bool,
    ) -> QgsVectorLayer | None:
        place, source = self.places[name], self.source if spatial else None
        options = []
        if place.is_container:
            options = container_options(
                fields, spatial and fid_is_a_key(self.source, self.layer, progress.unmetered())
            )
        value = self.parameters.get(name, place.text)
        if place.path is not None:
            given, value = value, place.text
            if isinstance(given, QgsProcessingOutputLayerDefinition):
                value = QgsProcessingOutputLayerDefinition(given)
                value.sink = QgsProperty.fromValue(place.text)
        try:
            with OPENING_A_LAYER:
                sink, self.written[name] = self.tool.parameterAsSink(
                    {name: value},
                    name,
                    self.context,
                    fields,
                    source.wkb_type if source else QgsWkbTypes.Type.NoGeometry,
                    source.crs if source else QgsCoordinateReferenceSystem(),
                    QgsFeatureSink.SinkFlags(),
                    {"layerOptions": options} if options else {},
                    [],
                    options,
                )
        except QgsProcessingException as error:
            raise write_error(name, str(error)) from None
        try:
            fill_and_close(sink, features, name)
            return self._reopened(name, count)
        except BaseException:
            place.discard()
            raise

    def _reopened(self, name: str, count: int) -> QgsVectorLayer | None:
        """The layer as it was really written; None if it is empty and unreadable."""
        place, uri = self.places[name], self.written[name]
        with OPENING_A_LAYER:
            if place.path is None:
                layer = QgsProcessingUtils.mapLayerFromString(uri, self.context)
            else:
                layer = QgsVectorLayer(uri, name, "ogr", QgsVectorLayer.LayerOptions(False))
        if layer is None or not layer.isValid():
            if place.path is not None and count:
                raise write_error(name, "")
            return None
        if place.path is not None and 0 <= layer.featureCount() < count:
            raise write_error(name, f"({layer.featureCount()} / {count})")
        return layer
