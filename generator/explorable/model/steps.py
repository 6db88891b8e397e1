"""Steps: functions whose arguments name controls and other steps."""

import dis
import inspect
from annotationlib import Format
from collections.abc import Callable
from functools import cached_property
from itertools import pairwise
from types import CodeType
from typing import Any, overload

from explorable.errors import SiteError, suggest
from explorable.model import scope
from explorable.model.controls import Control
from explorable.model.scope import Definition


class Step[**P, R](Definition):
    """Calling a step calls the plain function, with the arguments that you give it."""

    def __init__(self, function: Callable[P, R], over: Control | None) -> None:
        super().__init__()
        if not inspect.isfunction(inspect.unwrap(function)):
            raise SiteError(f"@ex.step goes on a function, not on {function!r}", "For a control, write over=control.")
        self.function, self.over = function, over
        self.__name__, self.__doc__ = function.__name__, function.__doc__
        self._code = inspect.unwrap(function).__code__
        self.shows_everything = False  # what it prints and draws, as well as what it returns
        self.may_be_blank = False
        self.notes: list[str] = []  # for the build to pass on to the author
        self._reads: dict[str, Any] = {}
        if scope.recorded is not None:
            self._refuse_loop_variables()

    def _refuse_loop_variables(self) -> None:
        """Steps run after the loop that made them has ended, so they would all see its last values."""
        now = self._now()
        self._reads = {name: now[name] for name in _outer_names(self._code) if name in now}
        last = self._earlier.get(self.__name__)
        if isinstance(last, Step) and last._code is self._code and last._frame is self._frame:
            for name in sorted(name for name, was in last._reads.items() if was is not now.get(name)):
                cause = f"each step that this loop makes would see the last value of '{name}'"
                raise SiteError(cause, f"Add the argument {name}={name}, or make the step in a function.")

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        return self.function(*args, **kwargs)

    def __repr__(self) -> str:
        return f"<ex.step {self.__name__}>"

    @cached_property
    def arguments(self) -> dict[str, Control | AnyStep]:
        known = {name: found for name, found in self.in_reach().items() if isinstance(found, Control | Step)}
        arguments = {}
        signature = inspect.signature(self.function, annotation_format=Format.FORWARDREF)  # some may not be imported
        for name, parameter in signature.parameters.items():
            if name in known:
                arguments[name] = known[name]
            elif parameter.default is parameter.empty:
                cause = f"the argument '{name}' of the step '{self.__name__}' names no control or step"
                raise SiteError(cause, suggest(name, known), self.place)
        if self.over is not None and not any(found is self.over for found in arguments.values()):
            raise SiteError(f"over= must be a control that '{self.__name__}' takes as an argument", place=self.place)
        if self.over is None and inspect.isgeneratorfunction(self.function):
            raise SiteError(f"the step '{self.__name__}' yields, but has no over=", place=self.place)
        return arguments

    @cached_property
    def returns_something(self) -> bool:
        """If not, what it prints is meant for the page."""
        if self.shows_everything:
            return False
        for before, one in pairwise(dis.get_instructions(self._code)):
            gives_none = before.opname == "LOAD_COMMON_CONSTANT" and before.argval is None
            if one.opname in ("RETURN_VALUE", "YIELD_VALUE") and not gives_none:
                return True
        return False

    @property
    def inputs(self) -> dict[str, AnyStep]:
        return {name: found for name, found in self.arguments.items() if isinstance(found, Step)}

    @cached_property
    def lineage(self) -> list[AnyStep]:
        """This step and all that feed it, each after its own inputs."""
        done: dict[AnyStep, None] = {}

        def visit(step: AnyStep, path: list[AnyStep]) -> None:
            if step in path:
                cycle = path[path.index(step) :]
                start = cycle.index(min(cycle, key=lambda member: member.serial))
                names = " → ".join(member.__name__ for member in [*cycle[start:], *cycle[: start + 1]])
                raise SiteError(f"these steps depend on each other in a cycle: {names}", place=cycle[start].place)
            if step not in done:
                for feeder in step.inputs.values():
                    visit(feeder, [*path, step])
                done[step] = None

        visit(self, [])
        return list(done)

    @cached_property
    def controls(self) -> list[Control]:
        """Those that the result depends on, directly or through other steps."""
        named = [found for step in self.lineage for found in step.arguments.values() if isinstance(found, Control)]
        controls = with_parents(named)
        if self.over is not None:
            if any(self.over in feeder.controls for feeder in self.inputs.values()):
                cause = f"'{self.__name__}' runs once for all values of its over= control, but an input depends on it"
                raise SiteError(cause, "Remove over=, or compute that input inside this step.", self.place)
            if any(control.given is self.over for control in controls):
                cause = f"'{self.__name__}' cannot run over= a control that another of its controls depends on"
                raise SiteError(cause, place=self.place)
        return controls


AnyStep = Step[..., Any]


def _outer_names(code: CodeType) -> set[str]:
    names = {*code.co_freevars, *(one.argval for one in dis.get_instructions(code) if one.opname == "LOAD_GLOBAL")}
    inner = [_outer_names(constant) for constant in code.co_consts if isinstance(constant, CodeType)]
    return names.union(*inner) - {*code.co_cellvars}


def with_parents(controls: list[Control]) -> list[Control]:
    """These controls and those that they depend on, in the order of their definition."""
    found = set(controls)
    for control in controls:
        while control.given is not None:
            control = control.given
            found.add(control)
    return sorted(found, key=lambda control: control.serial)


@overload
def step[**P, R](function: Callable[P, R], /) -> Step[P, R]: ...
@overload
def step[**P, R](*, over: Control | None = None) -> Callable[[Callable[P, R]], Step[P, R]]: ...
def step(function: Callable[..., Any] | None = None, /, *, over: Control | None = None) -> Any:
    """Run a function once for each combination of the controls that it depends on.

    With `over=control`, it gets all of that control's values at once and yields a result for each.
    """
    return Step(function, over) if function is not None else lambda function: Step(function, over)
