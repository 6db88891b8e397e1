"""Runs the real builds, one at a time. They are the builds of `explorable build`, and alone write dist/."""

import gc
import threading
import time
import traceback
from collections.abc import Callable
from pathlib import Path

from explorable.build import build
from explorable.commands.serving.makers import SharedMakers
from explorable.commands.serving.previews import Previews
from explorable.commands.serving.status import Status
from explorable.config import Site
from explorable.errors import SiteError
from explorable.panels import PanelMaker
from explorable.sweep.report import Report
from explorable.units import counted, duration

HEAD_START = 1.5  # the most seconds that a build leaves the machine to a preview


class _Outdated(BaseException):
    """Passes through every stage that collects mistakes."""


class Builder:
    def __init__(self, root: Path, jobs: int | None, status: Status, makers: SharedMakers, previews: Previews) -> None:
        self._root, self._jobs, self._status = root, jobs, status
        self._makers, self._previews = makers, previews
        self._wanted, self._outdated = threading.Event(), threading.Event()
        self._closed, self._next_collection = False, 0.0
        self._thread = threading.Thread(target=self._work, daemon=True)
        self.on_report: Callable[[Report], None] = lambda report: None
        self.outputs: set[str] = set()  # of the last build
        self.is_running = False

    def want(self, cancel: bool) -> None:
        """Build again. With `cancel`, the current build stops; the results that it has logged stay in the cache."""
        if cancel:
            self._outdated.set()
        self._wanted.set()
        if not self._thread.ident:
            self._thread.start()

    def repair(self) -> None:
        """A file of dist/ has gone."""
        self._status.saved(affects_python=False)
        self.want(cancel=False)

    def close(self) -> None:
        self._closed = True
        self.want(cancel=True)
        self._thread.join(2)

    def makers(self, site: Site) -> dict[str, PanelMaker]:
        return self._makers.for_site(site, self._between_panels)

    def hear(self, report: Report) -> None:
        self.on_report(report)
        self._stop_if_outdated()
        self._status.progressed(report)

    def _between_panels(self) -> None:
        self._makers.give_way()
        self._stop_if_outdated()

    def _stop_if_outdated(self) -> None:
        if self._outdated.is_set():
            raise _Outdated

    def _work(self) -> None:
        while self._wanted.wait() and not self._closed:
            self._previews.wait_until_shown(HEAD_START)
            self._wanted.clear()
            self._outdated.clear()
            self.is_running = True
            try:
                self._build(self._status.edition, self._status.files_edition)
            except _Outdated:
                self._wanted.set()
            finally:
                self.is_running = False
            if not self._wanted.is_set() or time.monotonic() > self._next_collection:
                gc.collect()  # or builds pile up between the command's rare collections
                self._next_collection = time.monotonic() + 5

    def _build(self, edition: int, files_edition: int) -> None:
        started, error = time.monotonic(), ""
        try:
            self._previews.keep_libraries_current()
            built = build(self._root, jobs=self._jobs, overseer=self)
            self._previews.note_build(built.layout)
            self._makers.note_build(built.layout.site, built.figures)
            self.outputs = set(built.outputs)
            runs = counted(built.figures.catalog.runs, "step run")
            print(f"Built in {duration(time.monotonic() - started)}: {runs}.", flush=True)
        except (SiteError, OSError) as failure:
            error = str(failure)
        except Exception:
            error = traceback.format_exc()
        self._status.ended(edition, files_edition, error)
        self._previews.sessions.stop_needless()
