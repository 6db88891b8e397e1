"""Reads one argument of `ex.interact` as ipywidgets would, without needing it."""

import inspect
import sys
from collections.abc import Iterable, Mapping, Sized
from contextlib import suppress
from dataclasses import dataclass
from enum import EnumType
from numbers import Integral, Real
from typing import Any

import numpy as np

from explorable.errors import SiteError
from explorable.frames.scalars import PRIMITIVES, spell
from explorable.model.controls import LONGEST_EAGER, Control, label_for
from explorable.model.knobs import Knob, Stops
from explorable.model.steps import AnyStep, Step
lazy from explorable.model.widgets import knob_of

EMPTY: Any = inspect.Parameter.empty
FLOAT_STEP = 0.1


@dataclass
class Fixed:
    value: Any
    note: str = ""  # why, if the author asked for a control


Argument = Knob | Fixed | Control | AnyStep


def read_shorthand(name: str, shorthand: Any, default: Any, annotation: Any) -> Argument:
    if shorthand is EMPTY:
        shorthand = _from_annotation(name, annotation)
    if isinstance(shorthand, Fixed | Control | Step):
        return shorthand
    if (widgets := sys.modules.get("ipywidgets")) and isinstance(shorthand, widgets.Widget | widgets.fixed):
        return _from_widget(name, shorthand)
    if isinstance(shorthand, bool | np.bool_):
        return Knob("toggle", name, [False, True], (int(shorthand),))
    if isinstance(shorthand, Real):
        return _around(name, shorthand)
    if isinstance(shorthand, tuple):
        return _slider(name, shorthand, default)
    if isinstance(shorthand, Iterable) and not isinstance(shorthand, str | bytes):
        return _choice(name, shorthand, default)
    return Fixed(shorthand)


def _from_annotation(name: str, annotation: Any) -> Any:
    if annotation is bool:
        return False
    if isinstance(annotation, EnumType | tuple | list | dict | frozendict):
        return annotation
    raise SiteError(f"nothing says what values '{name}' takes", f"Write @ex.interact({name}=(0, 10)).")


def _from_widget(name: str, widget: Any) -> Knob | Fixed:
    kind = type(widget).__name__
    if isinstance(widget, sys.modules["ipywidgets"].fixed):
        return Fixed(widget.value)
    if not hasattr(widget, "get_interact_value"):
        raise SiteError(f"{name}= is a {kind}, which has no value to pass")
    note = f"'{name}' keeps its first value, because the values of this {kind} cannot be swept"
    return knob_of(widget, name) or Fixed(widget.get_interact_value(), note)


def _around(name: str, number: Any) -> Knob:
    number = int(number) if isinstance(number, Integral) else float(number)
    ends = sorted((-number, 3 * number)) if number else (number, number + 1)
    return _slider(name, tuple(ends), number)


def _slider(name: str, numbers: tuple[Any, ...], default: Any) -> Knob:
    hint = "For a choice, write a list. To pass it as it is, write ex.fixed(...)."
    if len(numbers) not in (2, 3) or not all(isinstance(number, Real) for number in numbers):
        raise SiteError(f"{name}={numbers!r} is not (min, max) or (min, max, step)", hint)
    kind: Any = int if all(isinstance(number, Integral) for number in numbers) else float
    low, high, step = [*map(kind, numbers), 1 if kind is int else FLOAT_STEP][:3]
    try:
        Stops(low, high, step)
    except SiteError as error:
        raise SiteError(f"{name}={numbers!r}: {error.mistakes[0].cause}", hint) from None
    has_start = isinstance(default, Real) and not np.isnan(float(default))
    start = kind(min(max(default if has_start else _middle(*numbers), low), high))
    stops = Stops(low, high, step, [start])
    is_round = all(float(f"{number:.6g}") == float(spell(number)) for number in (low, high, step, start))
    return Knob("slider", name, stops, (stops.position_of(start),), format="" if is_round or kind is int else ".2f")


def _middle(low: Any, high: Any, step: Any = None) -> Any:
    """Whole ends have a whole middle, whatever the step."""
    half = (high - low) // 2 if isinstance(high - low, Integral) else (high - low) / 2
    middle = low + half
    return middle if step is None else low + int((middle - low) / step) * step


def _choice(name: str, options: Iterable[Any], default: Any) -> Knob:
    if isinstance(options, Sized) and len(options) > LONGEST_EAGER:
        hint = "For a slider, write (min, max, step). To pass it as it is, write ex.fixed(...)."
        raise SiteError(f"{name}= would be a menu of {len(options):,} values", hint)
    if isinstance(options, set | frozenset) or not (listed := list(options)):
        raise SiteError(f"{name}= takes an ordered list of values, not {options!r}")
    if isinstance(options, Mapping):
        listed = list(options.items())
    elif not all(isinstance(one, tuple | list) and len(one) == 2 for one in listed):
        listed = [(one, one) for one in listed]
    if default is None and not any(value is None for _, value in listed):
        listed.insert(0, ("", None))  # nothing is chosen at first
    labels, values = zip(*listed, strict=True)
    chosen = next((position for position, value in enumerate(values) if _equal(value, default)), 0)
    return Knob("choice", name, values, (chosen,), list(map(_label, labels)))


def _label(value: Any) -> str:
    """Never with an address in it, which would differ from build to build."""
    value = value.item() if isinstance(value, np.number | np.bool_) else value
    if type(value) is float:
        return spell(value)
    return str(value) if type(value) in PRIMITIVES else label_for(value) or type(value).__name__


def _equal(one: Any, other: Any) -> bool:
    with suppress(ValueError, TypeError):  # arrays do not compare to one truth value
        return one is other or bool(one == other)
    return False
