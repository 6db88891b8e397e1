"""The few places where Vega-Lite's output would draw nonsense, or nothing, and the meaning is evident."""

import copy
import json
from collections.abc import Callable

from explorable.charts.draft import (
    DISCRETE_SCALES,
    Draft,
    in_every_group,
    marks,
    space_ticks,
    split_domain,
    transforms,
    update_of,
)
from explorable.charts.views import layers, views
from explorable.errors import SiteError
from explorable.expressions import nodes
from explorable.frames.catalog import Json

# These keep their groups in a plain object, where the word "constructor" is taken already.
GROUPED_IN_OBJECTS = {"stack", "window", "impute", "kde", "quantile", "regression", "loess"}
ROW_ID = "_vgsid_"
YEAR = 366 * 86_400_000


def allow_any_category(vega: Json) -> None:
    """Naming the one grouping column twice gives the same groups, under keys that JavaScript has no use for."""
    facets = [mark["from"]["facet"] for mark in marks(vega) if "facet" in mark.get("from", {})]
    for grouping in [*facets, *(one for one in transforms(vega) if one["type"] in GROUPED_IN_OBJECTS)]:
        if isinstance(grouping.get("groupby"), list) and len(grouping["groupby"]) == 1:
            grouping["groupby"] = grouping["groupby"] * 2


def place_dates(vega: Json) -> None:
    """Vega-Lite parses the dates in a column, but hands a time scale those of a parameter or a datum as text."""
    timed = {scale["name"]: scale for scale in in_every_group(vega, "scales") if scale["type"] in ("time", "utc")}
    given = [node for mark in marks(vega) for node in nodes(mark.get("encode")) if str(node.get("scale")) in timed]
    for scale in timed.values():
        ends = scale["domain"] if isinstance(scale.get("domain"), list) else []
        given += [end for end in [*ends, scale.get("domainMin"), scale.get("domainMax")] if isinstance(end, dict)]
        for part in split_domain(scale.get("domain"))[1]:
            if isinstance(part, dict) and part["signal"].startswith("{data:"):
                part["signal"] = f"{{data: toDate(({part['signal']}).data)}}"
    for node in given:
        if isinstance(node.get("value"), str):
            node["signal"] = json.dumps(node.pop("value"))
        if "signal" in node:
            node["signal"] = f"toDate({node['signal']})"


def read_years(vega: Json, columns: set[str]) -> None:
    """Vega reads the text "2019" as a year, and the number as milliseconds. A fraction is that part of the year."""
    for column in columns:
        cell = f"datum[{json.dumps(column, ensure_ascii=False)}]"
        as_year = f"lerp([utc(floor({cell}), 0), utc(floor({cell}) + 1, 0)], {cell} % 1)"
        for transform in transforms(vega):
            if transform.get("expr") == f"toDate({cell})":
                transform["expr"] = f"isNumber({cell}) && {cell} < 3000 ? {as_year} : toDate({cell})"
    for scale in in_every_group(vega, "scales"):
        if scale["type"] == "time" and any(part["field"] in columns for part in split_domain(scale.get("domain"))[0]):
            for axis in (axis for axis in in_every_group(vega, "axes") if axis["scale"] == scale["name"]):
                space_ticks(axis, scale["name"], YEAR)


def reach_live_datums(vega: Json) -> None:
    """Vega-Lite puts `alt.datum(alt.expr(…))` into a domain in a form that Vega cannot read. It becomes a dataset."""
    for scale in in_every_group(vega, "scales"):
        domain = scale.get("domain")
        parts = domain.get("fields", []) if isinstance(domain, dict) else [domain]
        for number, part in enumerate(parts):
            if isinstance(part, list) and len(part) == 1 and isinstance(part[0], dict) and "expr" in part[0]:
                name = f"datum {len(vega['data'])}"
                formula = {"type": "formula", "expr": part[0]["expr"], "as": "datum"}
                vega["data"].append({"name": name, "values": [{}], "transform": [formula]})
                parts[number] = {"data": name, "field": "datum"}
                scale["domain"] = domain if isinstance(domain, dict) else parts[number]


def keep_rows_selected(draft: Draft) -> None:
    """A selection knows a row by a number that Vega never gives out twice. Its position lasts from frame to frame."""
    numbered = [
        one for one in draft.vega["data"] if any(step["type"] == "identifier" for step in one.get("transform", ()))
    ]
    trace = draft.trace(draft.vega) if numbered else None
    for number, dataset in enumerate(numbered):
        if trace and not trace.data[dataset["name"]].selected:
            by_position = [
                {"type": "window", "ops": ["row_number"], "as": [ROW_ID]},
                {"type": "formula", "expr": f"datum.{ROW_ID} % 1e9 + {number}e9", "as": ROW_ID},
            ]
            steps = dataset["transform"]
            dataset["transform"] = [
                new for step in steps for new in (by_position if step["type"] == "identifier" else [step])
            ]


def restore_sorts(vega_lite: Json, vega: Json, to_vega: Callable[[Json], Json]) -> None:
    """Where layers disagree, Vega-Lite sorts by name. Asked for separate scales, it shows what each layer wanted."""
    channels = {
        name
        for layer in layers(vega_lite)
        for name, one in layer.channels
        if one.get("sort", "ascending") != "ascending"
    }
    by_name = [
        (channel, scale)
        for channel in sorted(channels)
        for scale in vega["scales"]
        if f"_{scale['name']}".endswith(f"_{channel}") and _lists_categories(scale, by_name=True)
    ]
    if not by_name or not any("layer" in view for view in views(vega_lite)):
        return
    variant = copy.deepcopy(vega_lite)
    for view in views(variant):
        if "layer" in view:
            view.setdefault("resolve", {}).setdefault("scale", {}).update(dict.fromkeys(channels, "independent"))
    apart = to_vega(variant)
    for channel, scale in by_name:
        owner = scale["name"].removesuffix(channel)
        wanted = [
            other
            for other in in_every_group(apart, "scales")
            if other["name"].startswith(owner) and other["name"].endswith(f"_{channel}")
            if _lists_categories(other, by_name=False)
        ]
        if wanted:
            _sort_like(wanted[0], scale, vega, apart)


def _lists_categories(scale: Json, by_name: bool) -> bool:
    from_data = scale["type"] in DISCRETE_SCALES and bool(split_domain(scale.get("domain"))[0])
    return from_data and (scale["domain"].get("sort") is True) == by_name


def _sort_like(model: Json, scale: Json, vega: Json, apart: Json) -> None:
    parts, others = split_domain(scale["domain"])
    own_parts, _ = split_domain(model["domain"])
    if model not in apart["scales"] or apart["data"] != vega["data"]:
        hint = "Give every layer the same list as its sort, or the same alt.EncodingSortField with op='min' or 'max'."
        raise SiteError(f"Vega-Lite drops the sort of '{own_parts[0]['field']}', since the layers disagree on it", hint)
    if parts == own_parts and not others:
        scale["domain"] = model["domain"]
        return
    order = {"name": f"{scale['name']} order", "type": "point", "domain": model["domain"]}
    vega["scales"].append(order)
    scale["domain"] = {"fields": [{"signal": f"domain({json.dumps(order['name'])})"}, *others, *parts]}


def clip_to_fixed_domains(vega: Json) -> None:
    """Call before the data's domains are held: those take in every mark already."""
    fixed = {
        scale["name"]
        for scale in in_every_group(vega, "scales")
        if scale["type"] not in DISCRETE_SCALES
        and (not split_domain(scale.get("domain"))[0] or {"domainMin", "domainMax"} & scale.keys())
    }
    for mark in marks(vega):
        places = [update_of(mark).get(key) for key in ("x", "xc", "y", "yc")]
        if mark["type"] != "group" and any(str(node.get("scale")) in fixed for node in nodes(places)):
            mark.setdefault("clip", True)
