"""What Vega gets from a frame. The runtime's rows.js is its twin."""

from typing import Any

from explorable.charts.columns import for_vega
from explorable.charts.painting import surface_row
from explorable.frames.catalog import Json, Source
from explorable.frames.decode import decode_field
from explorable.frames.settings import Setting
from explorable.frames.values import Values

_READY = {float, str, bool, type(None)}


def field_at(name: str, values: Values, setting: Setting) -> Any:
    step = values.step_of(name)
    return decode_field(step.record(step.grid.number(setting))[name])


def parameter_value(name: str, values: Values, setting: Setting, exact: bool) -> Any:
    control = values.controls.get(name)
    return for_vega(control.value(setting[control.id]) if control else field_at(name, values, setting), exact)


def rows_in_view(source: Source, table: Json, values: Values, setting: Setting) -> list[int] | None:
    """None for all of them. No value has been tried yet."""
    if not source.rows:
        return None
    cursor = values.cursor(source.field, source.control)
    return [] if source.rows == "tried" else cursor.rows(table, setting[source.control], source.rows == "at")


def columns_for(source: Source, value: Any, kept: list[int] | None, paint: bool) -> Json:
    """The kept rows of a table, or a surface. Without `paint`, only where surfaces lie."""
    surface_column = source.column or "surface"
    table = value if isinstance(value, dict) else {surface_column: [value]}
    if source.draw:
        surfaces = table.get(surface_column, [])
        kept = [row for row in (range(len(surfaces)) if kept is None else kept) if surfaces[row] is not None]
    columns = {}
    for name, cells in table.items():
        cells = cells if kept is None else [cells[row] for row in kept]
        kinds = set(map(type, cells))
        if kinds <= _READY:
            columns[name] = cells
        elif kinds <= _READY | {int, list}:
            columns[name] = [for_vega(cell, name in source.as_text) for cell in cells]
    if source.draw and kept:
        placed = [surface_row(source, table[surface_column][row], paint) for row in kept]
        columns |= {name: [row[name] for row in placed] for name in placed[0]}
    length = len(next(iter(table.values()), ())) if kept is None else len(kept)
    return {"length": length, "columns": list(columns.items())}
