"""Everything that a page needs to show a figure."""

import copy
import math
import re
from dataclasses import dataclass

from explorable.catalog import FigureSpec, Json, PanelSpec
from explorable.charts import vega as adjust
from explorable.charts.domains import DomainFixer
from explorable.charts.engine import compile_vega_lite, date_names
from explorable.charts.expressions import nodes
from explorable.charts.poster import draw_poster, without_guides
from explorable.charts.rows import palette
from explorable.charts.vegalite import complete
from explorable.errors import Mistakes, SiteError, suggest
from explorable.frames.values import Values

# These match styles/figures.css.
WIDE, PHONE, GAP = 860, 328, 20
DEFAULT_HEIGHT = 320
THUMBNAIL = (260, 150)


@dataclass
class Panel:
    vega_lite: Json
    runtime: Json  # what the browser needs: vega, sources, params, pick
    share: int  # percent of the row
    heights: tuple[int, int] | None  # wide and on a phone; None for a chart that sizes itself
    posters: list[str]


def compile_figure(figure: FigureSpec, language: str) -> list[Panel]:
    values = Values(figure)
    mistakes = Mistakes()
    panels = []
    total = sum(panel.share for panel in figure.panels)
    for panel in figure.panels:
        with mistakes.at(figure.place, f"figure '{figure.id}': "):
            panels.append(_compile_panel(copy.deepcopy(panel), values, panel.share / total, language))
    mistakes.raise_if_any()
    return panels


def thumbnail(figure: FigureSpec, panel: Panel) -> str:
    size = THUMBNAIL if panel.heights else None
    return draw_poster(without_guides(panel.runtime["vega"]), panel.runtime["sources"], Values(figure), size)


def _compile_panel(panel: PanelSpec, values: Values, share: float, language: str) -> Panel:
    vega_lite, params = complete(panel, values)
    if names_of_dates := date_names(language):
        vega_lite["config"].setdefault("locale", {}).setdefault("time", names_of_dates)
    _check_pick(panel.pick, values)
    fluid = "mark" in vega_lite or "layer" in vega_lite
    fluid = fluid and not {"row", "column", "facet"} & vega_lite.get("encoding", {}).keys()
    height, most_width = _take_size(vega_lite, "height", fluid), _take_size(vega_lite, "width", fluid)
    if fluid:
        vega_lite |= {"width": most_width or 600, "height": height or DEFAULT_HEIGHT}
        vega_lite["autosize"] = {"type": "fit", "contains": "padding", "resize": bool(panel.rescale)}
    # A table may be called "marks" or "data_0", which Vega-Lite uses for its own datasets.
    names = {name: f"frame_{number}" for number, name in enumerate(panel.sources)}
    sources = {names[name]: _with_colours(source, values) for name, source in panel.sources.items()}
    vega = _to_vega(copy.deepcopy(vega_lite), names)
    scales = {scale["name"]: scale for scale in vega.get("scales", ())}
    for name in panel.rescale:
        if name not in scales:
            raise SiteError(f"rescale names '{name}', but the chart has no such scale", suggest(name, scales))
    try:
        DomainFixer(vega, sources, params, values).fix(set(panel.rescale))
        adjust.draw_surfaces(vega, sources)
        adjust.note_reusable(vega, sources)
        heights = _heights(height, scales.get("y"), panel, len(values.figure.panels)) if fluid else None
        width = min(round((WIDE - GAP * (len(values.figure.panels) - 1)) * share), most_width or WIDE)
        # A narrow panel's poster is close enough to a phone's width to serve there too.
        sizes = [(width, heights[0]), *([(PHONE, heights[1])] if width > 1.35 * PHONE else [])] if heights else []
        posters = [draw_poster(vega, sources, values, size) for size in sizes] or [
            draw_poster(vega, sources, values, None)
        ]
    except SiteError as error:
        if found := re.search(r'Unrecognized signal name: \\?"(\w+)', str(error)):
            hint = suggest(found[1], [*values.controls, *values.fields])
            raise SiteError(
                f"the chart uses '{found[1]}', which is not a control or scalar of the figure", hint
            ) from None
        raise
    runtime = {
        "vega": vega,
        "sources": sources,
        "params": params,
        "pick": panel.pick,
        "fluid": fluid,
        "mostWidth": most_width,
    }
    return Panel(vega_lite, runtime, round(100 * share), heights, posters)


def _to_vega(vega_lite: Json, names: dict[str, str]) -> Json:
    for node in nodes(vega_lite):
        if isinstance(node.get("data"), dict) and node["data"].get("name") in names:
            node["data"]["name"] = names[node["data"]["name"]]
        if node.get("clip") is False:
            node["clip"] = {"expr": "false"}  # a plain false would be dropped, and then taken for no opinion
    vega = compile_vega_lite(vega_lite)
    del vega["$schema"]
    if vega.get("background") == "transparent":
        del vega["background"]
    # Vega-Lite can list a lookup before the dataset that it looks in.
    vega["data"] = adjust.with_inputs(vega, [dataset["name"] for dataset in vega.get("data", ())])
    adjust.use_utc(vega)
    adjust.clip_to_fixed_domains(vega)
    adjust.defer_tooltips(vega)
    adjust.stack_legends(vega)
    return vega


def _take_size(vega_lite: Json, key: str, fluid: bool) -> int | None:
    views = [
        node
        for node in nodes(vega_lite)
        if ("mark" in node and "config" not in node) or "layer" in node or node is vega_lite
    ]
    sizes = [view.pop(key) for view in views if fluid and key in view]
    return next((round(size) for size in sizes if isinstance(size, int | float)), None)


def _heights(height: int | None, y_scale: Json | None, panel: PanelSpec, count: int) -> tuple[int, int]:
    if height is None and y_scale and y_scale["type"] in ("band", "point") and isinstance(y_scale["domain"], list):
        height = min(70 + 36 * len(y_scale["domain"]), max(DEFAULT_HEIGHT, 70 + 16 * len(y_scale["domain"])))
        return height, panel.phone_height or height
    height = height or DEFAULT_HEIGHT
    return height, panel.phone_height or min(height, max(160, round(height * (0.85 if count == 1 else 0.66))))


def _check_pick(pick: Json | None, values: Values) -> None:
    for role, id in (pick or {}).items():
        control = values.by_id.get(id)
        if control and role == "probe":
            for column in ("x", "y"):
                values.require(control.options["points"], "table", control.options[column])
        elif control and not all(type(value) in (int, float) for value in control.values):
            raise SiteError(f"ex.pick needs controls whose values are numbers, and those of '{control.name}' are not")


def _with_colours(source: Json, values: Values) -> Json:
    if source.get("draw") != "image":
        return source
    return source | {"domain": source["domain"] or _surface_extent(source, values), "palette": palette(source["ramp"])}


def _surface_extent(source: Json, values: Values) -> list[float]:
    from explorable.frames.decode import decode_field

    low, high = math.inf, -math.inf
    for step in values.frames.steps:
        for _, stored in step.distinct(source["field"]):
            value = decode_field(stored)
            for surface in filter(None, value.get(source["column"], ()) if source["column"] else [value]):
                cells = surface.values[surface.values > (0 if source["log"] else -math.inf)]
                low, high = min(low, cells.min(initial=math.inf)), max(high, cells.max(initial=-math.inf))
    if low > high:
        return [1.0, 10.0]
    return [float(low), float(high if high > low else low + (abs(low) or 1))]
