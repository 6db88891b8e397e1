"""The work that each step needs: its settings, its logs, and the runs that are missing from them."""

import itertools
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

from explorable.cache.log import DamagedLog, Log, Span
from explorable.cache.things import Things
from explorable.digests import digest
from explorable.frames.settings import ABSENT, Grid, Setting
from explorable.load.graph import Graph
from explorable.model.controls import Control
from explorable.model.steps import AnyStep
from explorable.sweep.tasks import Blob, Outcome, Task

LARGEST_INPUT = 32 * 2**20


@dataclass
class Job:
    step: AnyStep
    value_keys: Callable[[Control], list[int]]
    logs: dict[str, Log]
    feeders: list[Job]
    todo: deque[int] = field(default_factory=deque)  # numbers in `run_grid`
    forms: list[str] = field(default_factory=list)  # those that lack results
    in_flight: int = 0
    failed: bool = False
    runs: int = 0
    seconds: float = 0
    size: int = 0
    overhead: float = 0  # of its latest task, whatever the number of runs

    @cached_property
    def grid(self) -> Grid:
        return Grid(control.spec for control in self.step.controls)

    @cached_property
    def run_grid(self) -> Grid:
        if self.step.over is None:
            return self.grid
        return Grid(control.spec for control in self.step.controls if control is not self.step.over)

    @cached_property
    def _tables(self) -> list[tuple[str, list[int]]]:
        return [(control.id, self.value_keys(control)) for control in self.step.controls]

    def key(self, setting: Setting) -> int:
        return sum([table[setting[id]] for id, table in self._tables])

    @cached_property
    def keys(self) -> list[int]:
        """Of all settings, in order."""
        tables = dict(self._tables)
        axes = [
            [sum(tables[id][index] for id, index in zip(axis.ids, row, strict=True)) for row in axis.rows]
            for axis in self.grid.axes
        ]
        return list(map(sum, itertools.product(*axes)))

    def keys_of_run(self, number: int) -> list[int]:
        if (over := self.step.over) is None:
            return [self.keys[number]]
        setting = self.run_grid.setting(number)
        return [self.key(setting | {over.id: index}) for index in over.spec.offered(setting) or [ABSENT]]

    def find_missing(self) -> None:
        missing = {form: set(self.keys).difference(log.index) for form, log in self.logs.items()}
        self.forms = [form for form, keys in missing.items() if keys]
        keys = set().union(*missing.values())
        numbers = range(len(self.run_grid) if keys else 0)
        self.todo = deque(number for number in numbers if not keys.isdisjoint(self.keys_of_run(number)))

    def discard(self, damaged: Path) -> None:
        """Forget a damaged log, and any runs that were in flight when it was found."""
        for form, log in self.logs.items():
            if log.path == damaged:
                damaged.unlink(missing_ok=True)
                self.logs[form] = Log(damaged)
        self.in_flight = 0
        self.find_missing()

    def compact(self) -> None:
        for log in list(self.logs.values()):
            try:
                log.keep_only(self.keys)
            except DamagedLog:
                self.discard(log.path)

    @property
    def done(self) -> bool:
        return not (self.todo or self.in_flight or self.failed)

    def take(self, most: int) -> tuple[list[int], Task]:
        numbers: list[int] = []
        task = Task(self.step.id, self.forms, [], [], [])
        spans: dict[Span, int] = {}
        size = 0
        while self.todo and len(numbers) < most:
            setting = self.run_grid.setting(self.todo[0])
            needed = [feeder.logs["values"].span(feeder.key(setting)) for feeder in self.feeders]
            added = sum(span.length for span in needed if span not in spans)
            if numbers and added and size + added > LARGEST_INPUT:
                break
            size += added
            numbers.append(self.todo.popleft())
            task.settings.append(setting)
            task.inputs.append([spans.setdefault(span, len(spans)) for span in needed])
        task.blobs = list[Blob](spans)
        self.in_flight += 1
        return numbers, task

    def record(self, numbers: list[int], outcome: Outcome) -> None:
        self.in_flight -= 1
        self.todo.extendleft(reversed(numbers[outcome.runs :]))
        keys = [key for number in numbers[: outcome.runs] for key in self.keys_of_run(number)]
        for form, results in outcome.results.items() if keys else ():
            self.logs[form].append(list(zip(keys, results, strict=True)))
        self.runs += outcome.runs
        self.overhead = outcome.overhead
        self.seconds += outcome.seconds
        self.size += sum(map(len, outcome.results.get("frames", ())))

    def records(self) -> Iterator[bytes]:
        return self.logs["frames"].read(self.keys)


def make_jobs(
    graph: Graph, things: Things, folder_of: Callable[[AnyStep], Path], singles: bool = False
) -> dict[AnyStep, Job]:
    @cache
    def value_keys(control: Control) -> list[int]:
        """A setting's key is the sum of its values' keys. It holds when other values come, go or move."""
        texts = [*map(things.digest, control.values), "absent"]  # ABSENT indexes the last
        return [int(digest(control.id, text)[:24], 16) for text in texts]

    published = {step for figure in graph.figures.values() for step in figure.steps}
    feeding = {feeder for step in graph.steps.values() for feeder in step.inputs.values()}
    jobs: dict[AnyStep, Job] = {}
    for step in graph.steps.values():
        wanted = {
            "frames": step in published,
            "values": step in feeding or not step.controls,
            "facts": not step.controls,
            "singles": singles and (step in published or not step.controls),
        }
        logs = {form: Log(folder_of(step) / f"{form}.log") for form in wanted if wanted[form]}
        jobs[step] = Job(step, value_keys, logs, [jobs[feeder] for feeder in dict.fromkeys(step.inputs.values())])
        jobs[step].find_missing()
    return jobs
