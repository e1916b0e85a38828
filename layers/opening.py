"""Runs take turns at making QGIS open or create a layer, which is not safe on two threads at once.

Its OGR provider can deadlock on one GeoPackage, and creating two files together can crash.
"""

from threading import RLock

OPENING_A_LAYER = RLock()
