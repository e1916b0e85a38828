"""Values as people have them give the clean table's result."""

import contextlib

import numpy as np
import pandas as pd
import pytest
from attrcluster.algorithms import InputError
from attrcluster.algorithms.progress import SILENT
from attrcluster.algorithms.table.cells import Cells
from attrcluster.algorithms.table.numbers import both_readings
from hypothesis import given, settings
from hypothesis import strategies as st
from qgis.PyQt.QtCore import QDate
from support import MIN_MAX, ROLES, UNSCALED, Z_SCORE, mixed, refused, run, same_partition, table_of

MEDIAN = 1


def numbers_read(cells, **options):
    """What a numeric field's cells are taken for; None for a gap."""
    table = {"v": cells, "other": np.arange(len(cells))}
    table = run("prepare", table, NUMERIC_FIELDS=["v", "other"], SCALING=UNSCALED, **options).table
    return [None if filled else value for value, filled in zip(table.p_v, table.n_filled)]


def flags_read(cells, **options):
    table = {"v": cells, "other": np.arange(len(cells))}
    outcome = run("prepare", table, BINARY_FIELDS=["v"], NUMERIC_FIELDS=["other"], **options)
    return [None if n else v for v, n in zip(outcome.table.p_v, outcome.table.n_filled)], outcome


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ([" 12.5", "1e3", "-4 ", "+.5"], [12.5, 1000, -4, 0.5]),
        (["12.345", "1.234"], [12.345, 1.234]),
        (["12,5", "1,234"], [12.5, 1.234]),
        (["0,123", "1,234"], [0.123, 1.234]),
        (["1,234.5", "1,234", "12,34,567"], [1234.5, 1234, 1234567]),
        (["1.234,5", "1.234"], [1234.5, 1234]),
        (["1.234.567", "1.234"], [1234567, 1234]),
        (["1 234", "12\u00a0345,5", "1\u202f000", "1'500"], [1234, 12345.5, 1000, 1500]),
        (["12%", "7.5 %", "3"], [12, 7.5, 3]),
        (["$1,200.50", "-$3", "4 €"], [1200.5, -3, 4]),
        (["(4.5)", "7-", "(1,200.5)"], [-4.5, -7, -1200.5]),
        (["03/01/1970", "31/01/1970"], [2, 30]),
        (["1/3/1970", "1/31/1970"], [2, 30]),
        (["03.01.1970", "4 Jan 1970"], [2, 3]),
        (["1970年1月3日", "1970-01-04"], [2, 3]),
        (["−5", "１２．５", "'7"], [-5, 12.5, 7]),
        (["1", "NA", "N/A", "null", "-", "..", "#DIV/0!", "", " ", None, "2"], [1, *[None] * 9, 2]),
        ([1.0, float("nan"), float("inf"), -float("inf"), None, 2.0], [1, *[None] * 4, 2]),
        (["1,5", "inf", "-Infinity", "2"], [1.5, None, None, 2]),
        ([QDate(1970, 1, 3), None, QDate(2000, 3, 1)], [2, None, 11017]),
        (["1970-01-03", "2000/3/1", "1970-01-01T12:00:00"], [2, 11017, 0.5]),
    ],
)
def test_numbers(cells, expected):
    assert numbers_read(cells) == expected


def test_numbers_that_read_two_ways_need_the_separator():
    table = {"v": ["1,234", "5,678", "12"]}
    refused(["“v”", "1,234", "DECIMAL_SEPARATOR"], "prepare", table, NUMERIC_FIELDS=["v"])
    assert numbers_read(table["v"], DECIMAL_SEPARATOR=1) == [1234, 5678, 12]
    assert numbers_read(table["v"], DECIMAL_SEPARATOR=2) == [1.234, 5.678, 12]
    assert numbers_read(["1.5", "2.25"], DECIMAL_SEPARATOR=2) == [1.5, 2.25]


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        (["1", "(D)", "2"], ["(D)", "NODATA"]),
        (["1_000", "2"], ["1_000", "NODATA"]),
        (["(1)", "3"], ["(1)", "NODATA"]),
        (["1 2", "3"], ["1 2"]),
        (["01/02/2024", "03/04/2024"], ["01/02/2024", "2024-01-31"]),
        (["1.5", "2,5"], ["1.5", "2,5"]),
        (["12%", "0.13"], ["12%", "0.13"]),
    ],
)
def test_unreadable_numbers_are_named(cells, words):
    refused(["“v”", *words], "prepare", {"v": cells}, NUMERIC_FIELDS=["v"])


@pytest.mark.parametrize("nodata", ["(d); -1", "(D),-1.0", ["(D)", -1]])
def test_the_users_nodata(nodata):
    assert numbers_read(["1", "(D)", "-1", "2"], NODATA=nodata) == [1, None, None, 2]


@pytest.mark.parametrize("code", [-999.0, -9999.0, -3.4e38, float(np.finfo(np.float32).min)])
def test_a_well_known_code_far_from_the_rest_is_a_gap(code):
    cells = [20_000.0, 90_000.0, code, 45_000.0]
    assert numbers_read(cells) == [20_000, 90_000, None, 45_000]
    assert run("prepare", {"v": cells}, NUMERIC_FIELDS=["v"]).warned("“v”", "DETECT_NODATA")
    assert numbers_read(cells, DETECT_NODATA=False)[2] < 0


@pytest.mark.parametrize(
    "cells", [[-1500, -999, 40, 900], [-999, -950, -20, -500], [1, 2, 3, 70_000]]
)
def test_other_extreme_values_are_data(cells):
    assert numbers_read(cells) == cells


@pytest.mark.parametrize(
    "change",
    [
        lambda v: v * 1e307,
        lambda v: v * 1e-300,
        lambda v: 1e9 + v / 1e3,
        lambda v: v - 1e4,
        np.round,
    ],
    ids=["huge", "tiny", "offset", "negative", "whole"],
)
@pytest.mark.parametrize("scaling", range(8))
def test_awkward_magnitudes(change, scaling):
    table = mixed()
    table[["x", "y"]] = change(table[["x", "y"]] * 0.9)
    outcome = run(
        "kmeans", table, NUMERIC_FIELDS=["x", "y"], CLUSTERS=3, SCALING=scaling, CENTERS="memory:"
    )
    if scaling != 6:  # ranks close the gaps between groups
        assert same_partition(outcome.labels, table.group)
    assert np.isfinite(outcome.table.clust_dist).all()
    assert np.isfinite(table_of(outcome["CENTERS"]).x).all()


def test_thousands_dots_beside_decimal_commas_are_pointed_out():
    table = {"rate": ["1,5", "2,25"], "people": ["950", "1.749"], "share": ["0.125", "1.749"]}
    log = run("prepare", table, NUMERIC_FIELDS=list(table)).log
    assert len(log.warnings) == 1 and "“people”" in log.warnings[0]


def test_field_names_match_whatever_their_case_and_padding():
    outcome = run("kmeans", {"INCOME ": [1, 2, 9]}, NUMERIC_FIELDS=["income"], CLUSTERS=2)
    assert outcome.labels.tolist() == [1, 1, 2]


def test_fine_structure_survives_beside_a_vast_gap():
    group = np.arange(80) % 4
    x = 1e9 * (group // 2) + 10 * (group % 2) + np.random.default_rng(0).random(80)
    outcome = run("kmeans", {"x": x}, NUMERIC_FIELDS=["x"], CLUSTERS=4, SCALING=UNSCALED)
    assert same_partition(outcome.labels, group)


@pytest.mark.parametrize(
    ("yes", "no"),
    [
        (True, False),
        (1, 0),
        (1.0, 0.0),
        ("1.0", "0,0"),
        (" YES", "no "),
        ("Y", "n"),
        ("T", "F"),
        ("true", "FALSE"),
        ("是", "否"),
        ("有", "无"),
    ],
)
def test_flags(yes, no):
    assert flags_read([yes, no, None, no])[0] == [1, 0, None, 0]


def test_flags_in_several_spellings_with_gaps():
    assert flags_read(["yes", "Y", "no", "0", "NA", "", "1"])[0] == [1, 1, 0, 0, None, None, 1]
    assert flags_read([1, 0, -9999, 1])[0] == [1, 0, None, 1]


@pytest.mark.parametrize(
    "cells", [[1, None, None, 1], ["X", "", None, "x"], ["yes", " ", "", "yes"]]
)
def test_a_tick_box(cells):
    flags, outcome = flags_read(cells)
    assert flags == [1, 0, 0, 1]
    assert outcome.logged("“v”", "blank counts as absent")


@pytest.mark.parametrize("pair", [("M", "F"), (1, 2), ("X", "Y"), ("N", "S")])
def test_two_other_values_make_a_type_field(pair):
    table = mixed(blur=6).assign(v=lambda t: np.array(pair)[t.p])
    as_binary = run("kprototypes", table, NUMERIC_FIELDS=["x"], BINARY_FIELDS=["q", "v"])
    as_type = run(
        "kprototypes", table, NUMERIC_FIELDS=["x"], BINARY_FIELDS=["q"], TYPE_FIELDS=["v"]
    )
    assert as_binary.table.equals(as_type.table)
    assert as_binary.logged("“v”", "type field")


def test_three_values_are_not_binary():
    refused(
        ["“v”", "maybe", "TYPE_FIELDS"],
        "prepare",
        {"v": ["yes", "no", "maybe"]},
        BINARY_FIELDS=["v"],
    )


def test_rows_with_nothing_present_are_alike():
    table = {"p": [0, 0, 1, 1], "q": [0, 0, 1, 1]}
    assert run("kprototypes", table, BINARY_FIELDS=["p", "q"], CLUSTERS=2)["COST"] == 0


def test_spellings_of_one_category():
    cells = ["Plain", "plain ", "PLAIN", "Plain", "c\u00f4te", "co\u0302te", "NA", "", None]
    outcome = run("prepare", {"v": cells, "x": range(9)}, TYPE_FIELDS=["v"], NUMERIC_FIELDS=["x"])
    assert outcome.table.p_v[:7].tolist() == ["Plain"] * 4 + ["c\u00f4te"] * 2 + ["NA"]
    assert outcome.table.n_filled.tolist() == [0] * 7 + [1, 1]
    assert outcome.logged("“v”", "one category")
    assert outcome.logged("Gaps per field: v 2")


def test_long_codes_stay_apart():
    table = {"v": [2**60, 2**60 + 1, 2**60, 2**60 + 1]}
    assert run("kprototypes", table, TYPE_FIELDS=["v"], CLUSTERS=2).labels.tolist() == [1, 2, 1, 2]


def test_an_id_as_a_type_field_is_a_warning():
    table = mixed().assign(code=[f"n{number}" for number in range(90)])
    outcome = run("kprototypes", table, NUMERIC_FIELDS=["x", "y"], TYPE_FIELDS=["code"], CLUSTERS=3)
    assert outcome.warned("“code”", "90")
    assert same_partition(outcome.labels, table.group)


def test_a_gap_in_every_row():
    table = mixed().astype(object)
    for row in range(len(table)):
        table.iloc[row, row % 7] = None
    assert same_partition(run("kprototypes", table, **ROLES, CLUSTERS=3).labels, table.group)


def test_a_feature_with_under_half_of_its_values_gets_null():
    table = mixed().astype(object)
    table.iloc[5, :4] = None
    table.iloc[6, :3] = None
    outcome = run("kprototypes", table, **ROLES, CLUSTERS=3)
    assert np.flatnonzero(outcome.labels == 0).tolist() == [5]
    assert outcome.table.clust_dist.isna().sum() == 1
    assert outcome.warned("1 features", "half")


@pytest.mark.parametrize("scaling", [MIN_MAX, Z_SCORE])
def test_empty_and_constant_fields_are_left_out(scaling):
    table = mixed(blur=5).assign(none=None, same=4.0, all_yes=1, one_kind="a")
    options = {"BETA": 1, "GAMMA": 1, "SCALING": scaling}
    outcome = run(
        "kprototypes",
        table,
        **options,
        NUMERIC_FIELDS=["x", "y", "none", "same"],
        BINARY_FIELDS=["p", "q", "r", "all_yes"],
        TYPE_FIELDS=["s", "t", "one_kind"],
    )
    assert outcome.table.equals(run("kprototypes", table, **ROLES, **options).table)
    assert all(outcome.warned(name, "left out") for name in ["none", "same", "all_yes", "one_kind"])
    refused(["none", "same"], "kprototypes", table, NUMERIC_FIELDS=["none", "same"])


@given(st.floats(-1e12, 1e12), st.sampled_from(["", ",", " ", "'"]), st.booleans())
def test_any_number_survives_any_convention(number, group, comma):
    text = f"{number:,.2f}".replace(",", group)
    text = text.translate(str.maketrans(".,", ",.")) if comma else text
    assert both_readings(text)[comma] == float(f"{number:.2f}")


@settings(max_examples=300)
@given(st.lists(st.text("0123456789.,-+e%() '/:年٣²\0$_", max_size=8), min_size=1, max_size=3))
def test_any_text_is_a_number_a_gap_or_a_clear_error(texts):
    with contextlib.suppress(InputError):
        values = Cells("v", pd.Series(texts, dtype=object), (), SILENT).numbers(0)[0]
        assert len(values) == len(texts) and not np.isinf(values).any()
