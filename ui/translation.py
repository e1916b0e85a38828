"""The user's language. English texts are the keys of resources/i18n/<language>.json."""

from __future__ import annotations

import json
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from qgis.core import QgsApplication, QgsSettings
from qgis.PyQt.QtCore import QLocale

if TYPE_CHECKING:
    from ..algorithms.messages import Message

_CATALOGUES = Path(__file__).parent.parent / "resources" / "i18n"


@lru_cache
def language() -> str:
    """QGIS's language if the plugin has it, else English. QGIS changes it only on a restart."""
    settings = QgsSettings()
    overridden = settings.value("locale/overrideFlag", False, type=bool)
    chosen = overridden and settings.value("locale/userLocale", "", type=str)
    # The application knows of --lang, but under qgis_process or in a script it may know nothing.
    in_use = (
        isinstance(application := QgsApplication.instance(), QgsApplication)
        and application.translation()
    )
    name = in_use or chosen or QLocale.system().name()
    locale = QLocale(name)
    simplified = locale.script() == QLocale.Script.SimplifiedHanScript
    return "zh_CN" if locale.language() == QLocale.Language.Chinese and simplified else "en"


@lru_cache
def _catalogue(name: str) -> dict[str, str]:
    return {} if name == "en" else json.loads((_CATALOGUES / f"{name}.json").read_bytes())


def tr(text: str) -> str:
    return _catalogue(language()).get(text, text)


def translated(message: Message) -> str:
    return tr(message.template).format(**message.values)
