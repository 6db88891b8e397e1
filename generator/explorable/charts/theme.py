"""The Vega-Lite configuration that every chart starts from. A chart's own `configure_…` wins over it."""

from typing import Any

from explorable import colors

# Posters are laid out with Liberation Sans, whose letters are as wide as Arial's, so nothing moves when Vega wakes.
FONT = "Arial, Liberation Sans, Helvetica, sans-serif"
_LABELS = {"labelFontSize": 12, "labelColor": colors.muted}
_TITLES = {"titleFontSize": 12, "titleColor": colors.ink, "titleFontWeight": "normal"}

CONFIG: dict[str, Any] = {
    "font": FONT,
    "background": "transparent",
    "aria": False,  # the figure's alt sentence and data table speak for the marks
    "padding": {"left": 2, "right": 8, "top": 6, "bottom": 2},
    "view": {"stroke": None},
    "mark": {"color": colors.blue},
    "point": {"size": 42, "strokeWidth": 1.5, "opacity": 0.9, "tooltip": True},
    "circle": {"size": 42, "opacity": 0.85, "tooltip": True},
    "square": {"tooltip": True},
    "bar": {"tooltip": True},
    "line": {"strokeWidth": 2.25, "strokeJoin": "round"},
    "rule": {"color": colors.ink},
    "text": {"color": colors.ink, "fontSize": 12},
    "axis": {
        **_LABELS,
        **_TITLES,
        "domainColor": colors.faint,
        "tickColor": colors.faint,
        "gridColor": colors.grid,
        "tickSize": 4,
        "labelPadding": 4,
        "labelSeparation": 4,
        "titlePadding": 7,
        "labelLimit": 130,
    },
    "axisX": {"labelAngle": 0},
    "axisXDiscrete": {"labelOverlap": "greedy"},
    "axisXQuantitative": {"tickCount": {"expr": "ceil(width / 80)"}},
    "axisXTemporal": {"tickCount": {"expr": "ceil(width / 90)"}},
    "axisYQuantitative": {"tickCount": {"expr": "ceil(height / 55)"}},
    "legend": {
        **_LABELS,
        **_TITLES,
        "orient": "top",
        "direction": "horizontal",
        "titleOrient": "left",
        "offset": 8,
        "columnPadding": 10,
        "labelOffset": 3,
        "symbolSize": 70,
        "symbolBaseStrokeColor": colors.muted,
        "gradientLength": 110,
        "gradientThickness": 8,
        "gradientLabelOffset": 3,
    },
    "header": {**_LABELS, **_TITLES},
    "title": {"anchor": "start", "fontSize": 13, "fontWeight": 600, "color": colors.ink, "subtitleColor": colors.muted},
    "range": {
        "category": list(colors.categories),
        "diverging": [colors.blue, "#d9dce1", colors.orange],
        "ramp": ["#a9cff0", colors.blue, "#4a3596"],
        "heatmap": ["#d3e6f7", colors.blue, "#4a3596"],
        "ordinal": {"scheme": "blues", "extent": [0.35, 1]},
    },
}


def merged(base: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    both = {
        key: merged(base[key], value)
        for key, value in over.items()
        if isinstance(value, dict) and isinstance(base.get(key), dict)
    }
    return base | over | both
