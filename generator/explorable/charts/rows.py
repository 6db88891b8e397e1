"""The rows that Vega gets from a frame. The runtime's rows.js does the same in the browser."""

import base64
import math
import struct
import zlib
from typing import Any

from explorable.catalog import Json
from explorable.frames.settings import ControlSpec, Setting
from explorable.frames.values import rows_at, rows_upto


def rows_for(
    source: Json, frame: Json, controls: dict[str, ControlSpec], setting: Setting | None, paint: bool
) -> list[Json]:
    """Without a setting, all rows that any setting could show. Without `paint`, only where surfaces lie."""
    value = frame[source["field"]]
    column = source.get("column") or "surface"
    table = value if isinstance(value, dict) else {column: [value]}
    kept: Any = range(len(next(iter(table.values()), ())))
    if "rows" in source and setting is not None:
        control = controls[source["control"]]
        choose = {"upto": rows_upto, "at": rows_at, "tried": lambda *_: []}[source["rows"]]
        kept = choose(table, control, setting[control.id])
    plain = {name: _column_for_vega(cells) for name, cells in table.items()}
    rows = [{name: cells[row] for name, cells in plain.items() if cells is not None} for row in kept]
    if "draw" not in source:
        return rows
    surfaces = [table[column][row] for row in kept]
    return [row | _surface_row(source, one, paint) for row, one in zip(rows, surfaces, strict=True) if one is not None]


def _column_for_vega(cells: list[Any]) -> list[Any] | None:
    """None for a column of surfaces."""
    types = set(map(type, cells))
    if any(kind.__name__ == "Surface" for kind in types):
        return None
    return cells if types <= {float, bool, type(None)} else list(map(_for_vega, cells))


def _for_vega(cell: Any) -> Any:
    if (
        isinstance(cell, str)
        and len(cell) >= 19
        and cell[10] == "T"
        and cell[4] == cell[7] == "-"
        and cell[-1].isdigit()
    ):
        return cell + "Z" if "+" not in cell and cell.count("-") == 2 else cell  # charts work in UTC throughout
    return float(cell) if type(cell) is int and abs(cell) > 2**53 else cell


def _surface_row(source: Json, surface: Any, paint: bool) -> Json:
    rows, columns = surface.values.shape
    half_x, half_y = (surface.x[1] - surface.x[0]) / (columns - 1) / 2, (surface.y[1] - surface.y[0]) / (rows - 1) / 2
    edges = [surface.x[0] - half_x, surface.x[1] + half_x, surface.y[0] - half_y, surface.y[1] + half_y]
    row: Json = dict(zip(("x", "x2", "y", "y2"), [*surface.x, *surface.y] if source["smooth"] else edges, strict=True))
    row["edges"] = edges
    if paint and source["draw"] == "image":
        row["image"] = {"src": _png(surface.values, source), "width": columns, "height": rows}
    if paint and source["draw"] == "contour":
        cells = [cell if math.isfinite(cell) else None for cell in surface.values.ravel().tolist()]
        row["grid"] = {"width": columns, "height": rows, "values": cells}
    return row


def palette(ramp: list[str]) -> str:
    """255 RGBA colours along a ramp, in base64. Colours mix in proportion to their opacity, as they do in CSS."""
    import numpy as np

    stops = np.array([list(bytes.fromhex((stop + "ff")[1:9])) for stop in ramp], dtype=float)
    along, at = np.linspace(0, 1, 255), np.linspace(0, 1, len(stops))
    weight = stops[:, 3] + 1e-6
    channels = [np.interp(along, at, stops[:, n] * weight) / np.interp(along, at, weight) for n in range(3)]
    mixed = np.column_stack([*channels, np.interp(along, at, stops[:, 3])])
    return base64.b64encode(np.rint(mixed).astype(np.uint8).tobytes()).decode()


def _png(values: Any, source: Json) -> str:
    import numpy as np

    low, high = source["domain"]
    clipped = np.clip(values, low, high)
    along = np.log(clipped / low) / np.log(high / low) if source["log"] else (clipped - low) / (high - low)
    shades = np.where(np.isnan(along), 255, np.floor(along * 254 + 0.5)).astype(np.uint8)[::-1]
    used, indices = np.unique(shades, return_inverse=True)
    colours = np.frombuffer(base64.b64decode(source["palette"]) + bytes(4), np.uint8).reshape(256, 4)[used]
    differences = np.diff(indices.reshape(values.shape), axis=0, prepend=0).astype(np.uint8)
    chunks = {
        b"IHDR": struct.pack(">IIBBBBB", values.shape[1], values.shape[0], 8, 3, 0, 0, 0),
        b"PLTE": colours[:, :3].tobytes(),
        b"tRNS": colours[:, 3].tobytes(),
        b"IDAT": zlib.compress(np.insert(differences, 0, 2, axis=1).tobytes()),  # PNG's filter 2: the row above
        b"IEND": b"",
    }
    parts = [len(data).to_bytes(4) + kind + data + zlib.crc32(kind + data).to_bytes(4) for kind, data in chunks.items()]
    return "data:image/png;base64," + base64.b64encode(b"\x89PNG\r\n\x1a\n" + b"".join(parts)).decode()
