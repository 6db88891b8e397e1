"""Watches the author's code for the inputs that it uses.

Python reports what it opens and lists. It cannot see what C code reads, or a test for existence, so every text in
the author's source that could be a path counts as an input too.
"""

import ast
import os
import re
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from explorable.cache.inputs import Input, Inputs
from explorable.errors import shown_path
from explorable.load.libraries import is_library
from explorable.load.modules import Source, local_sources, source_listeners

SYSTEM = ("/proc/", "/sys/", "/dev/", "/etc/", "/usr/", "/run/", "/lib/")
EVENTS = {"open", "os.listdir", "os.scandir", "sqlite3.connect"}
IMPORT_MACHINERY = ("importlib", "linecache", "tokenize", "zipimport")


class Observer:
    def __init__(self, known: Inputs, outputs: list[str]) -> None:
        """`outputs` are folders that the build itself writes."""
        self.known = known
        self._fresh = Inputs()
        self._overwritten: set[str] = set()
        self._root = os.getcwd()
        self._outputs = tuple(os.path.join(folder, "") for folder in outputs)
        self._active = self._in_run = False
        sys.addaudithook(self._hear)
        source_listeners.append(self._read_source)

    @contextmanager
    def watching(self, in_run: bool = False) -> Iterator[None]:
        self._active, self._in_run = True, in_run
        try:
            yield
        finally:
            self._active = False

    def take(self) -> Inputs:
        fresh, self._fresh = self._fresh, Inputs()
        return fresh

    def _note(self, entry: Input) -> None:
        if entry not in self.known.states:
            was, self._active = self._active, False
            self.known.states[entry] = self._fresh.states[entry] = self.known.state(entry, self._root)
            self._active = was

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in EVENTS or not self._active or isinstance(arguments[0], int):
            return
        path = os.path.abspath(os.fsdecode(arguments[0] or "."))
        caller = sys._getframe(1).f_globals.get("__name__", "")
        if self._is_not_input(path) or caller.lstrip("_").removeprefix("frozen_").startswith(IMPORT_MACHINERY):
            return
        flags = arguments[2] if event == "open" else 0
        if flags & (os.O_WRONLY | os.O_RDWR) and caller == "tempfile":
            self._overwritten.add(path)
        elif flags & (os.O_WRONLY | os.O_RDWR):
            self._fresh.written.add(path)
            if flags & (os.O_TRUNC | os.O_EXCL):
                self._overwritten.add(path)
        cleaning_up = caller == "tempfile" or sys._getframe(1).f_code.co_name.lstrip("_").startswith("rmtree")
        if not flags & os.O_WRONLY and path not in self._overwritten and not cleaning_up:
            self._note(("listing" if event.startswith("os.") else "file", shown_path(path, self._root)))

    def _is_not_input(self, path: str) -> bool:
        folder = os.path.join(path, "")
        inside_site = folder.startswith(os.path.join(self._root, ""))
        return is_library(path) or folder.startswith(self._outputs) or (folder.startswith(SYSTEM) and not inside_site)

    def _read_source(self, source: Source) -> None:
        if self._in_run:  # imported by a name that no fingerprint could follow
            self._note(("file", shown_path(source.path, self._root)))
        nodes = list(ast.walk(source.tree))
        texts = [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]
        self.suspect(texts, os.path.dirname(source.path))
        if any(getattr(node, "attr", getattr(node, "id", "")) in ("environ", "getenv") for node in nodes):
            for name in filter(str.isidentifier, texts):
                self._note(("env", name))
                self.suspect([os.environ.get(name, "")], self._root)

    def suspect_variables(self) -> None:
        """Paths that were put together at import."""
        for name in list(local_sources):
            variables = getattr(sys.modules.get(name), "__dict__", {})
            values = [value for key, value in variables.items() if not key.startswith("__")]
            self.suspect([str(value) for value in values if isinstance(value, str | os.PathLike)], self._root)

    def suspect(self, texts: Iterable[str], folder: str) -> None:
        for text in texts:
            inner = re.findall(r"[\w.~/\\-]*[./\\][\w./\\*-]+", text)  # in SQL, or after sqlite:///
            for candidate in [text, *inner, *(word.removeprefix("///") for word in inner)]:
                if re.search(r"[*?]", candidate):
                    candidate = os.path.dirname(re.split(r"[*?]", candidate)[0])
                if len(candidate) < 240 and candidate.isprintable() and re.search(r"\w", candidate):
                    self._suspect_path(os.path.expanduser(candidate), folder)

    def _suspect_path(self, candidate: str, folder: str) -> None:
        if candidate.startswith(("//", "\\\\")):  # the rest of a URL; on Windows it would name a host
            return
        for base in {self._root, folder if candidate.startswith("..") else self._root}:
            path = os.path.normpath(os.path.join(base, candidate))
            too_wide = (self._root, os.path.expanduser("~"), tempfile.gettempdir(), sys.prefix)
            if not self._is_not_input(path) and not any(
                f"{wide}{os.sep}".startswith(path + os.sep) for wide in too_wide
            ):
                self._note(("named", shown_path(path, self._root)))
