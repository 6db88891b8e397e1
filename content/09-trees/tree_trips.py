"""The trips that single trees and ensembles both learn from, and bootstrap draws of them."""

from dataclasses import replace
from typing import Any

import numpy as np

from trips import Labels, Trips, make_trips, trip_table

NOISE = {"Moons": 0.45, "Linear": 0.45, "Circles": 0.35, "XOR": 0.3, "Spiral": 0.2}
TRAIN, TEST = 240, 1000
SEEDS = {"XOR": 1}  # picked as a sample on which a greedy tree is slow, as chapter 9 says


def noisy_trips(shape: str = "Moons") -> Trips:
    return make_trips(shape, train=TRAIN, test=TEST, noise=NOISE[shape], seed=SEEDS.get(shape, 0))


def bootstrap(draw: int) -> Labels:
    """Row numbers, picked at random with repeats. Draw 0 is the training set as it stands."""
    return np.random.default_rng(draw).integers(TRAIN, size=TRAIN) if draw else np.arange(TRAIN)


def resampled(trips: Trips, draw: int) -> Trips:
    rows = bootstrap(draw)
    return replace(trips, train=trips.train[rows], train_late=trips.train_late[rows])


def drawn_table(trips: Trips, rows: Labels) -> dict[str, Any]:
    """Each training trip among `rows` once, with how often it is there."""
    picked, copies = np.unique(rows, return_counts=True)
    return trip_table(trips.train[picked], trips.train_late[picked]) | {"copies": copies}
