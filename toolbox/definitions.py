"""Short ways to define stock Processing parameters, each with its label and help."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from qgis.core import (
    QgsProcessing,
    QgsProcessingOutputNumber,
    QgsProcessingOutputString,
    QgsProcessingParameterBoolean,
    QgsProcessingParameterEnum,
    QgsProcessingParameterFeatureSink,
    QgsProcessingParameterField,
    QgsProcessingParameterFileDestination,
    QgsProcessingParameterMatrix,
    QgsProcessingParameterNumber,
    QgsProcessingParameterString,
)
from qgis.core import QgsProcessingParameterDefinition as Parameter

from ..ui.translation import tr

_Number = QgsProcessingParameterNumber


def described(parameter: Parameter, label: str, about: str) -> Parameter:
    parameter.setDescription(tr(label))
    parameter.setHelp(tr(about))
    return parameter


def advanced(*parameters: Parameter) -> list[Parameter]:
    for parameter in parameters:
        parameter.setFlags(parameter.flags() | Parameter.Flag.FlagAdvanced)
    return list(parameters)


def fields(name: str, label: str, about: str) -> Parameter:
    """Of any type, since CSV files hold numbers as text."""
    picker = QgsProcessingParameterField(name, "", None, "INPUT", allowMultiple=True, optional=True)
    return described(picker, label, about)


def field(
    name: str, label: str, about: str, default: str | None = None, optional: bool = False
) -> Parameter:
    # QGIS 3.22 ignores the default of a field that is not optional.
    picker = QgsProcessingParameterField(
        name, "", default, "INPUT", optional=optional or bool(default)
    )
    return described(picker, label, about)


def integer(name: str, label: str, about: str, default: int | None, minimum: int) -> Parameter:
    """Without a default, it may be left empty."""
    box = _Number(name, "", _Number.Type.Integer, default, default is None, minimum)
    return described(box, label, about)


def number(
    name: str,
    label: str,
    about: str,
    default: float | None = None,
    minimum: float = 0,
    maximum: float | None = None,
) -> Parameter:
    """Without a default, it may be left empty."""
    box = _Number(name, "", _Number.Type.Double, default, default is None, minimum)
    if maximum is not None:
        box.setMaximum(maximum)
    elif default is None or default < 1e-3:  # the dialog would round it to six decimals
        box.setMetadata({"widget_wrapper": {"decimals": 9}})
    return described(box, label, about)


def choice(
    name: str, label: str, about: str, options: Sequence[str], default: int = 0
) -> Parameter:
    """Models store an option's number, so `options` may only be appended to."""
    menu = QgsProcessingParameterEnum(name, "", [tr(o) for o in options], defaultValue=default)
    return described(menu, label, about)


def switch(name: str, label: str, about: str, default: bool = False) -> Parameter:
    return described(QgsProcessingParameterBoolean(name, "", default), label, about)


def text(name: str, label: str, about: str, default: str | None = None) -> Parameter:
    line = QgsProcessingParameterString(name, "", default, optional=default is None)
    return described(line, label, about)


def per_field(name: str, label: str, about: str, heading: str) -> Parameter:
    headers = [tr("Field"), tr(heading)]
    table = QgsProcessingParameterMatrix(name, "", 1, False, headers, optional=True)
    return described(table, label, about)


def layer_output(name: str, label: str, about: str, by_default: bool = True) -> Parameter:
    kind = QgsProcessing.SourceType.TypeVectorAnyGeometry
    sink = QgsProcessingParameterFeatureSink(name, "", kind, None, True, by_default)
    return described(sink, label, about)


def table_output(name: str, label: str, about: str, by_default: bool = False) -> Parameter:
    kind = QgsProcessing.SourceType.TypeVector
    sink = QgsProcessingParameterFeatureSink(name, "", kind, None, True, by_default)
    return described(sink, label, about)


def file_output(
    name: str, label: str, about: str, kinds: str, by_default: bool = False
) -> Parameter:
    return described(
        QgsProcessingParameterFileDestination(name, "", kinds, None, True, by_default), label, about
    )


def words(name: str, label: str) -> Any:
    return QgsProcessingOutputString(name, tr(label))


def figure(name: str, label: str) -> Any:
    return QgsProcessingOutputNumber(name, tr(label))
