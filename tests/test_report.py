import base64
import re
from html.parser import HTMLParser
from types import SimpleNamespace

import numpy as np
import processing
import pytest
from qgis.core import QgsProject
from qgis.PyQt.QtGui import QImage
from support import (
    NUMERIC,
    ROLES,
    SAMPLE,
    SAMPLE_ROLES,
    UNSCALED,
    drawn,
    make_layer,
    mixed,
    run,
    same_partition,
    table_of,
)

HOSTILE = '<script>alert(1)</script> "q" $x$ $\\frac{ 100% {0} 地形'


class Report(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.pieces, self.images, self.links = set(), [], {}, []
        self.feed(path.read_text(encoding="utf-8"))
        self.text = " ".join(self.pieces)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        attributes = dict(attributes)
        self.links += [attributes[name] for name in ("src", "href") if name in attributes]
        if tag == "img":
            self.images[attributes["alt"]] = base64.b64decode(attributes["src"].partition(",")[2])

    def handle_data(self, data):
        self.pieces += [data.strip()] if data.strip() else []


@pytest.mark.parametrize(
    ("tool", "chart"),
    [
        ("kprototypes", "Silhouette"),
        ("kmedoids", "Silhouette"),
        ("hierarchical", "Dendrogram"),
        ("dbscan", "k-distance"),
        ("optics", "Reachability"),
        ("hdbscan", "k-distance"),
        ("denclue", "k-distance"),
        ("twostep", "Silhouette"),
        ("regions", "Silhouette"),
    ],
)
def test_every_method_has_a_self_contained_report_in_the_maps_colours(tool, chart, tmp_path):
    outcome = run(tool, SAMPLE, **SAMPLE_ROLES, REPORT=tmp_path / "r.html")
    report = Report(tmp_path / "r.html")
    assert outcome["REPORT"] == str(tmp_path / "r.html")
    assert all(link.startswith("data:") for link in report.links)
    assert {"Map of the clusters", "In two dimensions", chart} <= report.images.keys()
    assert f"{(outcome.labels == 1).sum()} features: " in report.text
    assert str(SAMPLE.parent) not in report.text
    image = QImage.fromData(report.images["Map of the clusters"])
    drawn = {
        image.pixelColor(x, y).name()
        for x in range(0, image.width(), 4)
        for y in range(0, image.height(), 4)
    }
    for category in outcome.layer.renderer().categories()[:2]:
        colour = category.symbol().color().name()
        assert colour in drawn and colour.encode() in report.images["Silhouette"]


def test_descriptions_go_in_the_report_the_legend_the_centres_and_a_field(tmp_path):
    table = {
        "corn": [90, 91, 92, 93, 5, 6, 7],
        "flat": [1, 3, 2, 2, 1, 3, 2],
        "metro": [0, 0, 0, 0, 1, 1, 1],
        "land": ["plains"] * 4 + ["hills", "hills", "coast"],
        "name": [*"ABCDEFG"],
    }
    layer = make_layer(table)
    layer.setFieldAlias(0, "maize")
    outcome = run(
        "kprototypes",
        layer,
        NUMERIC_FIELDS=["corn", "flat"],
        BINARY_FIELDS=["metro"],
        TYPE_FIELDS=["land"],
        CLUSTERS=2,
        DESCRIBE_FIELD=True,
        CENTERS="memory:",
        REPORT=tmp_path / "r.html",
    )
    first, second = table_of(outcome["CENTERS"]).clust_desc
    assert set(first.split("; ")) == {"high maize", "never metro", "all plains (land)"}
    assert set(second.split("; ")) == {"low maize", "all metro", "mostly hills (land)"}
    assert outcome.table.clust_desc.tolist() == [first] * 4 + [second] * 3
    assert outcome.layer.renderer().categories()[0].label() == f"Cluster 1 (4): {first}"
    text = Report(tmp_path / "r.html").text
    assert f"4 features: {first}." in text and "maize 54.9 91.5 6" in text
    assert re.search(r"Cluster 2 [EFG]; [EFG]; [EFG] ", text)


@pytest.mark.parametrize(
    ("tool", "options"),
    [
        ("hierarchical", {}),
        ("fieldclusters", {}),
        ("choosek", {"MAX_CLUSTERS": 3}),
        ("weightsweep", {"STEPS": 2}),
        ("evaluate", {"CLUSTER_FIELD": "zone", "REFERENCE_FIELD": "zone"}),
        ("explain", {"CLUSTER_FIELD": "zone", "SELECT": False}),
    ],
)
def test_users_text_stays_text(tool, options, tmp_path):
    table = mixed().rename(columns={"x": HOSTILE}).replace("hill", HOSTILE)
    layer = make_layer(table.assign(zone=table.s, name=HOSTILE))
    layer.setName(HOSTILE)
    run(
        tool,
        layer,
        NUMERIC_FIELDS=[HOSTILE, "y"],
        TYPE_FIELDS=["s"],
        REPORT=tmp_path / "r.html",
        **options,
    )
    report = Report(tmp_path / "r.html")
    assert "script" not in report.tags and HOSTILE in report.text
    assert not any(b"<script" in image for image in report.images.values())


def test_the_script_in_the_report_repeats_the_run(tmp_path):
    layer = make_layer(mixed(200, blur=5).assign(grade=["a, b", "c"] * 100))
    options = {
        "ORDINAL_FIELDS": ["grade"],
        "ORDINAL_LEVELS": ["grade", "c; a, b"],
        "FIELD_WEIGHTS": ["x", 2],
    }
    first = run(
        "hierarchical",
        layer,
        **ROLES,
        **options,
        CLUSTERS=0,
        CUTS="7",
        COLORS="red",
        REPORT=tmp_path / "r.html",
    )
    exec(
        Report(tmp_path / "r.html").pieces[-1],
        {"processing": processing, "iface": SimpleNamespace(activeLayer=lambda: layer)},
    )
    (again,) = QgsProject.instance().mapLayers().values()
    assert table_of(again).equals(first.table)


@pytest.mark.parametrize(
    ("tool", "options", "words"),
    [
        ("dbscan", {"EPS": 1e-9}, "Every feature is noise"),
        ("kmeans", {"CLUSTERS": 1}, "nothing to compare"),
        ("kmeans", {"CLUSTERS": 90}, "30 further clusters"),
    ],
)
def test_extreme_outcomes_on_a_plain_table(tool, options, words, tmp_path):
    run(tool, make_layer(mixed(), kind="None"), **NUMERIC, **options, REPORT=tmp_path / "r.html")
    assert words in Report(tmp_path / "r.html").text


def test_a_large_layer_is_sampled_and_says_so(tmp_path):
    table = dict(zip("xy", np.random.default_rng(0).random((2, 9000))))
    run("kmeans", table, **NUMERIC, REPORT=tmp_path / "r.html")
    assert "sample of 8,000" in Report(tmp_path / "r.html").text


def test_thousands_of_clusters_keep_their_colours_and_get_a_report(tmp_path):
    table = {"x": np.append(np.arange(1600).repeat(2), 0.5)}
    outcome = run(
        "dbscan",
        table,
        NUMERIC_FIELDS=["x"],
        SCALING=UNSCALED,
        EPS=0.1,
        MIN_POINTS=2,
        REPORT=tmp_path / "r.html",
        OUTPUT=tmp_path / "out.gpkg",
    )
    assert "the 200 largest clusters" in Report(tmp_path / "r.html").text
    assert len(outcome.layer.renderer().categories()) == 1000 + 256 + 1
    colour_numbers = np.where(outcome.labels > 0, outcome.labels % 256, -1)
    assert same_partition(drawn(outcome.layer), colour_numbers)
