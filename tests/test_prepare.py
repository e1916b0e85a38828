"""Scaling, weights, gaps, outliers and principal components."""

import numpy as np
import pandas as pd
import pytest
from attrcluster.algorithms import Settings, prepare_frame
from scipy.spatial.distance import cdist
from scipy.stats import rankdata
from sklearn.decomposition import PCA
from support import (
    MIN_MAX,
    NUMERIC,
    UNSCALED,
    Z_SCORE,
    mixed,
    refused,
    run,
    same_partition,
    table_of,
)

VALUES = np.array([-20.0, 0, 0, 10, 30, 40, 100])


def scaled(values, scaling, role="NUMERIC_FIELDS", **options):
    return run(
        "prepare", {"v": values}, SCALING=scaling, **{role: ["v"]}, **options
    ).table.p_v.tolist()


@pytest.mark.parametrize(
    ("scaling", "expected"),
    enumerate(
        [
            (VALUES + 20) / 120,
            (VALUES - VALUES.mean()) / VALUES.std(),
            VALUES,
            VALUES / 1000,
            (VALUES - VALUES.mean()) / 120,
            (VALUES - 10) / 35,
            (rankdata(VALUES) - 1) / 6,
            (VALUES + 20) / 120,
        ]
    ),
)
def test_scalings(scaling, expected):
    assert scaled(VALUES, scaling) == pytest.approx(expected)


def test_robust_scaling_without_an_interquartile_range():
    values = np.array([0.0] * 8 + [5])
    assert scaled(values, 5) == pytest.approx(values / values.std())


def test_the_default_scaling_tames_an_extreme_value_and_others_warn():
    table = mixed()
    table.loc[0, "x"] = 1e5
    tamed = run("kmeans", table, **NUMERIC, CLUSTERS=3)
    assert same_partition(tamed.labels[1:], table.group[1:])
    assert not tamed.log.warnings
    for scaling in (MIN_MAX, Z_SCORE):
        assert run("kmeans", table, **NUMERIC, SCALING=scaling).warned("swamp", ": x.")


def test_ratio_fields():
    assert scaled([1, 10, 100], MIN_MAX, "RATIO_FIELDS") == pytest.approx([0, 0.5, 1])
    assert scaled([0, 4, 6], UNSCALED, RATIO_FIELDS=["v"]) == pytest.approx(np.log([2, 6, 8]))
    refused(["“v”", "-3"], "prepare", {"v": [1, -3]}, RATIO_FIELDS=["v"])


@pytest.mark.parametrize(
    "levels", [["v", "low; mid; high; top"], ["v", "low", "v", "mid", "v", "high", "v", "top"]]
)
def test_ordinal_levels(levels):
    cells = ["High", "low", "mid "]
    assert scaled(cells, UNSCALED, "ORDINAL_FIELDS", ORDINAL_LEVELS=levels) == pytest.approx(
        [2 / 3, 0, 1 / 3]
    )


def test_ordinal_numbers_and_errors():
    assert scaled(["10", "2", "500"], UNSCALED, "ORDINAL_FIELDS") == [0.5, 0, 1]
    table, role = {"v": ["low", "high"]}, {"ORDINAL_FIELDS": ["v"]}
    refused(["“v”", "low", "ORDINAL_LEVELS"], "prepare", table, **role)
    refused(
        ["“v”", "high", "ORDINAL_LEVELS"], "prepare", table, **role, ORDINAL_LEVELS=["v", "low;mid"]
    )
    refused(
        ["low", "more than once"], "prepare", table, **role, ORDINAL_LEVELS=["v", "low;high;Low"]
    )


def test_centres_show_ordinal_levels_and_original_units():
    table = {"v": ["low", "low", "high", "high", "high"], "w": [1, 3, 100, 200, 600]}
    outcome = run(
        "kmeans",
        table,
        ORDINAL_FIELDS=["v"],
        ORDINAL_LEVELS=["v", "low;high"],
        RATIO_FIELDS=["w"],
        CLUSTERS=2,
        CENTERS="memory:",
    )
    assert table_of(outcome["CENTERS"])[["v", "w"]].to_numpy().tolist() == [
        ["high", 300],
        ["low", 2],
    ]


def test_field_weights_multiply_a_fields_part():
    table = pd.DataFrame(
        {"x": [0, 1], "p": [1, 1], "q": [0, 1], "r": [1, 0], "s": [*"ab"], "t": [*"ab"]}
    )
    table.loc[2] = [0.5, 0, 0, 0, "a", "b"]
    settings = Settings(
        ["x"], [*"pqr"], [*"st"], field_weights={"x": 3, "q": 4, "s": 5}, beta=1, gamma=1
    )
    between = prepare_frame(table, settings).space.paired(np.array([0]), np.array([1]))
    assert between == pytest.approx(3 + 3**0.5 * 2 * (1 - 1 / 6) + 2**0.5 * 6 / 2)


def test_field_weights_through_the_tool():
    table = mixed(blur=6)
    weighted = run("kmeans", table, **NUMERIC, SCALING=UNSCALED, FIELD_WEIGHTS=["x", "2,25"])
    stretched = run("kmeans", table.assign(x=1.5 * table.x), **NUMERIC, SCALING=UNSCALED)
    assert weighted["COST"] == pytest.approx(stretched["COST"])
    without = run("kmeans", table, **NUMERIC, FIELD_WEIGHTS=["y", 0])
    assert without.table.equals(run("kmeans", table, NUMERIC_FIELDS=["x"]).table)
    for weights, word in [
        (["z", 1], "“z”"),
        (["x", -1], "-1"),
        (["x", "much"], "much"),
        (["x"], "“x”"),
    ]:
        refused(["FIELD_WEIGHTS", word], "kmeans", table, **NUMERIC, FIELD_WEIGHTS=weights)


def test_the_three_ways_with_gaps():
    table = {"x": [1, 2, 3, 2, 1, None, *[50] * 7], "s": [*"aaaaaa", *"bbbbbb", None]}
    roles = {"NUMERIC_FIELDS": ["x"], "TYPE_FIELDS": ["s"], "SCALING": UNSCALED}
    inferred, typical, left = (
        run("prepare", table, **roles, MISSING=way).table for way in range(3)
    )
    assert (inferred.p_x[5], inferred.p_s[12]) == (2, "b")
    assert (typical.p_x[5], typical.p_s[12]) == (50, "a")
    assert left.p_x.isna().tolist() == [row in (5, 12) for row in range(13)]
    assert inferred.filled.dropna().to_dict() == {5: "x", 12: "s"}
    assert inferred.x.isna().sum() == 1


def test_filling_from_a_pool_of_donors_even_for_a_sparse_field():
    table = mixed(20_000)
    table["rare"] = (100.0 * table.group).where(table.index % 400 == 7)
    hidden = table.assign(x=table.x.mask(table.index % 3 == 0))
    filled = prepare_frame(hidden, Settings(["x", "y", "rare"], [*"pqr"], [*"st"])).filled.columns
    assert np.abs(filled["x"] - table.x)[::3].mean() < 1.2  # the median would be off by 4
    assert (filled["rare"] == 100 * table.group).mean() > 0.97


def test_principal_components_match_scikit_learn():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(80, 6)) @ rng.normal(size=(6, 6))).add_prefix("f")
    oracle = PCA(0.9, svd_solver="full").fit_transform((table - table.mean()) / table.std(ddof=0))
    ours = run(
        "prepare", table, NUMERIC_FIELDS=list(table), SCALING=Z_SCORE, PCA_VARIANCE=0.9
    ).table
    assert np.abs(ours.filter(regex=r"^pc\d").to_numpy()) == pytest.approx(np.abs(oracle))


def test_the_outlier_screen_spares_a_small_distant_cluster():
    table = mixed(300)
    table.loc[:7, ["x", "y"]] = 40 + np.random.default_rng(0).normal(scale=0.2, size=(8, 2))
    table.loc[8:9, ["x", "y"]] = [[-5000, 7], [25, -20]]
    outcome = run("kmeans", table, **NUMERIC, CLUSTERS=4, SCALING=UNSCALED, SCREEN_OUTLIERS=True)
    assert outcome.labels[:10].tolist() == [4] * 8 + [-1, -1]
    apart = np.sort(cdist(table[["x", "y"]], table[["x", "y"]]))[:, 1:6].mean(axis=1)
    assert outcome.table.clust_out.tolist() == pytest.approx(apart)
    limit = np.median(apart) + 3 * 1.4826 * np.median(np.abs(apart - np.median(apart)))
    assert ((outcome.labels == -1) == (apart > limit)).all()


def test_outliers_do_not_stretch_the_scale():
    table = mixed()
    table.loc[0, "x"] = 1e6
    outcome = run("kmeans", table, **NUMERIC, CLUSTERS=3, SCALING=MIN_MAX, SCREEN_OUTLIERS=True)
    kept = outcome.labels > 0
    assert not kept[0]
    assert same_partition(outcome.labels[kept], table.group[kept])


def test_duplicates_make_no_outliers():
    table = {"x": [0] * 200 + list(range(1, 21)), "y": [0] * 200 + [0, 1] * 10}
    assert (
        run(
            "kmeans", table, **NUMERIC, CLUSTERS=2, SCALING=MIN_MAX, SCREEN_OUTLIERS=True
        ).labels.min()
        == 1
    )


def test_the_sampled_screen_spares_a_cluster_that_its_sample_misses():
    table = mixed(50_000)
    table.loc[:9, ["x", "y"]] = 40 + np.random.default_rng(0).normal(scale=0.05, size=(10, 2))
    table.loc[10, "x"] = -30
    prepared = prepare_frame(table, Settings(["x", "y"], scaling=UNSCALED, screen_outliers=True))
    assert prepared.inlier[:11].tolist() == [True] * 10 + [False]
