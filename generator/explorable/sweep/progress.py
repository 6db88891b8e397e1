"""Shows how far a sweep is: a bar on a terminal, plain lines anywhere else."""

import sys
import time
from collections.abc import Callable

lazy from rich.console import Console
lazy from rich.control import Control
lazy from rich.progress import BarColumn, TextColumn
lazy from rich.progress import Progress as Bar
lazy from rich.segment import ControlType

from explorable.sweep.stalls import Stalls
from explorable.units import duration
lazy from explorable.sweep.jobs import Job
lazy from explorable.sweep.tasks import Task

SECONDS_BETWEEN_LINES = 3
Tell = Callable[[int, int, list[str]], None]  # takes the runs that are done, all runs, and those that seem to hang


def mend_terminal() -> None:
    """A bar whose process was killed leaves its line, and the cursor hidden."""
    if sys.stderr.isatty():
        console = Console(stderr=True)
        console.show_cursor()
        console.control(Control(ControlType.CARRIAGE_RETURN, (ControlType.ERASE_IN_LINE, 2)))


class Progress:
    def __init__(self, jobs: list[Job], quiet: bool = False, tell: Tell = lambda *_: None) -> None:
        self._tell = tell
        self._stalls = Stalls(jobs)
        self._jobs = jobs
        self._total = sum(len(job.todo) for job in jobs)
        self._counts = [len(job.todo) for job in jobs]
        self._started = self._last_line = time.monotonic()
        self._quiet = quiet
        self._bar: Bar | None = None

    def __enter__(self) -> Progress:
        if not self._quiet and sys.stderr.isatty():
            text = TextColumn("{task.description}", markup=False)
            self._bar = Bar(BarColumn(), text, console=Console(stderr=True), transient=True)
            self._task = self._bar.add_task(f"0 of {self._total:,} runs", total=self._total)
            self._bar.start()
        elif not self._quiet:
            print(f"Sweeping: {self._total:,} runs", file=sys.stderr, flush=True)
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.stop()

    def look_at(self, under_way: list[tuple[Task, int]]) -> None:
        for sentence in self._stalls.look_at(under_way):
            print(sentence, file=sys.stderr, flush=True)
        self._tell(sum(job.runs for job in self._jobs), self._total, self._stalls.current())

    def update(self, current: Job) -> None:
        done, now = sum(job.runs for job in self._jobs), time.monotonic()
        if self._bar:
            self._bar.update(self._task, completed=done, description=self._status(done, now, current))
        elif not self._quiet and now - self._last_line > SECONDS_BETWEEN_LINES:
            self._last_line = now
            print(self._status(done, now, current), file=sys.stderr, flush=True)

    def _status(self, done: int, now: float, current: Job) -> str:
        """A step that has not started is taken to cost what the runs so far have, on average."""
        spent = sum(job.seconds for job in self._jobs) or 1e-9
        ahead = sum(
            (count - job.runs) * (job.seconds / job.runs if job.runs else spent / max(done, 1))
            for job, count in zip(self._jobs, self._counts, strict=True)
        )
        remaining = duration(ahead * (now - self._started) / spent)
        return f"{done:,} of {self._total:,} runs, about {remaining} remaining ({current.step.id})"
