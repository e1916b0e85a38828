"""What can be asked of the tools, and what is refused."""

import dataclasses
import inspect

import numpy as np
import pytest
from attrcluster import algorithms
from qgis.core import QgsApplication, QgsProcessingFeatureSourceDefinition, QgsProject
from support import ROLES, Log, make_layer, mixed, refused, run


def tools():
    return QgsApplication.processingRegistry().providerById("attrcluster").algorithms()


@pytest.mark.parametrize(
    "roles",
    [{role: ROLES[role]} for role in ROLES] + [{role: ROLES[role][:1]} for role in ROLES],
)
def test_any_one_role_or_field_will_do(roles):
    assert set(run("kprototypes", mixed(), **roles, CLUSTERS=2).labels) == {1, 2}


def test_bad_choices_of_fields():
    refused(["No field", "NUMERIC_FIELDS"], "kprototypes", mixed())
    refused(["NUMERIC_FIELDS", "gruop", "group"], "kprototypes", mixed(), NUMERIC_FIELDS=["gruop"])
    refused(
        ["“p”", "NUMERIC_FIELDS", "BINARY_FIELDS"],
        "kprototypes",
        mixed(),
        NUMERIC_FIELDS=["p"],
        BINARY_FIELDS=["p"],
    )
    refused(["BETA"], "kprototypes", mixed(), BINARY_FIELDS=["p"], BETA=0)
    refused(["COLORS", "bluish"], "kprototypes", mixed(), **ROLES, COLORS="red;bluish")


@pytest.mark.parametrize("beta", [np.float32(0.5), "0.5", "0,5"])
def test_an_optional_number_is_never_taken_for_zero(beta):
    assert run("kprototypes", mixed(), **ROLES, BETA=beta)["BETA_USED"] == 0.5
    refused(["BETA", "half"], "kprototypes", mixed(), **ROLES, BETA="half")


def test_more_clusters_than_distinct_rows():
    refused(["is 4", "only 3"], "kprototypes", mixed(), TYPE_FIELDS=["s"], CLUSTERS=4)
    refused(["is 5", "0 features"], "kprototypes", make_layer({"x": []}), NUMERIC_FIELDS=["x"])
    layer = QgsProject.instance().addMapLayer(make_layer(mixed()))
    refused(
        ["is 5", "0 features"],
        "kprototypes",
        QgsProcessingFeatureSourceDefinition(layer.id(), True),
        **ROLES,
    )


@pytest.mark.parametrize("copies", [1, 500, 20_000])
def test_as_many_clusters_as_distinct_rows(copies):
    table = {"x": [0.1] * copies + [0.2, 0.3, 0.30000001, 7, 8, 9]}
    outcome = run("kmeans", table, NUMERIC_FIELDS=["x"], CLUSTERS=7)
    assert outcome.labels.tolist() == [1] * copies + [2, 3, 4, 5, 6, 7]


def test_differences_too_small_to_square_are_an_error():
    table = {"x": [0.0, 1e-200, 1.0]}
    refused(["too little", "SCALING"], "kmeans", table, NUMERIC_FIELDS=["x"], CLUSTERS=3)


def test_one_huge_cluster_is_pointed_out():
    table = {"x": np.append(np.linspace(0, 1, 95), [500] * 5)}
    assert run("kmeans", table, NUMERIC_FIELDS=["x"], CLUSTERS=2, SCALING=0).warned("95%", "method")


def test_a_rerun_is_the_same_and_the_seed_matters():
    table = mixed(300, blur=9)
    first, again, other = (
        run("kprototypes", table, **ROLES, CLUSTERS=12, STARTS=1, SEED=s) for s in (0, 0, 1)
    )
    assert first.table.equals(again.table)
    assert first.layer.renderer().dump() == again.layer.renderer().dump()
    assert not first.table.equals(other.table)


@pytest.mark.parametrize("percent", [1, 16, 25, 45, 85])
def test_cancelling_at_any_stage_leaves_no_output(percent, tmp_path):
    log = Log()
    log.progressChanged.connect(lambda done: done >= percent and log.cancel())
    refused(
        ["Cancelled"],
        "kprototypes",
        mixed(4000, blur=5),
        **ROLES,
        log=log,
        OUTPUT=tmp_path / "out.gpkg",
    )
    assert not list(tmp_path.iterdir())


def test_every_tool_and_parameter_has_help():
    for tool in tools():
        assert len(tool.shortHelpString()) > 80
        for parameter in tool.parameterDefinitions():
            assert parameter.description() and parameter.help(), parameter.name()


def test_the_tools_and_the_python_interface_have_the_same_defaults():
    settings = {field.name: field.default for field in dataclasses.fields(algorithms.Settings)}
    compared = 0
    for tool in tools():
        method = getattr(algorithms, tool.name(), None)
        options = inspect.signature(method).parameters if inspect.isfunction(method) else {}
        defaults = {**settings, **{name: option.default for name, option in options.items()}}
        for parameter in tool.parameterDefinitions():
            name = parameter.name().lower()
            if name in defaults and parameter.type() in ("number", "enum", "boolean"):
                assert parameter.defaultValue() == defaults[name], (tool.name(), name)
                compared += 1
    assert compared > 20
