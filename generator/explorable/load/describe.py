"""Turns a figure into plain data, so that later stages need none of the author's modules. It changes nothing."""

from dataclasses import replace

from explorable.frames.catalog import ChartSpec, FigureSpec, Json, OutputSpec, PanelSpec, Source
from explorable.load.altair import ReadChart
from explorable.model.controls import Control, by_serial
from explorable.model.figures import Figure, Panel, Pick


def describe_figure(figure: Figure, charts: list[ReadChart], controls: list[Control]) -> FigureSpec:
    charted = [panel for panel in figure.panels if panel.is_chart]
    picks = [_pick(panel.pick) for panel in charted]
    placed = [panel.pick for panel in figure.panels]
    loose_probes = [control for control in controls if control.kind == "probe" and control not in placed]
    if loose_probes and picks and picks[0] is None:
        picks[0] = _pick(loose_probes[0])
    described = map(_describe_chart, charted, charts, picks, strict=True)
    panels = [next(described) if panel.is_chart else _describe_output(panel) for panel in figure.panels]
    return FigureSpec(
        id=figure.id,
        place=figure.place,
        controls=[control.spec for control in controls],
        panels=panels,
        readouts=[dict(readout) for readout in figure.readouts],
        alt=figure.alt,
        cursors=_cursors([source for panel in panels for source in panel.sources.values()]),
        tolerance=figure.tolerance,
    )


def _describe_chart(panel: Panel, chart: ReadChart, pick: Json | None) -> ChartSpec:
    return ChartSpec(
        share=panel.share,
        phone_height=panel.phone_height,
        sources={name: _source(options) for name, options in chart.sources.items()},
        vega_lite=chart.vega_lite,
        orders=chart.orders,
        pick=pick,
        rescale=panel.rescale,
        column=panel.column,
        shares_x=panel.shares_x,
    )


def _describe_output(panel: Panel) -> PanelSpec:
    return OutputSpec(panel.share, None, {}, [panel.chart.name], column=panel.column)


def _source(options: Json) -> Source:
    source = Source(**options)
    return replace(source, control=by_serial[options["control"]].id) if source.rows else source


def _cursors(sources: list[Source]) -> dict[str, str]:
    pairs = dict.fromkeys((source.field, source.control) for source in sources if source.rows in ("upto", "at"))
    tables = [table for table, _ in pairs]
    return {table: control for table, control in pairs if tables.count(table) == 1}


def _pick(pick: Pick | Control | None) -> Json | None:
    if pick is None:
        return None
    if isinstance(pick, Control):
        return {"probe": pick.id, "hover": True}
    picked = {axis: control.id for axis, control in (("x", pick.x), ("y", pick.y)) if control}
    return picked | {"hover": pick.hover}
