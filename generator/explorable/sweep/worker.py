"""A process that performs tasks, and the handle that its parent holds."""

import mmap
import os
import pickle
import queue
import signal
import subprocess
import sys
import tempfile
import threading
import traceback
import warnings
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, NoReturn

from explorable.cache.inputs import Inputs
from explorable.cache.observer import Observer
from explorable.catalog import Catalog
from explorable.load.graph import Graph, load_graph
from explorable.load.modules import local_sources
from explorable.sweep.processes import how_it_ended, start_python, take_stdin
from explorable.sweep.seeds import remember_generators
from explorable.sweep.tasks import Outcome, Task, perform


@dataclass
class Briefing:
    """What a new process needs in order to load the site that is its working directory."""

    modules: list[str]
    max_settings: int
    outputs: list[str]

    def load(self, known: Inputs, catalog: Catalog) -> tuple[Graph, Observer]:
        observer = Observer(known, self.outputs)
        with observer.watching():
            graph = load_graph([Path.cwd() / module for module in self.modules], self.max_settings, catalog)
        remember_generators(local_sources)
        return graph, observer


class Worker:
    def __init__(self) -> None:
        # The worker notes here which run it is in, so that a crash can be pinned on a setting.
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

    def fork(self, graph: Graph, observer: Observer, siblings: list["Worker"]) -> None:
        """Much quicker than a spawn, since the libraries are already imported."""
        (task_reader, task_writer), (outcome_reader, outcome_writer) = os.pipe(), os.pipe()
        os.unlink(self._marker.name)
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            self.pid = os.fork()
        if self.pid == 0:
            inherited = [file.fileno() for other in siblings for file in (other._tasks, other._outcomes)]
            for descriptor in (task_writer, outcome_reader, *inherited):
                os.close(descriptor)
            _serve(graph, observer, _listen(open(task_reader, "rb")), open(outcome_writer, "wb"), self._position)  # noqa: SIM115
        os.close(task_reader)
        os.close(outcome_writer)
        self._tasks, self._outcomes = open(task_writer, "wb"), open(outcome_reader, "rb")  # noqa: SIM115

    def perform(self, task: Task) -> Outcome:
        self._position[:] = bytes(8)
        try:
            pickle.dump(task, self._tasks)
            self._tasks.flush()
            outcome: Outcome = pickle.load(self._outcomes)
        except (EOFError, OSError, pickle.UnpicklingError):
            position = int.from_bytes(self._position[:])
            return Outcome(runs=position, died=how_it_ended(self.stop()))
        return outcome

    def stop(self) -> int:
        pid, self.pid = self.pid, 0
        if not pid:
            return 0
        self._marker.close()
        with suppress(OSError):
            os.unlink(self._marker.name)
        if self._process:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(0.01)
            self._process.kill()
            return self._process.wait()
        os.kill(pid, signal.SIGKILL)
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def _listen(pipe: IO[bytes]) -> "queue.SimpleQueue[Task]":
    """Read tasks on a thread, which ends the process as soon as the parent is gone."""
    tasks: queue.SimpleQueue[Task] = queue.SimpleQueue()

    def read() -> None:
        try:
            while True:
                tasks.put(pickle.load(pipe))
        finally:
            os._exit(0)

    threading.Thread(target=read, daemon=True).start()
    return tasks


def _serve(
    graph: Graph, observer: Observer, tasks: "queue.SimpleQueue[Task]", outcomes: IO[bytes], position: mmap.mmap
) -> NoReturn:
    def starting(run: int) -> None:
        position[:] = run.to_bytes(8)

    try:
        while True:
            task = tasks.get()
            with observer.watching(in_run=True):
                outcome = perform(graph.steps[task.step], task, starting)
            outcome.seen = observer.take()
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
    tasks = _listen(pipe)
    catalog = Catalog()
    graph, observer = briefing.load(Inputs(), catalog)
    if not graph.steps:
        print(*catalog.mistakes, sep="\n", file=sys.stderr)
    observer.take()  # the parent saw the same imports, and earlier
    with open(marker, "r+b") as file:
        _serve(graph, observer, tasks, outcomes, mmap.mmap(file.fileno(), 8))
