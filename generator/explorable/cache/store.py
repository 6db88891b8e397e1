"""The cache folder: checksummed notes, and the removal of what is no longer used."""

import os
import pickle
import shutil
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

lazy from platformdirs import user_cache_path


def make_cache(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / ".gitignore").write_text("*\n")


def read_file(path: str) -> bytes:
    """Twice as quick as pathlib's, which tells over thousands of chunks."""
    with open(path, "rb", buffering=0) as file:
        return file.read()


def save(path: Path, value: Any) -> None:
    data = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(path.name + ".new")
    draft.write_bytes(zlib.crc32(data).to_bytes(4) + data)
    os.replace(draft, path)


def load(path: Path) -> Any:
    """None if the file is missing, damaged or from another version."""
    try:
        data = path.read_bytes()
        return pickle.loads(data[4:]) if zlib.crc32(data[4:]).to_bytes(4) == data[:4] else None
    except Exception:
        return None


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def size_of(path: Path) -> int:
    return sum(file.stat().st_size for file in (path.iterdir() if path.is_dir() else [path]))


def prune(folder: Path, used: set[Path], spare_bytes: int = 0, spare_files: int = 0) -> None:
    """Remove what is unused, except for the newest files: an edit that is undone then costs nothing."""
    unused = [path for path in folder.glob("*") if path not in used]
    for path in sorted(unused, key=lambda path: -path.stat().st_mtime_ns):
        spare_bytes -= size_of(path)
        spare_files -= 1
        if spare_bytes < 0 or spare_files < 0:
            remove(path)


def shared_folder() -> Path:
    """For what is slow to make and holds nothing of any site's, so that a first build and `check` are spared it."""
    return user_cache_path("explorable", appauthor=False)


def for_all_sites(key: str, make: Callable[[], bytes]) -> bytes:
    path = shared_folder() / "scripts" / key
    data: bytes | None = load(path)
    if data is None:
        data = make()
        with suppress(OSError):  # the home folder may be read-only
            save(path, data)
            prune(path.parent, {path}, spare_bytes=2**23, spare_files=20)
    return data


class Memo:
    """Results by key, in one file. Saving keeps only those that this build asked for."""

    def __init__(self, path: Path, version: str) -> None:
        self._path, self._version = path, version
        self._stored: dict[str, Any] = (load(path) or {}).get(version, {})
        self._used: dict[str, Any] = {}

    def get[T](self, key: str, make: Callable[[], T], still_valid: Callable[[T], bool] = lambda _: True) -> T:
        if key not in self._used:
            known = key in self._stored and still_valid(self._stored[key])
            self._used[key] = self._stored[key] if known else make()
        result: T = self._used[key]
        return result

    def save(self) -> None:
        if self._used.keys() != self._stored.keys() or any(self._stored[k] is not v for k, v in self._used.items()):
            save(self._path, {self._version: self._used})
