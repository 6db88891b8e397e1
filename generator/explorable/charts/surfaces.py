"""Turns the stand-in marks of `ex.heatmap`, `ex.contour` and `ex.regions` into images and contours."""

import json
import math

from explorable import colors
from explorable.charts.draft import marks, with_inputs
from explorable.charts.views import layers
from explorable.frames.catalog import Json, Source


def title_surfaces(vega_lite: Json, sources: dict[str, Source]) -> None:
    """A surface takes its axis titles from the layers around it, and not from its own corner columns."""
    drawn = {name for name, source in sources.items() if source.draw}
    for axis in "xy" if drawn else ():
        channels = [
            (layer.data.get("name") in drawn, channel)
            for layer in layers(vega_lite)
            for name, channel in layer.channels
            if name == axis
        ]
        if not any("title" in channel or "title" in (channel.get("axis") or {}) for _, channel in channels):
            title = next((channel["field"] for own, channel in channels if not own and "field" in channel), axis)
            for channel in (channel for own, channel in channels if own):
                channel["title"] = title


def draw_surfaces(vega: Json, sources: dict[str, Source]) -> None:
    """Vega-Lite placed each surface and made the axes. Here its stand-in mark becomes an image or a contour."""
    legends = {}
    for number, mark in enumerate(list(marks(vega))):
        datasets = with_inputs(vega, [mark.get("from", {}).get("data", "")])
        source = sources.get(datasets[0]["name"]) if datasets else None
        if not source or source.draw not in ("image", "contour"):
            continue
        update = mark["encode"]["update"]
        x, y = json.dumps(update["x"]["scale"]), json.dumps(update["y"]["scale"])
        left, right, bottom, top = (f"scale({axis}, datum.edges[{n}])" for n, axis in enumerate((x, x, y, y)))
        mark["clip"] = True
        if source.draw == "image":
            place = {"x": left, "y": top, "width": f"{right} - {left}", "height": f"{bottom} - {top}"}
            mark["encode"]["update"] = {name: {"signal": expression} for name, expression in place.items()} | {
                # An image object, unlike a URL, needs no loading, so no frame flashes blank.
                "image": {"field": "image"},
                "aspect": {"value": False},
                "smooth": {"value": source.smooth},
            }
            if source.legend:
                legends[source.legend] = source
            continue
        # One column for each level, and then one row for each, so that each has a path of its own.
        columns = [f"level_{position}" for position in range(source.levels.count(",") + 1)]
        box = f"[{left}, {right}, {bottom}, {top}]"
        transform: list[Json] = [
            {"type": "formula", "expr": f"contourPath(datum.grid, {source.levels}[{position}], {box})", "as": column}
            for position, column in enumerate(columns)
        ]
        transform.append({"type": "fold", "fields": columns, "as": ["level", "path"]})
        vega["data"].append({"name": f"contour_{number}", "source": mark["from"]["data"], "transform": transform})
        style = {name: {"value": value} for name, value in (source.style or {}).items() if value is not None}
        update = style | {"path": {"field": "path"}}
        mark |= {"type": "path", "from": {"data": f"contour_{number}"}, "encode": {"update": update}}
    for number, (title, source) in enumerate(legends.items()):
        _add_legend(vega, f"surface_{number}", title, source)


def _add_legend(vega: Json, name: str, title: str, source: Source) -> None:
    low, high = source.domain
    count = len(source.ramp)
    along = [n / (count - 1) for n in range(count)]
    domain = [low * (high / low) ** t if source.log else low + (high - low) * t for t in along]
    stops = [bytes.fromhex((stop + "ff")[1:9]) for stop in source.ramp]
    ramp = [f"rgba({red}, {green}, {blue}, {alpha / 255:.3f})" for red, green, blue, alpha in stops]
    vega["scales"].append({"name": name, "type": "log" if source.log else "linear", "domain": domain, "range": ramp})
    legend: Json = {"fill": name, "type": "gradient", "title": title, "orient": "top", "direction": "horizontal"}
    legend |= {"labelOverlap": True, "gradientStrokeColor": colors.grid, "gradientStrokeWidth": 1}
    powers = (
        [10.0**power for power in range(math.ceil(math.log10(low)), math.floor(math.log10(high)) + 1)]
        if source.log
        else []
    )
    ticks = {"values": powers, "format": "~s" if low >= 1 else "~g"} if len(powers) > 1 else {"tickCount": 3}
    vega.setdefault("legends", []).append(legend | ticks)
