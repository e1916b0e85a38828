"""A fitted clustering that can label other tables."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..arrays import Array
from ..messages import InputError
from ..methods.clustering import NOISE, numbers_by_size
from ..pipeline import Result
from ..prepare.gaps import clusterable_rows, fill_gaps, typical_value
from ..prepare.measure import Measure, fit_measure
from ..prepare.outliers import screen_outliers
from ..prepare.prepared import spread_out
from ..prepare.settings import Settings
from ..progress import SILENT, Progress
from ..space.closest import closest_of_all
from ..table.cells import Cells
from ..table.choice import require_field
from ..table.fields import Field
from ..table.table import Table


@dataclass(frozen=True)
class Model:
    settings: Settings
    fields: list[Field]
    typical: list[float]
    """Per field, for a table that has no value of it at all."""
    measure: Measure
    prototypes: list[Array]
    """Per term, a row for each cluster. Of two equally close ones, the first wins."""
    numbers: list[int]
    """Per prototype, its cluster number."""
    colours: Sequence[str] = ()
    descriptions: Sequence[str] = ()
    """Both in the order of the cluster numbers."""

    @classmethod
    def of(cls, result: Result) -> Model:
        prepared, prototypes = result.prepared, result.clustering.prototypes
        if prototypes is None or prepared.settings.location_weight:
            raise InputError(
                "MODEL needs K-prototypes, K-means or K-medoids, with LOCATION_WEIGHT at 0."
            )
        observed, measure = prepared.observed, prepared.measure
        return cls(
            replace(prepared.settings, beta=measure.beta, gamma=measure.gamma),
            list(observed.fields.values()),
            [typical_value(observed, name) for name in observed.fields],
            measure,
            list(prototypes.values),
            numbers_by_size(result.clustering.labels).tolist(),
        )

    def assign(self, frame: pd.DataFrame, progress: Progress = SILENT) -> pd.DataFrame:
        """`cluster` and `clust_dist` for each row. Gaps are filled from `frame` itself."""
        if not len(frame):
            raise InputError("The input has 0 features. Check its selection and its filter.")
        table = self._read(frame, progress.part(0, 0.3))
        usable = clusterable_rows(table, self.settings.missing, progress)
        table = self._with_some_value(table[usable], progress)
        filled = fill_gaps(table, self.settings.missing, progress.part(0.3, 0.6))
        space = self.measure.space(filled, progress.part(0.6, 0.7))
        chosen, apart = closest_of_all(
            space, space.holding(self.prototypes), progress.part(0.7, 0.9)
        )
        numbers, distances = np.array(self.numbers)[chosen], np.sqrt(apart)
        settings = self.settings
        if settings.screen_outliers and len(space.distinct_rows(2)) > 1:
            own = fit_measure(filled, settings, progress.unmetered())[1]
            options = settings.outlier_neighbours, settings.outlier_threshold
            outlier = screen_outliers(own, *options, progress.part(0.9, 1))[1]
            numbers[outlier], distances[outlier] = NOISE, np.nan
        columns = {"cluster": numbers, "clust_dist": distances}
        return pd.DataFrame(
            {name: spread_out(v, usable, frame.index) for name, v in columns.items()}
        )

    def _read(self, frame: pd.DataFrame, progress: Progress) -> Table:
        columns = {}
        for field in progress.each(self.fields):
            require_field(field.name, list(frame.columns), "MODEL")
            cells = Cells(field.name, frame[field.name], self.settings.nodata, progress)
            columns[field.name] = field.read(cells, self.settings)
        return Table({field.name: field for field in self.fields}, columns)

    def _with_some_value(self, table: Table, progress: Progress) -> Table:
        columns = dict(table.columns)
        for name, typical in zip(table.fields, self.typical):
            if np.isnan(columns[name]).all():
                progress.warn(
                    "The field “{field}” has no values, so the model's typical one is used.",
                    field=name,
                )
                columns[name] = np.full(len(table), typical)
        return replace(table, columns=columns)
