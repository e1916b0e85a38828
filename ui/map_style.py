"""Colouring a layer by cluster, and making the colours last."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any, ClassVar

from qgis.core import (
    QgsCategorizedSymbolRenderer,
    QgsFillSymbol,
    QgsLineSymbol,
    QgsMapLayer,
    QgsMarkerSymbol,
    QgsProcessingContext,
    QgsProcessingFeedback,
    QgsProcessingLayerPostProcessorInterface,
    QgsRendererCategory,
    QgsSymbol,
    QgsVectorLayer,
    QgsWkbTypes,
)
from qgis.PyQt import sip
from qgis.PyQt.QtCore import QLocale

from ..algorithms.progress import Progress
from ..layers.compat import save_style_to_database
from ..layers.destination import Place
from ..layers.opening import OPENING_A_LAYER
from .legend import Entry
from .palette import NOISE_COLOUR
from .translation import tr

_OUTLINE = "255,255,255,130"
_SHORTEST = -128  # digits: the value of QLocale.FloatingPointShortest
_MOST_LISTED = 1000  # QGIS takes many seconds to save or show a legend of tens of thousands


@dataclass(frozen=True)
class MapStyle:
    field: str
    legend: Sequence[Entry]

    def renderer(self, layer: QgsVectorLayer) -> QgsCategorizedSymbolRenderer:
        categories = [
            QgsRendererCategory(
                _matches(entry), symbol_for(layer.geometryType(), entry), _label(entry)
            )
            for entry in _shortened(self.legend)
        ]
        return QgsCategorizedSymbolRenderer(self.field, categories)

    def apply(self, layer: QgsVectorLayer) -> None:
        if _drawable(layer):
            layer.setRenderer(self.renderer(layer))
            layer.triggerRepaint()
            layer.emitStyleChanged()

    def apply_beside_earlier(self, layer: QgsVectorLayer) -> None:
        """For the user's own layer: its symbology stays, under Styles in the layer's menu."""
        if _drawable(layer):
            styles = layer.styleManager()
            name = _free(tr("Clusters"), styles.styles())
            styles.addStyleFromLayer(name)
            styles.setCurrentStyle(name)
            self.apply(layer)

    def store(self, layer: QgsVectorLayer, progress: Progress, keep_earlier: bool = False) -> None:
        """Make the layer's present style the default that its file opens with."""
        place = Place.of_layer(layer)
        if place.path is None or not _drawable(layer):
            return
        if place.is_container:  # saving over a name would open a question box before QGIS 3.24
            with OPENING_A_LAYER:
                name = _free(tr("Clusters"), layer.listStylesInDatabase()[2])
                problem = save_style_to_database(layer, name, as_default=True)
        else:
            file = place.path.with_suffix(".qml")
            if keep_earlier and file.exists():
                stems = [other.stem for other in file.parent.glob("*.qml")]
                file.rename(file.with_stem(_free(f"{file.stem} earlier", stems)))
            message, saved = layer.saveNamedStyle(str(file))
            problem = "" if saved else message
        if problem:
            progress.warn("The colours could not be saved with the file: {reason}", reason=problem)

    def apply_on_loading(self, layer_id: str, context: QgsProcessingContext) -> None:
        """Processing ignores a file's default style when it loads a result."""
        if context.willLoadLayerOnCompletion(layer_id):
            context.layerToLoadOnCompletionDetails(layer_id).setPostProcessor(_Styler(self))


class _Styler(QgsProcessingLayerPostProcessorInterface):
    waiting: ClassVar[list[_Styler]] = []
    """One per output, kept alive here: a model destroys each step's algorithm before loading."""

    def __init__(self, style: MapStyle) -> None:
        super().__init__()
        self.style = style
        self.waiting[:] = [styler for styler in self.waiting if not sip.isdeleted(styler)]
        self.waiting.append(self)

    def postProcessLayer(
        self, layer: QgsMapLayer, context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> None:
        self.style.apply(layer)


def _drawable(layer: QgsVectorLayer) -> bool:
    return layer.isSpatial() and QgsSymbol.defaultSymbol(layer.geometryType()) is not None


def _shortened(legend: Sequence[Entry]) -> list[Entry]:
    """Past the first many, the clusters of one colour share an entry."""
    later = legend[_MOST_LISTED:]
    by_colour: dict[str, list[Entry]] = {}
    for entry in filter(lambda entry: entry.is_cluster, later):
        by_colour.setdefault(entry.colour, []).append(entry)
    name = tr("{count} further clusters")
    shared = [
        some[0]._replace(
            name=name.format(count=len(some)),
            size=sum(entry.size for entry in some),
            note="",
            spellings=tuple(cell for entry in some for cell in entry.spellings or [entry.value]),
        )
        for some in by_colour.values()
    ]
    return [*legend[:_MOST_LISTED], *shared, *(entry for entry in later if not entry.is_cluster)]


def _matches(entry: Entry) -> Any:
    """The cell, or the list of cells, that an entry draws. QGIS compares them as text.

    A real field has 1000000 as 1e+06, so such a whole number goes in both ways.
    """
    cells = list(entry.spellings or [entry.value])
    for number in [cell for cell in cells if type(cell) is int]:
        if (as_real := QLocale.c().toString(float(number), "g", _SHORTEST)) != str(number):
            cells.append(as_real)
    return cells[0] if len(cells) == 1 else cells


def _label(entry: Entry) -> str:
    # A print layout's legend would run whatever stands in [% %] as an expression.
    return f"{entry.name} ({entry.size:,}){entry.note and ': '}{entry.note}".replace(
        "[%", "[\u200b%"
    )


def symbol_for(geometry: QgsWkbTypes.GeometryType, entry: Entry) -> QgsSymbol:
    """Noise is grey and slight. NULL is hatched, dotted or hollow, so it is no mere colour."""
    null, noise = entry.value is None, not entry.is_cluster
    colour = NOISE_COLOUR if null else entry.colour
    if geometry == QgsWkbTypes.GeometryType.PolygonGeometry:
        fill = "b_diagonal" if null else "solid"
        return QgsFillSymbol.createSimple(
            {"color": colour, "style": fill, "outline_color": _OUTLINE, "outline_width": "0.08"}
        )
    if geometry == QgsWkbTypes.GeometryType.LineGeometry:
        width = "0.3" if null or noise else "0.7"
        return QgsLineSymbol.createSimple(
            {
                "line_color": "#c8c8c8" if null else colour,
                "line_style": "dot" if null else "solid",
                "line_width": width,
            }
        )
    return QgsMarkerSymbol.createSimple(
        {
            "color": entry.colour,
            "name": "square" if null else "circle",
            "size": "1.4" if null or noise else "2.2",
            "outline_color": "60,60,60,160",
        }
    )


def _free(name: str, taken: Sequence[str]) -> str:
    candidates = (f"{name} {number}" if number > 1 else name for number in count(1))
    return next(candidate for candidate in candidates if candidate not in taken)
