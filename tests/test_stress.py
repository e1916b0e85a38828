"""Properties of every tool on random tables, and runs under bad conditions."""

import gc
import os
import resource
import signal
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from attrcluster.algorithms.space.space import Space
from hypothesis import given, settings
from hypothesis import strategies as st
from qgis.core import (
    QgsApplication,
    QgsProcessingAlgRunnerTask,
    QgsProcessingContext,
    QgsProcessingException,
)
from qgis.PyQt.QtCore import QCoreApplication, QEvent
from support import (
    ROLES,
    ROOT,
    Log,
    make_layer,
    mixed,
    refused,
    run,
    same_partition,
    save,
    table_of,
    wait_until,
)

METHODS = [
    "kprototypes",
    "kmeans",
    "kmedoids",
    "hierarchical",
    "dbscan",
    "optics",
    "hdbscan",
    "denclue",
    "twostep",
    "regions",
]
OTHERS = ["prepare", "choosek", "weightsweep", "evaluate", "explain", "fieldclusters", "classify"]


def awkward(rng):
    rows = rng.choice([1, 2, 3, 6, 15, 50])

    def holed(values):
        return np.where(
            rng.random(rows) < rng.choice([0, 0, 0.2, 0.7]), None, values.astype(object)
        )

    def numbers():
        shapes = [
            rng.normal(size=rows),
            rng.integers(3, size=rows) * 1.0,
            rng.lognormal(0, 5, rows),
        ]
        return holed(shapes[rng.integers(3)] * rng.choice([1, 1, 1e-200, 1e200]))

    return pd.DataFrame(
        {
            **{name: numbers() for name in "xy"},
            **{name: holed((rng.random(rows) < rng.random()).astype(int)) for name in "pqr"},
            **{
                name: holed(rng.integers(rng.choice([2, 4, 99]), size=rows).astype(str))
                for name in "st"
            },
            "zone": holed(rng.integers(-1, 3, size=rows)),
        }
    )


@pytest.mark.parametrize("tool", METHODS + OTHERS)
@settings(max_examples=20)
@given(st.integers(0, 10**9))
def test_any_table_gives_whole_rows_or_a_clear_error(tool, seed):
    rng = np.random.default_rng(seed)
    layer = make_layer(awkward(rng))
    options = {
        **{role: names for role, names in ROLES.items() if rng.random() < 0.7},
        **{
            name: int(rng.integers(count))
            for name, count in [("SCALING", 8), ("MISSING", 3), ("CLUSTERS", 5), ("METHOD", 3)]
        },
        "DISTANCE": int(rng.integers(8)) * (rng.random() < 0.4),
        "PCA_VARIANCE": 0.9 if rng.random() < 0.15 else None,
        "SCREEN_OUTLIERS": rng.random() < 0.2,
        "LOCATION_WEIGHT": float(rng.choice([0, 0, 0, 0.5, 1])),
        "CLUSTER_FIELD": "zone",
        "CLASS_FIELD": "zone",
        "MIN_POINTS": 2,
        "MAX_CLUSTERS": 4,
        "STEPS": 2,
        "SELECT": False,
        "CENTERS": "memory:",
    }
    if tool == "hierarchical":
        options["METHOD"] = int(rng.integers(7))
    options["CLUSTERS"] = max(options["CLUSTERS"], 2 * (tool == "weightsweep"))
    try:
        outcome = run(tool, layer, **options)
    except QgsProcessingException as error:
        assert "Traceback" not in str(error)
        return
    if tool not in ("choosek", "explain", "fieldclusters"):
        before = table_of(layer)
        assert outcome.table[list(before)].equals(before)
    if tool in METHODS:
        assert set(outcome.labels) - {-1, 0} == set(range(1, outcome["CLUSTER_COUNT"] + 1))


@pytest.mark.parametrize("tool", METHODS)
@pytest.mark.parametrize("seed", range(2))
def test_field_order_units_and_category_names_change_nothing(tool, seed):
    table = mixed(150, seed, blur=3)
    table.loc[::7, "x"] = np.nan
    other = table.assign(x=table.x * 1.8 + 32, y=table.y / 1609).replace(
        {"plain": "z", "coast": "y", "a": "x"}
    )
    backwards = {role: names[::-1] for role, names in ROLES.items()}
    assert same_partition(
        run(tool, table, **ROLES).labels, run(tool, other[other.columns[::-1]], **backwards).labels
    )


class CancelledAtCheck(Log):
    def __init__(self, number):
        super().__init__()
        self.number, self.checks = number, 0

    def isCanceled(self):
        self.checks += 1
        return self.checks > self.number


@pytest.mark.parametrize("tool", [*METHODS, *OTHERS, "style"])
def test_a_cancel_at_any_stage_is_an_error_and_leaves_no_layer(tool, tmp_path):
    layer = make_layer(mixed(300, blur=4))
    options = {**ROLES, "CLUSTER_FIELD": "group", "CLASS_FIELD": "group", "STEPS": 2}
    options.update(MAX_CLUSTERS=3, SELECT=False)
    run(tool, layer, **options, log=(whole := CancelledAtCheck(np.inf)))
    for number in np.linspace(0, whole.checks - 1, 6).astype(int):
        log = CancelledAtCheck(number)
        refused(["Cancelled"], tool, layer, **options, log=log, OUTPUT=tmp_path / "out.gpkg")
        assert not list(tmp_path.iterdir())


def test_two_runs_at_once(tmp_path):
    """As tasks, like two dialogs. Many times over, since the clashes in QGIS are rare."""
    save(make_layer(mixed(300, blur=6)), tmp_path / "in.gpkg")
    alone = run("kprototypes", tmp_path / "in.gpkg", **ROLES).labels
    tool = QgsApplication.processingRegistry().algorithmById("attrcluster:kprototypes")
    for number in range(25):
        paths = [tmp_path / f"{name}{number}.gpkg" for name in "ab"]
        runs, outcomes = [(QgsProcessingContext(), Log()) for _ in paths], []
        tasks = [
            QgsProcessingAlgRunnerTask(
                tool, {"INPUT": str(tmp_path / "in.gpkg"), **ROLES, "OUTPUT": str(path)}, *own
            )
            for path, own in zip(paths, runs)
        ]
        for task in tasks:
            task.executed.connect(lambda done, _, outcomes=outcomes: outcomes.append(done))
            QgsApplication.taskManager().addTask(task)
        wait_until(lambda outcomes=outcomes: len(outcomes) == 2)
        assert all(outcomes) and all((table_of(path).cluster == alone).all() for path in paths)


def test_fifty_runs_leave_no_tables_or_open_files(tmp_path):
    save(make_layer(mixed()), tmp_path / "in.gpkg")

    def held():
        gc.collect()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        return sum(type(item) is Space for item in gc.get_objects()), len(
            list(Path("/dev/fd").iterdir())
        )

    for number in range(50):
        run("kprototypes", tmp_path / "in.gpkg", **ROLES, OUTPUT=tmp_path / "out.gpkg")
        refused(["CLUSTERS"], "kprototypes", make_layer(mixed()), **ROLES, CLUSTERS=99)
        if number == 2:
            early = held()
    assert np.less_equal(held(), early).all(), (held(), early)


@pytest.mark.parametrize("suffix", ["gpkg", "shp", "csv", "geojson"])
def test_a_full_disk_is_an_error_and_leaves_no_short_layer(suffix, tmp_path):
    layer, limits = make_layer(mixed(6000)), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, limits[1]))
    try:
        refused(
            ["OUTPUT could not be written"],
            "kprototypes",
            layer,
            **ROLES,
            OUTPUT=tmp_path / f"out.{suffix}",
        )
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert not (tmp_path / f"out.{suffix}").exists()


def test_a_locked_geopackage_keeps_what_it_has(tmp_path):
    path = tmp_path / "in.gpkg"
    before = table_of(save(make_layer(mixed()), path, "counties"))
    script = f"import sqlite3; d = sqlite3.connect({str(path)!r}); d.execute('BEGIN IMMEDIATE')"
    script += "; print(flush=True); input()"
    with subprocess.Popen(
        [sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as holder:
        holder.stdout.readline()
        for options in ({"UPDATE_INPUT": True}, {"OUTPUT": path}):
            refused(
                ["could not be written"],
                "kprototypes",
                f"{path}|layername=counties",
                **ROLES,
                **options,
            )
        holder.communicate(b"\n")
    assert table_of(f"{path}|layername=counties").equals(before)


def test_a_process_killed_during_write_back_changes_nothing(tmp_path):
    before = table_of(save(make_layer(mixed(7000)), tmp_path / "in.gpkg"))
    script = f"""
        import os, signal, headless
        headless.start()
        import processing
        from qgis.core import QgsProcessingFeedback
        feedback = QgsProcessingFeedback()
        die = lambda done: 88 < done < 99 and os.kill(os.getpid(), signal.SIGKILL)
        feedback.progressChanged.connect(die)
        parameters = {{"INPUT": {str(tmp_path / "in.gpkg")!r}, "UPDATE_INPUT": True, **{ROLES!r}}}
        processing.run("attrcluster:kprototypes", parameters, feedback=feedback)
    """
    assert in_another_qgis(script) == -signal.SIGKILL
    assert table_of(tmp_path / "in.gpkg").equals(before)


def test_under_a_cap_on_memory_a_job_too_large_is_refused_and_qgis_goes_on():
    script = """
        import os, resource, headless
        headless.start()
        from support import ROLES, make_layer, mixed, refused, run
        past_the_limit, past_the_cap = make_layer(mixed(30_000)), make_layer(mixed(20_000))
        run("kprototypes", past_the_cap, **ROLES)
        in_use = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (in_use + 2**29,) * 2)
        refused(["3.35 GB", "MEMORY_LIMIT"], "hierarchical", past_the_limit, **ROLES, METHOD=1)
        for tool in ("hierarchical", "kmedoids"):
            refused(["memory ran out"], tool, past_the_cap, **ROLES, METHOD=1)
        assert run("hierarchical", past_the_limit, **ROLES)["CLUSTER_COUNT"] == 5
        os._exit(0)
    """
    assert in_another_qgis(script) == 0


def in_another_qgis(script):
    path = os.pathsep.join(
        [str(ROOT / "scripts"), str(ROOT / "tests"), os.environ.get("PYTHONPATH", "")]
    )
    command = [sys.executable, "-c", textwrap.dedent(script)]
    return subprocess.run(command, env={**os.environ, "PYTHONPATH": path}).returncode
