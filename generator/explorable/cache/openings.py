"""Which of the site's files native code and child processes have opened.

Linux reports that through inotify, though not who it was. Anywhere else, any file may have been opened.
"""

import ctypes
import os
import struct
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import suppress

from explorable.cache.inputs import Input, Stamps, source_of
from explorable.cache.site_files import DOCUMENTS, PAGES, is_litter

ACCESS, MODIFY, OPEN, OVERFLOW, FOLDER = 0x1, 0x2, 0x20, 0x4000, 0x40000000
NO_INPUTS = ("__pycache__", "-shm")  # SQLite's readers write in the second
TEXTS = (*PAGES, ".py")
EVENT = struct.Struct("iIII")  # watch, what happened, cookie, length of the name that follows


class Openings:
    def __init__(self, surveyed: Stamps) -> None:
        """`surveyed` has every folder and file of the site, as it was before anything read it."""
        self._surveyed = surveyed
        self._watched: dict[int, str] = {}
        self._descriptor = -1
        if sys.platform == "linux" and os.environ.get("EXPLORABLE_INOTIFY") != "off":
            self._watch()

    def _watch(self) -> None:
        libc = ctypes.CDLL(None)
        self._descriptor = libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
        folders = [path for kind, path in self._surveyed if kind == "listing"]
        links = [path for kind, path in self._surveyed if kind == "file" and os.path.islink(path)]
        bytecode = [os.path.join(folder, "__pycache__") for folder in folders]
        for path in [*folders, *filter(os.path.exists, [*links, *bytecode])]:
            self._watched[libc.inotify_add_watch(self._descriptor, os.fsencode(path), ACCESS | MODIFY | OPEN)] = path
        if -1 in self._watched:  # past the system's limit
            self.close()

    @property
    def sees(self) -> bool:
        return self._descriptor >= 0

    def forget(self) -> None:
        deque(self._events(), maxlen=0)

    def take(self, by_a_process: bool, texts: set[str]) -> Stamps:
        """Those since the last call. A process may read anything; a library, what the code's `texts` could lead to."""
        events: dict[Input, int] = {}
        for path, what in self._events():
            input = Input("listing" if what & FOLDER else "file", path)
            events[input] = events.get(input, 0) | what
        if not self.sees or any(what & OVERFLOW for what in events.values()):
            unnamed = tuple(
                suffix for suffix in TEXTS if not by_a_process and not any(suffix in text for text in texts)
            )
            return {input: was for input, was in self._surveyed.items() if _may_be_read(input, unnamed, by_a_process)}
        # A file that is mapped into memory is only opened, so all count but those that were only written.
        read = [input for input, what in events.items() if what & ACCESS or not what & MODIFY]
        read = [Input(kind, source_of(path)) for kind, path in read if not path.endswith(NO_INPUTS)]
        if not by_a_process and not any("*" in text for text in texts):
            # Imports and other workers list folders too, and the list of the site's files covers all but documents.
            wanted = {os.path.dirname(path) for _, path in read if path.lower().endswith(DOCUMENTS)}
            read = [input for input in read if input.kind == "file" or input.subject in wanted]
        return {input: self._surveyed.get(input) for input in read}

    def _events(self) -> Iterator[tuple[str, int]]:
        with suppress(BlockingIOError):
            while self.sees:
                data, offset = os.read(self._descriptor, 2**16), 0
                while offset < len(data):
                    watch, what, _, length = EVENT.unpack_from(data, offset)
                    offset += EVENT.size + length
                    name = os.fsdecode(data[offset - length : offset].rstrip(b"\0"))
                    if not (name and what & FOLDER):  # a folder's own watch tells of it too
                        yield os.path.normpath(os.path.join(self._watched.get(watch, ""), name)), what

    def close(self) -> None:
        if self.sees:
            os.close(self._descriptor)
        self._descriptor = -1


def _may_be_read(input: Input, unnamed: tuple[str, ...], by_a_process: bool) -> bool:
    if input.kind == "listing":
        return by_a_process
    return not is_litter(input.subject) and not input.subject.lower().endswith(unnamed)
