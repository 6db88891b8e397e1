"""`ex.interact`: controls, a step and a figure in one, in the shorthand of ipywidgets."""

import functools
import inspect
from annotationlib import Format
from collections.abc import Callable
from contextlib import suppress
from types import FunctionType
from typing import Any

from explorable.errors import SiteError, suggest
from explorable.frames.catalog import DEFAULT_TOLERANCE
from explorable.model import scope
from explorable.model.controls import Control
from explorable.model.figures import Figure
from explorable.model.host import current_host
from explorable.model.knobs import Knob, thin, what_was_thinned
from explorable.model.scope import require_text
from explorable.model.shorthand import EMPTY, Argument, Fixed, read_shorthand
from explorable.model.steps import AnyStep, Step

OPTIONS = ("alt", "name", "max_frames")
NAMELESS = "output"  # the name of the step if the function has none


class Interaction(Figure):
    """Calling it calls the plain function."""

    function: Callable[..., Any]

    @property
    def __call__(self) -> Callable[..., Any]:
        return self.function  # so that a traceback has no frame of ours

    def __repr__(self) -> str:
        return f"<ex.interact {self.name or 'figure'}>"


def fixed(value: Any) -> Fixed:
    """An argument of `ex.interact` that the function gets as it is, with no control."""
    return Fixed(value)


def interact(function: Callable[..., Any] | None = None, /, **given: Any) -> Any:
    """Make a figure of what a function draws, prints or returns, with a control for each argument.

    `(min, max, step)` gives a slider, a list or dict a choice, and a bool a switch. An argument that is not given is
    read from its default. `alt`, `name` and `max_frames` are options, unless the function has such arguments.
    """
    if function is None:
        return lambda function: interact(function, **given)
    if isinstance(function, Step | Interaction):
        function = function.function
    parameters = _parameters(function)
    options = {name: given.pop(name) for name in OPTIONS if name in given and name not in parameters}
    name, alt = options.get("name", _name_of(function)), options.get("alt", "")
    budget = options.get("max_frames", scope.max_frames)
    require_text("ex.interact", name=name, alt=alt)
    if name and not name.isidentifier():
        raise SiteError(f"a figure's name must be a Python identifier, not {name!r}")
    if type(budget) is not int or budget < 1:
        raise SiteError(f"max_frames must be a whole number above 0, not {budget!r}")
    step = _step(function, parameters, given, budget)
    step.__name__ = name or NAMELESS
    controls = [source for source in step.arguments.values() if isinstance(source, Control)]
    figure = Interaction([step], [], alt, (), controls, DEFAULT_TOLERANCE, name)
    figure.function = function
    current_host().announce(figure)
    return figure


def _name_of(function: Callable[..., Any]) -> str:
    """Empty for a lambda, whose figure is named after its variable."""
    name = getattr(function.func if isinstance(function, functools.partial) else function, "__name__", "")
    return name if name.isidentifier() else ""


def _parameters(function: Any) -> dict[str, inspect.Parameter]:
    try:
        return dict(inspect.signature(function, annotation_format=Format.FORWARDREF).parameters)
    except TypeError, ValueError:
        hint = "Name each argument: @ex.interact(a=(0, 1, 0.1))."
        raise SiteError(f"ex.interact takes a Python function, not {function!r}", hint) from None


def _step(
    function: Callable[..., Any], parameters: dict[str, inspect.Parameter], given: dict[str, Any], budget: int
) -> AnyStep:
    # A step looks into its function's code, which a method or a partial does not have.
    written: Callable[..., Any] = function if inspect.isfunction(inspect.unwrap(function)) else lambda: None
    step: AnyStep = Step(written, None)
    step.shows_everything = True
    _refuse_loop_variables(step)
    arguments = _read_arguments(parameters, given, step)
    held = {name: one.value for name, one in arguments.items() if isinstance(one, Fixed)}
    step.function = _closed_over(function, held, step.home)
    step.notes += [one.note for one in arguments.values() if isinstance(one, Fixed) and one.note]

    knobs = {one: name for name, one in arguments.items() if isinstance(one, Knob)}
    knobs |= {Knob("choice", "", range(control.count), (0,)): "" for control in _own_controls(arguments)}
    stops = thin(list(knobs), budget)
    if thinned := what_was_thinned(knobs, stops, budget):
        step.notes.append(thinned)
    step.arguments = {
        name: one.control(stops[one]) if isinstance(one, Knob) else one
        for name, one in arguments.items()
        if not isinstance(one, Fixed)
    }
    return step


def _closed_over(function: Callable[..., Any], fixed_arguments: dict[str, Any], home: dict[str, Any]) -> FunctionType:
    """A function of the author's module, so that a build watches what it holds, and undoes a run's changes to that."""

    def run(**values: Any) -> Any:
        return function(**fixed_arguments, **values)

    closure = FunctionType(run.__code__, home, closure=run.__closure__)
    closure.__qualname__ = getattr(function, "__qualname__", NAMELESS)
    return closure


def _own_controls(arguments: dict[str, Argument]) -> set[Control]:
    """Those that the author made. Like menus, they are kept whole, and leave less room for the sliders."""
    controls = {one for one in arguments.values() if isinstance(one, Control)}
    for feeder in (one for one in arguments.values() if isinstance(one, Step)):
        with suppress(SiteError):  # it is reported when the figure is loaded
            controls.update(feeder.controls)
    return controls


def _refuse_loop_variables(step: AnyStep) -> None:
    """A step finds the one that its loop made last by its variable, which here holds a figure or nothing."""
    for earlier in scope.recorded or ():
        if isinstance(earlier, Step) and earlier._code is step._code and earlier._frame is step._frame:
            for name in sorted(name for name, was in earlier._reads.items() if was is not step._reads.get(name)):
                cause = f"each figure that is made of this function would see the last value of '{name}'"
                raise SiteError(cause, f"Add the argument {name}, and pass {name}=ex.fixed({name}).")


def _read_arguments(
    parameters: dict[str, inspect.Parameter], given: dict[str, Any], step: AnyStep
) -> dict[str, Argument]:
    named = {name: one for name, one in parameters.items() if one.kind not in (one.VAR_KEYWORD, one.VAR_POSITIONAL)}
    if not any(one.kind is one.VAR_KEYWORD for one in parameters.values()):
        for name in sorted(given.keys() - named.keys()):
            raise SiteError(f"the function has no argument '{name}'", suggest(name, [*named, *OPTIONS]))
    in_reach = {name: found for name, found in step.in_reach().items() if isinstance(found, Control | Step)}
    arguments = {}
    for name in dict.fromkeys([*named, *given]):
        default, annotation = (named[name].default, named[name].annotation) if name in named else (EMPTY, EMPTY)
        shorthand = given.get(name, in_reach.get(name, EMPTY) if default is EMPTY else default)
        arguments[name] = read_shorthand(name, shorthand, default, annotation)
    return arguments
