"""The runs that are too long for their tool's file, which loads when QGIS starts."""
