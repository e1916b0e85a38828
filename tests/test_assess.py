"""Choosing, judging and explaining clusters, against scikit-learn and SciPy."""

import sys

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.stats.contingency import association
from sklearn import metrics
from support import (
    NUMERIC,
    ROLES,
    UNSCALED,
    dissimilarity,
    mixed,
    refused,
    run,
    same_partition,
    table_of,
)

WEIGHTS = {"SCALING": UNSCALED, "BETA": 9, "GAMMA": 14}


def test_indices_match_scikit_learn_with_noise_and_null_left_out():
    table = mixed(1500, blur=5)
    table["zone"] = (table.group * 10).astype(object)
    table.loc[:4, "zone"], table.loc[5:6, "zone"], table.loc[7, "zone"] = -1, None, 99
    kept = table[7:]
    points, labels = kept[["x", "y"]], kept.zone.astype(int)
    outcome = run("evaluate", table, **NUMERIC, SCALING=UNSCALED, CLUSTER_FIELD="zone")
    assert outcome["SILHOUETTE"] == pytest.approx(
        metrics.silhouette_score(points, labels), abs=1e-6
    )
    assert outcome["CALINSKI_HARABASZ"] == pytest.approx(
        metrics.calinski_harabasz_score(points, labels), rel=1e-5
    )
    assert outcome["DAVIES_BOULDIN"] == pytest.approx(
        metrics.davies_bouldin_score(points, labels), rel=1e-4
    )
    assert (outcome["CLUSTER_COUNT"], outcome["NOISE_COUNT"]) == (4, 5)
    assert outcome.table.clust_sil[:7].isna().all()

    distances = np.sqrt(dissimilarity(kept, kept, 9, 14))
    outcome = run("evaluate", table, **ROLES, **WEIGHTS, CLUSTER_FIELD="zone")
    oracle = metrics.silhouette_samples(distances, labels, metric="precomputed")
    assert outcome.table.clust_sil[7:].tolist() == pytest.approx(oracle, abs=1e-5)
    neighbour = labels.iloc[distances.argsort()[:, 1]].to_numpy()
    assert outcome["IN_GROUP"] == pytest.approx((labels == neighbour).groupby(labels).mean().mean())


def test_agreement_with_a_reference():
    table = mixed(300, blur=6)
    outcome = run("evaluate", table, **NUMERIC, CLUSTER_FIELD="s", REFERENCE_FIELD="group")
    assert outcome["ARI"] == pytest.approx(metrics.adjusted_rand_score(table.s, table.group))
    assert outcome["NMI"] == pytest.approx(
        metrics.normalized_mutual_info_score(table.s, table.group)
    )
    assert outcome["ACCURACY"] == pytest.approx(
        (table.s.map({"plain": 0, "hill": 1, "coast": 2}) == table.group).mean()
    )


def test_evaluate_refuses_what_it_cannot_judge():
    refused(
        ["“one”", "1 clusters"], "evaluate", mixed().assign(one=3), **NUMERIC, CLUSTER_FIELD="one"
    )
    refused(["“s”"], "evaluate", mixed(), **ROLES, CLUSTER_FIELD="s")
    refused(["CLUSTER_FIELD", "“cluster”"], "evaluate", mixed(), **ROLES)


@pytest.mark.parametrize(("method", "tool"), enumerate(["kprototypes", "kmedoids", "hierarchical"]))
def test_choosek_and_zero_clusters_find_the_planted_number(method, tool):
    table = mixed(200)
    outcome = run("choosek", table, **ROLES, METHOD=method, MAX_CLUSTERS=6)
    indices = outcome.table.set_index("k")
    assert outcome["BEST_K"] == 3 and list(indices.index) == [2, 3, 4, 5, 6]
    assert indices.stability[3] == 1 and indices.cost.is_monotonic_decreasing
    assert outcome.logged("Runners-up") and not outcome.log.warnings
    four = run(tool, table, **ROLES, CLUSTERS=4)
    assert indices.silhouette[4] == pytest.approx(
        run("evaluate", four.layer, **ROLES)["SILHOUETTE"], abs=1e-6
    )
    assert same_partition(run(tool, table, **ROLES, CLUSTERS=0).labels, table.group)


@pytest.mark.parametrize("draw", ["normal", "uniform"])
def test_choosek_says_when_there_are_no_clusters(draw):
    table = dict(zip("xy", getattr(np.random.default_rng(0), draw)(size=(2, 500))))
    assert run("choosek", table, **NUMERIC, MAX_CLUSTERS=8).warned("no clear clusters")


def test_choosek_within_the_distinct_rows():
    assert run("choosek", mixed(), TYPE_FIELDS=["s"]).table.k.tolist() == [2, 3]
    refused(["4", "3 distinct"], "choosek", mixed(), TYPE_FIELDS=["s"], MIN_CLUSTERS=4)
    refused(["MIN_CLUSTERS", "MAX_CLUSTERS"], "choosek", mixed(), **ROLES, MIN_CLUSTERS=20)


def test_a_sweep_solved_by_hand():
    # The seventh feature is nearer to the first three by its number, but has the others' type.
    table = {"x": [0, 0, 0, 10, 10, 10, 4], "s": [*"aaabbbb"]}
    outcome = run(
        "weightsweep",
        table,
        NUMERIC_FIELDS=["x"],
        TYPE_FIELDS=["s"],
        SCALING=UNSCALED,
        CLUSTERS=2,
        GAMMA=50,
        STEPS=5,
        TABLE="memory:",
    )
    grid = table_of(outcome["TABLE"])
    assert grid.gamma.tolist() == [0, 25, 50, 75, 100]
    assert grid.features.tolist() == [1, 0, 0, 0, 0]
    assert grid.clusters.tolist() == [2, 0, 0, 0, 0]
    assert outcome.table.clust_stab.tolist() == [1] * 6 + [0.8]


def test_a_sweep_over_both_weights():
    outcome = run(
        "weightsweep",
        mixed(blur=6),
        BINARY_FIELDS=[*"pqr"],
        TYPE_FIELDS=[*"st"],
        STEPS=3,
        TABLE="memory:",
    )
    grid = table_of(outcome["TABLE"])
    assert len(grid) == 9 and pd.isna(grid.features[0]) and grid.features[4] == 0
    refused(["BINARY_FIELDS"], "weightsweep", mixed(), **NUMERIC)


def test_the_filters_match_scipy():
    table = mixed(200, blur=6)
    ranking = run("explain", table, **ROLES, CLUSTER_FIELD="group", SELECT=False).table.set_index(
        "field"
    )
    assert ranking.effect.is_monotonic_decreasing
    anova = stats.f_oneway(*(part for _, part in table.x.groupby(table.group)))
    assert ranking.loc["x", ["statistic", "p_value"]].tolist() == pytest.approx(list(anova))
    for name in "ps":
        counts = pd.crosstab(table.group, table[name]).to_numpy()
        assert ranking.statistic[name] == pytest.approx(stats.chi2_contingency(counts)[0])
        assert ranking.effect[name] == pytest.approx(association(counts))
    two = run("explain", table, **NUMERIC, CLUSTER_FIELD="p", SELECT=False).table.set_index("field")
    t_test = stats.ttest_ind(table.x[table.p == 0], table.x[table.p == 1])
    assert two.loc["x", ["test", "statistic"]].tolist() == [
        "t-test",
        pytest.approx(t_test.statistic),
    ]


def test_forests_find_the_fields_that_matter_and_rules_state_them():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.random((300, 5)), columns=[*"abcde"]).assign(
        a=rng.integers(10, size=300) * 100
    )
    table["s"], table["t"] = rng.choice([*"uvw"], 300), rng.choice([*"klmnopqr"], 300)
    table["cluster"] = np.where(table.a > 450, 1, np.where(table.s == "v", 2, 3))
    outcome = run("explain", table, NUMERIC_FIELDS=[*"abcde"], TYPE_FIELDS=[*"st"])
    importance = outcome.table.set_index("field").importance
    assert importance[["a", "s"]].min() > 0.1 and importance.drop(["a", "s"]).abs().max() < 0.02
    assert outcome["SELECTED_FIELDS"] == "a;s"
    assert [line.partition(" (")[0] for line in outcome["RULES"].splitlines()] == [
        "Cluster 1: a > 400",
        "Cluster 2: a ≤ 400 and s is v",
        "Cluster 3: a ≤ 400 and s is not v",
    ]


def test_without_scikit_learn(monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn", None)
    outcome = run("explain", mixed(), **ROLES, CLUSTER_FIELD="group")
    assert "importance" not in outcome.table and len(outcome.table) == 7
    assert outcome.warned("pip install scikit-learn")
    refused(["scikit-learn"], "classify", mixed(), **ROLES, CLASS_FIELD="group")


def test_field_similarities():
    table = mixed(200, blur=5).assign(z=lambda t: 3 - 2 * t.x)
    roles = {**ROLES, "NUMERIC_FIELDS": [*"xyz"]}
    ours = run("fieldclusters", table, **roles).table.set_index("field")
    assert ours.loc[[*"xyzp"], [*"xyzp"]].to_numpy() == pytest.approx(
        table[[*"xyzp"]].corr().to_numpy()
    )
    assert ours.s["t"] == pytest.approx(association(pd.crosstab(table.s, table.t).to_numpy()))
    assert ours.s["x"] == pytest.approx(
        table.x.groupby(table.s).transform("mean").std() / table.x.std()
    )
    assert ours.cluster["x"] == ours.cluster["z"] != ours.cluster["y"]
    cosine = run("fieldclusters", table, **roles, SIMILARITY=1).table.set_index("field")
    assert cosine.x["y"] == pytest.approx(
        metrics.pairwise.cosine_similarity([table.x], [table.y])[0, 0]
    )


@pytest.mark.parametrize("method", range(4))
@pytest.mark.parametrize("names", [[7, 8, 9], ["低", "mid", "high"]])
def test_classify_labels_the_rest_and_keeps_what_is_known(method, names):
    table = mixed(200)
    truth = np.array(names, object)[table.group]
    truth[0] = names[(table.group[0] + 1) % 3]
    table["known"] = np.where(table.index < 120, truth, None)
    outcome = run("classify", table, **ROLES, CLASS_FIELD="known", METHOD=method)
    assert outcome["CLUSTER_FIELD"] == "predicted"
    assert outcome.table.predicted[0] == truth[0]
    assert (outcome.table.predicted == truth)[120:].mean() > 0.95
    assert 0.9 < outcome["ACCURACY"] < 1


@pytest.mark.parametrize("method", range(4))
def test_accuracy_is_not_measured_on_what_was_learned(method):
    table = mixed(300).assign(coin=np.random.default_rng(1).integers(2, size=300))
    assert run("classify", table, **ROLES, CLASS_FIELD="coin", METHOD=method)["ACCURACY"] < 0.6
    refused(
        ["CLASS_FIELD", "1 classes"], "classify", table.assign(coin=1), **ROLES, CLASS_FIELD="coin"
    )
