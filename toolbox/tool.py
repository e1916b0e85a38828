"""What all tools share: their place in the toolbox, and how a run starts and fails."""

from __future__ import annotations

import html
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from qgis.core import (
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsProcessingOutputDefinition,
    QgsProcessingParameterDefinition,
)
from qgis.PyQt.QtGui import QIcon

from ..layers.opening import OPENING_A_LAYER
from ..ui.translation import tr

if TYPE_CHECKING:
    from .run import Run

Parameters = list[QgsProcessingParameterDefinition]
Outputs = list[QgsProcessingOutputDefinition]


JUDGE = ("judge", "Choose, judge and explain")
APPLY = ("apply", "Apply and classify")


class Tool(QgsProcessingAlgorithm):
    """A tool's id is the name of its file. It states the attributes and methods below."""

    title: str
    summary: str
    """The help beside the dialog; a blank line starts a paragraph."""
    section = ("helpers", "Prepare and style")
    keywords = ""

    def parameters(self) -> Parameters:
        raise NotImplementedError

    def outputs(self) -> Outputs:
        """Results other than the destinations among the parameters."""
        return []

    def perform(self, run: Run) -> dict[str, Any]:
        raise NotImplementedError

    def name(self) -> str:
        return type(self).__module__.rpartition(".")[2]

    def displayName(self) -> str:
        return tr(self.title)

    def groupId(self) -> str:
        return self.section[0]

    def group(self) -> str:
        return tr(self.section[1])

    def tags(self) -> list[str]:
        return ["cluster", "attributes", *self.keywords.split(",")]

    def icon(self) -> QIcon:
        return self.provider().icon() if self.provider() else super().icon()

    def shortHelpString(self) -> str:
        return html.escape(tr(self.summary), quote=False).replace("\n\n", "\n")

    def helpUrl(self) -> str:
        from .reference import help_address

        return help_address(self)

    def createInstance(self) -> Tool:
        return type(self)()

    def initAlgorithm(self, configuration: Any = None) -> None:
        for parameter in self.parameters():
            self.addParameter(parameter)
        for output in self.outputs():
            self.addOutput(output)

    def checkParameterValues(
        self, parameters: dict[str, Any], context: QgsProcessingContext
    ) -> tuple[bool, str]:
        with OPENING_A_LAYER:
            return super().checkParameterValues(parameters, context)

    def processAlgorithm(
        self,
        parameters: dict[str, Any],
        context: QgsProcessingContext,
        feedback: QgsProcessingFeedback | None,
    ) -> dict[str, Any]:
        require_packages("numpy", "scipy", "pandas")
        from .run import execute  # only now, so that QGIS starts without those packages

        outcome = execute(self, parameters, context, feedback or QgsProcessingFeedback())
        if isinstance(outcome, str):
            raise QgsProcessingException(outcome)
        return outcome


def require_packages(*names: str) -> None:
    if missing := [name for name in names if not installed(name)]:
        raise QgsProcessingException(how_to_install(missing))


def how_to_install(names: list[str]) -> str:
    return tr(
        "This needs the Python packages {names}. On Debian or Ubuntu run “sudo apt install "
        "{debian}”. Elsewhere run “python -m pip install {names}” with QGIS's own Python. Then "
        "restart QGIS."
    ).format(
        names=" ".join(names).replace("sklearn", "scikit-learn"),
        debian=" ".join(f"python3-{name}" for name in names),
    )


def installed(name: str) -> bool:
    try:
        return find_spec(name) is not None
    except ImportError:
        return False
