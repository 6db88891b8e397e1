"""The process that imports the author's modules, sweeps what is missing and answers with a catalog."""

import gc
import sys
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from explorable.cache import store
from explorable.cache.inputs import Seen
from explorable.cache.last_catalog import Standing
from explorable.cache.log import DamagedLog
from explorable.errors import SiteError
from explorable.frames.catalog import Catalog
from explorable.load.graph import Graph
from explorable.load.libraries import versions
from explorable.load.modules import imported_packages
from explorable.sweep.costs import Cost, estimate
from explorable.sweep.errands import answer
from explorable.sweep.gather import gather
from explorable.sweep.jobs import Job, make_jobs
from explorable.sweep.ledger import Ledger
from explorable.sweep.local import LocalPool
from explorable.sweep.progress import Progress
from explorable.sweep.report import Report, on_disk
from explorable.sweep.request import Request
from explorable.sweep.reuse import NeedsAllModules, Reuse
from explorable.sweep.runner import Runner, briefing_for
from explorable.sweep.schedule import Executor, sweep
from explorable.sweep.tasks import Outcome
from explorable.sweep.verdicts import Verdicts
lazy from explorable.sweep.cluster import Cluster

SECONDS_BETWEEN_REPORTS = 0.2


class Computation:
    def __init__(self, request: Request, standing: Standing | None = None, report_file: Path | None = None) -> None:
        """With `standing`, it imports only the modules selected there."""
        self.request, self.cache = request, request.cache
        self.catalog = Catalog()
        self._report_file, self._next_report = report_file, 0.0
        self._by_claims = Seen()
        present = request.present()
        self.reuse = Reuse(request, standing, present)
        self.briefing = briefing_for(request, standing.selection if standing else None)
        self.runner = Runner(self.briefing, self.catalog)
        self.reuse.note_imports(self.runner, self.catalog)
        self.graph = self.runner.graph if request.only is None else _restricted(self.runner.graph, request.only)
        self.ledger = Ledger(request.site, self.cache, self.runner, present)
        self.jobs = make_jobs(self.graph, self.runner.code.things, self.ledger.folder_of, request.singles)
        self.reset: set[str] = set()  # the variables that steps change
        gc.set_threshold(2000)
        gc.freeze()  # workers then share the imported libraries' memory, and no collection walks it

    def plan(self) -> list[Cost]:
        self.catalog.mistakes.raise_if_any()
        return self.reuse.all_costs(estimate(self.graph, self.jobs, self.ledger, self.cache, self.request.trial))

    def build(self) -> Catalog:
        catalog = self.catalog
        self._sweep_and_gather()
        self.ledger.close()
        self._report("Testing the claims")
        if claims := self.reuse.claims_to_test(self.graph):
            self._by_claims = Verdicts(self.cache, self.runner, self.ledger, catalog).test(self.graph, claims)
        catalog.libraries = versions(imported_packages())
        catalog.disturbed = self.ledger.disturbed
        self._report("Writing the site")
        self.reuse.add_the_rest(catalog)
        self.reuse.remember(catalog, self.runner, self.ledger, self.jobs, self._by_claims)
        self._tidy()
        return catalog

    def _sweep_and_gather(self) -> None:
        jobs = self.jobs
        healed = set()
        while True:
            try:
                self._sweep([job for job in jobs.values() if job.todo and not job.failed])
                self._report("Packing the frames")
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
        runs = sum(len(job.todo) for job in jobs)
        self._report("Sweeping", 0, runs)
        with closing(self._executor(runs)) as executor, Progress(jobs, tell=self._tell) as progress:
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
            return Cluster(self.request.dask, self.briefing, self.ledger.needed_elsewhere())
        return LocalPool(min(runs, self.request.cores), self.runner, self.briefing)

    def _note(self, job: Job, outcome: Outcome) -> None:
        self.ledger.note(job.step, outcome.seen, outcome.imported)
        self.reset |= outcome.changed | outcome.rebound

    def _tell(self, done: int, total: int, stalls: list[str]) -> None:
        if time.monotonic() > self._next_report:
            self._report("Sweeping", done, total, tuple(stalls))

    def _report(self, doing: str, done: int = 0, total: int = 0, stalls: tuple[str, ...] = ()) -> None:
        if self._report_file:
            started = time.monotonic()
            at_import, by_claims, ledger = self.runner.at_import, self._by_claims, self.ledger
            inputs = on_disk([*at_import.inputs, *by_claims.inputs, *ledger.inputs()])
            unseen = at_import.unseen or by_claims.unseen or any(entry.unseen for entry in ledger.entries.values())
            report = Report(doing, done, total, stalls, inputs, ledger.written | by_claims.written, unseen)
            store.save(self._report_file, report)
            # A large site has many inputs to list, and its workers wait meanwhile.
            self._next_report = started + max(SECONDS_BETWEEN_REPORTS, 30 * (time.monotonic() - started))

    def _tidy(self) -> None:
        # While a module is broken, its steps look unused. They get more room, so that a typo does not cost a sweep.
        self.ledger.tidy(self.reuse.all_folders(self.ledger).values(), room=64 if self.catalog.mistakes else 1)
        for job in self.jobs.values():
            job.compact()
        store.prune(
            self.cache / "frames", {step.folder for spec in self.catalog.figures.values() for step in spec.steps}
        )


def _restricted(graph: Graph, names: set[str]) -> Graph:
    figures = {id: figure for id, figure in graph.figures.items() if id in names}
    wanted = [step for figure in figures.values() for step in figure.steps]
    wanted += [graph.steps[id] for id in names & graph.steps.keys()]
    needed = {step for listed in wanted for step in listed.lineage}
    return Graph(figures, {id: step for id, step in graph.steps.items() if step in needed})


def _work(question: tuple[Request, Standing | None], report_file: Path | None) -> Catalog | list[Cost] | None:
    request, standing = question
    try:
        computation = Computation(request, standing, report_file)
        return computation.plan() if request.plan else computation.build()
    except NeedsAllModules:
        return None


def main() -> None:
    answer(_work)
