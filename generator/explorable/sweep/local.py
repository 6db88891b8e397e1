"""Executors on this machine."""

import os
import queue
import sys
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from explorable.load.graph import Graph
from explorable.sweep.runner import Briefing, Runner
from explorable.sweep.tasks import Outcome, Task, perform
from explorable.sweep.worker import Worker, runs_under_way

ALLOCATOR_THREAD = "jemalloc_bg_thd"  # importing pandas starts it, and jemalloc prepares itself for a fork


class LocalPool:
    def __init__(self, count: int, runner: Runner, briefing: Briefing) -> None:
        self.slots = 2 * count  # one task running and one waiting, so that no worker waits for the scheduler
        self._briefing = briefing
        self._workers: list[Worker] = []
        self._idle: queue.SimpleQueue[Worker] = queue.SimpleQueue()
        self._busy: dict[Worker, Task] = {}
        forking = can_fork()
        for _ in range(count):
            worker = Worker()
            if forking:
                worker.fork(runner.perform, self._workers)
            else:
                worker.spawn(os.getcwd(), briefing)
            self._workers.append(worker)
            self._idle.put(worker)
        self._threads = ThreadPoolExecutor(count)
        self._closed = False

    def submit(self, task: Task) -> Future[Outcome]:
        return self._threads.submit(self._perform, task)

    def _perform(self, task: Task) -> Outcome:
        worker = self._idle.get()
        try:
            if not worker.pid and not self._closed:  # it died, or was spent, in another task
                worker = Worker()
                worker.spawn(os.getcwd(), self._briefing)
                self._workers.append(worker)
            self._busy[worker] = task
            return worker.perform(task)
        finally:
            self._busy.pop(worker, None)
            self._idle.put(worker)

    def under_way(self) -> list[tuple[Task, int]]:
        return runs_under_way(self._busy)

    def close(self) -> None:
        self._closed = True
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.stop()


def can_fork() -> bool:
    """A fork copies locks but not the threads that hold them, so a library with threads running would hang in it."""
    if sys.platform != "linux" or os.environ.get("EXPLORABLE_START_METHOD") == "spawn":
        return False
    names = [task.read_text().strip() for task in Path("/proc/self/task").glob("*/comm")]
    ours = 1 + sum(thread.name == "parent watch" for thread in threading.enumerate())
    return len(names) - names.count(ALLOCATOR_THREAD) == ours


class Inline:
    """Runs tasks in this process, for a notebook."""

    slots = 1

    def __init__(self, graph: Graph) -> None:
        self._graph = graph

    def submit(self, task: Task) -> Future[Outcome]:
        future: Future[Outcome] = Future()
        future.set_result(perform(self._graph.steps[task.step], task))
        return future

    def under_way(self) -> list[tuple[Task, int]]:
        return []

    def close(self) -> None:
        pass
