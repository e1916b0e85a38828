"""Saved cluster models."""

import json
from pathlib import Path

import numpy as np
import pytest
from attrcluster.algorithms import InputError
from attrcluster.algorithms.saved.format import from_json
from hypothesis import given, settings
from hypothesis import strategies as st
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

VERSION_1 = Path(__file__).parent / "formats" / "model-1.json"


def messy(rows=300, seed=0):
    table = mixed(rows, seed, blur=5).astype(object)
    table["size"] = (
        np.exp(table.x.astype(float) / 5).round(2).astype(str).str.replace(".", ",", regex=False)
    )
    table["grade"] = np.array(["low", "mid", "high"])[table.group.astype(int)]
    for place in range(0, rows, 4):
        table.iloc[place, place % 7] = None
    table.iloc[1, :7] = None
    return table


EVERY_ROLE = {
    **ROLES,
    "RATIO_FIELDS": ["size"],
    "ORDINAL_FIELDS": ["grade"],
    "ORDINAL_LEVELS": ["grade", "low;mid;high"],
}


@pytest.mark.parametrize(
    ("tool", "options"),
    [
        ("kprototypes", EVERY_ROLE),
        (
            "kprototypes",
            {
                **EVERY_ROLE,
                "SCALING": 6,
                "PCA_VARIANCE": 0.9,
                "MISSING": 1,
                "SCREEN_OUTLIERS": True,
            },
        ),
        (
            "kprototypes",
            {"BINARY_FIELDS": [*"pqr"], "TYPE_FIELDS": [*"st"], "BINARY_COEFFICIENT": 2},
        ),
        ("kprototypes", {**ROLES, "VARIANT": 1, "MISSING": 2, "FIELD_WEIGHTS": ["s", 3]}),
        ("kmeans", {**NUMERIC, "COLORS": "red;;blue"}),
        *(("kmedoids", {**EVERY_ROLE, "DISTANCE": distance}) for distance in (0, 2, 4, 5, 7)),
    ],
)
def test_a_model_repeats_its_training_labels_and_colours(tool, options, tmp_path):
    trained = run(tool, messy(), **options, MODEL=tmp_path / "m.json")
    assigned = run("assign", messy(), MODEL=tmp_path / "m.json")
    assert assigned.table.cluster.equals(trained.table.cluster)
    assert np.allclose(assigned.table.clust_dist, trained.table.clust_dist, equal_nan=True)
    looks = [
        [(c.label(), c.symbol().color().name()) for c in o.layer.renderer().categories()]
        for o in (trained, assigned)
    ]
    assert looks[0] == looks[1]


def test_another_layer_gets_the_stored_scale_and_unseen_categories_match_nothing(tmp_path):
    trained = run(
        "kprototypes",
        mixed(),
        **ROLES,
        SCALING=UNSCALED,
        BETA=9,
        GAMMA=14,
        MODEL=tmp_path / "m.json",
        CENTERS="memory:",
    )
    other = mixed(50, seed=1, blur=4).replace("hill", "tundra")
    exact = dissimilarity(other, table_of(trained["CENTERS"]), 9, 14)
    assigned = run("assign", other.rename(columns={"x": "X"}), MODEL=tmp_path / "m.json")
    assert (assigned.labels == exact.argmin(axis=1) + 1).all()
    assert assigned.table.clust_dist.tolist() == pytest.approx(np.sqrt(exact.min(axis=1)))
    assert assigned.warned("“s”", "tundra")


def test_missing_fields_and_values():
    refused(["MODEL", "“y”"], "assign", messy().drop(columns="y"), MODEL=VERSION_1)
    lone = run("assign", messy()[2:3].assign(y=None), MODEL=VERSION_1)
    assert lone.labels[0] > 0 and lone.warned("“y”", "typical")


def test_a_model_does_not_grow_with_the_rows(tmp_path):
    for rows in (100, 3000):
        run("kprototypes", mixed(rows), **ROLES, MODEL=tmp_path / f"{rows}.json")
    assert (tmp_path / "3000.json").stat().st_size < 1.1 * (tmp_path / "100.json").stat().st_size
    refused(
        ["MODEL", "LOCATION_WEIGHT"],
        "kmeans",
        mixed(),
        **NUMERIC,
        LOCATION_WEIGHT=0.5,
        MODEL=tmp_path / "m.json",
    )


def test_a_version_1_file_still_opens():
    table = messy(seed=5).drop(index=1)
    labels = run("assign", table, MODEL=VERSION_1).labels
    assert same_partition(labels, table.group)


def test_files_that_are_no_models(tmp_path):
    text = VERSION_1.read_text(encoding="utf-8")
    newer = text.replace('"version": 1', '"version": 2')
    for content, word in [
        (text[:-40], "whole"),
        ("[]", "whole"),
        ("", "whole"),
        (newer, "version 2"),
    ]:
        (tmp_path / "m.json").write_text(content, encoding="utf-8")
        refused(["MODEL", word], "assign", messy(), MODEL=tmp_path / "m.json")


@settings(max_examples=400)
@given(
    st.randoms(use_true_random=False),
    st.sampled_from([None, "x", -1, 0, 1e300, [], {}, [[1]], True]),
)
def test_any_damage_is_refused_or_harmless(rng, junk):
    node = content = json.loads(VERSION_1.read_text(encoding="utf-8"))
    while True:
        key = rng.choice(list(node) if isinstance(node, dict) else range(len(node)))
        if not (isinstance(node[key], (dict, list)) and node[key]) or rng.random() < 0.15:
            break
        node = node[key]
    node[key] = junk
    try:
        labels = from_json(json.dumps(content)).assign(messy(12)).cluster
    except InputError:
        return
    assert labels.dropna().isin([-1, 1, 2, 3]).all()
