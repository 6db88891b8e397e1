"""The author's functions, classes, modules and values as a graph. Each is hashed once, whoever reaches it."""

import dataclasses
import dis
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from types import FunctionType, ModuleType
from typing import Any

from explorable.cache.bytecode import code_digest, nested_code
from explorable.cache.pickling import Contents, contents_of, is_code, texts_in
from explorable.digests import digest
from explorable.frames.scalars import PRIMITIVES
from explorable.load.modules import import_if_local, is_local_module
from explorable.model.controls import Control
from explorable.model.figures import Figure
from explorable.model.steps import Step

UNBOUND = dataclasses.MISSING
CLASS_BOOKKEEPING = {"__dict__", "__weakref__", "__firstlineno__", "_abc_impl", "__slotnames__"}
CLASS_BOOKKEEPING |= {"__annotations_cache__", "__classdictcell__"}  # `__annotate_func__` is what counts
USES_A_GLOBAL = {"LOAD_GLOBAL", "LOAD_NAME", "LOAD_FROM_DICT_OR_GLOBALS", "STORE_GLOBAL", "DELETE_GLOBAL"}
MODULE_BOOKKEEPING = {"__builtins__", "__loader__", "__spec__", "__warningregistry__", "__doc__", "__annotations__"}


@dataclass(frozen=True, eq=False)
class Variable:
    """A place that holds a value: a module's or a class's attribute, a closure's cell or a function's defaults."""

    label: str
    owner: Any
    attribute: str

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Variable) and other.owner is self.owner and other.attribute == self.attribute

    def __hash__(self) -> int:
        return hash((id(self.owner), self.attribute))

    def get(self) -> Any:
        if isinstance(self.owner, type | ModuleType):
            return vars(self.owner).get(self.attribute, UNBOUND)
        try:
            return getattr(self.owner, self.attribute)
        except ValueError:  # an empty cell
            return UNBOUND


@dataclass(eq=False)
class Thing(Contents):
    value: Any = None
    label: str = ""  # only the author's functions and classes have one
    is_data: bool = False  # it is no code, and might be changed in place
    variables: list[Variable] = field(default_factory=list)


class Things:
    def __init__(self, is_drawing: Callable[[Any], bool]) -> None:
        """`is_drawing` tells the values that no step uses, even if it takes a whole module."""
        self._is_drawing = is_drawing
        self._known: dict[int, Thing] = {}

    def reach(self, values: Iterable[Any]) -> list[Thing]:
        """These and all that they lead to, in an order that depends on nothing else."""
        queue = list(dict.fromkeys(map(self.of, values)))
        met = set(queue)
        for thing in queue:
            fresh = [one for one in dict.fromkeys(map(self.of, thing.leads_to)) if one not in met]
            met.update(fresh)
            queue += fresh
        return queue

    def digest(self, *values: Any) -> str:
        if len(values) == 1 and type(values[0]) in PRIMITIVES:
            return repr(values[0])
        # Whether two equal numbers or texts are one object is chance, so those go by their value.
        things = [thing for thing in self.reach(values) if type(thing.value) not in PRIMITIVES]
        numbers = {thing: str(number) for number, thing in enumerate(things)}

        def link(value: Any) -> str:
            return numbers.get(thing := self.of(value), thing.digest)

        return digest(*map(link, values), *(" ".join([one.digest, *map(link, one.leads_to)]) for one in things))

    def of(self, value: Any) -> Thing:
        if id(value) in self._known:
            return self._known[id(value)]
        if is_code(value):
            thing = self._describe_code(value)
        else:
            thing = Thing(value=value, is_data=type(value) not in PRIMITIVES, **vars(contents_of(value)))
        return self._known.setdefault(id(value), thing)

    def _describe_code(self, value: Any) -> Thing:
        thing = Thing(value=value)
        if isinstance(value, FunctionType):
            _describe_function(thing, value)
        elif isinstance(value, type):
            thing.label, thing.leads_to = value.__qualname__, [*value.__bases__, type(value)]
            names = [name for name in vars(value) if name not in CLASS_BOOKKEEPING and not _is_made_up(value, name)]
            thing.variables = [Variable(f"{value.__qualname__}.{name}", value, name) for name in names]
        elif isinstance(value, ModuleType):
            names = [name for name, held in vars(value).items() if not self._is_drawing(held)]
            names = [name for name in names if name not in MODULE_BOOKKEEPING]
            thing.variables = [Variable(f"{value.__name__}.{name}", value, name) for name in names]
        elif isinstance(value, Control):
            thing.leads_to = [value.values, value.options.get("default")]
        elif isinstance(value, Figure):
            steps = [step for listed in value.steps for step in listed.lineage]
            thing.leads_to = [*steps, *(control for step in steps for control in step.controls)]
        else:
            thing.leads_to = [value.function if isinstance(value, Step) else value.__wrapped__]
        labels = [variable.label for variable in thing.variables]
        thing.digest = digest(type(value).__name__, thing.digest, *labels)
        thing.leads_to += [variable.get() for variable in thing.variables]
        return thing


def _is_made_up(owner: type, name: str) -> bool:
    """A dataclass without a docstring gets its signature as one, with addresses in it."""
    return name == "__doc__" and str(owner.__doc__).startswith(f"{owner.__name__}(")


def _describe_function(thing: Thing, function: FunctionType) -> None:
    thing.label = name = function.__qualname__
    thing.digest = digest(code_digest(function.__code__), name)
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    own = [(free, cell) for free, cell in cells if free != "__classdict__"]  # the class has those variables itself
    thing.variables = [Variable(f"{free} (in {name})", cell, "cell_contents") for free, cell in own]
    for attribute, what in {"__defaults__": "defaults", "__kwdefaults__": "defaults", "__dict__": "attributes"}.items():
        if getattr(function, attribute) or attribute == "__dict__":
            thing.variables.append(Variable(f"the {what} of {name}", function, attribute))
    home = sys.modules.get(function.__globals__["__name__"])
    owner = home if getattr(home, "__dict__", None) is function.__globals__ else None
    for instructions in map(_instructions, nested_code(function.__code__)):
        for position, one in enumerate(instructions):
            if one.opname == "IMPORT_NAME":
                level, members = (before.argval for before in instructions[position - 2 : position])
                if (found := import_if_local(one.argval, level, members, function.__globals__)) is None:
                    thing.modules |= {one.argval, *(f"{one.argval}.{member}" for member in members or ())}
                else:
                    thing.variables += [
                        Variable(f"{found.__name__}.{member}", found, member) for member in members or ()
                    ]
                    thing.leads_to += [] if members else [found]
            elif one.opname in USES_A_GLOBAL:
                if one.argval not in function.__globals__:
                    thing.names.add(f"{one.argval}()")
                if owner is None:
                    thing.leads_to.append(function.__globals__.get(one.argval))
                else:
                    thing.variables.append(_global_used(owner, one.argval, instructions[position + 1 : position + 5]))
            elif one.opcode in dis.hasname:
                thing.names.add(one.argval)
            elif one.opcode in dis.hasconst:
                thing.texts |= texts_in(one.argval)
    thing.variables = list(dict.fromkeys(thing.variables))


def _instructions(code: Any) -> list[dis.Instruction]:
    return [one for one in dis.get_instructions(code) if one.opname != "EXTENDED_ARG"]


def _global_used(module: ModuleType, name: str, following: list[dis.Instruction]) -> Variable:
    """`helpers.size` reaches that attribute, and not the rest of the module."""
    for one in following:
        value = vars(module).get(name)
        if not (one.opname == "LOAD_ATTR" and is_local_module(value) and one.argval in vars(value)):
            break
        module, name = vars(module)[name], one.argval
    return Variable(f"{module.__name__}.{name}", module, name)
