"""Chapter 7's data: simulated flats to let in an imaginary city, and what each of their features adds to the rent."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import root_mean_squared_error

import explorable as ex

Floats = NDArray[np.float64]
Flats = dict[str, NDArray[Any]]

USUAL_RENT, NOISE = 1400, 70
TEST_ROWS = 500
LATITUDE, LONGITUDE = (45.0, 45.2), (7.0, 7.3)
DISTRICTS = ["Abbey", "Brook", "Castle", "Dock", "Elm", "Ferry", "Grove", "Heath", "Isle"]
PREMIUMS = np.array([420, -330, 60, 350, -400, -20, 470, -280, 20])
WORDS = {"balcony": 160, "bright": 60, "cosy": -90, "garden": 220, "quiet": 0}


def hot_spots(latitude: Floats, longitude: Floats) -> Floats:
    """The north-west and the south-east are dear, so neither "north" nor "east" means anything alone."""
    north, east = (latitude - LATITUDE[0]) / np.ptp(LATITUDE), (longitude - LONGITUDE[0]) / np.ptp(LONGITUDE)
    bumps = [np.exp(-((north - up) ** 2 + (east - across) ** 2) / 0.07) for up, across in [(0.75, 0.25), (0.25, 0.75)]]
    premium: Floats = 800 * (bumps[0] + bumps[1]) - 300
    return premium


EFFECTS: dict[str, Callable[[Flats], NDArray[np.number]]] = {
    "area": lambda flats: 11 * (flats["area"] - 70),
    "station": lambda flats: -0.2 * (flats["station"] - 1000),
    # New flats and period flats are both in demand.
    "age": lambda flats: 0.18 * (flats["age"] - 60) ** 2 - 216,
    "district": lambda flats: PREMIUMS[np.searchsorted(DISTRICTS, flats["district"])],
    "location": lambda flats: hot_spots(flats["latitude"], flats["longitude"]),
    "advert": lambda flats: np.array([sum(WORDS.get(word, 0) for word in text.split()) for text in flats["advert"]]),
}


def make_flats(count: int, matters: list[str], rng: np.random.Generator) -> Flats:
    """Only the effects named in `matters` reach the rent, so that a figure can show one idea at a time."""
    area = rng.uniform(20, 120, count)
    flats: Flats = {
        "area": area,
        "rooms": np.clip(np.round(area / 25 + rng.normal(0, 0.7, count)), 1, 6),
        "station": rng.uniform(0, 2000, count),
        "age": rng.uniform(0, 120, count),
        "district": rng.choice(DISTRICTS, count),
        "latitude": rng.uniform(*LATITUDE, count),
        "longitude": rng.uniform(*LONGITUDE, count),
        "advert": np.array(
            [" ".join(np.compress(said, list(WORDS))) for said in rng.random((count, len(WORDS))) < 0.3]
        ),
    }
    flats["rent"] = rng.normal(USUAL_RENT, NOISE, count) + sum(EFFECTS[name](flats) for name in matters)
    return flats


def market(training_rows: int, *matters: str) -> tuple[Flats, Flats]:
    """Training flats and test flats."""
    rng = np.random.default_rng(0)
    return make_flats(training_rows, list(matters), rng), make_flats(TEST_ROWS, list(matters), rng)


def matrix(flats: Flats, *names: str) -> NDArray[Any]:
    return np.column_stack([flats[name] for name in names])


def rent_error(model: Any, features: Any, flats: Flats) -> float:
    return float(root_mean_squared_error(flats["rent"], model.predict(features)))


def rent_axis(low: int, high: int) -> Any:
    return ex.axis("rent", "Rent (£ a month)", (low, high), ticks=4)
