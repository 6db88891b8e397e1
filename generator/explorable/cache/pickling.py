"""Hashes a value by pickling it, and notes on the way what it holds."""

import copyreg
import functools
import hashlib
import io
import os
import pickle
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import Field, dataclass, field
from enum import Enum
from types import FunctionType, GeneratorType, MappingProxyType, ModuleType, SimpleNamespace
from typing import Any, TypeAliasType

from explorable.cache.bytecode import code_digest
from explorable.load.modules import is_local_module, local_sources
from explorable.load.seeds import GLOBAL_GENERATORS
from explorable.model.controls import Control
from explorable.model.figures import Figure
from explorable.model.steps import Step

COLLECTIONS = (tuple, list, set, frozenset, dict, frozendict)
MEMO = type(functools.cache(len))


@dataclass(eq=False)
class Contents:
    digest: str = ""  # with blanks for what it leads to
    size: int = 0  # of its pickle
    leads_to: list[Any] = field(default_factory=list)
    modules: set[str] = field(default_factory=set)  # the library modules that it uses
    names: set[str] = field(default_factory=set)  # the attributes that its code uses, and builtins as "eval()"
    texts: set[str] = field(default_factory=set)  # any of which may be a path
    generators: list[Any] = field(default_factory=list)  # of random numbers
    sealed: bool = False  # it holds something that cannot be looked into, such as a connection


def is_code(value: Any) -> bool:
    """Whether it is a node of the graph even inside another value."""
    if isinstance(value, FunctionType):
        return value.__globals__.get("__name__") in local_sources
    if isinstance(value, type | MEMO):
        return value.__module__ in local_sources
    return isinstance(value, Step | Control | Figure) or is_local_module(value)


def texts_in(value: Any) -> set[str]:
    """Two levels deep, in small collections. A large one is data, not a list of paths."""
    members = [value]
    for _ in range(2):
        small = [one for one in members if type(one) in COLLECTIONS and len(one) <= 1000]
        members += [member for one in small for member in (one.values() if isinstance(one, Mapping) else one)]
    return {member for member in members if isinstance(member, str)}


def contents_of(value: Any) -> Contents:
    contents = Contents(texts=texts_in(value))
    hasher = hashlib.sha256()

    def write(data: Any) -> None:
        hasher.update(data.raw() if isinstance(data, pickle.PickleBuffer) else data)  # raw() takes Fortran order too
        contents.size += memoryview(data).nbytes

    pickler = _Pickler(SimpleNamespace(write=write), protocol=5)
    pickler.contents = contents
    try:
        pickler.dump(value)
        contents.digest = hasher.hexdigest()[:32]
    except Exception:
        contents.sealed = True
    return contents


class _Pickler(pickle.Pickler):
    contents: Contents

    def reducer_override(self, value: Any) -> Any:
        if is_code(value):
            self.contents.leads_to.append(value)
            return str, ()
        if any(value is generator for generator in GLOBAL_GENERATORS):  # those are seeded for each run
            return str, ("global generator",)
        self._note(value)
        if (stand_in := _stand_in(value)) is not None:
            return list, (), None, iter(stand_in)
        if isinstance(value, type) or type(value) in copyreg.dispatch_table:
            return NotImplemented
        try:
            reduced = value.__reduce_ex__(5)
        except Exception:
            self.contents.sealed = True
            return list, (), None, iter([type(value).__name__, _position(value)])
        return (str, (reduced,)) if isinstance(reduced, str) else reduced

    def _note(self, value: Any) -> None:
        named = isinstance(value, type | FunctionType | type(len))
        module = value.__name__ if isinstance(value, ModuleType) else (value if named else type(value)).__module__
        if isinstance(module, str) and module not in local_sources:
            self.contents.modules.add(module)
            name = getattr(value, "__name__", "") if named else ""
            self.contents.names.add("" if name == "__annotate__" else name)  # a class has one without asking for it
        if isinstance(value, os.PathLike) and not isinstance(value, type):
            self.contents.texts.add(os.fsdecode(value))
        if _is_generator(value):
            self.contents.generators.append(value)


def _position(value: Any) -> int | None:
    """How far an open file has been read."""
    with suppress(Exception):
        return os.lseek(value.fileno(), 0, os.SEEK_CUR) if isinstance(value, io.IOBase) else None
    return None


def _is_generator(value: Any) -> bool:
    kinds = {f"{kind.__module__}.{kind.__name__}" for kind in type.mro(type(value))}
    known = {"random.Random", "numpy.random.mtrand.RandomState", "numpy.random.bit_generator.BitGenerator"}
    return not known.isdisjoint(kinds) and "random.SystemRandom" not in kinds


def _held_by(function: FunctionType) -> list[Any]:
    """What a library's function closes over, if it was made for the author: a wrapper, or a factory's product."""
    if hasattr(function, "registry"):  # functools.singledispatch
        return [dict(function.registry)]
    if function.__module__ not in local_sources and "<" not in function.__qualname__:
        return []
    cells = [cell.cell_contents for cell in function.__closure__ or () if _is_filled(cell)]
    return [code_digest(function.__code__), *cells, function.__defaults__]


def _is_filled(cell: Any) -> bool:
    with suppress(ValueError):
        return cell.cell_contents is not cell
    return False


def _stand_in(value: Any) -> tuple[Any, ...] | None:
    """What to hash in place of something that pickle would refuse, or would store by name alone."""
    if isinstance(value, FunctionType):
        return ("function", value.__module__, value.__qualname__, *_held_by(value))
    if isinstance(value, ModuleType):
        return ("module", value.__name__)
    if isinstance(value, Enum) and is_code(type(value)):
        return (type(value), value.name, value.value)
    if isinstance(value, Field):
        return (value.name, repr(value.type), value.default, value.default_factory, value.metadata, value.compare)
    if isinstance(value, TypeAliasType) and is_code(value.evaluate_value):
        return ("alias", value.__name__, value.evaluate_value)
    if isinstance(value, type) and value.__module__ == "typing":
        return ("typing", value.__name__)  # the base of a TypedDict goes by the name of a function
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
    if type(value).__name__ == "CallbackRegistry" and type(value).__module__ == "matplotlib.cbook":
        return ("callbacks",)  # it counts up each time that it is pickled, so every plot would seem to change
    if type(value).__name__ in ("lock", "RLock", "_tuplegetter", "member_descriptor"):
        return (type(value).__name__,)
    return None
