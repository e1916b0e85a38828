"""QGIS can deadlock when two threads open one GeoPackage at once, so runs take turns at that.

Its OGR provider locks the file and its list of open files in both orders.
"""

from threading import RLock

OPENING_A_LAYER = RLock()
