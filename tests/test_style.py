from itertools import combinations

import numpy as np
import processing
import pytest
from attrcluster.ui.palette import palette
from qgis.core import (
    QgsProcessingModelAlgorithm,
    QgsProcessingModelChildAlgorithm,
    QgsProcessingModelOutput,
    QgsProcessingOutputLayerDefinition,
    QgsProject,
)
from qgis.core import QgsProcessingModelChildParameterSource as Source
from support import NUMERIC, ROLES, Log, drawn, make_layer, mixed, opened, run, same_partition, save


def legend(layer):
    return [category.label().partition(": ")[0] for category in layer.renderer().categories()]


def model_of(*steps):
    model = QgsProcessingModelAlgorithm("model")
    for number, (tool, parameters, output) in enumerate(steps):
        child = QgsProcessingModelChildAlgorithm(tool)
        child.setChildId(f"step{number}")
        for name, value in parameters.items():
            source = (
                Source.fromChildOutput(*value)
                if isinstance(value, tuple)
                else Source.fromStaticValue(value)
            )
            child.addParameterSources(name, [source])
        if output:
            result = QgsProcessingModelOutput(output, output)
            result.setChildId(child.childId())
            result.setChildOutputName("OUTPUT")
            child.setModelOutputs({output: result})
        model.addChildAlgorithm(child)
    model.updateDestinationParameters()
    return model


@pytest.mark.parametrize(
    ("kind", "shape"),
    [
        ("Point", "POINT(0 0)"),
        ("LineString", "LINESTRING(0 0,1 1)"),
        ("Polygon", "POLYGON((0 0,1 0,0 1,0 0))"),
    ],
)
@pytest.mark.parametrize("output", ["memory:", "out.gpkg", "out.shp", "out.geojson"])
def test_clusters_noise_and_null_each_look_different(kind, shape, output, tmp_path):
    values = [*range(10), *range(100, 108), 5000, None]
    layer = make_layer({"x": values}, [shape] * 20, kind)
    output = output if output == "memory:" else tmp_path / output
    outcome = run(
        "kmeans",
        layer,
        NUMERIC_FIELDS=["x"],
        CLUSTERS=2,
        SCREEN_OUTLIERS=True,
        OUTLIER_THRESHOLD=20,
        OUTPUT=output,
    )
    assert legend(outcome.layer) == [
        "Cluster 1 (10)",
        "Cluster 2 (8)",
        "Noise (1)",
        "Not clustered (1)",
    ]
    looks = drawn(outcome.layer)
    assert len(set(looks)) == len(set(zip(looks, outcome.labels))) == 4


@pytest.mark.parametrize(("count", "least"), [(13, 50), (30, 25), (200, 1)])
def test_colours_are_distinct(count, least):
    colours = [
        np.frombuffer(bytes.fromhex(colour[1:]), np.uint8).astype(int) for colour in palette(count)
    ]
    assert min(np.linalg.norm(a - b) for a, b in combinations(colours, 2)) >= least
    assert palette(count)[:13] == palette(13)


def test_own_colours_never_collide_with_the_usual_ones():
    layer = run("kprototypes", mixed(), **ROLES, CLUSTERS=3, COLORS=f"red; {palette(3)[2]}").layer
    colours = [category.symbol().color().name() for category in layer.renderer().categories()]
    assert colours[:2] == ["#ff0000", palette(3)[2]]
    assert len(set(colours)) == 3


@pytest.mark.parametrize("output", ["TEMPORARY_OUTPUT", "out.gpkg", "out.shp"])
def test_a_loaded_result_is_coloured(output, tmp_path):
    output = output if output.isupper() else str(tmp_path / output)
    parameters = {"INPUT": make_layer(mixed()), **ROLES, "CLUSTERS": 3, "OUTPUT": output}
    processing.runAndLoadResults("attrcluster:kprototypes", parameters, feedback=Log())
    (layer,) = QgsProject.instance().mapLayers().values()
    assert legend(layer) == ["Cluster 1 (40)", "Cluster 2 (30)", "Cluster 3 (20)"]


def test_a_model_that_runs_the_tool_twice(tmp_path):
    save(make_layer(mixed()), tmp_path / "in.gpkg")
    common = {"INPUT": str(tmp_path / "in.gpkg"), **NUMERIC}
    model = model_of(*[("attrcluster:kmeans", {**common, "CLUSTERS": k}, f"k{k}") for k in (2, 4)])
    outputs = {
        definition.name(): QgsProcessingOutputLayerDefinition(
            str(tmp_path / f"{n}.gpkg"), QgsProject.instance()
        )
        for n, definition in enumerate(model.destinationParameterDefinitions())
    }
    processing.runAndLoadResults(model, outputs, feedback=Log())
    assert sorted(len(legend(layer)) for layer in QgsProject.instance().mapLayers().values()) == [
        2,
        4,
    ]


def test_a_model_writes_back_then_dissolves_and_styles(tmp_path):
    layer = QgsProject.instance().addMapLayer(save(make_layer(mixed()), tmp_path / "in.gpkg"))
    name = ("step0", "CLUSTER_FIELD")
    model = model_of(
        (
            "attrcluster:kprototypes",
            {"INPUT": layer.id(), **ROLES, "CLUSTERS": 3, "UPDATE_INPUT": True},
            None,
        ),
        ("native:dissolve", {"INPUT": ("step0", "OUTPUT"), "FIELD": name}, None),
        ("attrcluster:style", {"INPUT": ("step1", "OUTPUT"), "CLUSTER_FIELD": name}, "zones"),
    )
    (output,) = model.destinationParameterDefinitions()
    processing.run(model, {output.name(): str(tmp_path / "zones.gpkg")}, feedback=Log())
    assert legend(opened(tmp_path / "zones.gpkg")) == [f"Cluster {n} (1)" for n in (1, 2, 3)]
    assert legend(layer)[0] == "Cluster 1 (40)"


def test_style_takes_names_and_keeps_them_as_text():
    table = {'a "b"': ["<b>山</b>", "[% 1 + 1 %]", "it's", "it's", None]}
    layer = run("style", table, CLUSTER_FIELD='a "b"').layer
    assert legend(layer) == [
        "<b>山</b> (1)",
        "[\u200b% 1 + 1 %] (1)",
        "it's (2)",
        "Not clustered (1)",
    ]
    assert len(set(drawn(layer))) == 4


def test_style_without_an_output_recolours_the_input():
    layer = QgsProject.instance().addMapLayer(make_layer({"cluster": [3, 3, -1]}))
    assert run("style", layer, OUTPUT=None)["OUTPUT"] == layer.id()
    assert legend(layer) == ["Cluster 3 (2)", "Noise (1)"]
    assert layer.renderer().categories()[0].symbol().color().name() == palette(3)[2]


@pytest.mark.parametrize("tool", ["style", "evaluate"])
@pytest.mark.parametrize(
    ("cells", "groups", "names"),
    [
        ([1 / 3, 0.1 + 0.2, 1e-7, None], [1, 2, 3, 0], ["Cluster 0.3333333333333333"]),
        ([1e6, 1101011.0, 1101012.0], [1, 2, 3], ["Cluster 1000000", "Cluster 1101012"]),
        (["01", "1", "17031010100"], [1, 2, 3], ["Cluster 01", "Cluster 17031010100"]),
        (["Plain", "Plain", "plain ", "hill", "", None], [1, 1, 1, 2, 0, 0], ["Plain", "hill"]),
    ],
)
def test_any_value_keeps_its_name_and_its_colour_in_a_file(tool, cells, groups, names, tmp_path):
    table = {"cluster": cells * 3, "x": range(3 * len(cells))}
    layer = run(tool, table, NUMERIC_FIELDS=["x"], OUTPUT=tmp_path / "out.gpkg").layer
    assert same_partition(drawn(layer), groups * 3)
    assert set(names) <= {c.label().partition(" (")[0] for c in layer.renderer().categories()}
