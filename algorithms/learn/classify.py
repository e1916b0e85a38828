"""Labelling the rows without a class from those that have one."""

from __future__ import annotations

from enum import IntEnum
from typing import Any

import numpy as np
import pandas as pd
from sklearn.naive_bayes import BernoulliNB, GaussianNB
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from ..arrays import Array, chunks, sample_of_members
from ..messages import InputError
from ..prepare.prepared import Prepared
from ..progress import SILENT, Progress
from ..table.classes import read_classes
from .design import Design, design_of
from .forest import Forest

_FOLDS = 5
_MOST_CLASSES = 200
_TREES = 200


class Classifier(IntEnum):
    FOREST = 0
    TREE = 1
    BAYES = 2
    SVM = 3


_MOST_ROWS = {Classifier.SVM: 5000}  # its one fit cannot be cancelled
_MOST_ROWS_OTHERWISE = 20_000


def classify_table(
    prepared: Prepared,
    column: pd.Series,
    *,
    method: Classifier = Classifier.FOREST,
    seed: int = 0,
    progress: Progress = SILENT,
) -> tuple[pd.Series, float]:
    """`column` with its NULLs predicted where a row has enough values, and the accuracy."""
    known = read_classes(column, progress)
    codes, names = pd.factorize(known.iloc[prepared.rows])
    codes, accuracy = _classify(design_of(prepared.table, progress), codes, method, seed, progress)
    known = known.copy()
    known.iloc[prepared.rows] = names.take(codes).array
    return known, accuracy


def _classify(
    design: Design, classes: Array, method: Classifier, seed: int, progress: Progress
) -> tuple[Array, float]:
    """`classes` run from 0 with none skipped, and -1 where unknown."""
    sizes = np.bincount(classes[classes >= 0], minlength=1)
    if len(sizes) < 2 or sizes.max() < 2 or len(sizes) > _MOST_CLASSES:
        raise InputError(
            "CLASS_FIELD has {classes} classes in {count} features. Give a class to a few "
            "features each of 2 to {most} classes.",
            classes=int(np.count_nonzero(sizes)),
            count=int(sizes.sum()),
            most=_MOST_CLASSES,
        )
    rows = sample_of_members(classes, _MOST_ROWS.get(method, _MOST_ROWS_OTHERWISE))
    if len(rows) < sizes.sum():
        progress.info("It learns from a sample of {count} features.", count=len(rows))
    known, truth = design[rows], classes[rows]
    model: Any
    if method == Classifier.FOREST:
        model = Forest(known, truth, _TREES, seed, progress.part(0, 0.8))
        accuracy = model.accuracy()
        progress.info("Out-of-bag accuracy: {accuracy:.1%}.", accuracy=accuracy)
    else:
        accuracy = _cross_validate(known, truth, method, seed, progress.part(0, 0.7))
        progress.info("Cross-validated accuracy: {accuracy:.1%}.", accuracy=accuracy)
        model = _fit(known, truth, method, seed)
    result, unknown = classes.copy(), np.flatnonzero(classes < 0)
    for part in progress.part(0.8, 1).each(chunks(len(unknown), 2000)):
        result[unknown[part]] = model.predict(design.matrix[unknown[part]])
    return result, accuracy


def _cross_validate(
    design: Design, truth: Array, method: Classifier, seed: int, progress: Progress
) -> float:
    """Each class is dealt round the folds, so even a class of one feature is no obstacle."""
    dealt = np.lexsort((np.random.default_rng(seed).random(len(truth)), truth))
    fold, right = np.argsort(dealt) % _FOLDS, 0
    for held in progress.each([fold == number for number in np.unique(fold)]):
        alone = np.ptp(truth[~held]) == 0
        model = None if alone else _fit(design[~held], truth[~held], method, seed)
        right += (
            truth[held] == (model.predict(design.matrix[held]) if model else truth[~held][0])
        ).sum()
    return float(right / len(truth))


def _fit(design: Design, truth: Array, method: Classifier, seed: int) -> Any:
    if method == Classifier.BAYES:
        return _MixedBayes(design, truth)
    model = SVC() if method == Classifier.SVM else DecisionTreeClassifier(random_state=seed)
    return model.fit(design.matrix, truth)


class _MixedBayes:
    """Gaussian for the numbers, and Bernoulli for the flags and levels."""

    def __init__(self, design: Design, truth: Array) -> None:
        numeric = design.codes < 0
        models = [(GaussianNB(var_smoothing=1e-3), numeric), (BernoulliNB(), ~numeric)]
        self.parts = [
            (model.fit(design.matrix[:, columns], truth), columns)
            for model, columns in models
            if design.matrix[:, columns].std(axis=0).any()
        ]
        self.classes, counts = np.unique(truth, return_counts=True)
        self.prior = np.log(counts / len(truth))

    def predict(self, matrix: Array) -> Array:
        scores = np.tile(self.prior, (len(matrix), 1))
        for model, columns in self.parts:
            scores += model.predict_log_proba(matrix[:, columns]) - self.prior
        return self.classes[scores.argmax(axis=1)]
