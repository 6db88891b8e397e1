"""Hands runs to workers, a step at a time as its inputs finish, and logs what comes back."""

from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Protocol

from explorable.cache.log import DamagedLog
from explorable.errors import Mistake
from explorable.sweep.jobs import Job
from explorable.sweep.progress import Progress
from explorable.sweep.tasks import Outcome, Task

TASK_SECONDS = 0.1  # long enough to hide the cost of a hand-over
SECONDS_BETWEEN_LOOKS = 0.25  # at what the workers are in


class Executor(Protocol):
    slots: int  # how many tasks to keep in flight

    def submit(self, task: Task) -> Future[Outcome]: ...

    def under_way(self) -> list[tuple[Task, int]]:
        """The tasks that workers are in, each with the position of the current run."""

    def close(self) -> None: ...


def sweep(
    jobs: list[Job], executor: Executor, note: Callable[[Job, Outcome], None], progress: Progress
) -> dict[str, list[Mistake]]:
    """Returns the mistakes by step. Steps that do not depend on a failed one still run, so all are found at once."""
    flying: dict[Future[Outcome], tuple[Job, list[int]]] = {}
    failures: dict[str, tuple[int, list[Mistake]]] = {}
    changing: frozenset[str] = frozenset()
    while True:
        for job in jobs:
            ready = not job.failed and all(feeder.done for feeder in job.feeders)
            while ready and job.todo and len(flying) < executor.slots:
                numbers, task = job.take(_batch_length(job, executor.slots))
                task.changing, task.longest = changing, max(task.longest, 2 * _task_seconds(job))
                flying[executor.submit(task)] = job, numbers
        if not flying:
            return {step: mistakes for step, (_, mistakes) in failures.items()}
        finished = wait(flying, SECONDS_BETWEEN_LOOKS, FIRST_COMPLETED).done
        progress.look_at(executor.under_way())
        for future in finished:
            job, numbers = flying.pop(future)
            outcome = future.result()
            if outcome.damaged:
                raise DamagedLog(outcome.damaged)
            if outcome.mistakes or outcome.died:
                job.failed = True
                number = numbers[outcome.runs]
                if number <= failures.get(job.step.id, (number,))[0]:
                    failures[job.step.id] = number, outcome.mistakes or [_death(job, number, outcome.died)]
            changing |= outcome.changed
            note(job, outcome)  # before the results that depend on it are logged
            job.record(numbers, outcome)
            progress.update(job)


def _task_seconds(job: Job) -> float:
    """Long enough to hide the look for changes that follows it."""
    return max(TASK_SECONDS, 10 * job.overhead, min(40 * job.overhead, 2))


def _batch_length(job: Job, slots: int) -> int:
    affordable = int(_task_seconds(job) * job.runs / job.seconds) if job.seconds else 1
    return max(1, min(affordable, len(job.todo) // slots, 5000))


def _death(job: Job, number: int, how: str) -> Mistake:
    cause = f"a worker died ({how}) in the step '{job.step.name}' at {job.run_grid.describe(number)}"
    return Mistake(job.step.place, cause, "It may have run out of memory, or a library may have crashed.")
