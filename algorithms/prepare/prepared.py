"""From a DataFrame to the space that methods work in."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..arrays import Array
from ..messages import InputError
from ..progress import SILENT, Progress
from ..space.space import Space, first_of_each, row_groups
from ..table.choice import Role
from ..table.table import Table, read_table
from .gaps import clusterable_rows, fill_gaps
from .measure import Measure, describe, fit_measure
from .outliers import screen_outliers
from .settings import Settings


@dataclass(frozen=True)
class Prepared:
    settings: Settings
    index: pd.Index
    observed: Table
    """Every row of the frame, with its gaps."""
    usable: Array
    """A mask over the frame: the rows with enough values."""
    filled: Table
    """The usable rows, without gaps."""
    outlier_scores: Array | None
    inlier: Array
    """A mask over the usable rows."""
    measure: Measure
    space: Space
    """The inliers."""
    shares: dict[Role, float]

    @property
    def rows(self) -> Array:
        """The frame's row number for each row of `space`."""
        return np.flatnonzero(self.usable)[self.inlier]

    def spread_out(self, values: Array, rows: Array) -> pd.Series:
        """A column for the whole frame from `values` for some of its `rows`; the rest are NULL."""
        places = np.full(len(self.index), -1)
        places[rows] = np.arange(len(values))
        nullable = pd.array(
            values, dtype={"i": "Int64", "b": "Int64", "f": float}.get(values.dtype.kind, object)
        )
        return pd.Series(nullable.take(places, allow_fill=True), index=self.index)

    def to_frame(self) -> pd.DataFrame:
        """The cleaned and scaled fields as `p_<name>`, and what was filled in each row."""
        columns = {}
        for name, field in self.filled.fields.items():
            values, scale = self.filled.columns[name], self.measure.scales.get(name)
            if field.role == Role.BINARY:
                values = values.astype(int)
            else:
                values = field.show(values) if scale is None else scale.apply(values)
            columns[f"p_{name}"] = self.spread_out(values, self.usable)
        if self.settings.pca_variance is not None and self.measure.scales:
            components = self.measure.space(self.filled, SILENT).values[0]
            for number, values in enumerate(components.T, start=1):
                columns[f"pc{number}"] = self.spread_out(values, self.usable)

        names = np.array(list(map(str, self.filled.fields)), object)
        gaps = np.column_stack([np.isnan(self.observed.columns[n]) for n in self.filled.fields])
        gaps = gaps[self.usable]
        patterns = row_groups(gaps)
        lists = [", ".join(names[row]) or None for row in gaps[first_of_each(patterns)]]
        columns["n_filled"] = self.spread_out(gaps.sum(axis=1), self.usable)
        columns["filled"] = self.spread_out(np.array(lists, object)[patterns], self.usable)
        if self.outlier_scores is not None:
            columns["clust_out"] = self.spread_out(self.outlier_scores, self.usable)
            columns["outlier"] = self.spread_out((~self.inlier).astype(int), self.usable)
        return pd.DataFrame(columns)


def prepare_frame(frame: pd.DataFrame, settings: Settings, progress: Progress = SILENT) -> Prepared:
    """Read the fields, fill the gaps, fit the dissimilarity and screen the outliers."""
    if not len(frame):
        raise InputError("The input has 0 features. Check its selection and its filter.")
    observed = read_table(frame, settings, progress.part(0, 0.2)).without_constant_fields(progress)
    usable = clusterable_rows(observed, settings.missing, progress)
    table = observed if usable.all() else observed[usable].without_constant_fields(progress)
    filled = fill_gaps(table, settings.missing, progress.part(0.2, 0.6))
    measure, space = fit_measure(filled, settings, progress.part(0.6, 0.8))

    scores, inlier, fitted = None, np.ones(len(filled), bool), filled
    if settings.screen_outliers:
        scores, outlier = screen_outliers(
            space, settings.outlier_neighbours, settings.outlier_threshold, progress.part(0.8, 0.95)
        )
        progress.info("The outlier screen sets {count} features aside.", count=int(outlier.sum()))
        if outlier.any():  # they must not stretch the scales either
            inlier = ~outlier
            fitted = filled[inlier].without_constant_fields(progress)
            chosen = replace(settings, beta=measure.beta, gamma=measure.gamma)
            measure, space = fit_measure(fitted, chosen, progress.part(0.95, 1))
    shares = describe(measure, space, fitted, progress)
    return Prepared(
        settings, frame.index, observed, usable, filled, scores, inlier, measure, space, shares
    )
