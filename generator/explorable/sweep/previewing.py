"""The other side of standby.py: imports libraries, then answers the questions of one preview."""

import gc
import importlib.util
import os
import pickle
import socket
import sys
import warnings
from contextlib import suppress
from functools import cache
from types import ModuleType
from typing import IO, NoReturn

from explorable.cache.observer import WriteRefused
from explorable.errors import SiteError
from explorable.load.libraries import is_library
from explorable.load.module_names import Import
from explorable.sweep.local import can_fork
from explorable.sweep.preview import Previewer
from explorable.sweep.processes import end_session, environment, listen, take_stdin
from explorable.sweep.questions import Commission, Unavailable


def main() -> None:
    gc.set_threshold(100_000)
    questions, answers = open(take_stdin(), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    os.dup2(2, 1)
    variables = environment()  # before any library adds to them
    imports, descriptors = pickle.load(questions)
    _import_libraries(imports)
    gc.freeze()
    forks = can_fork()
    _send(forks, answers)
    if forks:
        _answer(*_fork_on_order(socket.socket(fileno=descriptors[0])), variables)
    _answer(questions, answers, variables)


def _import_libraries(imports: list[Import]) -> None:
    """Only installed ones: nothing here would notice an edit to any other."""
    for name, member in imports:
        with suppress(Exception):
            spec = importlib.util.find_spec(name.partition(".")[0])
            if spec and spec.origin and is_library(spec.origin):
                __import__(name, fromlist=[member] if member else [])
    if altair := sys.modules.get("altair"):
        _prepare_altair(altair)


def _prepare_altair(altair: ModuleType) -> None:
    """For each channel that is given as text, it indexes all its classes afresh, which is a third of a chart's time."""
    importlib.import_module("explorable.model.marks")
    schemas = altair.utils.schemapi
    index = cache(schemas._FromDict)
    schemas._FromDict = lambda classes: index(tuple(classes))
    altair.Chart().mark_point().encode(x="x:Q").to_dict()  # the first chart takes longer


def _fork_on_order(orders: socket.socket) -> tuple[IO[bytes], IO[bytes]]:
    """Returns in each copy. One is waited for only once an order names it, so its pid is its own until it is killed."""
    copies: set[int] = set()
    while (order := socket.recv_fds(orders, 2**16, 2))[1]:
        killed, descriptors = pickle.loads(order[0]), order[1]
        for pid in killed:
            copies.remove(pid)
            os.waitpid(pid, 0)
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            copy = os.fork()
        if copy == 0:
            os.setsid()
            orders.close()
            for descriptor in descriptors:
                os.set_inheritable(descriptor, False)
            return open(descriptors[0], "rb"), open(descriptors[1], "wb")
        copies.add(copy)
        for descriptor in descriptors:
            os.close(descriptor)
    for pid in copies:
        end_session(pid)
    os._exit(0)


def _answer(pipe: IO[bytes], answers: IO[bytes], variables: dict[str, str]) -> NoReturn:
    _send(os.getpid(), answers)
    questions = listen(pipe)
    commission: Commission = questions.get()
    previewer: Previewer | None = None
    method, arguments = "", ()  # the commission is answered once the author's code has run
    while True:
        try:
            if previewer is None:
                present = commission.request.present()
                present.environment = variables
                previewer = commission.previewer() or Previewer(commission, present)
            answer = getattr(previewer, method)(*arguments) if method else None
        except SiteError as error:
            answer = error
        except Exception, WriteRefused:
            answer = Unavailable()
        _send((answer, previewer.written if previewer else set()), answers)
        method, arguments = questions.get()


def _send(answer: object, answers: IO[bytes]) -> None:
    pickle.dump(answer, answers)
    answers.flush()
