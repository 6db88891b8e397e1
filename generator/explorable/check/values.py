"""Whether two values are the same but for another processor's last digits."""

import math
import statistics
from collections.abc import Iterator
from typing import Any, NamedTuple

from explorable.catalog import DEFAULT_TOLERANCE

NOTHING = "(nothing)"
# What should be zero comes out as 1e-16 on one processor and 3e-17 on another.
SMALLEST_SCALE = 1e-5


class Difference(NamedTuple):
    size: float
    field: str
    old: Any
    new: Any


def differences(old: Any, new: Any, tolerance: float, field: str = "", scale: float = 0) -> Iterator[Difference]:
    """A tolerance that the author has set is absolute for numbers below 1, and applies to integers too."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key in dict.fromkeys([*old, *new]):
            yield from differences(
                old.get(key, NOTHING), new.get(key, NOTHING), tolerance, f"{field}.{key}".lstrip(".")
            )
    elif isinstance(old, list) and isinstance(new, list):
        if len(old) != len(new):
            yield Difference(math.inf, f"{field} (length)", len(old), len(new))
        elif old != new:
            typical = statistics.median([abs(cell) for cell in old if type(cell) is float] or [0])
            for position, pair in enumerate(zip(old, new, strict=True)):
                yield from differences(*pair, tolerance, f"{field}[{position}]", typical)
    elif hasattr(old, "levels") and hasattr(new, "levels"):
        yield from _surface_differences(old, new, tolerance, field)
    elif type(old) in (int, float) and type(new) in (int, float) and math.isfinite(old - new):
        own = tolerance != DEFAULT_TOLERANCE
        allowed = tolerance * max(abs(old), abs(new), scale, 1 if own else SMALLEST_SCALE)
        if abs(old - new) > (allowed if own or float in (type(old), type(new)) else 0):
            yield Difference(abs(old - new) / max(abs(old), abs(new), scale), field, old, new)
    elif repr(old) != repr(new):
        yield Difference(math.inf, field, *(repr(one) if hasattr(one, "levels") else one for one in (old, new)))


def _surface_differences(old: Any, new: Any, tolerance: float, field: str) -> Iterator[Difference]:
    """A last digit can tip a cell over to the next stored level. A few may do that; a real change moves many."""
    import numpy as np

    frames = [{"x": list(one.x), "y": list(one.y), "shape": str(one.values.shape)} for one in (old, new)]
    if outer := list(differences(frames[0], frames[1], tolerance, field)):
        yield from outer
        return
    (low, high), levels = old.limits, old.levels
    magnitude = max(abs(low), abs(high), 1 if tolerance != DEFAULT_TOLERANCE else SMALLEST_SCALE)
    if levels is None:
        level = np.nan_to_num(np.abs(old.values - min(max(0, low), high))) / 120
    else:
        exact = levels < 16 or high - low == levels - 1  # classes and counts
        level = np.full(old.values.shape, 0 if exact else 1.001 * (high - low) / (levels - 1))
    gaps = np.where(
        np.isnan(old.values) & np.isnan(new.values), 0, np.nan_to_num(np.abs(old.values - new.values), nan=np.inf)
    )
    allowed = tolerance * magnitude
    too_far = gaps > allowed + level
    if too_far.any() or gaps.mean() > allowed + max(0.01, 1 / gaps.size) * level.mean():
        row, column = np.unravel_index(
            np.where(too_far, gaps, 0).argmax() if too_far.any() else gaps.argmax(), gaps.shape
        )
        pair = float(old.values[row, column]), float(new.values[row, column])
        yield Difference(float(gaps[row, column]) / magnitude, f"{field}[{row}][{column}]", *pair)
