"""The parameters that say what is read, how it is cleaned, and how features are compared."""

from __future__ import annotations

from qgis.core import QgsProcessing, QgsProcessingParameterFeatureSource
from qgis.core import QgsProcessingParameterDefinition as Parameter

from ..definitions import (
    choice,
    described,
    field,
    fields,
    figure,
    number,
    per_field,
    switch,
    text,
)
from ..tool import Outputs, Parameters


def input_layer() -> Parameter:
    return described(
        QgsProcessingParameterFeatureSource("INPUT", "", [QgsProcessing.SourceType.TypeVector]),
        "Input layer",
        "Any vector layer or plain table. What its attribute table shows is what is used.",
    )


def numeric_fields() -> Parameter:
    return fields(
        "NUMERIC_FIELDS",
        "Numeric fields",
        "Amounts, rates and dates. Numbers that are stored as text are read as numbers.",
    )


def category_fields() -> Parameters:
    return [
        fields(
            "BINARY_FIELDS",
            "Binary fields (yes/no)",
            "Things that are present or absent. Sharing an absence does not make features alike.",
        ),
        fields(
            "TYPE_FIELDS", "Type fields (categories)", "Categories with no order, as text or codes."
        ),
    ]


def cluster_field() -> Parameter:
    return field("CLUSTER_FIELD", "Cluster field", "Numbers or names; -1 is noise.", "cluster")


def cleaning(scaled: bool = True) -> Parameters:
    """How the table is read and filled, and how it is scaled where that matters."""
    about_scale = ("RATIO_FIELDS", "FIELD_WEIGHTS", "SCALING", "PCA_VARIANCE")
    return [parameter for parameter in _cleaning() if scaled or parameter.name() not in about_scale]


def _cleaning() -> Parameters:
    return [
        fields(
            "ORDINAL_FIELDS",
            "Ordinal fields",
            "Ordered levels, such as low, medium, high. They count as evenly spaced numbers.",
        ),
        per_field(
            "ORDINAL_LEVELS",
            "Order of text levels",
            "A row per ordinal field that holds text, with its levels from lowest to highest: "
            "low; medium; high.",
            "Levels",
        ),
        fields(
            "RATIO_FIELDS",
            "Ratio fields (log-transformed)",
            "Numeric fields where doubling matters more than adding, such as population.",
        ),
        per_field(
            "FIELD_WEIGHTS",
            "Field weights",
            "A row per field that should count more or less than 1. A weight of 0 leaves it out.",
            "Weight",
        ),
        choice(
            "SCALING",
            "Scaling of numeric fields",
            "How fields in different units are made comparable. The default is min–max after "
            "pulling extreme values in, so that a few features cannot swamp a field.",
            [
                "Min–max",
                "Z-score",
                "None",
                "Decimal scaling",
                "Range standardisation",
                "Robust (median and IQR)",
                "Rank",
                "Min–max with extremes tamed",
            ],
            default=7,
        ),
        choice(
            "MISSING",
            "Gaps",
            "What to do about missing values. The input's own values are never changed.",
            [
                "Infer from similar features",
                "Use the median or most frequent value",
                "Leave the feature unclustered",
            ],
        ),
        text(
            "NODATA",
            "Further no-data values",
            "Numbers or words that mean a gap, separated by semicolons: -1; (D).",
        ),
        switch(
            "DETECT_NODATA",
            "Treat codes such as -9999 as gaps",
            "Applies to well-known no-data codes that lie far from a field's other values.",
            default=True,
        ),
        choice(
            "DECIMAL_SEPARATOR",
            "Decimal separator in text",
            "Needed only for a text field whose numbers all read two ways, such as 1,234.",
            ["Automatic", "Dot (1,234.5)", "Comma (1.234,5)"],
        ),
        number(
            "PCA_VARIANCE",
            "Principal components: share of variance to keep",
            "Replaces the numeric fields by the fewest principal components that carry this "
            "share, such as 0.9. Empty keeps the fields.",
            maximum=1,
        ),
    ]


def role_weights() -> Parameters:
    return [
        number(
            "BETA",
            "Weight of binary fields, β (empty: automatic)",
            "0 ignores the binary fields. Empty balances them against the others.",
        ),
        number(
            "GAMMA",
            "Weight of type fields, γ (empty: automatic)",
            "0 ignores the type fields. Empty balances them against the others.",
        ),
        choice(
            "BINARY_COEFFICIENT",
            "Likeness of binary fields",
            "Jaccard, Dice and Kulczynski ignore shared absences; the other two count them.",
            ["Jaccard", "Simple matching", "Dice", "Rogers–Tanimoto", "Kulczynski"],
        ),
    ]


def weights_used() -> Outputs:
    return [figure("BETA_USED", "β used"), figure("GAMMA_USED", "γ used")]


def distances() -> Parameters:
    return [
        choice(
            "DISTANCE",
            "Distance",
            "The distance over the numeric fields. Gower's covers all fields, and scales each "
            "by its range.",
            [
                "Euclidean",
                "Manhattan",
                "Chebyshev",
                "Minkowski",
                "Mahalanobis",
                "Canberra",
                "Mean (Euclidean per field)",
                "Gower",
            ],
        ),
        number(
            "MINKOWSKI_POWER", "Minkowski power", "Only for the Minkowski distance.", 3, minimum=1
        ),
    ]


def location_weight() -> Parameter:
    return number(
        "LOCATION_WEIGHT",
        "Weight of location",
        "The share of the dissimilarity that distance on the map carries, from 0 (fields only) "
        "to 1 (location only). It makes clusters more compact, but not contiguous.",
        0,
        maximum=1,
    )


def fields_and_dissimilarity(any_distance: bool = True) -> tuple[Parameters, Parameters]:
    """For the tools that judge clusters: the input with its fields, and the advanced part."""
    further = [
        *role_weights(),
        *(distances() if any_distance else []),
        *cleaning(),
        location_weight(),
    ]
    return [input_layer(), numeric_fields(), *category_fields()], further
