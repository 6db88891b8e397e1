"""Controls as data, and the numbering of their combinations."""

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from explorable.errors import NOWHERE, Place, SiteError, choices, suggest
from explorable.frames.combinations import KINDS, join_spellings, members_of, number_of, split_spellings
from explorable.frames.plurals import inflect, split_plural, with_unit
from explorable.frames.scalars import decode_scalar, encode_scalar, spell

ABSENT = -1  # the index of a control that the current setting does not offer
BETWEEN_ENDS = " – "
Setting = Mapping[str, int]  # control id → index into its values


@dataclass
class ControlSpec:
    id: str
    name: str
    kind: str
    label: str
    values: Sequence[Any]
    labels: list[str] | None = None
    format: str = ""
    unit: str = ""
    parent: str | None = None
    offers: list[list[int]] | None = None  # for each of the parent's values
    defaults: list[int] = field(default_factory=lambda: [0])  # likewise; a single one without a parent
    options: dict[str, Any] = field(default_factory=dict)
    # The rest is not stored.
    place: Place = field(default=NOWHERE, repr=False, compare=False)
    texts: list[str] | None = None  # where the values' spellings hold maths, pages add them as plain text
    unit_text: str = ""  # likewise

    def value(self, index: int) -> Any:
        return None if index == ABSENT else self.values[index]

    def spelling(self, index: int) -> str:
        return self.labels[index] if self.labels and index != ABSENT else spell(self.value(index))

    def text(self, index: int, spec: str = "") -> str:
        """How a reader sees a value."""
        if index == ABSENT:
            return "–"
        own = "" if self.labels else self.format
        number_format, plural = split_plural(spec or own)
        number_format = number_format or split_plural(own)[0]
        by_value = self.value(index) is not None and (number_format or (plural and self.labels))
        if by_value:
            return inflect(format(self.value(index), number_format), plural)
        return inflect(self.texts[index] if self.texts else self.spelling(index), plural)

    def text_with_unit(self, index: int) -> str:
        return with_unit(self.text(index), self.unit_text or self.unit)

    @property
    def listed(self) -> ControlSpec:
        """With the values as the author listed them."""
        return self

    def by_name(self) -> dict[str, ControlSpec]:
        """What text can print of it."""
        return {self.name: self}

    def offered(self, setting: Setting) -> Sequence[int]:
        if self.parent is None or self.offers is None:
            return range(len(self.values))
        return [] if setting[self.parent] == ABSENT else self.offers[setting[self.parent]]

    def default(self, setting: Setting) -> int:
        return self.defaults[setting[self.parent] if self.parent else 0] if self.offered(setting) else ABSENT

    @cached_property
    def _indices(self) -> dict[str, int]:
        return {self.spelling(index): index for index in range(len(self.values))}

    def find(self, spelling: str, setting: Setting) -> int:
        spellings = [spelling]
        with suppress(ValueError):
            spellings.append(spell(float(spelling)))  # 0.50 and 5e-1 are 0.5
        if spelling.lower() in ("true", "false", "none"):
            spellings.append(spelling.lower().replace("none", "null"))
        offered = self.offered(setting)
        for candidate in spellings:
            if candidate in self._indices and self._indices[candidate] in offered:
                return self._indices[candidate]
        if not offered and "null" in spellings:
            return ABSENT
        known = [self.spelling(index) for index in offered]
        where = f" at this setting of '{self.parent.rpartition('.')[2]}'" if self.parent else ""
        hint = suggest(spelling, known) if spelling[:1].isalpha() or not known else f"Its values: {choices(known)}."
        raise SiteError(f"the control '{self.name}' has no value '{spelling}'{where}", hint)

    def without_values(self) -> ControlSpec:
        """What stands behind a label may be private, such as a path."""
        return replace(self, values=self.labels) if self.labels else self

    def to_json(self) -> dict[str, Any]:
        values: Any
        if isinstance(self.values, range):
            values = {"start": self.values.start, "step": self.values.step, "count": len(self.values)}
        else:
            values = [encode_scalar(value) for value in self.values]
        stored = {name: getattr(self, name) for name in self.__dataclass_fields__} | {"values": values}
        del stored["place"], stored["texts"], stored["unit_text"]
        return {name: value for name, value in stored.items() if value or name == "label"}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> ControlSpec:
        values = stored["values"]
        if isinstance(values, dict):
            values = range(values["start"], values["start"] + values["step"] * values["count"], values["step"])
        else:
            values = [decode_scalar(value) for value in values]
        fields: dict[str, Any] = stored | {"values": values}
        if stored["kind"] in KINDS:
            return CombinedSpec(items=ControlSpec.from_json(fields.pop("items")), **fields)
        return cls(**fields)


@dataclass(kw_only=True)
class CombinedSpec(ControlSpec):
    """A span or a subset. Its stored `values` just number the combinations of its `items`."""

    items: ControlSpec

    def members(self, index: int) -> list[int]:
        return members_of(self.kind, index)

    def value(self, index: int) -> Any:
        return [self.items.value(own) for own in self.members(index)]

    def spelling(self, index: int) -> str:
        return join_spellings(map(self.items.spelling, self.members(index)))

    def text(self, index: int, spec: str = "") -> str:
        texts = [self.items.text(own, spec) for own in self.members(index)]
        return BETWEEN_ENDS.join(texts) if self.kind == "span" else ", ".join(texts) or "–"

    def text_with_unit(self, index: int) -> str:
        if self.kind == "span":
            low, high = self.members(index)
            return self.items.text(low) + BETWEEN_ENDS + self.items.text_with_unit(high)
        return ", ".join(map(self.items.text_with_unit, self.members(index))) or "–"

    def longest_text(self) -> str:
        """Of a span, with its unit."""
        longest = max(range(len(self.items.values)), key=lambda own: len(self.items.text_with_unit(own)))
        return self.text_with_unit(number_of(self.kind, [longest, longest]))

    @property
    def listed(self) -> ControlSpec:
        return self.items

    def by_name(self) -> dict[str, ControlSpec]:
        ends = enumerate(["low", "high"] if self.kind == "span" else [])
        own = {name: getattr(self, name) for name in self.__dataclass_fields__}
        return {self.name: self} | {f"{self.name}.{end}": _End(**own, side=side) for side, end in ends}

    def find(self, spelling: str, setting: Setting) -> int:
        parts = split_spellings(spelling)
        if self.kind == "span" and len(parts) != 2:
            whole = self.spelling(number_of(self.kind, [0, len(self.items.values) - 1]))
            cause = f"the control '{self.name}' is a range, so it takes two values, not '{spelling}'"
            raise SiteError(cause, f"The whole range is {whole}.")
        return number_of(self.kind, map(self._find_item, parts))

    def _find_item(self, spelling: str) -> int:
        with suppress(SiteError):
            return self.items.find(spelling, {})
        return self.items.find(spelling.strip(), {})

    def without_values(self) -> ControlSpec:
        return replace(self, items=self.items.without_values())

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {"items": self.items.to_json()}


@dataclass(kw_only=True)
class _End(CombinedSpec):
    """`name.low` or `name.high` of a span."""

    side: int

    def value(self, index: int) -> Any:
        return self.items.value(self.members(index)[self.side])

    def text(self, index: int, spec: str = "") -> str:
        return self.items.text(self.members(index)[self.side], spec)


def parents_first(controls: Iterable[ControlSpec]) -> list[ControlSpec]:
    by_id = {control.id: control for control in controls}

    def depth(control: ControlSpec) -> int:
        return 1 + depth(by_id[control.parent]) if control.parent else 0

    return sorted(by_id.values(), key=depth)


def resolve(controls: Sequence[ControlSpec], spellings: Mapping[str, str] | None = None) -> dict[str, int]:
    """The setting with these values, by control name, and defaults for the rest."""
    spellings = spellings or {}
    names = [control.name for control in controls]
    for name in spellings:
        if name not in names:
            raise SiteError(f"there is no control '{name}'", suggest(name, names))
    setting: dict[str, int] = {}
    for control in parents_first(controls):
        given = spellings.get(control.name)
        setting[control.id] = control.default(setting) if given is None else control.find(given, setting)
    return setting


def describe(controls: Iterable[ControlSpec], setting: Setting) -> str:
    pairs = [f"{control.name}={control.spelling(setting[control.id])}" for control in controls if control.id in setting]
    return ", ".join(pairs) or "its only setting"


def count_settings(controls: Sequence[ControlSpec]) -> int:
    """How many combinations can be reached, without listing them."""

    def below(parent: str | None, setting: Setting) -> int:
        return math.prod(count(control, setting) for control in controls if control.parent == parent)

    def count(control: ControlSpec, setting: Setting) -> int:
        if not any(other.parent == control.id for other in controls):
            return len(control.offered(setting)) or 1
        return sum(below(control.id, {control.id: index}) for index in control.offered(setting) or [ABSENT])

    return below(None, {})


class Axis:
    """A control and those that depend on it: the combinations of them that can be reached."""

    def __init__(self, family: list[ControlSpec]) -> None:
        self.ids = [control.id for control in family]
        self.rows: list[tuple[int, ...]] = [()]
        for control in family:
            self.rows = [
                (*row, index)
                for row in self.rows
                for index in control.offered(dict(zip(self.ids, row, strict=False))) or [ABSENT]
            ]

    @cached_property
    def _positions(self) -> dict[tuple[int, ...], int]:
        return {row: position for position, row in enumerate(self.rows)}

    def position(self, setting: Setting) -> int:
        return setting[self.ids[0]] if len(self.ids) == 1 else self._positions[tuple(setting[id] for id in self.ids)]


class Grid:
    """Numbers the settings of some controls. The longest axis runs fastest, so a drag along it stays in a chunk."""

    def __init__(self, controls: Iterable[ControlSpec]) -> None:
        families: dict[str, list[ControlSpec]] = {}
        roots: dict[str, str] = {}
        self.controls = list(controls)
        for control in parents_first(sorted(self.controls, key=lambda control: control.id)):
            roots[control.id] = roots[control.parent] if control.parent else control.id
            families.setdefault(roots[control.id], []).append(control)
        self.axes = sorted(map(Axis, families.values()), key=lambda axis: len(axis.rows))
        self.ids = [id for axis in self.axes for id in axis.ids]

    def __len__(self) -> int:
        return math.prod(len(axis.rows) for axis in self.axes)

    def __iter__(self) -> Iterator[dict[str, int]]:
        for rows in itertools.product(*(axis.rows for axis in self.axes)):
            yield dict(zip(self.ids, itertools.chain(*rows), strict=True))

    def number(self, setting: Setting) -> int:
        number = 0
        for axis in self.axes:
            number = number * len(axis.rows) + axis.position(setting)
        return number

    def setting(self, number: int) -> dict[str, int]:
        indices: tuple[int, ...] = ()
        for axis in reversed(self.axes):
            number, position = divmod(number, len(axis.rows))
            indices = axis.rows[position] + indices
        return dict(zip(self.ids, indices, strict=True))

    def describe(self, number: int) -> str:
        return describe(self.controls, self.setting(number))
