"""From a panel's Vega-Lite to all that a page needs to show it, stage by stage."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace

import orjson

from explorable.charts import checks, shared_x
from explorable.charts.bundle import NEEDS_RARE_TRANSFORMS
from explorable.charts.colours import colour_every_category, has_own_background
from explorable.charts.domains import Reach, hold_bins, hold_scales
from explorable.charts.draft import Draft, Trace
from explorable.charts.edges import line_up, without_edges
from explorable.charts.feeds import with_feeds
from explorable.charts.files import Addresses, vet_addresses
from explorable.charts.fitting import fit, is_steady, least_width
from explorable.charts.legends import set_legends_out
from explorable.charts.outlines import with_relative_paths
from explorable.charts.plotted import plotted_tables
from explorable.charts.pointing import checked_pick, defer_tooltips
from explorable.charts.poster import Scene, Stage, as_poster, without_guides
from explorable.charts.sizes import GAP, WIDE, Box, Wanted
from explorable.charts.surfaces import draw_surfaces
from explorable.charts.titles import LiveTitle, bind_titles
from explorable.charts.translate import Workshop, translate
from explorable.errors import Mistakes, SiteError, suggest
from explorable.frames.catalog import ChartSpec, Json
from explorable.frames.values import Values, template_parts
from explorable.panels import Panel, in_columns

THUMBNAIL = (260, 150)


@dataclass
class ChartPanel(Panel):
    needs_rare_transforms: bool


def _in_the_authors_terms(error: SiteError, values: Values) -> SiteError:
    if found := re.search(r'Unrecognized signal name: \\?"(\w+)', str(error)):
        hint = suggest(found[1], [*values.controls, *values.fields])
        return SiteError(f"the chart uses '{found[1]}', which is not a control or scalar of the figure", hint)
    return error


def thumbnail(panel: Panel, values: Values, workshop: Workshop) -> str:
    runtime = panel.runtime
    vega = without_guides(without_edges(runtime["vega"]))
    draft = Draft(vega, panel.sources, runtime["params"], values, workshop.engine, runtime["fluid"], runtime["menus"])
    stage = Stage(draft, runtime["feeds"], runtime["keepsView"], steady=False, addresses=runtime["addresses"])
    return _poster(stage.scenes([values.setting], THUMBNAIL if draft.fluid else None)[0])


def _poster(scene: Scene) -> str:
    return with_relative_paths(as_poster(scene.svg))


@dataclass
class _Chart:
    """One on its way to being a panel."""

    spec: ChartSpec
    vega_lite: Json
    wanted: Wanted | None
    draft: Draft
    # The stages fill these in.
    pick: Json | None = field(init=False)
    addresses: Addresses = field(init=False)
    titles: list[LiveTitle] = field(init=False)
    constant: set[str] = field(init=False)
    reaches: dict[str, Reach] = field(init=False)
    trace: Trace = field(init=False)
    stage: Stage = field(init=False)
    box: Box = field(init=False)
    scenes: list[Scene] = field(init=False)

    @classmethod
    def of(cls, spec: ChartSpec, values: Values, workshop: Workshop) -> _Chart:
        return cls(spec, *translate(spec, values, workshop))


def compile_column(specs: list[ChartSpec], values: Values, share: float, workshop: Workshop) -> list[Panel]:
    """The charts of one column, of which there is usually just one."""
    charts = _each(lambda spec: _Chart.of(spec, values, workshop), specs, values)
    sharing = _share_x(charts, workshop)
    by_name = [shared_x.sorts_by_name(chart.draft) for chart in sharing]
    _each(lambda chart: _hold(chart, workshop, shares_x=any(chart is one for one in sharing)), charts, values)
    if sharing:
        drafts, reaches = [chart.draft for chart in sharing], [chart.reaches["x"] for chart in sharing]
        united = shared_x.unite_domains(drafts, reaches, by_name, [chart.constant for chart in sharing])
        for chart in sharing:
            chart.reaches["x"] = united
    _each(lambda chart: _set_stage(chart, share), charts, values)
    if sharing:
        _share_width(sharing, roughly=True)  # so that labels are fitted to the plot that is left
    _each(_fit, charts, values)
    if sharing:
        _line_up_posters(sharing)
    return _each(lambda chart: _as_panel(chart, share), charts, values)


def _each[Given, Made](stage: Callable[[Given], Made], charts: list[Given], values: Values) -> list[Made]:
    """One chart's mistake does not hide another's."""
    made, mistakes = [], Mistakes()
    for chart in charts:
        try:
            made.append(stage(chart))
        except SiteError as error:
            mistakes.extend(_in_the_authors_terms(error, values).mistakes)
    mistakes.raise_if_any()
    return made


def _share_x(charts: list[_Chart], workshop: Workshop) -> list[_Chart]:
    """Returns those that share it, which now agree on all but its domain."""
    willing = [chart for chart in charts if chart.spec.shares_x]
    sharing = [chart for chart in willing if len(willing) > 1 and shared_x.has_x(chart.draft)]
    if len(sharing) < 2:
        return []
    specs = shared_x.agreed([chart.spec for chart in sharing], [chart.draft for chart in sharing])
    for chart, spec in zip(sharing, specs, strict=True):
        if spec.vega_lite != chart.spec.vega_lite:
            chart.vega_lite, chart.wanted, chart.draft = translate(spec, chart.draft.values, workshop)
        chart.spec = spec
    drafts = [chart.draft for chart in sharing]
    shared_x.merge_options(drafts)
    shared_x.label_the_lowest(drafts)
    return sharing


def _hold(chart: _Chart, workshop: Workshop, shares_x: bool) -> None:
    draft = chart.draft
    chart.pick = checked_pick(chart.spec.pick, draft)
    chart.addresses = vet_addresses(draft, workshop.folders)
    chart.titles = bind_titles(draft)
    on_log_scales = checks.fields_on_log_scales(draft)
    chart.constant = hold_bins(draft)
    free = set(draft.scales if chart.spec.provisional else chart.spec.rescale)
    chart.reaches = hold_scales(draft, free=free, shared={"x"} if shares_x else set())
    checks.refuse_zero_on_log_scales(draft, on_log_scales, chart.reaches)
    colour_every_category(draft, chart.reaches)


def _set_stage(chart: _Chart, share: float) -> None:
    draft, reaches = chart.draft, chart.reaches
    draw_surfaces(draft.vega, draft.sources)
    defer_tooltips(draft)
    set_legends_out(draft.vega, reaches)

    chart.trace = draft.trace(draft.vega)
    fed = with_feeds(draft, draft.vega, chart.trace, reuse=True)
    draft.vega = fed["vega"]
    steady = fed["keepsView"] and is_steady(draft, chart.trace, reaches, chart.constant)
    chart.stage = Stage(draft, fed["feeds"], fed["keepsView"], steady, chart.addresses.urls)

    panels = draft.values.figure.panels
    row = in_columns(panels)
    chart.box = Box(round((WIDE - GAP * (len(row) - 1)) * share), own_phone_poster=bool(chart.titles))
    if chart.wanted:
        alone, stacked = len(panels) == 1, len(row[chart.spec.column]) > 1
        chart.box.most_width = chart.wanted.most_width(draft.scales, reaches)
        chart.box.heights = chart.wanted.heights(draft.scales, reaches, chart.spec, alone, stacked)


def _share_width(charts: list[_Chart], roughly: bool = False) -> None:
    most_width = max((chart.box.most_width for chart in charts if chart.box.most_width), default=None)
    for chart in charts:
        # A wide poster that served a phone would shrink to its own chart's height there.
        chart.box = replace(chart.box, most_width=most_width, own_phone_poster=True)
    line_up([(chart.stage, chart.box) for chart in charts], roughly)


def _fit(chart: _Chart) -> None:
    chart.scenes, chart.box = fit(chart.stage, chart.reaches, chart.box, chart.titles)


def _line_up_posters(charts: list[_Chart]) -> None:
    """Fitting may have wrapped labels, moved legends or widened a chart."""
    _share_width(charts)
    for chart in charts:
        chart.scenes = [chart.stage.scenes([chart.draft.values.setting], size)[0] for size in chart.box.poster_sizes]


def _as_panel(chart: _Chart, share: float) -> Panel:
    draft, stage, addresses = chart.draft, chart.stage, chart.addresses
    checks.try_expressions(stage, chart.vega_lite)
    if not chart.spec.provisional:
        checks.refuse_blank_layers(stage, chart.trace, chart.scenes[0])
    runtime = stage.to_json() | {
        "sources": {name: source.to_json() for name, source in draft.sources.items()},
        "params": draft.params,
        "menus": draft.menus,
        "exactIntegers": any(source.as_text for source in draft.sources.values()),
        "addresses": addresses.urls,
        "pick": chart.pick,
        "fluid": draft.fluid,
        "mostWidth": chart.box.most_width,
    }
    posters = list(map(_poster, chart.scenes))
    return ChartPanel(
        kind=chart.spec.kind,
        runtime=runtime,
        posters=posters,
        share=round(100 * share),
        heights=chart.box.heights,
        least_width=0 if draft.fluid else least_width(posters[0], draft),
        own_colours=has_own_background(draft.vega),
        sources=draft.sources,
        valued_controls=_valued_controls(draft, chart.spec.pick or {}),
        tables=plotted_tables(draft),
        files=addresses.files,
        committed={"vl.json": chart.vega_lite},
        needs_rare_transforms=bool(NEEDS_RARE_TRANSFORMS.search(orjson.dumps(runtime))),
    )


def _valued_controls(draft: Draft, pick: Json) -> set[str]:
    formatted = [name for title in draft.params.values() for _, name, spec in template_parts(title) if spec]
    used = {*draft.params.values(), *formatted}
    parameters = {control.id for name, control in draft.values.controls.items() if name in used}
    cursors = {source.control for source in draft.sources.values() if source.by in ("size", "value", "count")}
    return parameters | cursors | {pick[axis] for axis in ("x", "y") if axis in pick}
