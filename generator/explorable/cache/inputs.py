"""What a result can depend on besides code, and the state that each such thing is in now."""

import glob
import hashlib
import importlib.util
import os
import stat
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from explorable.cache.site_files import SiteFiles
from explorable.digests import digest
from explorable.errors import shown_path
from explorable.load.libraries import installed_digest, library_state

ABSENT = "absent"
JOURNALS = ("-wal", "-journal")  # SQLite makes and removes empty ones as it reads
# How libraries and the C runtime are set up without Python seeing it.
SETUP_VARIABLES = ("TZ", "LANG", "LC_", "PYTHON", "OPENBLAS_", "OMP_", "MKL_", "NPY_")
# These differ between any two terminals or commands. They count only when code asks for one by name.
TERMINAL_VARIABLES = (
    *("PWD", "OLDPWD", "SHLVL", "COLUMNS", "LINES", "WINDOWID", "GPG_TTY", "STY", "PS1", "MAKE", "MFLAGS"),
    *("TERM", "ITERM_", "TMUX", "SSH_", "VSCODE_", "WT_", "KITTY_", "GNOME_TERMINAL_", "XDG_SESSION_", "PYTEST_"),
)

Kind = Literal[
    "file",  # its bytes
    "exists",  # whether a path is a file, a folder or nothing
    "stat",  # a file's size and time
    "listing",  # the names in a folder
    "glob",  # the paths that match a pattern
    "names",  # which files the site has, documents apart
    "variable",  # of the environment
    "environment",  # all of it
    "setup",  # the time zone, and SETUP_VARIABLES
    "library",  # the installed version of a package, or its absence
    "libraries",  # all of them
    "code",  # all that one of the author's modules holds
]


def source_of(path: str) -> str:
    """To read a module's bytecode is to depend on its source."""
    with suppress(ValueError):
        return importlib.util.source_from_cache(path) if path.endswith(".pyc") else path
    return path


class Input(NamedTuple):
    kind: Kind
    subject: str = ""  # paths are absolute

    def __str__(self) -> str:
        if self.kind in ("file", "exists", "stat", "listing", "glob"):
            return shown_path(self.subject)
        return {
            "names": "the list of the site's files",
            "variable": f"${self.subject}",
            "environment": "the environment",
            "setup": "the time zone, the locale or a setting of Python's",
            "library": f"the library {self.subject}",
            "libraries": "an installed library",
            "code": f"code in {self.subject}",
        }[self.kind]


Stamp = object  # cheap to take, and different after any change, even one that was undone
Stamps = dict[Input, Stamp]
States = dict[Input, str]


@dataclass
class Seen:
    """What some of the author's code was seen to do."""

    inputs: Stamps = field(default_factory=dict)  # each as it was before it was read
    written: set[str] = field(default_factory=set)
    replaced: set[str] = field(default_factory=set)  # those that were written from scratch
    unseen: bool = False  # it may also have read where Python does not see: in native code or another process

    @property
    def used_a_process(self) -> bool:
        """Only another process makes all installed libraries an input."""
        return Input("libraries") in self.inputs


def stamp(input: Input) -> Stamp:
    kind, path = input
    try:
        if kind in ("file", "stat", "exists"):
            found = os.stat(path)
            if kind == "exists" or not stat.S_ISREG(found.st_mode):
                return stat.S_IFMT(found.st_mode)
            if found.st_size or not path.endswith(JOURNALS):
                return found.st_size, found.st_mtime_ns, found.st_ctime_ns, found.st_ino
        elif kind == "listing":
            return digest(*sorted(set(os.listdir(path)) - {".explorable"}))
        elif kind == "glob":
            return digest(*sorted(glob.glob(path, recursive=True, include_hidden=True)))
    except OSError, ValueError:
        pass
    return None


class Present:
    """Works out states. A file is hashed once, unless it changes."""

    def __init__(self, files: SiteFiles, environment: Mapping[str, str]) -> None:
        self.files, self.environment = files, environment
        self.code_state: Callable[[str], str] = lambda module: ABSENT  # until the modules are imported
        self._known: dict[Input, tuple[Stamp, str]] = {}

    def state(self, input: Input) -> str:
        now = stamp(input)
        if input not in self._known or self._known[input][0] != now:
            self._known[input] = now, self._work_out(input, now)
        return self._known[input][1]

    def settled(self, stamps: Stamps) -> tuple[States, list[Input]]:
        """The states of those that are still as they were stamped, and the others."""
        states = {input: self.state(input) for input in stamps}
        moved = [input for input, before in stamps.items() if stamp(input) != before]  # after hashing, which takes time
        return {input: state for input, state in states.items() if input not in moved}, moved

    def first_change(self, states: States) -> Input | None:
        return next((input for input, state in states.items() if self.state(input) != state), None)

    def _work_out(self, input: Input, now: Stamp) -> str:
        match input.kind:
            case "file" if isinstance(now, tuple):
                return _file_digest(input.subject)
            case "stat" if isinstance(now, tuple):
                return repr(now[:2])
            case "names":
                return digest(*self.files.names())
            case "variable":
                return digest(repr(self.environment.get(input.subject)))
            case "environment":
                return self._variables(lambda name: name != "_" and not name.startswith(TERMINAL_VARIABLES))
            case "setup":
                zone = _file_digest("/etc/localtime"), repr((time.tzname, time.timezone))
                return digest(*zone, self._variables(lambda name: name.startswith(SETUP_VARIABLES)))
            case "library":
                return library_state(input.subject, str(self.files.root / "content"))
            case "libraries":
                return installed_digest()
            case "code":
                return self.code_state(input.subject)
        return ABSENT if now is None else repr(now)

    def _variables(self, counts: Callable[[str], bool]) -> str:
        return digest(*sorted(f"{name}={value}" for name, value in self.environment.items() if counts(name)))


def _file_digest(path: str) -> str:
    try:
        with open(path, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:32]
    except OSError:
        return "unreadable"


def all_under(path: str | Path) -> Stamps:
    """A file, or a folder with all that is in it."""
    itself = Input("file", str(path))
    return {itself: stamp(itself)} | survey(SiteFiles(Path(path), ()))


def survey(files: SiteFiles) -> Stamps:
    inputs = []
    for folder, paths in files.walk():
        inputs += [Input("listing", folder), *(Input("file", path) for path in paths)]
    return {input: stamp(input) for input in inputs}
