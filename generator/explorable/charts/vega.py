"""Adjusts compiled Vega: surfaces, clipping, dates and tooltips."""

import json
import math
import re
from collections.abc import Iterable, Iterator

from explorable import colors
from explorable.catalog import Json
from explorable.charts.expressions import nodes, rewrite

_LOCAL_TIME = re.compile(
    r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|(?<![\w.])"""
    r"(datetime|timeFormat|timeParse|timeOffset|timeSequence|year|quarter|month|week|date|day|dayofyear|hours|minutes)(?=\()"
)


def marks(group: Json) -> Iterator[Json]:
    for mark in group.get("marks", ()):
        yield mark
        yield from marks(mark)


def inputs_of(dataset: Json) -> list[str]:
    lookups = [transform["from"] for transform in dataset.get("transform", ()) if transform["type"] == "lookup"]
    return [dataset["source"], *lookups] if isinstance(dataset.get("source"), str) else lookups


def with_inputs(vega: Json, names: Iterable[str]) -> list[Json]:
    """These top-level datasets and all that they are made from, each after its inputs."""
    by_name = {dataset["name"]: dataset for dataset in vega.get("data", ())}
    ordered: dict[str, Json] = {}

    def add(name: str) -> None:
        if dataset := by_name.pop(name, None):
            for needed in inputs_of(dataset):
                add(needed)
            ordered[name] = dataset

    for name in names:
        add(name)
    return list(ordered.values())


def note_reusable(vega: Json, sources: dict[str, Json]) -> None:
    """The browser may change a source's rows in place where no transform or mark remembers other rows."""
    risky = {mark["from"].get("facet", mark["from"]).get("data") for mark in marks(vega) if _follows_row_order(mark)}
    for dataset in vega.get("data", ()):
        if any(transform["type"] not in ("formula", "filter") for transform in dataset.get("transform", ())):
            risky.add(dataset["name"])
    tainted = {dataset["name"] for dataset in with_inputs(vega, filter(None, risky))}
    for name, source in sources.items():
        source["reusable"] = name not in tainted


def _follows_row_order(mark: Json) -> bool:
    joined = [one for one in [mark, *marks(mark)] if one["type"] in ("line", "area", "trail")]
    return "from" in mark and ("data" in mark or any("sort" not in one for one in joined))


def use_utc(vega: Json) -> None:
    """A date then looks the same to the build and to readers in every time zone."""

    def in_utc(found: re.Match[str]) -> str:
        name = found[1]
        return found[0] if not name else "utc" if name == "datetime" else "utc" + name.removeprefix("time")

    rewrite(vega, lambda expression: _LOCAL_TIME.sub(in_utc, expression))
    for node in nodes(vega):
        for key in ("type", "formatType"):
            if node.get(key) == "time":
                node[key] = "utc"
        if node.get("type") == "timeunit":
            node["timezone"] = "utc"


def clip_to_fixed_domains(vega: Json) -> None:
    """Call before the data-driven domains are fixed: those hold every mark already."""
    continuous = [scale for scale in vega.get("scales", ()) if scale["type"] not in ("band", "point", "ordinal")]
    fixed = {
        scale["name"]
        for scale in continuous
        if not any("data" in node for node in nodes(scale.get("domain"))) or {"domainMin", "domainMax"} & scale.keys()
    }
    for mark in marks(vega):
        update = mark.get("encode", {}).get("update", {})
        if mark["type"] != "group" and any(
            node.get("scale") in fixed for node in nodes([update.get("x"), update.get("y")])
        ):
            mark.setdefault("clip", True)


def defer_tooltips(vega: Json) -> None:
    """Format a mark's tooltip when it is pointed at, and not for every mark of every frame."""
    for mark in marks(vega):
        if tooltip := mark.get("encode", {}).get("update", {}).pop("tooltip", None):
            mark["encode"]["hover"] = {"tooltip": tooltip}
        if mark["type"] != "group":
            mark["interactive"] = bool(tooltip) or mark.get("interactive", False)


def draw_surfaces(vega: Json, sources: dict[str, Json]) -> None:
    """Vega-Lite placed each surface and made the axes. Here its stand-in mark becomes an image or a contour."""
    legends = {}
    for number, mark in enumerate(list(marks(vega))):
        datasets = with_inputs(vega, [mark.get("from", {}).get("data", "")])
        source = sources.get(datasets[0]["name"], {}) if datasets else {}
        if source.get("draw") not in ("image", "contour"):
            continue
        update = mark["encode"]["update"]
        x, y = json.dumps(update["x"]["scale"]), json.dumps(update["y"]["scale"])
        left, right, bottom, top = (f"scale({axis}, datum.edges[{n}])" for n, axis in enumerate((x, x, y, y)))
        mark["clip"] = True
        if source["draw"] == "image":
            box = {"x": left, "y": top, "width": f"{right} - {left}", "height": f"{bottom} - {top}"}
            mark["encode"]["update"] = {name: {"signal": expression} for name, expression in box.items()} | {
                # An image object, unlike a URL, needs no loading, so no frame flashes blank.
                "image": {"field": "image"},
                "aspect": {"value": False},
                "smooth": {"value": source["smooth"]},
            }
            if source["legend"]:
                legends[source["legend"]] = source
            continue
        placed = (
            "{width: datum.grid.width, height: datum.grid.height, values: datum.grid.values, "
            f"scale: [({right} - {left}) / datum.grid.width, ({top} - {bottom}) / datum.grid.height], "
            f"translate: [{left}, {bottom}]}}"
        )
        transform = [
            {"type": "formula", "expr": placed, "as": "placed"},
            {"type": "isocontour", "field": "placed", "thresholds": {"signal": source["expr"]}},
        ]
        vega["data"].append({"name": f"contour_{number}", "source": mark["from"]["data"], "transform": transform})
        style = {name: {"value": value} for name, value in source["style"].items() if value is not None}
        mark |= {"type": "path", "from": {"data": f"contour_{number}"}, "encode": {"update": style}}
        mark["transform"] = [{"type": "geopath", "field": "datum.contour"}]
    for number, (title, source) in enumerate(legends.items()):
        _add_legend(vega, f"surface_{number}", title, source)


def _add_legend(vega: Json, name: str, title: str, source: Json) -> None:
    low, high = source["domain"]
    count = len(source["ramp"])
    along = [n / (count - 1) for n in range(count)]
    domain = [low * (high / low) ** t if source["log"] else low + (high - low) * t for t in along]
    stops = [bytes.fromhex((stop + "ff")[1:9]) for stop in source["ramp"]]
    ramp = [f"rgba({red}, {green}, {blue}, {alpha / 255:.3f})" for red, green, blue, alpha in stops]
    vega["scales"].append({"name": name, "type": "log" if source["log"] else "linear", "domain": domain, "range": ramp})
    legend: Json = {"fill": name, "type": "gradient", "title": title, "orient": "top", "direction": "horizontal"}
    legend |= {"labelOverlap": True, "gradientStrokeColor": colors.grid, "gradientStrokeWidth": 1}
    powers = (
        [10.0**power for power in range(math.ceil(math.log10(low)), math.floor(math.log10(high)) + 1)]
        if source["log"]
        else []
    )
    ticks = {"values": powers, "format": "~s" if low >= 1 else "~g"} if len(powers) > 1 else {"tickCount": 3}
    vega.setdefault("legends", []).append(legend | ticks)


def stack_legends(vega: Json) -> None:
    """Side by side where there is room; on a phone they would run off the edge."""
    direction = {"signal": "viewWidth < 480 ? 'vertical' : 'horizontal'"}
    layout = {"top": {"direction": direction, "margin": {"signal": "viewWidth < 480 ? 2 : 18"}}}
    vega["config"]["legend"] = {"layout": layout} | vega["config"].get("legend", {})
    vega.setdefault("signals", []).insert(0, {"name": "viewWidth", "value": 0})
