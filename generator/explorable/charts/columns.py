"""What Altair would know from a data frame, and Vega-Lite cannot: the names, orders and kinds of a table's columns."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from explorable.charts.views import FACET_CHANNELS, Layer, layers
from explorable.errors import Mistakes, SiteError
from explorable.expressions import columns_in, nodes
from explorable.frames.catalog import ChartSpec, Json, Source
from explorable.frames.decode import decode_field
from explorable.frames.scalars import LARGEST_EXACT
from explorable.frames.values import Values

SURFACE_COLUMNS = {"x", "x2", "y", "y2", "image"}
SORTED_CHANNELS = {"x", "y", "xOffset", "yOffset", "color", "fill", "stroke", "shape", "size", "opacity", "strokeDash"}
SORTED_CHANNELS |= {"theta", "radius", "angle", "strokeWidth", "fillOpacity", "strokeOpacity", *FACET_CHANNELS}
# The keys under which a transform names the columns that it reads.
COLUMN_KEYS = ["groupby", "fold", "flatten", "lookup", "on", "regression", "loess", "density", "quantile", "impute"]
COLUMN_KEYS += ["stack", "pivot", "extent"]
EXPRESSIONS = ("filter", "calculate", "test")
LIMITS = [("scale", "domain"), ("scale", "domainMin"), ("scale", "domainMax"), ("axis", "values")]
FIRST_YEAR, LAST_YEAR = 1000, 2999
# Numbers that would be early in 1970 as milliseconds, with what they more likely are.
NOT_MILLISECONDS = {
    "years": (FIRST_YEAR, LAST_YEAR, "chart the column as :O or :Q, or return dates"),
    "dates written as YYYYMMDD": (15000101, 22001231, "return pd.to_datetime(column, format='%Y%m%d')"),
    "seconds since 1970": (3e8, 5e9, "return pd.to_datetime(column, unit='s')"),
}
_DAY_AND_MONTH = re.compile(r"\s*(\d\d?)[./-](\d\d?)[./-](\d\d|\d{4})\b")


class Columns:
    """The columns behind each layer of a spec, which it completes."""

    def __init__(self, spec: Json, panel: ChartSpec, values: Values) -> None:
        self.spec, self.panel, self.values = spec, panel, values
        self.layers = list(layers(spec))

    def _source(self, layer: Layer) -> Source | None:
        return self.panel.sources.get(layer.data.get("name", ""))

    def _inline_rows(self, layer: Layer) -> list[Json]:
        rows = layer.data.get("values") or self.spec.get("datasets", {}).get(layer.data.get("name"))
        return [row for row in rows if isinstance(row, dict)] if isinstance(rows, list) else []

    def _samples(self, layer: Layer, column: str) -> list[Any]:
        """Cells that include the least and the greatest. None if a transform may have written the column."""
        if any(column in _listed(node.get("as")) for node in nodes(layer.transforms)):
            return []
        if source := self._source(layer):
            return self.values.fields[source.field].samples.get(column, [])
        return [row[column] for row in self._inline_rows(layer) if row.get(column) is not None]

    def _cells(self, layer: Layer, column: str) -> set[Any]:
        if not (source := self._source(layer)):
            return set(map(str, self._samples(layer, column)))
        stored = self.values.step_of(source.field).distinct(source.field)
        return {str(cell) for _, table in stored for cell in decode_field(table).get(column, ())}

    def _plain_channels(self) -> Iterator[tuple[Layer, str, Json, list[str]]]:
        for layer in self.layers:
            for name, channel in layer.channels:
                if columns := [unescaped(column) for column in layer.columns_of(channel)]:
                    yield layer, name, channel, columns

    def check_dates(self, mistakes: Mistakes) -> set[str]:
        """Refuses those that Vega would misread. Returns the columns of years, which it can be told to read."""
        dated = [
            (layer, column, channel)
            for layer, _, channel, columns in self._plain_channels()
            if _is_dated(channel)
            for column in columns
        ]
        for layer in self.layers:
            timed = [node for node in nodes(layer.transforms) if "timeUnit" in node and "field" in node]
            dated += [(layer, unescaped(node["field"]), node) for node in timed]
        years = set()
        for layer, column, channel in dated:
            samples = self._samples(layer, column)
            with mistakes.at():
                if any(isinstance(sample, str) and _DAY_AND_MONTH.match(sample) for sample in samples):
                    _refuse_unless_month_first(column, self._cells(layer, column))
                if not samples or any(type(sample) not in (int, float) for sample in samples) or _shows_time(channel):
                    continue
                if all(FIRST_YEAR <= sample <= LAST_YEAR for sample in samples) and self._only_a_date(column):
                    years.add(column)
                else:
                    _refuse_other_units(column, min(samples), max(samples))
        return years

    def _only_a_date(self, column: str) -> bool:
        """Whether nothing in the chart takes the column for a number, or compares it with one."""
        for layer, _, channel, columns in self._plain_channels():
            limits = [(channel.get(part) or {}).get(key) for part, key in LIMITS if column in columns]
            numbers = [end for limit in limits for end in (limit if isinstance(limit, list) else [limit])]
            if (column in columns and not _is_dated(channel)) or any(type(end) in (int, float) for end in numbers):
                return False
            if column in _read_by_transforms(layer):
                return False
        return True

    def keep_categories_apart(self) -> dict[str, Source]:
        """JavaScript rounds integers past 2⁵³, so those that are categories go as text. Returns the sources."""
        sources = dict(self.panel.sources)
        for layer in self.layers:
            for column in sorted(self._categories(layer)):
                if not any(type(cell) is int and abs(cell) > LARGEST_EXACT for cell in self._samples(layer, column)):
                    continue
                if (name := layer.data.get("name", "")) in sources:
                    sources[name] = replace(sources[name], as_text=tuple({*sources[name].as_text, column}))
                for row in self._inline_rows(layer):
                    row[column] = for_vega(row.get(column), exact=True)
        return {name: replace(source, as_text=tuple(sorted(source.as_text))) for name, source in sources.items()}

    def _categories(self, layer: Layer) -> set[str]:
        discrete = [channel for _, channel in layer.channels if channel.get("type") in ("nominal", "ordinal")]
        named = [column for channel in discrete for column in layer.columns_of(channel)]
        named += [column for node in nodes(layer.transforms) for column in node.get("groupby", ())]
        return set(map(unescaped, named))

    def keep_orders(self) -> None:
        """An ordered column sorts its channel, as it does in Altair when the type is left off."""
        for layer, name, channel, columns in self._plain_channels():
            source = self._source(layer)
            orders = self.values.fields[source.field].orders if source else self.panel.orders
            order = [for_vega(category, exact=True) for column in columns for category in orders.get(column, ())]
            untouched = not {"sort", "aggregate", "bin", "timeUnit"} & channel.keys()
            if order and untouched and name in SORTED_CHANNELS and channel.get("type") in ("nominal", "ordinal"):
                channel["sort"] = order

    def named(self) -> list[tuple[Source, str]]:
        """Each column that a layer asks of a frame."""
        found = []
        for layer in self.layers:
            if source := self._source(layer):
                names = [name for node, key in _column_keys(layer) for name in _listed(node[key])]
                names += [column for _, channel in layer.channels for column in layer.columns_of(channel)]
                names += _read_by_transforms(layer)
                found += [(source, name) for name in dict.fromkeys(names) if name]
        return found

    def escape_names(self) -> dict[str, str]:
        """Vega-Lite takes a dot or a bracket in a name for a path into the row. Returns escaped → plain names."""
        changed: dict[str, str] = {}
        for layer in self.layers:
            source = self._source(layer)
            known = self.values.fields[source.field].columns if source else {}
            awkward = {name: escaped(name) for name in known if escaped(name) != name}
            changed |= {new: name for name, new in awkward.items()}
            for _, channel in layer.channels:
                plain_field = not {"aggregate", "bin", "timeUnit"} & channel.keys()
                if plain_field and isinstance(channel.get("field"), str) and channel["field"] in awkward:
                    channel.setdefault("title", channel["field"])
            for node, key in _column_keys(layer):
                names = [awkward.get(name, name) for name in _listed(node[key])]
                node[key] = names if isinstance(node[key], list) else names[0]
            for names in layer.repeats.values():
                names[:] = [awkward.get(name, name) for name in names]
        return changed


def refuse_missing_columns(named: list[tuple[Source, str]], vega: Json, values: Values, mistakes: Mistakes) -> None:
    """A name is a mistake only if nothing in the compiled chart can make such a column."""
    transforms = [one for node in nodes(vega) for one in node.get("transform", ()) if isinstance(one, dict)]
    if any(one["type"] == "pivot" or one.get("params") for one in transforms):
        return
    made = {name for one in transforms for key in ("as", "values") for name in _listed(one.get(key))}
    made |= {"_vgsid_", *(unescaped(name) for name in made)}
    for source, name in named:
        table = values.fields[source.field]
        readings = [name, unescaped(name), re.split(r"[.\[]", name)[0]]
        if not set(readings) & (made | (SURFACE_COLUMNS if source.draw else set())):
            with mistakes.at():
                if table.kind == "surface":
                    raise SiteError(f"the surface '{source.field}' has no column '{name}'")
                in_a_list = re.split(r"\[\d", name)[0]
                values.require(
                    source.field, "table", next((one for one in readings[:2] if one in table.columns), in_a_list)
                )


def _read_by_transforms(layer: Layer) -> list[str]:
    """The columns that its transforms and conditions name."""
    conditions = [channel.get("condition") for _, channel in layer.channels]
    tests = [node[key] for node in nodes([layer.transforms, conditions]) for key in EXPRESSIONS if key in node]
    names = [column for test in tests if isinstance(test, str) for column in sorted(columns_in(test))]
    keys = _column_keys(replace(layer, channels=[("test", {"test": test}) for test in tests]))
    return names + [name for node, key in keys for name in _listed(node[key])]


def _is_dated(channel: Json) -> bool:
    return channel.get("type") == "temporal" or "timeUnit" in channel


def _column_keys(layer: Layer) -> Iterator[tuple[Json, str]]:
    for transform in layer.transforms:
        yield from ((transform, key) for key in COLUMN_KEYS if _listed(transform.get(key)))
    own = [{key: part for key, part in transform.items() if key != "from"} for transform in layer.transforms]
    nested = [node for transform in own for node in nodes(list(transform.values()))]
    for node in [*layer.transforms, *nested, *nodes([channel for _, channel in layer.channels])]:
        if isinstance(node.get("field"), str):
            yield node, "field"


def _listed(names: Any) -> list[str]:
    """One name or a list of names. Anything else names no column."""
    listed = names if isinstance(names, list) else [names]
    return listed if all(isinstance(name, str) for name in listed) else []


def escaped(name: str) -> str:
    return re.sub(r"""([.\[\]'"\\])""", r"\\\1", name)


def unescaped(name: str) -> str:
    return re.sub(r"\\(.)", r"\1", name)


def for_vega(cell: Any, exact: bool) -> Any:
    """`cellForVega` in the runtime's rows.js is its twin."""
    if type(cell) is int and abs(cell) > LARGEST_EXACT:
        return str(cell) if exact else float(cell)
    return None if isinstance(cell, float) and not abs(cell) < float("inf") else cell


def _shows_time(channel: Json) -> bool:
    """Then its numbers may well be durations in milliseconds."""
    shown = str([channel.get("timeUnit"), channel.get("format"), (channel.get("axis") or {}).get("format")])
    return bool(re.search(r"%-?[HIMSL]|hours|minutes|seconds", shown))


def _refuse_other_units(column: str, low: float, high: float) -> None:
    for unit, (least, most, advice) in NOT_MILLISECONDS.items():
        if least <= low and high <= most:
            cause = f"the column '{column}' holds numbers from {low} to {high}, and as dates numbers are milliseconds"
            raise SiteError(cause, f"If they are {unit}, {advice}.")


def _refuse_unless_month_first(column: str, cells: set[str]) -> None:
    """Vega reads 03/04/2024 as March. That is known to be right only if some other cell, such as 03/25, says so."""
    dates = sorted((int(found[1]), int(found[2]), cell) for cell in cells if (found := _DAY_AND_MONTH.match(cell)))
    month_first = dates[-1][0] <= 12 and any(day > 12 for _, day, _ in dates)
    if not month_first and any(first != second for first, second, _ in dates):
        cause = f"the column '{column}' has dates such as '{dates[-1][2]}', in which the day may come before the month"
        raise SiteError(cause, "Return real dates: pd.to_datetime(column, dayfirst=True), or dayfirst=False.")
