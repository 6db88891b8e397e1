"""Axes that are stated once for all the layers of a plot, and a canvas that has none."""

import math
from collections.abc import Collection, Sequence
from typing import Any, cast

import altair as alt
from altair.utils import parse_shorthand

from explorable.errors import SiteError

type Layer = alt.Chart | alt.LayerChart
type Layered = Layer | alt.FacetChart  # Altair's type for `one + other`
type Axis = dict[str, Any]
type Span = tuple[float, float]

# What a layer takes from the plot's axis even when it shows another column.
SHARED = ("type", "title", "scale", "axis")
CHANNELS = {"x": alt.X, "y": alt.Y}
DERIVED = {"aggregate", "bin", "timeUnit"}
# Vega's `width` and `height`. A figure's own control or scalar would take over the plain spelling.
WIDTH, HEIGHT = r"\u0077idth", r"\u0068eight"


def axis(
    column: str,
    title: str | None = "",
    domain: Sequence[Any] | None = None,
    *,
    scale: str = "",
    ticks: int | Sequence[Any] | None = None,
    padding: float | None = None,
    **options: Any,
) -> Axis:
    """An x or y encoding. The column holds numbers, unless it names another type, as "day:T" does.

    `title` may name controls and scalars in braces, as in "Height after {days} days".
    `scale` is a type of scale, such as "log". `ticks` is how many to aim for, or their values. With `padding`, the
    axis ends that many pixels past the data, and not at zero or a round number. Other options are those of alt.Axis.
    """
    if not isinstance(title, str | list | tuple | None):
        hint = 'To follow a control, put its name in braces: "Height after {days} days".'
        raise SiteError(f"an axis's title is text, not {title!r}", hint)
    encoding: Axis = {"type": "quantitative", **parse_shorthand(column)}
    scaling: dict[str, Any] = {"type": scale} if scale else {}
    if domain is not None:
        scaling["domain"] = list(domain)
        if encoding["type"] == "quantitative":
            scaling["nice"] = False  # or any layer without this domain would round it
    if padding is not None:
        scaling |= {"padding": padding, "nice": False, "zero": False}
    if isinstance(ticks, int):
        options["tickCount"] = ticks
    elif ticks is not None:
        options["values"] = list(ticks)

    if title != "":
        encoding["title"] = title
    if scaling:
        encoding["scale"] = scaling
    if options:
        encoding["axis"] = options
    return encoding


def plot(
    *layers: Layered,
    x: str | Axis | alt.X | None = None,
    y: str | Axis | alt.Y | None = None,
    **properties: Any,
) -> alt.LayerChart:
    """Layers on one pair of axes. A layer that does not say what goes along an axis shows that axis's column.

    `properties` are Altair's, such as `height`, `width` and `title`.
    """
    if not layers:
        raise SiteError("a plot or canvas needs at least one layer")
    axes = {channel: _as_axis(given) for channel, given in (("x", x), ("y", y)) if given is not None}
    stack = [_as_layer(layer) for layer in layers]
    if any(one.get("axis", {}) is not None for one in axes.values()) and any(map(_has_datum, stack)):
        # Vega-Lite draws no grid if a datum is the first thing on an axis, so columns with no rows go first.
        stack.insert(0, alt.Chart(alt.InlineData([])).mark_text())
    return alt.LayerChart(layer=[_on_axes(layer, axes, unset=axes) for layer in stack], **properties)


def canvas(*layers: Layered, x: Span, y: Span, stretch: bool = False, **properties: Any) -> alt.LayerChart:
    """A plot of the columns x and y, with no axes, that shows at least these ranges.

    A unit is as long across as it is up at any size, unless `stretch` lets the ranges fill the panel.
    """
    for name, span in (("x", x), ("y", y)):
        if not isinstance(span, Collection) or len(span) != 2 or span[0] == span[1]:
            raise SiteError(f"a canvas's {name} is a range such as (0, 10), not {span!r}")
    across = x if stretch else _widened(x, y, f"{WIDTH} / {HEIGHT}")
    up = y if stretch else _widened(y, x, f"{HEIGHT} / {WIDTH}")
    return plot(*layers, x=_unseen_axis("x", across), y=_unseen_axis("y", up), **properties)


def pixels(length: float | str, *, squared: bool = False) -> alt.ExprRef:
    """A length along x, in pixels, for a mark that keeps its proportion to the drawing. A `size` is `squared`."""
    expression = f"({length}) * abs(scale('x', 1) - scale('x', 0))"
    return alt.ExprRef(f"pow({expression}, 2)" if squared else expression)


def _as_layer(given: object) -> Layer:
    if not isinstance(given, alt.Chart | alt.LayerChart):
        hint = "Put * before a list of layers. Give ex.panel the plot, and not the other way round."
        raise SiteError(f"a plot or canvas takes Altair layers, not a {type(given).__name__}", hint)
    return given


def _as_axis(given: str | Axis | alt.X | alt.Y) -> Axis:
    if isinstance(given, str):
        given = axis(given)
    encoding = given if isinstance(given, dict) else cast(Axis, given.to_dict())
    if "field" in encoding and not encoding.keys() & DERIVED:
        return {"title": encoding["field"]} | encoding  # or the title would list the column of every layer
    return encoding


def _on_axes(layer: Layer, axes: dict[str, Axis], unset: Collection[str]) -> Layer:
    """`unset` names the channels that no layer around this one has encoded."""
    own = {name: _on_axis(channel, axes[name]) for name, channel in _channels(layer).items() if name in axes}
    lacking: dict[str, Any] = {name: CHANNELS[name](**axes[name]) for name in unset if name not in own}
    if isinstance(layer, alt.Chart):
        return layer.encode(**own, **lacking)
    group: alt.LayerChart = layer.encode(**own) if own else layer.copy(deep=False)
    group.layer = [_on_axes(_as_layer(inner), axes, lacking) for inner in layer.layer]
    return group


def _on_axis(channel: Any, along: Axis) -> Any:
    if _has(channel, "value"):  # in pixels, and so on no scale
        return channel
    placed = channel.copy()
    for key in SHARED if _has(channel, "datum") else (*SHARED, "sort"):
        if key in along:
            placed[key] = along[key]
    return placed


def _channels(layer: Any) -> dict[str, Any]:
    return {name: getattr(layer.encoding, name) for name in CHANNELS if _has(layer.encoding, name)}


def _has(part: Any, key: str) -> bool:
    return getattr(part, key, alt.Undefined) is not alt.Undefined


def _has_datum(layer: Any) -> bool:
    inner = layer.layer if isinstance(layer, alt.LayerChart) else []
    return any(_has(channel, "datum") for channel in _channels(layer).values()) or any(map(_has_datum, inner))


def _widened(span: Span, other: Span, aspect: str) -> list[alt.ExprRef]:
    """The range, grown about its middle until its unit is no longer than that of the other."""
    start, end = span
    middle, direction = (start + end) / 2, math.copysign(1, end - start)
    reach = f"max({abs(end - start) / 2}, {abs(other[1] - other[0]) / 2} * {aspect})"
    return [alt.ExprRef(f"{middle} + {side * direction} * {reach}") for side in (-1, 1)]


def _unseen_axis(column: str, domain: Sequence[Any]) -> Axis:
    scale = {"domain": list(domain), "nice": False, "zero": False}
    return {"field": column, "type": "quantitative", "scale": scale, "axis": None}
