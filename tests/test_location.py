"""Location as a soft term."""

import numpy as np
import pytest
from attrcluster.algorithms import Settings, prepare_frame
from scipy.spatial.distance import pdist
from support import NUMERIC, ROLES, SETTINGS, make_layer, mixed, refused, run, same_partition


def points(xs, ys):
    return [f"POINT({x} {y})" for x, y in zip(xs, ys)]


@pytest.mark.parametrize("weight", [0.25, 0.9])
def test_location_carries_its_share_with_one_scale_for_both_axes(weight):
    table, places = mixed(80), np.random.default_rng(0).random((80, 2)) * [1000, 10] + 5e6
    pairs = np.triu_indices(80, 1)
    plain = prepare_frame(table, Settings(**SETTINGS)).space.paired(*pairs)
    both = prepare_frame(
        table, Settings(**SETTINGS, location_weight=weight), locations=places
    ).space.paired(*pairs)
    apart = pdist(places, "sqeuclidean")
    assert both - plain == pytest.approx(apart / apart.sum() * both.sum() * weight, abs=1e-9)


@pytest.mark.parametrize("tool", ["kprototypes", "kmedoids", "hierarchical", "dbscan", "hdbscan"])
def test_at_1_only_location_counts_also_across_the_antimeridian(tool):
    rng, side = np.random.default_rng(0), np.arange(90) % 2
    longitudes = (np.where(side, 180, 170) + rng.uniform(-1, 1, 90) + 180) % 360 - 180
    layer = make_layer(mixed(), points(longitudes, rng.uniform(60, 61, 90)), crs="EPSG:4326")
    options = {"EPS": 0.4} if tool == "dbscan" else {"CLUSTERS": 2, "MIN_CLUSTER_SIZE": 30}
    assert same_partition(
        run(tool, layer, **ROLES, **options, LOCATION_WEIGHT=1, CENTERS="memory:").labels, side
    )


def test_features_without_a_place():
    layer = make_layer(mixed(), [None, *points(range(89), range(89))])
    outcome = run("kmeans", layer, **NUMERIC, LOCATION_WEIGHT=0.5)
    assert np.flatnonzero(outcome.labels == 0).tolist() == [0] and outcome.warned(
        "1 features", "geometry"
    )
    refused(
        ["LOCATION_WEIGHT"],
        "kmeans",
        make_layer(mixed(), kind="None"),
        **NUMERIC,
        LOCATION_WEIGHT=0.5,
    )
    refused(
        ["one place"],
        "kmeans",
        make_layer(mixed(), points([1] * 90, [2] * 90)),
        **NUMERIC,
        LOCATION_WEIGHT=0.5,
    )


def test_the_report_says_how_fragmented_the_map_is(tmp_path):
    strip = [f"POLYGON(({n} 0,{n + 1} 0,{n + 1} 1,{n} 1,{n} 0))" for n in range(6)]
    layer = make_layer({"x": [0, 0, 9, 9, 9, 0]}, strip, "Polygon")
    run("kmeans", layer, NUMERIC_FIELDS=["x"], CLUSTERS=2, REPORT=tmp_path / "r.html")
    text = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert "2 clusters form 3 separate patches. 60% of" in text and "would give 50%" in text
