"""Starts each run of a step from the state that its modules had once they were imported.

Variables are bound again and generators rewound after every run, which costs little. A value that a step changes in
place is found by its digest, after a batch of runs. That batch is then thrown away, and from there on each run gets a
deep copy of the value as it was.
"""

import copy
import decimal
import os
import pickle
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import numpy as np

from explorable.cache.pickling import MEMO, contents_of
from explorable.cache.things import UNBOUND, Thing, Things, Variable
from explorable.errors import SiteError
from explorable.load.seeds import GLOBAL_GENERATORS, rewinder
from explorable.sweep.memos import Memos

LARGEST_SPARE = 4 * 2**20  # a worker that changes a larger value is replaced, so that none is held twice for nothing


class Originals:
    """What the variables that steps reach held at first. Make it before any run."""

    def __init__(self, reaches: Iterable[list[Thing]], things: Things) -> None:
        self.held = {one: things.of(one.get()) for reach in reaches for thing in reach for one in thing.variables}
        self.changing: set[str] = set()  # the labels of those that steps are known to change in place
        self._spares: dict[Thing, Any] = {}
        shared = _never_copied()
        for thing in set(self.held.values()):
            with suppress(Exception):
                if thing.is_data and thing.size <= LARGEST_SPARE:
                    self._spares[thing] = copy.deepcopy(thing.value, shared)

    def changed(self, variables: Iterable[Variable]) -> list[Variable]:
        watched = [one for one in variables if self.held[one].is_data and one.label not in self.changing]
        things = {self.held[one] for one in watched}
        changed = {thing for thing in things if contents_of(thing.value).digest != thing.digest}
        return [one for one in watched if self.held[one] in changed]

    def has_spare(self, variable: Variable) -> bool:
        return self.held[variable] in self._spares

    def are_lost(self) -> bool:
        """Whether a value that has no spare has been changed in place."""
        unspared = [thing for thing in set(self.held.values()) if thing.is_data and thing not in self._spares]
        return any(contents_of(thing.value).digest != thing.digest for thing in unspared)

    def bind_copies(self, variables: list[Variable]) -> None:
        """Made together, so that two variables that share an object still do."""
        shared = _never_copied()
        for variable in variables:
            thing = self.held[variable]
            try:
                _bind(variable, copy.deepcopy(self._spares.get(thing, thing.value), shared))
            except Exception:
                cause = f"it changes {variable.label}, which cannot be copied, so each run would start from another's"
                raise SiteError(cause, "Make it inside the step.") from None


class RunState:
    """The part of the modules' state that one step can reach. Enter it for each run of a task."""

    def __init__(self, reach: list[Thing], originals: Originals, memos: Memos) -> None:
        self._originals = originals
        self._values = {one: originals.held[one].value for thing in reach for one in thing.variables}
        self._copied = [one for one in self._values if one.label in originals.changing and originals.held[one].is_data]
        caches = [thing.value for thing in reach if isinstance(thing.value, MEMO)]
        self._memos = [memos.by_cache[cache] for cache in caches if cache in memos.by_cache]
        self._generators = list({id(one): one for thing in reach for one in thing.generators}.values())
        self._rewinders = [rewinder(generator) for generator in self._generators]
        self._surroundings = _surroundings()
        self.rebound: set[str] = set()
        self.is_spent = False  # a value is changed, and there is no spare

    def __enter__(self) -> None:
        self._originals.bind_copies(self._copied)
        for memo in self._memos:
            if memo.label in self._originals.changing:
                memo.clear()

    def __exit__(self, *_: object) -> None:
        self.put_back()

    def put_back(self) -> None:
        for variable, value in self._values.items():
            if variable.get() is not value:
                self.rebound.add(variable.label)
                _bind(variable, value)
        for rewind in self._rewinders:
            rewind()
        if _surroundings() != self._surroundings:
            _restore(*self._surroundings)

    def find_changes(self) -> set[str]:
        """The labels of what the runs have changed in place, and nobody knew to copy."""
        originals = self._originals
        changed = originals.changed(self._values) and originals.changed(originals.held)  # others may share with it
        self.is_spent = not all(map(originals.has_spare, changed))
        memos = [memo for memo in self._memos if memo.label not in originals.changing and memo.has_changed()]
        return {variable.label for variable in changed} | {memo.label for memo in memos}

    def generators_now(self) -> bytes:
        return pickle.dumps(self._generators)


def _never_copied() -> dict[int, Any]:
    return {id(generator): generator for generator in GLOBAL_GENERATORS}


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
