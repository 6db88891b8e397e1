"""The author's functions, classes, modules and values as a graph. Each is hashed once, whoever reaches it."""

import copyreg
import dataclasses
import dis
import functools
import hashlib
import io
import os
import pickle
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import Field, dataclass, field
from enum import Enum
from types import FunctionType, GeneratorType, MappingProxyType, ModuleType, SimpleNamespace
from typing import Any

from explorable.cache.bytecode import code_digest, nested_code
from explorable.digests import digest
from explorable.frames.scalars import PRIMITIVES
from explorable.load.modules import import_if_local, is_local_module, local_sources
from explorable.model.controls import Control
from explorable.model.figures import Figure
from explorable.model.steps import Step

UNBOUND = dataclasses.MISSING
MEMO = type(functools.cache(len))
CLASS_BOOKKEEPING = {"__dict__", "__weakref__", "__firstlineno__", "_abc_impl", "__slotnames__", "__annotate_func__"}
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
class Thing:
    value: Any
    digest: str = ""  # of itself alone, with blanks for what it leads to
    label: str = ""  # only the author's functions and classes have one
    is_data: bool = False
    size: int = 0  # of its pickle
    leads_to: list[Any] = field(default_factory=list)
    variables: list[Variable] = field(default_factory=list)
    modules: set[str] = field(default_factory=set)  # the library modules that it uses
    names: set[str] = field(default_factory=set)  # the attributes that its code uses, and builtins as "eval()"
    texts: set[str] = field(default_factory=set)  # any of which may be a path
    generators: list[Any] = field(default_factory=list)  # of random numbers
    sealed: bool = False  # it holds something that cannot be looked into, such as a connection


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
        if id(value) not in self._known:
            thing = self._known[id(value)] = Thing(value)
            self._describe(thing, value)
            thing.leads_to += [variable.get() for variable in thing.variables]
        return self._known[id(value)]

    def _describe(self, thing: Thing, value: Any) -> None:
        if not _is_code(value):
            thing.is_data = type(value) not in PRIMITIVES
            thing.digest = pickled_digest(value, thing)
            return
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


def _is_code(value: Any) -> bool:
    """Whether it is a node of the graph even inside another value."""
    if isinstance(value, FunctionType):
        return value.__globals__.get("__name__") in local_sources
    if isinstance(value, type | MEMO):
        return value.__module__ in local_sources
    return isinstance(value, Step | Control | Figure) or is_local_module(value)


def _is_made_up(owner: type, name: str) -> bool:
    """A dataclass without a docstring gets its signature as one, with addresses in it."""
    return name == "__doc__" and str(owner.__doc__).startswith(f"{owner.__name__}(")


def _describe_function(thing: Thing, function: FunctionType) -> None:
    thing.label = name = function.__qualname__
    thing.digest = digest(code_digest(function.__code__), name)
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    thing.variables = [Variable(f"{free} (in {name})", cell, "cell_contents") for free, cell in cells]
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
            elif one.opname in ("LOAD_GLOBAL", "LOAD_NAME", "STORE_GLOBAL", "DELETE_GLOBAL"):
                if one.argval not in function.__globals__:
                    thing.names.add(f"{one.argval}()")
                if owner is None:
                    thing.leads_to.append(function.__globals__.get(one.argval))
                else:
                    thing.variables.append(_global_used(owner, one.argval, instructions[position + 1 : position + 5]))
            elif one.opcode in dis.hasname:
                thing.names.add(one.argval)
            elif one.opcode in dis.hasconst:
                thing.texts |= {part for part in _flat(one.argval) if isinstance(part, str)}
    thing.variables = list(dict.fromkeys(thing.variables))


def _instructions(code: Any) -> list[dis.Instruction]:
    return [one for one in dis.get_instructions(code) if one.opname != "EXTENDED_ARG"]


def _global_used(module: ModuleType, name: str, following: list[dis.Instruction]) -> Variable:
    """`helpers.size` reaches that attribute, and not the rest of the module."""
    for one in following:
        value = vars(module).get(name)
        if not (one.opname in ("LOAD_ATTR", "LOAD_METHOD") and is_local_module(value) and one.argval in vars(value)):
            break
        module, name = vars(module)[name], one.argval
    return Variable(f"{module.__name__}.{name}", module, name)


def _flat(value: Any) -> Iterator[Any]:
    """A value, or the first members of a small collection. A large one is data, not a list of paths."""
    if type(value) in (tuple, list, set, frozenset, dict) and len(value) <= 1000:
        for member in value.values() if isinstance(value, dict) else value:
            yield from member if type(member) in (tuple, list) and len(member) <= 1000 else [member]
    else:
        yield value


def pickled_digest(value: Any, thing: Thing) -> str:
    """Notes in `thing` what it meets on the way."""
    hasher = hashlib.sha256()

    def write(data: Any) -> None:
        hasher.update(data.raw() if isinstance(data, pickle.PickleBuffer) else data)  # raw() takes Fortran order too
        thing.size += memoryview(data).nbytes

    pickler = _Pickler(SimpleNamespace(write=write), protocol=5)
    pickler.thing = thing
    thing.texts |= {part for part in _flat(value) if isinstance(part, str)}
    try:
        pickler.dump(value)
    except Exception:
        thing.sealed = True
        return "sealed"
    return hasher.hexdigest()[:32]


class _Pickler(pickle.Pickler):
    thing: Thing

    def reducer_override(self, value: Any) -> Any:
        if _is_code(value):
            self.thing.leads_to.append(value)
            return str, ()
        self._note(value)
        if (stand_in := _stand_in(value)) is not None:
            return list, (), None, iter(stand_in)
        if isinstance(value, type) or type(value) in copyreg.dispatch_table:
            return NotImplemented
        try:
            reduced = value.__reduce_ex__(5)
        except Exception:
            self.thing.sealed = True
            return list, (), None, iter([type(value).__name__, _position(value)])
        return (str, (reduced,)) if isinstance(reduced, str) else reduced

    def _note(self, value: Any) -> None:
        named = isinstance(value, type | FunctionType | type(len))
        module = value.__name__ if isinstance(value, ModuleType) else (value if named else type(value)).__module__
        if isinstance(module, str) and module not in local_sources:
            self.thing.modules.add(module)
            self.thing.names.add(getattr(value, "__name__", "") if named else "")
        if isinstance(value, os.PathLike) and not isinstance(value, type):
            self.thing.texts.add(os.fsdecode(value))
        if is_generator(value):
            self.thing.generators.append(value)


def _position(value: Any) -> int | None:
    """How far an open file has been read."""
    with suppress(Exception):
        return os.lseek(value.fileno(), 0, os.SEEK_CUR) if isinstance(value, io.IOBase) else None
    return None


def is_generator(value: Any) -> bool:
    kinds = {f"{kind.__module__}.{kind.__name__}" for kind in type.mro(type(value))}
    known = {"random.Random", "numpy.random.mtrand.RandomState", "numpy.random.bit_generator.BitGenerator"}
    return not known.isdisjoint(kinds) and "random.SystemRandom" not in kinds


def _held_by(function: FunctionType) -> list[Any]:
    """What a library's function closes over, if it was made for the author: a wrapper, or a factory's product."""
    if hasattr(function, "registry"):  # functools.singledispatch
        return [dict(function.registry)]
    if function.__module__ not in local_sources and "<" not in function.__qualname__:
        return []
    cells = [Variable("", cell, "cell_contents").get() for cell in function.__closure__ or ()]
    return [code_digest(function.__code__), *cells, function.__defaults__]


def _stand_in(value: Any) -> tuple[Any, ...] | None:
    """What to hash in place of something that pickle would refuse, or would store by name alone."""
    if isinstance(value, FunctionType):
        return ("function", value.__module__, value.__qualname__, *_held_by(value))
    if isinstance(value, ModuleType):
        return ("module", value.__name__)
    if isinstance(value, Enum) and _is_code(type(value)):
        return (type(value), value.name, value.value)
    if isinstance(value, Field):
        return (value.name, repr(value.type), value.default, value.default_factory, value.metadata, value.compare)
    if isinstance(value, property):
        return (value.fget, value.fset)
    if isinstance(value, staticmethod | classmethod):
        return (type(value).__name__, value.__func__)
    if isinstance(value, functools.cached_property):
        return ("cached", value.func)
    if isinstance(value, MappingProxyType):
        return (dict(value),)
    if isinstance(value, GeneratorType) and value.gi_frame:
        return (code_digest(value.gi_code), value.gi_frame.f_lasti, dict(value.gi_frame.f_locals))
    if isinstance(value, io.TextIOBase) and value in (sys.stdout, sys.stderr):
        return ("terminal",)
    if isinstance(value, io.TextIOWrapper | io.BufferedWriter) and not (value.closed or value.readable()):
        return ("log", value.name)
    if value is os.environ:
        return ("environment",)  # the observer sees what is read from it
    if type(value).__name__ in ("lock", "RLock", "_tuplegetter", "member_descriptor"):
        return (type(value).__name__,)
    return None
