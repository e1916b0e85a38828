"""A random forest, grown tree by tree so that it can be cancelled and knows its bags."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier

from ..arrays import Array
from ..progress import Progress
from .design import Design

_REPEATS, _TREES_PER_REPEAT = 3, 30
_KEPT_PER_ROUND = 0.7


class Forest:
    """Breiman's (2001). Classes run from 0, with none skipped."""

    def __init__(
        self, design: Design, classes: Array, trees: int, seed: int, progress: Progress
    ) -> None:
        self.design, self.classes = design, classes

        def grow(number: int) -> tuple[DecisionTreeClassifier, Array]:
            rng = np.random.default_rng([seed, number])
            bag = np.bincount(rng.integers(len(classes), size=len(classes)), minlength=len(classes))
            tree = DecisionTreeClassifier(
                max_features="sqrt", random_state=int(rng.integers(2**31))
            )
            return tree.fit(design.matrix, classes, sample_weight=bag), np.flatnonzero(bag == 0)

        self.trees = _in_threads(grow, range(trees), progress)

    def predict(self, matrix: Array) -> Array:
        return np.argmax(sum(tree.predict_proba(matrix) for tree, _ in self.trees), axis=1)

    def accuracy(self) -> float:
        """Out of bag: each row is judged by the trees that did not see it."""
        votes = np.zeros((len(self.classes), self.classes.max() + 1))
        for tree, unseen in self.trees:
            if len(unseen):
                votes[unseen] += tree.predict_proba(self.design.matrix[unseen])
        judged = votes.any(axis=1)
        return float((votes.argmax(axis=1) == self.classes)[judged].sum() / max(judged.sum(), 1))

    def importances(self, progress: Progress) -> pd.Series:
        """The mean over trees of the rise in out-of-bag error when a field is shuffled whole."""
        owner, names = pd.factorize(self.design.fields)

        def rises(number: int) -> Array:
            (tree, unseen), rng = self.trees[number], np.random.default_rng(number)
            matrix, truth = self.design.matrix[unseen], self.classes[unseen]

            def error() -> float:
                return float((tree.predict(matrix, check_input=False) != truth).mean())

            rise = np.zeros(len(names))
            if len(unseen):
                base = error()
                for field in np.unique(owner[tree.tree_.feature[tree.tree_.feature >= 0]]):
                    own = matrix[:, owner == field]
                    matrix[:, owner == field] = own[rng.permutation(len(own))]
                    rise[field] = error() - base
                    matrix[:, owner == field] = own
            return rise

        return pd.Series(
            np.mean(_in_threads(rises, range(len(self.trees)), progress), axis=0), names
        )


def select_fields(
    design: Design, classes: Array, ranked: list[str], seed: int, progress: Progress
) -> list[str]:
    """The fewest leading fields whose error is within one standard error of the least.

    The ranking stays that of the whole forest: ranking anew in each round would overfit
    (Díaz-Uriarte and Alvarez de Andrés, 2006).
    """
    sizes = [len(ranked)]
    while sizes[-1] > 1:
        sizes.append(max(1, int(sizes[-1] * _KEPT_PER_ROUND)) if sizes[-1] > 6 else sizes[-1] - 1)
    errors = []
    for size in progress.each(sizes):
        part, inner = design.of_fields(ranked[:size]), progress.unmetered()
        forests = (
            Forest(part, classes, _TREES_PER_REPEAT, seed + n, inner) for n in range(_REPEATS)
        )
        errors.append(1 - np.mean([forest.accuracy() for forest in forests]))
    least = min(errors)
    limit = least + np.sqrt(least * (1 - least) / len(classes))
    return ranked[: min(size for size, error in zip(sizes, errors) if error <= limit)]


def _in_threads(
    function: Callable[[int], Any], numbers: Sequence[int], progress: Progress
) -> list[Any]:
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 8))
    try:
        return [job.result() for job in progress.each([pool.submit(function, n) for n in numbers])]
    finally:
        pool.shutdown(cancel_futures=True)
