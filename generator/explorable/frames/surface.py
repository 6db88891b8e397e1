"""A grid of numbers over a rectangle."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from explorable.errors import SiteError


class Surface:
    """Samples on a regular grid. Row 0 is at the lowest y; `x` and `y` are the first and last sample positions.

    `levels` stores the values as that many even steps, between `limits` if given and between their own extremes if not.
    """

    def __init__(
        self,
        values: ArrayLike,
        x: Sequence[float],
        y: Sequence[float],
        levels: int | None = None,
        limits: Sequence[float] | None = None,
    ) -> None:
        self.values: NDArray[np.float64] = np.array(values, dtype=np.float64)
        if self.values.ndim != 2 or min(self.values.shape) < 2:
            raise SiteError(f"a Surface needs a grid of at least 2 × 2 values, not shape {self.values.shape}")
        if levels is not None and not 2 <= levels < 2**16:
            raise SiteError(f"a Surface has between 2 and 65,535 levels, not {levels}")
        if limits is not None and levels is None:
            raise SiteError("a Surface with limits= needs levels= too")
        self.x, self.y = _interval("x", x), _interval("y", y)
        self.levels = levels
        self.limits = None if limits is None else _interval("limits", limits)

    def __getitem__(self, key: str) -> Any:
        """A surface in a frame also reads as `{x, y, values}`, the way that `explorable show` prints it."""
        return vars(self)[key]

    def __repr__(self) -> str:
        return f"Surface({self.values.shape[0]} × {self.values.shape[1]}, x={self.x}, y={self.y})"


def _interval(name: str, ends: Sequence[float]) -> tuple[float, float]:
    if len(ends) != 2 or not -np.inf < ends[0] < ends[1] < np.inf:
        raise SiteError(f"a Surface's {name}= must be (low, high), not {ends!r}")
    return float(ends[0]), float(ends[1])
