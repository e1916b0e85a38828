import numpy as np
import pandas as pd
import pytest
from attrcluster.algorithms import Settings, cluster, kprototypes, prepare_frame
from attrcluster.algorithms.methods.lloyd import Lloyd
from attrcluster.algorithms.progress import SILENT
from hypothesis import given
from hypothesis import strategies as st
from kmodes.kmodes import KModes
from kmodes.kprototypes import KPrototypes
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score
from support import (
    MIN_MAX,
    NUMERIC,
    ROLES,
    SETTINGS,
    UNSCALED,
    dissimilarity,
    mixed,
    run,
    same_partition,
    table_of,
)


def test_a_case_solved_by_hand():
    table = {
        "x": [0, 1, 2, 9, 10],
        "p": [1, 1, 1, 0, 0],
        "q": [0, 0, 1, 0, 0],
        "s": ["a", "a", "b", "c", "c"],
    }
    outcome = run(
        "kprototypes",
        table,
        NUMERIC_FIELDS=["x"],
        BINARY_FIELDS=["p", "q"],
        TYPE_FIELDS=["s"],
        CLUSTERS=2,
        SCALING=MIN_MAX,
        BETA=0.5,
        GAMMA=0.25,
        CENTERS="memory:",
    )
    # The third row is 0.1 from its mean, has half of its flags in common, and another type.
    each = [0.01, 0, 0.01 + 0.5 * 2**0.5 / 2 + 0.25, 0.0025, 0.0025]
    assert outcome.labels.tolist() == [1, 1, 1, 2, 2]
    assert outcome.table.clust_dist.tolist() == pytest.approx(np.sqrt(each))
    assert outcome["COST"] == pytest.approx(sum(each))
    assert table_of(outcome["CENTERS"]).drop(columns="clust_desc").to_dict("list") == {
        "cluster": [1, 2],
        "size": [3, 2],
        "x": [1, 9.5],
        "p": [1, 0],
        "q": [0, 0],
        "s": ["a", "c"],
    }


def test_each_feature_is_with_its_nearest_centre():
    table = mixed(300, blur=6)
    outcome = run(
        "kprototypes", table, **ROLES, SCALING=UNSCALED, BETA=20, GAMMA=30, CENTERS="memory:"
    )
    exact = dissimilarity(table, table_of(outcome["CENTERS"]), 20, 30)
    assert (outcome.labels == exact.argmin(axis=1) + 1).all()
    assert outcome["COST"] == pytest.approx(exact.min(axis=1).sum())
    assert (np.diff(np.bincount(outcome.labels)[1:]) <= 0).all()


def test_the_binary_centre_is_no_majority_vote():
    # No flag has a majority, yet an empty centre would be at distance 1 from every row.
    table = dict(zip("pqr", np.eye(3, dtype=int)[[0, 0, 1, 1, 2]].T))
    outcome = run("kprototypes", table, BINARY_FIELDS=list("pqr"), CLUSTERS=1, BETA=1)
    assert outcome["COST"] == pytest.approx(3 * 3**0.5)


@given(st.integers(0, 10_000), st.integers(0, 4), st.integers(2, 9))
def test_the_cost_never_rises(seed, coefficient, clusters):
    settings = Settings(**SETTINGS, beta=1, gamma=0.3, binary_coefficient=coefficient)
    space = prepare_frame(mixed(120, seed, blur=8), settings).space
    starts = Lloyd(space, np.ones(120), space[np.arange(2 * clusters)], 2, SILENT)
    for step in range(1, 12):
        before = starts.costs()
        starts.run(step, 0)
        assert (starts.costs() <= before + 1e-9).all()
        assert starts.sizes.all()


def test_empty_clusters_are_reseeded():
    space = prepare_frame(mixed(), Settings(**SETTINGS)).space
    start = Lloyd(space, np.ones(len(space)), space[np.zeros(6, int)], 1, SILENT)
    assert len(np.unique(start.labels)) == 6


def test_kmeans_matches_scikit_learn():
    table = mixed(400, blur=4)
    oracle = KMeans(3, n_init=10, random_state=0, tol=0).fit(table[["x", "y"]])
    outcome = run("kmeans", table, **NUMERIC, CLUSTERS=3, SCALING=UNSCALED)
    assert outcome["COST"] == pytest.approx(oracle.inertia_)
    assert same_partition(outcome.labels, oracle.labels_)
    without_categories = run(
        "kprototypes", table, **ROLES, CLUSTERS=3, SCALING=UNSCALED, BETA=0, GAMMA=0
    )
    assert (without_categories.labels == outcome.labels).all()


def test_the_classic_variant_matches_kmodes():
    table = mixed(150, blur=4)
    oracle = KPrototypes(3, gamma=5.0, n_init=5, random_state=0)
    oracle.fit(table.drop(columns="group").to_numpy(object), categorical=[2, 3, 4, 5, 6])
    outcome = run("kprototypes", table, **ROLES, CLUSTERS=3, VARIANT=1, GAMMA=5, SCALING=UNSCALED)
    assert outcome["COST"] == pytest.approx(oracle.cost_)


def test_k_modes_matches_kmodes():
    table = mixed(150, blur=4)
    oracle = KModes(3, n_init=10, init="Huang", random_state=0).fit(
        table[list("pqrst")].to_numpy(object)
    )
    outcome = run("kprototypes", table, TYPE_FIELDS=list("pqrst"), CLUSTERS=3, VARIANT=1)
    assert outcome["COST"] == oracle.cost_


def test_racing_on_samples_finds_a_tiny_distant_cluster_and_converges():
    table = mixed(60_000, blur=2)
    table.loc[:4, ["x", "y"]] += 3000
    result = cluster(
        table, Settings(**SETTINGS, scaling=UNSCALED, beta=1, gamma=1), clusters=4, tolerance=0
    )
    assert result.sizes[4] == 5
    exact = dissimilarity(table, result.centers.astype({"p": int, "q": int, "r": int}), 1, 1)
    assert (result.labels.to_numpy(int) == exact.argmin(axis=1) + 1).all()


def test_many_levels_and_many_patterns_use_sparse_counts():
    rng = np.random.default_rng(0)
    group = rng.integers(3, size=9000)
    table = pd.DataFrame(
        (np.arange(60) % 3 == group[:, None]) ^ (rng.random((9000, 60)) < 0.1)
    ).add_prefix("f")
    flags = list(table)
    table["code"] = rng.integers(6000, size=9000)
    result = cluster(
        table, Settings(binary_fields=flags, type_fields=["code"]), clusters=3, starts=200
    )
    assert same_partition(result.labels, group)


def test_reaching_the_iteration_cap_is_a_warning():
    table = mixed(400, blur=8)
    assert run("kprototypes", table, **ROLES, MAX_ITERATIONS=1).warned("MAX_ITERATIONS")
    assert not run("kprototypes", table, **ROLES).log.warnings


def test_chosen_weights_can_be_typed_back_in():
    table = mixed(200, blur=6)
    chosen = run("kprototypes", table, **ROLES, BETA=None, GAMMA=None)
    assert chosen["BETA_USED"] > 0 and chosen["GAMMA_USED"] > 0
    assert chosen.logged("Share of the dissimilarity", "numeric", "binary", "type")
    typed = run("kprototypes", table, **ROLES, BETA=chosen["BETA_USED"], GAMMA=chosen["GAMMA_USED"])
    assert typed.table.equals(chosen.table)


def test_shares_are_the_terms_means_over_all_pairs():
    table = mixed(80, blur=3)
    shares = prepare_frame(table, Settings(**SETTINGS, scaling=UNSCALED, beta=9, gamma=7)).shares
    numeric, total = (dissimilarity(table, table, *weights).mean() for weights in [(0, 0), (9, 7)])
    assert shares["numeric"] == pytest.approx(numeric / total)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("role", ["numeric", "binary", "type"])
def test_default_weights_find_a_signal_in_one_role(role, seed):
    rng = np.random.default_rng(seed)
    group = rng.integers(4, size=(400, 1))
    fields = {
        "numeric": rng.normal(size=(400, 8)),
        "binary": rng.random((400, 8)) < 0.4,
        "type": rng.integers(4, size=(400, 4)),
    }
    fields[role] = {
        "numeric": rng.normal(size=(400, 2)) + 10 * np.hstack([group % 2, group // 2]),
        "binary": (np.arange(12) % 4 == group) ^ (rng.random((400, 12)) < 0.02),
        "type": np.where(rng.random((400, 3)) < 0.03, rng.integers(4, size=(400, 3)), group),
    }[role]
    parts = {name: pd.DataFrame(values).add_prefix(name) for name, values in fields.items()}
    roles = {f"{name.upper()}_FIELDS": list(part) for name, part in parts.items()}
    outcome = run("kprototypes", pd.concat(parts.values(), axis=1), **roles, CLUSTERS=4)
    assert adjusted_rand_score(group.ravel(), outcome.labels) > 0.95


def test_the_frame_is_left_alone_and_its_index_kept():
    table = mixed().set_index(np.arange(90) * 7 % 11)
    table.iloc[3, 0] = np.nan
    before = table.copy()
    result = cluster(table, Settings(**SETTINGS), kprototypes, clusters=3)
    assert table.equals(before)
    assert result.columns.index.equals(table.index)
    assert same_partition(result.labels, table.group)
