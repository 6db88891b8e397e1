"""Turns a figure into plain data, so that later stages need none of the author's modules."""

import json
import re
from collections.abc import Sequence
from typing import Any

from explorable.catalog import FigureSpec, Json, PanelSpec
from explorable.charts.expressions import RESERVED, names_in, nodes
from explorable.config import Config
from explorable.errors import Mistakes, SiteError
from explorable.frames.values import template_parts
from explorable.model.controls import Control, by_serial
from explorable.model.figures import Figure, Panel
from explorable.model.layers import SOURCE_MARK
from explorable.model.steps import AnyStep, with_parents


def name_steps(steps: Sequence[AnyStep], owner: str) -> None:
    for step in (step for listed in steps for step in listed.lineage):
        step.take_name(owner, step.__name__)
        for name, found in step.arguments.items():
            found.take_name(owner, name)
        _name_controls(step.controls, owner)


def _name_controls(controls: list[Control], owner: str) -> None:
    for control in controls:
        control.take_name(owner)
        if not control.id:
            raise SiteError("this control has no name", "Assign it to a variable.", control.place)


def describe_figure(figure: Figure, max_settings: int = Config.max_settings) -> FigureSpec:
    if figure.spec is not None:
        return figure.spec
    figure.take_name(figure.module, "figure")
    name_steps(figure.steps, figure.id)
    charts = [_vega_lite(panel.chart) for panel in figure.panels]
    for chart in charts:
        _type_live_datums(chart)
    sources = [_take_sources(chart) for chart in charts]
    controls = _controls(figure, charts, [source for found in sources for source in found.values()])
    mistakes = Mistakes()
    for control in controls:
        with mistakes.at(control.place):
            if figure.controls.setdefault(control.name, control) is not control:
                raise SiteError(f"the figure '{figure.id}' has two controls named '{control.name}'")
            if len(control.values) > max_settings:
                raise SiteError(
                    f"'{control.name}' has {len(control.values):,} values, over the limit of {max_settings:,}"
                )
            control.spec  # noqa: B018
    mistakes.raise_if_any()
    cursors = {}
    for source in (source for found in sources for source in found.values() if "control" in source):
        source["control"] = by_serial[source["control"]].id
        if source["rows"] != "tried":
            cursors[source["field"]] = source["control"]
    panels = [
        PanelSpec(chart, found, _pick(panel), panel.share, panel.phone_height, panel.rescale)
        for panel, chart, found in zip(figure.panels, charts, sources, strict=True)
    ]
    for probe in (control for control in controls if control.kind == "probe"):
        if panels and not any(panel.pick is probe for panel in figure.panels):
            panels[0].pick = panels[0].pick or {"probe": probe.id, "hover": True}
    specs = [control.spec for control in controls]
    readouts = [dict(readout) for readout in figure.readouts]
    figure.spec = FigureSpec(figure.id, figure.place, specs, panels, readouts, figure.alt, cursors, figure.tolerance)
    return figure.spec


def _vega_lite(chart: Any) -> Json:
    import altair as alt

    if not isinstance(chart, alt.TopLevelMixin):
        raise SiteError(f"chart= takes an Altair chart or a list of them, not {type(chart).__name__}")
    try:
        return dict(json.loads(json.dumps(chart.to_dict())))
    except Exception as error:
        if found := re.search(r"(.+?) encoding field is specified without a type", str(error)):
            hint = f"Write '{found[1]}:Q' for numbers, ':N' for categories, ':O' for ordered ones or ':T' for dates."
            raise SiteError(f"the chart does not say what type the column '{found[1]}' has", hint) from None
        raise SiteError(f"Altair refuses this chart: {type(error).__name__}", detail=str(error)[:1500]) from None


def _type_live_datums(chart: Json) -> None:
    """Vega-Lite cannot tell the type of `alt.datum(alt.expr(…))`, so it gets that of its channel in other layers."""
    encodings = [node["encoding"] for node in nodes(chart) if isinstance(node.get("encoding"), dict)]
    channels = [(name, one) for encoding in encodings for name, one in encoding.items() if isinstance(one, dict)]
    types = {name: channel["type"] for name, channel in channels if "type" in channel}
    for name, channel in channels:
        if isinstance(channel.get("datum"), dict) and "expr" in channel["datum"] and not name.endswith("2"):
            channel.setdefault("type", types.get(name, "quantitative"))


def _take_sources(chart: Json) -> dict[str, Json]:
    """Give each use of a frame's data a plain name, and return what the names stand for."""
    sources: dict[str, Json] = {}
    for data in [node["data"] for node in nodes(chart) if isinstance(node.get("data"), dict)]:
        if "url" in data and not data["url"].startswith("data:"):
            raise SiteError(f"the chart loads {data['url']}", "Read the data in a step and chart it with ex.table().")
        name = data.get("name")
        if name is None or "values" in data or name in chart.get("datasets", ()):
            continue
        source = json.loads(name.removeprefix(SOURCE_MARK)) if name.startswith(SOURCE_MARK) else {"field": name}
        name = ":".join([source["field"], *(source[key] for key in ("draw", "rows") if key in source)])
        while sources.setdefault(name, source) != source:
            name += "+"
        data["name"] = name
    return sources


def _controls(figure: Figure, charts: list[Json], sources: list[Json]) -> list[Control]:
    """Those that the steps depend on, and those that only the drawing does."""
    controls = [*figure.listed_controls, *(control for step in figure.steps for control in step.controls)]
    controls += [by_serial[source["control"]] for source in sources if "control" in source]
    for panel in figure.panels:
        picked = [panel.pick] if isinstance(panel.pick, Control | None) else [panel.pick.x, panel.pick.y]
        controls += [control for control in picked if control is not None]
    _name_controls(with_parents(controls), figure.id)
    names = names_in([charts, sources]) - RESERVED
    names -= {param.get("name") for node in nodes(charts) for param in node.get("params", ()) if "select" in param}
    for template in [figure.alt, *(readout.get("template", "") for readout in figure.readouts)]:
        names |= {name for _, name, _ in template_parts(template) if name}
    for readout in figure.readouts:
        names |= set(re.findall(r"\\value\{(\w+)", readout.get("tex", "")))
    names -= {control.name for control in controls}
    controls += [found for name, found in figure.in_reach().items() if name in names and isinstance(found, Control)]
    controls = with_parents(controls)
    _name_controls(controls, figure.id)
    return list(dict.fromkeys([*figure.listed_controls, *controls]))


def _pick(panel: Panel) -> Json | None:
    if panel.pick is None:
        return None
    if isinstance(panel.pick, Control):
        return {"probe": panel.pick.id, "hover": True}
    picked = {axis: control for axis, control in (("x", panel.pick.x), ("y", panel.pick.y)) if control}
    return {axis: control.id for axis, control in picked.items()} | {"hover": panel.pick.hover}
