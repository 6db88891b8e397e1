"""Lets one chart work out another's x domain, for where that cannot be written down once for all frames."""

import copy
import json
from dataclasses import dataclass

from explorable.charts.draft import DISCRETE_SCALES, SIZE_SIGNALS, Draft, with_inputs
from explorable.errors import SiteError
from explorable.expressions import expressions, nodes, rename
from explorable.frames.catalog import Json, Source

DOMAIN = "domain"  # names a scale that does nothing to it


@dataclass
class Loan:
    """All that a chart's x domain is made from, under names that start with `prefix`."""

    prefix: str
    parts: dict[str, list[Json]]  # its data, signals and scales
    sources: dict[str, Source]
    params: dict[str, str]
    menus: dict[str, str]

    @classmethod
    def of(cls, draft: Draft, prefix: str, hint: str) -> Loan:
        vega, own = draft.with_all_selected().vega, draft.scales["x"]
        kind = "point" if own["type"] in DISCRETE_SCALES else "linear"
        given = {key: own[key] for key in ("domain", "bins") if key in own}
        scales = [*vega["scales"], {"name": DOMAIN, "type": kind, "zero": False, **given}]
        inputs = draft.trace(vega | {"scales": scales}).scales[DOMAIN]
        if inputs.selected or inputs.signals & SIZE_SIGNALS:
            cause = "what the reader selects" if inputs.selected else "its size, as a canvas's does"
            raise SiteError(f"a chart cannot share an x axis that depends on {cause}", hint)
        parts = {
            "data": with_inputs(vega, [one["name"] for one in vega["data"] if one["name"] in inputs.data]),
            "signals": [signal for signal in vega["signals"] if signal["name"] in inputs.signals],
            "scales": [scale for scale in scales if scale["name"] in inputs.scales],
        }
        return cls(
            prefix,
            _prefixed(copy.deepcopy(parts), inputs.signals, prefix),
            {prefix + name: source for name, source in draft.sources.items() if name in inputs.data},
            {prefix + name: value for name, value in draft.params.items() if name in inputs.signals},
            {prefix + name: id for name, id in draft.menus.items() if name in inputs.signals},
        )

    @property
    def domain(self) -> str:
        return f"domain({json.dumps(self.prefix + DOMAIN)})"

    @property
    def bins(self) -> Json | None:
        """A histogram's, at whose ends the axis has its ticks."""
        return self.parts["scales"][-1].get("bins")

    def add_to(self, draft: Draft) -> None:
        for kind, parts in self.parts.items():
            draft.vega[kind] += copy.deepcopy(parts)
        draft.sources |= self.sources
        draft.params |= self.params
        draft.menus |= self.menus


def _prefixed(parts: dict[str, list[Json]], signals: set[str], prefix: str) -> dict[str, list[Json]]:
    steps = [transform for dataset in parts["data"] for transform in dataset.get("transform", ())]
    rename(parts, {name: prefix + name for name in [*signals, *(one["signal"] for one in steps if "signal" in one)]})
    for node, key in expressions(parts):
        for name in (scale["name"] for scale in parts["scales"]):
            node[key] = node[key].replace(f"domain({json.dumps(name)})", f"domain({json.dumps(prefix + name)})")
    lookups = [transform for transform in steps if transform["type"] == "lookup"]
    references = [node for node in nodes(parts["scales"]) if {"field", "fields"} & node.keys()]
    named = [part for own in parts.values() for part in own]
    for key, holders in {"name": named, "source": parts["data"], "from": lookups, "data": references}.items():
        for holder in (holder for holder in holders if key in holder):
            holder[key] = prefix + holder[key]
    return parts
