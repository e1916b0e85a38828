"""A layer may only be touched on the thread that owns it, while tools run on others."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

from qgis.core import QgsVectorLayer
from qgis.PyQt import sip
from qgis.PyQt.QtCore import QMetaObject, QObject, Qt, QThread, pyqtSlot

from ..algorithms.messages import InputError
from ..algorithms.progress import SILENT, Cancelled, Progress

Value = TypeVar("Value")

_under_way: set[_Errand] = set()  # Qt holds no reference that keeps a Python object alive


class _Errand(QObject):
    def __init__(self, function: Callable[[], object]) -> None:
        super().__init__()
        self.function = function
        self.future: Future = Future()
        _under_way.add(self)

    @pyqtSlot()
    def run(self) -> None:
        _under_way.discard(self)
        if self.future.set_running_or_notify_cancel():
            try:
                self.future.set_result(self.function())
            except Exception as error:
                self.future.set_exception(error)


class LayerHandle:
    """A layer that any thread can use, and that may be deleted in the meantime."""

    def __init__(self, layer: QgsVectorLayer) -> None:
        self._layer = layer
        self._thread = layer.thread()

    def use(
        self, function: Callable[[QgsVectorLayer], Value], progress: Progress = SILENT
    ) -> Value:
        """Call `function` with the layer, on the layer's thread."""

        def guarded() -> Value:
            if sip.isdeleted(self._layer):
                raise InputError("The layer was removed while the tool ran. Nothing was written.")
            return function(self._layer)

        return self.on_its_thread(guarded, progress)

    def on_its_thread(self, function: Callable[[], Value], progress: Progress = SILENT) -> Value:
        if QThread.currentThread() == self._thread:
            return function()
        errand = _Errand(function)
        future = errand.future
        errand.moveToThread(self._thread)
        QMetaObject.invokeMethod(errand, "run", Qt.ConnectionType.QueuedConnection)
        del errand
        while not wait([future], timeout=0.1).done:
            if progress.is_cancelled() and future.cancel():
                raise Cancelled
        return future.result()
