"""The process that imports the author's modules, sweeps what is missing and answers with a catalog."""

import gc
import os
import pickle
import signal
import sys
import threading
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from explorable.cache import store
from explorable.cache.inputs import Inputs
from explorable.cache.intact import Computed, circumstances
from explorable.cache.log import DamagedLog
from explorable.catalog import Catalog
from explorable.errors import SiteError, shown_path
from explorable.load.graph import Graph
from explorable.load.libraries import versions
from explorable.load.modules import imported_packages, local_sources
from explorable.model.steps import AnyStep
from explorable.sweep.costs import Cost, estimate, remember_costs
from explorable.sweep.gather import gather, try_claims
from explorable.sweep.jobs import Job, make_jobs
from explorable.sweep.local import LocalPool
from explorable.sweep.processes import take_stdin
from explorable.sweep.progress import Progress
from explorable.sweep.request import Request
from explorable.sweep.schedule import Executor, sweep
from explorable.sweep.worker import Briefing

SPARE_BYTES, SPARE_FILES = 128 * 2**20, 24
MOST_INPUTS = 50_000


class Computation:
    def __init__(self, request: Request) -> None:
        self.request, self.site, self.cache = request, request.site, request.cache
        self.circumstances = circumstances(self.site)
        self.catalog = Catalog()
        stored: Inputs | None = store.load(self.cache / "inputs")
        self.stale = (
            stored.first_change(self.site) if stored and len(stored.states) < MOST_INPUTS else "nothing is cached"
        )
        self.inputs = stored if stored and not self.stale else Inputs(written=stored.written if stored else set())
        self.inputs.written = {path for path in self.inputs.written if os.path.isdir(os.path.dirname(path))}
        self.inputs.add_standing(self.site)
        modules = [shown_path(path) for path in self.site.sources(".py")]
        outputs = [str(path) for path in (request.out, self.cache, self.site.cache, self.site.root / "dist")]
        self.briefing = Briefing(modules, self.site.config.max_settings, outputs)
        self.graph, self.observer = self.briefing.load(
            Inputs(dict(self.inputs.states), self.inputs.written), self.catalog
        )
        if self.graph.too_large:
            raise SiteError.of(self.catalog.mistakes)
        if request.only is not None:
            self.graph = _restricted(self.graph, request.only)
        self.observer.suspect_variables()
        for control in self.catalog.controls.values():
            if not isinstance(control.values, range):
                self.observer.suspect((value for value in control.values if isinstance(value, str)), os.getcwd())
        gc.set_threshold(2000)
        gc.freeze()  # workers then share the imported libraries' memory, and no collection walks it

    def jobs(self) -> dict[AnyStep, Job]:
        with self.observer.watching():  # fingerprints import the modules that functions import
            return make_jobs(self.graph, self.cache / "steps")

    def plan(self) -> list[Cost]:
        self.catalog.mistakes.raise_if_any()
        return estimate(self.graph, self.jobs(), self.cache, self.stale, self.request.trial)

    def build(self) -> Catalog:
        catalog = self.catalog
        store.remove(self.cache / "computed")
        if self.stale:
            store.remove(self.cache / "steps")
            store.remove(self.cache / "frames")
        (self.cache / "steps").mkdir(parents=True, exist_ok=True)
        jobs = self._sweep_and_gather()
        with self.observer.watching():
            try_claims(self.graph, catalog)
        self._note(self.observer.take())
        catalog.libraries = versions(imported_packages())
        catalog.sources = {source.path: source.digest for source in local_sources.values()}
        remember_costs(jobs, self.cache)
        self._tidy(jobs)
        if not catalog.mistakes:
            store.save(self.cache / "computed", Computed(catalog, self.inputs, self.circumstances))
        return catalog

    def _sweep_and_gather(self) -> dict[AnyStep, Job]:
        # Taken once, before a step or claim can change a constant or fill a memo.
        jobs = self.jobs()
        self.inputs.merge(self.observer.take())
        store.save(self.cache / "inputs", self.inputs)
        healed = set()
        while True:
            try:
                self._sweep([job for job in jobs.values() if job.todo and not job.failed])
                gather(self.graph, jobs, self.cache / "frames", self.catalog)
                return jobs
            except DamagedLog as error:
                if str(error) in healed:
                    raise SiteError(f"{error} keeps changing as it is read; is the disk failing?") from None
                healed.add(str(error))
                for job in jobs.values():
                    job.discard(Path(str(error)))

    def _sweep(self, jobs: list[Job]) -> None:
        if not jobs:
            return
        with closing(self._executor(sum(len(job.todo) for job in jobs))) as executor, Progress(jobs) as progress:
            failures = sweep(jobs, executor, self._note, progress)
        self.catalog.runs += sum(job.runs for job in jobs)
        for step, mistakes in failures.items():
            figures = [figure.id for figure in self.graph.figures_of(self.graph.steps[step])]
            others = f" and {len(figures) - 1} more" if len(figures) > 1 else ""
            suffix = f"\nThis is needed by the figure '{figures[0]}'{others}." if figures else ""
            self.catalog.mistakes.extend(replace(mistake, hint=(mistake.hint + suffix).strip()) for mistake in mistakes)

    def _executor(self, runs: int) -> Executor:
        if self.request.dask:
            from explorable.sweep.cluster import Cluster

            return Cluster(self.request.dask, self.briefing, self.inputs)
        return LocalPool(min(runs, self.request.cores), self.graph, self.observer, self.briefing)

    def _note(self, seen: Inputs) -> None:
        if self.inputs.merge(seen):
            store.save(self.cache / "inputs", self.inputs)

    def _tidy(self, jobs: dict[AnyStep, Job]) -> None:
        logs = {log.path: (log, job) for job in jobs.values() for log in job.logs.values()}
        # While a module is broken, its steps look unused. They get more room, so that a typo does not cost a sweep.
        room = 64 if self.catalog.mistakes else 1
        store.prune(self.cache / "steps", set(logs), SPARE_BYTES * room, SPARE_FILES * room)
        for log, job in logs.values():
            try:
                log.keep_only(job.keys)
            except DamagedLog:
                job.discard(log.path)
        store.prune(
            self.cache / "frames", {step.folder for spec in self.catalog.figures.values() for step in spec.steps}
        )


def _restricted(graph: Graph, names: set[str]) -> Graph:
    figures = [figure for figure in graph.figures if figure.id in names]
    wanted = [step for figure in figures for step in figure.steps] + [
        graph.steps[id] for id in names & graph.steps.keys()
    ]
    needed = {step for listed in wanted for step in listed.lineage}
    return Graph(figures, {id: step for id, step in graph.steps.items() if step in needed})


def _end_with_parent(descriptor: int) -> None:
    os.read(descriptor, 1)
    if sys.platform != "win32":
        os.killpg(0, signal.SIGKILL)
    os._exit(1)


def main() -> None:
    gc.set_threshold(100_000)  # collections while libraries import find nothing, and cost a tenth of the time
    descriptor = take_stdin()
    request, answer = pickle.load(open(descriptor, "rb", closefd=False))  # noqa: SIM115
    threading.Thread(target=_end_with_parent, args=[descriptor], name="parent watch", daemon=True).start()
    result: object
    try:
        computation = Computation(request)
        result = computation.plan() if request.plan else computation.build()
    except (SiteError, OSError) as error:
        result = error
    answer.write_bytes(pickle.dumps(result))
    os._exit(0)  # tearing down the author's libraries takes longer than many a sweep
