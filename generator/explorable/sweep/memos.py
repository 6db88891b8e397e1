"""Keeps an eye on the author's `functools.cache` functions, whose results outlive a run.

That is harmless as long as nothing changes those results, and making them had no effect that a later run would miss.
"""

import functools
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from explorable.cache.observer import Observer
from explorable.cache.pickling import contents_of
from explorable.frames.scalars import PRIMITIVES
from explorable.load.modules import local_sources
from explorable.load.seeds import state_of_chance


@dataclass
class Memo:
    label: str
    results: deque[tuple[Any, str]]  # those that could be changed, each with its digest
    cache: Any = None
    drew: bool = False  # random numbers, which the run that asked first then did not get

    def clear(self) -> None:
        self.cache.cache_clear()
        self.results.clear()
        self.drew = False

    def has_changed(self) -> bool:
        return self.drew or any(contents_of(result).digest != before for result, before in self.results)


class Memos:
    def __init__(self, observer: Observer) -> None:
        self.by_cache: dict[Any, Memo] = {}
        self.hold_inputs = False  # a result came from a file, which a step that is handed it is not seen to read
        self.generators_now: Callable[[], object] = lambda: None
        self._observer = observer
        self._depth = 0
        self._make_cache = functools._lru_cache_wrapper
        functools._lru_cache_wrapper = self._watched_cache  # type: ignore[assignment, misc]

    def clear(self) -> None:
        for memo in self.by_cache.values():
            memo.clear()
        self.hold_inputs = False

    def _watched_cache(self, function: Any, size: int | None, *options: Any) -> Any:
        if getattr(function, "__module__", None) not in local_sources:
            return self._make_cache(function, size, *options)  # type: ignore[call-arg]
        memo = Memo(f"what {getattr(function, '__qualname__', 'a cached function')}() returns", deque(maxlen=size))

        def on_a_miss(*arguments: Any, **named: Any) -> Any:
            before = None if self._depth else self._effects()
            self._depth += 1
            try:
                result = function(*arguments, **named)
            finally:
                self._depth -= 1
            if before:
                chance, heard = self._effects()
                memo.drew |= chance != before[0]
                self.hold_inputs |= heard != before[1]
            if type(result) not in PRIMITIVES:
                memo.results.append((result, contents_of(result).digest))
            return result

        memo.cache = self._make_cache(on_a_miss, size, *options)  # type: ignore[call-arg]
        self.by_cache[memo.cache] = memo
        return memo.cache

    def _effects(self) -> tuple[object, int]:
        return (state_of_chance(), self.generators_now()), self._observer.heard
