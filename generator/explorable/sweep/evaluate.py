"""One run of one step."""

import copy
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

import orjson

from explorable.errors import SiteError
from explorable.frames.decode import decode_field
from explorable.frames.encode import encode_record
from explorable.frames.scalars import PRIMITIVES
from explorable.frames.settings import ABSENT, Setting
from explorable.load.seeds import seed_from
from explorable.model.controls import Control
from explorable.model.steps import AnyStep
from explorable.outputs.capture import Capture


def run_step(step: AnyStep, setting: Setting, fetch: Callable[[AnyStep], Any]) -> Iterator[tuple[Setting, Any]]:
    """Each result with its setting: one, or one for each value of `over`. Use each before taking the next."""
    offered = (step.over.spec.offered(setting) or [ABSENT]) if step.over else []
    arguments = {}
    for name, source in step.arguments.items():
        if source is step.over:
            arguments[name] = [_own_copy(source, index) for index in offered]
        else:
            arguments[name] = _own_copy(source, setting[source.id]) if isinstance(source, Control) else fetch(source)
    seed_from(step.__name__)
    result = step.function(**arguments)
    if step.over is None:
        yield setting, result
        return
    if not isinstance(result, Iterable) or isinstance(result, Mapping | str):
        raise SiteError(f"it must yield one result for each value of '{step.over.name}', but returned one value")
    count = 0
    for count, item in enumerate(result, 1):
        if count > len(offered):
            raise SiteError(f"it yielded more results than the {len(offered)} values of '{step.over.name}'")
        yield {**setting, step.over.id: offered[count - 1]}, item
    if count < len(offered):
        raise SiteError(f"it yielded {count} results for the {len(offered)} values of '{step.over.name}'")


def _own_copy(control: Control, index: int) -> Any:
    value = None if index == ABSENT else control.values[index]
    return value if type(value) in PRIMITIVES or type(value) is object else copy.deepcopy(value)


def evaluate(step: AnyStep, setting: Setting, as_frame: bool = False) -> Any:
    """A step's result, computed from scratch with all that feeds it."""
    with Capture(echo=not as_frame or step.returns_something) as capture:
        for own, result in run_step(step, setting, lambda feeder: evaluate(feeder, setting)):
            if step.over is None or own[step.over.id] == setting[step.over.id]:
                return capture.frame(result, step.name, step.shows_everything) if as_frame else result
            capture.skip(result)
    raise AssertionError("run_step yields every value on offer")


def compute_frame(steps: Sequence[AnyStep], setting: Setting) -> dict[str, Any]:
    """A frame as a build would store it and read it back."""
    lines = [line for step in steps for line in encode_record(evaluate(step, setting, as_frame=True)).splitlines()]
    return {name: decode_field(stored) for name, stored in orjson.loads(b"{%b}" % b",".join(lines)).items()}
