import numpy as np
import pandas as pd
import pytest
from attrcluster.algorithms import Settings, cluster, dbscan
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components
from sklearn.cluster import DBSCAN, HDBSCAN, OPTICS
from sklearn.metrics import adjusted_rand_score
from support import NUMERIC, ROLES, UNSCALED, dissimilarity, mixed, refused, run, same_partition

both = pytest.mark.parametrize("roles", [NUMERIC, ROLES], ids=["numeric", "mixed"])
WEIGHTS = {"SCALING": UNSCALED, "BETA": 1, "GAMMA": 2}


def case(roles, rows=900, seed=0):
    table = mixed(rows, seed, blur=2)
    table = pd.concat([table, table[:30], table[:3]], ignore_index=True)
    return table, np.sqrt(dissimilarity(table, table, *((1, 2) if roles is ROLES else (0, 0))))


@both
@pytest.mark.parametrize(("eps", "least"), [(0.3, 2), (0.7, 5), (1.5, 30), (0.5, 1), (1e6, 5)])
def test_dbscan_matches_scikit_learn(roles, eps, least):
    table, distances = case(roles)
    oracle = DBSCAN(eps=eps, min_samples=least, metric="precomputed").fit(distances)
    outcome = run("dbscan", table, **roles, **WEIGHTS, EPS=eps, MIN_POINTS=least)
    role, core = outcome.table.clust_role.to_numpy(), oracle.core_sample_indices_
    assert np.flatnonzero(role == "core").tolist() == core.tolist()
    assert ((role == "noise") == (oracle.labels_ == -1)).all()
    assert same_partition(outcome.labels[core], oracle.labels_[core])
    nearest_core = core[distances[:, core].argmin(axis=1)]
    assert (outcome.labels == np.where(role == "noise", -1, outcome.labels[nearest_core])).all()


@given(st.integers(0, 10_000))
def test_dbscan_on_a_grid_ignores_row_order(seed):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.integers(14, size=(130, 2)) / 10, columns=["x", "y"])
    settings, shuffled = (
        Settings(["x", "y"], scaling=UNSCALED),
        table.sample(frac=1, random_state=seed),
    )
    first, second = (
        cluster(t, settings, dbscan, eps=0.1, min_points=5).labels for t in (table, shuffled)
    )
    assert same_partition(first, second.sort_index())
    oracle = DBSCAN(eps=1, min_samples=5).fit((table * 10).round())
    assert ((first == -1) == (oracle.labels_ == -1)).all()


@pytest.mark.parametrize("tool", ["dbscan", "optics", "denclue"])
def test_a_chosen_eps_finds_the_groups_and_can_be_typed_back_in(tool):
    table = mixed(900)
    chosen = run(tool, table, **NUMERIC)
    clustered = chosen.labels > 0
    assert clustered.mean() > 0.85
    assert adjusted_rand_score(table.group[clustered], chosen.labels[clustered]) > 0.97
    assert run(tool, table, **NUMERIC, EPS=chosen["EPS_USED"]).table.equals(chosen.table)


@pytest.mark.parametrize("tool", ["dbscan", "optics", "hdbscan", "denclue"])
def test_heaps_of_duplicates_are_clusters(tool):
    table = mixed(blur=0)
    assert same_partition(run(tool, table, **ROLES).labels, table.group)


def test_only_noise_or_one_cluster_is_pointed_out():
    noise = run("dbscan", mixed(), **ROLES, EPS=1e-6, CENTERS="memory:")
    assert noise["CLUSTER_COUNT"] == 0 and noise.warned("noise", "EPS")
    assert run("dbscan", mixed(), **ROLES, EPS=99).warned("100%", "EPS below 99")
    refused(["MIN_POINTS", "91", "90"], "hdbscan", mixed(), **ROLES, MIN_POINTS=91)


@both
@pytest.mark.parametrize("cut", [{"eps": 0.8}, {"xi": 0.05}, {"xi": 0.15}])
def test_optics_matches_scikit_learn(roles, cut):
    table, distances = case(roles, 500)
    method = "xi" if "xi" in cut else "dbscan"
    oracle = OPTICS(min_samples=6, metric="precomputed", cluster_method=method, **cut).fit(
        distances
    )
    options = {name.upper(): value for name, value in cut.items()}
    outcome = run(
        "optics", table, **roles, **WEIGHTS, MIN_POINTS=6, EXTRACTION=int("xi" in cut), **options
    )
    assert outcome.table.clust_ord.argsort().tolist() == oracle.ordering_.tolist()
    assert outcome.table.clust_rch.fillna(np.inf).tolist() == pytest.approx(oracle.reachability_)
    assert same_partition(outcome.labels, oracle.labels_)
    assert ((outcome.labels == -1) == (oracle.labels_ == -1)).all()


def test_optics_visits_the_copies_of_a_heap_together():
    table = {"x": [0, 7, 0, 1, 7, 0, 7, 3]}
    outcome = run("optics", table, NUMERIC_FIELDS=["x"], SCALING=UNSCALED, MIN_POINTS=3, EPS=1.5)
    assert outcome.table.clust_ord.tolist() == [1, 6, 2, 4, 7, 3, 8, 5]
    assert outcome.table.clust_rch.fillna(-1).tolist() == [-1, 4, 0, 1, 0, 0, 0, 2]
    assert outcome.labels.tolist() == [1, 2, 1, 1, 2, 1, 2, -1]


@both
@pytest.mark.parametrize(("least", "size"), [(2, 8), (2, None), (5, 60), (12, 40), (45, 45)])
def test_hdbscan_matches_scikit_learn(roles, least, size):
    table, distances = case(roles)
    oracle = HDBSCAN(
        min_cluster_size=size or least, min_samples=least, metric="precomputed", copy=True
    ).fit(distances)
    outcome = run("hdbscan", table, **roles, **WEIGHTS, MIN_POINTS=least, MIN_CLUSTER_SIZE=size)
    strength_differs = ~np.isclose(outcome.table.clust_prob, oracle.probabilities_)
    if least == 2:
        assert same_partition(outcome.labels, oracle.labels_) and not strength_differs.any()
    else:  # edges at one core distance tie, and their order can move a feature
        assert adjusted_rand_score(outcome.labels, oracle.labels_) > 0.98
        assert strength_differs.mean() < 0.05


def test_hdbscan_keeps_clusters_within_eps_together():
    table = {"x": np.add.outer([0, 3, 50, 53], np.linspace(0, 0.1, 20) ** 1.5).ravel()}
    options = {"NUMERIC_FIELDS": ["x"], "SCALING": UNSCALED, "MIN_CLUSTER_SIZE": 15}
    assert run("hdbscan", table, **options)["CLUSTER_COUNT"] == 4
    assert run("hdbscan", table, **options, EPS=5).labels.tolist() == [1] * 40 + [2] * 40


@both
def test_denclue_matches_its_definition(roles):
    table, distances = case(roles)
    outcome = run("denclue", table, **roles, **WEIGHTS, EPS=1, MIN_DENSITY=4)
    density = np.exp(-2 * distances**2).sum(axis=1)
    assert outcome.table.clust_dens.tolist() == pytest.approx(density, rel=1e-4)

    dense, near = density >= 4, distances <= 1
    groups = connected_components(near & dense & dense[:, None])[1]
    slopes = np.where(
        near & (distances > 0), (density - density[:, None]) / (distances + 1e-300), 0
    )
    expected = []
    for row in range(len(table)):
        while slopes[row].max() > 0:
            row = slopes[row].argmax()
        expected.append(groups[row] if dense[row] else -1)
    assert -1 in expected and len(set(expected)) > 3
    assert same_partition(outcome.labels, expected)
