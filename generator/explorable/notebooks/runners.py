"""Executors that start every run from the notebook's state as it is now, and leave that state as it is."""

import copy
import time
import warnings
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property

from explorable.cache.observer import Observer
from explorable.cache.things import UNBOUND
from explorable.load.seeds import rewinder_of_chance
from explorable.notebooks.guard import Guard
from explorable.sweep.state import RunState
from explorable.sweep.tasks import Outcome, Task, perform
from explorable.sweep.worker import Worker, runs_under_way


class Forks:
    """A process goes on to another task only if it is seen to have changed nothing. Otherwise each task is one run."""

    def __init__(self, guard: Guard, observer: Observer, count: int) -> None:
        self._guard, self._observer, self.slots = guard, observer, count
        self._threads = ThreadPoolExecutor(count)
        self._idle: list[Worker] = []
        self._busy: dict[Worker, Task] = {}

    def submit(self, task: Task) -> Future[Outcome]:
        worker = self._idle.pop() if self._idle else Worker()
        if not worker.pid:
            worker.fork(self._in_the_fork, [])  # our threads only wait on pipes
        self._busy[worker] = task
        return self._threads.submit(self._hand_over, worker, task)

    def _hand_over(self, worker: Worker, task: Task) -> Outcome:
        outcome = worker.perform(task)
        del self._busy[worker]
        if worker.pid:
            self._idle.append(worker)
        return outcome

    def _in_the_fork(self, task: Task, starting: Callable[[int], None]) -> Outcome:
        warnings.simplefilter("ignore")  # each process would give them again
        step = self._guard.graph.steps[task.step]
        state = self._guard.state(step)
        if task.changing or not (self._guard.sees_all and self._guard.knows_its_libraries):
            task.longest = 0

        def around_run(position: int) -> RunState:
            starting(position)
            return state

        with self._observer.watching() as seen:
            outcome = perform(step, task, around_run)
        started = time.perf_counter()
        if task.longest and (outcome.runs or not outcome.mistakes) and (changed := state.find_changes()):
            return Outcome(changed=changed, spent=True, seen=seen)
        outcome.seen, outcome.overhead = seen, time.perf_counter() - started
        outcome.spent = not task.longest or bool(outcome.mistakes)
        return outcome

    def under_way(self) -> list[tuple[Task, int]]:
        return runs_under_way(self._busy)

    def close(self) -> None:
        for worker in [*self._busy.copy(), *self._idle]:
            worker.stop()
        self._threads.shutdown()


class Copies:
    """Where a fork is not safe: one run after another, each with its own copy of every value that can be copied."""

    slots = 1

    def __init__(self, guard: Guard, observer: Observer) -> None:
        self._guard, self._observer = guard, observer
        self._rewind = rewinder_of_chance()
        for variable, thing in guard.originals.held.items():
            with suppress(Exception):
                if thing.value is not UNBOUND and copy.deepcopy(thing.value) is not thing.value:
                    guard.originals.changing.add(variable.label)
        self._states = {id: guard.state(step) for id, step in guard.graph.steps.items()}

    @cached_property
    def can_go_back(self) -> bool:
        """Ask once the later cells have run. They may have changed a value that was too large to keep a spare of."""
        return self._guard.sees_all and not self._guard.originals.are_lost()

    def go_back(self) -> None:
        """To the state that the notebook had when this was made."""
        for state in self._states.values():
            state.put_back()

    def submit(self, task: Task) -> Future[Outcome]:
        step = self._guard.graph.steps[task.step]
        state = self._states[task.step]
        with self._observer.watching() as seen, warnings.catch_warnings(action="ignore"):
            outcome = perform(step, task, lambda _: state)
        outcome.seen = seen
        future: Future[Outcome] = Future()
        future.set_result(outcome)
        return future

    def under_way(self) -> list[tuple[Task, int]]:
        return []

    def close(self) -> None:
        self._rewind()
