"""An Altair chart that a step returns, drawn by the build. It differs from frame to frame, so it has no live view."""

from typing import Any
from xml.etree import ElementTree

import vl_convert
lazy import altair as alt

from explorable.errors import SiteError
from explorable.frames.stages import CARD
from explorable.frames.trees import Attributes, Node
from explorable.outputs.cleaning import clean, settle_ids
from explorable.outputs.shading import Role, shade

FONT = "Liberation Sans, Arial, Helvetica, sans-serif"  # vl-convert measures with its own copy of the first
_GUIDES = ("role-axis", "role-legend-label", "role-legend-title", "role-title", "background")


def chart_node(chart: Any) -> Node:
    with alt.data_transformers.enable("default", max_rows=None):
        spec = chart.to_dict()
    spec.setdefault("config", {}).setdefault("font", FONT)
    try:
        svg = vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])
    except ValueError as error:
        hint = "A chart that a step returns holds its own data, such as a data frame."
        raise SiteError("Vega-Lite cannot draw the chart", hint, detail=str(error)[:600]) from None
    root: Any = clean(ElementTree.fromstring(svg), keep_classes=True)[0]
    if root[2][0] == "rect":
        root[2][1]["class"] = "paper"
    follows_theme = shade(root, _role_of)
    settle_ids(root)
    size = {side: round(float(root[1][side])) for side in ("width", "height")}
    root[1] = {"viewBox": root[1]["viewBox"], **size} | ({} if follows_theme else {"class": CARD})
    return list(root)


def _role_of(attributes: Attributes, inherited: Role) -> Role:
    classes = attributes.get("class", "")
    if classes == "paper":
        return "paper"
    if "mark-text role-mark" in classes:
        return "note"
    return "guide" if any(name in classes for name in _GUIDES) else inherited
