"""Which rows a curve, marker, rule or label is drawn for, and where."""

import json
import re
from numbers import Real
from typing import Any

import altair as alt
from altair.utils import parse_shorthand

from explorable.errors import SiteError
from explorable.model.controls import Control
from explorable.model.layers import table as frame_table

# A table's name, data for Altair, or a chart that has no mark yet. None is a single row with no columns.
type Rows = str | alt.NamedData | alt.InlineData | alt.Chart | None
# A number or date, a column, an expression, or an encoding of Altair's own.
type Position = Any

# Given text or a dict for a channel, Altair takes milliseconds to find its class.
CHANNELS: dict[str, tuple[Any, Any, Any]] = {
    "x": (alt.X, alt.XDatum, alt.XValue),
    "y": (alt.Y, alt.YDatum, alt.YValue),
    "x2": (alt.X2, alt.X2Datum, alt.X2Value),
    "y2": (alt.Y2, alt.Y2Datum, alt.Y2Value),
}


def rows_of(table: Rows, where: str = "", **cursor: Control | None) -> alt.Chart:
    if isinstance(table, str):
        rows = alt.Chart(frame_table(table, **cursor))
    elif any(control is not None for control in cursor.values()):
        raise SiteError("at= and upto= choose rows of a table, so give its name first, in quotes")
    elif isinstance(table, Control):
        raise SiteError("the first argument is a table, not a control", 'Write its name in quotes: x="name".')
    elif table is None:
        rows = alt.Chart(alt.InlineData([{}]))
    else:
        rows = table if isinstance(table, alt.Chart) else alt.Chart(table)
    return rows.transform_filter(where) if where else rows


def placed(rows: alt.Chart, has_columns: bool = True, **positions: Position) -> alt.Chart:
    """The rows, encoded with those of x, y, x2 and y2 that are not None."""
    encodings: dict[str, Any] = {}
    for channel, position in positions.items():
        if position is None:
            continue
        if isinstance(position, Control):
            raise SiteError(f"{channel}= takes the name of a control, in quotes, and not the control")
        column, datum, value = CHANNELS[channel]
        expression = _expression(position, has_columns)
        # Vega-Lite fails on a line from a datum to a column.
        starts_a_line = has_columns and positions.get(f"{channel}2") is not None
        if starts_a_line and isinstance(position, Real):
            expression = str(position)
        if expression and (starts_a_line or _uses_the_row(expression)):
            rows = rows.transform_calculate(**{f"_{channel}": expression})
            encodings[channel] = column(f"_{channel}" if channel.endswith("2") else f"_{channel}:Q")
        elif expression:
            encodings[channel] = datum(alt.expr(expression))
        elif isinstance(position, str):
            encodings[channel] = column(position)
        elif isinstance(position, dict) and position.keys() == {"value"}:
            encodings[channel] = value(**position)
        else:
            encodings[channel] = position if isinstance(position, dict | alt.SchemaBase) else datum(position)
    return rows.encode(**encodings) if encodings else rows


def column_of(position: Position, user: str) -> str:
    """The column that a y position names. `user` says what needs one."""
    if isinstance(position, alt.Y):
        position = position.to_dict()
    if isinstance(position, str) and not _uses_the_row(position):
        position = parse_shorthand(position)
    if not isinstance(position, dict) or "field" not in position or "aggregate" in position:
        raise SiteError(f"{user} needs y= to name a column")
    return str(position["field"])


def value_of(position: Position, has_columns: bool) -> str:
    """An expression for a position's value, which is null where only Vega-Lite knows it."""
    if expression := _expression(position, has_columns):
        return expression
    if isinstance(position, str):
        return f"datum[{json.dumps(parse_shorthand(position).get('field'))}]"
    return str(position) if isinstance(position, Real) else "null"


def _expression(position: Position, has_columns: bool) -> str | None:
    """Text is a column's name where there are columns, unless it uses `datum`."""
    if isinstance(position, alt.ExprRef):
        return str(position.expr)
    if isinstance(position, str) and (not has_columns or _uses_the_row(position)):
        return position
    return None


def _uses_the_row(expression: str) -> bool:
    return bool(re.search(r"\bdatum[.\[]", expression))
