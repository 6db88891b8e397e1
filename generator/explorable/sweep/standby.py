"""A process that has the site's libraries imported, and none of its modules, ready for the next preview.

Where it can fork, it stays and makes a copy of itself for each. Elsewhere it is used up, and another is started.
"""

import os
import pickle
import socket
import subprocess
import sys
import threading
from contextlib import suppress
from typing import IO, Any

from explorable.load.module_names import Import
from explorable.sweep.processes import end_session, start_python
from explorable.sweep.questions import Unavailable


def _receive(pipe: IO[bytes]) -> Any:
    try:
        return pickle.load(pipe)
    except EOFError, OSError, ValueError, pickle.UnpicklingError:
        raise Unavailable from None


class Line:
    """To one process that computes previews."""

    def __init__(self, questions: IO[bytes], answers: IO[bytes], process: subprocess.Popen[bytes] | None) -> None:
        self._questions, self._answers, self._process = questions, answers, process
        self._closing = threading.Lock()
        self.pid: int = _receive(answers)
        self.is_closed = False

    def ask(self, question: object) -> Any:
        try:
            pickle.dump(question, self._questions)
            self._questions.flush()
        except OSError, ValueError:
            raise Unavailable from None
        return _receive(self._answers)

    def close(self) -> None:
        with self._closing:
            if not self.is_closed:
                end_session(self.pid)
                self.is_closed = True
                for pipe in (self._questions, self._answers):
                    with suppress(OSError):
                        pipe.close()
                if self._process:
                    self._process.wait()


class Standby:
    def __init__(self, folder: str, imports: list[Import]) -> None:
        self.imports, self._folder = imports, folder
        self._start()

    def _start(self) -> None:
        self._forks: bool | None = None
        self._copies: list[Line] = []
        self._orders, theirs = socket.socketpair()
        with theirs:
            descriptors = [theirs.fileno()] if sys.platform == "linux" else []
            self._process = start_python(
                "explorable.sweep.previewing",
                self._folder,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,  # whatever the author's code prints, it prints again in the build
                pass_fds=descriptors,
                start_new_session=True,
            )
        assert self._process.stdin
        with suppress(OSError):
            pickle.dump((self.imports, descriptors), self._process.stdin)
            self._process.stdin.flush()

    def wait(self) -> None:
        """For the libraries."""
        assert self._process.stdout
        if self._forks is None:
            self._forks = _receive(self._process.stdout)

    def take(self) -> Line:
        self.wait()
        if self._forks:
            return self._fork()
        assert self._process.stdin and self._process.stdout
        line = Line(self._process.stdin, self._process.stdout, self._process)
        self._orders.close()
        self._start()
        return line

    def _fork(self) -> Line:
        (their_questions, questions), (answers, their_answers) = os.pipe(), os.pipe()
        pipes = open(questions, "wb"), open(answers, "rb")  # noqa: SIM115
        killed = [line for line in self._copies if line.is_closed]
        self._copies = [line for line in self._copies if line not in killed]
        order = pickle.dumps([line.pid for line in killed])
        try:
            socket.send_fds(self._orders, [order], [their_questions, their_answers])
        except OSError:
            raise Unavailable from None
        finally:
            os.close(their_questions)
            os.close(their_answers)
        self._copies.append(Line(*pipes, None))
        return self._copies[-1]

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def close(self) -> None:
        if self.is_alive:
            end_session(self._process.pid)
        self._orders.close()
        self._process.wait()
