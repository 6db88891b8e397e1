"""Controls: finite lists of values that a reader chooses from."""

import datetime as dt
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Sized
from contextlib import suppress
from dataclasses import replace
from enum import Enum
from functools import cached_property
from typing import Any, TypedDict, Unpack
from weakref import WeakValueDictionary

from explorable.errors import SiteError, choices, suggest
from explorable.frames.scalars import LARGEST_EXACT, NOT_SCALAR, PRIMITIVES, date_text, on_one_clock, plain, spell
from explorable.frames.settings import ControlSpec
from explorable.frames.values import format_value
from explorable.model.miswritten import explaining_calls
from explorable.model.scope import Definition, require_text

FIRST: Any = object()
LONGEST_EAGER = 100_000
by_serial: WeakValueDictionary[int, Control] = WeakValueDictionary()


class Options(TypedDict, total=False):
    default: Any  # the first value unless given; with given=, one value or a dict like `values`
    label: str  # defaults to the variable's name
    format: str  # a format spec for the value beside the control
    unit: str  # follows that value, or is a plural such as "# day|# days"
    given: Control  # `values` is then a dict from that control's values to this one's


class Control(Definition):
    """Made by `slider`, `choice` and the like. Mistakes wait for `spec`, so that a build can report them all."""

    def __init__(self, kind: str, values: Any, options: Options, **extras: Any) -> None:
        super().__init__()
        for name in options.keys() - Options.__annotations__.keys():
            raise SiteError(f"ex.{kind}() has no option '{name}'", suggest(name, Options.__annotations__))
        require_text(f"ex.{kind}", format=options.get("format", ""), unit=options.get("unit", ""))
        by_serial[self.serial] = self
        self.kind, self.options, self.extras = kind, options, extras
        self.given = options.get("given")
        self._take(values)

    def _take(self, values: Any) -> None:
        self._offers: dict[Any, list[int]] = {}
        self._labels: list[str | None] | None = None
        if self.given is None and isinstance(values, range):
            self.values = values  # left lazy, so that a range too long to sweep is refused at once
        elif self.given is None and isinstance(values, Sized) and len(values) > LONGEST_EAGER:
            self._unread = values
        elif self.given is None:
            self._labels, self.values = _labelled(values)
        elif isinstance(self.given, Control) and isinstance(values, Mapping):
            self._merge(values)
        else:
            raise SiteError("given= takes a control, and the values as a dict from its values to lists")

    @cached_property
    def values(self) -> Sequence[Any]:
        """A long list is converted only once it is known not to be too long."""
        self._labels, values = _labelled(self._unread)
        return values

    @property
    def count(self) -> int:
        return len(self.values if "values" in vars(self) else self._unread)

    @property
    def factor(self) -> str:
        """As one of the numbers that multiply to a step's settings."""
        return f"{self.name} ({self.count:,})"

    def _merge(self, lists: Mapping[Any, Any]) -> None:
        labels: list[str | None] = []
        merged: list[Any] = []
        indices: dict[tuple[str | None, Any], int] = {}
        for key, values in lists.items():
            offer = self._offers[key] = []
            for label, value in zip(*_labelled(values), strict=True):
                identity = (label, spell(value) if type(value) in PRIMITIVES else id(value))
                offer.append(indices.setdefault(identity, len(merged)))
                if offer[-1] == len(merged):
                    labels.append(label)
                    merged.append(value)
        self._labels, self.values = labels, merged

    def spelling_of(self, value: Any) -> str:
        """The spelling of one of the values, given as itself or by its label."""
        value, values = _normal(value), self.values
        for label, own in zip(self._labels or (), values, strict=False):
            with suppress(ValueError, TypeError):  # arrays do not compare to one truth value
                if label is not None and _same(own, value):
                    return label
        return spell(value) if type(value) in PRIMITIVES else label_for(value) or repr(value)

    @cached_property
    def spec(self) -> ControlSpec:
        try:
            return replace(self._describe(), place=self.place)
        except SiteError as error:
            raise SiteError(error.mistakes[0].cause, error.mistakes[0].hint, self.place) from None

    def _describe(self) -> ControlSpec:
        if not self.values:
            raise SiteError(f"the control '{self.name}' has no values")
        label = self.options.get("label", _default_label(self.name))
        spec = ControlSpec(self.id, self.name, self.kind, str(label), self.values, options=self.extras)
        spec.format, spec.unit = self.options.get("format", ""), self.options.get("unit", "")
        if self._labels is not None:
            self._describe_values(spec, self._labels)
        elif max(abs(self.values[0]), abs(self.values[-1])) > LARGEST_EXACT:
            raise SiteError(f"the range of the control '{self.name}' goes past 2**53")
        format_value(spec.values[-1], spec.format)
        spec.text_with_unit(0)  # a faulty plural is reported here, with the control's line
        default = self.options.get("default", FIRST)
        if self.given is None:
            spec.defaults = [self._default_index(spec, default, range(len(self.values)))]
        else:
            self._describe_offers(spec, self.given, default)
        return spec

    def _describe_values(self, spec: ControlSpec, labels: list[str | None]) -> None:
        pairs = list(zip(labels, self.values, strict=True))
        if any(label is None and type(value) not in PRIMITIVES for label, value in pairs):
            raise SiteError(f"a value of the control '{self.name}' has no name", 'Pass a dict: {"Label": value}.')
        spec.values = [_published(*pair) for pair in zip(labels, on_one_clock(list(self.values)), strict=True)]
        if any(label is not None for label in labels):
            spec.labels = [spell(value) if label is None else label for label, value in pairs]
        self._refuse_repeats(spec, range(len(pairs)))

    def _describe_offers(self, spec: ControlSpec, parent: Control, default: Any) -> None:
        def by_index(mapping: Mapping[Any, Any]) -> dict[int, Any]:
            spellings = [parent.spec.spelling(index) for index in range(len(parent.values))]
            for key in mapping:
                if parent.spelling_of(key) not in spellings:
                    raise SiteError(f"'{parent.name}' has no value {key!r}", f"Its values: {choices(spellings)}.")
            return {spellings.index(parent.spelling_of(key)): item for key, item in mapping.items()}

        offers = by_index(self._offers)
        spec.parent = parent.id
        spec.offers = [offers.get(index, []) for index in range(len(parent.values))]
        defaults = by_index(default) if isinstance(default, Mapping) else dict.fromkeys(offers, default)
        spec.defaults = []
        for index, offer in enumerate(spec.offers):
            self._refuse_repeats(spec, offer)
            spec.defaults.append(self._default_index(spec, defaults.get(index, FIRST), offer) if offer else 0)

    def _refuse_repeats(self, spec: ControlSpec, indices: Iterable[int]) -> None:
        for spelling, count in Counter(map(spec.spelling, indices)).items():
            if count > 1:
                raise SiteError(f"the control '{self.name}' has {count} values that are spelt '{spelling}'")

    def _default_index(self, spec: ControlSpec, default: Any, offered: Sequence[int]) -> int:
        if default is FIRST:
            return offered[0]
        spelling = self.spelling_of(default)
        if isinstance(self.values, range):
            if spelling.lstrip("-").isdigit() and int(spelling) in self.values:
                return self.values.index(int(spelling))
        elif found := [index for index in offered if spec.spelling(index) == spelling]:
            return found[0]
        is_long_range = isinstance(self.values, range) and len(offered) > LONGEST_EAGER
        listed = [*offered[:9], *offered[-9:]] if is_long_range else offered
        shown = choices([spec.spelling(index) for index in listed])
        raise SiteError(f"the default of '{self.name}', {spelling}, is not among its values", f"Its values: {shown}.")

    def __repr__(self) -> str:
        return f"<ex.{self.kind} {self.name or 'control'}: {self.count} values>"


def _default_label(name: str) -> str:
    """Only a plain word gets a capital. In a symbol, such as k, dt, x0 or pH, the case is part of the meaning."""
    first, space, rest = name.replace("_", " ").partition(" ")
    is_word = len(first) > 2 and first.isalpha() and first.islower()
    return (first.capitalize() if is_word else first) + space + rest


def _normal(value: Any) -> Any:
    """numpy's scalars reach steps as Python's own."""
    return scalar if type(value).__module__ == "numpy" and (scalar := plain(value)) is not NOT_SCALAR else value


def _published(label: str | None, value: Any) -> Any:
    """A value as charts get it. A date is spelt as it is in a table, so that the two compare."""
    if isinstance(value, dt.date):
        return date_text(plain(value))
    return value if type(value) in PRIMITIVES else label


def _same(one: Any, other: Any) -> bool:
    if {type(one), type(other)} <= {int, float}:
        return spell(one) == spell(other)
    return one is other or bool(type(one) is type(other) and one == other)


def label_for(value: Any) -> str | None:
    if type(value) in PRIMITIVES:
        return None
    if isinstance(value, dt.date):
        return date_text(value)
    if isinstance(value, Enum):
        return value.name
    names = (getattr(value, attribute, None) for attribute in ("label", "name", "__name__"))
    text = next((name for name in names if isinstance(name, str)), None) or str(value)
    return None if " at 0x" in text or text == "<lambda>" else text


def _labelled(values: Any) -> tuple[list[str | None], list[Any]]:
    if isinstance(values, Mapping):
        return [spell(_normal(label)) for label in values], [_normal(value) for value in values.values()]
    if isinstance(values, str | set | frozenset) or not isinstance(values, Iterable):
        raise SiteError(f"a control takes an ordered list of values, not {values!r}", "Try range(1, 21) or [1, 2, 5].")
    listed = [_normal(value) for value in values]
    return [label_for(value) for value in listed], listed


@explaining_calls
def slider(values: Iterable[Any], **options: Unpack[Options]) -> Control:
    """A slider over `values`: a list, range or array, or a dict from labels to values."""
    return Control("slider", values, options)


@explaining_calls
def choice(values: Iterable[Any], *, menu: bool | None = None, **options: Unpack[Options]) -> Control:
    """A row of buttons, or a menu if the labels are many or long. `menu` settles which."""
    return Control("choice", values, options, **({} if menu is None else {"menu": bool(menu)}))


@explaining_calls
def toggle(**options: Unpack[Options]) -> Control:
    """A switch between False and True."""
    return Control("toggle", [False, True], options)


@explaining_calls
def play(values: Iterable[Any], *, per_second: float = 12, **options: Unpack[Options]) -> Control:
    """A slider with buttons to play, pause, step and reset."""
    if per_second <= 0:
        raise SiteError(f"per_second must be above 0, not {per_second}")
    return Control("play", values, options, perSecond=per_second)


@explaining_calls
def resample(count: int, **options: Unpack[Options]) -> Control:
    """A button that cycles through 0 to `count` − 1, for use as a seed."""
    return Control("resample", range(count), options)


@explaining_calls
def probe(count: int, *, points: str, x: str = "x", y: str = "y", **options: Unpack[Options]) -> Control:
    """The number of the row of the table `points` that is nearest to the pointer. The table has `count` rows."""
    return Control("probe", range(count), options, points=points, x=x, y=y)
