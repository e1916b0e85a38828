"""Attribute Cluster groups map features by their numeric, binary and type fields."""

from typing import Any


def classFactory(iface: Any) -> Any:
    # Imported here so that `attrcluster.algorithms` works without QGIS.
    from .plugin import AttributeClusterPlugin

    return AttributeClusterPlugin(iface)
