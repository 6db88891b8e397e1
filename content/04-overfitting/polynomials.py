"""Least-squares polynomials, and a simulated curve to try them on, where the truth is known."""

import numpy as np
from numpy.polynomial import Chebyshev
from numpy.typing import NDArray

Floats = NDArray[np.float64]

DEGREES = range(16)
NOISE = 0.3
ACROSS = np.linspace(0, 10, 81)


def fit_polynomial(x: Floats, y: Floats, degree: int) -> Chebyshev:
    """The polynomial of this degree with the least squared error.

    Raw powers of a year, such as 2024¹⁴ and 2024¹⁵, rise so nearly in step that a computer cannot tell their weights
    apart. Chebyshev polynomials add up to exactly the same curves, and look nothing like one another.
    """
    return Chebyshev.fit(x, y, degree)


def rmse(model: Chebyshev, x: Floats, y: Floats) -> float:
    return float(np.sqrt(np.mean((y - model(x)) ** 2)))


def truth(x: Floats) -> Floats:
    return 2 + np.sin(0.8 * x)


def measure(count: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Noisy measurements of the truth, one from each of `count` equal stretches of x."""
    x = 10 * (np.arange(count) + rng.uniform(size=count)) / count
    return x, truth(x) + rng.normal(0, NOISE, count)


def drawable(values: Floats, low: float, high: float, digits: int) -> Floats:
    """Rounded to what can be seen, and cut off far outside a chart that shows `low` to `high`."""
    margin = 10 * (high - low)
    near: Floats = np.clip(values, low - margin, high + margin)
    return near.round(digits)
