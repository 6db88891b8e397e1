"""The survey's one shortcut.

Take a column that comes from a frame, through transforms that only drop rows, repeat them or write other columns. Its
domain cannot reach past its stored cells. So if Vega reaches those in the frames that hold the least and the greatest
cell, or that first have a category, no other frame can matter.
"""

import datetime as dt
import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from explorable.charts.cases import Cases
from explorable.charts.columns import for_vega, unescaped
from explorable.charts.draft import with_inputs
from explorable.charts.painting import stored_corners
from explorable.frames.catalog import Json, Source
from explorable.frames.decode import decode_column
from explorable.frames.settings import Setting

KEEP_OTHER_COLUMNS = {"filter", "formula", "fold", "window", "lookup", "stack", "joinaggregate", "identifier"}
MOST_ORDERS = 200


@dataclass
class Question:
    """What does this domain come to?"""

    parts: list[Json]  # each {data, field}
    discrete: bool = False
    sort: Any = None
    order_matters: bool = False  # whether frames that order their categories differently must be found

    @property
    def sorts_by_name(self) -> bool:
        return self.sort is True or (isinstance(self.sort, dict) and not {"field", "op"} & self.sort.keys())

    @property
    def sorts_alike_everywhere(self) -> bool:
        """By name, or by a list of the author's, for which Vega-Lite makes a column of places."""
        return self.sorts_by_name or (bool(self.sort) and self.sort.get("field", "").endswith("_sort_index"))


@dataclass(frozen=True)
class _Column:
    source: str
    name: str
    dates: bool


# (the menus' options, what is measured) → the cell that sets the record, and the number of its setting
Records = dict[tuple[Any, ...], tuple[Any, int]]


class Extremes:
    def __init__(self, cases: Cases, spec: Json, questions: dict[str, Question]) -> None:
        self.cases, self.spec, self.questions = cases, spec, questions
        self._columns = {name: [self._stored(part) for part in one.parts] for name, one in questions.items()}
        self._records: dict[tuple[str, _Column], Records] = {}

    def _stored(self, part: Json) -> _Column | None:
        """The stored column that a reference is, if it is one."""
        chain = with_inputs(self.spec, [part["data"]])
        root = chain[0]["name"]
        name, dates = unescaped(part["field"]), False
        for transform in (one for dataset in chain for one in dataset.get("transform", ())):
            written = transform.get("as", transform.get("values", []))
            cell = f"datum[{json.dumps(name, ensure_ascii=False)}]"
            if written == name and transform.get("expr") in (f"toDate({cell})", f"toNumber({cell})"):
                dates |= transform["expr"].startswith("toDate")  # numbers pass through both unchanged
            elif transform["type"] not in KEEP_OTHER_COLUMNS or name in (
                [written] if isinstance(written, str) else written
            ):
                return None
        return _Column(root, name, dates) if root in self.cases.sources else None

    def provable(self) -> list[str]:
        candidates = [
            name
            for name, question in self.questions.items()
            if all(self._columns[name])
            and (not question.order_matters or not question.sort or question.sorts_alike_everywhere)
        ]
        self._scan(candidates)
        return [name for name in candidates if self._bound(name) is not None]

    def _scan(self, names: list[str]) -> None:
        """One pass over each table's stored frames."""
        wanted = [(name, column) for name in names for column in self._columns[name] if column]
        for source in {column.source for _, column in wanted}:
            own = [(name, column) for name, column in wanted if column.source == source]
            for name, column in own:
                self._records[name, column] = {}
            for number, options, table in self._tables(self.cases.sources[source], {column.name for _, column in own}):
                for name, column in own:
                    _note(
                        self._records[name, column], self.questions[name], options, table.get(column.name, []), number
                    )

    def _tables(self, source: Source, columns: set[str] | None) -> Iterator[tuple[int, tuple[Any, ...], Json]]:
        step = self.cases.values.step_of(source.field)
        menus = [id for id in self.cases.menus if id in step.grid.ids]
        seen = set()
        for number in range(len(step.grid)):
            owner = step.owner(number, source.field)
            options = (
                tuple((id, index) for id, index in step.grid.setting(number).items() if id in menus) if menus else ()
            )
            if (owner, options) in seen if menus else owner != number:
                continue
            if menus:
                seen.add((owner, options))
            stored = step.record(owner)[source.field]
            if source.draw:
                yield number, options, stored_corners(stored, source)
                continue
            table = {name: (kind, cells) for name, kind, cells in stored["columns"] if kind != "surface"}
            yield (
                number,
                options,
                {name: decode_column(*one) for name, one in table.items() if columns is None or name in columns},
            )

    def _bound(self, name: str) -> list[tuple[tuple[Any, ...], Any]] | None:
        """The cells that Vega must reach, as it would give them, each with its menus' options."""
        bound = []
        for column in filter(None, self._columns[name]):
            records = self._records[name, column]
            if sum(measure[0] == "order" for _, measure in records) > MOST_ORDERS:
                return None
            exact = column.name in self.cases.sources[column.source].as_text
            for (options, measure), (cell, _) in records.items():
                if measure[0] == "odd":
                    return None
                if measure[0] != "order":
                    cell = _milliseconds(cell) if column.dates else for_vega(cell, exact)
                    if not self.questions[name].discrete and not isinstance(cell, int | float):
                        return None
                    bound.append((options, cell))
        return bound

    def settings(self, names: list[str]) -> list[Setting]:
        found = [
            self._setting(column.source, number)
            for name in names
            for column in filter(None, self._columns[name])
            for number in sorted({number for _, number in self._records[name, column].values()})
        ]
        return self.cases.distinct([self.cases.values.setting, *found])

    def _setting(self, source: str, number: int) -> Setting:
        step = self.cases.values.step_of(self.cases.sources[source].field)
        return self.cases.settled(step.grid.setting(number))

    def reached(self, name: str, found: list[tuple[Setting, list[Any]]]) -> bool:
        if self._menus_choose_rows:
            return False
        by_options: dict[tuple[Any, ...], set[Any]] = {}
        for options, cell in self._bound(name) or ():
            if options not in by_options:
                domains = [domain for setting, domain in found if all(setting[id] == index for id, index in options)]
                by_options[options] = {one for domain in domains for one in domain if not isinstance(one, dict)}
            if cell not in by_options[options]:
                return False
        return True

    @cached_property
    def _menus_choose_rows(self) -> bool:
        """Then each option's own domain is needed, and the stored frames do not show it."""
        controls = self.cases.values.controls
        ids = {controls[name].id for name in self.cases.params.values() if name in controls}
        ids |= {source.control for source in self.cases.sources.values() if source.rows == "at"}
        return any(self.cases.values.by_id[id].kind in ("choice", "toggle") for id in ids)

    def likely(self) -> list[Setting]:
        """For a sample: the frames in which a column, or its sum, is least or greatest. They prove nothing."""
        found = []
        for name, source in self.cases.sources.items():
            records: Records = {}
            for number, options, table in self._tables(source, None):
                for column, cells in table.items():
                    if numbers := [cell for cell in cells if type(cell) in (int, float)]:
                        _note_ends(records, (options, column), numbers, number)
                        _note_ends(records, (options, column, "sum"), [sum(numbers)], number)
            found += [self._setting(name, number) for number in sorted({number for _, number in records.values()})]
        return found


def _note(records: Records, question: Question, options: tuple[Any, ...], cells: list[Any], number: int) -> None:
    kinds = set(map(type, cells)) - {type(None)}
    if list in kinds or not (question.discrete or kinds <= {int, float} or kinds == {str}):
        records[options, ("odd",)] = None, number
    elif question.discrete:
        categories = tuple(dict.fromkeys(cells))
        for category in categories:
            records.setdefault(((), ("has", category)), (category, number))
        if question.order_matters and not question.sort:
            records.setdefault(((), ("order", hash(categories))), (None, number))
    elif present := [cell for cell in cells if cell is not None]:
        if kinds == {str} and _milliseconds(present[0]) is None:
            records[options, ("odd",)] = None, number
        else:
            _note_ends(records, (options,), present, number)


def _note_ends(records: Records, key: tuple[Any, ...], cells: list[Any], number: int) -> None:
    options, *rest = key
    low, high = min(cells), max(cells)
    least, most = (options, ("least", type(low) is str, *rest)), (options, ("most", type(low) is str, *rest))
    if least not in records or low < records[least][0]:
        records[least] = low, number
    if most not in records or high > records[most][0]:
        records[most] = high, number


def _milliseconds(cell: Any) -> Any:
    """Only dates as the frames spell them sort as text in the order of time."""
    if not isinstance(cell, str):
        return cell
    try:
        time = dt.datetime.fromisoformat(cell)
    except ValueError:
        return None
    as_stored = not time.tzinfo and cell == time.isoformat().removesuffix("T00:00:00")
    return (time - dt.datetime(1970, 1, 1)) // dt.timedelta(milliseconds=1) if as_stored else None
