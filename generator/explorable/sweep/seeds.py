"""Makes random state independent of the order in which runs happen."""

import copy
import random
import sys
import zlib
from collections.abc import Iterable
from typing import Any

import numpy as np

_generators: list[tuple[Any, Any]] = []


def seed_from(name: str) -> None:
    """From the name alone, so that noise is not redrawn when an unrelated slider moves."""
    seed = zlib.crc32(name.encode())
    random.seed(seed)
    np.random.seed(seed)
    for generator, state in _generators:
        if isinstance(generator, np.random.Generator):
            generator.bit_generator.state = state
        elif isinstance(generator, np.random.RandomState):
            generator.set_state(state)
        else:
            generator.setstate(state)


def remember_generators(modules: Iterable[str]) -> None:
    """A generator in a module's variable starts each run as it was after the import."""
    for name in modules:
        for value in list(getattr(sys.modules.get(name), "__dict__", {}).values()):
            if isinstance(value, np.random.Generator):
                _generators.append((value, copy.deepcopy(value.bit_generator.state)))
            elif isinstance(value, np.random.RandomState):
                _generators.append((value, value.get_state(legacy=False)))
            elif type(value) is random.Random:
                _generators.append((value, value.getstate()))
