"""A forest and a boosted model taken apart, one tree at a time."""

from collections.abc import Iterator
from typing import Any

import altair as alt
import numpy as np

import explorable as ex
from ensembles import TRIPS, VOTE_MAP, fit, maps, stages
from tree_trips import drawn_table, noisy_trips
from trees import rectangles
from trip_charts import boxes, leaf_boxes, trip_map, weighted_marks
from trips import trip_marks, trip_table

MOONS = noisy_trips("Moons")  # simple enough to see what each stump adds

member = ex.play(range(1, 41), label="Tree", per_second=3)
stage = ex.play(range(1, 41), label="Tree", per_second=3)


@ex.step
def dots() -> dict[str, Any]:
    return {"train_trips": trip_table(TRIPS.train, TRIPS.train_late)}


@ex.step(over=member)
def forest_trees(member: list[int]) -> Iterator[dict[str, Any]]:
    forest = fit("Forest", TRIPS, depth=20, count=max(member))
    parts = zip(forest.estimators_, forest.estimators_samples_, stages(forest, TRIPS.test), strict=True)
    for (tree, rows, chance), so_far in zip(parts, maps(forest, member), strict=True):
        yield so_far | {
            "leaves": rectangles(tree),
            "drawn_trips": drawn_table(TRIPS, rows),
            "alone": np.mean(tree.predict(TRIPS.test) != TRIPS.test_late),
            "together": np.mean((chance > 0.5) != TRIPS.test_late),
        }


averaging = ex.figure(
    dots,
    forest_trees,
    chart=[
        trip_map(
            leaf_boxes("leaves"),
            weighted_marks("drawn_trips", "copies", largest=1, size=22),
            title="The newest tree",
            phone_height=255,
        ),
        trip_map(*VOTE_MAP, trip_marks("train", size=22), title="The average so far", phone_height=255),
    ],
    readouts=[ex.stat("Its test error", "{alone:.1%}"), ex.stat("The average's test error", "{together:.1%}")],
    alt="Tree {member} has a test error of {alone:.1%}. The average of the trees so far has {together:.1%}.",
)


@ex.claim
def the_average_beats_nearly_all_of_its_trees() -> None:
    together = averaging.at(member=40)["together"]
    assert sum(averaging.at(member=number)["alone"] > together for number in range(1, 41)) >= 38


@ex.step
def moon_dots() -> dict[str, Any]:
    return {"train_trips": trip_table(MOONS.train, MOONS.train_late)}


@ex.step(over=stage)
def boosted_trees(stage: list[int]) -> Iterator[dict[str, Any]]:
    model = fit("Boosting", MOONS, depth=1, count=max(stage))
    before = np.full(len(MOONS.train), MOONS.train_late.mean())
    for (tree,), after, so_far in zip(model.estimators_, stages(model, MOONS.train), maps(model, stage), strict=True):
        residuals = np.abs(MOONS.train_late - before)
        yield so_far | {
            "leaves": rectangles(tree),
            "residuals": trip_table(MOONS.train, MOONS.train_late) | {"residual": residuals.round(2)},
            "typical": residuals.mean(),
            "wrong": np.mean((after > 0.5) != MOONS.train_late),
        }
        before = after


push = alt.condition("datum.predicted > 0", alt.value(ex.colors.orange_tint), alt.value(ex.colors.blue_tint))
correcting = ex.figure(
    moon_dots,
    boosted_trees,
    chart=[
        trip_map(
            boxes("leaves").encode(fill=push),
            weighted_marks("residuals", "residual", largest=1, size=130),
            title="The newest tree, and what it saw",
            phone_height=255,
        ),
        trip_map(*VOTE_MAP, trip_marks("train", size=22), title="The sum so far", phone_height=255),
    ],
    readouts=[ex.stat("Mean residual size", "{typical:.2f}"), ex.stat("The sum's training error", "{wrong:.1%}")],
    alt="Tree {stage} is fitted to residuals of mean size {typical:.2f}. With it, the training error is {wrong:.1%}.",
)


@ex.claim
def the_residuals_shrink() -> None:
    first, last = correcting.at(stage=1), correcting.at(stage=40)
    assert last["typical"] < 0.6 * first["typical"] and last["wrong"] < first["wrong"]
