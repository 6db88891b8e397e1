"""What a sweep asks of a worker, and how the worker does it."""

import pickle
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any

import cloudpickle

from explorable.cache.inputs import Seen, Stamps
from explorable.cache.log import DamagedLog, Span
from explorable.errors import Mistake
from explorable.frames.encode import encode_facts, encode_record, encode_singles
from explorable.frames.settings import Setting, describe
from explorable.load.modules import explain, imported_modules
from explorable.model.steps import AnyStep
from explorable.outputs.capture import Capture, running_shell
from explorable.sweep.evaluate import evaluate, run_step
lazy from explorable.outputs.shell import start_shell

# A worker hands back what it has after this long or this much, so that little is lost and memory stays flat.
LONGEST_TASK = 0.5
LARGEST_OUTPUT = 8 * 2**20
Blob = bytes | Span
AroundRun = Callable[[int], AbstractContextManager[object]]  # takes the run's position in its task


@dataclass
class Task:
    step: str
    forms: list[str]  # "frames", or one of ENCODERS
    settings: list[Setting]
    inputs: list[list[int]]  # for each run and input step, an index into `blobs`
    blobs: list[Blob]
    longest: float = LONGEST_TASK
    changing: frozenset[str] = frozenset()  # the variables that steps are known to change in place


@dataclass
class Outcome:
    runs: int = 0  # the first this many of the task's were done
    results: dict[str, list[bytes]] = field(default_factory=dict)  # by form, in order
    seconds: float = 0
    mistakes: list[Mistake] = field(default_factory=list)  # of the run after those
    seen: Seen = field(default_factory=Seen)
    imported: Stamps = field(default_factory=dict)  # the files that a spawned worker read as it imported the site
    changed: set[str] = field(default_factory=set)  # variables changed in place, so that no run counts
    spent: bool = False  # the worker cannot undo that
    rebound: set[str] = field(default_factory=set)  # variables that runs assigned to
    overhead: float = 0  # the seconds that it took to look for changes
    damaged: str = ""
    died: str = ""  # how, if the worker did; `runs` then counts those before the fatal one, whose results are lost


def _encode_value(result: Any) -> bytes:
    """Empty for what cannot be pickled, such as an open connection: each run that needs it then makes its own."""
    try:
        return bytes(cloudpickle.dumps(result))
    except TypeError, pickle.PicklingError, AttributeError, ValueError:
        return b""


ENCODERS: dict[str, Callable[[Any], bytes]] = {
    "values": _encode_value,
    "facts": encode_facts,
    "singles": encode_singles,
}


@cache
def _prepare_display() -> None:
    if running_shell() is None and any(module.partition(".")[0] == "IPython" for module in imported_modules()):
        start_shell()


def perform(step: AnyStep, task: Task, around_run: AroundRun = lambda position: nullcontext()) -> Outcome:
    outcome = Outcome(results={form: [] for form in task.forms})
    feeders = list(dict.fromkeys(step.inputs.values()))
    started, size = time.perf_counter(), 0

    @lru_cache(maxsize=len(feeders))
    def stored(index: int) -> bytes:
        blob = task.blobs[index]
        return blob if isinstance(blob, bytes) else blob.read()

    def fetch(feeder: AnyStep) -> Any:
        # Every run unpickles its own copy, so a step may change its arguments.
        data = stored(task.inputs[outcome.runs][feeders.index(feeder)])
        return pickle.loads(data) if data else evaluate(feeder, task.settings[outcome.runs])

    def encode(form: str, result: Any, capture: Capture) -> bytes:
        return (
            encode_record(capture.frame(result, step.name, step.shows_everything))
            if form == "frames"
            else ENCODERS[form](result)
        )

    _prepare_display()
    echo = "frames" not in task.forms or step.returns_something
    for setting in task.settings:
        encoded, current = [], setting
        try:
            with around_run(outcome.runs), Capture(echo) as capture:
                for current, result in run_step(step, setting, fetch):
                    encoded += [(form, encode(form, result, capture)) for form in task.forms]
                    current = setting
        except DamagedLog as error:
            outcome.damaged = str(error)
            break
        except (Exception, SystemExit) as error:
            where = describe([control.spec for control in step.controls], current)
            outcome.mistakes = explain(error, step.place, f"the step '{step.name}' failed at {where}: ")
            break
        for form, data in encoded:
            outcome.results[form].append(data)
            size += len(data)
        outcome.runs += 1
        if size > LARGEST_OUTPUT or time.perf_counter() - started > task.longest:
            break
    outcome.seconds = time.perf_counter() - started
    return outcome
