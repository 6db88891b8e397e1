"""The parts of a Vega-Lite spec."""

from collections.abc import Iterator
from dataclasses import dataclass

from explorable.frames.catalog import Json

FACET_CHANNELS = ("row", "column", "facet")


@dataclass
class Layer:
    """One mark, with all that it inherits from the views around it."""

    data: Json
    transforms: list[Json]
    channels: list[tuple[str, Json]]  # a tooltip, or a channel with a condition, can be several
    repeats: dict[str, list[str]]

    def columns_of(self, channel: Json) -> list[str]:
        field = channel.get("field")
        return self.repeats.get(field["repeat"], []) if isinstance(field, dict) else [field] if field else []


def children(view: Json) -> list[Json]:
    nested = [child for key in ("layer", "concat", "hconcat", "vconcat") for child in view.get(key, ())]
    return nested + ([view["spec"]] if "spec" in view else [])


def views(view: Json) -> Iterator[Json]:
    yield view
    for child in children(view):
        yield from views(child)


def is_one_plot(spec: Json) -> bool:
    """Only then can Vega fit it to a width."""
    repeats_layers = isinstance(spec.get("repeat"), dict) and spec["repeat"].keys() == {"layer"}
    if repeats_layers:
        return is_one_plot(spec["spec"])
    return ("mark" in spec or "layer" in spec) and not spec.get("encoding", {}).keys() & FACET_CHANNELS


def layers(view: Json, around: Layer | None = None) -> Iterator[Layer]:
    around = around or Layer({}, [], [], {})
    repeat = view.get("repeat", {})
    own = list(_channels(view))
    overridden = {name for name, channel in own if {"field", "datum", "value"} & channel.keys()}
    layer = Layer(
        view["data"] or {} if "data" in view else around.data,
        [*([] if "data" in view else around.transforms), *view.get("transform", ())],
        [*((name, channel) for name, channel in around.channels if name not in overridden), *own],
        around.repeats | ({"repeat": repeat} if isinstance(repeat, list) else repeat),
    )
    if "mark" in view:
        yield layer
    for child in children(view):
        yield from layers(child, layer)


def _channels(view: Json) -> Iterator[tuple[str, Json]]:
    facet = view.get("facet", {})
    facets = [("facet", facet)] if "field" in facet else [("facet", channel) for channel in facet.values()]
    for name, given in [*view.get("encoding", {}).items(), *facets]:
        for channel in filter(None, given if isinstance(given, list) else [given]):
            yield name, channel
            if isinstance(channel.get("condition"), dict) and "field" in channel["condition"]:
                yield name, channel["condition"]
