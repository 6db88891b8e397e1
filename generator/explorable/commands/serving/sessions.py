"""The sessions that are open: one for the site's modules, and one for each notebook that is being looked at."""

import re
import threading
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from explorable.commands.serving.libraries import Libraries
from explorable.commands.serving.session import Session
from explorable.commands.serving.status import Status
from explorable.config import Site
from explorable.errors import Mistakes, SiteError
from explorable.frames.catalog import Catalog
from explorable.load.module_names import Import, early_imports, imports_in
from explorable.notebooks.document import Notebook
from explorable.notebooks.running import listed_notebooks, order_for
from explorable.sweep.questions import Commission, Unavailable
from explorable.sweep.request import Request
lazy from explorable.notebooks.preview import NotebookPreviewer

OF_MODULES = ""  # no notebook has this name
_MAGIC = re.compile(r"^[%!].*", re.MULTILINE)


@dataclass
class _NotebookCommission(Commission):
    notebook: Notebook

    def previewer(self) -> Any:
        return NotebookPreviewer(order_for(self.notebook, self.request), self.scratch)


class Sessions:
    def __init__(self, site: Site, scratch: Path, status: Status) -> None:
        self._scratch, self._status = scratch, status
        self._lock = threading.RLock()
        self._by_owner: dict[str, Session] = {}
        self._module_libraries = Libraries(site, _imports_of_modules)
        self._notebook_libraries: Libraries | None = None  # apart, since a step behaves differently beside IPython

    @property
    def latest(self) -> list[Session]:
        return list(self._by_owner.copy().values())

    def keep_libraries_current(self, site: Site) -> None:
        self._module_libraries.keep_current(site)
        if listed_notebooks(site, Mistakes()):
            self._libraries_of_notebooks(site)

    def _libraries_of_notebooks(self, site: Site) -> Libraries:
        with self._lock:
            if self._notebook_libraries:
                self._notebook_libraries.keep_current(site)
            else:
                self._notebook_libraries = Libraries(site, _imports_of_notebooks)
            return self._notebook_libraries

    def of_modules(self, site: Site, modules: set[str]) -> Session:
        """A session that lacks some of them gives way to one that has its modules too."""
        with self._lock:
            if session := self._current(OF_MODULES):
                if modules <= session.modules:
                    return session
                modules = modules | session.modules
            commission = Commission(_request(site), frozenset(modules), self._scratch)
            return self._start(OF_MODULES, commission, self._module_libraries)

    def of_notebook(self, site: Site, notebook: Notebook) -> Session:
        with self._lock:
            if session := self._current(notebook.module):
                return session
            commission = _NotebookCommission(_request(site), frozenset([notebook.module]), self._scratch, notebook)
            return self._start(notebook.module, commission, self._libraries_of_notebooks(site))

    def _current(self, owner: str) -> Session | None:
        session = self._by_owner.get(owner)
        return session if session and session.edition == self._status.python_edition and not session.is_closed else None

    def _start(self, owner: str, commission: Commission, libraries: Libraries) -> Session:
        if before := self._by_owner.get(owner):
            before.close()
        edition = self._status.python_edition
        session = self._by_owner[owner] = Session(commission, libraries.take, edition)
        session.definitions.add_done_callback(lambda answer: self._report_mistakes(answer, edition))
        return session

    def _report_mistakes(self, answer: Future[tuple[Catalog, set[str]]], edition: int) -> None:
        try:
            with suppress(Unavailable):
                answer.result()[0].mistakes.raise_if_any()
        except SiteError as error:
            if edition == self._status.python_edition:
                self._status.found(self._status.edition, str(error))

    def stop_needless(self) -> None:
        """Those that a save has outdated, or that the build has caught up with."""
        with self._lock:
            for session in self.latest:
                if session.edition != self._status.python_edition or not self._status.needs_preview:
                    session.close()

    def close(self) -> None:
        for session in self.latest:
            session.close()
        self._module_libraries.close()
        if self._notebook_libraries:
            self._notebook_libraries.close()


def _request(site: Site) -> Request:
    return Request(site, site.cache, site.root / "dist")


def _imports_of_modules(site: Site) -> list[Import]:
    return early_imports(site.content.rglob("*.py"))


def _imports_of_notebooks(site: Site) -> list[Import]:
    cells = [cell for notebook in listed_notebooks(site, Mistakes()) for cell in notebook.code_cells]
    sources = [_MAGIC.sub("", cell.source).encode() for cell in cells]
    prepares = any(b"environ" in source for source in sources)  # a library may read it as it is imported
    return [("explorable.notebooks.preview", ""), *([] if prepares else imports_in(sources))]
