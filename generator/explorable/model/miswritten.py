"""Calls written as other libraries take them, and how to write each with the author's own numbers."""

import inspect
import math
from collections.abc import Callable, Iterable, Mapping
from functools import wraps
from numbers import Integral, Real
from typing import Any

from explorable.errors import SiteError
from explorable.frames.scalars import plain, spell

# What ipywidgets, Matplotlib, Panel, Streamlit, marimo and Gradio call each thing.
OTHER_NAMES = {
    "min": ("min", "min_value", "minimum", "valmin", "start", "low"),
    "max": ("max", "max_value", "maximum", "valmax", "stop", "end", "high"),
    "step": ("step", "step_size", "valstep"),
    "num": ("num",),
    "values": ("options", "choices", "items"),
    "default": ("value", "valinit", "initial", "init", "selected", "checked"),
    "label": ("description", "name", "title"),
    "format": ("readout_format", "valfmt", "fmt"),
}
MEANINGS = {name: meaning for meaning, names in OTHER_NAMES.items() for name in names}
BOUNDS = ("min", "max", "step", "num")
USUAL_COUNT = 21
MANY_STRIDES = 5  # (-3, 0, 0.1) is a range, though it is in order, and (-1, 0, 1) is not


def explaining_calls[**P, R](make: Callable[P, R]) -> Callable[P, R]:
    """For a function that makes a control."""
    signature = inspect.signature(make)
    takes = next(iter(signature.parameters))  # values, count or options

    @wraps(make)
    def checked(*args: P.args, **kwargs: P.kwargs) -> R:
        _refuse_other_spellings(make.__name__, takes, args, kwargs)
        try:
            signature.bind(*args, **kwargs)
        except TypeError as error:
            raise SiteError(f"ex.{make.__name__}() is called wrongly: {error}", _usage(make, signature)) from None
        return make(*args, **kwargs)

    return checked


def _usage(make: Callable[..., Any], signature: inspect.Signature) -> str:
    needed = [one for one in signature.parameters.values() if one.default is one.empty and one.kind != one.VAR_KEYWORD]
    names = [f"{one.name}=…" if one.kind == one.KEYWORD_ONLY else one.name for one in needed]
    return f"Write ex.{make.__name__}({', '.join(names)}), and give each option by name, as in default=…."


def _refuse_other_spellings(kind: str, takes: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
    foreign = [name for name in kwargs if name in MEANINGS]
    meant = {MEANINGS.get(name, name): value for name, value in kwargs.items()}
    given: Any = args[0] if args else meant.get(takes)
    aside = ""
    if takes == "values" and len(args) in (2, 3) and all(map(_is_number, args)):
        cause = f"ex.{kind}() takes a list of values, not the ends of a range"
        given, meant = None, dict(zip(BOUNDS, args, strict=False)) | meant
    elif _is_bounds(kind, given):
        cause = f"ex.{kind}() takes a list of values, and {_code(given)} looks like the ends of a range"
        aside = f"\nFor just these {len(given)} values, write {_code(list(given))}."
        given, meant = None, dict(zip(BOUNDS, given, strict=False)) | meant
    elif foreign:
        cause = f"ex.{kind}() has no option {' or '.join(map(repr, foreign))}"
        if given is not None and "start" in kwargs and not meant.keys() & {"max", "step", "num"}:
            meant.setdefault("default", meant.pop("min"))  # beside a list, it is where the control starts
    else:
        return
    raise SiteError(cause, f"Write {_call(kind, takes, given, meant)}.{aside}")


def _is_bounds(kind: str, values: Any) -> bool:
    """Only where no author would mean the numbers as stops. On a slider, (1, 2, 5) and (10, 100) can be just that."""
    if type(values) is not tuple or kind not in ("slider", "play", "span") or not all(map(_is_number, values)):
        return False
    if len(values) == 2:
        return kind == "span" and values[0] < values[1]
    if len(values) != 3:
        return False
    first, last, step = values
    in_order = first < last < step or first > last > step
    strides = (last - first) / step if step else 0
    return bool(strides >= (MANY_STRIDES if in_order else 1))


def _call(kind: str, takes: str, given: Any, meant: dict[str, Any]) -> str:
    bounds = {name: plain(meant[name]) for name in BOUNDS if _is_number(meant.get(name))}
    if takes == "values":
        first = [_stops(_ends_of(given) | bounds) if bounds else _code(given)]
    elif takes == "count":
        first = [_code(bounds["max"] - bounds.get("min", 0) + 1 if given is None and "max" in bounds else given)]
    else:
        first = []
    options = [f"{name}={_code(value)}" for name, value in meant.items() if name not in (*BOUNDS, "values", takes)]
    return f"ex.{kind}({', '.join(first + options)})"


def _ends_of(values: Any) -> dict[str, Any]:
    if isinstance(values, range):
        values = [*values[:1], *values[-1:]]
    listed = list(values) if isinstance(values, Iterable) and not isinstance(values, Mapping) else []
    return {"min": plain(listed[0]), "max": plain(listed[-1])} if listed and all(map(_is_number, listed)) else {}


def _stops(bounds: dict[str, Any]) -> str:
    """Code for the values, with the upper end among them, as it is on any slider."""
    first, last, step = bounds.get("min", 0), bounds.get("max"), bounds.get("step")
    if last is None:
        return f"np.linspace({spell(first)}, …, {bounds.get('num', USUAL_COUNT)})"
    if "num" not in bounds and all(isinstance(number, Integral) for number in bounds.values()):
        stride = int(math.copysign(step or 1, last - first))
        return repr(range(first, last + (1 if stride > 0 else -1), stride))
    count = bounds.get("num", USUAL_COUNT)
    if step:
        strides = math.floor(abs((last - first) / step) + 1e-9)  # 0.3 / 0.1 falls just short of 3
        count, last = strides + 1, round(first + strides * math.copysign(step, last - first), 15)
    return f"np.linspace({spell(first)}, {spell(last)}, {count})"


def _code(value: Any) -> str:
    if _is_number(value):
        value = plain(value)
    elif type(value) in (tuple, list):
        value = type(value)(plain(one) if _is_number(one) else one for one in value)
    text = repr(value)
    return text if value is not None and len(text) <= 60 and not text.startswith("array") and "<" not in text else "…"


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)
