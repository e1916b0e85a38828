"""What people call a layer's features."""

from __future__ import annotations

import re
from collections.abc import Sequence

from qgis.core import QgsFeatureRequest

from ..algorithms.progress import SILENT
from .source import Source

_NAME_LIKE = re.compile("name|title|label|nom|名", re.IGNORECASE)


def feature_names(source: Source, ids: list[int], used: Sequence[str]) -> dict[int, str]:
    """From the likeliest field that is not among those `used`; else the feature's id."""
    texts = [f.name() for f in source.fields if not f.isNumeric() and f.name() not in used]
    field = next(filter(_NAME_LIKE.search, texts), next(iter(texts), None))
    names = {id_: f"#{id_}" for id_ in ids}
    if field is not None:
        for batch in source.batches(QgsFeatureRequest().setFilterFids(ids), SILENT):
            names.update(
                {f.id(): f[field][:80] for f in batch if isinstance(f[field], str) and f[field]}
            )
    return names
