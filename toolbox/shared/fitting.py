"""The parameters that several methods have."""

from __future__ import annotations

from qgis.core import QgsProcessingParameterDefinition as Parameter

from ..definitions import (
    integer,
    number,
    switch,
)
from ..tool import Parameters


def cluster_count() -> Parameter:
    return integer(
        "CLUSTERS",
        "Number of clusters (0: automatic)",
        "0 chooses the number from 2 to 15 that gives the best silhouette.",
        5,
        minimum=0,
    )


def seed() -> Parameter:
    return integer("SEED", "Random seed", "The same seed gives the same result.", 0, minimum=0)


def restarts() -> Parameters:
    return [
        integer(
            "STARTS", "Starts", "Tries from different seeds; the best one is kept.", 10, minimum=1
        ),
        seed(),
        integer(
            "MAX_ITERATIONS", "Maximum iterations", "Reaching it gives a warning.", 300, minimum=1
        ),
    ]


def tolerance() -> Parameter:
    return number(
        "TOLERANCE",
        "Tolerance",
        "A start ends when a step lowers its cost by less than this share.",
        1e-7,
    )


def eps() -> Parameter:
    return number(
        "EPS",
        "Neighbourhood radius, ε (empty: automatic)",
        "A distance between features' scaled fields. Empty takes the knee of the k-distance curve.",
    )


def min_points() -> Parameter:
    return integer(
        "MIN_POINTS",
        "Least number of features nearby",
        "What counts as dense: so many features close together, the feature itself included.",
        5,
        minimum=1,
    )


def min_cluster_size() -> Parameter:
    return integer(
        "MIN_CLUSTER_SIZE",
        "Smallest cluster size",
        "Smaller groups are noise. Empty takes the least number of features nearby.",
        None,
        minimum=2,
    )


def memory_limit() -> Parameter:
    return number(
        "MEMORY_LIMIT",
        "Memory limit, GB",
        "The most that the table of all distances may take: 4 bytes per pair of distinct features.",
        2,
    )


def outlier_screen() -> Parameters:
    return [
        switch(
            "SCREEN_OUTLIERS",
            "Set outliers aside",
            "Features far from their nearest neighbours take no part and get cluster -1. "
            "That distance is written to clust_out.",
        ),
        *outlier_limits(),
    ]


def outlier_limits() -> Parameters:
    return [
        integer(
            "OUTLIER_NEIGHBOURS",
            "Outliers: neighbours",
            "How many nearest features the distance is averaged over. A tight group of more "
            "than this many is never set aside.",
            5,
            minimum=1,
        ),
        number(
            "OUTLIER_THRESHOLD",
            "Outliers: threshold",
            "Robust standard deviations above the median distance. Higher sets fewer aside.",
            3,
        ),
    ]
