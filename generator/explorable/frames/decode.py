"""From a stored field back to Python."""

import math
from typing import Any

from explorable.frames.scalars import decode_scalar
from explorable.frames.trees import Output, markup
lazy from explorable.frames.surface_codes import decode_surfaces

_KINDS = {"columns": "table", "surface": "surface", "output": "output"}


def kind_of(stored: Any) -> str:
    if isinstance(stored, dict):
        return next((kind for key, kind in _KINDS.items() if key in stored), "scalar")
    return "scalar"


def decode_field(stored: Any) -> Any:
    """A scalar, a dict of columns, a `Surface` or an `Output`."""
    kind = kind_of(stored)
    if kind == "output":
        return Output(stored["output"])
    if kind == "table":
        return {name: decode_column(column_kind, cells) for name, column_kind, cells in stored["columns"]}
    return decode_column("surface", stored["surface"])[0] if kind == "surface" else decode_scalar(stored)


def decode_column(kind: str, cells: Any) -> list[Any]:
    if kind == "surface":
        return list(decode_surfaces(cells))
    return [decode_scalar(cell) for cell in cells] if kind in ("int", "mixed") else list(cells)


def to_strict_json(value: Any) -> Any:
    """A decoded frame as plain data. JSON has no NaN or infinity, so they become null."""
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, dict):
        return {name: to_strict_json(item) for name, item in value.items()}
    if isinstance(value, list):
        return [to_strict_json(item) for item in value]
    if isinstance(value, Output):
        return {"text": value.text, "html": "".join(map(markup, value.nodes))}
    if hasattr(value, "levels"):
        return {"x": list(value.x), "y": list(value.y), "values": to_strict_json(value.values.tolist())}
    return value
