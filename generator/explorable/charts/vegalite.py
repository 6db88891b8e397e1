"""Checks a panel's Vega-Lite against the frames, and completes it."""

import copy
import re
from collections.abc import Iterator
from typing import Any

from explorable import colors
from explorable.catalog import Json, PanelSpec
from explorable.charts.expressions import RESERVED, columns_in, expressions, names_in, nodes, rename
from explorable.charts.theme import CONFIG, merged
from explorable.errors import Mistakes, SiteError
from explorable.frames.values import Values

SURFACE_COLUMNS = {"x", "x2", "y", "y2", "image"}
# What transforms call their output when the author does not say.
DEFAULT_OUTPUTS = {"fold": ["key", "value"], "density": ["value", "density"], "quantile": ["prob", "value"]}


def complete(panel: PanelSpec, values: Values) -> tuple[Json, dict[str, str]]:
    """The finished spec, and for each of its parameters the control or scalar that sets it."""
    spec = copy.deepcopy(panel.vega_lite)
    mistakes = Mistakes()
    for source in panel.sources.values():
        with mistakes.at():
            _check_source(source, values)
    mistakes.raise_if_any()
    _Columns(panel.sources, values, mistakes).visit(spec, None, set())
    mistakes.raise_if_any()
    _title_surfaces(spec, panel.sources)
    config = spec.get("config", {})
    if config.get("view", {}).keys() == {"continuousWidth", "continuousHeight"}:  # Altair's own theme
        del config["view"]
    over_surface = {"mark": {"color": colors.ink}} if any("draw" in one for one in panel.sources.values()) else {}
    spec["config"] = merged(merged(CONFIG, over_surface), config)
    return spec, _bind_parameters(spec, panel.sources, values)


def _check_source(source: Json, values: Values) -> None:
    drawn_whole = "draw" in source and not source.get("column")
    values.require(source["field"], "surface" if drawn_whole else "table", source.get("column"))


def _bind_parameters(spec: Json, sources: dict[str, Json], values: Values) -> dict[str, str]:
    declared = [param for node in nodes(spec) for param in node.get("params", ())]
    used = names_in([spec | {"config": {}}, list(sources.values())]) | {param["name"] for param in declared}
    scalars = {name for name, found in values.fields.items() if found.kind == "scalar"}
    bound = (used & (scalars | values.controls.keys())) - {param["name"] for param in declared if "select" in param}
    for param in declared:
        if isinstance(param.get("bind"), dict) and param["name"] not in bound:
            hint = "Make it an ex.slider or ex.choice, and use that control's name in the chart."
            raise SiteError(f"the chart binds '{param['name']}' to an input of Vega's own", hint)
    renamed = {name: f"{name}_" for name in bound & RESERVED}
    config = spec.pop("config")
    rename([spec, list(sources.values())], renamed)
    spec["config"] = config
    for node in nodes(spec):
        if "params" in node:
            node["params"] = [param for param in node["params"] if param["name"] not in bound]
    for name in sorted(bound, reverse=True):
        control = values.controls.get(name)
        value = control.value(values.setting[control.id]) if control else values.value(name)[0]
        finite = not isinstance(value, float) or abs(value) < float("inf")
        spec.setdefault("params", []).insert(0, {"name": renamed.get(name, name), "value": value if finite else None})
    return {renamed.get(name, name): name for name in sorted(bound)}


def children(view: Json) -> list[Json]:
    nested = [child for key in ("layer", "concat", "hconcat", "vconcat") for child in view.get(key, ())]
    return nested + ([view["spec"]] if "spec" in view else [])


class _Columns:
    """Follows the data down through a spec, checking each column that is named and escaping awkward names."""

    def __init__(self, sources: dict[str, Json], values: Values, mistakes: Mistakes) -> None:
        self.sources, self.values, self.mistakes = sources, values, mistakes

    def visit(self, view: Json, source: Json | None, made: set[str] | None) -> None:
        """`made` holds the columns that transforms have added, or is None once they cannot be known."""
        if "data" in view:
            source, made = self.sources.get((view["data"] or {}).get("name", "")), set()
        for transform in view.get("transform", ()):
            own = {key: value for key, value in transform.items() if key != "from"}
            self._fields(own, source, made)
            for key in ("groupby", "fold", "flatten"):
                if key in transform:
                    transform[key] = [self._column(name, source, made) for name in transform[key]]
            made = None if made is None or (added := _outputs(transform)) is None else made | added
        for channel in _channels(view):
            raw = channel.get("field")
            self._fields(channel, source, made)
            if channel.get("field") != raw and not {"aggregate", "bin", "timeUnit"} & channel.keys():
                channel.setdefault("title", raw)
        for child in children(view):
            self.visit(child, source, made)

    def _fields(self, part: Json, source: Json | None, made: set[str] | None) -> None:
        for node in nodes(part):
            if isinstance(node.get("field"), str):
                node["field"] = self._column(node["field"], source, made)
        for node, key in expressions(part):
            for name in columns_in(node[key]) if key in ("filter", "calculate", "test") else ():
                self._column(name, source, made)

    def _column(self, name: str, source: Json | None, made: set[str] | None) -> str:
        if source is None:
            return name
        columns = self.values.fields[source["field"]].columns
        literal = name.replace("\\", "")
        if made is not None and not {literal, re.split(r"[.\[]", name)[0]} & (
            made | (SURFACE_COLUMNS if "draw" in source else set())
        ):
            whole = name if name in columns else literal if literal in columns else re.split(r"\[\d", name)[0]
            with self.mistakes.at():
                if self.values.fields[source["field"]].kind == "surface":
                    raise SiteError(f"the surface '{source['field']}' has no column '{name}'")
                self.values.require(source["field"], "table", whole)
        return re.sub(r"""([.\[\]'"\\])""", r"\\\1", name) if name in columns else name


def _channels(view: Json) -> Iterator[Json]:
    facet = view.get("facet", {})
    for channel in [*view.get("encoding", {}).values(), *([facet] if "field" in facet else facet.values())]:
        yield from channel if isinstance(channel, list) else [channel] if channel else []


def _outputs(transform: Json) -> set[str] | None:
    if "pivot" in transform or ("lookup" in transform and not transform.get("as", transform["from"].get("fields"))):
        return None
    named: list[Any] = [node["as"] for node in nodes(transform) if "as" in node]
    named += [names for key, names in DEFAULT_OUTPUTS.items() if key in transform]
    named += [transform.get("from", {}).get("fields", []), ["coef", "rSquared"] if "regression" in transform else []]
    names = {name for entry in named for name in ([entry] if isinstance(entry, str) else entry)}
    return names | {f"{name}_end" for name in names}


def _title_surfaces(spec: Json, sources: dict[str, Json]) -> None:
    """A surface takes its axis titles from the layers around it, and not from its own corner columns."""
    layers: list[tuple[bool, Json]] = []

    def collect(view: Json, source: Json) -> None:
        source = sources.get((view["data"] or {}).get("name", ""), {}) if "data" in view else source
        layers.append(("draw" in source, view.get("encoding", {})))
        for child in children(view):
            collect(child, source)

    collect(spec, {})
    for axis in "xy":
        channels = [(drawn, encoding[axis]) for drawn, encoding in layers if axis in encoding]
        if not any("title" in channel or "title" in (channel.get("axis") or {}) for _, channel in channels):
            title = next((channel["field"] for drawn, channel in channels if not drawn and "field" in channel), axis)
            for channel in (channel for drawn, channel in channels if drawn):
                channel["title"] = title
