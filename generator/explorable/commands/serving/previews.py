"""Pages that run ahead of the build. They are served from memory, and nothing of them reaches dist/ or the cache."""

import re
import threading
import time
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from explorable.commands.serving.drafts import ON_DEMAND, Draft, Drafter, TryAgain
from explorable.commands.serving.looks import look_of
from explorable.commands.serving.makers import SharedMakers
from explorable.commands.serving.session import Session, Urgency
from explorable.commands.serving.sessions import Sessions
from explorable.commands.serving.status import LONGEST_POLL, Status
from explorable.config import Site, open_site
from explorable.errors import Mistakes, SiteError
from explorable.frames.catalog import Catalog, Json
from explorable.load.module_names import module_name
from explorable.notebooks.document import Notebook
from explorable.notebooks.page import page_of
from explorable.notebooks.results import Defined
from explorable.notebooks.running import listed_notebooks
from explorable.pages.layout import Layout
from explorable.pages.sources import PageSource, read_pages
from explorable.publish.outputs import content_of
from explorable.sweep.questions import ONE_FRAME, Glimpse, Spellings, Unavailable

GRACE = 0.4  # the seconds that figures in view wait for the rest of their page, which saves a second reload
RELOAD = 0.4  # what a browser then takes
MOST_VIEWS = 6
SOUND = re.compile(r"figures/[^/]+/[^/]+(-[0-9a-f]{12}\.\w{3,4})")


@dataclass
class View:
    """A page at one setting."""

    edition: int
    draft: Draft
    look: str
    pending: list[str]  # the figures and steps that it lacks, and that are on their way
    missing: list[str]  # those that only the build can give
    partial: list[str]  # the figures that were made from one frame

    def to_json(self) -> Json:
        return {"look": self.look, "pending": self.pending, "missing": self.missing, "partial": self.partial}


class Previews:
    def __init__(self, site: Site, scratch: Path, status: Status, makers: SharedMakers) -> None:
        self._root, self._scratch, self._status, self._makers = site.root, scratch, status, makers
        self.sessions = Sessions(site, scratch, status)
        self._drafter = Drafter(scratch)
        self._views: dict[tuple[str, Spellings], View] = {}
        self._tabs: dict[str, tuple[str, float]] = {}  # the page that each shows, and when it last asked
        self._reading = threading.Lock()
        self._last_read: tuple[int, Site, list[PageSource]] | None = None
        self._shown = threading.Event()
        self._shown.set()

    def warm_up(self) -> None:
        with suppress(SiteError, OSError):  # the build reports it
            site, pages = self._read()
            self._makers.warm_up(site)
            self._drafter.sketch_all(site, pages)

    def keep_libraries_current(self) -> None:
        self.sessions.keep_libraries_current(open_site(self._root, Mistakes()))

    def note_build(self, layout: Layout) -> None:
        self._drafter.note_build(layout)

    def note_open(self, tab: str, path: str) -> None:
        now = time.monotonic()
        others = {other: seen for other, seen in self._tabs.items() if now - seen[1] < LONGEST_POLL + 5}
        self._tabs = others | {tab: (path, now)}

    def restart(self, saved: set[Path]) -> None:
        """Run what was saved and what the open pages use, whether or not a tab asks: a typo shows at once."""
        self.sessions.stop_needless()
        with suppress(Exception):  # the build will say what is wrong
            site, pages = self._read()
            if any(file.suffix != ".py" for file in saved):
                self.sessions.keep_libraries_current(site)
            open_paths = {path for path, _ in self._tabs.values()}
            watched = [page for page in pages if page.path in open_paths]
            references = {one for page in watched for one in self._drafter.references(site, page)}
            modules, notebooks = _modules_of(references, site), _notebooks_of(references, watched, site)
            if modules or notebooks:
                self._shown.clear()
            modules |= {module_name(file, site.content, site.groups) for file in saved & {*site.sources(".py")}}
            notebooks += [one for one in listed_notebooks(site, Mistakes()) if one.path in saved][:1]
            self._sessions_for(site, modules, notebooks)

    def wait_until_shown(self, seconds: float) -> None:
        if not self._shown.is_set() and self._shown.wait(seconds):
            time.sleep(RELOAD)
        self._shown.set()

    def close(self) -> None:
        self.sessions.close()

    def view(self, path: str, spellings: Spellings, first: set[str] | None, patience: float | None) -> View | None:
        """Waits for the figures in `first`, or else for all, but no longer than `patience`."""
        edition = self._status.edition
        deadline = None if patience is None else time.monotonic() + patience
        known = self._views.get((path, spellings))
        if known and known.edition == edition and not (known.pending and deadline is None):
            return known
        try:
            while self._status.edition == edition and self._status.needs_preview:
                with suppress(TryAgain):
                    view = self._make_view(path, spellings, first, deadline, edition)
                    views = [pair for pair in self._views.items() if pair[0] != (path, spellings)]
                    self._views = dict([*views, ((path, spellings), view)][-MOST_VIEWS:])
                    return view
        except SiteError as error:
            self._status.found(edition, str(error))
        except Exception:  # it is late or unavailable; if anything is wrong, the build will say what
            pass
        finally:
            self._shown.set()
        return None

    def file(self, path: str) -> bytes | None:
        """One that a preview's page loads."""
        if found := ON_DEMAND.fullmatch(path):
            return self._chunk(found["figure"], found["edition"], int(found["step"]), int(found["setting"]))
        for view in reversed(self._views.values()):
            with suppress(KeyError, OSError):
                return content_of(view.draft.files[path])
        if sound := SOUND.fullmatch(path):  # of a frame that was computed on demand
            return next((file.read_bytes() for file in self._scratch.rglob(f"*{sound[1]}")), None)
        return None

    def _chunk(self, figure: str, edition: str, step: int, setting: int) -> bytes | None:
        owners = [session for session in self.sessions.latest if not session.modules.isdisjoint(_beginnings({figure}))]
        for session in (session for session in owners if self._status.name_of(session.edition) == edition):
            try:
                return session.chunk(figure, step, setting).result()
            except SiteError as error:
                self._status.found(self._status.edition, str(error))
            except Unavailable:
                pass
        return None

    def _read(self) -> tuple[Site, list[PageSource]]:
        """Once for each save, although the watcher and every tab ask."""
        with self._reading:
            edition = self._status.edition
            if self._last_read is None or self._last_read[0] != edition:
                site = open_site(self._root, Mistakes())
                notebooks = [page_of(notebook, site, []) for notebook in listed_notebooks(site, Mistakes())]
                self._last_read = edition, site, read_pages(site, Mistakes(), notebooks)
            return self._last_read[1], list(self._last_read[2])

    def _sessions_for(self, site: Site, modules: set[str], notebooks: list[Notebook]) -> list[Session]:
        """Those of the notebooks come first, in their order."""
        sessions = [self.sessions.of_notebook(site, notebook) for notebook in notebooks]
        return [*sessions, self.sessions.of_modules(site, modules)] if modules else sessions

    def _make_view(
        self, path: str, spellings: Spellings, first: set[str] | None, deadline: float | None, edition: int
    ) -> View:
        files_edition = self._status.files_edition
        site, pages = self._read()
        page = next((page for page in pages if page.path == path), None)
        if page is None:
            raise Unavailable
        references = self._drafter.references(site, page)
        notebooks = _notebooks_of(references, [page], site)
        sessions = self._sessions_for(site, _modules_of(references, site), notebooks)
        try:
            for notebook, session in zip(notebooks, sessions, strict=False):
                if notebook.file == page.file and isinstance(ran := _definitions(session, deadline)[0], Defined):
                    number = pages.index(page)
                    page = pages[number] = page_of(notebook, site, ran.parts)
            defined, futures = _ask_for(sessions, self._drafter.references(site, page), spellings, first, deadline)
        finally:
            if any(session.is_closed for session in sessions):  # another page has needed more modules
                raise TryAgain
        pending = [id for id, future in futures.items() if not future.done()]
        glimpses = {id: None if id in pending else _arrived(future) for id, future in futures.items()}
        partial = [id for id, glimpse in glimpses.items() if glimpse and glimpse.partial]
        name = self._status.name_of(self._status.python_edition)
        try:
            with self._makers.going_first():
                draft = self._drafter.draft(site, pages, page, defined, glimpses, self._makers.for_site(site), name)
        except SiteError as error:
            doubtful = any(f"'{id}'" in str(error) for id in partial)
            raise SiteError(f"{error}\n\n{ONE_FRAME}") if doubtful else error from None
        missing = [id for id, glimpse in glimpses.items() if not glimpse and id not in pending]
        return View(edition, draft, look_of(draft.html, files_edition), pending, missing, partial)


def _modules_of(references: set[str] | frozenset[str], site: Site) -> set[str]:
    names = {module_name(file, site.content, site.groups) for file in site.sources(".py")}
    return names & _beginnings(references)


def _notebooks_of(references: set[str] | frozenset[str], pages: list[PageSource], site: Site) -> list[Notebook]:
    files, owners = {page.file for page in pages}, _beginnings(references)
    return [one for one in listed_notebooks(site, Mistakes()) if one.module in owners or one.file in files]


def _beginnings(references: set[str] | frozenset[str]) -> set[str]:
    """a, a.b and a.b.c, for a.b.c."""
    dotted = [reference.split(".") for reference in references]
    return {".".join(parts[:end]) for parts in dotted for end in range(1, len(parts) + 1)}


def _left(deadline: float | None) -> float | None:
    return None if deadline is None else max(0, deadline - time.monotonic())


def _definitions(session: Session, deadline: float | None) -> tuple[Catalog, set[str]]:
    defined, ids = session.definitions.result(_left(deadline))
    defined.mistakes.raise_if_any()
    return defined, ids


def _ask_for(
    sessions: list[Session],
    references: frozenset[str],
    spellings: Spellings,
    first: set[str] | None,
    deadline: float | None,
) -> tuple[Catalog, dict[str, Future[Glimpse]]]:
    defined = Catalog()
    owners: dict[str, Session] = {}
    for session in sessions:
        own, ids = _definitions(session, deadline)
        defined.controls |= own.controls
        defined.steps |= own.steps
        owners |= dict.fromkeys(sorted(ids & _beginnings(references)), session)
    urgent = [id for id in owners if first is None or id in first]
    futures = {id: owners[id].glimpse(id, spellings, Urgency.IN_VIEW) for id in urgent}
    futures |= {id: owners[id].glimpse(id, spellings, Urgency.ON_THE_PAGE) for id in owners if id not in futures}
    wait([futures[id] for id in urgent], _left(deadline), "FIRST_EXCEPTION")
    wait(futures.values(), GRACE)
    return defined, futures


def _arrived(future: Future[Any]) -> Glimpse | None:
    with suppress(Unavailable):
        glimpse: Glimpse = future.result()
        return glimpse
    return None
