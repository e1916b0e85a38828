"""What the dissimilarity is made of, for the log."""

from __future__ import annotations

import numpy as np

from ..arrays import sample_rows
from ..progress import Progress
from ..space.distances import Gower
from ..space.space import Space
from ..table.choice import Role
from ..table.scaling import swamped
from ..table.table import Table
from .balance import mean_dissimilarity
from .measure import Measure


def log_shares(
    measure: Measure, space: Space, table: Table, progress: Progress
) -> dict[Role, float]:
    """Log what the dissimilarity is made of, and return the share that each role carries."""
    rows = sample_rows(len(table), 5000)
    if crushed := [
        n for n, s in measure.scales.items() if swamped(s.apply(table.columns[n][rows]))
    ]:
        progress.warn(
            "A few extreme values swamp these fields, so that the other features look alike in "
            "them: {fields}. Use the default SCALING or ranks, or add them to RATIO_FIELDS.",
            fields=", ".join(map(str, crushed)),
        )
    if measure.projection is not None and measure.projection.axes is not None:
        fields, components = measure.projection.axes.shape
        progress.info(
            "The {fields} numeric fields enter as {components} principal components.",
            fields=fields,
            components=components,
        )
    if isinstance(space.terms[0], Gower):
        return {}
    means = np.array([mean_dissimilarity(*pair) for pair in zip(space.terms, space.values)])
    shares = dict(zip(measure.names, (means / means.sum()).tolist()))
    progress.info(
        "Share of the dissimilarity: numeric {numeric:.0%}, binary {binary:.0%} (β = {beta:g}), "
        "type {type:.0%} (γ = {gamma:g}).",
        numeric=shares.get(Role.NUMERIC, 0),
        binary=shares.get(Role.BINARY, 0),
        type=shares.get(Role.TYPE, 0),
        beta=measure.beta,
        gamma=measure.gamma,
    )
    return shares
