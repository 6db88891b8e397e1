"""An append-only file of results. What was written whole survives a kill; damage is found by checksums."""

import marshal
import os
import struct
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple

HEAD = struct.Struct("<II")  # length and checksum of the list of (key, length, checksum) that follows


class DamagedLog(Exception):
    """Its argument is the path of the file."""


class Span(NamedTuple):
    path: str
    offset: int
    length: int
    checksum: int

    def read(self) -> bytes:
        try:
            with open(self.path, "rb") as file:
                return _read(file, self.offset, self.length, self.checksum)
        except FileNotFoundError:
            raise DamagedLog(self.path) from None


def _read(file: BinaryIO, offset: int, length: int, checksum: int) -> bytes:
    file.seek(offset)
    data = file.read(length)
    if zlib.crc32(data) != checksum or len(data) != length:
        raise DamagedLog(file.name)
    return data


class Log:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.index: dict[int, tuple[int, int, int]] = {}
        self._end = 0
        if path.is_file():
            with path.open("rb") as file:
                self._scan(file, os.fstat(file.fileno()).st_size)

    def _scan(self, file: BinaryIO, size: int) -> None:
        while len(head := file.read(HEAD.size)) == HEAD.size:
            length, checksum = HEAD.unpack(head)
            if not 0 < length <= size or zlib.crc32(listing := file.read(length)) != checksum:
                return
            entries = marshal.loads(listing)
            if file.tell() + sum(length for _, length, _ in entries) > size:
                return
            self._note(entries, file.tell())
            file.seek(self._end)

    def _note(self, entries: list[tuple[int, int, int]], offset: int) -> None:
        for key, length, checksum in entries:
            self.index[key] = (offset, length, checksum)
            offset += length
        self._end = offset

    def append(self, items: list[tuple[int, bytes]]) -> None:
        entries = [(key, len(data), zlib.crc32(data)) for key, data in items]
        listing = marshal.dumps(entries)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("ab") as file:
            file.truncate(self._end)  # drops what a killed build left half written
            file.write(HEAD.pack(len(listing), zlib.crc32(listing)) + listing)
            file.writelines(data for _, data in items)
        self._note(entries, self._end + HEAD.size + len(listing))

    def span(self, key: int) -> Span:
        return Span(str(self.path), *self.index[key])

    def read(self, keys: Iterable[int]) -> Iterator[bytes]:
        with self.path.open("rb") as file:
            for key in keys:
                yield _read(file, *self.index[key])

    def keep_only(self, keys: list[int]) -> None:
        """Once results that no setting needs take up most of the file, write it again without them."""
        live = [key for key in dict.fromkeys(keys) if key in self.index]
        if self._end > 2 * sum(self.index[key][1] + 64 for key in live) + 2**20:
            self.path.with_suffix(".new").unlink(missing_ok=True)
            fresh = Log(self.path.with_suffix(".new"))
            for key, data in zip(live, self.read(live), strict=True):
                fresh.append([(key, data)])
            fresh.path.touch()
            os.replace(fresh.path, self.path)
            self.index, self._end = fresh.index, fresh._end
