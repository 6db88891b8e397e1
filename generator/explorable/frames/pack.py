"""Writes a step's records into chunks, with each distinct result once."""

import base64
import hashlib
import math
import re
import tempfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import orjson

from explorable.digests import short_digest
from explorable.errors import SiteError
from explorable.frames.catalog import Field, Packed
from explorable.frames.decode import decode_column, kind_of
from explorable.frames.orders import merge_orders
from explorable.frames.scalars import decode_scalar
from explorable.frames.settings import Grid
from explorable.frames.trees import Base

# Small enough to arrive in one round trip once gzipped. Surfaces and images are compressed already.
CHUNK_BYTES, CHUNK_BYTES_OF_SURFACES = 24_000, 10_000
WORTH_SHARING = 48  # below this, a pointer and its request cost more than the copy
SOUND_SUFFIXES = {"mpeg": "mp3", "mp3": "mp3", "ogg": "ogg", "flac": "flac", "x-flac": "flac", "mp4": "m4a"}
_SOUND = re.compile(rb'(?<=\["audio",\{"src":)"data:audio/([\w-]+);base64,([\w+/=]*)"')


def pack(name: str, grid: Grid, records: Iterable[bytes], folder: Path) -> Packed:
    """The entries wait in a file until their sizes have settled the length of a chunk, so that none stay in memory."""
    summary, sounds = _Summary(grid), _Sounds(name, folder)
    folder.mkdir(parents=True, exist_ok=True)
    hasher, checksums, size = hashlib.sha256(), [], 0
    with tempfile.TemporaryFile(dir=folder) as entries:
        sizes = list(map(entries.write, _entries(map(sounds.move_out, records), summary.add)))
        per_chunk = _chunk_length(sizes, CHUNK_BYTES_OF_SURFACES if summary.has_surfaces else CHUNK_BYTES)
        entries.seek(0)
        for number, start in enumerate(range(0, len(sizes), per_chunk)):
            chunk = b"[" + b",\n".join(map(entries.read, sizes[start : start + per_chunk])) + b"]\n"
            (folder / f"{number}.json").write_bytes(chunk)
            hasher.update(chunk)
            checksums.append(zlib.crc32(chunk))
            size += len(chunk)
    digest, size = hasher.hexdigest()[:12], size + sounds.size
    return Packed(name, grid.ids, per_chunk, folder, digest, checksums, size, summary.finish(), sounds.checksums)


class _Sounds:
    """A sound gets a file of its own, which loads only when it is wanted and which `default-src 'self'` lets play."""

    def __init__(self, step: str, folder: Path) -> None:
        self._step, self._folder = step, folder
        self.checksums: dict[str, int] = {}
        self.size = 0

    def move_out(self, record: bytes) -> bytes:
        return _SOUND.sub(self._as_file, record) if b'"data:audio/' in record else record

    def _as_file(self, found: re.Match[bytes]) -> bytes:
        suffix = SOUND_SUFFIXES.get(found[1].decode(), "wav")
        name = f"{self._step}-{short_digest(found[2])}.{suffix}"
        if name not in self.checksums:
            data = base64.b64decode(found[2])
            (self._folder / name).write_bytes(data)
            self.checksums[name] = zlib.crc32(data)
            self.size += len(data)
        return orjson.dumps(name)


def _entries(records: Iterable[bytes], see: Callable[[int, bytes], None]) -> Iterator[bytes]:
    """A repeated record becomes the number of the setting that first gave it; a repeated field, `{"same": number}`."""
    first_record: dict[bytes, int] = {}
    first_line: dict[bytes, int] = {}
    bases: dict[str, tuple[int, Base]] = {}
    for number, record in enumerate(records):
        first = number
        if len(record) > WORTH_SHARING:
            first = first_record.setdefault(hashlib.sha256(record).digest(), number)
        if first != number:
            yield b"%d" % first
            continue
        see(number, record)
        lines = record.split(b"\n")
        for position, line in enumerate(lines):
            if len(line) > 2 * WORTH_SHARING:
                first = first_line.setdefault(hashlib.sha256(line).digest(), number)
                if first != number:
                    lines[position] = orjson.dumps(dict.fromkeys(orjson.loads(b"{%b}" % line), {"same": first}))[1:-1]  # noqa: RUF024
                elif b'":{"output":[' in line:
                    lines[position] = _against_base(line, number, bases)
        yield b"{%b}" % b",".join(lines)


def _against_base(line: bytes, number: int, bases: dict[str, tuple[int, Base]]) -> bytes:
    """The first output of each name is stored whole, and the others point at what they share with it."""
    ((name, stored),) = orjson.loads(b"{%b}" % line).items()
    if name not in bases:
        bases[name] = number, Base(stored["output"])
        return line
    owner, base = bases[name]
    shortened = list(map(base.shorten, stored["output"]))
    return line if shortened == stored["output"] else orjson.dumps({name: {"output": shortened, "base": owner}})[1:-1]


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
        self.has_surfaces |= b'"surface"' in record or b'"data:image/' in record
        stored = orjson.loads(b"{%b}" % record.replace(b"\n", b","))
        for name, value in stored.items():
            kind = kind_of(value)
            found = self.fields.get(name) or self.fields.setdefault(name, Field(kind, 0 if number else None))
            if {found.kind, kind} == {"output", "scalar"}:  # such as None, or a word, where there is no picture
                found.kind = "output"
            elif found.kind != kind:
                raise SiteError(f"'{name}' is a {kind} at {self.grid.describe(number)}, but a {found.kind} elsewhere")
            if kind == "scalar":
                self._sample(name, "", decode_scalar(value))
            elif kind == "output":
                found.stages.add(value["output"])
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
