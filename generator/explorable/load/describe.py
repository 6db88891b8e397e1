"""Turns a figure into plain data, so that later stages need none of the author's modules."""

import re
from collections.abc import Sequence
from dataclasses import replace

from explorable.catalog import FigureSpec, Json, PanelSpec, Source
from explorable.charts.expressions import RESERVED, names_in, nodes
from explorable.config import Config
from explorable.errors import Mistakes, SiteError
from explorable.frames.values import template_parts
from explorable.load.altair import read_chart
from explorable.model.controls import Control, by_serial
from explorable.model.figures import Figure, Panel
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
    charts = [read_chart(panel.chart, figure.theme) for panel in figure.panels]
    sources = [source for chart in charts for source in chart.sources.values()]
    controls = _controls(figure, [chart.vega_lite for chart in charts], sources)
    mistakes = Mistakes()
    for control in controls:
        with mistakes.at(control.place):
            if figure.controls.setdefault(control.name, control) is not control:
                raise SiteError(f"the figure '{figure.id}' has two controls named '{control.name}'")
            if control.count > max_settings:
                raise SiteError(f"'{control.name}' has {control.count:,} values, over the limit of {max_settings:,}")
            control.spec  # noqa: B018
    mistakes.raise_if_any()
    panels = [
        PanelSpec(
            chart.vega_lite,
            {name: _source(options) for name, options in chart.sources.items()},
            chart.orders,
            _pick(panel),
            panel.share,
            panel.phone_height,
            panel.rescale,
        )
        for panel, chart in zip(figure.panels, charts, strict=True)
    ]
    cursors = _cursors([source for panel in panels for source in panel.sources.values()])
    for probe in (control for control in controls if control.kind == "probe"):
        if panels and not any(panel.pick is probe for panel in figure.panels):
            panels[0].pick = panels[0].pick or {"probe": probe.id, "hover": True}
    specs = [control.spec for control in controls]
    readouts = [dict(readout) for readout in figure.readouts]
    figure.spec = FigureSpec(figure.id, figure.place, specs, panels, readouts, figure.alt, cursors, figure.tolerance)
    return figure.spec


def _source(options: Json) -> Source:
    source = Source(**options)
    return replace(source, control=by_serial[options["control"]].id) if source.rows else source


def _cursors(sources: list[Source]) -> dict[str, str]:
    pairs = dict.fromkeys((source.field, source.control) for source in sources if source.rows in ("upto", "at"))
    tables = [table for table, _ in pairs]
    return {table: control for table, control in pairs if tables.count(table) == 1}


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
