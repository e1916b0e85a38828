"""Timing whole runs through Processing."""

import time
from pathlib import Path
from typing import NamedTuple

import processing
from qgis.core import QgsApplication, QgsProcessingException, QgsProcessingFeedback

from . import tables

COPY = "native:addautoincrementalfield"
_PATIENCE = 90  # seconds


class Timing(NamedTuple):
    seconds: float
    deaf: float
    """The longest stretch without a look at the cancel button."""
    outcome: str = ""

    def __str__(self):
        return self.outcome or f"{self.seconds:.{2 if self.seconds < 10 else 0}f}"


class _Watch(QgsProcessingFeedback):
    def __init__(self):
        super().__init__(False)
        self.start = self.last = time.perf_counter()
        self.deaf = 0.0

    def isCanceled(self):
        now = time.perf_counter()
        self.deaf, self.last = max(self.deaf, now - self.last), now
        return now - self.start > _PATIENCE


def every_tool():
    """The clustering tools first."""
    provider = QgsApplication.processingRegistry().providerById("attrcluster")
    ordered = sorted(provider.algorithms(), key=lambda t: (t.groupId() != "cluster", t.name()))
    return [tool.name() for tool in ordered]


def with_classes(frame):
    """With the further fields that the tools for existing clusters need."""
    classes = tables.rough_classes(frame)
    return frame.assign(zone=classes, known=classes.mask(frame.index % 2 == 0))


def parameters_for(layer, **options):
    fields = {**tables.ROLES, "CLUSTER_FIELD": "zone", "CLASS_FIELD": "known"}
    return {"INPUT": layer, **fields, "CLUSTERS": 13, "OUTPUT": "memory:", **options}


def run(tool, layer, feedback=None, **options):
    name = tool if ":" in tool else f"attrcluster:{tool}"
    return processing.run(name, parameters_for(layer, **options), feedback=feedback)


def watched(tool, layer, **options):
    """One run, which is cancelled once it has taken too long."""
    if tool == "assign":
        options["MODEL"] = str(Path(layer).with_suffix(".json"))
        run("kprototypes", layer, **options, OUTPUT=None)
    watch, outcome = _Watch(), ""
    try:
        kept = run(tool, layer, watch, **options)  # noqa: F841, so that freeing it is not timed
    except QgsProcessingException as error:
        outcome = f"> {_PATIENCE}" if "Cancelled" in str(error) else "refused"
    watch.isCanceled()
    return Timing(watch.last - watch.start, watch.deaf, outcome)
