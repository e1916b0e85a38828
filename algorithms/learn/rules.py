"""A shallow decision tree, as rules in the fields' own units."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from ..arrays import Array
from ..messages import Message
from ..table.choice import Role
from ..table.table import Table
from .design import Design


@dataclass(frozen=True)
class Rule:
    conditions: list[Message]
    cluster: int
    features: int
    precision: float
    """The share of those features that are in the cluster."""


def rules_for(table: Table, design: Design, classes: Array, depth: int, seed: int) -> list[Rule]:
    """`table`, `design` and `classes` have the same rows."""
    leaf = max(1, len(classes) // 200)
    model = DecisionTreeClassifier(max_depth=depth, min_samples_leaf=leaf, random_state=seed)
    tree = model.fit(design.matrix, classes).tree_

    def verdicts(node: int) -> set[int]:
        if tree.feature[node] < 0:
            return {int(tree.value[node].argmax())}
        return verdicts(tree.children_left[node]) | verdicts(tree.children_right[node])

    def walk(node: int, rows: Array, conditions: dict[Any, Message]) -> Iterator[Rule]:
        if len(verdicts(node)) == 1:  # a split that changes no answer is left out
            (cluster,) = verdicts(node)
            yield Rule(
                list(conditions.values()),
                cluster,
                len(rows),
                float((classes[rows] == cluster).mean()),
            )
            return
        column = tree.feature[node]
        above = design.matrix[rows, column] > tree.threshold[node]
        sides = _conditions(table, design.fields[column], design.codes[column], rows, above)
        for side, child in enumerate([tree.children_left[node], tree.children_right[node]]):
            # A later bound on the same side of a field is the tighter one.
            yield from walk(child, rows[above == side], {**conditions, (column, side): sides[side]})

    return sorted(
        walk(0, np.arange(len(classes)), {}), key=lambda rule: (rule.cluster, -rule.features)
    )


def _conditions(
    table: Table, name: str, code: int, rows: Array, above: Array
) -> tuple[Message, Message]:
    field, values = table.fields[name], table.columns[name][rows]
    if field.role == Role.BINARY:
        return Message("not {field}", field=name), Message("{field}", field=name)
    if field.role == Role.TYPE:
        known = {"field": name, "value": field.show(np.array([code]))[0]}
        return Message("{field} is not {value}", **known), Message("{field} is {value}", **known)
    low, high = values[~above].max(), values[above].min()
    (shown,) = field.show(np.array([low]))
    if field.role != Role.ORDINAL and not isinstance(shown, str):
        roundings = (float(f"{low / 2 + high / 2:.{digits}g}") for digits in range(1, 16))
        shown = next((value for value in roundings if low <= value < high), low)
    known = {"field": name, "value": shown if isinstance(shown, str) else f"{shown:.15g}"}
    return Message("{field} ≤ {value}", **known), Message("{field} > {value}", **known)
