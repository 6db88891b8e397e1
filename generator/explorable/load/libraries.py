"""Telling installed libraries from the author's own files."""

import os
import re
import site
import sys
import sysconfig
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

from explorable.digests import digest

PACKAGE = Path(__file__).parents[1]


@cache
def library_folders() -> tuple[str, ...]:
    paths = sysconfig.get_paths()
    folders = [paths[name] for name in ("stdlib", "platstdlib", "purelib", "platlib")]
    folders += [
        *site.getsitepackages(),
        site.getusersitepackages(),
        str(PACKAGE),
        os.path.join(sys.base_prefix, "DLLs"),
    ]
    return tuple({os.path.join(form(folder), "") for folder in folders for form in (os.path.abspath, os.path.realpath)})


def is_library(path: str) -> bool:
    return os.path.join(path, "").startswith(library_folders()) or f"{os.sep}site-packages{os.sep}" in path


def _import_path() -> set[str]:
    """As the author's code has it, which runs without the command's own folder in front."""
    return set(map(os.path.abspath, sys.path if sys.flags.safe_path else sys.path[1:]))


def installed_digest() -> str:
    """Changes when any installed package does. Imports nothing."""
    found = []
    for folder in _import_path():
        if os.path.isdir(folder):
            for entry in os.scandir(folder):
                if entry.name.endswith((".dist-info", ".egg-info")):
                    metadata = [Path(entry, name) for name in ("METADATA", "PKG-INFO")]
                    found.append(f"{entry.name} {[path.stat().st_mtime_ns for path in metadata if path.exists()]}")
    return digest(*sorted(found))


def library_state(name: str, *more_folders: str) -> str:
    """Changes when a package of this name is installed, upgraded or removed. Imports nothing."""
    *parents, last = name.split(".")
    found = []
    for entry in {*_import_path(), *more_folders}:
        folder = os.path.join(entry, *parents)
        with suppress(OSError):
            for path in _entries(folder, os.stat(folder).st_mtime_ns).get(last.lower(), ()):
                with suppress(OSError):
                    file = os.stat(os.path.join(path, "__init__.py") if os.path.isdir(path) else path)
                    found.append(f"{path} {file.st_size} {file.st_mtime_ns}")
                found += [path] * path.endswith("-info")
    return digest(*sorted(found))


@lru_cache(maxsize=256)
def _entries(folder: str, changed: int) -> dict[str, list[str]]:
    """By the name that comes before any version or extension."""
    entries: dict[str, list[str]] = {}
    for name in os.listdir(folder):
        if "." not in name or name.endswith((".py", ".so", ".pyd", "-info")):
            entries.setdefault(re.split(r"[-.]", name)[0].lower(), []).append(os.path.join(folder, name))
    return entries


@cache
def generator_digest(*parts: str) -> str:
    paths = [path for part in parts or ["."] for path in (PACKAGE / part, *sorted((PACKAGE / part).rglob("*")))]
    paths = [path for path in paths if path.suffix in (".py", ".js")]
    return digest(*(path.read_bytes() for path in paths))


def versions(packages: set[str]) -> dict[str, str]:
    """The versions of Python and of these imported packages, for `check` to point at."""
    modules = {name: sys.modules.get(name) for name in sorted({*packages, "numpy", "altair"} - sys.stdlib_module_names)}
    found = {name: str(version) for name, module in modules.items() if (version := getattr(module, "__version__", ""))}
    return {"python": f"{sys.version_info.major}.{sys.version_info.minor}", **found}
