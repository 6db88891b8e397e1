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
from explorable.cache.inputs import Input
from explorable.cache.last_catalog import Computed, circumstances
from explorable.cache.log import DamagedLog
from explorable.errors import SiteError, shown_path
from explorable.frames.catalog import Catalog
from explorable.load.graph import Graph
from explorable.load.libraries import versions
from explorable.load.modules import imported_packages
from explorable.sweep.claims import try_claims
from explorable.sweep.costs import Cost, estimate, remember_costs
from explorable.sweep.gather import gather
from explorable.sweep.jobs import Job, make_jobs
from explorable.sweep.ledger import Ledger
from explorable.sweep.local import LocalPool
from explorable.sweep.processes import take_stdin
from explorable.sweep.progress import Progress
from explorable.sweep.request import Request, Watched
from explorable.sweep.runner import Briefing, Runner
from explorable.sweep.schedule import Executor, sweep
from explorable.sweep.tasks import Outcome


class Computation:
    def __init__(self, request: Request) -> None:
        self.request, self.site, self.cache = request, request.site, request.cache
        self.circumstances = circumstances(self.site)
        self.catalog = Catalog()
        present = request.present()
        modules = [shown_path(path) for path in self.site.sources(".py")]
        self.briefing = Briefing(modules, self.site.groups, self.site.config.max_settings, list(present.files.outputs))
        self.runner = Runner(self.briefing, self.catalog)
        self.graph = self.runner.graph if request.only is None else _restricted(self.runner.graph, request.only)
        self.ledger = Ledger(self.site, self.cache, self.runner, present)
        self.jobs = make_jobs(
            self.graph, self.runner.code.things, lambda step: self.ledger.entries[step].version.folder, request.singles
        )
        self.reset: set[str] = set()  # the variables that steps change
        gc.set_threshold(2000)
        gc.freeze()  # workers then share the imported libraries' memory, and no collection walks it

    def plan(self) -> list[Cost]:
        self.catalog.mistakes.raise_if_any()
        return estimate(self.graph, self.jobs, self.ledger, self.cache, self.request.trial)

    def build(self) -> Catalog:
        catalog = self.catalog
        store.remove(self.cache / "computed")
        self._sweep_and_gather()
        self.ledger.close()
        by_claims = self.runner.observe(lambda: try_claims(self.graph, catalog))
        catalog.libraries = versions(imported_packages())
        catalog.disturbed = self.ledger.disturbed
        remember_costs(self.jobs, self.ledger, self.cache)
        self._tidy()
        inputs = [*self.runner.at_import.inputs, *by_claims.inputs, *self.ledger.inputs()]
        store.save(self.cache / "watched", Watched(_paths(inputs), self.ledger.written | by_claims.written))
        if not catalog.mistakes and (states := self.ledger.states(by_claims)) is not None:
            store.save(self.cache / "computed", Computed(catalog, states, self.circumstances))
        return catalog

    def _sweep_and_gather(self) -> None:
        jobs = self.jobs
        healed = set()
        while True:
            try:
                self._sweep([job for job in jobs.values() if job.todo and not job.failed])
                gather(self.graph, jobs, self.cache / "frames", self.catalog)
                return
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
        if self.reset:
            print(f"Steps change {', '.join(sorted(self.reset))}. Each run starts from the original.", file=sys.stderr)
        for step, mistakes in failures.items():
            figures = [figure.id for figure in self.graph.figures_of(self.graph.steps[step])]
            others = f" and {len(figures) - 1} more" if len(figures) > 1 else ""
            suffix = f"\nThis is needed by the figure '{figures[0]}'{others}." if figures else ""
            self.catalog.mistakes.extend(replace(mistake, hint=(mistake.hint + suffix).strip()) for mistake in mistakes)

    def _executor(self, runs: int) -> Executor:
        if self.request.dask:
            from explorable.sweep.cluster import Cluster

            return Cluster(self.request.dask, self.briefing, self.ledger.needed_elsewhere())
        return LocalPool(min(runs, self.request.cores), self.runner, self.briefing)

    def _note(self, job: Job, outcome: Outcome) -> None:
        self.ledger.note(job.step, outcome.seen, outcome.imported)
        self.reset |= outcome.changed | outcome.rebound

    def _tidy(self) -> None:
        # While a module is broken, its steps look unused. They get more room, so that a typo does not cost a sweep.
        self.ledger.tidy(room=64 if self.catalog.mistakes else 1)
        for job in self.jobs.values():
            job.compact()
        store.prune(
            self.cache / "frames", {step.folder for spec in self.catalog.figures.values() for step in spec.steps}
        )


def _paths(inputs: list[Input]) -> set[str]:
    return {subject for kind, subject in inputs if kind in ("file", "stat", "exists", "listing")}


def _restricted(graph: Graph, names: set[str]) -> Graph:
    figures = {id: figure for id, figure in graph.figures.items() if id in names}
    wanted = [step for figure in figures.values() for step in figure.steps]
    wanted += [graph.steps[id] for id in names & graph.steps.keys()]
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
