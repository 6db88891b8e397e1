"""Nearest neighbours: the k most similar training trips vote."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import altair as alt
import numpy as np
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors

import explorable as ex
from looks import either
from trip_charts import BY_OUTCOME, score_plot, trip_map, trip_marks
from trips import Floats, Trips, grid, make_trips, real_units, standardise, surface, trip_table

NOISE = {"Circles": 0.35, "Moons": 0.45, "Spiral": 0.14}
TRAIN, TEST = 160, 1000
KS = np.arange(1, 52, 2)  # odd, so that no vote is tied
LATTICE = real_units(0.95 * standardise(grid(23))).round(2)  # places between the dots for the pointer to land on

k = ex.slider(KS, default=9, label="Neighbours k")
shape = ex.choice(list(NOISE), label="Trips")
place = ex.probe(TRAIN + len(LATTICE), points="places", x="delay", y="share", default=TRAIN + 17 * 23 + 15)


@ex.step
def trips(shape: str) -> Trips:
    return make_trips(shape, train=TRAIN, test=TEST, noise=NOISE[shape])


def ranked(trips: Trips, rows: Floats) -> Any:
    """For each row, the numbers of the training trips that the largest k consults, nearest first."""
    model = KNeighborsClassifier(KS.max()).fit(standardise(trips.train), trips.train_late)
    return model.kneighbors(standardise(rows), return_distance=False)


def places(trips: Trips) -> Floats:
    return np.vstack([trips.train, LATTICE])


@ex.step
def dots(trips: Trips) -> ex.Frame:
    delay, share = places(trips).T
    return {
        "train_trips": trip_table(trips.train, trips.train_late) | {"trip": range(TRAIN)},
        "places": {"delay": delay, "share": share},
    }


@ex.step(over=place)
def ballots(trips: Trips, place: list[int]) -> Iterator[ex.Frame]:
    """One ranking serves every k: its first k rows are the voters, and row k holds their count."""
    spots = places(trips)[place]
    for (delay, share), nearest in zip(spots, ranked(trips, spots), strict=True):
        late = trips.train_late[nearest]
        voters = {"trip": nearest, "late": late.cumsum(), "on_time": (1 - late).cumsum()}
        yield {"voters": voters, "my_delay": delay, "my_share": share}


def leads(trips: Trips, rows: Floats, ks: list[int]) -> Iterator[Floats]:
    """For each k, a number for each row that is positive exactly where the vote is for late.

    A class wins if it is first to reach a majority as the circle of neighbours widens. The gap between
    the two distances changes smoothly where the vote jumps, so the boundary can be drawn between samples.
    """
    on_time, late = (
        NearestNeighbors(n_neighbors=max(ks) // 2 + 1)
        .fit(standardise(trips.train[trips.train_late == label]))
        .kneighbors(standardise(rows))[0]
        for label in (0, 1)
    )
    for k in ks:
        yield on_time[:, k // 2] - late[:, k // 2]


@ex.step(over=k)
def territory(trips: Trips, k: list[int]) -> Iterator[ex.Frame]:
    for lead in leads(trips, grid(128), k):
        yield {"lead": surface(lead, levels=64, limits=(-0.06, 0.06))}


@ex.step
def accuracy(trips: Trips) -> ex.Frame:
    scores: dict[str, Any] = {"k": KS}
    for name, rows, late in [("train", trips.train, trips.train_late), ("test", trips.test, trips.test_late)]:
        votes = trips.train_late[ranked(trips, rows)].cumsum(axis=1)[:, KS - 1]
        scores[name] = ((votes > KS / 2) == late[:, None]).mean(axis=0)
    return {"scores": scores}


@ex.step
def facts() -> ex.Frame:
    circles = trips("Circles")
    test = accuracy(circles)["scores"]["test"]
    # The trip whose neighbours disagree with it most.
    against = circles.train_late[ranked(circles, circles.train)[:, :9]] != circles.train_late[:, None]
    return {
        "train": TRAIN,
        "test": TEST,
        "best_k": KS[test.argmax()],
        "best": test.max(),
        "at_one": test[0],
        "at_most": test[-1],
        "stray": against.sum(axis=1).argmax(),
    }


MY_DELAY, MY_SHARE = alt.expr("my_delay"), alt.expr("my_share")
voters = alt.Chart(ex.table("voters", upto=k)).transform_lookup(
    "trip", alt.LookupData(ex.table("train_trips"), "trip", ["delay", "share", "outcome"])
)
diamond = partial(
    ex.marker, "voters", at=k, x=MY_DELAY, y=MY_SHARE, shape="diamond", filled=False, size=420, clip=False
)
election = trip_map(
    ex.regions("lead", 0),
    trip_marks(opacity=0.6, tooltip=None),
    ex.rule(voters, x2=MY_DELAY, y2=MY_SHARE, strokeWidth=1.3).encode(color=BY_OUTCOME["color"]),
    trip_marks(voters, size=80, tooltip=None),
    diamond(stroke="paper", strokeWidth=7),  # a halo, to stand out
    diamond(strokeWidth=3).encode(stroke=either("datum.late > datum.on_time")),
    width=450,
    height=440,
)
vote = ex.figure(
    dots,
    territory,
    ballots,
    chart=ex.panel(election, pick=place, phone_height=325),
    readouts=[
        ex.stat("Votes for on time", "{voters.on_time}", color="blue"),
        ex.stat("Votes for late", "{voters.late}", color="orange"),
    ],
    alt="For a trip with a delay of {my_delay:.1f} minutes and {my_share:.0f}% of trains running late, "
    "the vote of the {k:nearest training trip|# nearest training trips} is {voters.late} for late "
    "to {voters.on_time} for on time.",
)

BY_K = ex.axis("k", "Neighbours k", (0, 51))
choosing = ex.figure(
    dots,
    territory,
    accuracy,
    chart=[
        ex.panel(trip_map(ex.regions("lead", 0), trip_marks()), phone_height=300),
        ex.panel(score_plot("scores", k, BY_K, "Accuracy", (0.37, 1.04)), phone_height=160),
    ],
    readouts=[
        ex.stat("Training accuracy", "{scores.train:.1%}", color="blue"),
        ex.stat("Test accuracy", "{scores.test:.1%}", color="orange"),
    ],
    alt="With k = {k} on the {shape} trips, training accuracy is {scores.train:.1%} and test accuracy "
    "{scores.test:.1%}.",
)


@ex.claim
def one_neighbour_is_perfect_on_the_training_trips_alone() -> None:
    for name in NOISE:
        scores = choosing.at(shape=name)["scores"]
        assert scores["train"][0] == 1 > scores["test"][0]


@ex.claim
def the_stray_trip_picks_itself_and_is_then_outvoted() -> None:
    stray = facts()["stray"]
    voters = vote.at(shape="Circles", place=stray)["voters"]
    assert voters["trip"][0] == stray
    assert (voters["late"][8] > voters["on_time"][8]) != voters["late"][0]


@ex.claim
def a_middling_k_is_best_on_the_circles_and_a_large_one_shrinks_the_late_ring() -> None:
    known = facts()
    assert known["best"] > max(known["at_one"], known["at_most"]) + 0.02
    late_area = [np.mean(choosing.at(shape="Circles", k=k)["lead"].values > 0) for k in (known["best_k"], 51)]
    assert late_area[1] < late_area[0] - 0.1


@ex.claim
def the_spiral_wants_a_small_k_and_the_moons_bear_a_large_one() -> None:
    spiral, moons = (choosing.at(shape=name)["scores"]["test"] for name in ("Spiral", "Moons"))
    assert spiral[1] > 0.9 and spiral[-1] < 0.6
    assert moons[-1] > max(moons) - 0.03
