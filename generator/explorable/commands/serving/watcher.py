"""Notices saves, and tells them from what the site's own code writes."""

import os
import sys
import time
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from watchfiles import Change, DefaultFilter, watch

from explorable.cache.inputs import Input, Stamps, stamp
from explorable.cache.site_files import DOCUMENTS, PAGES, is_litter
from explorable.commands.serving.builder import Builder
from explorable.commands.serving.previews import Previews
from explorable.commands.serving.status import Status
from explorable.config import CONFIG_FILE, open_site
from explorable.digests import digest
from explorable.errors import Mistakes, SiteError, shown_path
from explorable.notebooks.document import SUFFIX
from explorable.notebooks.running import listed_notebooks
from explorable.publish.outputs import LEDGER, MARK
from explorable.sweep.report import Report

MOST_REPEATED = 3  # builds in a row for one file that changes during each
ECHO = 0.2  # the seconds for which news of a write may still be on its way


class Watcher:
    def __init__(self, root: Path, status: Status, builder: Builder, previews: Previews) -> None:
        self._root, self._status, self._builder, self._previews = root, status, builder, previews
        self._sources = {root / name for name in ("content", "data", "templates", CONFIG_FILE)}
        self._report = Report()
        self._inputs: set[Input] = set()
        self._read: set[str] = set()
        self._polled: Stamps = {}
        self._written: dict[str, int] = {}  # by the site's code, with a time by which it had
        self._held: dict[str, float] = {}  # changed while that code ran, so perhaps by it; with when
        self._texts: dict[str, str] = {}  # a digest of each module and page, as it was last saved
        self._notebook_code = _code_of_notebooks(root)
        self._cancelled: Counter[str] = Counter()
        self._repeated: Counter[str] = Counter()
        self._last_save = time.time_ns()
        self._last_busy = self._next_poll = 0.0
        builder.on_report = self._hear

    def _hear(self, report: Report) -> None:
        """On the builder's thread."""
        self._written = self._written | dict.fromkeys(report.written, time.time_ns())
        if report.inputs:
            self._report = report

    def run(self) -> None:
        plain, ours = DefaultFilter(), (os.path.join(self._root, "dist", ""), str(self._root / ".explorable"))

        def matters(change: Change, path: str) -> bool:
            of_a_folder = change == Change.modified and os.path.isdir(path)
            return not path.startswith(ours) and not of_a_folder and (plain(change, path) or path in self._read)

        batches = watch(self._root, watch_filter=matters, debounce=300, step=20, rust_timeout=60, yield_on_timeout=True)
        for number, changes in enumerate(batches):
            if not number:  # the watch has begun, so a save during the first build is not missed
                self._builder.want(cancel=False)
            self._learn(self._report.inputs - self._inputs)
            self._sort(set(filter(self._is_source, _lasting(changes))) | self._poll())
            self._mend_dist()

    def _learn(self, inputs: set[Input]) -> None:
        """A watch on a file ends when a save replaces it, so what is outside the site's folder is polled."""
        self._inputs |= inputs
        for input in inputs:
            is_a_file = input.kind not in ("listing", "glob")
            if is_a_file:
                self._read.add(input.subject)
            if not is_a_file or not Path(os.path.realpath(input.subject)).is_relative_to(self._root):
                self._polled[input] = stamp(input)
            if is_a_file and os.path.isfile(input.subject) and _changed_at(input.subject) > self._last_save:
                self._held.setdefault(input.subject, time.monotonic())  # before it was known to matter

    def _is_source(self, path: str) -> bool:
        lineage = [Path(path), *Path(path).parents]
        return path in self._read or (not is_litter(path) and not self._sources.isdisjoint(lineage))

    def _poll(self) -> set[str]:
        if (started := time.monotonic()) < self._next_poll:
            return set()
        before, self._polled = self._polled, {input: stamp(input) for input in self._polled}
        self._next_poll = started + 20 * (time.monotonic() - started)
        return {input.subject for input, was in before.items() if self._polled[input] != was}

    def _sort(self, paths: set[str]) -> None:
        sessions = self._previews.sessions.latest
        for session in sessions:
            self._written = self._written | {p: max(t, self._written.get(p, 0)) for p, t in session.written.items()}
        if self._builder.is_running or any(session.is_busy for session in sessions):
            self._last_busy = time.monotonic()
        if time.monotonic() - self._last_busy > ECHO:
            self._saved(self._not_ours(paths) | self._release())
            return
        self._held = dict.fromkeys(paths, time.monotonic()) | self._held
        urgent = set(filter(self._cannot_wait, self._held))
        self._held = {path: since for path, since in self._held.items() if path not in urgent}
        self._cancelled.update(path for path in urgent if not _is_typed(path))
        self._saved(urgent)

    def _cannot_wait(self, path: str) -> bool:
        """A write is reported only when its run ends. Lest that never come, a file waits longer each time."""
        if path in self._written:
            return False
        if _is_typed(path):
            return _text_of(path) != self._texts.get(path)
        patience = 2 ** self._cancelled[path] // 4
        may_matter = path in self._read or bool(self._status.report.stalls)
        return may_matter and time.monotonic() - self._held[path] >= patience

    def _not_ours(self, paths: Iterable[str]) -> set[str]:
        def is_ours(path: str) -> bool:
            return path in self._written and (path not in self._read or _changed_at(path) <= self._written[path])

        return {path for path in paths if not is_ours(path)}

    def _release(self) -> set[str]:
        """The held changes that were someone else's. Native code writes unseen, and gives itself away by repeating."""
        paths, self._held = self._not_ours(self._held), {}
        if not paths and self._status.ended_edition == self._status.edition:
            self._cancelled.clear()
            self._repeated.clear()
        self._repeated.update(path for path in paths if self._report.unseen or path not in self._read)
        for path in sorted(path for path in paths if self._repeated[path] > MOST_REPEATED):
            paths.remove(path)
            name = shown_path(path, self._root)
            print(f"{name} changes during every build, so it does not start another.", file=sys.stderr, flush=True)
        return paths

    def _saved(self, paths: set[str]) -> None:
        if not paths:
            return
        if any(map(_is_code, paths)):
            self._cancelled.clear()
            self._repeated.clear()
        affects_python = any(path in self._read or not path.lower().endswith(DOCUMENTS) for path in paths)
        if any(path.lower().endswith(SUFFIX) for path in paths):
            before, self._notebook_code = self._notebook_code, _code_of_notebooks(self._root)
            affects_python |= self._notebook_code != before
        self._texts |= {path: _text_of(path) for path in paths if _is_typed(path)}
        self._last_save = time.time_ns()
        self._status.saved(affects_python, only_modules=all(path.endswith(".py") for path in paths))
        if affects_python:
            self._previews.restart(set(map(Path, paths)))
        self._builder.want(cancel=affects_python)

    def _mend_dist(self) -> None:
        """Deleting a whole folder takes one of these. The server notices the loss of any other file."""
        landmarks = {LEDGER, MARK, "index.html"}
        if self._status.is_built and not all((self._root / "dist" / path).exists() for path in landmarks):
            self._builder.repair()


def _lasting(changes: set[tuple[Change, str]]) -> set[str]:
    """Without the files that came and went, as an editor's draft does."""
    added = {path for change, path in changes if change == Change.added}
    return {path for _, path in changes if path not in added or _is_typed(path) or os.path.lexists(path)}


def _code_of_notebooks(root: Path) -> list[str]:
    with suppress(SiteError, OSError):
        return [notebook.code_digest for notebook in listed_notebooks(open_site(root, Mistakes()), Mistakes())]
    return []


def _is_code(path: str) -> bool:
    return path.endswith((".py", CONFIG_FILE))


def _is_typed(path: str) -> bool:
    """Whether it is of a kind that authors write, and steps seldom do."""
    return _is_code(path) or path.lower().endswith((*PAGES, SUFFIX))


def _text_of(path: str) -> str:
    with suppress(OSError):
        return digest(Path(path).read_bytes())
    return ""


def _changed_at(path: str) -> int:
    with suppress(OSError):
        found = os.stat(path)
        return max(found.st_mtime_ns, found.st_ctime_ns)
    return 0
