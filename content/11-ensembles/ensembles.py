"""Random forests and gradient boosting: two ways to make one model from many trees."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import altair as alt
import numpy as np
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier

import explorable as ex
from tree_trips import TEST, TRAIN, bootstrap, drawn_table, noisy_trips, resampled
from trees import accuracy, grow
from trip_charts import SHADING, score_plot, trip_map, weighted_marks
from trips import Floats, Trips, grid, surface

type Ensemble = RandomForestClassifier | GradientBoostingClassifier

# No one tree follows the spiral well, so an ensemble has something to add. On the moons it has not.
TRIPS = noisy_trips("Spiral")
GRID = grid(150)
MOST = 100
COUNTS = [*range(1, 11), 12, 14, 16, 18, 20, 23, 26, 30, 35, 40, 45, 50, 60, 70, 80, 90, MOST]
DRAWS = 4
RATE = 0.2
DEPTHS = [1, 2, 3, 5, 20]
ERROR_RANGE = (-0.08, 0.48)

method = ex.choice(["Forest", "Boosting"], label="Method")
trees = ex.slider(COUNTS, default=MOST, label="Trees")
depth = ex.slider(DEPTHS, default=20, label="Depth")
draw = ex.resample(DRAWS, label="Resample")


def fit(method: str, trips: Trips, depth: int, count: int = MOST) -> Ensemble:
    if method == "Forest":
        model = RandomForestClassifier(count, max_depth=depth, max_features=1, random_state=0)
    else:
        model = GradientBoostingClassifier(n_estimators=count, max_depth=depth, learning_rate=RATE, random_state=0)
    return model.fit(trips.train, trips.train_late)


def stages(model: Ensemble, rows: Floats) -> Iterator[Floats]:
    """Each row's probability of being late, according to the first tree, the first two, and so on."""
    if isinstance(model, GradientBoostingClassifier):
        yield from (both[:, 1] for both in model.staged_predict_proba(rows))
        return
    total, checked = np.zeros(len(rows)), rows.astype(np.float32)
    for count, tree in enumerate(model.estimators_, start=1):
        total += tree.predict_proba(checked, check_input=False)[:, 1]
        yield total / count


def maps(model: Ensemble, counts: list[int]) -> Iterator[ex.Frame]:
    for count, chance in enumerate(stages(model, GRID), start=1):
        if count in counts:
            # With 14 levels a tied vote rounds down to on time, which is also how scikit-learn settles it.
            yield {"chances": surface(chance, levels=14, limits=(0, 1))}


def says_late(model: Ensemble, rows: Floats) -> Any:
    return np.array(list(stages(model, rows))) > 0.5


def error_table(model: Ensemble, trips: Trips) -> dict[str, Any]:
    return {
        "trees": range(1, MOST + 1),
        "train": (says_late(model, trips.train) != trips.train_late).mean(axis=1),
        "test": (says_late(model, trips.test) != trips.test_late).mean(axis=1),
    }


def best_tree_error(trips: Trips) -> float:
    """The rival to beat: chapter 9's tree, at whichever depth does best on the test trips."""
    return float(1 - accuracy(trips)["scores"]["test"].max())


def instability(verdicts: list[Any]) -> Any:
    """The share of test trips on which two models disagree, averaged over every pair of models."""
    return np.mean([one != other for one, other in combinations(verdicts, 2)], axis=(0, -1))


@ex.step
def models(method: str, depth: int) -> list[Ensemble]:
    """One for each resample. Its first n trees are the model that asking for n trees would give."""
    return [fit(method, resampled(TRIPS, draw), depth) for draw in range(DRAWS)]


@ex.step
def dots(draw: int) -> ex.Frame:
    return {"drawn_trips": drawn_table(TRIPS, bootstrap(draw))}


@ex.step
def rival(draw: int) -> ex.Frame:
    return {"best_tree": best_tree_error(resampled(TRIPS, draw))}


@ex.step(over=trees)
def growing(models: list[Ensemble], draw: int, trees: list[int]) -> Iterator[ex.Frame]:
    yield from maps(models[draw], trees)


@ex.step(over=draw)
def errors(models: list[Ensemble], draw: list[int]) -> Iterator[ex.Frame]:
    unsteady = instability([says_late(model, TRIPS.test) for model in models])
    for number in draw:
        yield {"scores": error_table(models[number], resampled(TRIPS, number)) | {"unsteady": unsteady}}


VOTES = SHADING + ex.contour("chances", 0.5, width=1, opacity=0.7)
BY_TREES = ex.axis("trees", "Trees", (1, MOST), scale="log", ticks=[1, 3, 10, 30, 100])
RIVAL = [
    ex.rule(y="best_tree", strokeDash=[4, 3], color="muted"),
    # Its key is in the top corner, where no curve goes.
    ex.label(text="- - - Best single tree", x=alt.value(6), y=alt.value(6), align="left", color="muted"),
]


def error_plot(table: str, trees: ex.Control) -> Any:
    return score_plot(table, trees, BY_TREES, "Error", ERROR_RANGE, *RIVAL)


crowd = ex.figure(
    dots,
    rival,
    growing,
    errors,
    chart=[
        ex.panel(trip_map(VOTES, weighted_marks("drawn_trips", "copies", size=24)), phone_height=245),
        ex.panel(error_plot("scores", trees), phone_height=190),
    ],
    readouts=[
        ex.stat("Training error", "{scores.train:.1%}", color="blue"),
        ex.stat("Test error", "{scores.test:.1%}", color="orange"),
        ex.stat("Instability", "{scores.unsteady:.1%}"),
    ],
    alt="{method} with {trees:# tree|# trees} of depth {depth} gets {scores.train:.1%} of the training trips "
    "wrong, and {scores.test:.1%} of the test trips.",
)


@ex.step
def facts() -> ex.Frame:
    forest = next(errors(models("Forest", 20), [0]))["scores"]
    deep_trees = [grow(resampled(TRIPS, draw), depth=20) for draw in range(DRAWS)]
    return {
        "train": TRAIN,
        "test": TEST,
        "draws": DRAWS,
        "rate": RATE,
        "best_tree_error": best_tree_error(TRIPS),
        "forest_error": forest["test"][-1],
        "first_unsteady": forest["unsteady"][0],
        "tree_unsteady": instability([tree.predict(TRIPS.test) for tree in deep_trees]),
        "forest_unsteady": forest["unsteady"][-1],
    }


@ex.claim
def a_forest_is_steadier_and_better_than_its_first_tree_and_then_levels_off() -> None:
    for draw in range(DRAWS):
        scores = crowd.at(method="Forest", depth=20, draw=draw)["scores"]
        assert scores["unsteady"][-1] < 0.6 * scores["unsteady"][0]
        assert scores["test"][-1] < scores["test"][0]
        assert abs(scores["test"][-1] - scores["test"][49]) < 0.015


@ex.claim
def the_forest_beats_chapter_9s_tree_at_every_depth_and_on_every_resample() -> None:
    for draw in range(DRAWS):
        frame = crowd.at(method="Forest", depth=20, draw=draw)
        assert frame["scores"]["test"][-1] < frame["best_tree"]
    known = facts()
    assert known["forest_error"] < known["best_tree_error"] - 0.02
    assert known["forest_unsteady"] < known["tree_unsteady"] < known["first_unsteady"]
