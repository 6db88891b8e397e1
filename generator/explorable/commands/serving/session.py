"""One process that computes previews, from a save until the next. It takes the most urgent question first."""

import itertools
import queue
import shutil
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from enum import IntEnum
from pathlib import Path
from typing import Any

from explorable.errors import SiteError
from explorable.frames.catalog import Catalog
from explorable.sweep.questions import Commission, Glimpse, Spellings, Unavailable
from explorable.sweep.standby import Line

Connect = Callable[[Callable[[], bool]], Line]
LEAST_PATIENCE = 1.5  # the seconds for which a frame may go on once the author has moved away from it


class Urgency(IntEnum):
    FIRST = 0
    MOVED_TO = 1
    IN_VIEW = 2
    ON_THE_PAGE = 3


@dataclass(eq=False)
class _Question:
    method: str  # the previewer's
    arguments: tuple[Any, ...]
    answer: Future[Any] = field(default_factory=Future)
    started: float = 0
    is_wanted: bool = True


class Session:
    def __init__(self, commission: Commission, connect: Connect, edition: int) -> None:
        self.modules, self.edition = commission.modules, edition
        self.written: dict[str, int] = {}  # the files that its steps wrote, with a time by which they had
        self.is_closed = False
        self._commission = replace(commission, scratch=Path(tempfile.mkdtemp(dir=commission.scratch)))
        self._connect = connect
        self._line: Line | None = None
        self._current: _Question | None = None
        self._patience = LEAST_PATIENCE
        self._queue: queue.PriorityQueue[tuple[Urgency, int, _Question | None]] = queue.PriorityQueue()
        self._count = itertools.count()
        self._lock = threading.Lock()
        self._glimpses: dict[tuple[str, Spellings], _Question] = {}
        self.definitions: Future[tuple[Catalog, set[str]]] = self._ask(Urgency.FIRST, _Question("definitions", ()))
        threading.Thread(target=self._work, daemon=True).start()

    @property
    def is_busy(self) -> bool:
        return self._current is not None

    def glimpse(self, id: str, spellings: Spellings, urgency: Urgency) -> Future[Glimpse]:
        return self._ask(urgency, self._glimpses.setdefault((id, spellings), _Question("glimpse", (id, spellings))))

    def chunk(self, id: str, position: int, number: int) -> Future[bytes]:
        """Another frame of the same step is no longer wanted. If it is still running, it may never end."""
        current = self._current
        if current and current.method == "chunk" and current.arguments[:2] == (id, position):
            current.is_wanted = current.arguments[2] == number
            if current.is_wanted:
                return current.answer
            timer = threading.Timer(current.started + self._patience - time.monotonic(), self._give_up, [current])
            timer.daemon = True
            timer.start()
        return self._ask(Urgency.MOVED_TO, _Question("chunk", (id, position, number)))

    def _give_up(self, question: _Question) -> None:
        with self._lock:
            if self._current is question and not question.is_wanted and self._line:
                self._line.close()

    def _ask(self, urgency: Urgency, question: _Question) -> Future[Any]:
        with self._lock:
            if not self.is_closed:
                self._queue.put((urgency, next(self._count), question))
                return question.answer
            closed: Future[Any] = Future()
            closed.set_exception(Unavailable())
            return closed

    def close(self) -> None:
        with self._lock:
            self._queue.put((Urgency.ON_THE_PAGE, next(self._count), None))
            self.is_closed = True
        if self._line:
            self._line.close()

    def _work(self) -> None:
        while question := self._queue.get()[2]:
            if not question.answer.done():  # it may have been asked again, more urgently
                question.started, self._current = time.monotonic(), question
                try:
                    question.answer.set_result(self._answer(question))
                except (SiteError, Unavailable) as error:
                    question.answer.set_exception(error)
                with self._lock:
                    self._current = None
        if self._line:
            self._line.close()
        shutil.rmtree(self._commission.scratch, ignore_errors=True)

    def _answer(self, question: _Question) -> Any:
        if not self.is_closed and (self._line is None or self._line.is_closed):
            self._line = self._connect(lambda: not self.is_closed)
            connected = time.monotonic()
            self._send(self._commission)
            self._patience = max(LEAST_PATIENCE, time.monotonic() - connected)  # what starting again would cost
        return self._send((question.method, question.arguments))

    def _send(self, message: object) -> Any:
        if self.is_closed or self._line is None:
            raise Unavailable
        answer, written = self._line.ask(message)
        self.written |= dict.fromkeys(written, time.time_ns())
        if isinstance(answer, Exception):
            raise answer
        return answer
