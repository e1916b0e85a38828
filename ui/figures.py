"""Numbers as people read them."""

from __future__ import annotations

import numbers
from typing import Any

import numpy as np
import pandas as pd

from ..algorithms.assess.profile import Trait
from ..algorithms.table.choice import Role


def shown(value: Any) -> str:
    """Three digits, or whole numbers from a thousand up."""
    if pd.isna(value):
        return "–"
    if isinstance(value, numbers.Integral) or (
        isinstance(value, float) and 999.5 <= abs(value) < 1e12
    ):
        return f"{value:,.0f}"
    return f"{value:.3g}" if isinstance(value, numbers.Real) else str(value)


def shown_values(trait: Trait) -> list[str]:
    is_share = trait.role in (Role.BINARY, Role.TYPE)
    return [f"{value:.0%}" if is_share else shown(value) for value in trait.values]


def shade(strength: float) -> str:
    """From blue at -1 through white to orange at 1; black text stays legible on all."""
    full = np.array([230, 125, 50] if strength > 0 else [70, 145, 205])
    mixed = 255 + (full - 255) * min(abs(np.nan_to_num(strength)), 1)
    return "#" + bytes(mixed.round().astype(int).tolist()).hex()
