"""The site, imported into this process under observation, and ready to perform tasks."""

import os
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from types import ModuleType

from explorable.cache import store
from explorable.cache.fingerprint import Code, holdings
from explorable.cache.inputs import Input, Seen, Stamps, survey
from explorable.cache.observer import Observer
from explorable.cache.openings import Openings
from explorable.cache.outline import Selection
from explorable.cache.readers import reads_unseen
from explorable.cache.site_files import SiteFiles
from explorable.cache.things import Things
from explorable.errors import SiteError, shown_path
from explorable.frames.catalog import Catalog
from explorable.groups import Groups
from explorable.load.altair import valid_charts
from explorable.load.graph import load_graph
from explorable.load.history import history
from explorable.load.modules import (
    attributes_used,
    import_listeners,
    imported_modules,
    libraries_looked_up,
    local_sources,
    texts_used,
)
from explorable.load.seeds import replace_entropy
from explorable.model import scope
from explorable.model.steps import AnyStep
from explorable.sweep.memos import Memos
from explorable.sweep.request import Request
from explorable.sweep.state import Originals, RunState
from explorable.sweep.tasks import Outcome, Task, perform


@dataclass
class Briefing:
    """What a new process needs in order to load the site that is its working directory."""

    modules: list[str]
    groups: Groups
    max_settings: int
    outputs: list[str]
    selection: Selection | None = None  # or else all modules
    valid_charts: list[str] = field(default_factory=list)
    read_only: bool = False
    max_frames: int = scope.max_frames


def briefing_for(request: Request, selection: Selection | None) -> Briefing:
    site = request.site
    modules = [shown_path(path, site.root) for path in site.sources(".py")]
    charts = store.load(request.cache / "valid-charts") or []
    limit, budget = site.config.max_settings, site.config.max_frames
    return Briefing(modules, site.groups, limit, request.outputs, selection, charts, max_frames=budget)


class Runner:
    def __init__(self, briefing: Briefing, catalog: Catalog) -> None:
        self.files = SiteFiles(Path.cwd(), briefing.outputs)
        self.observer = Observer(briefing.read_only)
        self._memos = Memos(self.observer)
        self._last_step: AnyStep | None = None
        self._lasting: Stamps = {}  # what a module that a run imported has read, for later runs that find it imported
        self.fresh_states: dict[str, str] = {}  # of the modules that are only needed, just after their import
        self._selection = selection = briefing.selection or Selection([])
        replace_entropy()
        scope.max_frames = briefing.max_frames
        valid_charts.update(dict.fromkeys(briefing.valid_charts))
        history.moments |= selection.moments
        import_listeners.append(self._imported)

        def load() -> None:
            paths = [Path.cwd() / module for module in briefing.modules]
            only = selection.modules if briefing.selection else None
            self.graph = load_graph(paths, briefing.groups, briefing.max_settings, catalog, only)
            if self.graph.too_large:
                raise SiteError.of(catalog.mistakes)
            self.code = Code(self.graph, selection.served)

        environment = dict(os.environ)
        self._surveyed = survey(self.files)
        self.at_import = self._observe(load, self._surveyed)
        changed = os.environ.items() ^ environment.items()
        self.changed_variables = sorted(pair for pair in changed if pair[0] not in self.observer.set_by_libraries)
        self._memos.clear()  # or a step would be handed what was read at import
        self._modules_at_first = len(local_sources)
        if self.at_import.written or self.at_import.unseen:
            self._surveyed = survey(self.files)

    def _imported(self, module: ModuleType) -> None:
        if self._selection.touched and module.__name__ not in self._selection.touched:
            self.fresh_states[module.__name__] = holdings(module, Things(lambda value: False))

    @cached_property
    def _openings(self) -> Openings:
        """Made after the fork, since each worker needs its own."""
        return Openings(self._surveyed)

    @cached_property
    def _originals(self) -> Originals:
        return Originals(map(self.code.reach, self.graph.steps.values()), self.code.things)

    def observe(self, action: Callable[[], object]) -> Seen:
        """For imports and claims, which may use any library that the site imports."""
        return self._observe(action, survey(self.files))

    def _observe(self, action: Callable[[], object], surveyed: Stamps) -> Seen:
        openings = Openings(surveyed)
        with self.observer.watching() as seen:
            action()
        seen.unseen |= reads_unseen(imported_modules(), attributes_used())
        self._complete(seen, openings, texts_used)
        openings.close()
        return seen

    def perform(self, task: Task, starting: Callable[[int], None] = lambda position: None) -> Outcome:
        step = self.graph.steps[task.step]
        state = self._prepare(step, task)
        self._openings.forget()

        def around_run(position: int) -> RunState:
            starting(position)
            return state

        modules, children = len(local_sources), _time_of_children()
        with self.observer.watching() as seen:
            outcome = perform(step, task, around_run)
        seen.unseen |= self.code.reads_unseen(step)
        if _time_of_children() != children or (self.code.may_use_a_pool(step) and _has_children()):
            seen.inputs[Input("libraries")] = None
            seen.unseen = True
        self._complete(seen, self._openings, lambda: self.code.texts(step))
        self._memos.hold_inputs |= seen.unseen
        if len(local_sources) > modules:
            self._lasting |= seen.inputs
        late = (Input("code", name) for name in list(local_sources)[self._modules_at_first :])
        if seen.unseen or self.code.is_dynamic(step) or not seen.inputs.keys().isdisjoint(late):
            seen.inputs |= self._lasting
        started = time.perf_counter()
        if changed := state.find_changes():
            self._originals.changing |= changed
            return Outcome(changed=changed, spent=state.is_spent, seen=seen)
        outcome.seen, outcome.rebound, outcome.overhead = seen, state.rebound, time.perf_counter() - started
        return outcome

    def _prepare(self, step: AnyStep, task: Task) -> RunState:
        if step is not self._last_step and self._memos.hold_inputs:
            self._memos.clear()
        self._last_step = step
        self._originals.changing |= task.changing
        state = RunState(self.code.reach(step), self._originals, self._memos)
        self._memos.generators_now = state.generators_now
        return state

    def _complete(self, seen: Seen, openings: Openings, texts: Callable[[], set[str]]) -> None:
        """Add what the observer cannot see."""
        seen.inputs |= dict.fromkeys(Input("library", name) for name in libraries_looked_up())
        if seen.unseen:
            opened = openings.take(by_a_process=seen.used_a_process, texts=texts())
            ours = seen.replaced if openings.sees else seen.written
            seen.inputs = {input: was for input, was in opened.items() if input.subject not in ours} | seen.inputs


def _time_of_children() -> float:
    """Pools start their processes in ways that no audit event tells of."""
    times = os.times()
    return times.children_user + times.children_system


def _has_children() -> bool:
    try:
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except ChildProcessError, AttributeError:
        return False
    return True
