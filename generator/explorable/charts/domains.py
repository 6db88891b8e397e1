"""Holds scales still: each domain that comes from a frame's data becomes its union over all frames.

Stacks, bins, counts and filters exist only inside Vega, so Vega works the domains out, for many frames in one run.
Python's part is to choose the frames that can matter.
"""

import copy
import datetime as dt
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from explorable.catalog import Json
from explorable.charts.engine import draw_scenegraph
from explorable.charts.expressions import names_in, nodes
from explorable.charts.rows import rows_for
from explorable.charts.vega import chain
from explorable.errors import SiteError
from explorable.frames.decode import decode_field
from explorable.frames.settings import Grid, Setting, describe, parents_first
from explorable.frames.values import Values

DISCRETE = ("ordinal", "band", "point")
# Past these, transformed data is sampled, and the domain widens for any frame that the sample missed.
MOST_CASES, MOST_ROWS = 2500, 250_000
_VALIDITY = re.compile(
    r"(\(?(isValid|isFinite|isDate)\(\+?datum\[[^\]]+\]\)\)*( && | \|\| )?)+|toDate\(datum\[[^\]]+\]\)"
)


@dataclass
class _Question:
    """What does this domain come to?"""

    references: list[Json]  # {data, field}
    discrete: bool
    sort: Any = None


class DomainFixer:
    def __init__(self, vega: Json, sources: dict[str, Json], params: dict[str, str], values: Values) -> None:
        self.vega, self.sources, self.params, self.values = vega, sources, params, values

    def fix(self, free: set[str]) -> None:
        self._fix_bins()
        for scale in self.vega.get("scales", ()):
            references, others = _split_domain(scale.get("domain"))
            if scale["name"] in free or scale["type"] == "quantile" or not self._inputs(references)[1]:
                continue
            discrete = scale["type"] in DISCRETE
            question = _Question(references, discrete, scale["domain"].get("sort"))
            answers, complete = self._ask(question)
            domain = _merge([answer for _, answer in answers], question.sort is True) if discrete else _extent(answers)
            if scale["type"] == "log" and domain and domain[0] <= 0 <= domain[1]:
                where = describe(self.values.figure.controls, next(s for s, ends in answers if _reaches_zero(ends)))
                hint = "Filter those rows out, or use type='symlog'."
                raise SiteError(f"the log scale for {scale['name']} meets a value of zero or less at {where}", hint)
            if domain:
                parts = [domain, *others, *([] if complete else references)]
                scale["domain"] = domain if len(parts) == 1 else {"fields": parts}

    def _fix_bins(self) -> None:
        for dataset in list(self.vega.get("data", ())):
            transforms = dataset.get("transform", [])
            for position, transform in enumerate(transforms):
                if transform["type"] == "extent" and "source" in dataset:
                    self.vega["data"].append(
                        {"name": "unbinned", "source": dataset["source"], "transform": transforms[:position]}
                    )
                    references = [{"data": "unbinned", "field": transform["field"]}]
                    extent = _extent(self._ask(_Question(references, False))[0]) if self._inputs(references)[1] else []
                    self.vega["data"].pop()
                    for other in transforms if extent else ():
                        if other["type"] == "bin" and other["extent"] == {"signal": transform["signal"]}:
                            other["extent"] = extent

    def _inputs(self, references: list[Json]) -> tuple[list[Json], list[str], list[str]]:
        """The datasets behind these references, and the sources and parameters among their inputs."""
        names = {dataset["name"] for reference in references for dataset in chain(self.vega, reference["data"])}
        for dataset in reversed(self.vega.get("data", [])):
            if dataset["name"] in names:
                lookups = [
                    transform["from"] for transform in dataset.get("transform", ()) if transform["type"] == "lookup"
                ]
                names |= {found["name"] for name in lookups for found in chain(self.vega, name)}
        datasets = [dataset for dataset in self.vega.get("data", ()) if dataset["name"] in names]
        params = sorted(names_in(datasets) & self.params.keys())
        return datasets, [*sorted(names & self.sources.keys()), *params], params

    def _ask(self, question: _Question) -> tuple[list[tuple[Setting, list[Any]]], bool]:
        datasets, inputs, params = self._inputs(question.references)
        sources = {name: self.sources[name] for name in inputs if name not in params}
        transforms = [transform for dataset in datasets for transform in dataset.get("transform", ())]
        stacks = [transform for transform in transforms if transform["type"] == "stack"]
        at = [source["control"] for source in sources.values() if source.get("rows") == "at"]
        plain = not (stacks and at) and all(
            transform["type"] == "stack" or _VALIDITY.fullmatch(transform.get("expr", "?")) for transform in transforms
        )
        settings = [self.values.setting, *self._extremes(question, sources, stacks)]
        complete = True
        if not plain:
            more, complete = self._spread(sources, params, at)
            settings += more
        cases = {}
        for setting in settings:
            key = self._identity(sources, params, setting, [] if plain else at)
            if key not in cases:
                cases[key] = setting, self._case(sources, params, setting, apply_at=not plain)
        answers = self._run(question, datasets, list(sources), params, [case for _, case in cases.values()])
        return [(setting, answer) for (setting, _), answer in zip(cases.values(), answers, strict=True)], complete

    def _step_of(self, name: str) -> Any:
        pairs = zip(self.values.frames.steps, self.values.figure.steps, strict=True)
        return next(read for read, packed in pairs if name in packed.fields)

    def _settled(self, chosen: Setting) -> Setting:
        setting = dict(chosen)
        for control in parents_first(self.values.figure.controls):
            setting.setdefault(control.id, control.default(setting))
        return setting

    def _extremes(self, question: _Question, sources: dict[str, Json], stacks: list[Json]) -> Iterator[Setting]:
        """The frames in which a column, or a stack of one, is least or greatest, or has a new category."""
        columns = {reference["field"].replace("\\", "") for reference in question.references}
        stacks = [stack for stack in stacks if columns & set(stack["as"])]
        for name, drawn in sorted({(source["field"], "draw" in source) for source in sources.values()}):
            source = next(one for one in sources.values() if (one["field"], "draw" in one) == (name, drawn))
            step = self._step_of(name)
            records: dict[Any, tuple[Any, int]] = {}
            for number, stored in step.distinct(name):
                table = _corners(stored, source) if drawn else {column: cells for column, _, cells in stored["columns"]}
                for measure, score in _scores(table, columns, stacks, question.discrete):
                    best = records.get(measure)
                    if best is None or (score != best[0] and (score > best[0]) == (measure[0] == "most")):
                        records[measure] = score, number
            yield from (self._settled(step.grid.setting(n)) for n in sorted({number for _, number in records.values()}))

    def _spread(self, sources: dict[str, Json], params: list[str], at: list[str]) -> tuple[list[Setting], bool]:
        """Every setting that gives these inputs other values or, if there are too many, a spread of them."""
        values = self.values
        names = [self.params[param] for param in params]
        ids = {*at, *(values.controls[name].id for name in names if name in values.controls)}
        fields = [*(source["field"] for source in sources.values()), *(n for n in names if n not in values.controls)]
        ids |= {id for name in fields for id in self._step_of(name).grid.ids}
        for control in reversed(parents_first(values.figure.controls)):
            ids |= {control.parent} if control.id in ids and control.parent else set()
        grid = Grid(control for control in values.figure.controls if control.id in ids)
        rows = sum(len(rows_for(source, values.frame, values.by_id, None, False)) for source in sources.values())
        most = max(50, min(MOST_CASES, MOST_ROWS // max(rows, 1)))
        golden = (5**0.5 - 1) / 2  # a stride that no axis's length can fall in step with
        numbers = range(len(grid)) if len(grid) <= 8 * most else [int(n * golden % 1 * len(grid)) for n in range(most)]
        settings = (self._settled(grid.setting(number)) for number in [*numbers, len(grid) - 1])
        distinct = list({self._identity(sources, params, setting, at): setting for setting in settings}.values())
        if len(distinct) <= most + 1:
            return distinct, len(numbers) == len(grid)
        return [distinct[int(n * golden % 1 * len(distinct))] for n in range(most)] + distinct[-1:], False

    def _identity(
        self, sources: dict[str, Json], params: list[str], setting: Setting, at: list[str]
    ) -> tuple[Any, ...]:
        steps = [(self._step_of(source["field"]), source["field"]) for source in sources.values()]
        owners = [step.owner(step.grid.number(setting), name) for step, name in steps]
        return (*owners, *(repr(self._param(param, setting)) for param in params), *(setting[id] for id in at))

    def _field(self, name: str, setting: Setting) -> Any:
        step = self._step_of(name)
        return decode_field(step.record(step.grid.number(setting))[name])

    def _param(self, param: str, setting: Setting) -> Any:
        control = self.values.controls.get(self.params[param])
        value = control.value(setting[control.id]) if control else self._field(self.params[param], setting)
        return None if isinstance(value, float) and not abs(value) < float("inf") else value

    def _case(self, sources: dict[str, Json], params: list[str], setting: Setting, apply_at: bool) -> list[Any]:
        tables = []
        for source in sources.values():
            frame = {source["field"]: self._field(source["field"], setting)}
            chosen = setting if apply_at and source.get("rows") == "at" else None
            tables.append(rows_for(source, frame, self.values.by_id, chosen, paint=False))
        return [*tables, *(self._param(param, setting) for param in params)]

    def _run(
        self, question: _Question, datasets: list[Json], sources: list[str], params: list[str], cases: list[Any]
    ) -> list[Any]:
        """One group mark for each case, holding its own copy of the datasets and printing its domain."""
        slot = {name: f"parent.inputs[{position}]" for position, name in enumerate([*sources, *params])}
        own = [
            {"name": dataset["name"], "values": {"signal": slot[dataset["name"]]}}
            if dataset["name"] in sources
            else dataset
            for dataset in copy.deepcopy(datasets)
        ]
        domain: Json = question.references[0] if len(question.references) == 1 else {"fields": question.references}
        scale = {"name": "asked", "domain": domain | ({"sort": question.sort} if question.sort else {})}
        group = {
            "type": "group",
            "from": {"data": "cases"},
            "signals": [{"name": param, "update": slot[param]} for param in params],
            "data": own,
            "scales": [scale | ({"type": "ordinal"} if question.discrete else {"type": "linear", "zero": False})],
            "marks": [
                {"type": "text", "encode": {"update": {"text": {"signal": "domain('asked')"}, "limit": {"value": 0}}}}
            ],
        }
        spec: Json = {key: self.vega[key] for key in ("signals", "scales", "projections") if key in self.vega}
        spec |= {"data": [*self.vega["data"], {"name": "cases", "values": [{"inputs": case} for case in cases]}]}
        scene = draw_scenegraph(spec | {"marks": [group], "autosize": "none"})["scenegraph"]
        answers = [item["items"][0]["items"][0].get("text") or [] for item in scene["items"][0]["items"][0]["items"]]
        made = [
            transform
            for dataset in datasets
            for transform in dataset.get("transform", ())
            if transform["type"] == "timeunit"
        ]
        if question.discrete and any(question.references[0]["field"] in transform["as"] for transform in made):
            return [[dt.datetime.fromisoformat(cell).timestamp() * 1000 for cell in answer] for answer in answers]
        return answers


def _split_domain(domain: Any) -> tuple[list[Json], list[Any]]:
    """A domain's references to data, and its other parts."""
    if not isinstance(domain, dict):
        return [], []
    parts = domain.get("fields", [domain])
    parts = [{"data": domain["data"], "field": part} if isinstance(part, str) else part for part in parts]
    references = [
        {"data": part["data"], "field": part["field"]} for part in parts if isinstance(part, dict) and "data" in part
    ]
    return references, [part for part in parts if not any("data" in node for node in nodes(part))]


def _corners(stored: Json, source: Json) -> Json:
    from explorable.frames.surfaces import surface_headers

    blob = stored.get("surface") or next(
        (cells for name, _, cells in stored["columns"] if name == source["column"]), None
    )
    headers = [header for header in (surface_headers(blob) if blob else ()) if header]
    ends = {"x": ("x", 0), "x2": ("x", 1), "y": ("y", 0), "y2": ("y", 1)}
    return {name: [header[axis][end] for header in headers] for name, (axis, end) in ends.items()}


def _scores(table: Json, columns: set[str], stacks: list[Json], discrete: bool) -> Iterator[tuple[Any, Any]]:
    for column in columns & table.keys():
        cells = [cell for cell in table[column] if not isinstance(cell, dict | list)]
        cells += [
            float(text)
            for cell in table[column]
            if isinstance(cell, dict)
            for tag, text in cell.items()
            if tag != "date"
        ]
        if discrete:
            yield from ((("has", column, cell), 0) for cell in cells)
            continue
        for kind in (str, int | float):
            if alike := [cell for cell in cells if isinstance(cell, kind)]:
                yield from ((("least", column, kind), min(alike)), (("most", column, kind), max(alike)))
    for position, stack in enumerate(stacks):
        groups = [table.get(name.replace("\\", ""), ()) for name in stack.get("groupby", ())]
        heights: Counter[Any] = Counter()
        for cell, *group in zip(table.get(stack["field"].replace("\\", ""), ()), *groups, strict=False):
            if isinstance(cell, dict):
                cell = float(next(iter(cell.values())))
            if isinstance(cell, int | float):
                heights[cell < 0, repr(group)] += cell  # type: ignore[assignment]
        if heights:
            yield from ((("least", position), min(heights.values())), (("most", position), max(heights.values())))


def _reaches_zero(ends: list[Any]) -> bool:
    return any(end is not None and end <= 0 for end in ends)


def _extent(answers: list[tuple[Setting, list[Any]]]) -> list[float]:
    ends = [end for _, answer in answers for end in answer if isinstance(end, int | float)]
    return [min(ends), max(ends)] if ends else []


def _merge(lists: list[list[Any]], sort: bool) -> list[Any]:
    """The union. A category that the first list lacks goes beside its neighbours in the list that has it."""
    merged = list(lists[0])
    known = set(merged)
    for items in lists[1:]:
        place = next((merged.index(item) for item in items if item in known), len(merged))
        for item in items if not known.issuperset(items) else ():
            if item not in known:
                merged.insert(place, item)
                known.add(item)
            place = merged.index(item) + 1
    return (
        sorted(merged, key=lambda item: (item is not None, isinstance(item, str), 0 if item is None else item))
        if sort
        else merged
    )
