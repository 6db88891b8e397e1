"""The values that prose, `alt` and readouts print. The runtime's values.js does the same in the browser."""

import math
import re
from collections.abc import Iterator
from string import Formatter
from typing import Any

from explorable.catalog import Field, FigureSpec, Json
from explorable.errors import SiteError, suggest
from explorable.frames.reader import Frames
from explorable.frames.settings import ABSENT, ControlSpec, Setting, resolve

MISSING = "–"


def format_value(value: Any, spec: str) -> str:
    if value is None:
        return MISSING
    try:
        if spec.endswith(("n", "c")) or re.search(r"\.\d*[,_]", spec):
            raise ValueError("it depends on the locale or the version of Python")
        return format(value, spec)
    except (ValueError, TypeError) as error:
        hint = "Use Python's format spec, such as .2f, .1% or ,d."
        raise SiteError(f"'{spec}' cannot format {value!r}: {error}", hint) from None


def template_parts(template: str) -> Iterator[tuple[str, str | None, str]]:
    """A format string as (literal, name, spec)."""
    try:
        for literal, name, spec, conversion in Formatter().parse(template):
            if conversion or name == "":
                raise ValueError("each field needs a name, and takes no !conversion")
            yield literal, name, spec or ""
    except ValueError as error:
        raise SiteError(f"{template!r} is not a valid format string: {error}", "Write {{ for a brace.") from None


def rows_upto(table: Json, control: ControlSpec, index: int) -> list[int]:
    """The rows of a table that a control has reached."""
    value = control.value(index)
    length = len(next(iter(table.values()), ()))
    if index == ABSENT:
        return []
    if control.name in table:
        return [row for row, cell in enumerate(table[control.name]) if cell is not None and cell <= value]
    first = control.values[0]
    counts_rows = type(first) is int and type(value) is int and first >= 0
    return list(range(min(length, value + (first == 0) if counts_rows else index + 1)))


def rows_at(table: Json, control: ControlSpec, index: int) -> list[int]:
    """The last of those rows, with any others that have the same value in the control's column."""
    rows = rows_upto(table, control, index)
    if column := table.get(control.name):
        latest = max((column[row] for row in rows), default=None)
        return [row for row in rows if column[row] == latest]
    return rows[-1:]


class Values:
    """The printable names of one figure, at its default setting."""

    def __init__(self, figure: FigureSpec) -> None:
        self.figure = figure
        self.fields = figure.fields
        self.controls = {control.name: control for control in figure.controls}
        self.by_id = {control.id: control for control in figure.controls}
        self.frames = Frames.of(figure)
        self.setting: Setting = resolve(figure.controls)
        self.frame = self.frames.at(self.setting)

    def require(self, name: str, kind: str, column: str | None = None) -> Field:
        """A field, or a column of one, that every frame must have."""
        if name not in self.fields:
            known = [other for other, found in self.fields.items() if found.kind == kind]
            known += self.controls if kind == "scalar" else ()
            word = "control or scalar" if kind == "scalar" else kind
            raise SiteError(f"the figure has no {word} '{name}'", suggest(name, known))
        found = self.fields[name]
        if found.kind != kind:
            raise SiteError(f"'{name}' is a {found.kind}, not a {kind}")
        grid = next(
            read.grid for read, step in zip(self.frames.steps, self.figure.steps, strict=True) if name in step.fields
        )
        if found.absent_at is not None:
            raise SiteError(f"the frame at {grid.describe(found.absent_at)} has no {kind} '{name}'")
        if column is not None and found.columns:
            if column not in found.columns:
                raise SiteError(f"the table '{name}' has no column '{column}'", suggest(column, found.columns))
            if (number := found.columns[column]) is not None:
                raise SiteError(f"the table '{name}' has no column '{column}' at {grid.describe(number)}")
        return found

    def value(self, name: str) -> tuple[Any, list[Any]]:
        """A scalar or `table.column` in the default frame, and the extremes that it takes elsewhere."""
        table, dot, column = name.partition(".")
        if not dot or name in self.fields:
            samples = self.require(name, "scalar").samples.get("", [])
            return self.frame[name], samples
        samples = self.require(table, "table", column).samples.get(column, [])
        if table not in self.figure.cursors:
            raise SiteError(f"the table '{table}' has no current row", f"Chart it with ex.table('{table}', upto=…).")
        control = self.by_id[self.figure.cursors[table]]
        rows = rows_at(self.frame[table], control, self.setting[control.id])
        return (self.frame[table][column][rows[-1]] if rows else None), samples

    def texts(self, name: str, spec: str) -> tuple[str, list[str]]:
        """The text at the default setting, and numbers as wide as it gets. Checks the spec against all frames."""
        if control := self.controls.get(name):
            for value in {type(value): value for value in control.values}.values():
                format_value(value, spec)
            ends = (0, min(1, len(control.values) - 1), len(control.values) - 1)
            widest = [control.text(index, spec) for index in ends if _is_number(control.value(index))]
            return control.text(self.setting[control.id], spec), widest
        value, samples = self.value(name)
        widest = [text for sample in samples if (text := format_value(sample, spec)) and _is_number(sample)]
        return format_value(value, spec), widest

    def fill(self, template: str) -> str:
        parts = template_parts(template)
        return "".join(literal + (self.texts(name, spec)[0] if name else "") for literal, name, spec in parts)


def _is_number(value: Any) -> bool:
    return type(value) is int or (type(value) is float and math.isfinite(value))
