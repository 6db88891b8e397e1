"""Starts the process in which the author's code runs. The command's own process never imports that code."""

import os
import pickle
import signal
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from explorable.cache.inputs import Present
from explorable.cache.site_files import SiteFiles
from explorable.config import Site
from explorable.errors import SiteError
from explorable.sweep.processes import environment, how_it_ended, start_python


@dataclass
class Watched:
    """What the last computation tells `serve`."""

    read: set[str]
    written: set[str]


@dataclass
class Request:
    site: Site
    cache: Path
    out: Path
    jobs: int | None = None
    dask: str | None = None
    only: set[str] | None = None  # figures and steps to restrict the sweep to
    singles: bool = False  # also find out which numbers are float32
    plan: bool = False  # report the cost and change nothing
    trial: bool = True  # for a plan: time one run of each step that has no earlier timing

    def present(self) -> Present:
        outputs = [str(path) for path in (self.out, self.cache, self.site.root / "dist")]
        return Present(SiteFiles(self.site.root, outputs), environment())

    @property
    def cores(self) -> int:
        usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return self.jobs or usable or 1


def ask(request: Request, meanwhile: Callable[[], object] = lambda: None) -> Any:
    with tempfile.TemporaryDirectory(prefix="explorable-") as folder:
        answer = Path(folder, "answer")
        # In a session of its own, so that one signal ends it with its workers and whatever they started.
        child = start_python("explorable.sweep.compute", str(request.site.root), stdout=2, start_new_session=True)
        assert child.stdin
        try:
            pickle.dump((request, answer), child.stdin)
            child.stdin.flush()
            meanwhile()
            code = child.wait()
        finally:
            with suppress(OSError):
                if sys.platform == "win32":
                    child.kill()
                else:
                    os.killpg(child.pid, signal.SIGKILL)
                child.stdin.close()
            child.wait()
        if code or not answer.exists():
            raise SiteError(f"the process that imports the site's modules died ({how_it_ended(code)})")
        result = pickle.loads(answer.read_bytes())
    if isinstance(result, Exception):
        raise result
    return result
