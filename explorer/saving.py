"""Saving a preview: an ordinary run of its tool, with an entry in Processing's history."""

from __future__ import annotations

from typing import Any, ClassVar

from qgis.core import (
    QgsApplication,
    QgsProcessingAlgRunnerTask,
    QgsProcessingFeedback,
    QgsProcessingOutputLayerDefinition,
    QgsProject,
)
from qgis.gui import QgsGui
from qgis.PyQt.QtCore import QObject, pyqtSignal

from ..ui.translation import tr


class _Feedback(QgsProcessingFeedback):
    problem = ""

    def reportError(self, error: str, fatalError: bool = False) -> None:
        self.problem = self.problem or error


class Saving(QObject):
    over = pyqtSignal(str)
    """With the reason, if it failed."""

    under_way: ClassVar[set[Saving]] = set()
    """The task uses the context and the feedback, so they must outlast even the panel."""

    def __init__(self, tool_id: str, parameters: dict[str, Any]) -> None:
        from processing.tools.dataobjects import createContext

        super().__init__()
        self.tool = QgsApplication.processingRegistry().createAlgorithmById(tool_id)
        self.feedback = _Feedback()
        self.context = createContext(self.feedback)
        if not parameters.get("UPDATE_INPUT"):
            output = QgsProcessingOutputLayerDefinition("TEMPORARY_OUTPUT", QgsProject.instance())
            output.destinationName = tr("Clusters")
            parameters = {**parameters, "OUTPUT": output}
        self._add_to_history(parameters)
        self.task = QgsProcessingAlgRunnerTask(self.tool, parameters, self.context, self.feedback)
        self.task.executed.connect(self._executed)
        self.under_way.add(self)
        QgsApplication.taskManager().addTask(self.task)

    def cancel(self) -> None:
        if self in self.under_way:
            self.task.cancel()

    def _executed(self, succeeded: bool) -> None:
        from processing.gui.Postprocessing import handleAlgorithmResults

        if succeeded and not self.feedback.isCanceled():
            handleAlgorithmResults(self.tool, self.context, self.feedback)
        self.under_way.discard(self)
        self.over.emit("" if succeeded else self.feedback.problem or tr("Cancelled."))

    def _add_to_history(self, parameters: dict[str, Any]) -> None:
        command = self.tool.asPythonCommand(parameters, self.context)
        if hasattr(QgsGui, "historyProviderRegistry"):  # from QGIS 3.24
            entry = {
                "algorithm_id": self.tool.id(),
                "python_command": command,
                "parameters": self.tool.asMap(parameters, self.context),
            }
            QgsGui.historyProviderRegistry().addEntry("processing", entry)
        else:
            from processing.core.ProcessingLog import ProcessingLog

            ProcessingLog.addToLog(command)
