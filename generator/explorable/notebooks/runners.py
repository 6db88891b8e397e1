"""Executors that start every run from the notebook's state as it is now, and leave that state as it is."""

import copy
import mmap
import os
import pickle
import signal
import time
import traceback
import warnings
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import IO, NoReturn

from explorable.cache.observer import Observer, WriteRefused
from explorable.cache.things import UNBOUND
from explorable.load.seeds import rewinder_of_chance
from explorable.notebooks.guard import Guard
from explorable.sweep.processes import how_it_ended
from explorable.sweep.state import RunState
from explorable.sweep.tasks import Outcome, Task, perform


@dataclass
class _Child:
    pid: int
    tasks: IO[bytes]
    outcomes: IO[bytes]
    position: mmap.mmap  # of the run that it is in

    def end(self) -> int:
        os.kill(self.pid, signal.SIGKILL)
        for pipe in (self.tasks, self.outcomes):
            with suppress(OSError):
                pipe.close()
        return os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])


class Forks:
    """A process goes on to another task only if it is seen to have changed nothing. Otherwise each task is one run."""

    def __init__(self, guard: Guard, observer: Observer, count: int) -> None:
        self._guard, self._observer, self.slots = guard, observer, count
        self._threads = ThreadPoolExecutor(count)
        self._idle: list[_Child] = []
        self._busy: dict[int, tuple[Task, _Child]] = {}

    def submit(self, task: Task) -> Future[Outcome]:
        child = self._idle.pop() if self._idle else self._fork()
        self._busy[child.pid] = task, child
        return self._threads.submit(self._have_performed, child, task)

    def _fork(self) -> _Child:
        (their_tasks, tasks), (outcomes, their_outcomes) = os.pipe(), os.pipe()
        position = mmap.mmap(-1, 8)
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # our threads only wait on pipes
            pid = os.fork()
        if pid == 0:
            os.close(tasks)
            self._in_the_child(open(their_tasks, "rb"), open(their_outcomes, "wb"), position)  # noqa: SIM115
        os.close(their_tasks)
        os.close(their_outcomes)
        return _Child(pid, open(tasks, "wb"), open(outcomes, "rb"), position)

    def _in_the_child(self, tasks: IO[bytes], outcomes: IO[bytes], position: mmap.mmap) -> NoReturn:
        try:
            warnings.simplefilter("ignore")  # each process would give them again
            while True:
                task = pickle.load(tasks)
                with self._observer.watching() as seen:
                    outcome = self._perform(task, position)
                outcome.seen = seen
                pickle.dump(outcome, outcomes)
                outcomes.flush()
        except (WriteRefused, EOFError):
            pass
        except BaseException:
            traceback.print_exc()
        os._exit(0)

    def _perform(self, task: Task, position: mmap.mmap) -> Outcome:
        step = self._guard.graph.steps[task.step]
        state = self._guard.state(step)
        if task.changing or not self._guard.sees_all:
            task.longest = 0

        def around_run(number: int) -> RunState:
            position[:] = number.to_bytes(8)
            return state

        outcome = perform(step, task, around_run)
        started = time.perf_counter()
        outcome.spent = not task.longest or bool(outcome.mistakes)
        if task.longest and (outcome.runs or not outcome.mistakes) and (changed := state.find_changes()):
            return Outcome(changed=changed, spent=True)
        outcome.overhead = time.perf_counter() - started
        return outcome

    def _have_performed(self, child: _Child, task: Task) -> Outcome:
        child.position[:] = bytes(8)
        try:
            pickle.dump(task, child.tasks)
            child.tasks.flush()
            outcome: Outcome = pickle.load(child.outcomes)
        except (EOFError, OSError, pickle.UnpicklingError):
            del self._busy[child.pid]
            return Outcome(runs=int.from_bytes(child.position[:]), died=how_it_ended(child.end()))
        del self._busy[child.pid]
        if outcome.spent:
            child.end()
        else:
            self._idle.append(child)
        return outcome

    def under_way(self) -> list[tuple[Task, int]]:
        return [(task, int.from_bytes(child.position[:])) for task, child in self._busy.copy().values()]

    def close(self) -> None:
        for pid in list(self._busy):
            with suppress(OSError):
                os.kill(pid, signal.SIGKILL)
        self._threads.shutdown()
        while self._idle:
            self._idle.pop().end()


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
