"""Starts each run of a step from the state that its modules had once they were imported.

Variables are bound again and generators rewound before every run, which costs little. A value that a step changes in
place is found by its digest, after a batch of runs. That batch is then thrown away with its worker, and from there on
each run gets a deep copy of the value.
"""

import copy
import decimal
import os
import pickle
from collections.abc import Collection
from typing import Any

import numpy as np

from explorable.cache.things import UNBOUND, Thing, Things, Variable, pickled_digest
from explorable.errors import SiteError
from explorable.sweep.memos import Memos
from explorable.sweep.seeds import rewinder


class ModuleState:
    """The part that one step can reach. Make it while that is still as it was, and enter it for each run."""

    def __init__(self, reach: list[Thing], things: Things, memos: Memos) -> None:
        self._held = {variable: variable.get() for thing in reach for variable in thing.variables}
        self._data = {variable: thing for variable, value in self._held.items() if (thing := things.of(value)).is_data}
        self._memos = [memos.by_cache[thing.value] for thing in reach if _is_watched(thing.value, memos)]
        self._generators = list({id(one): one for thing in reach for one in thing.generators}.values())
        self._rewinders = [rewinder(generator) for generator in self._generators]
        self._surroundings = _surroundings()
        self._copied: list[Variable] = []
        self._changing: Collection[str] = ()
        self.rebound: set[str] = set()

    def expect(self, changing: Collection[str]) -> None:
        """Name what steps are known to change in place."""
        self._changing = changing
        self._copied = [variable for variable in self._data if variable.label in changing]

    def __enter__(self) -> None:
        for variable, value in zip(self._copied, self._copies(), strict=True):
            _bind(variable, value)
        for memo in self._memos:
            if memo.label in self._changing:
                memo.clear()

    def __exit__(self, *_: object) -> None:
        for variable, value in self._held.items():
            if variable.get() is not value:
                self.rebound.add(variable.label)
                _bind(variable, value)
        for rewind in self._rewinders:
            rewind()
        if _surroundings() != self._surroundings:
            _restore(*self._surroundings)

    def changed(self) -> set[str]:
        data = {thing for variable, thing in self._data.items() if variable not in self._copied}
        changed = {thing for thing in data if pickled_digest(thing.value, Thing(thing.value)) != thing.digest}
        labels = {variable.label for variable, thing in self._data.items() if thing in changed}
        return labels | {memo.label for memo in self._memos if memo.label not in self._changing and memo.has_changed()}

    def generators_now(self) -> bytes:
        return pickle.dumps(self._generators)

    def _copies(self) -> list[Any]:
        """Made together, so that two variables that share an object still do."""
        copies: list[Any] = []
        shared: dict[int, Any] = {}
        for variable in self._copied:
            try:
                copies.append(copy.deepcopy(self._held[variable], shared))
            except Exception:
                cause = f"it changes {variable.label}, which cannot be copied, so each run would start from another's"
                raise SiteError(cause, "Make it inside the step.") from None
        return copies


def _is_watched(value: Any, memos: Memos) -> bool:
    return type(value).__name__ == "_lru_cache_wrapper" and value in memos.by_cache


def _bind(variable: Variable, value: Any) -> None:
    if value is UNBOUND:
        delattr(variable.owner, variable.attribute)
    else:
        setattr(variable.owner, variable.attribute, value)


def _surroundings() -> tuple[str, dict[Any, Any], tuple[int, str], Any]:
    """What the process keeps for all code. `_data` is read so as not to count as a use of the environment."""
    context = decimal.getcontext()
    return os.getcwd(), dict(os.environ._data), (context.prec, context.rounding), np.geterr()  # type: ignore[attr-defined]


def _restore(folder: str, variables: dict[Any, Any], precision: tuple[int, str], on_errors: Any) -> None:
    os.chdir(folder)
    now = os.environ._data  # type: ignore[attr-defined]
    for name, _ in now.items() ^ variables.items():
        if name in variables:
            os.environ[os.fsdecode(name)] = os.fsdecode(variables[name])
        else:
            del os.environ[os.fsdecode(name)]
    decimal.getcontext().prec, decimal.getcontext().rounding = precision
    np.seterr(**on_errors)
