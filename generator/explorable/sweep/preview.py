"""Computes single frames on request, ahead of the sweep. It reads the cache and adds nothing to it."""

import shutil
from collections import deque
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from explorable.cache import store
from explorable.cache.inputs import Present
from explorable.cache.log import DamagedLog, Log
from explorable.cache.outline import Outline, Selection
from explorable.errors import SiteError
from explorable.frames.catalog import Catalog, Packed
from explorable.frames.pack import pack
from explorable.frames.settings import ControlSpec, Setting, parents_first
from explorable.load.graph import Graph
from explorable.model.steps import AnyStep
from explorable.sweep.gather import find_packed, gather
from explorable.sweep.jobs import Job, make_jobs
from explorable.sweep.ledger import Ledger
from explorable.sweep.questions import ONE_FRAME, Commission, Glimpse, Spellings, Unavailable
from explorable.sweep.runner import Runner, briefing_for
from explorable.sweep.tasks import Outcome, Task
from explorable.sweep.worker import Worker


class Previewer:
    """Its public methods are the questions that `serve` can ask."""

    def __init__(self, commission: Commission, present: Present) -> None:
        request, self._scratch = commission.request, commission.scratch
        self._frames = request.cache / "frames"
        self._briefing = replace(briefing_for(request, _selection(commission)), read_only=True)
        self._catalog = Catalog()
        self._runner = Runner(self._briefing, self._catalog)
        self._graph = self._runner.graph
        ledger = Ledger(request.site, request.cache, self._runner, present)
        self._jobs = make_jobs(self._graph, self._runner.code.things, ledger.folder_of)
        self._own_logs: dict[tuple[AnyStep, str], Log] = {}
        self._changing: frozenset[str] = frozenset()
        self._worker: Worker | None = None
        self.written = set(self._runner.at_import.written)

    def definitions(self) -> tuple[Catalog, set[str]]:
        """A catalog without frames or facts, and the ids of the figures and facts that can be asked for."""
        facts = {id for id, step in self._graph.steps.items() if not step.controls}
        return self._catalog, facts | self._graph.figures.keys()

    def glimpse(self, id: str, spellings: Spellings) -> Glimpse:
        """Steps that the cache does not have in full are run at one setting, which then stands for all."""
        figure = self._graph.figures.get(id)
        steps = figure.steps if figure else [self._graph.steps[id]]
        setting = setting_from(figure.spec.controls if figure else [], dict(spellings))
        catalog = self._gathered(id, steps, setting)
        if figure is None:
            return Glimpse(facts=catalog.facts[id])
        spec, partial = catalog.figures[id], []
        for position, step in enumerate(steps):
            job = self._jobs[step]
            if job.done and (whole := find_packed(job, self._frames)[1]):
                spec.steps[position] = whole
            elif len(job.grid) > 1:
                spec.steps[position] = standing_for_all(spec.steps[position], len(job.grid))
                partial.append(position)
        return Glimpse(replace(spec, seconds=0), partial)

    def chunk(self, id: str, position: int, number: int) -> bytes:
        """One setting of one of a figure's steps, as a chunk of its own."""
        step = self._graph.figures[id].steps[position]
        grid = self._jobs[step].grid
        if number >= len(grid):
            raise Unavailable
        job = self._narrowed([step], grid.setting(number))[step]
        return (pack(step.name, grid, job.records(), self._scratch / "chunk").folder / "0.json").read_bytes()

    def _gathered(self, id: str, steps: list[AnyStep], setting: Setting) -> Catalog:
        catalog = Catalog()
        figures = {id: self._graph.figures[id]} if id in self._graph.figures else {}
        gather(Graph(figures), self._narrowed(steps, setting), self._scratch / "frames", catalog)
        if catalog.mistakes:
            raise SiteError.of(replace(one, hint=f"{one.hint}\n{ONE_FRAME}".strip()) for one in catalog.mistakes)
        return catalog

    def _narrowed(self, steps: list[AnyStep], setting: Setting) -> dict[AnyStep, Job]:
        """Jobs that are done, and have this setting alone."""
        jobs = {one: replace(self._jobs[one], logs={}, todo=deque()) for step in steps for one in step.lineage}
        for step in steps:
            whole, job = self._jobs[step], jobs[step]
            job.logs = {form: self._log_with(whole, form, setting) for form in whole.logs if form != "values"}
            job.keys = [whole.key(setting)]
        return jobs

    def _log_with(self, job: Job, form: str, setting: Setting) -> Log:
        key = job.key(setting)
        if key in job.logs[form].index:
            with suppress(DamagedLog):  # the build may have moved it
                job.logs[form].span(key).read()
                return job.logs[form]
        if key not in self._own_log(job.step, form).index:
            self._run(job, setting)
        return self._own_log(job.step, form)

    def _own_log(self, step: AnyStep, form: str) -> Log:
        if (step, form) not in self._own_logs:
            self._own_logs[step, form] = Log(self._scratch / f"{step.serial}-{form}.log")
        return self._own_logs[step, form]

    def _run(self, job: Job, setting: Setting) -> None:
        number = job.run_grid.number(setting)
        spans = [self._log_with(feeder, "values", setting).span(feeder.key(setting)) for feeder in job.feeders]
        task = Task(job.step.id, list(job.logs), [job.run_grid.setting(number)], [list(range(len(spans)))], [*spans])
        outcome = self._perform(task)
        if outcome.mistakes:
            raise SiteError.of(outcome.mistakes)
        if outcome.died or outcome.damaged:
            raise Unavailable
        for form, results in outcome.results.items():
            self._own_log(job.step, form).append(list(zip(job.keys_of_run(number), results, strict=True)))

    def _perform(self, task: Task) -> Outcome:
        """In this process, until a step changes something that cannot be put back."""
        while True:
            if self._worker and not self._worker.pid:
                self._worker = Worker()
                self._worker.spawn(str(self._runner.files.root), self._briefing)
            task.changing = self._changing
            outcome = (self._worker or self._runner).perform(task)
            self.written |= outcome.seen.written
            if not outcome.changed:
                return outcome
            self._changing |= outcome.changed
            if outcome.spent and not self._worker:
                self._worker = Worker()


def _selection(commission: Commission) -> Selection | None:
    """Before a first build there is no outline. That other modules make no difference is then a guess."""
    outline: Outline | None = store.load(commission.request.cache / "outline")
    if outline is None:
        return Selection(sorted(commission.modules))
    if not outline.separable or not all(Path(module.path).exists() for module in outline.modules.values()):
        return None
    return outline.select(set(commission.modules))


def setting_from(controls: list[ControlSpec], spellings: dict[str, str]) -> Setting:
    """As a page reads its address. Where the two could differ, this takes the default, which the page can tell."""
    setting: dict[str, int] = {}
    for control in parents_first(controls):
        offered = control.offered(setting) if control.id in spellings else ()
        named = (index for index in offered if control.spelling(index) == spellings[control.id])
        setting[control.id] = next(named, control.default(setting))
    return setting


def standing_for_all(one: Packed, count: int) -> Packed:
    """In a chunk, a number points to the setting that has the same frame."""
    folder = one.folder.with_suffix(".all")
    if not folder.exists():
        shutil.copytree(one.folder, folder)
        opening = (folder / "0.json").read_bytes().removesuffix(b"]\n")
        (folder / "0.json").write_bytes(opening + b",0" * (count - 1) + b"]\n")
    return replace(one, folder=folder, per_chunk=count)
