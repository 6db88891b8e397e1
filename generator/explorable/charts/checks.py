"""Refuses charts that Vega-Lite would silently draw wrong."""

import re
from dataclasses import replace

from explorable.charts.cases import Cases, spread
from explorable.charts.domains import Reach
from explorable.charts.draft import Draft, Inputs, Trace, dataset_of, marks, split_domain, transforms, update_of
from explorable.charts.extremes import Question
from explorable.charts.poster import Scene, Stage
from explorable.charts.survey import Answer, survey
from explorable.errors import SiteError
from explorable.expressions import cannot_fail, columns_in, expressions, names_in, nodes, without_columns
from explorable.frames.catalog import Json, Source
from explorable.frames.settings import Setting

# The parts of a composite mark, which may well be empty: a box plot need have no outliers.
COMPOSITE_STYLES = ("boxplot-", "errorbar-", "errorband-")
FIRST_BATCH, MOST_TRIED = 16, 24


def fields_on_log_scales(draft: Draft) -> dict[str, list[Json]]:
    """Call before domains are held. Those that the author has fixed name no data, so the marks are read too."""
    found = {}
    for name, scale in draft.scales.items():
        parts, _ = split_domain(scale.get("domain"))
        if scale["type"] != "log" or (scale.get("clamp") and not parts):
            continue
        for mark in marks(draft.vega):
            fields = [node.get("field") for node in nodes(update_of(mark)) if node.get("scale") == name]
            placed = [{"data": dataset_of(mark, draft.vega), "field": field} for field in fields]
            parts += [part for part in placed if part["data"] and isinstance(part["field"], str) and part not in parts]
        found[name] = parts
    return found


def refuse_zero_on_log_scales(draft: Draft, fields: dict[str, list[Json]], reaches: dict[str, Reach]) -> None:
    stacked = {name for transform in transforms(draft.vega) if transform["type"] == "stack" for name in transform["as"]}
    for name, parts in fields.items():
        known = reaches[name].answers  # those of the domain's own parts, which come first
        answers = [*known, *survey(draft, [Question([part]) for part in parts[len(known) :]])]
        fixed_ends = [end for end in draft.scales[name]["domain"] if isinstance(end, int | float)]
        if all(end < 0 for end in [*fixed_ends, *(end for answer in answers for end in answer.extent)]):
            continue  # a log scale may lie wholly below zero
        for part, answer in zip(parts, answers, strict=True):
            if (setting := _first_not_positive(answer)) is None:
                continue
            if part["field"] in stacked:
                cause = f"the marks on the log scale for {name} are stacked, and a stack starts at zero"
                raise SiteError(cause, "Pass stack=None to that channel.")
            cause = f"the log scale for {name} meets a value of zero or less at {answer.cases.describe(setting)}"
            raise SiteError(cause, f"Filter those rows of '{part['field']}' out, or use type='symlog'.")


def _first_not_positive(answer: Answer) -> Setting | None:
    return next((one for one, (low, *_) in answer.found if isinstance(low, int | float) and low <= 0), None)


def try_expressions(stage: Stage, vega_lite: Json) -> None:
    """Where one of the author's could fail, draw the chart at more settings than its scales have called for."""
    if not all(cannot_fail(node[key]) for node, key in expressions(vega_lite)):
        settings, _ = Cases(stage.draft, [*stage.draft.sources, *stage.draft.params]).every()
        stage.scenes([settings[position] for position in spread(len(settings), MOST_TRIED)], until="the end")


def refuse_blank_layers(stage: Stage, trace: Trace, default: Scene) -> None:
    """A layer that has rows must draw something at some setting, unless it is there for a case that may yet arise."""
    draft = stage.draft
    for mark in marks(draft.vega):
        name, styles = mark.get("name", ""), mark.get("style", [])
        if mark["type"] == "group" or name in default.drawn or not dataset_of(mark, draft.vega):
            continue
        inputs = trace.marks[name]
        sources = [draft.sources[source] for source in sorted(inputs.data & draft.sources.keys())]
        waits = inputs.selected or any(source.rows == "tried" or source.draw for source in sources)
        if waits or any(style.startswith(COMPOSITE_STYLES) for style in styles) or not _has_rows(inputs, draft):
            continue
        lenient = _without_thresholds(stage, sources) if default.drawn else None
        if lenient and name in lenient.scenes([draft.values.setting], until=name)[0].drawn:
            continue
        encoded = [trace.signals[signal] for signal in names_in(update_of(mark)) & trace.signals.keys()]
        settings, complete = Cases(draft, draft.from_the_frame(Inputs.of_all([inputs, *encoded]))).every()
        if complete and not _ever_drawn(lenient or stage, name, settings):
            rows = f"the rows of '{sources[0].field}'" if sources else "its rows"
            hint = "Check its filters, the types of its columns (text under :Q or :T is left out) and its domains."
            raise SiteError(f"the {(styles or [mark['type']])[0]} layer draws none of {rows} at any setting", hint)


def _has_rows(inputs: Inputs, draft: Draft) -> bool:
    tables = [draft.values.fields[source.field] for name, source in draft.sources.items() if name in inputs.data]
    inline = [dataset.get("values") for dataset in draft.vega["data"] if dataset["name"] in inputs.data]
    return all(any(table.lengths) for table in tables) and [] not in inline


def _without_thresholds(stage: Stage, sources: list[Source]) -> Stage | None:
    """A layer that flags numbers past a threshold is rightly empty beside others, if no number gets that far."""
    tables = [stage.draft.values.fields[source.field] for source in sources]
    texts = {column for table in tables for column, cells in table.samples.items() if str in map(type, cells)}

    def is_threshold(test: str) -> bool:
        return not re.search(r"""==|['"]|isFinite""", without_columns(test)) and not columns_in(test) & texts

    lenient = stage.draft.without_filters(is_threshold)
    return None if transforms(lenient.vega) == transforms(stage.draft.vega) else replace(stage, draft=lenient)


def _ever_drawn(stage: Stage, name: str, settings: list[Setting]) -> bool:
    first = [settings[position] for position in spread(len(settings), FIRST_BATCH)]
    batches = [first, settings] if len(settings) > len(first) else [first]
    return any(name in stage.scenes(batch, until=name)[-1].drawn for batch in batches)
