"""Starting Python processes that compute the same way everywhere, and that end with their parent."""

import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from typing import IO, Any

THREAD_POOLS = ("OMP_NUM", "OPENBLAS_NUM", "MKL_NUM", "VECLIB_MAXIMUM", "NUMEXPR_NUM", "POLARS_MAX", "RAYON_NUM")


def environment() -> dict[str, str]:
    """Set order depends on the hash seed, and the last digits of a sum on how many threads shared it."""
    fixed = {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", **{f"{pool}_THREADS": "1" for pool in THREAD_POOLS}}
    fixed |= {"MPLBACKEND": "module://explorable.outputs.backend", "MATPLOTLIBRC": os.devnull}  # not the user's own
    if paths := os.environ.get("PYTHONPATH"):
        fixed["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, paths.split(os.pathsep)))
    return os.environ | fixed


def start_python(module: str, folder: str, **options: Any) -> subprocess.Popen[bytes]:
    command = [sys.executable, "-P", "-u", "-c", f"from {module} import main; main()"]
    return subprocess.Popen(command, cwd=folder, env=environment(), stdin=subprocess.PIPE, **options)


def take_stdin() -> int:
    """Keep the parent's pipe from the author's code, which would otherwise read from it."""
    private = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    return private


def end_session(pid: int) -> None:
    """Kill a process that leads a session, with all that it started."""
    with suppress(OSError):
        if sys.platform == "win32":
            os.kill(pid, signal.SIGTERM)
        else:
            os.killpg(pid, signal.SIGKILL)


def end_with_parent(descriptor: int) -> None:
    """`descriptor` is a pipe to which the parent writes no more."""

    def watch() -> None:
        os.read(descriptor, 1)
        end_session(os.getpid())
        os._exit(1)

    threading.Thread(target=watch, name="parent watch", daemon=True).start()


def listen(pipe: IO[bytes]) -> queue.SimpleQueue[Any]:
    """Read a parent's messages on a thread, which ends the process as soon as the parent is gone."""
    messages: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def read() -> None:
        try:
            while True:
                messages.put(pickle.load(pipe))
        finally:
            os._exit(0)

    threading.Thread(target=read, name="parent watch", daemon=True).start()
    return messages


def how_it_ended(code: int) -> str:
    return f"killed by signal {-code}" if code < 0 else f"exit code {code}"
