"""The tables that the benchmarks run on: 37 numeric, 12 binary and 4 type fields."""

import json
import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
from attrcluster.algorithms import Settings, prepare_frame
from scipy.spatial.distance import cdist

NUMERIC, BINARY, TYPES = (
    [f"{role}{n}" for n in range(count)] for role, count in zip("nbt", (37, 12, 4))
)
ROLES = {"NUMERIC_FIELDS": NUMERIC, "BINARY_FIELDS": BINARY, "TYPE_FIELDS": TYPES}
MIN_MAX = 0


def counties(data):
    roles = json.loads((data / "us_counties.roles.json").read_text())
    address = f"{(data / 'us_counties.gpkg').resolve().as_uri()}?immutable=1"
    with closing(sqlite3.connect(address, uri=True)) as database:
        return pd.read_sql("SELECT * FROM us_counties", database).drop(columns="geom"), roles


def generated(rows=3107):
    """Overlapping groups, with correlated and skewed numbers, rare flags and a few gaps."""
    rng = np.random.default_rng(1)
    latent = rng.normal(size=(20, 8))[rng.integers(20, size=rows)] + 0.7 * rng.normal(
        size=(rows, 8)
    )

    def scores(count):
        return latent @ rng.normal(size=(8, count)) / 3 + 0.5 * rng.normal(size=(rows, count))

    numbers = scores(37)
    numbers[:, ::2] = np.exp(0.6 * numbers[:, ::2])
    numbers[rng.random(numbers.shape) < 0.02] = np.nan
    types = [scores(levels).argmax(axis=1) for levels in (9, 6, 5, 9)]
    return pd.DataFrame(
        np.column_stack([numbers, scores(12) > 1.4, *types]), columns=NUMERIC + BINARY + TYPES
    )


def table(data, rows, gaps=False):
    """Rows of the counties, or of the generated table; past their number, redrawn with noise."""
    if data is None:
        base = generated()
    else:
        frame, roles = counties(data)
        base = frame[roles["numeric"] + roles["binary"] + roles["nominal"]]
        base = base.set_axis(NUMERIC + BINARY + TYPES, axis=1)
    base = base.assign(**{name: pd.factorize(base[name].fillna(0))[0] for name in TYPES})
    base = base if gaps else base.fillna(base.median())
    rng = np.random.default_rng(rows)
    drawn = rng.choice(len(base), rows, replace=rows > len(base))
    columns = {name: base[name].to_numpy()[drawn] for name in base}
    for name in NUMERIC if rows > len(base) else []:
        columns[name] = columns[name] + rng.normal(scale=0.25 * base[name].std(), size=rows)
    return pd.DataFrame(columns, copy=False)


def rough_classes(frame):
    """Nine classes from the thirds of the first two fields."""
    first, second = (frame.iloc[:, n].rank(pct=True).fillna(0.5) * 2.999 // 1 for n in (0, 1))
    return (1 + 3 * first + second).astype(int)


def settings(mixed):
    """The published ones."""
    return Settings(NUMERIC, *([BINARY, TYPES] if mixed else []), scaling=MIN_MAX, beta=1, gamma=1)


def space_of(data, rows, mixed):
    return prepare_frame(table(data, rows), settings(mixed)).space


def fresh(space):
    """Without whatever an earlier run has cached."""
    return space.holding(space.values)


def scipy_matrix(space, distance=cdist):
    """The mixed distances as a peer must get them: square, or condensed with `pdist`."""

    def term(values, metric):
        return distance(values, values, metric) if distance is cdist else distance(values, metric)

    numbers, flags, types = space.values
    total = term(numbers, "sqeuclidean")
    for values, metric in ((flags, "jaccard"), (types, "hamming")):
        part = term(values, metric)
        part *= np.sqrt(values.shape[1])
        total += part
    return np.sqrt(total, out=total)
