"""Writes a step's records into chunks, with each distinct result once."""

import hashlib
import math
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import orjson

from explorable.errors import SiteError
from explorable.frames.catalog import Field, Packed
from explorable.frames.decode import decode_column, kind_of
from explorable.frames.orders import merge_orders
from explorable.frames.scalars import decode_scalar
from explorable.frames.settings import Grid

# Small enough to arrive in one round trip once gzipped. Surfaces are deflated already, and shrink far less.
CHUNK_BYTES, CHUNK_BYTES_OF_SURFACES = 24_000, 10_000
WORTH_SHARING = 48  # below this, a pointer and its request cost more than the copy


def pack(name: str, grid: Grid, records: Callable[[], Iterable[bytes]], folder: Path) -> Packed:
    """Two passes over the records, to choose the chunk length and then to write, so that none stay in memory."""
    summary = _Summary(grid)
    sizes = [len(entry) for entry in _entries(records(), summary.add)]
    per_chunk = _chunk_length(sizes, CHUNK_BYTES_OF_SURFACES if summary.has_surfaces else CHUNK_BYTES)
    folder.mkdir(parents=True, exist_ok=True)
    hasher, checksums, size = hashlib.sha256(), [], 0
    entries = _entries(records(), None)
    for number, start in enumerate(range(0, len(sizes), per_chunk)):
        chunk = b"[" + b",\n".join(next(entries) for _ in sizes[start : start + per_chunk]) + b"]\n"
        (folder / f"{number}.json").write_bytes(chunk)
        hasher.update(chunk)
        checksums.append(zlib.crc32(chunk))
        size += len(chunk)
    return Packed(name, grid.ids, per_chunk, folder, hasher.hexdigest()[:12], checksums, size, summary.finish())


def _entries(records: Iterable[bytes], see: Callable[[int, bytes], None] | None) -> Iterator[bytes]:
    """A repeated record becomes the number of the setting that first gave it; a repeated field, `{"same": number}`."""
    first_record: dict[bytes, int] = {}
    first_line: dict[bytes, int] = {}
    for number, record in enumerate(records):
        first = number
        if len(record) > WORTH_SHARING:
            first = first_record.setdefault(hashlib.sha256(record).digest(), number)
        if first != number:
            yield b"%d" % first
            continue
        if see:
            see(number, record)
        lines = record.split(b"\n")
        for position, line in enumerate(lines):
            if len(line) > 2 * WORTH_SHARING:
                first = first_line.setdefault(hashlib.sha256(line).digest(), number)
                if first != number:
                    lines[position] = orjson.dumps(dict.fromkeys(orjson.loads(b"{%b}" % line), {"same": first}))[1:-1]  # noqa: RUF024
        yield b"{%b}" % b",".join(lines)


def _chunk_length(sizes: list[int], target: int) -> int:
    length = max(1, min(len(sizes), target * len(sizes) // sum(sizes)))
    while length > 1 and any(sum(sizes[at : at + length]) > 2 * target for at in range(0, len(sizes), length)):
        length //= 2
    return length


def _length(columns: list[list[Any]]) -> int:
    _, kind, cells = min(columns, key=lambda column: column[1] == "surface")
    return len(decode_column(kind, cells) if kind == "surface" else cells)


class _Summary:
    """Which names and columns every frame has, and values that stand for all the others."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.has_surfaces = False
        self.fields: dict[str, Field] = {}
        self.extremes: dict[tuple[str, str, Any], list[Any]] = {}
        self.first_with_columns: dict[str, int] = {}

    def add(self, number: int, record: bytes) -> None:
        self.has_surfaces |= b'"surface"' in record
        stored = orjson.loads(b"{%b}" % record.replace(b"\n", b","))
        for name, value in stored.items():
            kind = kind_of(value)
            found = self.fields.get(name) or self.fields.setdefault(name, Field(kind, 0 if number else None))
            if found.kind != kind:
                raise SiteError(f"'{name}' is a {kind} at {self.grid.describe(number)}, but a {found.kind} elsewhere")
            if kind == "scalar":
                self._sample(name, "", decode_scalar(value))
            elif kind == "table" and value["columns"]:  # an empty list of rows cannot name its columns
                self._add_table(name, number, value["columns"])
                for column, order in value.get("orders", {}).items():
                    found.orders[column] = merge_orders([found.orders.get(column, []), decode_column("mixed", order)])
        if len(stored) < len(self.fields):
            for name, found in self.fields.items():
                if name not in stored and found.absent_at is None:
                    found.absent_at = number

    def _add_table(self, name: str, number: int, columns: list[list[Any]]) -> None:
        known = self.fields[name].columns
        first = self.first_with_columns.setdefault(name, number)
        self.fields[name].lengths.setdefault(_length(columns), number)
        for column, kind, cells in columns:
            known.setdefault(column, None if first == number else first)
            if kind != "surface":
                values = [cell for cell in decode_column(kind, cells) if cell is not None]
                for value in (min(values), max(values)) if values and kind != "mixed" else values:
                    self._sample(name, column, value)
        for column in known.keys() - {column for column, _, _ in columns}:
            if known[column] is None:
                known[column] = number

    def _sample(self, name: str, column: str, value: Any) -> None:
        if value is None or isinstance(value, list):
            return
        finite = not isinstance(value, float) or math.isfinite(value)
        ends = self.extremes.setdefault((name, column, type(value) if finite else repr(value)), [value, value])
        if value < ends[0]:
            ends[0] = value
        elif value > ends[1]:
            ends[1] = value

    def finish(self) -> dict[str, Field]:
        for (name, column, _), ends in self.extremes.items():
            self.fields[name].samples.setdefault(column, []).extend(ends)
        return self.fields
