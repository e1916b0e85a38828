"""The main job and write-back on a real server, which listens only on a socket of its own."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from qgis.core import QgsProject, QgsProviderRegistry, QgsVectorLayer, QgsVectorLayerExporter
from support import ROLES, make_layer, mixed, refused, run, same_partition, table_of

UPDATE = {**ROLES, "CLUSTERS": 3, "UPDATE_INPUT": True}


@pytest.fixture(scope="module")
def server():
    extensions = sorted(Path("/usr/share/postgresql").glob("*/extension/postgis.control"))
    if not extensions:
        pytest.skip("PostGIS is not installed; ./dev postgis installs it")
    programs, folder = (
        Path("/usr/lib/postgresql", extensions[-1].parts[-3], "bin"),
        tempfile.mkdtemp(),
    )
    user = "postgres" if os.geteuid() == 0 else None  # the server refuses to run as root
    if user:
        shutil.chown(folder, user)

    def call(program, *arguments):
        command = [programs / program, *arguments]
        subprocess.run(
            command,
            cwd=folder,
            user=user,
            env={"PGDATA": "data"},
            check=True,
            stdout=subprocess.DEVNULL,
        )

    call("initdb", "-U", "tests", "-A", "trust", "-E", "UTF8", "--no-sync")
    call("pg_ctl", "-l", "log", "-w", "-o", f"-h '' -k {folder} -F", "start")
    call("psql", "-h", folder, "-U", "tests", "-c", "CREATE EXTENSION postgis", "postgres")
    yield f"dbname='postgres' host='{folder}' user='tests'"
    call("pg_ctl", "-m", "immediate", "stop")
    shutil.rmtree(folder)


@pytest.fixture
def sql(server):
    return (
        QgsProviderRegistry.instance()
        .providerMetadata("postgres")
        .createConnection(server, {})
        .executeSql
    )


@pytest.fixture
def table(server, request):
    """The name and the address of a new table."""
    name, source = request.node.name[:40], make_layer(mixed(2500))
    address = f'{server} key=\'id\' table="public"."{name}" (geom)'
    assert QgsVectorLayerExporter.exportLayer(source, address, "postgres", source.crs())[0] == 0
    return name, address


def layer_at(address):
    return QgsProject.instance().addMapLayer(QgsVectorLayer(address, "table", "postgres"))


def test_the_same_clusters_into_another_table(table):
    name, address = table
    copy = address.replace(name, "copy")
    run("kprototypes", layer_at(address), **ROLES, OUTPUT=f"postgres://{copy}")
    assert (
        table_of(layer_at(copy)).cluster.tolist()
        == run("kprototypes", mixed(2500), **ROLES).labels.tolist()
    )
    refused(
        ["UPDATE_INPUT"], "kprototypes", layer_at(address), **ROLES, OUTPUT=f"postgres://{address}"
    )


def test_write_back(table):
    layer = layer_at(table[1])
    expected = run("kprototypes", layer, **ROLES, CLUSTERS=3).labels
    run("kprototypes", layer, **UPDATE)
    assert [f.typeName() for f in layer_at(table[1]).fields()][-2:] == ["int4", "float8"]
    for each in (layer, layer_at(table[1])):
        assert same_partition(table_of(each).sort_values("id").cluster, expected)
    layer.setSubsetString("x > 3")
    run("kprototypes", layer, **UPDATE, REPLACE_FIELD=True)
    after = table_of(layer_at(table[1]))
    assert after.cluster.notna().equals(after.x > 3)


def test_a_rejected_row_undoes_everything(table, sql):
    name, address = table
    sql(f"ALTER TABLE {name} ADD CHECK (id <> 2400) NOT VALID")
    layer = layer_at(address)
    refused(["could not be written"], "kprototypes", layer, **UPDATE)
    assert "cluster" not in layer_at(address).fields().names() + layer.fields().names()
    assert len(table_of(layer)) == 2500
