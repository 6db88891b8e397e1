"""A forest and a boosted model side by side, as both gain trees."""

import explorable as ex
from ensembles import DEPTHS, MOST, best_tree_error, error_plot, error_table, fit
from tree_trips import noisy_trips

trees = ex.slider(range(1, MOST + 1), default=MOST, label="Trees")
depth = ex.slider(DEPTHS, label="Depth")
shape = ex.choice(["Moons", "Spiral"], label="Trips")


@ex.step
def both(shape: str, depth: int) -> ex.Frame:
    trips = noisy_trips(shape)
    return {method.lower(): error_table(fit(method, trips, depth), trips) for method in ("Forest", "Boosting")}


@ex.step
def rival(shape: str) -> ex.Frame:
    return {"best_tree": best_tree_error(noisy_trips(shape))}


@ex.step
def facts() -> ex.Frame:
    stumps, deeper = both("Moons", 1), both("Moons", 3)["boosting"]["test"]
    return {
        "one_stump": stumps["boosting"]["test"][0],
        "boosted_stumps": stumps["boosting"]["test"][-1],
        "averaged_stumps": stumps["forest"]["test"][-1],
        "best_count": deeper.argmin() + 1,
        "best": deeper.min(),
        "overfit": deeper[-1],
        "deep_forest": both("Moons", 20)["forest"]["test"][-1],
        "best_tree": rival("Moons")["best_tree"],
    }


plots = [error_plot(method.lower(), trees).properties(title=method, height=320) for method in ("Forest", "Boosting")]
race = ex.figure(
    both,
    rival,
    chart=[ex.panel(plot, pick=ex.pick(x=trees), phone_height=220) for plot in plots],
    readouts=[
        ex.stat("Forest's test error", "{forest.test:.1%}", color="orange"),
        ex.stat("Boosting's test error", "{boosting.test:.1%}", color="orange"),
    ],
    alt="With {trees:# tree|# trees} of depth {depth}, the test error is {forest.test:.1%} for a forest and "
    "{boosting.test:.1%} for boosting.",
)


@ex.claim
def boosting_gets_more_out_of_stumps_than_averaging_does() -> None:
    forest, boosting = (race.at(depth=1)[name] for name in ("forest", "boosting"))
    for rows in ("train", "test"):
        assert boosting[rows][-1] < min(boosting[rows][0], forest[rows][-1]) - 0.02


@ex.claim
def many_boosted_deeper_trees_learn_the_noise() -> None:
    boosting = race.at(depth=3)["boosting"]
    assert boosting["train"][-1] == 0 and boosting["test"][-1] > min(boosting["test"]) + 0.015


@ex.claim
def one_deep_tree_leaves_nothing_to_boost_and_the_forest_wins() -> None:
    deep = race.at(depth=20)
    assert deep["boosting"]["train"][0] == 0 and deep["forest"]["test"][-1] < deep["boosting"]["test"][-1] - 0.02


@ex.claim
def one_small_tree_is_hard_to_beat_on_the_moons_but_not_on_the_spiral() -> None:
    moons = [race.at(shape="Moons", depth=depth) for depth in DEPTHS]
    lowest = min(min(frame[method]["test"]) for frame in moons for method in ("forest", "boosting"))
    assert lowest > moons[0]["best_tree"] - 0.02
    assert facts()["best_tree"] < facts()["deep_forest"]
    spiral = race.at(shape="Spiral", depth=5)
    assert spiral["boosting"]["test"][-1] < spiral["best_tree"] - 0.02
