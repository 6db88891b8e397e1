"""The part of a notebook's state that a figure's functions can reach, and so can change."""

import copy
from contextlib import suppress
from typing import Any

from explorable.cache.fingerprint import DYNAMIC
from explorable.cache.readers import is_known_library
from explorable.cache.things import Thing, Things, Variable
from explorable.load.graph import Graph
from explorable.model.steps import AnyStep
from explorable.notebooks.calls import Call
from explorable.notebooks.capture import figures_shown
from explorable.sweep.memos import Memos
from explorable.sweep.state import Originals, RunState


class Guard:
    """Knows all that a figure's functions can reach."""

    def __init__(self, graph: Graph, calls: dict[AnyStep, Call], memos: Memos) -> None:
        self.graph, self._memos = graph, memos
        self.things = Things(lambda value: False)
        self._reaches = {step: self._reach(step, calls.get(step)) for step in graph.steps.values()}
        self.originals = Originals(self._reaches.values(), self.things)
        reached = [thing for reach in self._reaches.values() for thing in reach]
        self.sees_all = not any(thing.sealed or thing.names & DYNAMIC for thing in reached)
        # Another may keep state of its own that shows, as python-control numbers its systems.
        self.knows_its_libraries = all(is_known_library(module) for thing in reached for module in thing.modules)

    def _reach(self, step: AnyStep, call: Call | None) -> list[Thing]:
        if call is None:  # one of our own figures
            return self.things.reach(one.function for one in step.lineage)
        call.figures = _figures_in(self.things.reach([call.function, call.arguments, call.options]))
        names = ("function", "arguments", "options", "figures")
        variables = [Variable(f"the {name} of {step.name}", call, name) for name in names]
        return [Thing(variables=variables), *self.things.reach(variable.get() for variable in variables)]

    def state(self, step: AnyStep) -> RunState:
        return RunState(self._reaches[step], self.originals, self._memos)

    def digest(self, step: AnyStep) -> str:
        """Of the values that it reaches, which may come from the clock or the network."""
        return self.things.digest(*(thing.value for thing in self._reaches[step] if _is_steady(thing)))


def _figures_in(things: list[Thing]) -> list[Any]:
    """Those of the plots shown so far that these values lead to, as a line leads to its figure."""
    copied: dict[int, Any] = {}
    for thing in things:
        if "matplotlib.figure" in thing.modules:
            with suppress(Exception):
                copy.deepcopy(thing.value, copied)
    return [figure for figure in figures_shown if id(figure) in copied]


def _is_steady(thing: Thing) -> bool:
    """A pickled figure or widget holds addresses and ids that differ from run to run."""
    has_ids = any(module.startswith(("matplotlib.", "ipywidgets.")) for module in thing.modules)
    return not (thing.leads_to or thing.sealed or has_ids)
