"""How a tree chooses its first question."""

import numpy as np

import explorable as ex
from tree_trips import noisy_trips
from trip_charts import MAP_HEIGHT, leaf_boxes, trip_map, trip_marks
from trips import DELAY, SHARE, Labels, trip_table

TRIPS = noisy_trips("Moons")
FEATURES = ["Delay", "Trains late"]
UNITS = ["min", "%"]


def impurity(late: Labels) -> float:
    """Gini's measure: the chance that two trips, each picked at random from the group, ended differently."""
    p = float(late.mean())
    return 2 * p * (1 - p)


def sides(feature: str, cut: float) -> tuple[Labels, Labels]:
    below = TRIPS.train[:, FEATURES.index(feature)] <= cut
    return TRIPS.train_late[below], TRIPS.train_late[~below]


def impurity_after(feature: str, cut: float) -> float:
    """Each side counts in proportion to its trips."""
    return sum(len(side) * impurity(side) for side in sides(feature, cut)) / len(TRIPS.train)


def best_cut(feature: str) -> float:
    """Like a tree, try the point midway between every two neighbouring trips."""
    values = np.unique(TRIPS.train[:, FEATURES.index(feature)])
    return round(float(min((values[1:] + values[:-1]) / 2, key=lambda cut: impurity_after(feature, cut))), 4)


def cuts(feature: str, low: float, high: float) -> list[float]:
    """Even steps, of which the nearest moves onto the best cut so that the slider can reach it."""
    values, best = TRIPS.train[:, FEATURES.index(feature)], best_cut(feature)
    steps = np.linspace(low, high, 101).round(2)
    steps = steps[(steps > values.min()) & (steps < values.max())]  # neither side may be empty
    steps[np.abs(steps - best).argmin()] = best
    return [float(step) for step in steps]


CUTS = {"Delay": cuts("Delay", *DELAY), "Trains late": cuts("Trains late", *SHARE)}
feature = ex.choice(FEATURES, label="Ask about")
cut = ex.slider(CUTS, given=feature, default={"Delay": 3.0, "Trains late": 15.0}, label="Cut at", format=".1f")


@ex.step
def start() -> ex.Frame:
    return {
        "train_trips": trip_table(TRIPS.train, TRIPS.train_late),
        "before": impurity(TRIPS.train_late),
        "delay_cut": best_cut("Delay"),
        "share_cut": best_cut("Trains late"),
        "delay_impurity": impurity_after("Delay", best_cut("Delay")),
        "share_impurity": impurity_after("Trains late", best_cut("Trains late")),
    }


@ex.step
def candidates(feature: str) -> ex.Frame:
    return {"tried": {"cut": CUTS[feature], "impurity": [impurity_after(feature, cut) for cut in CUTS[feature]]}}


@ex.step
def halves(feature: str, cut: float) -> ex.Frame:
    below, above = sides(feature, cut)
    boxes = [{"x": DELAY[0], "x2": DELAY[1], "y": SHARE[0], "y2": SHARE[1]} for _ in range(2)]
    axis = "xy"[FEATURES.index(feature)]
    boxes[0][f"{axis}2"] = boxes[1][axis] = cut
    boxes[0]["predicted"], boxes[1]["predicted"] = int(below.mean() > 0.5), int(above.mean() > 0.5)
    line = {"x": boxes[1]["x"], "y": boxes[1]["y"], "x2": boxes[0]["x2"], "y2": boxes[0]["y2"]}
    return {
        "leaves": boxes,
        "line": [line],
        "unit": UNITS[FEATURES.index(feature)],
        "late_below": below.sum(),
        "below": len(below),
        "late_above": above.sum(),
        "above": len(above),
        "after": impurity_after(feature, cut),
    }


cut_map = trip_map(leaf_boxes(), trip_marks(size=30), ex.rule("line", x="x", y="y", x2="x2", y2="y2", strokeWidth=2))
impurities = ex.plot(
    ex.curve("tried", color="muted"),
    ex.marker("tried", at=cut, size=110, color="ink"),
    x=ex.axis("cut", "Cut at (min of delay, or % late)"),
    y=ex.axis("impurity", "Impurity after", (0.25, 0.52)),
    height=MAP_HEIGHT,
)
purity = ex.figure(
    start,
    candidates,
    halves,
    chart=[
        ex.panel(cut_map, phone_height=240),
        ex.panel(impurities, pick=ex.pick(x=cut), rescale="x", phone_height=150),
    ],
    readouts=[
        ex.stat("Late, below", "{late_below} of {below}"),
        ex.stat("Late, above", "{late_above} of {above}"),
        ex.stat("Impurity", "{after:.3f}"),
    ],
    alt="A cut at {cut:.1f} {unit} leaves {late_below:# late trip|# late trips} among the {below} below it "
    "and {late_above} among the {above} above it: an impurity of {after:.3f}.",
)


@ex.claim
def the_share_of_late_trains_makes_the_better_first_question() -> None:
    known = start()
    assert known["share_impurity"] < known["delay_impurity"] < known["before"]
    assert min(purity.at(feature="Trains late")["tried"]["impurity"]) == known["share_impurity"]
