"""A digest of all the code and constants that a step may use, blind to comments, layout and charts."""

import ast
import os
import secrets
import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from types import ModuleType
from typing import Any

from explorable.cache.outline import Name
from explorable.cache.readers import reads_unseen
from explorable.cache.statements import Statement, Statements
from explorable.cache.store import read_file
from explorable.cache.things import MODULE_BOOKKEEPING, Thing, Things
from explorable.digests import digest
from explorable.errors import SiteError
from explorable.load.graph import Graph
from explorable.load.libraries import generator_digest
from explorable.load.modules import is_local_module, local_sources
from explorable.model.controls import Control
from explorable.model.figures import Claim, Figure
from explorable.model.steps import AnyStep

# The parts that a stored result depends on.
COMPUTING = ("model", "frames", "outputs", "tex", "markup.py", "load", "sweep", "cache")
POOLS = ("joblib", "multiprocessing", "concurrent", "subprocess", "sklearn", "scipy", "networkx")
# With these, code can reach anything by a name that it computes,
DYNAMIC = {"globals()", "eval()", "exec()", "__import__()", "import_module", "modules", "__globals__", "__subclasses__"}
# and with these it can read the source itself, or what is only kept as text.
INTROSPECTION = {"__doc__", "getdoc", "help()", "render_doc", "getsource", "getsourcelines", "getcomments", "__code__"}
INTROSPECTION |= {"__annotations__", "__annotate__", "get_type_hints", "get_annotations", "signature", "getfullargspec"}
# With these it can read how a figure or a control is shown.
DRAWING = {"panels", "alt", "readouts", "theme", "tolerance", "listed_controls", "getattr()", "vars()", "__dict__"}
DRAWING |= {"spec", "options", "extras"}


@dataclass
class Fingerprint:
    digest: str
    parts: dict[str, str]  # named pieces of it, with which `plan` says what changed
    statements: list[Statement]  # those that count without being named


class Code:
    """The site's code as it is once imported, before any step has run."""

    def __init__(self, graph: Graph, served: Iterable[Name] = ()) -> None:
        claims = {id(claim.function) for claim in graph.claims}
        self.things = Things(lambda value: id(value) in claims or _is_drawing(value))
        self.things.reach(step.function for step in graph.steps.values())  # imports what only a function imports
        self.statements = Statements(graph.definitions, served)
        self.reach = cache(self._reach)
        for step in graph.steps.values():
            self.reach(step)

    def _reach(self, step: AnyStep) -> list[Thing]:
        """All that can run or be read in a run of the step: what feeds it may hand it functions and objects."""
        values = [control.values for control in step.controls]
        things = self.things.reach([*(one.function for one in step.lineage), *values])
        if any(thing.names & DYNAMIC for thing in things):
            return self.things.reach([*(thing.value for thing in things), *_local_modules()])
        return things

    def reads_unseen(self, step: AnyStep) -> bool:
        things = self.reach(step)
        return any(thing.sealed or reads_unseen(thing.modules, thing.names) for thing in things)

    def may_use_a_pool(self, step: AnyStep) -> bool:
        """Whether it could hand work to processes that an earlier step has started."""
        packages = {module.partition(".")[0] for thing in self.reach(step) for module in thing.modules}
        return self.reads_unseen(step) or not packages.isdisjoint(POOLS)

    def is_dynamic(self, step: AnyStep) -> bool:
        return any(thing.names & DYNAMIC for thing in self.reach(step))

    def depends_on_all(self, step: AnyStep) -> bool:
        """Whether its fingerprint covers modules that its own does not import."""
        return any(thing.sealed or thing.names & (DYNAMIC | INTROSPECTION) for thing in self.reach(step))

    def texts(self, step: AnyStep) -> set[str]:
        return {text for thing in self.reach(step) for text in thing.texts}

    def module_state(self, name: str) -> str:
        return self.things.digest(sys.modules.get(name))

    def fingerprint(self, step: AnyStep) -> Fingerprint:
        own = self.things.reach([step.function])
        parts = {f"the code of {thing.label}": thing.digest for thing in own if thing.label}
        for variable in (variable for thing in own for variable in thing.variables):
            if not (thing := self.things.of(variable.get())).label:
                parts[variable.label] = thing.digest
        wiring = [(name, source.id if isinstance(source, Control) else "") for name, source in step.arguments.items()]
        whole = {"its arguments": digest(step.id, step.__name__, repr(wiring), step.over.id if step.over else "")}
        if step.over:
            whole[f"the values of {step.over.name}"] = self.things.digest(step.over.values, step.over.spec.offers)
        unnamed, statements = self._unnamed(self.reach(step))
        whole |= unnamed
        return Fingerprint(digest(self.things.digest(step.function), *whole.values()), parts | whole, statements)

    def of_claims(self, claims: list[Claim]) -> str:
        """Empty if they might look at what a fingerprint is blind to."""
        functions = [claim.function for claim in claims]
        with suppress(Exception):  # it is for the claim to fail
            things = self.things.reach(functions)
            is_open = any(one.sealed or is_local_module(one.value) for one in things)
            if not is_open and not any(one.names & (DYNAMIC | INTROSPECTION | DRAWING) for one in things):
                return digest(self.things.digest(*functions), *self._unnamed(things)[0].values())
        return ""

    def _unnamed(self, things: list[Thing]) -> tuple[dict[str, str], list[Statement]]:
        """The parts that count for code that reaches these things, although it does not name them."""
        whole = self._indirect(things)
        homes = {getattr(thing.value, "__module__", "") for thing in things if thing.label}
        statements = self.statements.unnamed(homes)
        for one in statements:
            values = [value for value in one.values() if not _is_drawing(value) and not _is_whole_module(value)]
            name = f"a top-level statement in {one.module}"
            whole[name] = digest(whole.get(name, ""), ast.dump(one.node), self.things.digest(*values))
        if os.path.isfile("matplotlibrc"):  # it is read once, by whichever code first imports Matplotlib
            whole["matplotlibrc"] = digest(read_file("matplotlibrc"))
        whole["Python or explorable"] = digest(sys.version, os.getcwd(), generator_digest(*COMPUTING))
        return whole, statements

    def _indirect(self, things: list[Thing]) -> dict[str, str]:
        names = {name for thing in things for name in thing.names}
        sources = [local_sources[name] for name in sorted(local_sources)]
        parts = {}
        if names & INTROSPECTION:
            parts["the text of a module"] = digest(*(source.digest for source in sources))
        if names & DYNAMIC:
            parts["code that it may reach indirectly"] = self.things.digest(*_local_modules())
        if any(thing.sealed for thing in things):  # any statement might have set it up
            parts["code that made an object that it uses"] = digest(*(source.meaning for source in sources))
        return parts


def holdings(module: ModuleType | None, things: Things) -> str:
    """A digest of all that a module holds, with its charts. It equals no other if something cannot be looked into."""
    variables = getattr(module, "__dict__", {})
    held = {name: one for name, one in variables.items() if name not in MODULE_BOOKKEEPING and not is_local_module(one)}
    figures = [(one.panels, one.alt, one.readouts) for one in held.values() if isinstance(one, Figure)]
    values = [*held.values(), *figures]
    with suppress(SiteError):
        if not any(thing.sealed for thing in things.reach(values)):
            return digest(*held, things.digest(*values))
    return secrets.token_hex()


def _local_modules() -> list[Any]:
    return [sys.modules[name] for name in sorted(local_sources) if name in sys.modules]


def _is_drawing(value: Any) -> bool:
    """What `ex.interact` returns is a function too."""
    return (isinstance(value, Figure) and not callable(value)) or type(value).__module__.startswith("altair.")


def _is_whole_module(value: Any) -> bool:
    """A statement that has `helpers.name` in it uses that name, not all of helpers."""
    return isinstance(value, ModuleType)
