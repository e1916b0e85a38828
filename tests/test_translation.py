import json
from string import Formatter

import pytest
import texts
from attrcluster.ui import translation
from qgis.core import QgsApplication, QgsSettings
from qgis.PyQt.QtCore import QLocale
from support import NUMERIC, mixed, refused, run

CHINESE = json.loads(texts.CATALOGUE.read_bytes())


@pytest.fixture
def set_locale():
    def set_locale(name, override=True):
        QgsSettings().setValue("locale/overrideFlag", override)
        QgsSettings().setValue("locale/userLocale", name)
        QgsApplication.instance().setTranslation("")
        translation.language.cache_clear()

    yield set_locale
    set_locale("en")


def placeholders(text):
    return {(name, form) for _, name, form, _ in Formatter().parse(text) if name}


def test_every_text_is_translated_and_none_is_left_over():
    assert set(CHINESE) == set(texts.all_texts())
    for english, chinese in CHINESE.items():
        assert chinese and placeholders(chinese) == placeholders(english), english


@pytest.mark.parametrize(
    ("name", "language"),
    [("zh-Hans", "zh_CN"), ("zh_CN", "zh_CN"), ("zh-Hant", "en"), ("de", "en")],
)
def test_the_language_follows_qgis(name, language, set_locale):
    set_locale(name)
    assert translation.language() == language


def test_a_language_given_at_the_start_of_qgis_comes_first(set_locale):
    set_locale("en")
    QgsApplication.instance().setTranslation("zh-Hans")
    assert translation.language() == "zh_CN"


def test_an_unset_locale_is_the_systems(set_locale):
    set_locale(None)
    assert translation.language() == ("zh_CN" if QLocale.system().name() == "zh_CN" else "en")


def test_tools_errors_legends_and_reports_are_in_chinese(set_locale, tmp_path):
    set_locale("zh-Hans")
    for known in QgsApplication.processingRegistry().providerById("attrcluster").algorithms():
        tool = known.create()
        shown = [
            tool.displayName(),
            tool.group(),
            *(output.description() for output in tool.outputDefinitions()),
        ]
        for parameter in tool.parameterDefinitions():
            shown += [
                parameter.description(),
                parameter.help(),
                *getattr(parameter, "options", list)(),
            ]
        assert set(shown) <= set(CHINESE.values())
    refused(["字段", "“z”"], "kmeans", mixed(), NUMERIC_FIELDS=["z"])
    outcome = run("kmeans", mixed(), **NUMERIC, REPORT=tmp_path / "r.html")
    assert not outcome.layer.renderer().categories()[0].label().startswith("Cluster")
    assert CHINESE["Typical features"] in (tmp_path / "r.html").read_text(encoding="utf-8")
