"""Logistic regression: a score, a probability and a straight boundary."""

from collections.abc import Iterator
from functools import partial

import altair as alt
import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, PolynomialFeatures

import explorable as ex
from looks import either, tint
from trip_charts import MAP_HEIGHT, SHADING, TEST_MARKS, trip_map, trip_marks
from trips import Floats, Labels, Trips, grid, make_trips, standardise, surface, trip_table, trip_tables
from wording import probability_text

TRIPS = make_trips("Linear", noise=0.55)
GRID = grid(40)


def sigmoid(score: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-score)))


def log_loss(score: Floats, late: Labels) -> float:
    """The mean of −log(the probability given to what really happened)."""
    return float(np.mean(np.logaddexp(0, score) - late * score))


def fit(trips: Trips, degree: int = 1) -> Pipeline:
    """Degree 2 adds both squares and the product to the two features."""
    regression = LogisticRegression(alpha=0, solver="newton-cholesky", tol=1e-12)
    features = PolynomialFeatures(degree, include_bias=False)
    return make_pipeline(FunctionTransformer(standardise), features, regression).fit(trips.train, trips.train_late)


def surfaces(score: Floats) -> ex.Frame:
    return {"scores": surface(score), "chances": surface(sigmoid(score), levels=64, limits=(0, 1))}


PROBABILITY_MAP = SHADING + ex.contour("scores", 0, width=2) + trip_marks()


# One trip's score and probability

my_delay = ex.slider(np.linspace(0, 10, 41), default=6.5, label="Delay", format=".2f", unit=" min")
my_share = ex.slider(range(0, 51, 2), default=24, label="Running late", unit="%")


@ex.step
def fitted() -> ex.Frame:
    model = fit(TRIPS)
    # In real units, the bias is the score at (0, 0) and a weight is what one more unit adds.
    b, one_minute, one_percent = model.decision_function(np.array([[0, 0], [1, 0], [0, 1]]))
    z = np.linspace(-15, 15, 121)
    return {
        **trip_tables(TRIPS),
        **surfaces(model.decision_function(GRID)),
        "curve": {"z": z, "p": sigmoid(z).round(4)},
        "w1": one_minute - b,
        "w2": one_percent - b,
        "b": b,
        "best_loss": log_loss(model.decision_function(TRIPS.train), TRIPS.train_late),
        "train_count": len(TRIPS.train),
        "test_count": len(TRIPS.test),
    }


@ex.step
def my_trip(fitted: ex.Frame, my_delay: float, my_share: float) -> ex.Frame:
    z = fitted["w1"] * my_delay + fitted["w2"] * my_share + fitted["b"]
    p = float(sigmoid(z))
    return {"z": z, "p": p, "chance": probability_text(p)}


diamond = partial(ex.marker, shape="diamond", size=220, color="ink", stroke="paper", clip=False)
my_place = trip_map(PROBABILITY_MAP, diamond(x="my_delay", y="my_share"))
my_chance = ex.plot(
    ex.curve("curve", color="muted", clip=False),
    ex.rule(x="z", y="p", y2=0, strokeDash=[3, 3]),
    ex.rule(x="z", y="p", x2=-15, strokeDash=[3, 3]),
    diamond(x="z", y="p"),
    x=ex.axis("z", "Score z", (-15, 15)),
    y=ex.axis("p", "Probability p of late", (0, 1), ticks=[0, 0.5, 1]),
    height=MAP_HEIGHT,
)
probability = ex.figure(
    fitted,
    my_trip,
    chart=[ex.panel(my_place, pick=ex.pick(x=my_delay, y=my_share)), ex.panel(my_chance, phone_height=160)],
    readouts=[ex.stat("Score z", "{z:+.2f}"), ex.stat("Probability of late", "{chance}", color="orange")],
    alt="A trip that leaves {my_delay} minutes late, with {my_share}% of trains running late, scores {z:.2f}: "
    "a probability of {chance} that it arrives late.",
)


@ex.claim
def the_three_example_trips_are_as_described() -> None:
    assert probability.at(my_delay=1, my_share=10)["p"] < 0.01
    assert probability.at(my_delay=9, my_share=40)["p"] > 0.99
    assert abs(probability.at(my_delay=5, my_share=24)["p"] - 0.5) < 0.1
    assert probability.at()["w1"] > 0 and probability.at()["w2"] > 0


# Training

RATE = 0.5
POOR_START = (-1.5, 1.0, 1.0)  # w₁, w₂ and b, for standardised features
steps = ex.play(range(121), label="Step", per_second=15)


def with_ones(rows: Floats) -> Floats:
    """A third feature that is always 1 lets the bias be learned like any weight."""
    return np.column_stack([standardise(rows), np.ones(len(rows))])


def descend(trips: Trips, count: int) -> Floats:
    """The weights at the start and after each of `count` steps of gradient descent."""
    x, y = with_ones(trips.train), trips.train_late
    path = [np.array(POOR_START)]
    for _ in range(count):
        gradient = x.T @ (sigmoid(x @ path[-1]) - y) / len(y)
        path.append(path[-1] - RATE * gradient)
    return np.array(path)


@ex.step(over=steps)
def moving_line(steps: list[int]) -> Iterator[ex.Frame]:
    for weights in descend(TRIPS, max(steps))[steps]:
        yield surfaces(with_ones(GRID) @ weights)


@ex.step
def progress(fitted: ex.Frame) -> ex.Frame:
    scores = descend(TRIPS, 120) @ with_ones(TRIPS.train).T
    history = {
        "steps": range(len(scores)),
        "loss": [log_loss(score, TRIPS.train_late) for score in scores],
        "accuracy": ((scores > 0) == TRIPS.train_late).mean(axis=1),
    }
    return {"history": history, "train_trips": fitted["train_trips"], "best_loss": fitted["best_loss"], "rate": RATE}


losses = ex.plot(
    ex.curve("history", color="faint", strokeWidth=1),
    ex.curve("history", upto=steps, size=90, clip=False),
    ex.rule(y="best_loss", label="lowest possible", color="muted", strokeDash=[4, 3]),
    x=ex.axis("steps", "Step", (0, 120)),
    y=ex.axis("loss", "Log loss"),
    height=MAP_HEIGHT,
)
training = ex.figure(
    moving_line,
    progress,
    chart=[ex.panel(trip_map(PROBABILITY_MAP), phone_height=270), ex.panel(losses, phone_height=160)],
    readouts=[ex.stat("Log loss", "{history.loss:.3f}"), ex.stat("Training accuracy", "{history.accuracy:.1%}")],
    alt="After {steps:# step|# steps} the log loss is {history.loss:.3f}, "
    "and {history.accuracy:.0%} of the training trips are on the right side of the line.",
)


@ex.claim
def the_line_swings_round_and_then_the_colours_strengthen() -> None:
    end = training.at(steps=120)
    loss, accuracy = end["history"]["loss"], end["history"]["accuracy"]
    assert accuracy[0] < 0.5 and accuracy[20] > 0.8 and abs(accuracy[120] - accuracy[20]) < 0.03
    assert np.all(np.diff(loss) < 0) and 0 < loss[120] - end["best_loss"] < 0.01
    assert end["chances"].values.std() > training.at(steps=20)["chances"].values.std()


# The threshold

threshold = ex.slider(np.arange(2, 99) / 100, default=0.5, label="Threshold", format=".2f")


@ex.step
def held_out() -> ex.Frame:
    model = fit(TRIPS)
    trips = trip_table(TRIPS.test, TRIPS.test_late) | {"p": model.predict_proba(TRIPS.test)[:, 1]}
    return {"test_trips": trips, "scores": surface(model.decision_function(GRID))}


@ex.step
def warnings(held_out: ex.Frame, threshold: float) -> ex.Frame:
    warned = held_out["test_trips"]["p"] > threshold
    counts = confusion_matrix(TRIPS.test_late, warned).ravel()
    cleared, false_alarms, missed, caught = counts
    return {
        "matrix": {
            "really": ["On time", "On time", "Late", "Late"],
            "predicted": ["On time", "Late", "On time", "Late"],
            "name": ["cleared", "false alarm" if false_alarms == 1 else "false alarms", "missed", "caught"],
            "trips": counts,
        },
        "cut": np.log(threshold / (1 - threshold)),  # the score at which p equals the threshold
        "caught": caught,
        "missed": missed,
        "false_alarms": false_alarms,
        "precision": caught / (caught + false_alarms),
        "recall": caught / (caught + missed),
        "accuracy": (caught + cleared) / len(warned),
    }


WRONG = "(datum.p > threshold) != (datum.outcome == 'Late')"
mistakes = ex.marker("test_trips", where=WRONG, filled=False, size=150, color="red", strokeWidth=1.2, tooltip=None)
verdicts = trip_map(ex.regions("scores", "cut"), TEST_MARKS, mistakes)

cells = alt.Chart(ex.table("matrix")).mark_rect(stroke=ex.colors.paper, strokeWidth=4, cornerRadius=6)
ink = either("datum.predicted == datum.really", "ink", "red")
matrix = ex.plot(
    cells.encode(fill=tint("datum.predicted == 'Late'")),
    ex.label("matrix", column="trips", fontSize=24, fontWeight="bold", dy=-7).encode(color=ink),
    ex.label("matrix", column="name", dy=14).encode(color=ink),
    x=alt.X("predicted:N", title="Predicted", sort=None).axis(domain=False, ticks=False),
    y=alt.Y("really:N", title="Really", sort=None).axis(domain=False, ticks=False),
    height=MAP_HEIGHT,
)
decision = ex.figure(
    held_out,
    warnings,
    chart=[ex.panel(verdicts, phone_height=270), ex.panel(matrix, phone_height=160)],
    readouts=[
        ex.stat("Precision", "{precision:.0%}"),
        ex.stat("Recall", "{recall:.0%}"),
        ex.stat("Accuracy", "{accuracy:.0%}"),
    ],
    alt="At a threshold of {threshold}, {caught:# late trip is|# late trips are} caught and {missed} missed, "
    "with {false_alarms:# false alarm|# false alarms}.",
)


@ex.claim
def the_threshold_trades_precision_for_recall() -> None:
    low, middle, high = (decision.at(threshold=value) for value in (0.1, 0.5, 0.9))
    assert low["recall"] > 0.9 and high["precision"] > 0.9
    assert low["recall"] > middle["recall"] > high["recall"]
    assert low["precision"] < middle["precision"] < high["precision"]
