"""Holds scales still: each domain that comes from a frame's data becomes its union over all frames.

Stacks, bins, counts and filters exist only inside Vega, so Vega works the domains out, for many frames in one run.
"""

import json
import re
from dataclasses import dataclass
from typing import Any

from explorable.catalog import Json
from explorable.charts.cases import Cases
from explorable.charts.engine import draw_scenegraph
from explorable.charts.expressions import names_in, nodes
from explorable.charts.vega import with_inputs
from explorable.errors import SiteError
from explorable.frames.settings import Setting, describe
from explorable.frames.values import Values

DISCRETE = ("ordinal", "band", "point")
# The transforms that Vega-Lite adds by itself, which leave a column's extremes where they are.
_HARMLESS = re.compile(r"(\(?is(Valid|Finite|Date)\(\+?datum\[[^\]]+\]\)\)*( && | \|\| )?)+|toDate\(datum\[[^\]]+\]\)")
Answers = list[tuple[Setting, list[Any]]]


@dataclass
class _Question:
    """What does this domain come to?"""

    references: list[Json]  # {data, field}
    datasets: list[Json]  # all that those are made from
    sources: list[str]  # the datasets among them that a frame fills
    params: list[str]
    discrete: bool
    sort: Any


class DomainFixer:
    def __init__(self, vega: Json, sources: dict[str, Json], params: dict[str, str], values: Values) -> None:
        self.vega, self.sources, self.params, self.values = vega, sources, params, values

    def fix(self, free: set[str]) -> None:
        self._fix_bins()
        for scale in self.vega.get("scales", ()):
            references, others = _split_domain(scale.get("domain"))
            if scale["name"] in free or scale["type"] == "quantile" or not references:
                continue
            sort = scale["domain"].get("sort")
            if question := self._question(references, scale["type"] in DISCRETE, sort):
                answers, complete = self._ask(question)
                domain = _merge([found for _, found in answers], sort) if question.discrete else _extent(answers)
                if scale["type"] == "log" and domain and domain[0] <= 0 <= domain[1]:
                    raise self._zero_on_log_scale(scale["name"], answers)
                if domain:
                    parts = [domain, *others, *([] if complete else references)]
                    scale["domain"] = domain if len(parts) == 1 else {"fields": parts}

    def _zero_on_log_scale(self, name: str, answers: Answers) -> SiteError:
        setting = next(setting for setting, ends in answers if any(end is not None and end <= 0 for end in ends))
        where = describe(self.values.figure.controls, setting)
        hint = "Filter those rows out, or use type='symlog'."
        return SiteError(f"the log scale for {name} meets a value of zero or less at {where}", hint)

    def _fix_bins(self) -> None:
        for dataset in [dataset for dataset in self.vega.get("data", ()) if "source" in dataset]:
            transforms = dataset.get("transform", [])
            for position, transform in enumerate(transforms):
                if transform["type"] != "extent":
                    continue
                self.vega["data"].append(dataset | {"name": "unbinned", "transform": transforms[:position]})
                question = self._question([{"data": "unbinned", "field": transform["field"]}], False, None)
                extent = _extent(self._ask(question)[0]) if question else []
                self.vega["data"].pop()
                for other in transforms if extent else ():
                    if other["type"] == "bin" and other["extent"] == {"signal": transform["signal"]}:
                        other["extent"] = extent

    def _question(self, references: list[Json], discrete: bool, sort: Any) -> _Question | None:
        """None if no frame can change the answer."""
        datasets = with_inputs(self.vega, [reference["data"] for reference in references])
        names = {dataset["name"] for dataset in datasets}
        sources, params = sorted(names & self.sources.keys()), sorted(names_in(datasets) & self.params.keys())
        return _Question(references, datasets, sources, params, discrete, sort) if sources or params else None

    def _ask(self, question: _Question) -> tuple[Answers, bool]:
        """The domain in each frame that can matter, and whether those are all of them."""
        sources = [self.sources[name] for name in question.sources]
        transforms = [transform for dataset in question.datasets for transform in dataset.get("transform", ())]
        stacks = [transform for transform in transforms if transform["type"] == "stack"]
        plain = all(transform in stacks or _HARMLESS.fullmatch(transform.get("expr", "?")) for transform in transforms)
        plain = plain and not (stacks and any(source.get("rows") == "at" for source in sources))
        cases = Cases(self.values, sources, [self.params[param] for param in question.params], whole=plain)
        columns = {reference["field"].replace("\\", "") for reference in question.references}
        stacks = [stack for stack in stacks if columns & {name.replace("\\", "") for name in stack["as"]}]
        more, complete = ([], True) if plain else cases.spread()
        settings = cases.distinct([self.values.setting, *cases.extremes(columns, stacks, question.discrete), *more])
        inputs = [cases.inputs(setting) for setting in settings]
        if isinstance(question.sort, dict) and question.sort.get("field", "").endswith("_sort_index"):
            # The author listed an order, which only shows whole when the rows of all frames are together.
            pooled = [[row for case in inputs for row in case[slot]] for slot in range(len(sources))]
            settings, inputs = [settings[0], *settings], [[*pooled, *inputs[0][len(sources) :]], *inputs]
        return list(zip(settings, self._run(question, inputs), strict=True)), complete

    def _run(self, question: _Question, inputs: list[list[Any]]) -> list[list[Any]]:
        """One group mark for each case, holding its own copy of the datasets and printing its domain."""
        slot = {name: f"parent.inputs[{n}]" for n, name in enumerate([*question.sources, *question.params])}
        datasets = [
            dataset | {"values": {"signal": slot[dataset["name"]]}} if dataset["name"] in question.sources else dataset
            for dataset in map(_with_numeric_dates, question.datasets)
        ]
        domain: Json = question.references[0] if len(question.references) == 1 else {"fields": question.references}
        scale = {"name": "asked", "domain": domain | ({"sort": question.sort} if question.sort else {})}
        group = {
            "type": "group",
            "from": {"data": "cases"},
            "signals": [{"name": param, "update": slot[param]} for param in question.params],
            "data": datasets,
            "scales": [scale | ({"type": "ordinal"} if question.discrete else {"type": "linear", "zero": False})],
            "marks": [{"type": "text", "encode": {"update": {"text": {"signal": "domain('asked')"}}}}],
        }
        spec: Json = {key: self.vega[key] for key in ("signals", "scales", "projections") if key in self.vega}
        spec["data"] = [*self.vega["data"], {"name": "cases", "values": [{"inputs": case} for case in inputs]}]
        scene = draw_scenegraph(spec | {"marks": [group], "autosize": "none"})["scenegraph"]
        return [case["items"][0]["items"][0].get("text") or [] for case in scene["items"][0]["items"][0]["items"]]


def _with_numeric_dates(dataset: Json) -> Json:
    """A Date does not survive the way back from JavaScript, and a scale takes a number for it just as well."""
    transforms = []
    for transform in dataset.get("transform", ()):
        transforms.append(transform)
        for name in transform["as"] if transform["type"] == "timeunit" else ():
            cell = f"datum[{json.dumps(name)}]"
            transforms.append({"type": "formula", "expr": f"isValid({cell}) ? time({cell}) : null", "as": name})
    return dataset | {"transform": transforms}


def _split_domain(domain: Any) -> tuple[list[Json], list[Any]]:
    """A domain's references to data, and its other parts."""
    if not isinstance(domain, dict):
        return [], []
    parts = domain.get("fields", [domain])
    parts = [{"data": domain["data"], "field": part} if isinstance(part, str) else part for part in parts]
    others = [part for part in parts if not any("data" in node for node in nodes(part))]
    return [{"data": part["data"], "field": part["field"]} for part in parts if part not in others], others


def _extent(answers: Answers) -> list[float]:
    ends = [end for _, answer in answers for end in answer if isinstance(end, int | float)]
    return [min(ends), max(ends)] if ends else []


def _merge(lists: list[list[Any]], sort: Any) -> list[Any]:
    """The union. Unless it is sorted, a category that the first list lacks goes beside its neighbours."""
    if sort is True:
        union = dict.fromkeys(item for items in lists for item in items)
        return sorted(union, key=lambda item: (item is not None, isinstance(item, str), 0 if item is None else item))
    merged = list(lists[0])
    known = set(merged)
    for items in (items for items in lists[1:] if not known.issuperset(items)):
        place = next((merged.index(item) for item in items if item in known), len(merged))
        for item in items:
            if item not in known:
                merged.insert(place, item)
                known.add(item)
            place = merged.index(item) + 1
    return merged
