"""A surface as the rows and pixels that Vega draws. The runtime's rows.js and surfaces.js are its twins."""

import base64
import math
import struct
import zlib
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

lazy import numpy as np

from explorable.frames.catalog import Json, Source
from explorable.frames.decode import decode_field
from explorable.frames.values import Values
lazy from explorable.frames.surface_codes import surface_headers


def with_colours(source: Source, values: Values) -> Source:
    if source.draw != "image":
        return source
    return replace(source, domain=source.domain or _extent(source, values), palette=_palette(source.ramp))


def _extent(source: Source, values: Values) -> list[float]:
    low, high = math.inf, -math.inf
    for _, stored in values.step_of(source.field).distinct(source.field):
        value = decode_field(stored)
        for surface in filter(None, value.get(source.column, ()) if source.column else [value]):
            cells = surface.values[surface.values > (0 if source.log else -math.inf)]
            low, high = min(low, cells.min(initial=math.inf)), max(high, cells.max(initial=-math.inf))
    if low > high:
        return [1.0, 10.0]
    return [float(low), float(high if high > low else low + (abs(low) or 1))]


def _placed(source: Source, x: Sequence[float], y: Sequence[float], shape: Sequence[int]) -> Json:
    """`edges` lie half a cell past the first and last samples."""
    rows, columns = shape
    half_x, half_y = (x[1] - x[0]) / (columns - 1) / 2, (y[1] - y[0]) / (rows - 1) / 2
    edges = [x[0] - half_x, x[1] + half_x, y[0] - half_y, y[1] + half_y]
    return dict(zip(("x", "x2", "y", "y2"), [*x, *y] if source.smooth else edges, strict=True)) | {"edges": edges}


def surface_row(source: Source, surface: Any, paint: bool) -> Json:
    rows, columns = surface.values.shape
    row = _placed(source, surface.x, surface.y, (rows, columns))
    if paint and source.draw == "image":
        row["image"] = {"src": _png(surface.values, source), "width": columns, "height": rows}
    if paint and source.draw == "contour":
        cells = [cell if math.isfinite(cell) else None for cell in surface.values.ravel().tolist()]
        row["grid"] = {"width": columns, "height": rows, "values": cells}
    return row


def stored_corners(stored: Json, source: Source) -> Json:
    """The columns that place a stored field's surfaces, without decoding their values."""
    columns = stored.get("columns", ())
    blobs = [cells for name, kind, cells in columns if (name, kind) == (source.column, "surface")]
    headers = [one for blob in blobs or filter(None, [stored.get("surface")]) for one in surface_headers(blob) if one]
    rows = [_placed(source, header["x"], header["y"], header["shape"]) for header in headers]
    return {name: [row[name] for row in rows] for name in ("x", "x2", "y", "y2")}


def _palette(ramp: Sequence[str]) -> str:
    """255 RGBA colours along a ramp, in base64. Colours mix in proportion to their opacity, as they do in CSS."""
    stops = np.array([list(bytes.fromhex((stop + "ff")[1:9])) for stop in ramp], dtype=float)
    along, at = np.linspace(0, 1, 255), np.linspace(0, 1, len(stops))
    weight = stops[:, 3] + 1e-6
    channels = [np.interp(along, at, stops[:, n] * weight) / np.interp(along, at, weight) for n in range(3)]
    mixed = np.column_stack([*channels, np.interp(along, at, stops[:, 3])])
    return base64.b64encode(np.rint(mixed).astype(np.uint8).tobytes()).decode()


def _png(values: Any, source: Source) -> str:
    low, high = source.domain
    clipped = np.clip(values, low, high)
    along = np.log(clipped / low) / np.log(high / low) if source.log else (clipped - low) / (high - low)
    shades = np.where(np.isnan(along), 255, np.floor(along * 254 + 0.5)).astype(np.uint8)[::-1]
    used, indices = np.unique(shades, return_inverse=True)
    colours = np.frombuffer(base64.b64decode(source.palette) + bytes(4), np.uint8).reshape(256, 4)[used]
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
