"""From a DataFrame to the space that methods work in."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..arrays import Array
from ..messages import InputError
from ..progress import SILENT, Progress
from ..space.geography.outlines import Shapes
from ..space.space import Space, first_of_each, row_groups
from ..table.choice import Role
from ..table.table import Table, read_table
from .gaps import clusterable_rows, fill_gaps
from .location import located_rows, with_location
from .measure import Measure, fit_measure
from .outliers import screen_outliers
from .settings import Settings
from .shares import log_shares


@dataclass(frozen=True)
class Cleaned:
    """What does not depend on the scaling or the weights."""

    index: pd.Index
    observed: Table
    """Every row of the frame, with its gaps."""
    usable: Array
    """A mask over the frame: the rows with enough values."""
    filled: Table
    """The usable rows, without gaps."""
    locations: Array | None


@dataclass(frozen=True)
class Prepared(Cleaned):
    settings: Settings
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

    @property
    def table(self) -> Table:
        """The rows of `space`, without gaps and in the fields' own units."""
        return self.filled[self.inlier]

    @property
    def weights_used(self) -> dict[str, float]:
        return {"beta_used": self.measure.beta, "gamma_used": self.measure.gamma}

    def spread_out(self, values: Array, rows: Array) -> pd.Series:
        return spread_out(values, rows, self.index)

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


def spread_out(values: Array, rows: Array, index: pd.Index) -> pd.Series:
    """A column for a whole frame from `values` for some of its `rows`; the rest are NULL."""
    places = np.full(len(index), -1)
    places[rows] = np.arange(len(values))
    kind = {"i": "Int64", "b": "Int64", "f": float}.get(values.dtype.kind, object)
    return pd.Series(pd.array(values, dtype=kind).take(places, allow_fill=True), index=index)


def prepare_frame(
    frame: pd.DataFrame,
    settings: Settings,
    progress: Progress = SILENT,
    locations: Array | None = None,
    shapes: Shapes | None = None,
) -> Prepared:
    """Read the fields, fill the gaps, fit the dissimilarity and screen the outliers."""
    cleaned = clean_frame(frame, settings, progress.part(0, 0.6), locations, shapes)
    return prepare_cleaned(cleaned, settings, progress.part(0.6, 1))


def clean_frame(
    frame: pd.DataFrame,
    settings: Settings,
    progress: Progress,
    locations: Array | None = None,
    shapes: Shapes | None = None,
) -> Cleaned:
    if not len(frame):
        raise InputError("The input has 0 features. Check its selection and its filter.")
    observed = read_table(frame, settings, progress.part(0, 0.3)).without_constant_fields(progress)
    usable = clusterable_rows(observed, settings.missing, progress)
    if settings.location_weight or shapes is not None:
        usable &= located_rows(locations, shapes, progress)
    table = observed if usable.all() else observed[usable].without_constant_fields(progress)
    filled = fill_gaps(table, settings.missing, progress.part(0.3, 1))
    return Cleaned(frame.index, observed, usable, filled, locations)


def prepare_cleaned(cleaned: Cleaned, settings: Settings, progress: Progress) -> Prepared:
    filled, usable, locations = cleaned.filled, cleaned.usable, cleaned.locations
    measure, space = fit_measure(filled, settings, progress.part(0, 0.4))

    scores, inlier, fitted = None, np.ones(len(filled), bool), filled
    if settings.screen_outliers:
        scores, outlier = screen_outliers(
            space, settings.outlier_neighbours, settings.outlier_threshold, progress.part(0.4, 0.9)
        )
        progress.info("The outlier screen sets {count} features aside.", count=int(outlier.sum()))
        if outlier.any():  # they must not stretch the scales either
            inlier = ~outlier
            fitted = filled[inlier].without_constant_fields(progress)
            chosen = replace(settings, beta=measure.beta, gamma=measure.gamma)
            measure, space = fit_measure(fitted, chosen, progress.part(0.9, 1))
    shares = log_shares(measure, space, fitted, progress)
    if settings.location_weight and locations is not None:
        space = with_location(space, locations[usable][inlier], settings.location_weight, progress)
    return Prepared(
        cleaned.index,
        cleaned.observed,
        usable,
        filled,
        locations,
        settings,
        scores,
        inlier,
        measure,
        space,
        shares,
    )
