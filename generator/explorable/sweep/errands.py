"""A process that is started for one question. The author's code runs there, and never in the command's own."""

import gc
import os
import pickle
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from explorable.cache import store
from explorable.errors import SiteError
from explorable.sweep.processes import end_session, end_with_parent, how_it_ended, start_python, take_stdin
from explorable.sweep.progress import mend_terminal
from explorable.sweep.report import Report

Hear = Callable[[Report], None]  # called often; it may raise, which ends the process


class Died(Exception):
    """Its argument says how."""


def send(module: str, cwd: Path, question: object, meanwhile: Callable[[], object], hear: Hear | None) -> Any:
    """`module` has a `main` that calls `answer`."""
    with tempfile.TemporaryDirectory(prefix="explorable-") as name:
        folder = Path(name)
        (folder / "request").write_bytes(pickle.dumps(question))
        # In a session of its own, so that one signal ends it with its workers and whatever they started.
        child = start_python(module, str(cwd), stdout=2, start_new_session=True)
        assert child.stdin
        try:
            pickle.dump((folder, hear is not None), child.stdin)
            child.stdin.flush()
            meanwhile()
            if hear:
                _listen(child, folder / "report", hear)
            code = child.wait()
        finally:
            end_session(child.pid)
            with suppress(OSError):
                child.stdin.close()
            if child.wait():
                mend_terminal()
        if code or not (folder / "answer").exists():
            raise Died(how_it_ended(code))
        result = pickle.loads((folder / "answer").read_bytes())
    if isinstance(result, Exception):
        raise result
    return result


def _listen(child: subprocess.Popen[bytes], file: Path, hear: Hear) -> None:
    while True:
        has_ended = child.poll() is not None
        hear(store.load(file) or Report())
        if has_ended:
            return
        time.sleep(0.03)


def answer(work: Callable[[Any, Path | None], object]) -> NoReturn:
    """`work` takes the question, and the file to save reports in if anyone listens."""
    gc.set_threshold(100_000)  # collections while libraries import find nothing, and cost a tenth of the time
    descriptor = take_stdin()
    folder, reports = pickle.load(open(descriptor, "rb", closefd=False))  # noqa: SIM115
    end_with_parent(descriptor)
    result: object
    try:
        result = work(pickle.loads((folder / "request").read_bytes()), folder / "report" if reports else None)
    except (SiteError, OSError) as error:
        result = error
    (folder / "answer").write_bytes(pickle.dumps(result))
    os._exit(0)  # tearing down the author's libraries takes longer than many a sweep
