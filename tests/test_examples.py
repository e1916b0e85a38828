"""The example models, and the examples in the manual."""

import processing
from qgis.core import QgsProcessingModelAlgorithm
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
