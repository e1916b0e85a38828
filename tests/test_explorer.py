"""The panel, through its real widgets on a real canvas."""

import numpy as np
import pytest
from attrcluster.algorithms.progress import SILENT
from attrcluster.algorithms.table.suggest import suggest_role
from attrcluster.explorer.dock import Explorer
from qgis.core import QgsApplication, QgsProject
from qgis.gui import QgsGui, QgsMapCanvas
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtTest import QTest
from support import SAMPLE, make_layer, mixed, opened, save, table_of, wait_until


def settle(panel):
    wait_until(
        lambda: (
            not (panel.worker.task or panel.overlay.jobs or panel.saving or panel.reread.isActive())
        )
    )


def show(panel):
    QTest.mouseClick(panel.show_button, Qt.MouseButton.LeftButton)
    settle(panel)


def choose(button, text):
    next(action for action in button.menu().actions() if action.text() == text).trigger()


def sizes(panel):
    rows = panel.results.list
    return [
        int(rows.topLevelItem(n).text(1).replace(",", "")) for n in range(rows.topLevelItemCount())
    ]


def colours_of(layer):
    by_value = {c.value(): c.symbol().color().name() for c in layer.renderer().categories()}
    return table_of(layer).cluster.map(by_value).to_numpy()


@pytest.fixture
def open_panel():
    canvas, panels = QgsMapCanvas(), []
    canvas.resize(400, 400)
    canvas.show()

    def open_panel(layer=None):
        if layer is not None:
            QgsProject.instance().addMapLayer(layer)
            canvas.setDestinationCrs(layer.crs())
            canvas.setExtent(layer.extent())
        panels.append(panel := Explorer(canvas))
        panel.show()
        settle(panel)
        return panel

    open_panel.canvas, open_panel.panels = canvas, panels
    yield open_panel
    for panel in panels:
        panel.shut_down()
    wait_until(lambda: not QgsApplication.taskManager().countActiveTasks())


@pytest.fixture
def sample(tmp_path):
    return save(opened(SAMPLE), tmp_path / "midwest.gpkg")


@pytest.mark.parametrize(
    ("name", "cells", "role", "gaps", "remark"),
    [
        ("rate", ["1,5", "2", "NA", "7"] * 10, "numeric", 10, None),
        ("soil", [1, 2, 3, None] * 10, "numeric", 10, "codes"),
        ("ticked", ["x", ""] * 20, "binary", 0, None),
        ("sex", ["M", "F"] * 20, "type", 0, None),
        ("land", ["a", "b", "c", ""] * 10, "type", 10, None),
        ("row", range(40), None, 0, "id"),
        ("tract_id", [5, 90, 1000, 7] * 10, None, 0, "id"),
        ("place", [f"p{n}" for n in range(40)], None, 0, "names"),
        ("same", [3] * 40, None, 0, "constant"),
        ("cluster", [1, 2] * 20, None, 0, "earlier"),
    ],
)
def test_suggested_roles(name, cells, role, gaps, remark):
    suggestion = suggest_role(name, table_of(make_layer({name: cells}))[name], SILENT)
    assert (suggestion.role, suggestion.gaps) == (role, gaps)
    assert remark in str(suggestion.remark) if remark else suggestion.remark is None


def test_one_click_draws_a_map_and_changes_nothing(open_panel, sample):
    panel, before, style = open_panel(sample), table_of(sample), sample.renderer().dump()
    roles = {name: role for name, (role, _) in panel.fields.choices().items()}
    assert [roles[n] for n in ("fips", "name", "density", "metro", "state")] == [
        "",
        "",
        "numeric",
        "binary",
        "type",
    ]
    show(panel)
    assert len(sizes(panel)) == 5 and sum(sizes(panel)) == 437
    assert "Silhouette" in panel.results.status.text()
    image = open_panel.canvas.grab().toImage()
    on_screen = {image.pixelColor(x, y).name() for x in range(0, 400, 2) for y in range(0, 400, 2)}
    assert {entry.colour for entry in panel.results.preview.legend} <= on_screen
    assert table_of(sample).equals(before) and sample.renderer().dump() == style
    assert list(QgsProject.instance().mapLayers().values()) == [sample]


def test_sliders_keep_colours_and_only_the_last_position_counts(open_panel, sample):
    show(panel := open_panel(sample))
    before, binary = colours_of(panel.overlay.layer), panel.results.bar.shares["binary"]
    automatic, shown = panel.results.preview.parameters["BETA"], []
    panel.overlay.drawn.connect(lambda: shown.append(len(sizes(panel))))
    for count in (9, 20, 3, 6):
        panel.controls.sliders["CLUSTERS"].setValue(count)
    settle(panel)
    assert shown == [6]
    assert (colours_of(panel.overlay.layer) == before).mean() > 0.7
    panel.controls.sliders["BETA"].setValue(5)
    settle(panel)
    assert panel.results.preview.parameters["BETA"] == pytest.approx(2 * automatic, rel=0.01)
    assert panel.results.bar.shares["binary"] > binary


def test_roles_change_for_many_fields_at_once_and_errors_are_shown(open_panel, sample):
    show(panel := open_panel(sample))
    panel.fields.selectAll()
    choose(panel.role_button, "Leave out")
    settle(panel)
    assert "No field is chosen" in panel.results.status.text()
    assert not panel.save_button.isEnabled() and panel.overlay.layer is None


def test_clicking_a_cluster_selects_it_and_shows_its_profile(open_panel, sample):
    show(panel := open_panel(sample))
    rows = panel.results.list
    QTest.mouseClick(
        rows.viewport(),
        Qt.MouseButton.LeftButton,
        pos=rows.visualItemRect(rows.topLevelItem(1)).center(),
    )
    labels = panel.results.preview.result.labels
    assert sorted(sample.selectedFeatureIds()) == labels.index[labels == 2].tolist()
    assert panel.results.profile.isVisible() and panel.results.profile.topLevelItemCount() > 10


def history():
    if hasattr(QgsGui, "historyProviderRegistry"):
        return [
            entry.entry["python_command"]
            for entry in QgsGui.historyProviderRegistry().queryEntries()
        ]
    from processing.core.ProcessingLog import ProcessingLog

    return [entry.text for entry in ProcessingLog.getLogEntries()]


@pytest.mark.parametrize(
    ("method", "way"),
    [
        ("kprototypes", "As a new layer"),
        ("kmeans", "As new fields of this layer"),
        ("dbscan", "As a new layer"),
    ],
)
def test_saving_gives_exactly_the_previewed_map(method, way, open_panel, sample):
    show(panel := open_panel(sample))
    panel.controls.method.setCurrentIndex(panel.controls.method.findData(method))
    for name, position in (("CLUSTERS", 8), ("GAMMA", 7), ("EPS", -6)):
        panel.controls.sliders[name].setValue(position)
        settle(panel)
    previewed, entries = colours_of(panel.overlay.layer), len(history())
    choose(panel.save_button, way)
    settle(panel)
    layers = QgsProject.instance().mapLayersByName("Clusters") if "new layer" in way else [sample]
    assert (colours_of(layers[0]) == previewed).all() and len(set(previewed)) > 2
    assert len(history()) == entries + 1 and any(
        f"attrcluster:{method}" in line for line in history()
    )


def test_settings_are_kept_with_the_project(open_panel, sample, tmp_path):
    panel = open_panel(sample)
    panel.fields.selectRow(3)
    choose(panel.role_button, "Ratio")
    panel.controls.sliders["CLUSTERS"].setValue(11)
    kept = panel.fields.choices(), panel.controls.state()
    QgsProject.instance().write(str(tmp_path / "p.qgs"))
    QgsProject.instance().clear()
    panel.controls.sliders["CLUSTERS"].setValue(3)
    QgsProject.instance().read(str(tmp_path / "p.qgs"))
    settle(panel)
    for reopened in (panel, open_panel()):
        assert (reopened.fields.choices(), reopened.controls.state()) == kept


def test_an_edit_renews_the_preview(open_panel, sample):
    show(panel := open_panel(sample))
    panel.controls.sliders["CLUSTERS"].setValue(7)
    sample.startEditing()
    sample.deleteFeatures(list(range(1, 38)))
    settle(panel)
    assert len(sizes(panel)) == 7 and sum(sizes(panel)) == 400
    sample.rollBack()


@pytest.mark.parametrize("saving", [False, True])
@pytest.mark.parametrize("upset", ["remove", "close", "unload"])
def test_upsets_during_a_run_are_safe(upset, saving, open_panel):
    panel = open_panel(make_layer(mixed(15_000, blur=8)))
    QTest.mouseClick(panel.show_button, Qt.MouseButton.LeftButton)
    if saving:
        settle(panel)
        choose(panel.save_button, "As new fields of this layer")
    wait_until(
        lambda: any(task.progress() > 0 for task in QgsApplication.taskManager().activeTasks())
    )
    if upset == "unload":
        open_panel.panels.pop().shut_down()
    else:
        getattr(QgsProject.instance(), "removeAllMapLayers" if upset == "remove" else "clear")()
    wait_until(lambda: not QgsApplication.taskManager().countActiveTasks())
    settle(panel)
    assert panel.overlay.layer is None and not sizes(panel)
    assert "Traceback" not in panel.results.status.text()
    assert np.all(
        [layer.featureCount() == 15_000 for layer in QgsProject.instance().mapLayers().values()]
    )
