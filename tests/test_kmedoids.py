import kmedoids
import numpy as np
import pytest
from support import NUMERIC, ROLES, UNSCALED, dissimilarity, mixed, run, table_of

WEIGHTS = {"SCALING": UNSCALED, "BETA": 9, "GAMMA": 14}


def test_a_case_solved_by_hand():
    table = {"x": [1, 2, 2, 9, 50, 53, 54], "s": [*"aaabccc"]}
    outcome = run(
        "kmedoids", table, NUMERIC_FIELDS=["x"], CLUSTERS=2, SCALING=UNSCALED, CENTERS="memory:"
    )
    assert outcome.table.clust_med.tolist() == [0, 1, 0, 0, 0, 1, 0]
    assert outcome["COST"] == 1 + 7 + 3 + 1
    assert table_of(outcome["CENTERS"]).x.tolist() == [2, 53]


@pytest.mark.parametrize("roles", [NUMERIC, ROLES], ids=["numeric", "mixed"])
@pytest.mark.parametrize(("rows", "clusters"), [(200, 1), (300, 7), (2000, 7), (1500, 60)])
def test_the_loss_matches_fasterpam_and_no_swap_lowers_it(roles, rows, clusters):
    table = mixed(rows, blur=5)
    distances = np.sqrt(dissimilarity(table, table, *((9, 14) if roles is ROLES else (0, 0))))
    outcome = run("kmedoids", table, **roles, **WEIGHTS, CLUSTERS=clusters)
    medoids = np.flatnonzero(outcome.table.clust_med)
    assert sorted(outcome.labels[medoids]) == list(range(1, clusters + 1))
    assert outcome["COST"] == pytest.approx(distances[medoids].min(axis=0).sum())
    assert (
        outcome["COST"]
        <= 1.005 * kmedoids.fasterpam(distances, clusters, random_state=0, n_cpu=1).loss
    )
    assert outcome["COST"] == pytest.approx(kmedoids.fasterpam(distances, medoids, n_cpu=1).loss)


def test_past_the_memory_limit_it_samples():
    table = mixed(3000, blur=3)
    whole, sampled = (run("kmedoids", table, **ROLES, MEMORY_LIMIT=limit) for limit in (2, 0.001))
    assert sampled.logged("CLARA") and not whole.logged("CLARA")
    assert sampled["COST"] < 1.03 * whole["COST"]
