"""Holds scales still: each domain that comes from a frame's data becomes its union over all frames.

Stacks, bins, counts and filters exist only inside Vega, so Vega works the domains out, for many frames in one run.
"""

import json
import re
from dataclasses import dataclass
from typing import Any

import orjson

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
_CELL = r"\(\+?datum\[[^\]]+\]\)"
_HARMLESS = re.compile(rf"(\(?is(Valid|Finite|Date){_CELL}\)*( && | \|\| )?)+|to(Date|Number){_CELL}")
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

    @property
    def varies(self) -> bool:
        return bool(self.sources or self.params)

    @property
    def transforms(self) -> list[Json]:
        return [transform for dataset in self.datasets for transform in dataset.get("transform", ())]

    @property
    def columns(self) -> set[str]:
        return {reference["field"].replace("\\", "") for reference in self.references}

    @property
    def plain(self) -> bool:
        """Then the frames with a column's extremes, or a stack's, are those with the domain's."""
        return all(one["type"] == "stack" or _HARMLESS.fullmatch(one.get("expr", "?")) for one in self.transforms)

    @property
    def only_narrows(self) -> bool:
        """Then rows may be dropped or repeated, but the domain cannot reach past the stored columns."""
        changing = [one for one in self.transforms if not _HARMLESS.fullmatch(one.get("expr", "?"))]
        outputs = [one.get("as", []) for one in changing]
        made = {name for output in outputs for name in ([output] if isinstance(output, str) else output)}
        kinds = {transform["type"] for transform in self.transforms}
        return kinds <= {"filter", "formula", "fold", "window", "lookup"} and not made & self.columns


class DomainFixer:
    def __init__(self, vega: Json, sources: dict[str, Json], params: dict[str, str], values: Values) -> None:
        self.vega, self.sources, self.params, self.values = vega, sources, params, values

    def fix(self, free: set[str]) -> None:
        self._fix_bins()
        for scale in self.vega.get("scales", ()):
            references, others = _split_domain(scale.get("domain"))
            if scale["name"] in free and references and scale["type"] in DISCRETE and not scale["domain"].get("sort"):
                self._follow_row_order(scale["domain"], references)
            if scale["name"] in free or scale["type"] == "quantile" or not references:
                continue
            discrete, sort = scale["type"] in DISCRETE, scale["domain"].get("sort")
            if self._question(references, discrete, sort).varies:
                answers, complete = self._ask_each(references, discrete, sort)
                domain = _merge([found for _, found in answers], sort) if discrete else _extent(answers)
                if scale["type"] == "log" and domain and domain[0] <= 0 <= domain[1]:
                    raise self._zero_on_log_scale(scale["name"], answers)
                if domain:
                    parts = [domain, *others, *([] if complete else references)]
                    scale["domain"] = domain if len(parts) == 1 else {"fields": parts}

    def _follow_row_order(self, domain: Json, references: list[Json]) -> None:
        """Left to itself, Vega would keep categories in the order of the first frame that had them."""
        names = {reference["data"] for reference in references}
        for dataset in (dataset for dataset in self.vega["data"] if dataset["name"] in names):
            dataset.setdefault("transform", []).append({"type": "window", "ops": ["row_number"], "as": ["row_order"]})
            domain["sort"] = {"op": "min", "field": "row_order"}

    def _ask_each(self, references: list[Json], discrete: bool, sort: Any) -> tuple[Answers, bool]:
        """Layers with the same inputs are asked together. Apart, their controls add up and do not multiply."""
        groups: dict[str, list[Json]] = {}
        for reference in references:
            alone = self._question([reference], discrete, sort)
            apart = (not discrete or sort is True) and not alone.plain
            groups.setdefault(repr((alone.sources, alone.params)) if apart else "", []).append(reference)
        results = [self._ask(self._question(group, discrete, sort)) for group in groups.values()]
        return [answer for answers, _ in results for answer in answers], all(complete for _, complete in results)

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
                extent = _extent(self._ask(question)[0]) if question.varies else []
                self.vega["data"].pop()
                for other in transforms if extent else ():
                    if other["type"] == "bin" and other["extent"] == {"signal": transform["signal"]}:
                        other["extent"] = extent

    def _question(self, references: list[Json], discrete: bool, sort: Any) -> _Question:
        datasets = with_inputs(self.vega, [reference["data"] for reference in references])
        names = {dataset["name"] for dataset in datasets}
        sources, params = sorted(names & self.sources.keys()), sorted(names_in(datasets) & self.params.keys())
        return _Question(references, datasets, sources, params, discrete, sort)

    def _ask(self, question: _Question) -> tuple[Answers, bool]:
        """The domain in each frame that can matter, and whether those are all of them."""
        sources = [self.sources[name] for name in question.sources]
        stacks = [transform for transform in question.transforms if transform["type"] == "stack"]
        plain = question.plain and not (stacks and any(source.get("rows") == "at" for source in sources))
        asked = json.dumps([question.datasets, question.references, question.sort])
        by_computed_name = re.search(r"""datum\[(?!\\?["'])""", asked)
        mentioned = None if by_computed_name else set(re.findall(r"\w+", asked))
        cases = Cases(self.values, sources, [self.params[param] for param in question.params], plain, mentioned)
        stacks = [stack for stack in stacks if question.columns & {name.replace("\\", "") for name in stack["as"]}]
        settings, stored = cases.extremes(question.columns, stacks, question.discrete)
        answers = self._answers(question, cases, [self.values.setting, *settings])
        reached = {cell for _, found in answers for cell in found} if question.discrete else set(_extent(answers))
        # Numbers or dates kept as text do not sort as they will once parsed, unless they are ISO dates.
        sortable = question.discrete or all(not isinstance(end, str) or re.match(r"\d{4}-\d\d", end) for end in stored)
        if (plain and sortable) or (question.only_narrows and stored and reached >= stored):
            return answers, True
        more, complete = cases.spread()
        return self._answers(question, cases, [self.values.setting, *settings, *more]), complete

    def _answers(self, question: _Question, cases: Cases, settings: list[Setting]) -> Answers:
        unique: dict[bytes, tuple[Setting, list[Any]]] = {}
        for setting in cases.distinct(settings):
            case = cases.inputs(setting)
            unique.setdefault(orjson.dumps(case), (setting, case))
        settings, inputs = [setting for setting, _ in unique.values()], [case for _, case in unique.values()]
        tables = len(question.sources)
        if isinstance(question.sort, dict) and question.sort.get("field", "").endswith("_sort_index"):
            # The author listed an order, which only shows whole when the rows of all frames are together.
            pooled = [[row for case in inputs for row in case[slot]] for slot in range(tables)]
            settings, inputs = [settings[0], *settings], [[*pooled, *inputs[0][tables:]], *inputs]
        return list(zip(settings, self._run(question, inputs), strict=True))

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
