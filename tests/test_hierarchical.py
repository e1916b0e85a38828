import json
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from attrcluster.algorithms import Settings, cluster, hierarchical, prepare_frame
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import cophenet, fcluster, linkage
from scipy.spatial.distance import pdist, squareform
from support import (
    NUMERIC,
    ROLES,
    ROOT,
    SETTINGS,
    UNSCALED,
    dissimilarity,
    mixed,
    refused,
    run,
    same_partition,
)

LINKAGES = ["ward", "average", "complete", "single", "centroid", "median"]
DIANA, GOWER = 6, 7
WEIGHTS = {"SCALING": UNSCALED, "BETA": 9, "GAMMA": 14}
R = json.loads((ROOT / "tests" / "oracles" / "r_cluster.json").read_text())
R_TABLE = pd.DataFrame({name: R[name] for name in "xypqrst"})


def tree_of(table, settings, method):
    return cluster(table, settings, hierarchical, method=method, clusters=1).clustering.chart()[
        "tree"
    ]


def distances_of(table, settings):
    space = prepare_frame(table, settings).space
    exact = np.sqrt(space.paired(*np.triu_indices(len(table), 1)))
    assert squareform(np.sqrt(space.precise_block(slice(None))), checks=False) == pytest.approx(
        exact, rel=1e-3
    )
    return exact


@pytest.mark.parametrize("method", range(6))
@pytest.mark.parametrize("roles", [NUMERIC, ROLES], ids=["numeric", "mixed"])
def test_cuts_match_scipy(method, roles):
    table = mixed(700, blur=5)
    table = pd.concat([table, table[:60], table[:5]])
    weights = (9, 14) if roles is ROLES else (0, 0)
    oracle = linkage(squareform(np.sqrt(dissimilarity(table, table, *weights))), LINKAGES[method])
    height = np.sort(oracle[:, 2])[-12:-10].mean()
    by_height = run(
        "hierarchical", table, **roles, **WEIGHTS, METHOD=method, HEIGHT=height, CUTS="3; 40"
    )
    assert same_partition(by_height.labels, fcluster(oracle, height, "distance"))
    assert [by_height.table[name].max() for name in ("k_3", "k_40")] == [3, 40]
    by_count = run("hierarchical", table, **roles, **WEIGHTS, METHOD=method, CLUSTERS=40)
    assert (by_count.labels == by_height.table.k_40).all()
    if method < 4:  # SciPy's cut by count gives fewer clusters on a tree with inversions
        assert same_partition(by_count.labels, fcluster(oracle, 40, "maxclust"))


@pytest.mark.parametrize("method", range(6))
@pytest.mark.parametrize(("rows", "flags", "offset"), [(1500, 7, 0), (600, 20, 0), (600, 3, 1e6)])
def test_whole_trees_match_scipy(method, rows, flags, offset):
    rng = np.random.default_rng(0)
    numbers = pd.DataFrame(
        rng.normal(size=(rows, 9)) + offset * rng.integers(3, size=(rows, 1))
    ).add_prefix("n")
    present = pd.DataFrame(rng.random((rows, flags)) < 0.4).add_prefix("b")
    settings = Settings(list(numbers), list(present), scaling=UNSCALED, beta=2)
    squares = pdist(numbers, "sqeuclidean") + 2 * flags**0.5 * np.nan_to_num(
        pdist(present, "jaccard")
    )
    ours, oracle = (
        tree_of(numbers.join(present), settings, method),
        linkage(np.sqrt(squares), LINKAGES[method]),
    )
    np.testing.assert_allclose(cophenet(ours), cophenet(oracle), rtol=1e-6)


@given(st.integers(0, 10_000), st.integers(0, 4))
def test_among_ties_every_merge_is_a_cheapest_one(seed, method):
    table = mixed(30, seed, blur=9)
    settings = Settings(binary_fields=[*"pqr"], type_fields=[*"st"], beta=1, gamma=1)
    result = cluster(table, settings, hierarchical, method=method, clusters=1)
    space, chart = result.prepared.space, result.clustering.chart()
    squares = squareform(space.paired(*np.triu_indices(30, 1)))

    def cost(a, b):
        across = squares[np.ix_(a, b)]
        apart = across.mean() - (squares[np.ix_(a, a)].mean() + squares[np.ix_(b, b)].mean()) / 2
        ward = 2 * len(a) * len(b) / (len(a) + len(b)) * apart
        return np.sqrt(
            [ward, np.sqrt(across).mean() ** 2, across.max(), across.min(), apart][method]
        )

    live = {node: np.flatnonzero(squares[row] == 0) for node, row in enumerate(chart["leaves"])}
    for node, (left, right, height, _) in enumerate(chart["tree"], start=len(live)):
        assert height == pytest.approx(cost(live[left], live[right]))
        assert height == pytest.approx(min(cost(*pair) for pair in combinations(live.values(), 2)))
        live[node] = np.append(live.pop(left), live.pop(right))


def test_diana_matches_r():
    numeric = tree_of(R_TABLE, Settings(["x", "y"], scaling=UNSCALED), DIANA)
    assert cophenet(numeric) == pytest.approx(R["diana_numeric"])
    outcome = run("hierarchical", R_TABLE, **ROLES, METHOD=DIANA, DISTANCE=GOWER, CLUSTERS=6)
    assert same_partition(outcome.labels, fcluster(linkage(R["diana_gower"]), 6, "maxclust"))
    assert cophenet(tree_of(R_TABLE, Settings(**SETTINGS, distance=GOWER), DIANA)) == pytest.approx(
        R["diana_gower"]
    )


def test_gower_matches_r():
    assert distances_of(R_TABLE, Settings(**SETTINGS, distance=GOWER)) == pytest.approx(R["gower"])
    weighted = Settings(**SETTINGS, distance=GOWER, field_weights={"x": 2, "p": 3, "s": 0.5})
    assert distances_of(R_TABLE, weighted) == pytest.approx(R["weighted_gower"])


@pytest.mark.parametrize(
    ("distance", "metric", "options"),
    [
        (1, "cityblock", {}),
        (2, "chebyshev", {}),
        (3, "minkowski", {"p": 3}),
        (4, "mahalanobis", {}),
        (5, "canberra", {}),
        (6, "euclidean", {"w": [0.5, 0.5]}),
    ],
)
def test_other_distances_match_scipy(distance, metric, options):
    table = mixed(120, blur=4)
    categories = squareform(dissimilarity(table.assign(x=0, y=0), table.assign(x=0, y=0), 9, 14))
    expected = np.sqrt(pdist(table[["x", "y"]], metric, **options) ** 2 + categories)
    settings = Settings(**SETTINGS, scaling=UNSCALED, beta=9, gamma=14, distance=distance)
    assert distances_of(table, settings) == pytest.approx(expected)
    for method in (1, 3):
        outcome = run("hierarchical", table, **ROLES, **WEIGHTS, METHOD=method, DISTANCE=distance)
        assert same_partition(
            outcome.labels, fcluster(linkage(expected, LINKAGES[method]), 5, "maxclust")
        )


@pytest.mark.parametrize("method", [0, 4, 5])
@pytest.mark.parametrize(
    "option", [{"DISTANCE": 1}, {"DISTANCE": GOWER}, {"BINARY_COEFFICIENT": 4}]
)
def test_averaging_linkages_refuse_a_distance_that_is_not_euclidean(method, option):
    refused(list(option), "hierarchical", mixed(), **ROLES, METHOD=method, **option)


def test_the_memory_limit_applies_only_where_the_matrix_is_needed():
    options = {**ROLES, "MEMORY_LIMIT": 0.001}
    refused(
        ["900", "0.00302 GB", "0.001 GB", "K-prototypes"],
        "hierarchical",
        mixed(900),
        **options,
        METHOD=1,
    )
    for method in (0, 3, 4, 5):
        assert run("hierarchical", mixed(900), **options, METHOD=method)["CLUSTER_COUNT"] == 5


def test_bad_cuts():
    refused(["CUTS", "500", "90"], "hierarchical", mixed(), **ROLES, CUTS="2,500")
    refused(["CUTS", "2.5"], "hierarchical", mixed(), **ROLES, CUTS="2.5")


def test_a_float32_matrix_gives_the_same_cut():
    table = mixed(600, blur=5)
    roomy, tight = (
        run("hierarchical", table, **ROLES, METHOD=2, MEMORY_LIMIT=size) for size in (1, 0.002)
    )
    assert (roomy.labels == tight.labels).all()
