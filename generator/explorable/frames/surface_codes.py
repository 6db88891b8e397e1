"""Surfaces as deflated integer codes. docs/format.md describes the layout."""

import base64
import zlib
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from explorable.frames.surface import Surface

Header = dict[str, Any]


def encode_surfaces(surfaces: Sequence[Surface | None]) -> str:
    headers: list[Header | None] = []
    planes = []
    for surface in surfaces:
        if surface is None:
            headers.append(None)
            continue
        header, codes = _quantise(surface)
        headers.append({"x": surface.x, "y": surface.y, "shape": codes.shape, **header})
        for byte in range(header["bytes"]):
            plane = (codes >> (8 * byte)).astype(np.uint8)
            plane[1:] -= plane[:-1].copy()  # neighbouring rows are alike, so their differences deflate well
            planes.append(plane.tobytes())
    return base64.b64encode(zlib.compress(b"".join([orjson.dumps(headers), b"\n", *planes]))).decode()


def _quantise(surface: Surface) -> tuple[Header, NDArray[np.uint32]]:
    values = surface.values if surface.limits is None else np.clip(surface.values, *surface.limits)
    known = np.isfinite(values)
    finite = values[known]
    low, high = surface.limits or ((float(finite.min()), float(finite.max())) if finite.size else (0.0, 0.0))
    levels = surface.levels
    if levels is None and high - low < 2**32 - 2 and np.array_equal(finite, np.rint(finite)):
        levels = int(high - low) + 1  # whole numbers stay exact
    if levels is None:
        # Equal steps would flatten a log scale, or all but an outlier. A short float keeps every region's detail.
        offset = min(max(0.0, low), high)
        scale = max(high - offset, offset - low) or 1.0
        bits = np.where(known, (values - offset) / scale, np.nan).astype(np.float32).view(np.uint32)
        return {"range": (low, high), "bytes": 2}, (bits + np.uint32(0x8000)) >> np.uint32(16)
    steps = np.rint((values - low) / ((high - low) or 1) * (levels - 1))
    size = 1 if levels < 2**8 else 2 if levels < 2**16 else 4
    return {"range": (low, high), "bytes": size, "levels": levels}, np.where(known, steps, levels).astype(np.uint32)


def _split(stored: str) -> tuple[list[Header | None], bytes]:
    headers, _, planes = zlib.decompress(base64.b64decode(stored)).partition(b"\n")
    return orjson.loads(headers), planes


def surface_headers(stored: str) -> list[Header | None]:
    return _split(stored)[0]


def decode_surfaces(stored: str) -> Iterator[Surface | None]:
    headers, planes = _split(stored)
    start = 0
    for header in headers:
        if header is None:
            yield None
            continue
        rows, columns = header["shape"]
        codes = np.zeros((rows, columns), np.uint32)
        for byte in range(header["bytes"]):
            plane = np.frombuffer(planes, np.uint8, rows * columns, start).reshape(rows, columns)
            codes |= np.cumsum(plane, axis=0, dtype=np.uint8).astype(np.uint32) << np.uint32(8 * byte)
            start += rows * columns
        surface = Surface(_values(header, codes), header["x"], header["y"])
        surface.levels, surface.limits = header.get("levels"), tuple(header["range"])
        yield surface


def _values(header: Header, codes: NDArray[np.uint32]) -> NDArray[np.float64]:
    low, high = header["range"]
    if levels := header.get("levels"):
        step: float = (high - low) / max(levels - 1, 1)
        return np.asarray(np.where(codes == levels, np.nan, low + codes * step), float)
    offset = min(max(0.0, low), high)
    fractions = (codes << np.uint32(16)).view(np.float32).astype(np.float64)
    return np.asarray(np.clip(offset + fractions * max(high - offset, offset - low), low, high))
