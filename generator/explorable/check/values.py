"""Whether two values are the same but for another processor's last digits. `Rule.allows` is the only judge of that."""

import math
import struct
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

lazy import numpy as np

from explorable.frames.catalog import DEFAULT_TOLERANCE

NOTHING = "(nothing)"
SINGLE_PRECISION = 1e-6  # about eight of float32's rounding steps
NEAR_ZERO = 1e-4  # what should be zero comes out as 1e-16 on one processor and 3e-17 on another


@dataclass(frozen=True)
class Rule:
    tolerance: float
    largest: float = 0  # of all the numbers in the column, at any setting
    single: bool = False  # whether they were computed as float32

    def allowance(self, size: float) -> float:
        """How far a float of this size may move. It never grows as the tolerance shrinks."""
        floor = min(self.largest, 1) * (1 if self.is_loose else NEAR_ZERO)
        return max(self.tolerance, SINGLE_PRECISION * self.single) * max(size, floor)

    def allows(self, old: float, new: float) -> bool:
        if type(old) is int and type(new) is int and not self.is_loose:
            return old == new
        rule = replace(self, single=True) if _are_widened_singles(old, new) else self
        return abs(old - new) <= rule.allowance(max(abs(old), abs(new)))

    @property
    def is_loose(self) -> bool:
        return self.tolerance > DEFAULT_TOLERANCE


def _are_widened_singles(*numbers: float) -> bool:
    """`tolist()` and `item()` turn a float32 0.3 into 0.30000001192092896, which is no float64's likely value."""
    fit = all(abs(number) < 2**24 and struct.unpack("f", struct.pack("f", number))[0] == number for number in numbers)
    return fit and any(float(f"{number:.12g}") != number for number in numbers)


def largest_of(values: Iterable[Any]) -> float:
    return max((abs(value) for value in values if type(value) in (int, float) and math.isfinite(value)), default=0)


class Difference(NamedTuple):
    size: float
    field: str
    old: Any
    new: Any


def differences(old: Any, new: Any, rule_for: Callable[[str], Rule], field: str = "") -> Iterator[Difference]:
    """`rule_for` takes a scalar's name, or `table.column`."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key in dict.fromkeys([*old, *new]):
            yield from differences(old.get(key, NOTHING), new.get(key, NOTHING), rule_for, f"{field}.{key}".lstrip("."))
    elif isinstance(old, list) and isinstance(new, list):
        if len(old) != len(new):
            yield Difference(math.inf, f"{field} (length)", len(old), len(new))
        elif old != new:
            rule = rule_for(field)
            rule = replace(rule, largest=max(rule.largest, largest_of(new)))
            for position, pair in enumerate(zip(old, new, strict=True)):
                yield from differences(*pair, lambda _: rule, f"{field}[{position}]")
    elif hasattr(old, "levels") and hasattr(new, "levels"):
        yield from _surface_differences(old, new, rule_for(field), field)
    elif type(old) in (int, float) and type(new) in (int, float) and math.isfinite(old - new):
        if not rule_for(field).allows(old, new):
            yield Difference(abs(old - new) / max(abs(old), abs(new)), field, old, new)
    elif repr(old) != repr(new):
        yield Difference(math.inf, field, *(repr(one) if hasattr(one, "levels") else one for one in (old, new)))


def _surface_differences(old: Any, new: Any, rule: Rule, field: str) -> Iterator[Difference]:
    """A last digit can tip a cell over to the next stored level. A few may do that; a real change moves many."""
    frames = [{"x": list(one.x), "y": list(one.y), "shape": str(one.values.shape)} for one in (old, new)]
    if outer := list(differences(frames[0], frames[1], lambda _: rule, field)):
        yield from outer
        return
    (low, high), levels = old.limits, old.levels
    magnitude = largest_of([float(low), float(high)]) or 1
    if levels is None:
        level = np.nan_to_num(np.abs(old.values - min(max(0, low), high))) / 120
    else:
        exact = levels < 16 or high - low == levels - 1  # classes and counts
        level = np.full(old.values.shape, 0 if exact else 1.001 * (high - low) / (levels - 1))
    both_missing = np.isnan(old.values) & np.isnan(new.values)
    gaps = np.where(both_missing, 0, np.nan_to_num(np.abs(old.values - new.values), nan=np.inf))
    allowed = rule.allowance(magnitude)
    too_far = gaps > allowed + level
    if too_far.any() or gaps.mean() > allowed + max(0.01, 1 / gaps.size) * level.mean():
        worst = np.where(too_far, gaps, 0).argmax() if too_far.any() else gaps.argmax()
        row, column = np.unravel_index(worst, gaps.shape)
        pair = float(old.values[row, column]), float(new.values[row, column])
        yield Difference(float(gaps[row, column]) / magnitude, f"{field}[{row}][{column}]", *pair)
