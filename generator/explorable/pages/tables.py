"""Tables for people to read. The runtime's tables.js does the same in the browser."""

import math
import re
from collections.abc import Sequence
from typing import Any

from explorable.frames.values import format_value

FEWEST_DIGITS = 4
TELLING_DIGITS = 3
MOST_DIGITS = 12


def rounded_texts(cells: Sequence[Any]) -> list[str]:
    """Floats keep four digits, or three after those that the whole column shares, and all before the point."""
    shared = _shared_digits([cell for cell in cells if _is_finite_float(cell)])
    digits = max(FEWEST_DIGITS, shared + TELLING_DIGITS)
    return [format_value(cell, _float_format(cell, digits) if _is_finite_float(cell) else "") for cell in cells]


def is_one_word(text: str) -> bool:
    """A browser would break a number or a date at its hyphen. Scripts without spaces must still wrap."""
    return bool(re.fullmatch("[!-~−–]+", text))


def _is_finite_float(cell: Any) -> bool:
    return isinstance(cell, float) and math.isfinite(cell)


def _power_of_ten(size: float) -> int:
    return int(f"{size:.15e}".partition("e")[2])


def _shared_digits(floats: list[float]) -> int:
    spread = max(floats, default=0) - min(floats, default=0)
    if not 0 < spread < math.inf:
        return 0
    shared = _power_of_ten(max(map(abs, floats)) / spread)
    return shared if shared < MOST_DIGITS else 0  # what differs only in the last digits is rounding error


def _float_format(value: float, digits: int) -> str:
    whole_digits = _power_of_ten(abs(value) + 0.5) + 1
    return f".{digits if whole_digits > MOST_DIGITS else min(MOST_DIGITS, max(digits, whole_digits))}g"
