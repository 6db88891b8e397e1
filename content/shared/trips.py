"""Simulated train trips: two features and two classes, in five shapes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

import explorable as ex

Floats = NDArray[np.float64]
Labels = NDArray[np.int64]

SHAPES = ["Linear", "Moons", "Circles", "XOR", "Spiral"]
DELAY = (0.0, 10.0)  # minutes late at departure
SHARE = (0.0, 50.0)  # per cent of the line's trains that are running late
CENTRE = np.array([np.mean(DELAY), np.mean(SHARE)])
SPREAD = np.array([np.ptp(DELAY), np.ptp(SHARE)]) / 4
OUTCOMES = ["On time", "Late"]
SPIRAL_TURNS = 1.25


@dataclass(frozen=True)
class Trips:
    """Rows of (delay, share) in real units, with label 1 for a late arrival."""

    train: Floats
    train_late: Labels
    test: Floats
    test_late: Labels


def standardise(rows: Floats) -> Floats:
    """Put both features on one scale, on which the charts run from -2 to 2."""
    return np.asarray((rows - CENTRE) / SPREAD, dtype=float)


def real_units(rows: Floats) -> Floats:
    return np.asarray(rows * SPREAD + CENTRE, dtype=float)


def _linear(along: Floats, across: Floats, late: Labels) -> tuple[Floats, Floats]:
    depth = (2 * late - 1) * (0.12 + 1.25 * across)
    sideways = 2.6 * (along - 0.5)
    return 0.8 * depth - 0.6 * sideways, 0.6 * depth + 0.8 * sideways


def _moons(along: Floats, across: Floats, late: Labels) -> tuple[Floats, Floats]:
    side, radius = 2 * late - 1, 0.9 + 0.3 * across
    angle = np.pi * along
    return side * (radius * np.cos(angle) + 0.52), side * (1.25 * radius * np.sin(angle) - 0.35)


def _circles(along: Floats, across: Floats, late: Labels) -> tuple[Floats, Floats]:
    radius = np.where(late, 1.2 + 0.5 * across, 0.85 * np.sqrt(across))
    return radius * np.cos(2 * np.pi * along), radius * np.sin(2 * np.pi * along)


def _xor(along: Floats, across: Floats, late: Labels) -> tuple[Floats, Floats]:
    delay_side = np.where(along < 0.5, -1, 1)
    share_side = np.where(late, -delay_side, delay_side)  # late when one is high and the other low
    return delay_side * (0.15 + 1.55 * (2 * along % 1)), share_side * (0.15 + 1.55 * across)


def _spiral(along: Floats, across: Floats, late: Labels) -> tuple[Floats, Floats]:
    # The outer turns are longer, so they get more of the trips.
    radius = 0.2 + 1.6 * along**0.7
    angle = 2 * np.pi * SPIRAL_TURNS * along**0.7 + np.pi * late
    return radius * np.cos(angle), radius * np.sin(angle)


# Each shape's outline, and the noise that blurs it by default.
_OUTLINES: dict[str, tuple[Callable[[Floats, Floats, Labels], tuple[Floats, Floats]], float]] = {
    "Linear": (_linear, 0.4),
    "Moons": (_moons, 0.32),
    "Circles": (_circles, 0.25),
    "XOR": (_xor, 0.25),
    "Spiral": (_spiral, 0.1),
}


def _draw(shape: str, count: int, noise: float, rng: np.random.Generator) -> tuple[Floats, Labels]:
    outline, _ = _OUTLINES[shape]
    late = np.arange(count, dtype=np.int64) % 2
    rows = np.zeros((count, 2))
    missing = np.ones(count, dtype=bool)
    # A trip that falls off the chart is drawn again.
    while needed := int(missing.sum()):
        clean = np.column_stack(outline(rng.random(needed), rng.random(needed), late[missing]))
        rows[missing] = clean + rng.normal(0, noise, (needed, 2))
        missing = np.abs(rows).max(axis=1) > 1.95
    return real_units(rows).round(3), late


def make_trips(shape: str, *, train: int = 160, test: int = 160, noise: float | None = None, seed: int = 0) -> Trips:
    """Half of the trips are late. `noise` is in standardised units."""
    blur = _OUTLINES[shape][1] if noise is None else noise
    for_training, for_testing = np.random.default_rng(seed).spawn(2)
    return Trips(*_draw(shape, train, blur, for_training), *_draw(shape, test, blur, for_testing))


def grid(n: int) -> Floats:
    """n × n rows in real units that cover the chart, in the order that `surface` expects."""
    delay, share = np.meshgrid(np.linspace(*DELAY, n), np.linspace(*SHARE, n))
    return np.column_stack([delay.ravel(), share.ravel()])


def surface(values: ArrayLike, levels: int | None = None, limits: tuple[float, float] | None = None) -> ex.Surface:
    """One value for each row of `grid(n)`, as a surface."""
    flat = np.asarray(values)
    n = round(flat.size**0.5)
    return ex.Surface(flat.reshape(n, n), x=DELAY, y=SHARE, levels=levels, limits=limits)


def trip_table(rows: Floats, late: Labels) -> dict[str, Any]:
    """The table that `trip_marks` draws."""
    return {"delay": rows[:, 0], "share": rows[:, 1], "outcome": [OUTCOMES[i] for i in late]}


def trip_tables(trips: Trips) -> ex.Frame:
    return {
        "train_trips": trip_table(trips.train, trips.train_late),
        "test_trips": trip_table(trips.test, trips.test_late),
    }
