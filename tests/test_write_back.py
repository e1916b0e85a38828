import threading

import pytest
from osgeo import ogr
from qgis.core import (
    QgsApplication,
    QgsProcessingAlgRunnerTask,
    QgsProcessingContext,
    QgsProcessingFeatureSourceDefinition,
    QgsProject,
    QgsVectorLayer,
)
from qgis.PyQt.QtCore import QEventLoop, Qt
from support import (
    ROLES,
    Log,
    make_layer,
    mixed,
    opened,
    refused,
    run,
    same_partition,
    save,
    table_of,
)

UPDATE = {**ROLES, "CLUSTERS": 3, "UPDATE_INPUT": True}
FORMATS = ["gpkg", "shp", "geojson", "memory"]


def project_layer(suffix, folder, table):
    layer = make_layer(table)
    return QgsProject.instance().addMapLayer(
        layer if suffix == "memory" else save(layer, folder / f"in.{suffix}")
    )


def stored(layer):
    """The table as the next session will find it."""
    return table_of(layer if layer.providerType() == "memory" else layer.source())


@pytest.mark.parametrize("suffix", [*FORMATS, "csv"])
def test_the_input_gains_the_fields_and_loses_nothing(suffix, tmp_path):
    layer = project_layer(suffix, tmp_path, mixed())
    before = stored(layer)
    outcome = run("kprototypes", layer, **UPDATE)
    assert outcome["OUTPUT"] == layer.id()
    for after in (table_of(layer), stored(layer)):
        assert after.drop(columns=["cluster", "clust_dist"]).equals(before)
        assert same_partition(after.cluster, before.group)
    assert not layer.isEditable() and not layer.readOnly()


def test_the_earlier_symbology_is_kept(tmp_path):
    layer = project_layer("gpkg", tmp_path, mixed())
    earlier = layer.renderer().dump()
    run("kprototypes", layer, **UPDATE)
    assert layer.renderer().classAttribute() == "cluster"
    layer.styleManager().setCurrentStyle("default")
    assert layer.renderer().dump() == earlier


def test_a_file_given_by_path_opens_coloured_and_keeps_its_style_file(tmp_path):
    save(make_layer(mixed()), tmp_path / "in.shp").saveNamedStyle(str(tmp_path / "in.qml"))
    earlier = (tmp_path / "in.qml").read_bytes()
    outcome = run("kprototypes", tmp_path / "in.shp", **UPDATE)
    assert outcome.layer.renderer().classAttribute() == "cluster"
    assert (tmp_path / "in earlier.qml").read_bytes() == earlier


def test_in_edit_mode_it_is_one_undo_step_and_commits_nothing(tmp_path):
    layer = project_layer("gpkg", tmp_path, mixed())
    layer.startEditing()
    layer.deleteFeature(4)
    before, steps = table_of(layer), layer.undoStack().count()
    run("kprototypes", layer, **UPDATE)
    assert same_partition(table_of(layer).cluster, before.group)
    assert layer.undoStack().count() == steps + 1
    assert stored(layer).shape == (90, before.shape[1])
    layer.undoStack().undo()
    assert table_of(layer).equals(before)
    layer.rollBack()


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize("by", ["selection", "filter"])
def test_replacing_clears_the_rows_left_out(suffix, by, tmp_path):
    layer = project_layer(suffix, tmp_path, mixed())
    run("kprototypes", layer, **UPDATE)
    names = layer.fields().names()
    layer.selectByExpression("x > 3")
    layer.setSubsetString("x > 3" if by == "filter" else "")
    source = QgsProcessingFeatureSourceDefinition(layer.id(), by == "selection")
    run("kprototypes", source, **UPDATE, REPLACE_FIELD=True)
    assert layer.subsetString() == ("x > 3" if by == "filter" else "")
    layer.setSubsetString("")
    after = stored(layer)
    assert list(after) == names
    assert after.cluster.notna().equals(after.x > 3) and after.clust_dist.notna().equals(
        after.x > 3
    )


def test_each_run_keeps_its_own_fields(tmp_path):
    layer = project_layer("gpkg", tmp_path, mixed())
    run("kprototypes", layer, **UPDATE)
    assert run("kprototypes", layer, **UPDATE)["CLUSTER_FIELD"] == "cluster_2"
    before = stored(layer)
    run(
        "kprototypes",
        layer,
        **{**UPDATE, "CLUSTERS": 5},
        FIELD_NAME="cluster_2",
        REPLACE_FIELD=True,
    )
    changed = [name for name in stored(layer) if not stored(layer)[name].equals(before[name])]
    assert changed == ["cluster_2", "clust_di_2"]


@pytest.mark.parametrize("name", ["s", "x", "p", "fid"])
def test_only_a_cluster_field_can_be_replaced(name, tmp_path):
    layer = project_layer("gpkg", tmp_path, mixed())
    refused(
        ["REPLACE_FIELD", name], "kprototypes", layer, **UPDATE, FIELD_NAME=name, REPLACE_FIELD=True
    )


def test_layers_that_cannot_take_fields_are_refused(tmp_path):
    locked = project_layer("gpkg", tmp_path, mixed())
    locked.setReadOnly(True)
    mixed().to_csv(tmp_path / "in.csv", index=False)
    text = QgsVectorLayer(
        f"{(tmp_path / 'in.csv').as_uri()}?geomType=none", "text", "delimitedtext"
    )
    for layer in (locked, text, project_layer("xlsx", tmp_path, mixed())):
        refused(["UPDATE_INPUT", "OUTPUT"], "kprototypes", layer, **UPDATE)


@pytest.mark.parametrize("suffix", ["gpkg", "shp", "memory"])
@pytest.mark.parametrize("replace", [False, True])
def test_cancelling_half_way_restores_the_layer(suffix, replace, tmp_path):
    layer = project_layer(suffix, tmp_path, mixed(5000).assign(cluster=9))
    twin = opened(layer.source()) if suffix != "memory" else layer  # often a file is loaded twice
    before, log = stored(layer), Log()
    log.progressChanged.connect(lambda done: done > 85 and log.cancel())
    refused(["Cancelled"], "kprototypes", layer, log=log, **UPDATE, REPLACE_FIELD=replace)
    assert 85 < log.progress() < 100
    assert table_of(layer).equals(before) and stored(layer).equals(before)
    assert table_of(twin).equals(before) and not layer.readOnly()


def test_a_row_that_the_database_rejects_undoes_everything(tmp_path):
    save(make_layer(mixed(3000)), tmp_path / "in.gpkg")
    dataset = ogr.Open(str(tmp_path / "in.gpkg"), 1)
    dataset.ExecuteSQL(
        'CREATE TRIGGER no BEFORE UPDATE ON "in" WHEN old.fid = 2500 '
        "BEGIN SELECT RAISE(ABORT, 'no'); END"
    )
    del dataset
    layer = opened(tmp_path / "in.gpkg")
    refused(["could not be written"], "kprototypes", layer, **UPDATE)
    assert "cluster" not in layer.fields().names() and "cluster" not in stored(layer)


def run_as_task(parameters, log):
    context = QgsProcessingContext()
    context.setProject(QgsProject.instance())
    tool = QgsApplication.processingRegistry().algorithmById("attrcluster:kprototypes")
    task, loop, outcome = (
        QgsProcessingAlgRunnerTask(tool, parameters, context, log),
        QEventLoop(),
        [],
    )
    task.executed.connect(lambda succeeded, results: (outcome.append(succeeded), loop.quit()))
    QgsApplication.taskManager().addTask(task)
    loop.exec()
    return outcome[0]


def test_from_a_background_task_the_layer_is_touched_only_on_its_own_thread(tmp_path):
    layer, threads = project_layer("gpkg", tmp_path, mixed()), set()
    for signal in (layer.updatedFields, layer.rendererChanged, layer.dataChanged):
        signal.connect(
            lambda: threads.add(threading.get_ident()), Qt.ConnectionType.DirectConnection
        )
    assert run_as_task({"INPUT": layer.id(), **UPDATE}, Log())
    assert threads == {threading.get_ident()}
    assert same_partition(stored(layer).cluster, mixed().group)


def test_removing_the_layer_during_a_run_is_safe(tmp_path):
    layer, log = project_layer("gpkg", tmp_path, mixed(3000)), Log()
    log.progressChanged.connect(
        lambda done: done > 30 and QgsProject.instance().removeAllMapLayers()
    )
    assert not run_as_task({"INPUT": layer.id(), **UPDATE}, log)
    assert "cluster" not in table_of(tmp_path / "in.gpkg")
