"""Tells the runtime's plot.js how to bring a chart from one frame to the next.

The plain way is a new view for each frame. There are two shortcuts, each for a list of transforms:

1. The view is kept. A feed is a dataset that rows enter by. When anything changes that its rows pass through, it is
   emptied, so that aggregates, facets and lists of categories forget them, and then filled again.
2. Where nothing remembers rows, a feed is filled without being emptied first, and marks keep their SVG elements.
"""

from explorable.charts.draft import (
    DISCRETE_SCALES,
    Draft,
    Trace,
    in_every_group,
    marks,
    split_domain,
)
from explorable.frames.catalog import Json

# Given new rows for all of their old ones, these keep nothing.
FORGETFUL = {"filter", "formula", "fold", "window", "stack", "lookup"}
GENERATORS = {"sequence", "graticule"}
# Once emptied, so do these. A pivot keeps its first columns, and a joinaggregate the rounding of its sums.
EMPTIABLE = FORGETFUL | GENERATORS | {"aggregate", "bin", "extent", "timeunit", "flatten", "project", "collect"}
EMPTIABLE |= {"impute", "kde", "loess", "regression", "quantile", "geojson", "geopoint", "identifier"}
# One SVG element for each row, which is worth keeping from frame to frame.
ROW_MARKS = {"symbol", "rect", "rule", "text", "arc", "image", "path"}
ROW_NUMBER = "_row_"


def with_feeds(draft: Draft, vega: Json, trace: Trace, reuse: bool) -> Json:
    """The spec and its feeds. Without `reuse`, the second shortcut is not taken."""
    datasets = in_every_group(vega, "data")
    data, feeds, keeps_view = [], [], True
    for dataset in vega["data"]:
        name = dataset["name"]
        fed = [one for one in datasets if name in trace.data[one["name"]].data]
        needs = {need for one in fed for need in draft.from_the_frame(trace.data[one["name"]])}
        feed = {"name": name, "needs": sorted(needs), "flush": not reuse or _remembers(vega, fed)}
        keeps_view &= not needs or _can_be_emptied(vega, fed)
        if name in draft.sources:
            feeds.append(feed)
        elif needs and (halves := _split(dataset, trace)):
            kept, dataset = halves
            feeds.append(feed | {"kept": kept["name"]})
            data.append(kept)
        data.append(dataset)
    vega = vega | {"data": data}
    if reuse and keeps_view:
        _key_by_position(vega, feeds, trace)
    return {"vega": vega, "feeds": feeds, "keepsView": keeps_view}


def _can_be_emptied(vega: Json, fed: list[Json]) -> bool:
    """Rows and columns of facets cross their categories, and Vega keeps every such cell for good."""
    steps = [transform for dataset in fed for transform in dataset.get("transform", ())]
    facets = [mark["from"]["facet"] for mark in marks(vega) if "facet" in mark.get("from", {})]
    crossed = any(one.get("cross") for one in [*steps, *(facet.get("aggregate", {}) for facet in facets)])
    return not crossed and all(transform["type"] in EMPTIABLE for transform in steps)


def _remembers(vega: Json, fed: list[Json]) -> bool:
    names = {dataset["name"] for dataset in fed}
    kinds = {transform["type"] for dataset in fed for transform in dataset.get("transform", ())}
    facets = [mark["from"]["facet"] for mark in marks(vega) if "facet" in mark.get("from", {})]
    discrete = [scale for scale in in_every_group(vega, "scales") if scale["type"] in DISCRETE_SCALES]
    listed = [part for scale in discrete for part in split_domain(scale.get("domain"))[0]]
    return not kinds <= FORGETFUL or any(part["data"] in names for part in [*facets, *listed])


def _split(dataset: Json, trace: Trace) -> tuple[Json, Json] | None:
    """For rows that are in the spec itself: a dataset that keeps them, and a feed to copy them into."""
    steps = dataset.get("transform", [])
    generated = bool(steps) and steps[0]["type"] in GENERATORS
    if "source" in dataset or not (generated or "values" in dataset) or "signal" in str(steps[:generated]):
        return None
    if trace.data[dataset["name"]].selected and not steps:  # it holds a selection
        return None
    kept = dataset | {"name": f"{dataset['name']} kept", "transform": steps[:generated]}
    return kept, {"name": dataset["name"], "transform": steps[generated:]}


def _key_by_position(vega: Json, feeds: list[Json], trace: Trace) -> None:
    """The nth new row then takes over the nth old row's SVG element, so the order stays that of a new view."""
    replaced = {feed["name"] for feed in feeds if not feed["flush"]}
    flushed = {feed["name"] for feed in feeds if feed["flush"]}
    top_level = {dataset["name"] for dataset in vega["data"]}
    numbered = {}
    for mark in marks(vega):
        name = mark.get("from", {}).get("data")
        if mark["type"] in ROW_MARKS and name in top_level and not {"key", "sort", "transform"} & mark.keys():
            inputs = trace.data[name]
            if inputs.settled_by_the_setting and inputs.data & replaced and not inputs.data & flushed:
                mark["key"] = ROW_NUMBER
                numbered[name] = {"type": "window", "ops": ["row_number"], "as": [ROW_NUMBER]}
    vega["data"] = [
        dataset | {"transform": [*dataset.get("transform", ()), numbered[dataset["name"]]]}
        if dataset["name"] in numbered
        else dataset
        for dataset in vega["data"]
    ]
