import gc
import importlib.util
import sys
from pathlib import Path

import pytest
import qgis.utils
from hypothesis import settings
from qgis.core import QgsApplication, QgsProject, QgsSettings, QgsVectorLayer
from qgis.PyQt import sip

ROOT = Path(__file__).resolve().parent.parent

# The checkout's folder can have any name.
spec = importlib.util.spec_from_file_location("attrcluster", ROOT / "__init__.py")
sys.modules["attrcluster"] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(sys.modules["attrcluster"])


@pytest.hookimpl(trylast=True)
def pytest_configure():
    """Runs once pytest-qgis has started QGIS."""
    sys.path.append(str(Path(QgsApplication.pkgDataPath()) / "python" / "plugins"))
    QgsSettings().setValue("locale/overrideFlag", True)  # in the throwaway profile of the tests
    QgsSettings().setValue("locale/userLocale", "en")
    qgis.utils.iface = None  # as under qgis_process, rather than the stand-in of pytest-qgis


settings.register_profile("quick", max_examples=40, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def plugin(qgis_app, qgis_processing):
    plugin = sys.modules["attrcluster"].classFactory(None)
    plugin.initProcessing()
    yield plugin
    plugin.unload()
    # QGIS keeps the frames of a failed run, and a layer that outlives QGIS crashes on exit.
    gc.collect()
    for layer in [item for item in gc.get_objects() if type(item) is QgsVectorLayer]:
        if not sip.isdeleted(layer):
            sip.delete(layer)


@pytest.fixture(autouse=True)
def empty_project():
    yield
    QgsProject.instance().clear()
