"""Single values: from Python to strict JSON and back, without loss."""

import datetime as dt
import itertools
import math
import numbers
from decimal import Decimal
from enum import Enum
from typing import Any

LARGEST_EXACT = 2**53  # JavaScript numbers skip integers past this
PRIMITIVES = (bool, int, float, str, type(None))
NOT_SCALAR: Any = object()


def plain(value: Any) -> Any:
    """The built-in form of a scalar from numpy, pandas or the standard library, or `NOT_SCALAR`."""
    if type(value) in PRIMITIVES:
        return value
    if type(value).__name__ in ("NAType", "NaTType", "MaskedConstant"):
        return None
    if getattr(value, "shape", None) == () and hasattr(value, "dtype"):
        if value.dtype.kind == "f":
            return float(str(value))  # a float32 0.1 is 0.1, not 0.10000000149
        if value.dtype.kind in "Mm" and value.dtype.name.endswith("[ns]"):
            value = value.astype(value.dtype.name.replace("[ns]", "[us]"))
        return plain(value.item())
    if isinstance(value, dt.datetime):
        return dt.datetime.combine(value.date(), value.time())  # the wall clock, for readers in any zone
    if isinstance(value, dt.date):
        return value
    if isinstance(value, Enum):
        return value.name
    if isinstance(value, str):
        return str(value)
    if isinstance(value, numbers.Integral):
        return int(value)
    return float(value) if isinstance(value, numbers.Real | Decimal) else NOT_SCALAR


def on_one_clock(values: list[Any]) -> list[Any]:
    """Times that keep their order when they lose their zones.

    Wall clocks do, except across zones or in the hour that repeats in autumn. All then move to the earliest offset.
    """
    zoned = [value for value in values if isinstance(value, dt.datetime) and value.tzinfo]
    offsets = {value.utcoffset() or dt.timedelta() for value in zoned}
    if len(offsets) < 2:
        return values
    times = sorted({(value.timestamp(), plain(value)) for value in zoned})
    in_order = all(a[0] < b[0] and a[1] < b[1] for a, b in itertools.pairwise(times))
    if in_order and max(offsets) - min(offsets) <= dt.timedelta(hours=1):
        return values
    zone = dt.timezone(min(offsets))
    return [value.astimezone(zone) if isinstance(value, dt.datetime) and value.tzinfo else value for value in values]


def encode_scalar(value: Any) -> Any:
    """Tag the values that a JSON parser would change or refuse."""
    if type(value) is float:
        return value if math.isfinite(value) and not value.is_integer() else {"float": repr(value)}
    if type(value) is int and abs(value) > LARGEST_EXACT:
        return {"int": str(value)}
    return {"date": date_text(value)} if isinstance(value, dt.date) else value


def decode_scalar(stored: Any) -> Any:
    if not isinstance(stored, dict):
        return stored
    ((tag, text),) = stored.items()
    return {"float": float, "int": int, "date": str}[tag](text)


def date_text(value: dt.date) -> str:
    return value.isoformat().removesuffix("T00:00:00")


def spell(value: Any) -> str:
    """The one spelling of a control's value, in links, URLs, messages and `show`."""
    if value is None:
        return "null"
    if isinstance(value, bool):
        return "true" if value else "false"
    return format(value + 0.0, ".12g") if isinstance(value, float) else str(value)
