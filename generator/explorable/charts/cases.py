"""Chooses the frames that can matter to a scale's domain, and reads what Vega needs from them."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from explorable.catalog import Json
from explorable.charts.rows import rows_for
from explorable.frames.decode import decode_column, decode_field
from explorable.frames.reader import StepFrames
from explorable.frames.settings import Grid, Setting, parents_first
from explorable.frames.values import Values

# Past these, transformed data is sampled, and the domain widens for any frame that the sample missed.
MOST_CASES, MOST_ROWS = 2500, 250_000
GOLDEN = (5**0.5 - 1) / 2  # a stride that no axis's length can fall in step with


@dataclass
class Cases:
    values: Values
    sources: list[Json]
    params: list[str]  # names of controls and scalars
    whole: bool  # whether a table shown `at` a control may stand for all of its rows at once
    mentioned: set[str] | None  # the words in what Vega is asked; a column that is none of them is left out

    def extremes(self, columns: set[str], stacks: list[Json], discrete: bool) -> tuple[list[Setting], set[Any]]:
        """The frames in which a column, or a stack of one, is least or greatest, or has a new category.

        Also those categories, or the least and the greatest of all.
        """
        settings, scores = [], []
        for source in {(source["field"], "draw" in source): source for source in self.sources}.values():
            step = self._step_of(source["field"])
            records: dict[Any, tuple[Any, int]] = {}
            for number, stored in step.distinct(source["field"]):
                for measure, score in _scores(_table(stored, source, self._wanted), columns, stacks, discrete):
                    best = records.get(measure)
                    if best is None or (
                        measure[0] != "has" and (score > best[0] if measure[0] == "most" else score < best[0])
                    ):
                        records[measure] = score, number
            numbers = sorted({number for _, number in records.values()})
            settings += [self._settled(step.grid.setting(number)) for number in numbers]
            scores += [score for score, _ in records.values()]
        if discrete or not scores or any(isinstance(score, str) for score in scores):
            return settings, set(scores)
        return settings, {min(scores), max(scores)}

    def _wanted(self, column: str) -> bool:
        return self.mentioned is None or column in self.mentioned or not (column.isascii() and column.isidentifier())

    def spread(self) -> tuple[list[Setting], bool]:
        """Every setting that gives other inputs or, if those are too many, a sample. And whether it is all."""
        values = self.values
        ids = {*self._cursors(), *(values.controls[name].id for name in self.params if name in values.controls)}
        fields = [source["field"] for source in self.sources] + [n for n in self.params if n not in values.controls]
        ids |= {id for name in fields for id in self._step_of(name).grid.ids}
        for control in reversed(parents_first(values.figure.controls)):
            ids |= {control.parent} if control.id in ids and control.parent else set()
        grid = Grid(control for control in values.figure.controls if control.id in ids)
        rows = sum(map(len, self.inputs(values.setting)[: len(self.sources)]))
        most = max(50, min(MOST_CASES, MOST_ROWS // max(rows, 1)))
        numbers = range(len(grid)) if len(grid) <= 8 * most else _sample(len(grid), most)
        settings = self.distinct([self._settled(grid.setting(number)) for number in numbers])
        if len(settings) <= most:
            return settings, len(numbers) == len(grid)
        return [settings[position] for position in _sample(len(settings), most)], False

    def distinct(self, settings: list[Setting]) -> list[Setting]:
        steps = [(self._step_of(source["field"]), source["field"]) for source in self.sources]
        first: dict[tuple[Any, ...], Setting] = {}
        for setting in settings:
            owners = [step.owner(step.grid.number(setting), name) for step, name in steps]
            params = [repr(self._param(name, setting)) for name in self.params]
            first.setdefault((*owners, *params, *(setting[id] for id in self._cursors())), setting)
        return list(first.values())

    def inputs(self, setting: Setting) -> list[Any]:
        """The rows of each source, then the value of each parameter."""
        tables = []
        for source in self.sources:
            value = self._field(source["field"], setting)
            if isinstance(value, dict):  # the first column stays, since it tells how many rows there are
                needed = {
                    *list(value)[:1],
                    source.get("column"),
                    getattr(self.values.by_id.get(source.get("control", "")), "name", ""),
                }
                value = {name: cells for name, cells in value.items() if name in needed or self._wanted(name)}
            frame = {source["field"]: value}
            chosen = setting if source.get("rows") == "at" and not self.whole else None
            tables.append(rows_for(source, frame, self.values.by_id, chosen, paint=False))
        return [*tables, *(self._param(name, setting) for name in self.params)]

    def _cursors(self) -> list[str]:
        return [source["control"] for source in self.sources if source.get("rows") == "at" and not self.whole]

    def _step_of(self, name: str) -> StepFrames:
        pairs = zip(self.values.frames.steps, self.values.figure.steps, strict=True)
        return next(read for read, packed in pairs if name in packed.fields)

    def _settled(self, chosen: Setting) -> Setting:
        setting = dict(chosen)
        for control in parents_first(self.values.figure.controls):
            setting.setdefault(control.id, control.default(setting))
        return setting

    def _field(self, name: str, setting: Setting) -> Any:
        step = self._step_of(name)
        return decode_field(step.record(step.grid.number(setting))[name])

    def _param(self, name: str, setting: Setting) -> Any:
        control = self.values.controls.get(name)
        value = control.value(setting[control.id]) if control else self._field(name, setting)
        return None if isinstance(value, float) and not abs(value) < float("inf") else value


def _sample(count: int, most: int) -> list[int]:
    return [*(int(n * GOLDEN % 1 * count) for n in range(most - 1)), count - 1]


def _table(stored: Json, source: Json, wanted: Callable[[str], bool]) -> Json:
    """A stored table's columns or, for surfaces, their corners."""
    if "draw" not in source:
        return {
            name: decode_column(kind, cells)
            for name, kind, cells in stored["columns"]
            if kind != "surface" and wanted(name)
        }
    from explorable.frames.surfaces import surface_headers

    blobs = [cells for name, kind, cells in stored.get("columns", ()) if (name, kind) == (source["column"], "surface")]
    headers = [one for blob in blobs or filter(None, [stored.get("surface")]) for one in surface_headers(blob) if one]
    ends = {"x": ("x", 0), "x2": ("x", 1), "y": ("y", 0), "y2": ("y", 1)}
    return {name: [header[axis][end] for header in headers] for name, (axis, end) in ends.items()}


def _scores(table: Json, columns: set[str], stacks: list[Json], discrete: bool) -> Iterator[tuple[Any, Any]]:
    for column in sorted(columns & table.keys()):
        cells = [cell for cell in table[column] if not isinstance(cell, list)]
        if discrete:
            yield from ((("has", column, cell), cell) for cell in dict.fromkeys(cells))
            continue
        for kind in (str, (int, float)):
            if alike := [cell for cell in cells if isinstance(cell, kind)]:
                yield from ((("least", column, kind), min(alike)), (("most", column, kind), max(alike)))
    for position, stack in enumerate(stacks):
        field, *groups = (table.get(name.replace("\\", ""), ()) for name in [stack["field"], *stack["groupby"]])
        heights: dict[Any, float] = defaultdict(float)
        for cell, *group in zip(field, *filter(None, groups), strict=False):
            if isinstance(cell, int | float):
                heights[cell < 0, repr(group)] += cell
        if heights:
            yield from ((("least", position), min(heights.values())), (("most", position), max(heights.values())))
