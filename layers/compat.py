"""The differences between QGIS 3.22 and 4 that the plugin meets."""

from __future__ import annotations

from typing import Any

from qgis.core import Qgis, QgsField, QgsProcessingParameters, QgsVectorLayer
from qgis.PyQt.QtCore import QMetaType, QVariant

_FIELD_TYPES = (
    {int: QMetaType.Type.Int, float: QMetaType.Type.Double, str: QMetaType.Type.QString}
    if Qgis.QGIS_VERSION_INT >= 33800
    else {int: QVariant.Int, float: QVariant.Double, str: QVariant.String}
)


def new_field(name: str, kind: type) -> QgsField:
    return QgsField(name, _FIELD_TYPES[kind])


def field_names_in(definition: Any, parameters: dict[str, Any], context: Any) -> list[str]:
    if Qgis.QGIS_VERSION_INT >= 33200:
        return QgsProcessingParameters.parameterAsStrings(definition, parameters, context)
    return QgsProcessingParameters.parameterAsFields(definition, parameters, context)


def save_style_to_database(layer: QgsVectorLayer, name: str, as_default: bool) -> str:
    """Returns the error, if there is one."""
    if hasattr(layer, "saveStyleToDatabaseV2"):
        return layer.saveStyleToDatabaseV2(name, "", as_default, "")[1]
    return layer.saveStyleToDatabase(name, "", as_default, "")


def is_integer(field: QgsField) -> bool:
    # QVariant's types and QMetaType's share their numbers: Int, UInt, LongLong, ULongLong.
    return int(getattr(field.type(), "value", field.type())) in (2, 3, 4, 5)
