"""The layers that explanations keep needing: a curve, a marker, a rule and a label."""

import json
from typing import Any

import altair as alt
from altair.utils import parse_shorthand

from explorable import colors
from explorable.errors import SiteError
from explorable.model.controls import Control
from explorable.model.placing import Position, Rows, column_of, placed, rows_of, value_of
from explorable.model.plots import HEIGHT, WIDTH, Layer

THEME_COLORS = {name: value for name, value in vars(colors).items() if isinstance(value, str) and value[:1] == "#"}
COLOR_PROPERTIES = ("color", "fill", "stroke")
MARKER_SIZE = 100
LAST_ROWS = 6  # a curve's label lies along about this many, and so has to clear them


def curve(
    table: Rows,
    *,
    x: Position = None,
    y: Position = None,
    at: Control | None = None,
    upto: Control | None = None,
    label: str = "",
    avoid: str = "",
    size: float = MARKER_SIZE,
    **style: Any,
) -> Layer:
    """A line through a table's rows, with a marker of this `size` on the row that `at` or `upto` has reached.

    With `upto` the line ends there. `label` goes over its last rows, or under them if the column `avoid` is higher.
    """
    if at is not None and upto is not None:
        raise SiteError("give only one of upto= and at=")
    rows = rows_of(table, upto=upto)
    in_table_order = {} if upto is None else {"order": False}  # a trail may double back
    parts = [_marked(placed(rows, x=x, y=y), "line", in_table_order | style)]
    shared = {key: style[key] for key in ("color", "clip") if key in style}
    if (control := at or upto) is not None:
        parts.append(marker(table, at=control, x=x, y=y, size=size, **shared))
    if label:
        named = {"text": label, "color": style.get("color", colors.blue)}
        parts.append(_end_label(rows, x, column_of(y, "a curve with a label"), avoid, named))
    return _together(parts)


def marker(
    table: Rows = None,
    *,
    x: Position = None,
    y: Position = None,
    at: Control | None = None,
    where: str = "",
    **style: Any,
) -> alt.Chart:
    """A solid dot for each row of a table, for its current row, or at the controls or scalars that x and y name."""
    defaults: dict[str, Any] = {"filled": True, "opacity": 1, "size": MARKER_SIZE}
    if table is None or at is not None:
        defaults["tooltip"] = None  # it would follow the pointer all through a drag
    return _marked(_point(table, at, where, x, y), "point", defaults | style)


def rule(
    table: Rows = None,
    *,
    x: Position = None,
    y: Position = None,
    x2: Position = None,
    y2: Position = None,
    at: Control | None = None,
    where: str = "",
    label: str = "",
    **style: Any,
) -> Layer:
    """A line across the plot at x or at y, which may have a `label`. Given more, a line from (x, y) to (x2, y2)."""
    rows, has_columns = rows_of(table, where, at=at), table is not None
    named = {"text": label, "color": style.get("color", colors.ink)}
    if x2 is None and y2 is None and (x is None) != (y is None):
        if x is None:
            start = placed(rows, has_columns, x=alt.value(0), y=y)
            line = start.encode(x=alt.value("width"), x2=alt.value(0))
            beside = {"align": "left", "dx": 6, "dy": 10}
        else:
            start = placed(rows, has_columns, x=x, y=alt.value(0))
            line = start.encode(y2=alt.value("height"))
            beside = _side_with_room(value_of(x, has_columns), gap=5) | {"dy": 9}
        name = [_marked(start, "text", named | beside)] if label else []
        return _together([_marked(line, "rule", style), *name])
    if label:
        raise SiteError("only a rule across the whole plot takes a label", "Add an ex.label.")
    if not has_columns and (x is None or y is None):
        raise SiteError("a rule with no table needs x= or y=, or both if it has an x2= or y2=")
    return _marked(placed(rows, has_columns, x=x, y=y, x2=x2, y2=y2), "rule", style)


def label(
    table: Rows = None,
    *,
    text: str | alt.ExprRef | None = None,
    column: str = "",
    x: Position = None,
    y: Position = None,
    at: Control | None = None,
    where: str = "",
    beside: float | None = None,
    halo: bool = False,
    **style: Any,
) -> Layer:
    """Fixed `text`, an `alt.expr`, or a `column` of the table, placed as a marker is.

    `beside` puts it that many pixels from x, on the side with more room. A `halo` lifts it off the marks under it.
    """
    if (text is None) == (not column):
        raise SiteError("a label takes either text= or column=")
    rows = _point(table, at, where, x, y)
    if column:
        rows = rows.encode(text=alt.Text(column, type=parse_shorthand(column).get("type", "nominal")))
    else:
        style["text"] = text
    if beside is not None:
        if x is None:
            raise SiteError("a label with beside= needs x= too")
        style = _side_with_room(value_of(x, table is not None), beside) | style
    outline = {"stroke": colors.paper, "strokeWidth": 5, "strokeJoin": "round"}
    under = [_marked(rows, "text", style | outline)] if halo else []
    return _together([*under, _marked(rows, "text", style)])


def _point(table: Rows, at: Control | None, where: str, x: Position, y: Position) -> alt.Chart:
    if table is None:
        # There is no column for a plot's axis to find, so what is left out means the middle.
        x = alt.value(alt.expr(f"{WIDTH} / 2")) if x is None else x
        y = alt.value(alt.expr(f"{HEIGHT} / 2")) if y is None else y
    return placed(rows_of(table, where, at=at), table is not None, x=x, y=y)


def _end_label(rows: alt.Chart, x: Position, column: str, avoid: str, style: dict[str, Any]) -> alt.Chart:
    # Where two curves end together, their names settle which label goes on top.
    higher = ">=" if column > avoid else ">"
    on_top = f"datum._end {higher} datum[{json.dumps(avoid)}]" if avoid else "true"
    end = (
        rows.transform_calculate(_end=f"datum[{json.dumps(column)}]")
        .transform_window(_top="max(_end)", _bottom="min(_end)", frame=[1 - LAST_ROWS, 0])
        .transform_window(_rows_left="count()", frame=[0, None])
        .transform_filter("datum._rows_left == 1")
        .transform_calculate(_edge=f"{on_top} ? datum._top : datum._bottom")
    )
    beside = {"fontWeight": "bold", "align": "right", "dx": -6, "dy": alt.expr(f"{on_top} ? -9 : 11")}
    return _marked(placed(end, x=x, y=alt.Y("_edge:Q", title=column)), "text", beside | style)


def _side_with_room(x: str, gap: float) -> dict[str, Any]:
    leftwards = f"scale('x', {x}) > {WIDTH} / 2"
    return {"align": alt.expr(f"{leftwards} ? 'right' : 'left'"), "dx": alt.expr(f"{leftwards} ? {-gap} : {gap}")}


def _marked(rows: alt.Chart, mark: str, style: dict[str, Any]) -> alt.Chart:
    properties = dict(style)
    for key in COLOR_PROPERTIES:
        if isinstance(properties.get(key), str):
            properties[key] = THEME_COLORS.get(properties[key], properties[key])
    if isinstance(properties.get("tooltip"), list):
        rows = rows.encode(tooltip=properties.pop("tooltip"))
    marked: alt.Chart = getattr(rows, f"mark_{mark}")(**properties)
    return marked


def _together(parts: list[alt.Chart]) -> Layer:
    return parts[0] if len(parts) == 1 else alt.LayerChart(layer=parts)
