"""Regions: who is whose neighbour, the partition, its bounds, and the tool."""

import itertools
import struct

import numpy as np
import pandas as pd
import pytest
from attrcluster.algorithms import InputError, Outlines, Settings, cluster, prepare_frame, regions
from attrcluster.algorithms.methods.zoning import coordinates, search
from attrcluster.algorithms.methods.zoning.merging import merged
from attrcluster.algorithms.methods.zoning.patches import Patches
from attrcluster.algorithms.progress import SILENT
from attrcluster.algorithms.space.geography.adjacency import NeighbourRule, neighbour_links
from attrcluster.algorithms.space.geography.polygons import Borders
from attrcluster.algorithms.space.geography.sphere import on_unit_sphere
from attrcluster.layers.locations import read_locations
from attrcluster.layers.source import Source
from hypothesis import given
from hypothesis import strategies as st
from qgis.core import QgsGeometry, QgsPointXY
from scipy.sparse.csgraph import connected_components
from scipy.spatial import ConvexHull
from scipy.spatial.distance import cdist
from sklearn.cluster import AgglomerativeClustering
from sklearn.neighbors import kneighbors_graph
from support import (
    ROLES,
    SAMPLE,
    SAMPLE_ROLES,
    SETTINGS,
    UNSCALED,
    Log,
    dissimilarity,
    make_layer,
    mixed,
    opened,
    refused,
    run,
    same_partition,
)

QUEEN, ROOK, DELAUNAY, NEAREST = NeighbourRule
VALUE = {"NUMERIC_FIELDS": ["v"], "SCALING": UNSCALED}
seeds = st.integers(0, 10_000)


def ring(x, y, width=1, height=1):
    corners = [(x, y), (x + width, y), (x + width, y + height), (x, y + height), (x, y)]
    return "(" + ",".join(f"{a} {b}" for a, b in corners) + ")"


def box(*place):
    return f"POLYGON({ring(*place)})"


def grid(rows, columns):
    return [box(x, y) for y in range(rows) for x in range(columns)]


def polygons(values, shapes=None, crs="EPSG:3857", **columns):
    """By default, a strip of squares."""
    return make_layer({"v": values, **columns}, shapes or grid(1, len(values)), "Polygon", crs)


def bricks(rng, count=30):
    """A square cut again and again, so that most corners lie on another's edge."""
    boxes = [np.array([0, 0, 16, 16])]
    while len(boxes) < count:
        whole, axis = boxes[rng.integers(len(boxes))], rng.integers(2)
        if whole[2 + axis] > 1:
            part, cut = whole.copy(), rng.integers(1, whole[2 + axis])
            whole[2 + axis] = cut
            part[[axis, 2 + axis]] += cut, -cut
            boxes.append(part)
    return [QgsGeometry.fromWkt(box(*place)) for place in boxes]


def outlines(geometries):
    return Outlines.from_wkb([bytes(geometry.asWkb()) for geometry in geometries])


def as_set(links):
    return {tuple(sorted(pair)) for pair in np.asarray(links).tolist()}


def touching(geometries, rook=False, tolerance=0):
    return as_set(Borders(outlines(geometries), SILENT).links(rook, tolerance, SILENT))


def linked(shapes, rule=DELAUNAY, count=6):
    shapes = shapes if isinstance(shapes, Outlines) else np.array(shapes, float)
    return as_set(neighbour_links(shapes, rule, 0, count, SILENT))


def pairs_where(geometries, test):
    pairs = itertools.combinations(range(len(geometries)), 2)
    return {(i, j) for i, j in pairs if test(geometries[i], geometries[j])}


def share_a_line(first, second):
    return first.intersects(second) and first.intersection(second).length() > 0


def matrix_of(pairs, count):
    matrix = np.zeros((count, count), bool)
    matrix[tuple(np.transpose(list(pairs)))] = True
    return matrix | matrix.T


def contiguous(labels, matrix):
    labels = np.asarray(labels)
    return connected_components(matrix & (labels[:, None] == labels))[0] == len(set(labels))


def within(squares, labels):
    """The sum of squares within regions, from the dissimilarities alone."""
    members = [np.flatnonzero(labels == label) for label in set(labels)]
    return sum(squares[np.ix_(rows, rows)].sum() / (2 * len(rows)) for rows in members)


def space_of(values):
    frame = pd.DataFrame(values).add_prefix("v")
    return prepare_frame(frame, Settings(list(frame), scaling=UNSCALED)).space


@pytest.fixture(scope="module")
def counties():
    geometries = [feature.geometry() for feature in opened(SAMPLE).getFeatures()]
    return geometries, pairs_where(geometries, QgsGeometry.intersects)


# Neighbours


def test_county_neighbours_are_those_of_geos(counties):
    geometries, queen = counties
    assert touching(geometries) == queen
    rook = {(i, j) for i, j in queen if share_a_line(geometries[i], geometries[j])}
    assert touching(geometries, rook=True) == rook != queen


@given(seeds)
def test_t_junctions_count_also_when_rounding_blurs_them(seed):
    rng = np.random.default_rng(seed)
    geometries = bricks(rng)
    queen, rook = (pairs_where(geometries, test) for test in (QgsGeometry.intersects, share_a_line))
    angle = rng.choice([0, rng.uniform(0, 90)])
    for geometry in geometries:
        geometry.rotate(angle, QgsPointXY(0, 0))
        geometry.translate(5e5, 4e6)
    assert touching(geometries) == queen
    assert touching(geometries, rook=True) == rook


@pytest.mark.parametrize("margin", [-0.02, 0.02])
@given(seed=seeds)
def test_the_tolerance_spans_gaps_and_overlaps(margin, seed):
    exact = bricks(np.random.default_rng(seed))
    sloppy = [geometry.buffer(margin, 2).densifyByDistance(0.3) for geometry in exact]
    assert touching(sloppy, tolerance=0.1) == pairs_where(exact, QgsGeometry.intersects)
    assert touching(sloppy, rook=True, tolerance=0.1) == pairs_where(exact, share_a_line)


@given(seeds, st.sampled_from([0, 0.3, 4]))
def test_queen_neighbours_are_outlines_within_the_tolerance(seed, tolerance):
    rng = np.random.default_rng(seed)
    corners = rng.uniform(0, 16, (20, 1, 2)) + rng.normal(size=(20, 3, 2)) * rng.random((20, 1, 1))
    triangles = [QgsGeometry.fromPolygonXY([[QgsPointXY(*p) for p in t]]) for t in corners]
    geometries = triangles + [QgsGeometry.fromWkt(wkt) for wkt in grid(5, 5) + grid(1, 2)]
    lines = [QgsGeometry(geometry.constGet().boundary()) for geometry in geometries]
    expected = pairs_where(lines, lambda a, b: a.distance(b) <= tolerance)
    assert touching(geometries, tolerance=tolerance) == expected


def test_holes_parts_and_either_byte_order():
    shapes = [
        f"POLYGON({ring(0, 0, 3, 3)},{ring(1, 1)})",
        f"MULTIPOLYGON(({ring(1, 1)}),({ring(9, 0)}))",
        box(10, 0),
    ]
    wkb = [bytes(QgsGeometry.fromWkt(shape).asWkb()) for shape in shapes]
    wkb.append(struct.pack(">BIII8d", 0, 3, 1, 4, 11, 0, 12, 0, 11, 1, 11, 0))
    assert linked(Outlines.from_wkb(wkb), ROOK) == {(0, 1), (1, 2), (2, 3)}
    with pytest.raises(InputError, match="2-D polygons"):
        outlines([QgsGeometry.fromWkt("POINT(0 0)")])


def test_an_island_is_linked_to_the_nearest_outline_not_centroid():
    shapes = [box(0, 0, 100, 10), box(100, 0, 2, 10), box(95, 11), box(95, 14)]
    assert linked(outlines(map(QgsGeometry.fromWkt, shapes)), QUEEN) == {(0, 1), (0, 2), (2, 3)}


@given(seeds)
def test_point_neighbours_against_oracles(seed):
    points = np.random.default_rng(seed).random((40, 2))
    squares = cdist(points, points, "sqeuclidean")
    gabriel = pairs_where(range(40), lambda i, j: (squares[i] + squares[j] >= squares[i, j]).all())
    mesh = QgsGeometry.fromMultiPointXY([QgsPointXY(*p) for p in points]).delaunayTriangulation(
        0, True
    )
    ends = [cdist([[p.x(), p.y()] for p in line], points) for line in mesh.asMultiPolyline()]
    assert gabriel <= linked(points) <= as_set([end.argmin(axis=1) for end in ends])
    nearest = as_set(np.transpose(kneighbors_graph(points, 3).nonzero()))
    found, blocks = linked(points, NEAREST, 3), connected_components(matrix_of(nearest, 40))[0]
    assert found >= nearest and len(found - nearest) == blocks - 1


def test_delaunay_on_the_sphere_is_the_convex_hull():
    points = on_unit_sphere(np.random.default_rng(0).uniform([-180, -90], [180, 90], (300, 2)))
    faces = ConvexHull(points).simplices
    hull = as_set([pair for face in faces for pair in itertools.combinations(face, 2)])
    assert linked(points) <= hull and len(linked(points)) > 0.95 * len(hull)


@pytest.mark.parametrize("rule", [DELAUNAY, NEAREST])
def test_collinear_and_duplicate_points(rule):
    assert linked([[0, 0]], rule) == set()
    assert linked([[3, 0.3], [0, 0], [7, 0.7], [1, 0.1]], rule, 1) == {(1, 3), (0, 3), (0, 2)}
    assert linked([[0, 0], [5, 5], [0, 0]], rule) == {(0, 1), (0, 2), (1, 2)}
    stack = linked(np.zeros((500, 2)), rule)
    assert len(stack) < 600 and contiguous(np.zeros(500), matrix_of(stack, 500))


@given(seeds, st.integers(0, 14), st.sampled_from([2, 3]))
def test_nearly_degenerate_points_stay_connected(seed, digits, axes):
    rng = np.random.default_rng(seed)
    along = rng.integers(20, size=40) / 20
    shape = rng.choice([along * (1 + 2j), along * 1j, np.exp(2j * np.pi * along), 0 * along])
    points = np.column_stack([shape.real, shape.imag]) + rng.normal(size=(40, 2)) / 10**digits
    links = linked(on_unit_sphere(points + 50) if axes == 3 else points + 5e5)
    assert contiguous(np.zeros(40), matrix_of(links, 40))


def test_points_along_a_parallel_form_a_chain_across_the_antimeridian():
    points = on_unit_sphere(np.array([[178, 40], [179, 40], [180, 40], [-179, 40], [-178, 40]]))
    assert linked(points) == {(0, 1), (1, 2), (2, 3), (3, 4)}


def test_locations():
    shapes = [f"MULTIPOLYGON(({ring(178, -1, 2, 2)}),({ring(-180, -1, 2, 2)}))", None]
    for crs, centre in (("EPSG:4326", [-1, 0, 0]), ("EPSG:3857", [0, 0])):
        layer = make_layer({"v": [1, 2]}, shapes, "MultiPolygon", crs)
        found = read_locations(Source(layer), pd.Index([2, 1]), SILENT)
        assert np.isnan(found[0]).all() and found[1] == pytest.approx(centre)


# The partition


@given(seeds, st.integers(1, 20))
def test_merging_is_scikit_learns_constrained_ward(seed, clusters):
    rng = np.random.default_rng(seed)
    values, links = rng.normal(size=(60, 3)), sorted(linked(rng.random((60, 2))))
    ours = merged(Patches(values, np.ones(60), np.ones(60), np.array(links)), clusters, SILENT)
    ward = AgglomerativeClustering(clusters, connectivity=matrix_of(links, 60))
    assert same_partition(ours, ward.fit_predict(values))


@given(seeds, st.integers(1, 40))
def test_exactly_k_connected_regions_that_no_single_move_improves(seed, clusters):
    rng = np.random.default_rng(seed)
    values, points = rng.normal(size=(40, 2)).round(), rng.random((40, 2))
    labels = regions(space_of(values), clusters=clusters, shapes=points).labels
    matrix, squares = matrix_of(linked(points), 40), cdist(values, values, "sqeuclidean")
    assert set(labels) == set(range(clusters)) and contiguous(labels, matrix)
    cost = within(squares, labels)
    for row, other in np.argwhere(matrix & (labels[:, None] != labels)):
        moved = np.where(np.arange(40) == row, labels[other], labels)
        if within(squares, moved) < cost - 1e-9:
            assert len(set(moved)) < clusters or not contiguous(moved, matrix)


def test_small_cases_against_brute_force():
    shapes = [QgsGeometry.fromWkt(wkt) for wkt in grid(2, 4)]
    matrix = matrix_of(pairs_where(shapes, share_a_line), 8)
    everything = [
        np.array(labels)
        for labels in itertools.product([0], *[range(3)] * 7)
        if list(dict.fromkeys(labels)) == [0, 1, 2] and contiguous(labels, matrix)
    ]
    rng, optimal, solved, solvable = np.random.default_rng(0), 0, 0, 0
    for _ in range(40):
        values, sizes = rng.normal(size=(8, 2)), rng.integers(1, 6, 8)
        squares = cdist(values, values, "sqeuclidean")
        options = {"clusters": 3, "shapes": outlines(shapes), "neighbours": ROOK}
        cost = regions(space_of(values), **options).figures["cost"]
        optimal += cost == pytest.approx(min(within(squares, labels) for labels in everything))

        low, high = sizes.sum() // 3 - rng.integers(2), sizes.sum() // 3 + 1
        totals = np.array([np.bincount(labels, sizes) for labels in everything])
        solvable += ((low <= totals) & (totals <= high)).all(axis=1).any()
        try:
            found = regions(space_of(values), sizes=sizes, min_size=low, max_size=high, **options)
        except InputError:
            continue
        assert contiguous(found.labels, matrix)
        assert all(low <= total <= high for total in np.bincount(found.labels, sizes))
        solved += 1
    assert optimal >= 38
    assert 20 < 0.9 * solvable <= solved


@given(seeds, st.integers(2, 8))
def test_bounds_on_a_skewed_sum_hold(seed, clusters):
    rng = np.random.default_rng(seed)
    points, sizes = rng.random((120, 2)), rng.exponential(size=120) * rng.integers(2, size=120)
    low, high = sizes.sum() / clusters * np.array([0.8, 1.3])
    options = {"sizes": sizes, "min_size": low, "max_size": max(high, sizes.max())}
    space = space_of(rng.normal(size=(120, 2)))
    labels = regions(space, clusters=clusters, shapes=points, **options).labels
    totals = np.bincount(labels, sizes)
    assert len(totals) == clusters and low <= totals.min() <= totals.max() <= options["max_size"]
    assert contiguous(labels, matrix_of(linked(points), 120))


@pytest.mark.parametrize("clusters", [4, 30])
def test_a_large_map_is_searched_in_patches(clusters, monkeypatch):
    monkeypatch.setattr(search, "_SEARCHED_PATCHES", 100)
    rng = np.random.default_rng(0)
    points = rng.random((600, 2))
    values = (points > 0.5) + rng.normal(scale=0.05, size=(600, 2))
    labels = regions(space_of(values), clusters=clusters, shapes=points).labels
    assert len(set(labels)) == clusters and contiguous(labels, matrix_of(linked(points), 600))
    assert len(set(zip(labels, (points > 0.5) @ [1, 2]))) == clusters


@pytest.mark.parametrize("columns", [1000, 4])
def test_the_share_is_that_of_the_mixed_dissimilarity(columns, monkeypatch):
    monkeypatch.setattr(coordinates, "_CATEGORY_COLUMNS", (columns, columns))
    table = mixed(blur=5)
    settings = Settings(**SETTINGS, scaling=UNSCALED, beta=30, gamma=20)
    result = cluster(table, settings, regions, per_row={"shapes": table[["x", "y"]].to_numpy()})
    squares = dissimilarity(table, table, 30, 20)
    share = 1 - within(squares, result.labels.to_numpy(int)) / within(squares, np.zeros(90))
    if columns == 1000:
        assert result.figures["between_share"] == pytest.approx(share)
    else:
        assert 0.7 * share < result.figures["between_share"] < share


# The tool


def test_alike_features_that_are_apart_stay_apart():
    outcome = run("regions", polygons([0, 2, 1, 10, 12, 1]), **VALUE, CLUSTERS=3)
    assert outcome.labels.tolist() == [1, 1, 1, 2, 2, 3]
    assert outcome["COST"] == pytest.approx(4)
    assert outcome["BETWEEN_SHARE"] == pytest.approx(1 - 4 / (250 - 26**2 / 6))


def test_the_sample_gets_contiguous_regions_and_the_same_ones_again(counties):
    first, again = (run("regions", SAMPLE, **SAMPLE_ROLES, CLUSTERS=9) for _ in range(2))
    assert set(first.labels) == set(range(1, 10))
    assert contiguous(first.labels, matrix_of(counties[1], len(first.labels)))
    assert first.table.equals(again.table)


@pytest.mark.parametrize("scale", [1e-200, 1e307])
def test_extreme_values(scale):
    strip = polygons(scale * np.array([0, 2, 1, 10, 12, 1]))
    assert run("regions", strip, **VALUE, CLUSTERS=3).labels.tolist() == [1, 1, 1, 2, 2, 3]


def test_queen_joins_at_corners_and_rook_does_not():
    board = polygons([0, 9, 9, 0], grid(2, 2))
    assert run("regions", board, **VALUE, CLUSTERS=2).labels.tolist() == [1, 2, 2, 1]
    assert np.bincount(run("regions", board, **VALUE, CLUSTERS=2, NEIGHBOURS=1).labels)[1] == 3


def test_gaps_are_pointed_out_and_the_tolerance_closes_them():
    layer = polygons(range(16), [box(x, y, 0.9, 0.9) for y in range(4) for x in range(4)])
    assert run("regions", layer, **VALUE).warned("16 separate pieces", "SNAP_TOLERANCE")
    assert not run("regions", layer, **VALUE, SNAP_TOLERANCE=0.2).logged("Islands")
    assert not run("regions", layer, **VALUE, NEIGHBOURS=2).logged("Islands")


def test_islands_are_linked_and_logged():
    layer = polygons([0, 0, 9, 9, 9], [*grid(1, 3), box(5, 0), box(6, 0)])
    outcome = run("regions", layer, **VALUE, CLUSTERS=2)
    assert outcome.labels.tolist() == [2, 2, 1, 1, 1]
    assert outcome.logged("Islands", "feature: 1", "them: 2")


def test_features_that_take_no_part_may_cut_the_map():
    outcome = run("regions", polygons([0, 0, None, 0, 9]), **VALUE, CLUSTERS=2)
    assert outcome.labels.tolist() == [1, 1, 0, 1, 2] and outcome.logged("Islands")
    values = np.r_[0:15, 5000, 15:20, 30:40]
    outcome = run("regions", polygons(values), **VALUE, CLUSTERS=2, SCREEN_OUTLIERS=True)
    assert outcome.labels.tolist() == [1] * 15 + [-1] + [1] * 5 + [2] * 10


def test_polygons_meet_across_the_antimeridian():
    layer = polygons([0, 9, 9], [box(178, 0), box(179, 0), box(-180, 0.5)], "EPSG:4326")
    outcome = run("regions", layer, **VALUE, CLUSTERS=2, NEIGHBOURS=1)
    assert outcome.labels.tolist() == [2, 1, 1] and not outcome.logged("Islands")


@pytest.mark.parametrize(
    ("kind", "shape"),
    [
        ("Point", "POINT({0} 0)"),
        ("LineString", "LINESTRING({0} 0,{1} 0)"),
        ("Polygon", "POLYGON(({0} 0,{1} 1,{1} 0,{0} 1,{0} 0))"),
        ("Polygon", "POLYGON(({0} 0,{0} 0,{0} 0,{0} 0))"),
        ("PolygonZM", "POLYGON ZM(({0} 0 1 2,{1} 0 1 2,{1} 1 1 2,{0} 0 1 2))"),
        ("CurvePolygon", "CURVEPOLYGON(CIRCULARSTRING({0} 0,{1} 0,{0} 0))"),
        ("MultiSurface", "MULTISURFACE(CURVEPOLYGON(CIRCULARSTRING({0} 0,{1} 0,{0} 0)))"),
    ],
)
@pytest.mark.parametrize("crs", ["EPSG:4326", None])
def test_every_kind_of_geometry_and_none(kind, shape, crs):
    shapes = [
        *(shape.format(x, x + 1) for x in (0, 1, 4, 2, 3)),
        None,
        f"{shape.split('(')[0]} EMPTY",
    ]
    layer = make_layer({"v": [0, 0, 0, 9, 9, 5, 5]}, shapes, kind, crs)
    outcome = run("regions", layer, **VALUE, CLUSTERS=3)
    assert outcome.labels.tolist() == [1, 1, 3, 2, 2, 0, 0]
    assert outcome.warned("2 features have no geometry")


def test_bounds_on_the_count():
    strip = polygons([0, 0, 0, 0, 0, 9])
    for bound in ({"MIN_SIZE": 1.5}, {"MAX_SIZE": 4}):
        outcome = run("regions", strip, **VALUE, CLUSTERS=2, **bound)
        assert outcome.labels.tolist() == [1, 1, 1, 1, 2, 2]


def test_bounds_on_a_field_that_holds_text_and_gaps():
    strip = polygons([0, 0, 0, 0, 9], people=["1 000", "500", "400", None, "600"])
    outcome = run("regions", strip, **VALUE, CLUSTERS=2, SIZE_FIELD="people", MIN_SIZE=1000)
    assert outcome.labels.tolist() == [2, 2, 1, 1, 1]
    assert outcome.warned("1 features", "SIZE_FIELD") and outcome.logged("1000 to 1500")


def test_rounding_does_not_spoil_an_exact_fit():
    strip = polygons(range(30), share=[0.1] * 30)
    outcome = run("regions", strip, **VALUE, CLUSTERS=0, SIZE_FIELD="share", MIN_SIZE=1, MAX_SIZE=1)
    assert outcome.labels.tolist() == [1] * 10 + [2] * 10 + [3] * 10


@pytest.mark.parametrize("least", [1, 4, 7, 25, 100])
def test_as_many_regions_as_fit(least):
    layer = polygons(np.random.default_rng(0).normal(size=100), grid(10, 10))
    options = {**VALUE, "MIN_SIZE": least, "NEIGHBOURS": 1}
    outcome = run("regions", layer, **options, CLUSTERS=0)
    assert outcome["CLUSTER_COUNT"] == 100 // least
    assert np.bincount(outcome.labels)[1:].min() >= least
    cells = np.column_stack(np.divmod(range(100), 10))
    assert contiguous(outcome.labels, cdist(cells, cells) == 1)
    assert outcome.table.equals(run("regions", layer, **options, CLUSTERS=100 // least).table)


@pytest.mark.parametrize(
    ("words", "options"),
    [
        (["CLUSTERS is 0", "MIN_SIZE"], {"CLUSTERS": 0}),
        (["CLUSTERS is 5", "only 4"], {"CLUSTERS": 5}),
        (["MIN_SIZE is 3", "at most 1", "not 2"], {"MIN_SIZE": 3}),
        (["MIN_SIZE is 5", "at most 0"], {"MIN_SIZE": 5, "CLUSTERS": 0}),
        (["MAX_SIZE is 1", "at least 4", "not 2"], {"MAX_SIZE": 1}),
        (["MIN_SIZE is 3", "MAX_SIZE, 2"], {"MIN_SIZE": 3, "MAX_SIZE": 2}),
        (["MAX_SIZE is 3", "size 4"], {"MAX_SIZE": 3, "SIZE_FIELD": "people"}),
        (["No way", "2 contiguous", "MIN_SIZE"], {"MIN_SIZE": 5, "SIZE_FIELD": "people"}),
        (["SIZE_FIELD", "-2"], {"MIN_SIZE": 1, "SIZE_FIELD": "change"}),
        (["SIZE_FIELD", "peeple"], {"MIN_SIZE": 1, "SIZE_FIELD": "peeple"}),
    ],
)
def test_impossible_requests(words, options):
    strip = polygons([1, 2, 3, 4], people=[4, 4, 1, 1], change=[1, -2, 3, 4])
    refused(words, "regions", strip, **VALUE, **{"CLUSTERS": 2, **options})


def test_a_plain_table_and_a_distance_without_means_are_refused():
    refused(["geometry", "K-prototypes"], "regions", make_layer(mixed(), kind="None"), **ROLES)
    refused(["Kulczynski"], "regions", mixed(), **ROLES, BINARY_COEFFICIENT=4)


@pytest.mark.parametrize("percent", [12, 40, 60])
def test_cancelling(percent):
    log = Log()
    log.progressChanged.connect(lambda done: done >= percent and log.cancel())
    refused(["Cancelled"], "regions", mixed(600, blur=5), **ROLES, log=log, MIN_SIZE=50)
