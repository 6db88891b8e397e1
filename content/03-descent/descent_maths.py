"""Gradient descent on the mean squared error of a constant or a line."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Rows = NDArray[np.intp] | slice

ALL_ROWS = slice(None)


def standardise(x: Array) -> Array:
    return (x - float(x.mean())) / float(x.std())


def descend_constant(y: Array, c: float, rate: float, steps: int) -> Array:
    path = [c]
    for _ in range(steps):
        gradient = -2 * np.mean(y - c)
        c = c - rate * float(gradient)
        path.append(c)
    return np.array(path)


def gradient(x: Array, y: Array, weight: float, bias: float) -> Array:
    """How fast the MSE rises with the weight, and with the bias."""
    residual = y - (weight * x + bias)
    return np.array([-2 * np.mean(residual * x), -2 * np.mean(residual)])


def descend(x: Array, y: Array, start: tuple[float, float], plan: Iterable[tuple[float, Rows]]) -> Array:
    """The weight and bias at the start and after each step. The plan gives each step's learning rate and rows."""
    path = [np.array(start, dtype=float)]
    for rate, rows in plan:
        path.append(path[-1] - rate * gradient(x[rows], y[rows], *path[-1]))
    return np.array(path)


def batches(count: int, size: int, steps: int, seed: int) -> NDArray[np.intp]:
    """The rows for each step: shuffle them, deal them out, and shuffle again when they run out."""
    rng = np.random.default_rng(seed)
    deck = np.concatenate([rng.permutation(count) for _ in range(size * steps // count + 1)])
    return deck[: size * steps].reshape(steps, size)


def curvature(x: Array) -> Array:
    """The MSE's second derivatives. They are the same everywhere, because it is a quadratic."""
    return np.array([[2 * np.mean(x**2), 2 * np.mean(x)], [2 * np.mean(x), 2]])


def largest_stable_rate(x: Array) -> float:
    return float(2 / np.linalg.eigvalsh(curvature(x)).max())


def steps_needed(x: Array, offset: Array, rate: float, excess: float) -> int:
    """How many steps bring the loss within `excess` of its lowest, from `offset` away, without taking them.

    Along each axis of the valley, one step multiplies the distance that is left by 1 − rate × curvature.
    """
    if not 0 < rate < largest_stable_rate(x):
        raise ValueError(f"descent never arrives at a rate of {rate}")
    curvatures, axes = np.linalg.eigh(curvature(x))

    def arrived(steps: int) -> bool:
        left = (offset @ axes) * (1 - rate * curvatures) ** steps
        return bool(np.sum(curvatures * left**2) / 2 <= excess)

    too_few, enough = -1, 2**50
    while enough - too_few > 1:
        middle = (too_few + enough) // 2
        too_few, enough = (too_few, middle) if arrived(middle) else (middle, enough)
    return enough
