"""Sweeps a notebook's figure, or finds its frames among those of an earlier run."""

import sys
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from explorable.cache import store
from explorable.cache.observer import Observer
from explorable.cache.shelf import Shelf, Version
from explorable.digests import digest
from explorable.frames.catalog import Catalog
from explorable.frames.settings import count_settings, resolve
from explorable.load.figures import LoadedFigure
from explorable.load.graph import Graph, admit
from explorable.model.steps import AnyStep
from explorable.notebooks.calls import Call
from explorable.notebooks.dependencies import Dependencies
from explorable.notebooks.guard import Guard
from explorable.notebooks.results import Order
from explorable.notebooks.runners import Copies, Forks
from explorable.sweep.costs import Cost
from explorable.sweep.gather import gather
from explorable.sweep.jobs import Job, make_jobs
from explorable.sweep.local import can_fork
from explorable.sweep.memos import Memos
from explorable.sweep.progress import Progress
from explorable.sweep.report import Report, on_disk
from explorable.sweep.schedule import Executor, sweep
from explorable.sweep.tasks import Outcome


@dataclass
class Sweeper:
    order: Order
    observer: Observer
    dependencies: Dependencies
    catalog: Catalog
    costs: list[Cost]
    report_file: Path | None

    def __post_init__(self) -> None:
        self._memos = Memos(self.observer)
        self._shelf = Shelf(self.order.cache / "steps", self.dependencies.present)
        self._versions: dict[AnyStep, Version] = {}

    def sweep(self, figure: LoadedFigure, calls: dict[AnyStep, Call], code: str) -> None:
        """`code` is a digest of all the cells up to this one. The figure or its mistakes end up in the catalog."""
        graph = Graph({figure.id: figure})
        guard, jobs = self.jobs_for(graph, calls, code)
        missing = {job.step: len(job.todo) for job in jobs.values()}
        if self.order.plan:
            _keep_only_defaults(list(jobs.values()))
        self._run([job for job in jobs.values() if job.todo], guard, figure.id)
        self.costs += [_cost(job, missing[step], figure) for step, job in jobs.items()]
        if not self.order.plan:
            gather(graph, jobs, self.order.cache / "frames", self.catalog)
            self.catalog.controls |= {control.id: control for control in figure.spec.controls}

    def jobs_for(self, graph: Graph, calls: dict[AnyStep, Call], code: str) -> tuple[Guard, dict[AnyStep, Job]]:
        for figure in graph.figures.values():
            admit(graph, figure.steps, self.order.max_settings)
        guard = Guard(graph, calls, self._memos)
        for step in graph.steps.values():
            feeders = [self._versions[feeder].folder.name for feeder in step.inputs.values()]
            self._versions[step] = self._shelf.version(digest(code, step.id, guard.digest(step), *feeders))
        return guard, make_jobs(graph, guard.things, lambda step: self._versions[step].folder)

    def _run(self, jobs: list[Job], guard: Guard, id: str) -> None:
        if not jobs:
            return
        executor: Executor = (
            Forks(guard, self.observer, self.order.cores) if can_fork() else Copies(guard, self.observer)
        )
        if (runs := sum(len(job.todo) for job in jobs)) > 50:
            print(f"Sweeping {id}: {runs:,} runs", file=sys.stderr, flush=True)
        with closing(executor):  # a progress bar has a thread, with which no fork would be safe
            failures = sweep(jobs, executor, self._note, Progress(jobs, tell=partial(self.report, "Sweeping")))
        self.catalog.runs += sum(job.runs for job in jobs)
        self.catalog.mistakes.extend(mistake for mistakes in failures.values() for mistake in mistakes)

    def _note(self, job: Job, outcome: Outcome) -> None:
        self.dependencies.add(outcome.seen)
        version = self._versions[job.step]
        if outcome.seen.unseen:
            self.dependencies.look_at_code()
        if job.runs == 0 or outcome.seen.unseen or not outcome.seen.inputs.keys() <= version.states.keys():
            states, are_sound = self.dependencies.states()
            if are_sound:
                version.depend_on(states)
            else:
                version.spoil()

    def report(self, doing: str, done: int = 0, total: int = 0, stalls: Sequence[str] = ()) -> None:
        if self.report_file:
            inputs, written = on_disk(self.dependencies.inputs), self.dependencies.written
            report = Report(doing, done, total, tuple(stalls), inputs, written, self.dependencies.reads_unseen)
            store.save(self.report_file, report)

    def tidy(self) -> None:
        self._shelf.tidy([one.folder for one in self._versions.values()], room=64 if self.catalog.mistakes else 1)
        if not self.order.plan and not self.catalog.mistakes:
            used = {step.folder for figure in self.catalog.figures.values() for step in figure.steps}
            store.prune(self.order.cache / "frames", used)


def _keep_only_defaults(jobs: list[Job]) -> None:
    """One run tells what the others would cost. It is kept."""
    for job in jobs:
        default = job.run_grid.number(resolve(job.grid.controls))
        job.todo = type(job.todo)([default] if default in job.todo else list(job.todo)[:1] * (not job.feeders))


def _cost(job: Job, missing: int, figure: LoadedFigure) -> Cost:
    seconds = job.seconds / job.runs * missing if job.runs else None if missing else 0
    size = job.size / job.runs * len(job.run_grid) if job.runs else None
    reason = "it is new, or its cell or an earlier one has changed" if missing else "cached"
    figures = {figure.id: count_settings(figure.spec.controls)}
    return Cost(job.step.id, figures, len(job.grid), len(job.run_grid), missing, reason, seconds, size, [])
