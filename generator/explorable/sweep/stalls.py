"""Notices a run that takes far longer than its step's others. It may yet end, so it is named and left to go on."""

import time
from dataclasses import dataclass
from typing import TYPE_CHECKING

from explorable.frames.settings import describe
from explorable.units import duration

if TYPE_CHECKING:  # not lazy, since a dataclass evaluates its annotations
    from explorable.sweep.jobs import Job
    from explorable.sweep.tasks import Task

LEAST_SECONDS, TIMES_THE_MEAN = 3, 20
SECONDS_FOR_A_FIRST_RUN = 10


@dataclass
class _Run:
    job: Job
    task: Task
    position: int
    since: float
    named_after: float = 0

    @property
    def patience(self) -> float:
        if self.named_after:
            return 4 * self.named_after
        if not self.job.runs:
            return SECONDS_FOR_A_FIRST_RUN
        return max(LEAST_SECONDS, TIMES_THE_MEAN * self.job.seconds / self.job.runs)

    def __str__(self) -> str:
        step, seconds = self.job.step, round(time.monotonic() - self.since)
        where = describe(self.job.run_grid.controls, self.task.settings[self.position])
        return f"{step.place}: the step '{step.name}' is still running at {where}, after {duration(seconds)}"


class Stalls:
    def __init__(self, jobs: list[Job]) -> None:
        self._jobs = {job.step.id: job for job in jobs}
        self._runs: dict[tuple[int, int], _Run] = {}

    def look_at(self, under_way: list[tuple[Task, int]]) -> list[str]:
        """A sentence for each run that it is time to name, or to name again."""
        now = time.monotonic()
        fresh = {(id(task), at): _Run(self._jobs[task.step], task, at, now) for task, at in under_way}
        self._runs = {key: self._runs.get(key, run) for key, run in fresh.items()}
        overdue = [run for run in self._runs.values() if now - run.since > run.patience]
        for run in overdue:
            run.named_after = now - run.since
        return list(map(str, overdue))

    def current(self) -> list[str]:
        return [str(run) for run in self._runs.values() if run.named_after]
