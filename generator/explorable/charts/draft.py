"""A chart's compiled Vega while it is being adjusted, and what Vega says about its parts."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace

from explorable.charts.engine import Engine
from explorable.frames.catalog import Json, Source
from explorable.frames.values import Values

DISCRETE_SCALES = ("ordinal", "band", "point")
SIZE_SIGNALS = {"width", "height", "viewWidth"}


@dataclass
class Inputs:
    """All that a dataset, signal, scale or mark is made from, itself included."""

    data: set[str] = field(default_factory=set)
    signals: set[str] = field(default_factory=set)
    scales: set[str] = field(default_factory=set)
    selected: bool = False  # whether a selection of the reader's is among them

    @property
    def settled_by_the_setting(self) -> bool:
        return not (self.selected or self.scales or self.signals & SIZE_SIGNALS)

    @classmethod
    def of_all(cls, parts: Iterable[Inputs]) -> Inputs:
        whole = cls()
        for part in parts:
            whole = cls(
                whole.data | part.data,
                whole.signals | part.signals,
                whole.scales | part.scales,
                whole.selected or part.selected,
            )
        return whole


@dataclass
class Trace:
    data: dict[str, Inputs]
    marks: dict[str, Inputs]  # what their rows are made from
    signals: dict[str, Inputs]
    scales: dict[str, Inputs]


@dataclass
class Draft:
    vega: Json
    sources: dict[str, Source]  # the datasets that a frame fills
    params: dict[str, str]  # signal → the control or scalar that sets it
    values: Values
    engine: Engine
    fluid: bool  # whether it is fitted to its panel
    menus: dict[str, str] = field(default_factory=dict)  # signal → the control whose index it holds

    def trace(self, spec: Json) -> Trace:
        bare = spec | {
            "data": [dataset | {"values": []} if "values" in dataset else dataset for dataset in spec["data"]]
        }
        traced = self.engine.ask("inputs", spec=bare)
        return Trace(
            **{
                kind: {
                    name: Inputs(set(one["data"]), set(one["signals"]), set(one["scales"]), one["selected"])
                    for name, one in named.items()
                }
                for kind, named in traced.items()
            }
        )

    def from_the_frame(self, inputs: Inputs) -> set[str]:
        """Those of them that a setting gives."""
        return (inputs.data & self.sources.keys()) | (inputs.signals & {*self.params, *self.menus})

    @property
    def has_selections(self) -> bool:
        return any("on" in signal for signal in in_every_group(self.vega, "signals"))

    def without_filters(self, dropped: Callable[[str], bool]) -> Draft:
        """A copy that lacks the filters for whose expressions `dropped` is true."""

        def unfiltered(dataset: Json) -> Json:
            steps = dataset.get("transform", ())
            return dataset | {
                "transform": [one for one in steps if one["type"] != "filter" or not dropped(one["expr"])]
            }

        return replace(self, vega=self.vega | {"data": list(map(unfiltered, self.vega["data"]))})

    def with_all_selected(self) -> Draft:
        return self.without_filters(lambda test: "vlSelection" in test)

    @property
    def scales(self) -> dict[str, Json]:
        """A facet's independent scales are not among them."""
        return {scale["name"]: scale for scale in self.vega.get("scales", ())}


def marks(group: Json) -> Iterator[Json]:
    for mark in group.get("marks", ()):
        yield mark
        yield from marks(mark)


def in_every_group(vega: Json, key: str) -> list[Json]:
    """All the axes, legends, scales or datasets of a spec."""
    return [part for group in [vega, *marks(vega)] for part in group.get(key, ())]


def transforms(vega: Json) -> list[Json]:
    return [transform for dataset in in_every_group(vega, "data") for transform in dataset.get("transform", ())]


def update_of(mark: Json) -> Json:
    update: Json = mark.get("encode", {}).get("update", {})
    return update


def dataset_of(mark: Json, vega: Json) -> str:
    """The top-level dataset that a mark's rows come from, whole or a facet at a time; or nothing."""
    groups = list(marks(vega))
    facets = [group["from"]["facet"] for group in groups if "facet" in group.get("from", {})]
    origins = {facet["name"]: facet["data"] for facet in facets}
    origins |= {dataset["name"]: dataset.get("source", "") for group in groups for dataset in group.get("data", ())}
    name: str = mark.get("from", {}).get("data", "")
    while name in origins:
        name = origins.pop(name)
    return name if any(dataset["name"] == name for dataset in vega["data"]) else ""


def with_inputs(vega: Json, names: Iterable[str]) -> list[Json]:
    """These top-level datasets and those that their rows come from, each after its inputs."""
    by_name = {dataset["name"]: dataset for dataset in vega["data"]}
    ordered: dict[str, Json] = {}

    def add(name: str) -> None:
        if dataset := by_name.pop(name, None):
            lookups = [one["from"] for one in dataset.get("transform", ()) if one["type"] == "lookup"]
            for needed in [dataset.get("source", ""), *lookups]:
                add(needed)
            ordered[name] = dataset

    for name in names:
        add(name)
    return list(ordered.values())


def space_ticks(guide: Json, scale: str, step: float) -> None:
    """Ask for no more ticks than fit `step` apart. Vega's own `tickMinStep` can still round to half of that."""
    count = guide.get("tickCount", 5)
    if not isinstance(count, str) and not (isinstance(count, dict) and "interval" in count):
        wanted = count["signal"] if isinstance(count, dict) else count
        guide["tickCount"] = {"signal": f"min({wanted}, max(1, abs(span(domain({json.dumps(scale)}))) / {step}))"}


def split_domain(domain: object) -> tuple[list[Json], list[object]]:
    """A scale's references to data, as {data, field}, and the other parts of its domain."""
    if not isinstance(domain, dict):
        return [], [domain] if domain else []
    parts = domain.get("fields", [domain])
    parts = [{"data": domain["data"], "field": part} if isinstance(part, str) else part for part in parts]
    references = [part for part in parts if isinstance(part, dict) and "data" in part]
    others = [part for part in parts if part not in references]
    return [{"data": part["data"], "field": part["field"]} for part in references], others
