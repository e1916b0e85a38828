"""The example models, and the examples in the manual."""

import re
import shutil
from pathlib import Path

import build_reference
import processing
from qgis.core import QgsApplication, QgsProcessingModelAlgorithm
from qgis.PyQt.QtCore import QUrl
from support import ROOT, SAMPLE, SAMPLE_ROLES, Log, drawn, opened, table_of


def run_model(name, folder, **parameters):
    model = QgsProcessingModelAlgorithm()
    assert model.fromFile(str(ROOT / "resources" / "models" / f"{name}.model3"))
    outputs = {}
    for output in model.destinationParameterDefinitions():
        outputs[output.description()] = (
            folder / f"{output.description()}.{'html' if output.type() != 'sink' else 'gpkg'}"
        )
        parameters[output.name()] = str(outputs[output.description()])
    processing.run(model, {"INPUT": str(SAMPLE), **SAMPLE_ROLES, **parameters}, feedback=Log())
    return outputs


def test_zones(tmp_path):
    zones = opened(run_model("zones", tmp_path)["Zones"])
    assert 3 <= zones.featureCount() == len(set(drawn(zones))) <= 10


def test_join_and_explain(tmp_path):
    table = table_of(SAMPLE)[["fips", "density", "metro", "state"]].add_prefix("t_")
    table.to_csv(tmp_path / "t.csv", index=False)
    roles = {
        "NUMERIC_FIELDS": ["t_density"],
        "BINARY_FIELDS": ["t_metro"],
        "TYPE_FIELDS": ["t_state"],
    }
    keys = {"TABLE": str(tmp_path / "t.csv"), "KEY": "fips", "TABLE_KEY": "t_fips"}
    outputs = run_model("join_and_explain", tmp_path, **keys, **roles, CLUSTERS=4)
    assert set(table_of(outputs["Clusters"]).cluster) == {1, 2, 3, 4}
    assert set(table_of(outputs["Ranking"]).field) == {"t_density", "t_metro", "t_state"}


def test_compare_methods(tmp_path):
    outputs = run_model("compare_methods", tmp_path, CLUSTERS=4)
    assert opened(outputs["Ward"]).renderer().classAttribute() == "ward"
    assert "Agreement with cluster" in outputs["Report"].read_text(encoding="utf-8")


def test_the_tool_reference_is_up_to_date():
    assert build_reference.PAGE.read_text(encoding="utf-8") == build_reference.reference(), (
        "./dev docs"
    )


def test_the_python_examples_of_the_manual_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(SAMPLE, tmp_path)
    page = (ROOT / "docs" / "scripting.md").read_text(encoding="utf-8")
    names = {}
    for example in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(example, names)
    assert table_of(tmp_path / "next.gpkg").cluster.equals(
        table_of(tmp_path / "clusters.gpkg").cluster
    )
    assert names["result"].labels.tolist() == [1, 1, 1, 2, 2]


def test_the_help_button_leads_to_the_tools_own_page():
    for tool in QgsApplication.processingRegistry().providerById("attrcluster").algorithms():
        page = Path(QUrl(tool.helpUrl()).toLocalFile()).read_text(encoding="utf-8")
        assert tool.id() in page and all(p.name() in page for p in tool.parameterDefinitions())
