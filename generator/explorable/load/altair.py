"""Reads an Altair chart into plain Vega-Lite, with what its data frames know and JSON would lose."""

import datetime as dt
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

lazy import altair as alt
lazy import narwhals

from explorable.digests import digest
from explorable.errors import SiteError
from explorable.expressions import nodes
from explorable.frames.catalog import Json
from explorable.frames.encode import category_orders
from explorable.frames.scalars import on_one_clock, plain
lazy from explorable.model.layers import SOURCE_MARK

# Digests of the charts that Altair has found valid, the latest last. That takes ten times as long as writing one.
valid_charts: dict[str, None] = {}


@dataclass
class ReadChart:
    vega_lite: Json
    sources: dict[str, Json]  # dataset name → the options of its ex.table or surface
    orders: dict[str, list[Any]]


def read_chart(chart: Any, theme: tuple[str, Json]) -> ReadChart:
    if not isinstance(chart, alt.TopLevelMixin):
        hint = "A step returns any other picture. Leave chart= out, or place it there with ex.output(name)."
        raise SiteError(f"chart= takes an Altair chart or a list of them, not {type(chart).__name__}", hint)
    name, options = theme
    with alt.theme.enable(name, **options):
        vega_lite = _vega_lite(chart)
    _type_datums(vega_lite)
    orders: dict[str, list[Any]] = {}
    for data in _data_of(chart):
        frame = narwhals.from_native(data, eager_only=True, pass_through=True)
        if frame is not data:
            orders |= category_orders({name: frame.get_column(name).to_native() for name in frame.columns})
            zoned = [name for name, kind in frame.schema.items() if getattr(kind, "time_zone", None)]
            _keep_wall_clocks(vega_lite, zoned)
    return ReadChart(vega_lite, _take_sources(vega_lite), orders)


def _vega_lite(chart: Any) -> Json:
    try:
        # Python writes NaN and Infinity, which are not JSON. They are missing values, as in a table.
        return dict(json.loads(_valid_json(chart), parse_constant=lambda _: None))
    except Exception as error:
        if found := re.search(r"(.+?) encoding field is specified without a type", str(error)):
            hint = f"Write '{found[1]}:Q' for numbers, ':N' for categories, ':O' for ordered ones or ':T' for dates."
            raise SiteError(f"the chart does not say what type the column '{found[1]}' has", hint) from None
        raise SiteError(f"Altair refuses this chart: {type(error).__name__}", detail=str(error)[:1500]) from None


def _valid_json(chart: Any) -> str:
    spec = chart.to_dict(validate=False)
    # Altair gathers the rows of data frames under "datasets", and does not validate those either.
    own = {key: part for key, part in spec.items() if key != "datasets" or chart.datasets is not alt.Undefined}
    key = digest(alt.__version__, type(chart).__name__, repr(own))
    if key not in valid_charts:
        try:
            chart.validate(own)
        except Exception:
            spec = chart.to_dict()  # which raises in Altair's own words
    valid_charts.pop(key, None)
    valid_charts[key] = None
    return json.dumps(spec)


def _data_of(chart: Any) -> Iterator[Any]:
    yield getattr(chart, "data", None)
    for key in ("layer", "concat", "hconcat", "vconcat", "spec"):
        inner = getattr(chart, key, None)
        for part in inner if isinstance(inner, list) else [inner] if hasattr(inner, "to_dict") else []:
            yield from _data_of(part)


def _keep_wall_clocks(vega_lite: Json, columns: list[str]) -> None:
    """Times with a zone then read as they do in a step's table."""
    for column in columns:
        for rows in (rows for rows in vega_lite.get("datasets", {}).values() if isinstance(rows, list)):
            zoned = [row for row in rows if re.search(r"T[\d:.]+(Z|[+-]\d\d:?\d\d)$", str(row.get(column)))]
            times = on_one_clock([dt.datetime.fromisoformat(row[column]) for row in zoned])
            for row, time in zip(zoned, times, strict=True):
                row[column] = plain(time).isoformat()


def _type_datums(chart: Json) -> None:
    """Vega-Lite cannot tell the type of an expression, or a date from text, so they take their channel's."""
    encodings = [node["encoding"] for node in nodes(chart) if isinstance(node.get("encoding"), dict)]
    channels = [(name, one) for encoding in encodings for name, one in encoding.items() if isinstance(one, dict)]
    types = {name: channel["type"] for name, channel in channels if "type" in channel}
    for name, channel in (pair for pair in channels if not pair[0].endswith("2")):
        datum = channel.get("datum")
        if isinstance(datum, dict) and "expr" in datum:
            channel.setdefault("type", types.get(name, "quantitative"))
        elif isinstance(datum, str) and types.get(name) == "temporal":
            channel.setdefault("type", "temporal")


def _take_sources(chart: Json) -> dict[str, Json]:
    """Give each use of a frame's data a plain name, and return what the names stand for."""
    sources: dict[str, Json] = {}
    for data in [node["data"] for node in nodes(chart) if isinstance(node.get("data"), dict)]:
        name = data.get("name")
        if name is None or {"values", "url"} & data.keys() or name in chart.get("datasets", ()):
            continue
        source = json.loads(name.removeprefix(SOURCE_MARK)) if name.startswith(SOURCE_MARK) else {"field": name}
        name = ":".join([source["field"], *(source[key] for key in ("draw", "rows") if key in source)])
        while sources.setdefault(name, source) != source:
            name += "+"
        data["name"] = name
    return sources
