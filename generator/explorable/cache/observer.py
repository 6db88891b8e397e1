"""Watches the author's code for the inputs that it uses.

Python's audit events tell of files, folders, child processes, pickles and looks into other functions' variables.
It has none for `os.stat` or the environment, so those functions are wrapped.
"""

import functools
import glob
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from types import FrameType
from typing import Any

from explorable.cache.inputs import JOURNALS, Input, Kind, Seen, source_of, stamp
from explorable.cache.readers import is_known_library
from explorable.cache.site_files import DOCUMENTS
from explorable.load.libraries import is_library, library_folders
from explorable.load.modules import local_sources, source_listeners

STARTS_A_PROCESS = {"subprocess.Popen", "os.system", "os.fork", "os.posix_spawn", "os.spawn", "_winapi.CreateProcess"}
ASKS_ABOUT_THE_MACHINE = ("platform", "ctypes.util", "joblib.externals.loky.backend.context")
PATH_MODULES = ("os", "genericpath", "posixpath", "ntpath", "pathlib", "explorable.cache.observer")
TESTS_EXISTENCE = {"exists", "lexists", "access", "mkdir", "makedirs", "realpath", "resolve", "samefile"}
TESTS_EXISTENCE |= {"isfile", "isdir", "islink", "is_file", "is_dir", "is_symlink"}
INCIDENTAL = {"rmtree", "_SourceOnlyLoader.get_code", "_LocalFinder.find_spec", "explain"}
GLOBBING = {"_select_from", "_iterate_directories", "_iterdir", "select_wildcard", "select_recursive_step"}


class WriteRefused(BaseException):
    """No `except Exception` in the author's code may take this for a failure of its own."""


class Observer:
    def __init__(self, read_only: bool = False) -> None:
        """With `read_only`, code may add to a log or save a picture, and is stopped before it changes another file."""
        self._read_only = read_only
        self.seen = Seen()
        self.opened: set[str] = set()  # for reading, other than by an import
        self.set_by_libraries: set[str] = set()  # variables of the environment, as those were imported
        self.heard = 0  # how many reads there have been
        self.by_statement: dict[tuple[str, int], set[Input]] = {}  # by module and top-level line, while importing
        self._scratch: set[str] = set()
        self._being_copied: set[str] = set()
        self._watching = False
        self._busy = threading.local()
        self._listeners: dict[str, Callable[..., None]] = {
            "open": self._opened,
            "os.listdir": self._listed,
            "os.scandir": self._listed,
            "glob.glob/2": self._globbed,
            "pathlib.Path.glob": lambda frame, folder, pattern: self._globbed(frame, pattern, True, folder),
            "pathlib.Path.rglob": lambda frame, folder, pattern: self._globbed(frame, f"**/{pattern}", True, folder),
            "os.rename": lambda frame, source, target, *_: self._wrote(_absolute(target), from_scratch=True),
            "os.remove": self._removed,
            "os.putenv": self._set_variable,
            "tempfile.mkstemp": lambda frame, path: self._scratch.add(_absolute(path)),
            "tempfile.mkdtemp": lambda frame, path: self._scratch.add(_absolute(path)),
            "sqlite3.connect": self._connected,
            "pickle.find_class": self._unpickled,
            "sys._getframe": self._looked_at_frames,
            **dict.fromkeys(STARTS_A_PROCESS, self._started_a_process),
        }
        library_folders()  # which imports, and so would be heard while it is being asked
        sys.addaudithook(self._hear)
        for name in ("stat", "lstat", "access"):
            self._wrap(os, name, self._asked_about)
        if hasattr(os, "statx"):
            self._wrap(os, "statx", lambda frame, path, *_: self._asked_about(frame, path))
        for name in TESTS_EXISTENCE.intersection(dir(os.path)) if os.name == "nt" else ():  # there they are native
            self._wrap(os.path, name, lambda frame, path, *_: self._note_path("exists", path))
        self._wrap(type(os.environ), "__getitem__", self._read_variable)
        self._wrap(type(os.environ), "__iter__", self._read_environment)
        source_listeners.append(lambda path: self._tell(lambda frame: self.note(Input("file", path)), ()))

    @contextmanager
    def watching(self) -> Iterator[Seen]:
        self.seen, self._scratch, self._being_copied = Seen(), set(), set()
        self._watching = True
        try:
            yield self.seen
        finally:
            self._watching = False

    def note(self, input: Input) -> None:
        self.heard += 1
        if input not in self.seen.inputs:
            self.seen.inputs[input] = stamp(input)
        for frame in _stack(sys._getframe()) if input.kind != "variable" else ():
            if frame.f_code.co_name == "<module>" and _module(frame) in local_sources:
                self.by_statement.setdefault((_module(frame), frame.f_lineno), set()).add(input)

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in self._listeners:
            self._tell(self._listeners[event], arguments)

    def _wrap(self, owner: object, name: str, listener: Callable[..., None]) -> None:
        original = getattr(owner, name)

        @functools.wraps(original)
        def observed(*arguments: Any, **options: Any) -> Any:
            if arguments and options.get("dir_fd") is None:
                self._tell(listener, arguments)
            return original(*arguments, **options)

        for abilities in (os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks, os.supports_effective_ids):
            if original in abilities:
                abilities.add(observed)
        setattr(owner, name, observed)

    def _tell(self, listener: Callable[..., None], arguments: tuple[Any, ...]) -> None:
        if self._watching and not getattr(self._busy, "now", False):
            self._busy.now = True
            try:
                with suppress(TypeError, ValueError):  # a descriptor, or something that the call itself will refuse
                    listener(sys._getframe(2), *arguments)
            finally:
                self._busy.now = False

    def _note_path(self, kind: Kind, path: Any) -> None:
        path = _absolute(path)
        if not (path in self.seen.replaced or self._is_no_input(path)):
            self.note(Input(kind, path))

    def _is_no_input(self, path: str) -> bool:
        of_the_system = path.startswith(("/proc/", "/sys/")) or is_library(path)
        of_the_build = f"{os.sep}.explorable{os.sep}" in path or os.path.basename(path).startswith("explorable-")
        return of_the_system or of_the_build or any(f"{path}{os.sep}".startswith(one + os.sep) for one in self._scratch)

    def _opened(self, frame: FrameType, path: Any, mode: str, flags: int) -> None:
        if self._is_no_input(_absolute(path)) or _is_incidental(frame):  # the first is the quicker
            return
        from_scratch = bool(flags & (os.O_TRUNC | os.O_EXCL))
        if not flags & os.O_WRONLY and not from_scratch:
            self._note_path("file", source_of(_absolute(path)))
            self.opened.add(source_of(_absolute(path)))
        if flags & (os.O_WRONLY | os.O_RDWR):
            self._wrote(_absolute(path), from_scratch, appending=bool(flags & os.O_APPEND))

    def _removed(self, frame: FrameType, path: Any, folder: int) -> None:
        if self._read_only and not (_is_incidental(frame) or self._is_no_input(_absolute(path))):
            raise WriteRefused(path)

    def _set_variable(self, frame: FrameType, name: Any, value: Any) -> None:
        if _imports_a_library(frame):
            self.set_by_libraries.add(os.fsdecode(name))

    def _wrote(self, path: str, from_scratch: bool, appending: bool = False) -> None:
        if not self._is_no_input(path):
            if self._read_only and not (appending or path == os.devnull or path.lower().endswith(DOCUMENTS)):
                raise WriteRefused(path)
            self.seen.written.add(path)
            if from_scratch:
                self.seen.replaced.add(path)

    def _listed(self, frame: FrameType, path: Any) -> None:
        if _module(frame).startswith(("importlib", "_frozen")):
            return
        for_a_pattern = any(one.f_code.co_name in GLOBBING for one in _library_frames(frame))
        if not (for_a_pattern or _is_incidental(frame)):
            self._note_path("listing", path or ".")
        if _module(frame) in local_sources and "stat" in frame.f_code.co_names:  # an entry's stat() is native
            for name in os.listdir(path or ".") if os.path.isdir(path or ".") else ():
                self._note_path("stat", os.path.join(path or ".", name))

    def _globbed(self, frame: FrameType, pattern: Any, recursive: bool, folder: Any, *_: object) -> None:
        self._note_path("glob", os.path.join(glob.escape(_absolute(folder or ".")), os.fsdecode(pattern)))

    def _asked_about(self, frame: FrameType, path: Any, *access: object) -> None:
        callers = list(_stack(frame))
        inner = next(count for count, one in enumerate(callers) if not _module(one).startswith(PATH_MODULES))
        if _is_incidental(frame):
            return
        if access or TESTS_EXISTENCE.intersection(one.f_code.co_name for one in callers[:inner]):
            self._note_path("exists", path)
        else:  # a library asks in order to read, and the author may show the answer
            self._note_path("stat" if _module(callers[inner]) in local_sources else "file", path)

    def _read_variable(self, frame: FrameType, variables: Any, name: Any) -> None:
        if (name := os.fsdecode(name)) in self._being_copied:
            self._being_copied.remove(name)
        else:
            self.note(Input("variable", name))

    def _read_environment(self, frame: FrameType, variables: Any) -> None:
        self._being_copied = set(map(os.fsdecode, variables))
        if not _imports_a_library(frame):  # such as urllib, looking for proxies on Altair's behalf
            self.note(Input("environment"))

    def _connected(self, frame: FrameType, database: Any) -> None:
        self.seen.unseen = True  # SQL can attach other files
        path = os.fsdecode(database).removeprefix("file:").partition("?")[0]
        for suffix in ("", *JOURNALS) if path not in ("", ":memory:") else ():
            self._note_path("file", path + suffix)

    def _started_a_process(self, frame: FrameType, *arguments: Any) -> None:
        if not any(_module(one).startswith(ASKS_ABOUT_THE_MACHINE) for one in _library_frames(frame)):
            self.seen.unseen = True
            self.note(Input("libraries"))
            for word in (word for one in arguments[:2] for word in (one if isinstance(one, list | tuple) else [one])):
                if isinstance(word, str | os.PathLike) and os.path.isfile(word):
                    self._note_path("file", word)

    def _unpickled(self, frame: FrameType, module: str, name: str) -> None:
        if module in local_sources and not _module(frame).startswith("explorable."):
            self.note(Input("code", module))

    def _looked_at_frames(self, frame: FrameType, *_: object) -> None:
        """This is how a query, a formula or SQL finds a variable that only a string names."""
        asker = next(_module(one) for one in _stack(frame) if _module(one) != "inspect")
        if is_known_library(asker) and not asker.startswith("pandas.core.computation"):
            return
        if not _imports_a_library(frame):
            for module in {_module(one) for one in _stack(frame)} & local_sources.keys():
                self.note(Input("code", module))


def _absolute(path: Any) -> str:
    return os.path.abspath(os.fsdecode(path))


def _module(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__", ""))


def _stack(frame: FrameType | None) -> Iterator[FrameType]:
    while frame:
        yield frame
        frame = frame.f_back


def _library_frames(frame: FrameType) -> Iterator[FrameType]:
    """Those between here and the author's code."""
    for one in _stack(frame):
        if _module(one) in local_sources:
            return
        yield one


def _imports_a_library(frame: FrameType) -> bool:
    return any(one.f_code.co_name == "<module>" and _module(one) != "__main__" for one in _library_frames(frame))


def _is_incidental(frame: FrameType) -> bool:
    """Quoting a line in a warning, importing a module whose code is hashed anyway, and handling temporary files."""
    return any(
        _module(one) in ("warnings", "_py_warnings", "traceback", "tempfile") or one.f_code.co_qualname in INCIDENTAL
        for one in _library_frames(frame)
    )
