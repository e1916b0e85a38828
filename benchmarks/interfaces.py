"""The main methods through each way of running them, and the plugin's share of start-up."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import attrcluster
from attrcluster import algorithms
from attrcluster.algorithms import Settings, cluster
from attrcluster.explorer.dock import Explorer
from attrcluster.scripts.headless import qgis_process_program
from qgis.core import QgsProject, QgsVectorLayer
from qgis.gui import QgsMapCanvas
from qgis.PyQt.QtCore import QCoreApplication

from . import tables
from .grids import write_grid
from .measure import cells, columns, timed
from .runs import COPY, parameters_for, run

SIZES = (300, 3000, 30_000, 300_000)
LARGEST = {"kprototypes": 300_000, "kmeans": 300_000, "hierarchical": 30_000, "dbscan": 30_000}
START_UP = """
import sys, time
sys.dont_write_bytecode = False
from qgis.core import QgsApplication
application = QgsApplication([], False)
application.initQgis()
start = time.perf_counter()
import attrcluster
(plugin := attrcluster.classFactory(None)).initProcessing()
print(time.perf_counter() - start, flush=True)
"""


def compare(data):
    with tempfile.TemporaryDirectory() as folder:
        frames = {rows: tables.table(data, rows, gaps=True) for rows in SIZES}
        layers = {rows: write_grid(frame, folder) for rows, frame in frames.items()}
        shell = Shell(Path(folder))
        ways = {
            "Python": lambda tool, rows: in_python(tool, frames[rows]),
            "`processing.run`": lambda tool, rows: timed(run, tool, layers[rows])[0],
            "`qgis_process`": lambda tool, rows: shell.seconds(f"attrcluster:{tool}", layers[rows]),
            "A step in the explorer": lambda tool, rows: in_explorer(tool, layers[rows]),
        }
        columns("tool", "through", *(f"{size:,}" for size in SIZES))
        copies = (f"{shell.seconds(COPY, layer):.2f}" for layer in layers.values())
        cells("A plain copy", "`qgis_process`", *copies)
        for tool, largest in LARGEST.items():
            for name, way in ways.items():
                times = (f"{way(tool, n):.2f}" if n <= largest else "" for n in SIZES)
                cells(f"`{tool}`", name, *times)
    loading = (subprocess.run([sys.executable, "-c", START_UP], capture_output=True) for _ in "123")
    print(f"\nLoading the plugin: {1000 * min(float(done.stdout) for done in loading):.0f} ms")


def in_python(tool, frame):
    settings = Settings(*list(tables.ROLES.values())[: 1 if tool == "kmeans" else 3])
    options = {} if tool == "dbscan" else {"clusters": 13}
    return timed(lambda: cluster(frame, settings, getattr(algorithms, tool), **options).labels)[0]


class Shell:
    """`qgis_process` with the plugin in a profile of its own."""

    def __init__(self, home):
        self.home, self.program = home, qgis_process_program()
        plugins = home / "profiles" / "default" / "python" / "plugins"
        plugins.mkdir(parents=True)
        (plugins / "attrcluster").symlink_to(Path(attrcluster.__file__).resolve().parent)
        self.call("plugins", "enable", "attrcluster")

    def call(self, *arguments):
        environment = {**os.environ, "QGIS_CUSTOM_CONFIG_PATH": str(self.home)}
        subprocess.run([self.program, *arguments], env=environment, check=True, capture_output=True)

    def seconds(self, tool, layer):
        parameters = parameters_for(layer, OUTPUT=self.home / "out.gpkg")
        pairs = (
            f"{name}={item}"
            for name, value in parameters.items()
            for item in (value if isinstance(value, list) else [value])
        )
        return timed(self.call, "run", tool, "--", *pairs)[0]


def in_explorer(tool, path):
    """From moving a slider to the finished picture, with the roles that the panel suggests."""
    layer, canvas = QgsProject.instance().addMapLayer(QgsVectorLayer(path)), QgsMapCanvas()
    canvas.resize(1000, 700)
    canvas.setExtent(layer.extent())
    panel = Explorer(canvas)
    slider = panel.controls.sliders["EPS" if tool == "dbscan" else "CLUSTERS"]
    slider.setValue(0 if tool == "dbscan" else 11)
    panel.controls.method.setCurrentIndex(panel.controls.method.findData(tool))

    def seconds_after(action):
        start = time.perf_counter()
        action()
        while panel.worker.task or panel.overlay.jobs:
            QCoreApplication.processEvents()
            time.sleep(0.002)
        return time.perf_counter() - start

    for action in (canvas.show, panel.show, panel.show_button.click):
        seconds_after(action)
    steps = [seconds_after(lambda: slider.setValue(slider.value() + 1)) for _ in range(3)]
    assert panel.results.preview is not None
    panel.shut_down()
    QgsProject.instance().clear()
    return sorted(steps)[1]
