"""QGIS layers to columns and back."""
