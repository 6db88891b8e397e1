"""The Vega-Lite configuration that every chart starts from. Whatever the author configures wins over it."""

from explorable import colors
from explorable.charts.engine import date_names, named_theme
from explorable.frames.catalog import Json

# Posters are laid out with Arial's widths, which Liberation Sans shares, so nothing moves when Vega wakes.
FONT = "Arial, Liberation Sans, Helvetica, sans-serif"
ALTAIRS_OWN_SIZE = {"continuousWidth": 300, "continuousHeight": 300}
UPRIGHT = {"expr": "0"}  # the theme's label angle, spelt so that it can be told from an author's 0
MARK_TYPES = {"point", "circle", "square", "bar", "line", "rule", "text"}

# What makes a chart work in a page, under any theme.
BEHAVIOUR: Json = {
    "aria": False,  # the figure's alt sentence and data table speak for the marks
    "padding": {"left": 2, "right": 8, "top": 6, "bottom": 2},
    **{mark: {"tooltip": True} for mark in ("point", "circle", "square", "bar")},
    "axisXDiscrete": {"labelAngle": UPRIGHT, "labelOverlap": "greedy"},
    "legend": {"orient": "top"},
}
# For a chart that is one plot. In any other, `width` and `height` are not the plot's.
FEWER_TICKS: Json = {
    "axisXQuantitative": {"tickCount": {"expr": "ceil(width / 80)"}},
    "axisXTemporal": {"tickCount": {"expr": "ceil(width / 90)"}},
    "axisYQuantitative": {"tickCount": {"expr": "ceil(height / 55)"}},
}
LOOK: Json = {
    "font": FONT,
    "background": "transparent",
    "view": {"stroke": None},
    "mark": {"color": colors.blue},
    "point": {"size": 42, "strokeWidth": 1.5, "opacity": 0.9},
    "circle": {"size": 42, "opacity": 0.85},
    "line": {"strokeWidth": 2.25, "strokeJoin": "round"},
    "rule": {"color": colors.ink},
    "text": {"color": colors.ink, "fontSize": 12},
    # Styles have the lowest rank, so any way that an author has of setting these wins.
    "style": {
        "guide-label": {"fontSize": 12, "fill": colors.muted},
        "guide-title": {"fontSize": 12, "fill": colors.ink, "fontWeight": "normal"},
        "group-title": {"fontSize": 13, "fill": colors.ink, "fontWeight": 600},
        "group-subtitle": {"fill": colors.muted},
    },
    "axis": {
        "domainColor": colors.faint,
        "tickColor": colors.faint,
        "gridColor": colors.grid,
        "tickSize": 4,
        "labelPadding": 4,
        "labelSeparation": 4,
        "titlePadding": 7,
    },
    "legend": {
        "offset": 8,
        "columnPadding": 10,
        "labelOffset": 3,
        "symbolSize": 70,
        "symbolBaseStrokeColor": colors.muted,
        "gradientLength": 110,
        "gradientThickness": 8,
        "gradientLabelOffset": 3,
    },
    "title": {"anchor": "start"},
    "range": {
        "category": list(colors.categories),
        # As schemes, since a plain list would start again after its third bin.
        "diverging": {"scheme": [colors.blue, "#d9dce1", colors.orange]},
        "ramp": {"scheme": ["#a9cff0", colors.blue, "#4a3596"]},
        "heatmap": {"scheme": ["#d3e6f7", colors.blue, "#4a3596"]},
        "ordinal": {"scheme": "blues", "extent": [0.35, 1]},
    },
}


def configuration(spec: Json, one_plot: bool, over_surface: bool, language: str) -> Json:
    own = spec.get("config", {})
    view = {key: value for key, value in own.get("view", {}).items() if ALTAIRS_OWN_SIZE.get(key, ...) != value}
    own = own | {"view": view}
    ours = _merged(BEHAVIOUR, FEWER_TICKS if one_plot else {})
    if name := spec.get("usermeta", {}).get("embedOptions", {}).get("theme"):
        own = _merged(named_theme(name), own)
    else:
        ours = _merged(_merged(ours, LOOK), {"mark": {"color": colors.ink}} if over_surface else {})
    if names := date_names(language):
        ours = ours | {"locale": {"time": names}}
    return _merged(_outranked(ours, own), own)


def _outranked(ours: Json, own: Json) -> Json:
    """Vega-Lite prefers the narrower block, so ours must not say what a wider one of the author's says."""

    def rivals(block: str) -> list[str]:
        if block.startswith(("axisX", "axisY")):
            across = ("axisY", "axisLeft", "axisRight") if block[4] == "X" else ("axisX", "axisTop", "axisBottom")
            return [name for name in own if name.startswith("axis") and not name.startswith(across)]
        return ["mark"] if block in MARK_TYPES and "mark" in own else []

    return {
        block: {key: value for key, value in settings.items() if not any(key in own[name] for name in rivals(block))}
        if isinstance(settings, dict)
        else settings
        for block, settings in ours.items()
    }


def _merged(base: Json, over: Json, whole_values: bool = False) -> Json:
    both = [key for key in over if isinstance(over[key], dict) and isinstance(base.get(key), dict)]
    return base | over | {key: _merged(base[key], over[key], key != "style") for key in both if not whole_values}
