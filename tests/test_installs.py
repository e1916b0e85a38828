"""Each way of installing runs the main job in a new process, outside the checkout."""

import configparser
import os
import re
import shlex
import shutil
import subprocess
import sys
import textwrap
import zipfile
from pathlib import Path

import pytest
from headless import qgis_process_program
from support import ROOT, SAMPLE, drawn, opened, table_of


def call(*command, cwd, **environment):
    paths = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    outside = [path for path in paths if path and not Path(path, "attrcluster").exists()]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(outside), **environment}
    done = subprocess.run(
        list(map(str, command)), cwd=cwd, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    return call(sys.executable, ROOT / "scripts" / "package.py", folder, cwd=folder).strip()


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as a repository, so that uncommitted work is tested too."""
    folder = tmp_path_factory.mktemp("git") / "repository"
    shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(".git"))
    identity = ["-c", "user.name=tests", "-c", "user.email=tests@example.org"]
    for command in (["init"], ["add", "."], [*identity, "commit", "-m", "Everything"]):
        call("git", *command, cwd=folder)
    return folder


def qgis_process(home, *arguments):
    return call(
        qgis_process_program(),
        *arguments,
        cwd=home,
        HOME=str(home),
        XDG_DATA_HOME=str(home),
        QGIS_CUSTOM_CONFIG_PATH=str(home),
    )


@pytest.mark.parametrize("way", ["zip", "clone"])
def test_qgis_process_runs_the_installed_plugin(way, archive, repository, tmp_path):
    plugins = tmp_path / "profiles" / "default" / "python" / "plugins"
    name = "attrcluster" if way == "zip" else "attribute-cluster"
    if way == "zip":
        shutil.unpack_archive(archive, plugins)
    else:
        call("git", "clone", repository, plugins / name, cwd=tmp_path)
    qgis_process(tmp_path, "plugins", "enable", name)
    shutil.copy(SAMPLE, tmp_path)
    page = (ROOT / "docs" / "scripting.md").read_text(encoding="utf-8")
    example = re.search(r"^qgis_process (run .*?)```", page, re.DOTALL | re.MULTILINE)[1]
    command = shlex.split(example.replace("\\\n", ""))  # the manual's own
    qgis_process(tmp_path, *command, *["UPDATE_INPUT=true"] * (way == "clone"))
    result = tmp_path / ("clusters.gpkg" if way == "zip" else "midwest.gpkg")
    assert table_of(result).cluster.isin(range(1, 7)).sum() == 437
    assert len(set(drawn(opened(result)))) == 6


def test_pip_gives_the_algorithms_without_qgis(repository, tmp_path):
    install = [
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--target",
        "site",
        f"git+{repository.as_uri()}",
    ]
    call(sys.executable, *install, cwd=tmp_path)
    script = """
        import sys
        sys.modules.update(qgis=None, PyQt5=None, osgeo=None, sklearn=None)
        import pandas
        from attrcluster.algorithms import Settings, cluster
        frame = pandas.DataFrame({"x": [1, 2, 3, 8, 9], "kind": list("aaabb")})
        settings = Settings(numeric_fields=["x"], type_fields=["kind"])
        print(*cluster(frame, settings, clusters=2).labels)
    """
    assert (
        call(sys.executable, "-c", textwrap.dedent(script), cwd=tmp_path, PYTHONPATH="site")
        == "1 1 1 2 2\n"
    )


def test_the_provider_loads_without_pandas_and_a_run_says_how_to_get_it(archive, tmp_path):
    shutil.unpack_archive(archive, tmp_path)
    script = f"""
        import os, sys
        sys.modules.update(pandas=None, scipy=None, matplotlib=None)
        from qgis.core import *
        application = QgsApplication([], False)
        application.initQgis()
        import attrcluster
        plugin = attrcluster.classFactory(None)
        plugin.initProcessing()
        tool = application.processingRegistry().createAlgorithmById("attrcluster:kprototypes")
        feedback = QgsProcessingFeedback()
        tool.run({{"INPUT": {str(SAMPLE)!r}}}, QgsProcessingContext(), feedback)
        print(feedback.textLog(), flush=True)
        os._exit(0)
    """
    assert "apt install python3-scipy python3-pandas" in call(
        sys.executable, "-c", textwrap.dedent(script), cwd=tmp_path
    )


def test_the_zip_meets_the_plugin_repositorys_rules(archive):
    with zipfile.ZipFile(archive) as package:
        names = package.namelist()
        metadata = configparser.ConfigParser()
        metadata.read_string(package.read("attrcluster/metadata.txt").decode())
        assert sum(member.file_size for member in package.infolist()) < 25e6
    assert {name.split("/")[0] for name in names} == {"attrcluster"}
    assert {"attrcluster/LICENSE", f"attrcluster/{metadata['general']['icon']}"} <= set(names)
    assert not [
        n for n in names if "__pycache__" in n or "/tests/" in n or n.endswith((".so", ".pyc"))
    ]
    required = "name qgisMinimumVersion description about version author email repository tracker"
    assert all(metadata["general"][key] for key in required.split())
    assert all(name in metadata["general"]["about"] for name in ("NumPy", "SciPy", "pandas"))
