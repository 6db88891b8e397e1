"""A process that performs tasks, and the handle that its parent holds."""

import mmap
import os
import pickle
import queue
import signal
import subprocess
import sys
import tempfile
import traceback
import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import IO, NoReturn

from explorable.cache.inputs import Stamps
from explorable.frames.catalog import Catalog
from explorable.sweep.processes import how_it_ended, listen, start_python, take_stdin
from explorable.sweep.runner import Briefing, Runner
from explorable.sweep.tasks import Outcome, Task

Perform = Callable[[Task, Callable[[int], None]], Outcome]  # the second is told the position of each run as it starts


class Worker:
    def __init__(self) -> None:
        # The worker notes here which run it is in, so that a crash or a hang can be pinned on a setting.
        self._marker = tempfile.NamedTemporaryFile(prefix="explorable-", delete=False)  # noqa: SIM115
        self._marker.truncate(8)
        self._position = mmap.mmap(self._marker.fileno(), 8)
        self._process: subprocess.Popen[bytes] | None = None
        self._tasks: IO[bytes]
        self._outcomes: IO[bytes]
        self.pid = 0

    def spawn(self, folder: str, briefing: Briefing) -> None:
        self._process = start_python(__name__, folder, stdout=subprocess.PIPE)
        assert self._process.stdin and self._process.stdout
        self.pid, self._tasks, self._outcomes = self._process.pid, self._process.stdin, self._process.stdout
        pickle.dump((briefing, self._marker.name), self._tasks)
        self._tasks.flush()

    def fork(self, perform: Perform, siblings: list[Worker]) -> None:
        """Much quicker than a spawn, since the libraries are already imported."""
        (task_reader, task_writer), (outcome_reader, outcome_writer) = os.pipe(), os.pipe()
        os.unlink(self._marker.name)
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            self.pid = os.fork()
        if self.pid == 0:
            inherited = [file.fileno() for other in siblings for file in (other._tasks, other._outcomes)]
            for descriptor in (task_writer, outcome_reader, *inherited):
                os.close(descriptor)
            _serve(perform, listen(open(task_reader, "rb")), open(outcome_writer, "wb"), self._position, {})  # noqa: SIM115
        os.close(task_reader)
        os.close(outcome_writer)
        self._tasks, self._outcomes = open(task_writer, "wb"), open(outcome_reader, "rb")  # noqa: SIM115

    @property
    def position(self) -> int | None:
        """Of the run that it is in, among its latest task's. None while it starts."""
        begun = int.from_bytes(self._position[:])
        return begun - 1 if begun else None

    def perform(self, task: Task) -> Outcome:
        self._position[:] = bytes(8)
        try:
            pickle.dump(task, self._tasks)
            self._tasks.flush()
            outcome: Outcome = pickle.load(self._outcomes)
        except EOFError, OSError, pickle.UnpicklingError:
            return Outcome(runs=self.position or 0, died=how_it_ended(self.stop()))
        if outcome.spent:
            self.stop()
        return outcome

    def stop(self) -> int:
        pid, self.pid = self.pid, 0
        if not pid:
            return 0
        code = self._kill(pid)
        self._marker.close()
        if self._process:  # a fork's is gone, and another build may have taken its name
            with suppress(OSError):
                os.unlink(self._marker.name)
        return code

    def _kill(self, pid: int) -> int:
        if self._process:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(0.01)
            self._process.kill()
            return self._process.wait()
        os.kill(pid, signal.SIGKILL)
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def runs_under_way(busy: dict[Worker, Task]) -> list[tuple[Task, int]]:
    positions = [(task, worker.position) for worker, task in busy.copy().items()]
    return [(task, position) for task, position in positions if position is not None]


def _serve(
    perform: Perform, tasks: queue.SimpleQueue[Task], outcomes: IO[bytes], position: mmap.mmap, imported: Stamps
) -> NoReturn:
    def starting(run: int) -> None:
        position[:] = (run + 1).to_bytes(8)

    try:
        while True:
            outcome = perform(tasks.get(), starting)
            outcome.imported = imported
            pickle.dump(outcome, outcomes)
            outcomes.flush()
    except BrokenPipeError:
        pass
    except BaseException:
        traceback.print_exc()
    os._exit(1)


def main() -> None:
    pipe, outcomes = open(take_stdin(), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    os.dup2(2, 1)  # what steps print must not end up among the outcomes
    briefing, marker = pickle.load(pipe)
    with open(marker, "r+b") as file:
        position = mmap.mmap(file.fileno(), 8)
    tasks = listen(pipe)
    catalog = Catalog()
    runner = Runner(briefing, catalog)
    if not runner.graph.steps:
        print(*catalog.mistakes, sep="\n", file=sys.stderr)
    imported = {input: was for input, was in runner.at_import.inputs.items() if input.kind == "file"}
    _serve(runner.perform, tasks, outcomes, position, imported)
