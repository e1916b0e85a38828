"""Cluster the sample into a folder (by default demo/): a styled GeoPackage and a PNG of the map."""

import sys
from pathlib import Path

import headless
from qgis.core import QgsMapRendererCustomPainterJob, QgsMapSettings, QgsVectorLayer
from qgis.PyQt.QtCore import QSize, Qt
from qgis.PyQt.QtGui import QFont, QImage, QPainter

ROOT = Path(__file__).resolve().parent.parent
MAP_SIZE, LEGEND_WIDTH = QSize(640, 620), 260


def draw(layer: QgsVectorLayer, path: Path) -> None:
    image = QImage(MAP_SIZE.width() + LEGEND_WIDTH, MAP_SIZE.height(), QImage.Format.Format_RGB32)
    settings = QgsMapSettings()
    settings.setLayers([layer])
    settings.setDestinationCrs(layer.crs())
    settings.setOutputSize(MAP_SIZE)
    settings.setExtent(layer.extent().buffered(layer.extent().width() / 50))
    image.fill(Qt.GlobalColor.white)
    painter = QPainter(image)
    QgsMapRendererCustomPainterJob(settings, painter).renderSynchronously()
    font = QFont()
    font.setPixelSize(14)
    painter.setFont(font)
    for row, category in enumerate(layer.renderer().categories()):
        top = 40 + 30 * row
        painter.fillRect(MAP_SIZE.width(), top, 18, 18, category.symbol().color())
        painter.drawText(MAP_SIZE.width() + 26, top + 14, category.label())
    painter.end()
    if not image.save(str(path)):
        sys.exit(f"Could not write {path}")


def main(folder: Path) -> None:
    import processing

    folder.mkdir(parents=True, exist_ok=True)
    results = processing.run(
        "attrcluster:kprototypes",
        {
            "INPUT": str(ROOT / "resources" / "sample" / "midwest.gpkg"),
            "NUMERIC_FIELDS": "density;school_pct;college_pct;profession_pct;poverty_pct",
            "BINARY_FIELDS": "metro;child_poverty;elder_poverty;diverse",
            "TYPE_FIELDS": "state;largest_minority",
            "CLUSTERS": 6,
            "OUTPUT": str(folder / "midwest.gpkg"),
        },
    )
    draw(QgsVectorLayer(results["OUTPUT"]), folder / "midwest.png")
    print(f"Wrote {results['OUTPUT']} and {folder / 'midwest.png'}")


if __name__ == "__main__":
    headless.start()
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else ROOT / "demo")
