import tracemalloc
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from attrcluster.algorithms import Settings, cluster, prepare_frame, twostep
from attrcluster.algorithms.methods.chameleon.bisection import bisect, sub_clusters
from attrcluster.algorithms.methods.chameleon.graph import Graph
from attrcluster.algorithms.methods.chameleon.hierarchy import Partition, clusters_at_drop
from attrcluster.algorithms.methods.chameleon.merging import merge
from attrcluster.algorithms.methods.exchange import exchange_between_parts
from attrcluster.algorithms.progress import SILENT
from attrcluster.algorithms.space.neighbours import Distinct
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs, make_circles, make_moons
from sklearn.metrics import adjusted_rand_score
from support import (
    NUMERIC,
    ROLES,
    SETTINGS,
    UNSCALED,
    dissimilarity,
    mixed,
    refused,
    run,
    same_partition,
    table_of,
)

BY_PARTS, BY_CLUSTERS, ALONE = range(3)
every_refinement = pytest.mark.parametrize("refine", [BY_PARTS, BY_CLUSTERS, ALONE])


def plane(points):
    return pd.DataFrame(points, columns=["x", "y"])


def agreement(groups, labels):
    """ARI among the features that are not outliers."""
    return adjusted_rand_score(np.asarray(groups)[labels > 0], labels[labels > 0])


def spirals():
    arm, turn = np.repeat(range(3), 600), np.tile(np.linspace(2, 11, 600), 3)
    angle = turn + arm * 2 * np.pi / 3
    blur = np.random.default_rng(0).normal(0, 0.12, (1800, 2))
    return np.column_stack([turn * np.cos(angle), turn * np.sin(angle)]) + blur, arm


def chain(*weights):
    return sparse.diags([weights, weights], [1, -1], format="csr", dtype=float)


def test_a_bisection_takes_the_weakest_edge_that_leaves_enough_on_each_side():
    edges = chain(0.1, 5, 1, 5, 5, 5, 5)
    assert same_partition(bisect(edges, 0.25, SILENT), [0] * 3 + [1] * 5)
    assert same_partition(bisect(edges, 0, SILENT), [0] + [1] * 7)


@pytest.mark.parametrize("seed", range(5))
def test_a_bisection_finds_the_cut_that_trying_them_all_does(seed):
    rng = np.random.default_rng(seed)
    group = rng.permutation(12) < 5
    weights = np.triu(rng.random((12, 12)) * np.where(group[:, None] == group, 1, 0.2), 1)
    weights += weights.T
    sides = [np.isin(range(12), rows) for n in range(3, 7) for rows in combinations(range(12), n)]
    best = min(sides, key=lambda side: weights[side][:, ~side].mean())
    assert same_partition(bisect(sparse.csr_matrix(weights), 0.25, SILENT), best)


@given(st.integers(0, 10_000), st.integers(1, 30))
def test_sub_clusters_are_connected_small_and_cover_every_row_once(seed, largest):
    edges = sparse.random(60, 60, 0.03, "csr", random_state=seed)
    edges = sparse.triu(edges, 1) + sparse.triu(edges, 1).T
    parts = sub_clusters(edges.tocsr(), largest, SILENT)
    assert sorted(np.concatenate(parts)) == list(range(60))
    for rows in parts:
        assert len(rows) <= largest
        assert connected_components(edges.tocsr()[rows][:, rows])[0] == 1


def test_merge_scores_by_hand():
    """Three pairs with inner edges of 4, 2 and 6, which edges of 3 and 2 link."""
    graph = Graph(np.zeros((6, 1)), np.ones(6), chain(4, 3, 2, 2, 6), sparse.csr_matrix((6, 6)))
    tree = merge(graph, list(np.arange(6).reshape(3, 2)), SILENT)
    assert same_partition(tree.cut(2), [0, 0, 1])
    # The first two: RI = RC = 3 / 3. Their bisection cuts the edge of 3, against the third's 6.
    then = 2 / ((3 + 6) / 2) * (2 / ((4 * 3 + 2 * 6) / 6)) ** 2
    assert tree.heights.tolist() == pytest.approx([1, then])


@pytest.mark.parametrize(
    ("scores", "clusters"),
    [([9, 2, 0.9, 0.1, 0.08], 3), ([3, 0.9, 0.8], 1), ([1, 1e-3, 1e-9], 3), ([], 1)],
)
def test_merging_stops_where_the_score_drops(scores, clusters):
    assert clusters_at_drop(np.array(scores)) == clusters


@every_refinement
@pytest.mark.parametrize("clusters", [0, 2])
def test_two_triples(refine, clusters):
    table = {"x": [0, 1, 2, 10, 11, 12]}
    outcome = run("twostep", table, NUMERIC_FIELDS=["x"], CLUSTERS=clusters, REFINE=refine)
    assert outcome.labels.tolist() == [1, 1, 1, 2, 2, 2]


@pytest.mark.parametrize(
    "shape",
    [
        make_moons(1000, noise=0.07, random_state=3),
        make_circles(1500, noise=0.05, factor=0.5, random_state=3),
        spirals(),
    ],
    ids=["moons", "rings", "spirals"],
)
def test_shapes_survive_the_default_refinement_but_not_one_centre_each(shape):
    table, groups = plane(shape[0]), shape[1]
    options = {**NUMERIC, "CLUSTERS": len(set(groups))}
    assert agreement(groups, run("twostep", table, **options).labels) > 0.98
    assert agreement(groups, run("twostep", table, **options, REFINE=BY_CLUSTERS).labels) < 0.7


@pytest.mark.parametrize("count", [2, 7, 45])
def test_the_number_of_blobs_is_found_and_can_be_typed_back_in(count):
    centres = 12 * np.column_stack(np.divmod(np.arange(count), 7))
    points, groups = make_blobs(max(600, 50 * count), centers=centres, random_state=0)
    options = {**NUMERIC, "SCALING": UNSCALED}
    found = run("twostep", plane(points), **options)
    assert found["CLUSTER_COUNT"] == count and agreement(groups, found.labels) > 0.99
    assert run("twostep", plane(points), **options, CLUSTERS=count).table.equals(found.table)


@every_refinement
def test_fields_of_every_role(refine):
    table = mixed(300)
    labels = run("twostep", table, **ROLES, CLUSTERS=3, REFINE=refine).labels
    assert agreement(table.group, labels) > 0.95


def test_categories_alone():
    rng = np.random.default_rng(0)
    groups = rng.integers(3, size=600)
    codes = np.where(rng.random((600, 8)) < 0.15, rng.integers(5, size=(600, 8)), groups[:, None])
    table = pd.DataFrame(codes).add_prefix("t")
    assert agreement(groups, run("twostep", table, TYPE_FIELDS=list(table)).labels) > 0.95


@every_refinement
def test_heaps_of_duplicates_are_clusters(refine):
    table = mixed(blur=0)
    assert same_partition(run("twostep", table, **ROLES, REFINE=refine).labels, table.group)


@pytest.mark.parametrize("clusters", [0, 2])
@pytest.mark.parametrize("offset", [50, 5000])
def test_a_heap_of_duplicates_stays_apart_from_a_distant_blob(clusters, offset):
    points = np.vstack([np.zeros((300, 2)), np.random.default_rng(0).normal(offset, 1, (300, 2))])
    labels = run("twostep", plane(points), **NUMERIC, CLUSTERS=clusters).labels
    assert agreement(np.arange(600) // 300, labels) == 1


def test_a_stray_joins_its_heap_before_two_heaps_join():
    table = {"x": [0] * 100 + [10] * 100 + [20] * 100 + [21]}
    labels = run("twostep", table, NUMERIC_FIELDS=["x"], CLUSTERS=3, REFINE=ALONE).labels
    assert labels.tolist() == [2] * 100 + [3] * 100 + [1] * 101


def test_one_centre_per_cluster_ends_where_k_means_does():
    table = mixed(400, blur=4)
    outcome = run("twostep", table, **NUMERIC, SCALING=UNSCALED, CLUSTERS=3, REFINE=BY_CLUSTERS)
    points, labels = table[["x", "y"]][outcome.labels > 0], outcome.labels[outcome.labels > 0]
    oracle = KMeans(3, init=points.groupby(labels).mean().to_numpy(), n_init=1).fit(points)
    assert same_partition(labels, oracle.labels_)


def test_the_exchange_by_hand():
    """The centres are 2.5, 7 and 21. Both 5 and 7 are closest to the second, but 5 has no
    neighbour there.
    """
    frame = pd.DataFrame({"x": [-2, 0, 5, 7, 6, 8, 20, 22]})
    distinct = Distinct(prepare_frame(frame, Settings(["x"])).space)
    start = Partition(np.array([0, 0, 0, 0, 1, 1, 2, 2]), np.array([0, 1, 1]))
    neighbours = np.column_stack([range(8), [1, 0, 3, 5, 2, 3, 7, 6]])
    labels = exchange_between_parts(distinct, start, neighbours, SILENT)
    assert labels.tolist() == [0, 0, 0, 1, 1, 1, 1, 1]


def test_outliers_are_set_aside_with_their_score_unless_chameleon_runs_alone():
    table = mixed()
    table.loc[0, ["x", "y"]] = 90, -70
    options = {**ROLES, "SCALING": UNSCALED, "BETA": 1, "GAMMA": 2, "CLUSTERS": 3}
    outcome = run("twostep", table, **options, OUTLIER_NEIGHBOURS=4, OUTLIER_THRESHOLD=20)
    distances = np.sort(np.sqrt(dissimilarity(table, table, 1, 2)))
    assert outcome.table.clust_out.tolist() == pytest.approx(distances[:, 1:5].mean(axis=1))
    assert np.flatnonzero(outcome.labels == -1).tolist() == [0]
    alone = run("twostep", table, **options, REFINE=ALONE)
    assert alone.labels.min() == 1 and "clust_out" not in alone.table


def test_a_small_distant_dense_group_is_a_cluster():
    centres, spreads = [(0, 0), (9, 0), (60, 60)], [1, 1, 0.05]
    points, groups = make_blobs([900, 900, 8], centers=centres, cluster_std=spreads, random_state=0)
    labels = run("twostep", plane(points), **NUMERIC, SCALING=UNSCALED, CLUSTERS=3).labels
    assert (labels[groups == 2] == 3).all() and agreement(groups, labels) == 1


def test_islands_join_the_nearest_when_there_are_too_many():
    table = {"x": np.add.outer([0, 5, 100, 108, 300], np.linspace(0, 1, 30)).ravel()}
    labels = run("twostep", table, NUMERIC_FIELDS=["x"], CLUSTERS=3, REFINE=ALONE).labels
    assert labels.tolist() == [1] * 60 + [2] * 60 + [3] * 30


def test_outliers_are_kept_when_the_clusters_need_them():
    outcome = run("twostep", {"x": [*range(11), 900]}, NUMERIC_FIELDS=["x"], CLUSTERS=12)
    assert sorted(outcome.labels) == list(range(1, 13)) and outcome.warned("outliers", "12")


@every_refinement
@given(st.integers(0, 10_000), st.integers(9, 40), st.floats(0, 1), st.booleans())
def test_any_table_gives_exactly_the_clusters_asked_for(refine, seed, rows, share, numeric):
    table = mixed(rows, seed, blur=4).round({"x": -1, "y": -1} if seed % 2 else 9)
    settings = Settings(**{**SETTINGS, "numeric_fields": ["x", "y"] if numeric else []})
    copies = prepare_frame(table, settings).space.duplicate_groups()
    clusters = round(share * (copies.max() + 1))
    first, again = (
        cluster(table, settings, twostep, clusters=clusters, refine=refine).labels for _ in "12"
    )
    assert first.equals(again)
    assert set(first) - {-1} == set(range(1, (clusters or first.max()) + 1))
    assert (first.groupby(copies).nunique() == 1).all()


@pytest.mark.parametrize("values", [[1, 2], [1, 1, 2], [1, 2, 4], [5] * 20 + [6]])
@every_refinement
def test_tiny_tables(values, refine):
    options = {"NUMERIC_FIELDS": ["x"], "REFINE": refine}
    assert run("twostep", {"x": values}, **options)["CLUSTER_COUNT"] in (1, 2)
    labels = run("twostep", {"x": values}, **options, CLUSTERS=2).labels
    assert labels.tolist() == [1] * (len(values) - 1) + [2]


def test_what_cannot_be_done_is_refused():
    refused(["CLUSTERS", "4", "3 distinct"], "twostep", mixed(blur=0), **ROLES, CLUSTERS=4)
    refused(["Euclidean", "REFINE"], "twostep", mixed(), **ROLES, DISTANCE=1)
    table = mixed()
    manhattan = run("twostep", table, **NUMERIC, DISTANCE=1, REFINE=ALONE)
    assert same_partition(manhattan.labels, table.group)


def test_a_large_table_takes_little_memory():
    points, _ = make_moons(20_000, noise=0.07, random_state=0)
    space = prepare_frame(plane(points), Settings(["x", "y"])).space
    tracemalloc.start()
    twostep(space)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3000 * len(points)


@pytest.mark.parametrize("clusters", [0, 3])
@pytest.mark.parametrize("seed", [11, 12])
def test_an_odd_category_makes_neither_a_cluster_nor_an_outlier(clusters, seed):
    table = mixed(6000, seed)
    labels = run("twostep", table, **ROLES, CLUSTERS=clusters).labels
    assert labels.max() == 3 and (labels == -1).mean() < 0.03
    assert agreement(table.group, labels) > 0.95


def test_the_outliers_get_a_layer_of_their_own(tmp_path):
    table = mixed(300)
    table.loc[0, "x"] = 500
    outcome = run("twostep", table, **NUMERIC, OUTLIERS=tmp_path / "outliers.gpkg")
    outliers = table_of(outcome["OUTLIERS"])
    assert (
        outliers.x.tolist() == pytest.approx(table.x[outcome.labels == -1].tolist(), abs=1e-5)
        and outliers.x[0] == 500
    )
    assert set(outliers.cluster) == {-1}
