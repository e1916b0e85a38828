"""Every kind of layer goes in, and every row comes out."""

import pytest
from attrcluster.algorithms.progress import SILENT
from attrcluster.layers.columnar import read_columns, untouched_table
from attrcluster.layers.read import read_frame
from attrcluster.layers.source import Source
from osgeo import ogr
from qgis.core import (
    QgsFeature,
    QgsFeatureRequest,
    QgsProcessingContext,
    QgsProcessingFeatureSourceDefinition,
    QgsProject,
    QgsVectorLayer,
    QgsVectorLayerJoinInfo,
)
from support import ROLES, make_layer, mixed, opened, refused, run, same_partition, save, table_of

THREE = {**ROLES, "CLUSTERS": 3}


def tables_in(path):
    dataset = ogr.Open(str(path))
    return sorted({layer.GetName() for layer in dataset} - {"layer_styles"})


@pytest.mark.parametrize("suffix", ["gpkg", "shp", "geojson", "csv", "xlsx"])
def test_every_format_gives_the_same_clusters(suffix, tmp_path):
    table = mixed(blur=6).round(3).astype(object)
    table.iloc[[3, 8], [0, 2, 5]] = None
    expected = run("kprototypes", table, **ROLES).labels
    layer = save(make_layer(table), tmp_path / f"in.{suffix}")
    assert (run("kprototypes", layer, **ROLES).labels == expected).all()
    written = run("kprototypes", table, **ROLES, OUTPUT=tmp_path / f"out.{suffix}")
    assert (written.labels == expected).all()


def test_a_gbk_shapefile(tmp_path):
    table = {"地形": ["平原", "山地"] * 3, "水稻": ["是", "否"] * 3}
    layer = save(make_layer(table), tmp_path / "in.shp", encoding="GBK")
    outcome = run(
        "kprototypes",
        layer,
        TYPE_FIELDS=["地形"],
        BINARY_FIELDS=["水稻"],
        CLUSTERS=2,
        CENTERS="memory:",
    )
    assert table_of(outcome["CENTERS"])[["地形", "水稻"]].to_numpy().tolist() == [
        ["平原", 1],
        ["山地", 0],
    ]


def test_a_selection_and_a_filter(tmp_path):
    table = mixed(blur=6)
    expected = run("kprototypes", table[table.x > 0], **ROLES).labels
    layer = QgsProject.instance().addMapLayer(save(make_layer(table), tmp_path / "in.gpkg"))
    layer.selectByExpression("x > 0")
    selected = run("kprototypes", QgsProcessingFeatureSourceDefinition(layer.id(), True), **ROLES)
    assert (selected.labels[selected.table.fid.argsort()] == expected).all()
    layer.setSubsetString("x > 0")
    assert (run("kprototypes", layer, **ROLES).labels == expected).all()


def test_joined_and_virtual_fields_and_unsaved_edits(tmp_path):
    table = mixed(blur=6).assign(key=range(90))
    layer = save(
        make_layer(table.drop(columns=["s", "y"]).assign(half=table.y / 2)), tmp_path / "in.gpkg"
    )
    other = make_layer(table[["key", "s"]][::-1], kind="None")
    QgsProject.instance().addMapLayers([layer, other])
    join = QgsVectorLayerJoinInfo()
    join.setJoinLayer(other)
    join.setJoinFieldName("key")
    join.setTargetFieldName("key")
    join.setPrefix("")
    layer.addJoin(join)
    layer.addExpressionField("half * 2", make_layer({"y": [0.0]}).fields().at(0))
    layer.startEditing()
    layer.deleteFeature(1)
    layer.changeAttributeValue(2, layer.fields().indexOf("x"), 9.5)
    layer.addFeature(QgsFeature(layer.getFeature(3)))
    shown = table_of(layer)
    assert len(shown) == 90 and shown.s.notna().all()
    outcome = run("kprototypes", layer, **ROLES, OUTPUT=tmp_path / "out.gpkg")
    assert outcome.table.x.tolist() == shown.x.tolist()
    assert (outcome.labels == run("kprototypes", shown, **ROLES).labels).all()
    layer.rollBack()


@pytest.mark.parametrize("check", ["GeometryAbortOnInvalid", "GeometrySkipInvalid"])
@pytest.mark.parametrize(
    ("kind", "shapes"),
    [
        (
            "Polygon",
            ["POLYGON((0 0,1 1,1 0,0 1,0 0))", "POLYGON EMPTY", None, "POLYGON((0 0,1 0,0 1,0 0))"],
        ),
        ("PointZM", [f"POINT ZM({n} 2 3 4)" for n in range(4)]),
        ("CircularString", [f"CIRCULARSTRING(0 0,1 {n + 1},2 0)" for n in range(4)]),
    ],
)
def test_geometry_is_copied_as_it_is(kind, shapes, check):
    layer = make_layer({"x": [0, 1, 10, 11]}, shapes, kind, crs=None)
    context = QgsProcessingContext()
    context.setInvalidGeometryCheck(getattr(QgsFeatureRequest, check))
    outcome = run("kmeans", layer, context=context, NUMERIC_FIELDS=["x"], CLUSTERS=2)
    assert outcome.labels.tolist() == [1, 1, 2, 2]
    before, after = (
        [f.geometry().asWkt() for f in side.getFeatures()] for side in (layer, outcome.layer)
    )
    assert before == after


@pytest.mark.parametrize("shared", [False, True])
@pytest.mark.parametrize(
    "fids", [[7] * 90, [f"n{n}" for n in range(90)], [None, *range(1, 90)], list(range(5, 900, 10))]
)
def test_any_fid_field_keeps_every_row_and_value(fids, shared, tmp_path):
    table = mixed()
    if shared:
        save(make_layer({"a": [1]}), tmp_path / "out.gpkg", "other")
    outcome = run(
        "kprototypes",
        {"FID": fids, **table, "geom": table.s},
        **THREE,
        OUTPUT=tmp_path / "out.gpkg",
    )
    written = outcome.table.rename(columns={"fid": "FID"})
    assert written.FID.fillna(-5).tolist() == [-5 if fid is None else fid for fid in fids]
    assert written.geom.tolist() == table.s.tolist()
    assert same_partition(outcome.labels, table.group)


def test_feature_ids_with_holes():
    layer = make_layer(mixed())
    layer.dataProvider().deleteFeatures(list(range(1, 90, 4)))
    outcome = run("kprototypes", layer, **THREE)
    assert same_partition(outcome.labels, outcome.table.group)


@pytest.mark.parametrize("suffix", ["gpkg", "shp"])
def test_existing_fields_stay(suffix, tmp_path):
    table = mixed().assign(CLUSTER="mine", clust_distance=1.5, clust_dist=2.5)
    outcome = run("kprototypes", table, **THREE, OUTPUT=tmp_path / f"out.{suffix}")
    assert outcome["CLUSTER_FIELD"] == outcome.layer.renderer().classAttribute() == "cluster_2"
    assert set(outcome.table.CLUSTER) == {"mine"}
    assert outcome.table.columns[-1] == "clust_di_2"
    assert same_partition(outcome.labels, table.group)


@pytest.mark.parametrize(
    ("name", "written"), [("neighbourhood_type", "neighbou_2"), ("聚类结果编号", "聚类结")]
)
def test_a_long_name_in_a_shapefile(name, written, tmp_path):
    table = mixed().assign(neighbourhood=1)
    outcome = run("kprototypes", table, **THREE, FIELD_NAME=name, OUTPUT=tmp_path / "out.shp")
    assert outcome["CLUSTER_FIELD"] == outcome.layer.renderer().classAttribute() == written


@pytest.mark.parametrize(
    ("name", "destination"),
    [
        ("in.gpkg", "{}/in.gpkg"),
        ("in.gpkg", "{}/../{name}/in.gpkg|layername=IN"),
        ("in.gpkg", "ogr:dbname='{}/in.gpkg' table=\"in\" (geom)"),
        ("in.shp", "{}/in.shp"),
        ("in.shp", "{}/in.dbf"),
        ("in.csv", "{}/in.csv"),
    ],
)
def test_the_input_is_never_overwritten(name, destination, tmp_path):
    save(make_layer(mixed()), tmp_path / name)
    destination = destination.format(tmp_path, name=tmp_path.name)
    for parameter in ("OUTPUT", "CENTERS"):
        refused(
            [parameter, "UPDATE_INPUT"],
            "kprototypes",
            tmp_path / name,
            **THREE,
            **{parameter: destination},
        )
    assert len(table_of(tmp_path / name)) == 90


def test_a_geopackages_other_layers_stay(tmp_path):
    path = tmp_path / "all.gpkg"
    layer = save(make_layer(mixed(3000)), path, "counties")
    for clusters in (3, 4):
        outcome = run("kprototypes", layer, **ROLES, CLUSTERS=clusters, OUTPUT=path, CENTERS=path)
        assert tables_in(path) == ["all", "all_centers", "counties"]
        assert len(outcome.table) == len(table_of(layer)) == 3000
        assert (
            len(table_of(outcome["CENTERS"]))
            == len(outcome.layer.renderer().categories())
            == clusters
        )


def test_two_outputs_in_a_new_geopackage(tmp_path):
    path = tmp_path / "new.gpkg"
    run("kprototypes", mixed(), **THREE, OUTPUT=path, CENTERS=f"{path}|layername=centres")
    assert tables_in(path) == ["centres", "new"]
    refused(
        ["OUTPUT", "CENTERS"],
        "kprototypes",
        mixed(),
        **THREE,
        OUTPUT=tmp_path / "a.csv",
        CENTERS=tmp_path / "a.csv",
    )


def test_a_rerun_into_the_same_file_returns_its_path(tmp_path):
    for _ in range(2):
        assert run("kprototypes", mixed(), **THREE, OUTPUT=tmp_path / "o.gpkg")["OUTPUT"] == str(
            tmp_path / "o.gpkg"
        )


def test_bad_input_leaves_an_earlier_output_alone(tmp_path):
    run("kprototypes", mixed(), **THREE, OUTPUT=tmp_path / "out.gpkg")
    refused(
        ["CLUSTERS"], "kprototypes", mixed(), **ROLES, CLUSTERS=500, OUTPUT=tmp_path / "out.gpkg"
    )
    assert opened(tmp_path / "out.gpkg").featureCount() == 90
    refused(
        ["OUTPUT", "folder"], "kprototypes", mixed(), **THREE, OUTPUT=tmp_path / "no" / "out.gpkg"
    )


def test_a_failed_write_is_an_error_and_leaves_no_short_layer(tmp_path):
    path = tmp_path / "in.geojson"
    shapes = [
        '{"type":"Point","coordinates":[0,0]}',
        '{"type":"LineString","coordinates":[[0,0],[1,1]]}',
    ]
    rows = [
        f'{{"type":"Feature","properties":{{"x":{n}}},"geometry":{shapes[n // 3]}}}'
        for n in range(4)
    ]
    path.write_text(f'{{"type":"FeatureCollection","features":[{",".join(rows)}]}}')
    options = {"NUMERIC_FIELDS": ["x"], "CLUSTERS": 2, "OUTPUT": tmp_path / "out.shp"}
    refused(["OUTPUT could not be written"], "kmeans", QgsVectorLayer(str(path)), **options)
    assert not (tmp_path / "out.shp").exists()


@pytest.mark.parametrize("rows", [3, 45_000])
def test_the_columnar_read_equals_the_ordinary_one(rows, tmp_path):
    table = mixed(rows).astype(object).assign(u=["", "山 地", "x" * 300] * (rows // 3), empty=None)
    table.iloc[1::5, [0, 2, 5]] = None
    layer = save(make_layer(table), tmp_path / "in.gpkg")
    layer.dataProvider().deleteFeatures([1, 30_000][: 1 + (rows > 3)])
    names = ["s", "x", "p", "u", "empty"]
    quick = read_columns(untouched_table(layer, names), names, layer.featureCount(), SILENT)
    source = Source(layer)
    assert quick.equals(read_frame(source, names, SILENT))


@pytest.mark.parametrize("suffix", ["gpkg", "geojson", "csv"])
def test_digits_beyond_a_fields_precision_are_kept(suffix, tmp_path):
    layer = make_layer({"x": [1 / 3, 1e-7, 12345.678901234]})
    assert layer.fields().at(0).precision() == 5
    outcome = run(
        "kmeans", layer, NUMERIC_FIELDS=["x"], CLUSTERS=2, OUTPUT=tmp_path / f"o.{suffix}"
    )
    assert outcome.table.x.astype(float).tolist() == pytest.approx(table_of(layer).x, rel=1e-14)
