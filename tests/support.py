"""Layers to test with, and running a tool as a script would."""

import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import processing
import pytest
from qgis.core import (
    QgsCoordinateTransformContext,
    QgsFeature,
    QgsGeometry,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsRenderContext,
    QgsVectorFileWriter,
    QgsVectorLayer,
)
from qgis.PyQt.QtCore import QCoreApplication, QDate, QDateTime, QVariant

ROOT = Path(__file__).resolve().parent.parent
SAMPLE = ROOT / "resources" / "sample" / "midwest.gpkg"
SAMPLE_ROLES = {
    "NUMERIC_FIELDS": ["density", "school_pct", "college_pct", "poverty_pct"],
    "BINARY_FIELDS": ["metro", "child_poverty", "elder_poverty", "diverse"],
    "TYPE_FIELDS": ["state", "largest_minority"],
}
MIN_MAX, Z_SCORE, UNSCALED = 0, 1, 2
_TYPES = {bool: "boolean", int: "int8", float: "double", QDate: "date", QDateTime: "datetime"}


def make_layer(columns, shapes=None, kind="Point", crs="EPSG:3857"):
    """A memory layer; a field's type is that of its first value. `shapes` are WKT."""
    columns = {n: c.tolist() if hasattr(c, "tolist") else list(c) for n, c in dict(columns).items()}
    layer = QgsVectorLayer(f"{kind}?crs={crs}" if crs else kind, "input", "memory")
    for name, cells in columns.items():
        first = next((cell for cell in cells if cell is not None), 0.0)
        model = QgsVectorLayer(f"None?field=x:{_TYPES.get(type(first), 'string(0)')}", "", "memory")
        field = model.fields().at(0)
        if type(first) is bool and field.typeName() != "boolean":
            field.setType(QVariant.Bool)
        field.setName(name)
        assert layer.dataProvider().addAttributes([field])
    layer.updateFields()
    features = []
    for number, row in enumerate(zip(*columns.values())):
        feature = QgsFeature(layer.fields())
        feature.setAttributes(list(row))
        wkt = shapes[number] if shapes is not None else f"POINT({number % 10} {number // 10})"
        if kind != "None" and wkt:
            feature.setGeometry(QgsGeometry.fromWkt(wkt))
        features.append(feature)
    assert layer.dataProvider().addFeatures(features)[0]
    return layer


def save(layer, path, table=None, encoding="UTF-8"):
    """Write a layer to a file, and open that."""
    options = QgsVectorFileWriter.SaveVectorOptions()
    options.driverName = QgsVectorFileWriter.driverForExtension(path.suffix)
    options.fileEncoding = encoding
    if table:
        options.layerName = table
        if path.exists():
            options.actionOnExistingFile = QgsVectorFileWriter.CreateOrOverwriteLayer
    outcome = QgsVectorFileWriter.writeAsVectorFormatV3(
        layer, str(path), QgsCoordinateTransformContext(), options
    )
    assert outcome[0] == QgsVectorFileWriter.NoError, outcome
    return opened(f"{path}|layername={table}" if table else path)


def opened(source):
    layer = source if isinstance(source, QgsVectorLayer) else QgsVectorLayer(str(source), "opened")
    assert layer.isValid(), source
    return layer


def table_of(source):
    layer = opened(source)
    rows = [
        [None if isinstance(cell, QVariant) else cell for cell in feature.attributes()]
        for feature in layer.getFeatures()
    ]
    return pd.DataFrame(rows, columns=layer.fields().names())


def drawn(layer):
    """How each feature is really drawn."""
    renderer, context = layer.renderer().clone(), QgsRenderContext()
    renderer.startRender(context, layer.fields())
    looks = [
        renderer.symbolForFeature(f, context).symbolLayer(0).properties()
        for f in layer.getFeatures()
    ]
    renderer.stopRender(context)
    return [str(look) for look in looks]


class Log(QgsProcessingFeedback):
    def __init__(self):
        super().__init__()
        self.infos, self.warnings = [], []

    def pushInfo(self, text):
        self.infos.append(text)

    def pushWarning(self, text):
        self.warnings.append(text)


@dataclass
class Outcome:
    results: dict
    log: Log

    def __getitem__(self, name):
        return self.results[name]

    @property
    def layer(self):
        return opened(self["OUTPUT"])

    @property
    def table(self):
        return table_of(self["OUTPUT"])

    @property
    def labels(self):
        """With 0 for NULL."""
        return self.table[self["CLUSTER_FIELD"]].fillna(0).astype(int).to_numpy()

    def logged(self, *words):
        return any(all(word in line for word in words) for line in self.log.infos)

    def warned(self, *words):
        return any(all(word in line for word in words) for line in self.log.warnings)


def run(tool, source, /, log=None, context=None, **parameters):
    if isinstance(source, (dict, pd.DataFrame)):
        source = make_layer(source)
    parameters = {
        "INPUT": str(source) if isinstance(source, Path) else source,
        "OUTPUT": "memory:",
        **parameters,
    }
    parameters = {k: str(v) if isinstance(v, Path) else v for k, v in parameters.items()}
    log = log or Log()
    return Outcome(
        processing.run(f"attrcluster:{tool}", parameters, feedback=log, context=context), log
    )


def refused(words, tool, source, /, **parameters):
    """The run fails with a message of ours that has all of `words`."""
    with pytest.raises(QgsProcessingException) as caught:
        run(tool, source, **parameters)
    assert "Traceback" not in str(caught.value)
    for word in words:
        assert word in str(caught.value)


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        QCoreApplication.processEvents()
        time.sleep(0.002)


def same_partition(first, second):
    return (pd.factorize(np.asarray(first))[0] == pd.factorize(np.asarray(second))[0]).all()


ROLES = {"NUMERIC_FIELDS": ["x", "y"], "BINARY_FIELDS": ["p", "q", "r"], "TYPE_FIELDS": ["s", "t"]}
SETTINGS = {name.lower(): fields for name, fields in ROLES.items()}
NUMERIC = {"NUMERIC_FIELDS": ["x", "y"]}


def mixed(rows=90, seed=0, blur=1.0):
    """Three groups in fields of every role. At `blur` 1 they are far apart; at 6 they overlap."""
    rng = np.random.default_rng(seed)
    group = rng.permutation(np.arange(rows) % 9 // 2 % 3)
    centres = np.array([[0, 0], [12, 2], [5, 13]])
    numbers = centres[group] + blur * rng.normal(size=(rows, 2))
    flags = (group[:, None] == np.arange(3)) ^ (rng.random((rows, 3)) < 0.04 * blur)
    types = np.where(rng.random((2, rows)) < 0.05 * blur, rng.integers(3, size=(2, rows)), group)
    return pd.DataFrame(
        {
            **dict(zip("xy", numbers.T)),
            **dict(zip("pqr", flags.T.astype(int))),
            "s": np.array(["plain", "hill", "coast"])[types[0]],
            "t": np.array(["a", "b", "c"])[types[1]],
            "group": group,
        }
    )


def dissimilarity(first, second, beta, gamma):
    """The documented formula for the fields of `mixed`, on unscaled numbers, through SciPy."""
    from scipy.spatial.distance import cdist

    numeric = cdist(first[["x", "y"]], second[["x", "y"]], "sqeuclidean")
    binary = cdist(first[["p", "q", "r"]] == 1, second[["p", "q", "r"]] == 1, "jaccard")
    equal = sum(first[n].to_numpy(object)[:, None] == second[n].to_numpy(object) for n in "st")
    return numeric + beta * 3**0.5 * np.nan_to_num(binary) + gamma * 2**0.5 * (1 - equal / 2)
