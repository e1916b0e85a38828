"""Everything that is decided before a method runs."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum

from ..messages import InputError, require_at_least
from ..space.distances import Distance
from ..space.terms import Coefficient
from ..table.choice import FieldChoice
from ..table.scaling import Scaling
from .gaps import Missing


class Variant(IntEnum):
    WEIGHTED = 0
    CLASSIC = 1


@dataclass(frozen=True)
class Settings(FieldChoice):
    """Each setting is the Processing parameter of the same name, in lower case."""

    scaling: Scaling = Scaling.TAMED
    missing: Missing = Missing.INFER
    beta: float | None = None
    gamma: float | None = None
    variant: Variant = Variant.WEIGHTED
    binary_coefficient: Coefficient = Coefficient.JACCARD
    distance: Distance = Distance.EUCLIDEAN
    minkowski_power: float = 3.0
    pca_variance: float | None = None
    location_weight: float = 0.0
    screen_outliers: bool = False
    outlier_neighbours: int = 5
    outlier_threshold: float = 3.0

    def __post_init__(self) -> None:
        require_at_least("BETA", self.beta, 0)
        require_at_least("GAMMA", self.gamma, 0)
        require_at_least("MINKOWSKI_POWER", self.minkowski_power, 1)
        require_at_least("OUTLIER_NEIGHBOURS", self.outlier_neighbours, 1)
        require_at_least("OUTLIER_THRESHOLD", self.outlier_threshold, 0)
        for name in ("scaling", "missing", "variant", "binary_coefficient", "distance"):
            options = getattr(Settings, name).__class__
            if getattr(self, name) not in list(options):
                raise InputError(
                    "{name} is {value}, but must be one of: {options}.",
                    name=name.upper(),
                    value=getattr(self, name),
                    options=", ".join(f"{option.value} ({option.name})" for option in options),
                )
        if not 0 <= self.location_weight <= 1:
            raise InputError(
                "LOCATION_WEIGHT is {value}, but must be from 0 to 1.", value=self.location_weight
            )
        if self.pca_variance is not None and not 0 < self.pca_variance <= 1:
            raise InputError(
                "PCA_VARIANCE is {value}, but must be a share above 0 and up to 1, such as 0.9.",
                value=self.pca_variance,
            )
        if self.pca_variance is not None and self.distance in (Distance.CANBERRA, Distance.GOWER):
            raise InputError(
                "The Canberra and Gower distances compare field by field, so they cannot use "
                "principal components. Empty PCA_VARIANCE, or choose another DISTANCE."
            )
