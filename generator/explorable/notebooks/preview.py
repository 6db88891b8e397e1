"""A notebook ahead of its build, for `serve`. Its cells run, and each figure's frames are computed when asked for."""

import os
import pickle
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO, NoReturn

from explorable.cache.observer import Observer
from explorable.errors import SiteError
from explorable.frames.catalog import Catalog, FigureSpec, Packed
from explorable.frames.pack import pack
from explorable.frames.settings import Setting
from explorable.load.figures import LoadedFigure
from explorable.load.graph import Graph
from explorable.model.steps import AnyStep
from explorable.notebooks.calls import Call
from explorable.notebooks.guard import Guard
from explorable.notebooks.kernel import Kernel
from explorable.notebooks.results import Defined, Order
from explorable.notebooks.runners import Copies, Forks
from explorable.notebooks.sweeping import Sweeper
from explorable.outputs.pyplot import PyplotState
from explorable.sweep.gather import find_packed, with_outputs_shown
from explorable.sweep.jobs import Job
from explorable.sweep.local import can_fork
from explorable.sweep.preview import setting_from, standing_for_all
from explorable.sweep.questions import Glimpse, Spellings, Unavailable
from explorable.sweep.tasks import Outcome, Task


class _Fork:
    """Keeps the notebook as it stood at one figure's cell, while the later cells run."""

    def __init__(self, guard: Guard, observer: Observer) -> None:
        (their_tasks, tasks), (outcomes, their_outcomes) = os.pipe(), os.pipe()
        if os.fork() == 0:
            os.close(tasks)
            self._serve(Forks(guard, observer, 1), open(their_tasks, "rb"), open(their_outcomes, "wb"))  # noqa: SIM115
        os.close(their_tasks)
        os.close(their_outcomes)
        self._tasks, self._outcomes = open(tasks, "wb"), open(outcomes, "rb")  # noqa: SIM115

    @staticmethod
    def _serve(forks: Forks, tasks: IO[bytes], outcomes: IO[bytes]) -> NoReturn:
        try:
            while True:
                pickle.dump(forks.submit(pickle.load(tasks)).result(), outcomes)
                outcomes.flush()
        finally:
            os._exit(0)

    def perform(self, task: Task) -> Outcome:
        pickle.dump(task, self._tasks)
        self._tasks.flush()
        outcome: Outcome = pickle.load(self._outcomes)
        return outcome


class _Snapshot:
    """Does the same where no fork is safe, with copies of all that the figure's functions reach."""

    def __init__(self, guard: Guard, observer: Observer) -> None:
        self._copies, self._plotting = Copies(guard, observer), PyplotState()
        self._plotting.restore()

    def perform(self, task: Task) -> Outcome:
        if not self._copies.can_go_back:
            raise Unavailable
        self._copies.go_back()
        self._plotting.restore()
        return self._copies.submit(task).result()


def _record(keeper: _Fork | _Snapshot, job: Job, setting: Setting) -> bytes:
    """What feeds the step is computed afresh."""
    number = job.run_grid.number(setting)
    feeders = [0] * len(job.feeders)
    outcome = keeper.perform(Task(job.step.id, ["frames"], [job.run_grid.setting(number)], [feeders], [b""], longest=0))
    if outcome.mistakes:
        raise SiteError.of(outcome.mistakes)
    if outcome.died:
        raise Unavailable
    return outcome.results["frames"][job.keys_of_run(number).index(job.key(setting))]


@dataclass
class _Kept:
    spec: FigureSpec
    jobs: list[Job]
    whole: list[Packed | None]  # the steps that the cache has in full
    keeper: _Fork | _Snapshot | None


@dataclass
class _Keeping(Sweeper):
    kept: dict[str, _Kept] = field(default_factory=dict)

    def sweep(self, figure: LoadedFigure, calls: dict[AnyStep, Call], code: str) -> None:
        guard, jobs = self.jobs_for(Graph({figure.id: figure}), calls, code)
        listed = [jobs[step] for step in figure.steps]
        whole = [find_packed(job, self.order.cache / "frames")[1] if job.done else None for job in listed]
        if all(whole):
            self.catalog.figures[figure.id] = with_outputs_shown(replace(figure.spec, steps=list(filter(None, whole))))
        keeper = None if all(whole) else (_Fork if can_fork() else _Snapshot)(guard, self.observer)
        self.kept[figure.id] = _Kept(figure.spec, listed, whole, keeper)
        self.catalog.controls |= {control.id: control for control in figure.spec.controls}

    def tidy(self) -> None:
        """The cache is the build's."""


class NotebookPreviewer:
    """Answers the same questions as the previewer of modules."""

    def __init__(self, order: Order, scratch: Path) -> None:
        os.chdir(order.notebook.path.parent)
        self._scratch = scratch
        kernel = Kernel(order, None, _Keeping, scratch)
        assert isinstance(kernel.sweeper, _Keeping)
        self._kept = kernel.sweeper.kept
        self._ran = kernel.run()
        self.written = self._ran.written

    def definitions(self) -> tuple[Catalog, set[str]]:
        catalog = self._ran.catalog
        defined = Defined(controls=catalog.controls, mistakes=catalog.mistakes, parts=self._ran.parts)
        return defined, self._kept.keys() | catalog.figures.keys()

    def glimpse(self, id: str, spellings: Spellings) -> Glimpse:
        if id in self._ran.catalog.figures:
            return Glimpse(self._ran.catalog.figures[id])
        kept = self._kept[id]
        setting = setting_from(kept.spec.controls, dict(spellings))
        steps = [
            whole or standing_for_all(self._packed(kept, job, setting), len(job.grid))
            for job, whole in zip(kept.jobs, kept.whole, strict=True)
        ]
        partial = [position for position, whole in enumerate(kept.whole) if not whole]
        return Glimpse(with_outputs_shown(replace(kept.spec, steps=steps)), partial)

    def chunk(self, id: str, position: int, number: int) -> bytes:
        job = self._kept[id].jobs[position]
        return (self._packed(self._kept[id], job, job.grid.setting(number)).folder / "0.json").read_bytes()

    def _packed(self, kept: _Kept, job: Job, setting: Setting) -> Packed:
        assert kept.keeper
        record = _record(kept.keeper, job, setting)
        folder = self._scratch / f"{job.step.serial}-{job.grid.number(setting)}"
        return pack(job.step.name, job.grid, [record], folder)
