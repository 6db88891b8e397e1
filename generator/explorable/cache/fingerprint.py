"""A digest of all the code and constants that a step can reach, blind to comments, layout and charts."""

import ast
import dis
import functools
import hashlib
import importlib.util
import io
import os
import pickle
import sys
from collections.abc import Iterator
from contextlib import suppress
from enum import EnumType
from pathlib import PurePath
from types import FunctionType, MappingProxyType, ModuleType, SimpleNamespace
from typing import Any

from explorable.cache.bytecode import code_digest, nested_code
from explorable.digests import digest
from explorable.errors import shown_path
from explorable.frames.scalars import PRIMITIVES
from explorable.load.libraries import is_library
from explorable.load.modules import local_sources
from explorable.model.controls import Control
from explorable.model.figures import Figure
from explorable.model.steps import AnyStep, Step

# With these, code can reach anything by a name that it computes.
DYNAMIC = {"globals", "eval", "exec", "__import__", "import_module", "modules", "__globals__", "__subclasses__"}
CLASS_BOOKKEEPING = {"__dict__", "__weakref__", "__doc__", "__firstlineno__", "_abc_impl", "__slotnames__"}


class Reach:
    """Walks from a value through the author's functions, classes and modules. `parts` names what it met."""

    def __init__(self) -> None:
        self.parts: dict[str, str] = {}
        self._seen: dict[int, tuple[Any, str]] = {}

    def digest(self, value: Any) -> str:
        if type(value) in PRIMITIVES:
            return repr(value)
        if id(value) not in self._seen:
            self._seen[id(value)] = (value, f"cycle {len(self._seen)}")
            self._seen[id(value)] = (value, self._pickled(self._stand_in(value) or value))
        return self._seen[id(value)][1]

    def _pickled(self, value: Any) -> str:
        hasher = hashlib.sha256()
        pickler = _Pickler(SimpleNamespace(write=hasher.update), protocol=5)
        pickler.reach = self
        try:
            pickler.dump(value)
        except Exception:  # a connection, a lock or the like: any edit might have changed it
            return self._everything()
        return hasher.hexdigest()[:32]

    def _everything(self) -> str:
        trees = [f"{name} {ast.dump(source.tree)}" for name, source in sorted(local_sources.items())]
        return self.parts.setdefault("code that it may reach indirectly", digest(*trees))

    def _stand_in(self, value: Any) -> tuple[Any, ...] | None:
        """What to hash in place of something that pickle would refuse, or would store by name alone."""
        if isinstance(value, FunctionType):
            return self._function(value)
        if isinstance(value, type) and value.__module__ in local_sources:
            members = {name: member for name, member in vars(value).items() if name not in CLASS_BOOKKEEPING}
            members |= dict.fromkeys({"__dataclass_fields__", "_member_map_", "_value2member_map_"} & members.keys())
            if isinstance(value, EnumType):  # pickle would store a member by name and leave its value out
                members |= {name: member.value for name, member in value.__members__.items()}  # type: ignore[var-annotated]
            return ("class", value.__qualname__, value.__bases__, type(value), members)
        if isinstance(value, ModuleType):
            return ("module", value.__name__, _variables(value) if _is_local(value) else None)
        if isinstance(value, Step):
            return ("step", value.function)
        if isinstance(value, Control):
            return ("control", value.values, value.options.get("default"))
        if isinstance(value, Figure):
            steps = [step for listed in value.steps for step in listed.lineage]
            return ("figure", steps, [step.controls for step in steps])
        if isinstance(value, property):
            return ("property", value.fget, value.fset)
        if isinstance(value, staticmethod | classmethod):
            return (type(value).__name__, value.__func__)
        if isinstance(value, functools.cached_property):
            return ("cached property", value.func)
        if isinstance(value, MappingProxyType):
            return ("mapping", dict(value))
        if isinstance(value, PurePath):
            return ("path", value.is_absolute(), shown_path(str(value)))
        if isinstance(value, io.TextIOBase) and value in (sys.stdout, sys.stderr):
            return ("terminal",)
        if value is os.environ:
            return ("environment",)  # the variables that are named count as inputs
        if type(value).__name__ == "_lru_cache_wrapper":
            return ("memoised", value.__wrapped__)
        return None

    def _function(self, function: FunctionType) -> tuple[Any, ...] | None:
        cells = [_contents(cell) for cell in function.__closure__ or ()]
        if function.__globals__.get("__name__") not in local_sources:
            if registry := getattr(function, "registry", None):  # functools.singledispatch
                return ("dispatch", dict(registry))
            if getattr(function, "__module__", None) in local_sources:  # a library's wrapper around the author's code
                return ("wrapper", code_digest(function.__code__), cells, function.__defaults__)
            return (
                "library",
                function.__module__,
                function.__qualname__,
                cells if "<" in function.__qualname__ else (),
            )
        own = self.parts[f"the code of {function.__qualname__}"] = code_digest(function.__code__)
        reached = []
        for name, value in self._names_used(function):
            reached.append(self.digest(value))
            if not isinstance(value, FunctionType | ModuleType | Step):
                self.parts[name] = reached[-1]
        return ("function", own, reached, cells, function.__defaults__, function.__kwdefaults__, vars(function))

    def _names_used(self, function: FunctionType) -> Iterator[tuple[str, Any]]:
        for code in nested_code(function.__code__):
            if DYNAMIC.intersection(code.co_names):
                yield "code that it may reach indirectly", self._everything()
            instructions = [one for one in dis.get_instructions(code) if one.opname != "EXTENDED_ARG"]
            for position, one in enumerate(instructions):
                if one.opname == "IMPORT_NAME":
                    level, members = (before.argval for before in instructions[position - 2 : position])
                    yield one.argval, _import_local(one.argval, level, members, function.__globals__)
                elif one.opname in ("LOAD_GLOBAL", "LOAD_NAME") and one.argval in function.__globals__:
                    name, value = one.argval, function.__globals__[one.argval]
                    for following in instructions[position + 1 : position + 5]:  # module.attribute reaches only that
                        attribute = following.opname in ("LOAD_ATTR", "LOAD_METHOD")
                        if not (attribute and _is_local(value) and following.argval in vars(value)):
                            break
                        name, value = f"{name}.{following.argval}", vars(value)[following.argval]
                    if name != "__file__":
                        yield name, value


class _Pickler(pickle.Pickler):
    reach: Reach

    def reducer_override(self, value: Any) -> Any:
        special = (FunctionType, ModuleType, Step, Control, Figure)
        if isinstance(value, special) or (isinstance(value, type) and value.__module__ in local_sources):
            return str, (self.reach.digest(value),)
        stand_in = self.reach._stand_in(value)
        return NotImplemented if stand_in is None else (str, (self.reach._pickled(stand_in),))


def _contents(cell: Any) -> Any:
    with suppress(ValueError):
        return cell.cell_contents
    return None


def _is_local(value: Any) -> bool:
    if not isinstance(value, ModuleType):
        return False
    return value.__name__ in local_sources or any(name.startswith(f"{value.__name__}.") for name in local_sources)


def _variables(module: ModuleType) -> dict[str, Any]:
    return {
        name: value
        for name, value in vars(module).items()
        if not name.startswith("__") or name in ("__getattr__", "__version__")
        if not isinstance(value, Figure) and not type(value).__module__.startswith("altair.")
    }


def _import_local(name: str, level: int, members: tuple[str, ...] | None, variables: dict[str, Any]) -> Any:
    """What an import inside a function gives, if it is the author's own. Libraries are left for the run to import."""
    with suppress(Exception):
        spec = None if level else importlib.util.find_spec(name.partition(".")[0])
        places = [spec.origin or "", *(spec.submodule_search_locations or ())] if spec else []
        if level or any(os.path.isabs(place) and not is_library(place) for place in places):
            module = importlib.__import__(name, variables, None, members or (), level)
            return [getattr(module, member, None) for member in members] if members else module
    return None


def fingerprint(step: AnyStep, inputs: dict[AnyStep, str], settings: str) -> tuple[str, dict[str, str]]:
    """One digest, and named parts of it with which `plan` says what changed."""
    reach = Reach()
    whole = reach.digest(step.function)
    parts = reach.parts | {"a library's settings": settings}
    wiring = [(name, source.id if isinstance(source, Control) else "") for name, source in step.arguments.items()]
    parts["its arguments"] = digest(step.__name__, repr(wiring), step.over.id if step.over else "")
    parts |= {f"the step {feeder.name}": inputs[feeder] for feeder in step.inputs.values()}
    if step.over:
        parts[f"the values of {step.over.name}"] = Reach().digest((step.over.values, step.over.spec.offers))
    feeders = [inputs[feeder] for feeder in step.inputs.values()]
    return digest(whole, *feeders, *parts.values()), parts
