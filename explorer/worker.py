"""Background work of which only the latest counts."""

from __future__ import annotations

import traceback
from collections.abc import Callable
from typing import Any

from qgis.core import QgsApplication, QgsTask
from qgis.PyQt.QtCore import QObject, pyqtSignal

from ..algorithms import Cancelled, InputError, Progress
from ..ui.translation import tr, translated

Work = Callable[[Progress], Any]


class _Task(QgsTask):
    def __init__(self, work: Work, when_over: Callable[[_Task], None]) -> None:
        quiet = getattr(QgsTask.Flag, "Silent", QgsTask.Flag.CanCancel)  # from QGIS 3.26
        super().__init__(
            tr("Cluster explorer"),
            QgsTask.Flag.CanCancel | QgsTask.Flag.CancelWithoutPrompt | quiet,
        )
        self.work, self.when_over = work, when_over
        self.value: Any = None
        self.problem = ""

    def run(self) -> bool:
        try:
            self.value = self.work(
                Progress(
                    lambda done: self.setProgress(100 * done), self.isCanceled, lambda *_: None
                )
            )
        except Cancelled:
            return False
        except InputError as error:
            self.problem = translated(error)
        except Exception:  # it would otherwise end QGIS
            self.problem = traceback.format_exc()
        return True

    def finished(self, result: bool) -> None:
        self.when_over(self)


class Worker(QObject):
    """New work cancels the old, waits for it to end, and drops whatever it gave."""

    failed = pyqtSignal(str)
    busy = pyqtSignal(bool)

    def __init__(self) -> None:
        super().__init__()
        self.task: _Task | None = None
        self.then: Callable[[Any], None] | None = None
        self.waiting: tuple[Work, Callable[[Any], None]] | None = None

    def submit(self, work: Work, then: Callable[[Any], None]) -> None:
        """`then` gets the result, on the main thread."""
        self.cancel()
        self.waiting = work, then
        if self.task is None:
            self._start_next()

    def cancel(self) -> None:
        self.waiting = self.then = None
        if self.task is not None:
            self.task.cancel()

    def _start_next(self) -> None:
        if self.waiting is not None:
            (work, self.then), self.waiting = self.waiting, None
            self.task = _Task(work, self._over)
            QgsApplication.taskManager().addTask(self.task)
        self.busy.emit(self.task is not None)

    def _over(self, task: _Task) -> None:
        if task is not self.task:  # QGIS can report a task that never started more than once
            return
        then, self.task = self.then, None
        if then is not None:
            if task.isCanceled() or task.problem:
                self.failed.emit(task.problem or tr("Cancelled."))
            else:
                then(task.value)
        if self.task is None:
            self._start_next()
