"""Rebuild the example models in resources/models."""

from pathlib import Path

import headless
from qgis.core import (
    QgsProcessing,
    QgsProcessingModelAlgorithm,
    QgsProcessingModelChildAlgorithm,
    QgsProcessingModelOutput,
    QgsProcessingModelParameter,
    QgsProcessingParameterFeatureSource,
    QgsProcessingParameterField,
    QgsProcessingParameterNumber,
)
from qgis.core import QgsProcessingModelChildParameterSource as Source
from qgis.PyQt.QtCore import QPointF

FOLDER = Path(__file__).resolve().parent.parent / "resources" / "models"
ROLES = {
    "NUMERIC_FIELDS": "Numeric fields",
    "BINARY_FIELDS": "Binary fields",
    "TYPE_FIELDS": "Type fields",
}
FIELDS = {name: Source.fromModelParameter(name) for name in ROLES}
given, made = Source.fromModelParameter, Source.fromChildOutput


def layer(name: str, title: str) -> QgsProcessingParameterFeatureSource:
    return QgsProcessingParameterFeatureSource(name, title, [QgsProcessing.SourceType.TypeVector])


def role_fields(parent: str) -> list[QgsProcessingParameterField]:
    return [
        QgsProcessingParameterField(name, title, None, parent, allowMultiple=True, optional=True)
        for name, title in ROLES.items()
    ]


def count() -> QgsProcessingParameterNumber:
    return QgsProcessingParameterNumber(
        "CLUSTERS", "Number of clusters", defaultValue=5, minValue=2
    )


def save(name: str, title: str, inputs: list, steps: list[tuple[str, dict, dict]]) -> None:
    """A step is a tool's id, its parameters, and the model's names for its outputs."""
    model = QgsProcessingModelAlgorithm(title, "Attribute Cluster examples")
    for place, definition in enumerate(inputs):
        box = QgsProcessingModelParameter(definition.name())
        box.setPosition(QPointF(130, 60 + 80 * place))
        model.addModelParameter(definition, box)
    model.setParameterOrder([definition.name() for definition in inputs])
    for place, (tool, parameters, outputs) in enumerate(steps):
        child = QgsProcessingModelChildAlgorithm(tool)
        child.setChildId(tool.partition(":")[2])
        child.setDescription(child.algorithm().displayName())
        child.setPosition(QPointF(480, 90 + 130 * place))
        for parameter, value in parameters.items():
            child.addParameterSources(
                parameter, [value if isinstance(value, Source) else Source.fromStaticValue(value)]
            )
        results = {}
        for row, (output, label) in enumerate(outputs.items()):
            result = results[label] = QgsProcessingModelOutput(label, label)
            result.setChildId(child.childId())
            result.setChildOutputName(output)
            result.setPosition(QPointF(790, 110 + 130 * place + 55 * row))
        child.setModelOutputs(results)
        model.addChildAlgorithm(child)
    model.updateDestinationParameters()
    model.toFile(str(FOLDER / f"{name}.model3"))


def main() -> None:
    clustered, name = made("kprototypes", "OUTPUT"), made("kprototypes", "CLUSTER_FIELD")
    source = {"INPUT": given("INPUT"), **FIELDS}
    save(
        "zones",
        "Choose k, cluster, dissolve and colour",
        [layer("INPUT", "Layer"), *role_fields("INPUT")],
        [
            ("attrcluster:choosek", {**source, "MIN_CLUSTERS": 3, "MAX_CLUSTERS": 10}, {}),
            ("attrcluster:kprototypes", {**source, "CLUSTERS": made("choosek", "BEST_K")}, {}),
            ("native:dissolve", {"INPUT": clustered, "FIELD": name}, {}),
            (
                "attrcluster:style",
                {"INPUT": made("dissolve", "OUTPUT"), "CLUSTER_FIELD": name},
                {"OUTPUT": "Zones"},
            ),
        ],
    )
    keys = {"FIELD": given("KEY"), "FIELD_2": given("TABLE_KEY")}
    joined = {
        "INPUT": made("joinattributestable", "OUTPUT"),
        **FIELDS,
        "CLUSTERS": given("CLUSTERS"),
    }
    save(
        "join_and_explain",
        "Join a table, cluster and explain",
        [
            layer("INPUT", "Layer"),
            QgsProcessingParameterField("KEY", "Key in the layer", None, "INPUT"),
            layer("TABLE", "Table, such as a CSV file"),
            QgsProcessingParameterField("TABLE_KEY", "Key in the table", None, "TABLE"),
            *role_fields("TABLE"),
            count(),
        ],
        [
            (
                "native:joinattributestable",
                {"INPUT": given("INPUT"), "INPUT_2": given("TABLE"), **keys},
                {},
            ),
            ("attrcluster:kprototypes", joined, {"OUTPUT": "Clusters"}),
            (
                "attrcluster:explain",
                {"INPUT": clustered, "CLUSTER_FIELD": name, **FIELDS},
                {"OUTPUT": "Ranking", "REPORT": "Report"},
            ),
        ],
    )
    both = {**FIELDS, "CLUSTERS": given("CLUSTERS")}
    compared = {"CLUSTER_FIELD": made("hierarchical", "CLUSTER_FIELD"), "REFERENCE_FIELD": name}
    save(
        "compare_methods",
        "Compare two methods",
        [layer("INPUT", "Layer"), *role_fields("INPUT"), count()],
        [
            (
                "attrcluster:kprototypes",
                {"INPUT": given("INPUT"), **both},
                {"OUTPUT": "Prototypes"},
            ),
            (
                "attrcluster:hierarchical",
                {"INPUT": clustered, **both, "FIELD_NAME": "ward"},
                {"OUTPUT": "Ward"},
            ),
            (
                "attrcluster:evaluate",
                {"INPUT": made("hierarchical", "OUTPUT"), **FIELDS, **compared},
                {"REPORT": "Report"},
            ),
        ],
    )


if __name__ == "__main__":
    headless.start()
    main()
