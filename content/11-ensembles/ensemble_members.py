"""A forest and a boosted model taken apart, one tree at a time."""

from collections.abc import Iterator

import numpy as np

import explorable as ex
from ensembles import TRIPS, VOTES, fit, maps, stages
from tree_trips import drawn_table, noisy_trips
from trees import rectangles
from trip_charts import DRAWN_MARKS, leaf_boxes, trip_map, trip_marks, weighted_marks
from trips import trip_table

MOONS = noisy_trips("Moons")  # simple enough to see what each stump adds

member = ex.play(range(1, 41), label="Tree", per_second=3)
stage = ex.play(range(1, 41), label="Tree", per_second=3)


@ex.step
def dots() -> ex.Frame:
    return {"train_trips": trip_table(TRIPS.train, TRIPS.train_late)}


@ex.step(over=member)
def forest_trees(member: list[int]) -> Iterator[ex.Frame]:
    forest = fit("Forest", TRIPS, depth=20, count=max(member))
    parts = zip(forest.estimators_, forest.estimators_samples_, stages(forest, TRIPS.test), strict=True)
    for (tree, rows, chance), so_far in zip(parts, maps(forest, member), strict=True):
        yield so_far | {
            "leaves": rectangles(tree),
            "drawn_trips": drawn_table(TRIPS, rows),
            "alone": np.mean(tree.predict(TRIPS.test) != TRIPS.test_late),
            "together": np.mean((chance > 0.5) != TRIPS.test_late),
        }


vote_map = trip_map(VOTES, trip_marks(size=22))
averaging = ex.figure(
    dots,
    forest_trees,
    chart=[
        trip_map(leaf_boxes(), DRAWN_MARKS, title="The newest tree"),
        vote_map.properties(title="The average so far"),
    ],
    readouts=[ex.stat("Its test error", "{alone:.1%}"), ex.stat("The average's test error", "{together:.1%}")],
    alt="Tree {member} has a test error of {alone:.1%}. The average of the trees so far has {together:.1%}.",
)


@ex.claim
def the_average_beats_nearly_all_of_its_trees() -> None:
    together = averaging.at(member=40)["together"]
    assert sum(averaging.at(member=number)["alone"] > together for number in range(1, 41)) >= 38


@ex.step
def moon_dots() -> ex.Frame:
    return {"train_trips": trip_table(MOONS.train, MOONS.train_late)}


@ex.step(over=stage)
def boosted_trees(stage: list[int]) -> Iterator[ex.Frame]:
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


correcting = ex.figure(
    moon_dots,
    boosted_trees,
    chart=[
        trip_map(leaf_boxes(), weighted_marks("residuals", "residual", 130), title="The newest tree, and what it saw"),
        vote_map.properties(title="The sum so far"),
    ],
    readouts=[ex.stat("Mean residual size", "{typical:.2f}"), ex.stat("The sum's training error", "{wrong:.1%}")],
    alt="Tree {stage} is fitted to residuals of mean size {typical:.2f}. With it, the training error is {wrong:.1%}.",
)


@ex.claim
def the_residuals_shrink() -> None:
    first, last = correcting.at(stage=1), correcting.at(stage=40)
    assert last["typical"] < 0.6 * first["typical"] and last["wrong"] < first["wrong"]
