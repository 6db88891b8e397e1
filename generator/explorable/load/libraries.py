"""Telling installed libraries from the author's own files."""

import os
import site
import sys
import sysconfig
from functools import cache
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


def installed_digest() -> str:
    """Changes when Python, any installed package or this generator does. Imports nothing."""
    found = []
    for folder in {os.path.abspath(entry) for entry in sys.path}:
        if os.path.isdir(folder):
            for entry in os.scandir(folder):
                if entry.name.endswith((".dist-info", ".egg-info")):
                    metadata = [Path(entry, name) for name in ("METADATA", "PKG-INFO")]
                    found.append(f"{entry.name} {[path.stat().st_mtime_ns for path in metadata if path.exists()]}")
    return digest(sys.version, generator_digest("model", "frames", "sweep", "cache"), *sorted(found))


@cache
def generator_digest(*folders: str) -> str:
    paths = [path for folder in folders or ["."] for path in sorted((PACKAGE / folder).rglob("*"))]
    paths = [path for path in paths if path.suffix in (".py", ".js")]
    return digest(*(path.read_bytes() for path in paths))


def versions(packages: set[str]) -> dict[str, str]:
    """The versions of Python and of these imported packages, for `check` to point at."""
    modules = {name: sys.modules.get(name) for name in sorted({*packages, "numpy", "altair"} - sys.stdlib_module_names)}
    found = {name: str(version) for name, module in modules.items() if (version := getattr(module, "__version__", ""))}
    return {"python": f"{sys.version_info.major}.{sys.version_info.minor}", **found}
