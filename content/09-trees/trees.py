"""Decision trees: yes-or-no questions that cut the map into rectangles."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.tree import DecisionTreeClassifier

import explorable as ex
from tree_shapes import LEAF, leaf_rectangles
from tree_trips import NOISE, TEST, TRAIN, bootstrap, drawn_table, noisy_trips, resampled
from trip_charts import DRAWN_MARKS, leaf_boxes, score_plot, trip_map, trip_marks
from trips import DELAY, OUTCOMES, SHARE, Floats, Trips, make_trips, trip_table

DEPTHS = range(1, 21)
# The resamples that the reader sees. Number 2 is a rare one that upsets even a shallow tree, so it is kept for last.
DRAWS = [1, 3, 4, 5, 6, 2]
SURVEYED = range(1, 101)  # the resamples that the averages are taken over
QUESTIONS = ["delay ≤ {:.2f} min", "trains late ≤ {:.2f}%"]

depth = ex.slider(DEPTHS, default=2, label="Depth")
shape = ex.choice(list(NOISE), label="Trips")
draw = ex.resample(len(DRAWS), label="Resample")


def grow(trips: Trips, depth: int) -> DecisionTreeClassifier:
    return DecisionTreeClassifier(max_depth=depth, random_state=0).fit(trips.train, trips.train_late)


def rectangles(model: DecisionTreeClassifier) -> dict[str, Any]:
    return {name: np.round(column, 4) for name, column in leaf_rectangles(model, DELAY, SHARE).items()}


def in_words(model: DecisionTreeClassifier, node: int = 0, answer: str = "", indent: str = "") -> Iterator[str]:
    """A line for each question and each leaf, indented under the question that leads to it."""
    tree = model.tree_
    if tree.children_left[node] == LEAF:
        shares, count = tree.value[node, 0], tree.n_node_samples[node]
        yield f"{answer}{OUTCOMES[shares.argmax()].upper()} ({shares.max() * count:.0f} of {count})"
        return
    yield f"{answer}{QUESTIONS[tree.feature[node]].format(tree.threshold[node])}?"
    yield from in_words(model, tree.children_left[node], f"{indent}├ yes: ", f"{indent}│ ")
    yield from in_words(model, tree.children_right[node], f"{indent}└ no: ", f"{indent}  ")


@ex.step
def trips(shape: str) -> Trips:
    return noisy_trips(shape)


@ex.step
def dots(trips: Trips) -> ex.Frame:
    return {"train_trips": trip_table(trips.train, trips.train_late)}


@ex.step
def tree(trips: Trips, depth: int) -> DecisionTreeClassifier:
    # Each depth is its own fit: a deeper tree that is cut short can break ties differently.
    return grow(trips, depth)


@ex.step
def regions(tree: DecisionTreeClassifier) -> ex.Frame:
    return {"leaves": rectangles(tree), "leaf_count": tree.get_n_leaves()}


@ex.step
def wording(tree: DecisionTreeClassifier) -> ex.Frame:
    return {"rules": "\n".join(in_words(tree))}


tree_map = trip_map(leaf_boxes(), trip_marks(size=30))
questions = ex.figure(
    dots,
    regions,
    wording,
    chart=ex.panel(tree_map.properties(width=520, height=360), phone_height=270),
    readouts=[ex.text("rules", label="The rules that it learned", lines=7)],
    alt="A tree of depth {depth} cuts the {shape} trips into {leaf_count} rectangles.",
)


@ex.step
def accuracy(trips: Trips) -> ex.Frame:
    models = [grow(trips, depth) for depth in DEPTHS]
    train = np.array([model.score(trips.train, trips.train_late) for model in models])
    test = np.array([model.score(trips.test, trips.test_late) for model in models])
    return {"scores": {"depth": DEPTHS, "train": train, "test": test}}


by_depth = score_plot("scores", depth, ex.axis("depth", "Depth", (0, 20)), "Accuracy", (0.45, 1.14))
choosing = ex.figure(
    dots,
    regions,
    accuracy,
    chart=[tree_map, ex.panel(by_depth, phone_height=160)],
    readouts=[
        ex.stat("Training", "{scores.train:.1%}", color="blue"),
        ex.stat("Test", "{scores.test:.1%}", color="orange"),
        ex.stat("Leaves", "{leaf_count}"),
    ],
    alt="At depth {depth}, training accuracy is {scores.train:.1%} and test accuracy {scores.test:.1%}.",
)


def disagreement(one: DecisionTreeClassifier, other: DecisionTreeClassifier, trips: Trips) -> float:
    return float(np.mean(one.predict(trips.test) != other.predict(trips.test)))


@ex.step
def redrawn(trips: Trips, draw: int) -> ex.Frame:
    return {"drawn_trips": drawn_table(trips, bootstrap(DRAWS[draw]))}


@ex.step
def regrown(trips: Trips, tree: DecisionTreeClassifier, depth: int, draw: int) -> ex.Frame:
    other = grow(resampled(trips, DRAWS[draw]), depth)
    return {"other_leaves": rectangles(other), "changed": disagreement(tree, other, trips)}


original_map = trip_map(leaf_boxes(), trip_marks(size=22), title="Original trips")
other_map = trip_map(leaf_boxes("other_leaves"), DRAWN_MARKS, title="Resampled trips")
unstable = ex.figure(
    dots,
    regions,
    redrawn,
    regrown,
    chart=[ex.panel(original_map, phone_height=225), ex.panel(other_map, phone_height=225)],
    readouts=[ex.stat("Test predictions that differ", "{changed:.1%}")],
    alt="Two trees of depth {depth}, grown on the original trips and on a resample, disagree on {changed:.1%} "
    "of the test trips.",
)


def changes(trips: Trips, depth: int) -> Floats:
    """For each of many resamples, the share of test trips on which its tree parts from the original one."""
    original = grow(trips, depth)
    return np.array([disagreement(original, grow(resampled(trips, draw), depth), trips) for draw in SURVEYED])


@ex.step
def facts() -> ex.Frame:
    moons = noisy_trips("Moons")
    test = accuracy(moons)["scores"]["test"]
    shallow, deep = changes(moons, depth=2), changes(moons, depth=20)
    return {
        "train": TRAIN,
        "test": TEST,
        "best_depth": DEPTHS[test.argmax()],
        "best": test.max(),
        "deepest": test[-1],
        "full_depth": grow(moons, 20).get_depth(),
        "resamples": len(SURVEYED),
        "shallow_changes": shallow.mean(),
        "deep_changes": deep.mean(),
        "upsets": np.sum(shallow >= deep),
    }


def depth_needed(trips: Trips) -> int:
    """The first depth at which the tree has found the pattern."""
    return next(depth for depth in DEPTHS if grow(trips, depth).score(trips.test, trips.test_late) > 0.8)


@ex.step
def xor() -> ex.Frame:
    samples = [make_trips("XOR", train=TRAIN, test=TEST, noise=NOISE["XOR"], seed=seed) for seed in range(100)]
    needed = np.array([depth_needed(sample) for sample in samples])
    return {
        "here": depth_needed(noisy_trips("XOR")),
        "samples": len(samples),
        "typical": np.median(needed),
        "in_two": np.sum(needed == 2),
    }


@ex.claim
def a_deep_tree_memorises_the_moons_and_tests_worse() -> None:
    known, scores = facts(), choosing.at(shape="Moons")["scores"]
    assert known["full_depth"] < 20 and scores["train"][known["full_depth"] - 1] == 1
    assert known["best_depth"] <= 6 and known["best"] > known["deepest"] + 0.03
    assert "(1 of 1)" in questions.at(shape="Moons", depth=20)["rules"]


@ex.claim
def a_greedy_tree_usually_wastes_levels_on_xor() -> None:
    test = choosing.at(shape="XOR")["scores"]["test"]
    known = xor()
    assert max(test[:6]) < 0.6
    assert 2 < known["typical"] < known["here"]
    assert 0 < known["in_two"] < known["samples"] / 4


@ex.claim
def deep_trees_are_less_stable_than_shallow_ones() -> None:
    known = facts()
    assert known["deep_changes"] > 2 * known["shallow_changes"]
    assert known["upsets"] < 0.1 * known["resamples"]


@ex.claim
def only_the_last_resample_moves_the_shallow_tree_more_than_the_deep_one() -> None:
    def is_upset(draw: int) -> bool:
        shallow, deep = (unstable.at(shape="Moons", depth=depth, draw=draw)["changed"] for depth in (2, 20))
        return bool(shallow >= deep)

    *usual, last = range(len(DRAWS))
    assert is_upset(last)
    assert not any(is_upset(draw) for draw in usual)


@ex.claim
def a_resample_leaves_out_about_a_third() -> None:
    assert all(0.28 < 1 - len(set(bootstrap(draw))) / TRAIN < 0.42 for draw in DRAWS)
