"""Squares and a product bend logistic regression's boundary."""

import numpy as np

import explorable as ex
from logistic import GRID, PROBABILITY_MAP, fit, surfaces
from trip_charts import TEST_MARKS, trip_map
from trips import CENTRE, SHAPES, make_trips, trip_tables

shape = ex.choice(SHAPES, default="Circles", label="Trips")
squares = ex.toggle(label="Add x₁², x₂² and x₁·x₂")


@ex.step
def refit(shape: str, squares: bool) -> ex.Frame:
    trips = make_trips(shape)
    model = fit(trips, degree=2 if squares else 1)
    return {
        **trip_tables(trips),
        **surfaces(model.decision_function(GRID)),
        "weights": model[-1].coef_.size,
        "train": model.score(trips.train, trips.train_late),
        "test": model.score(trips.test, trips.test_late),
    }


bend = ex.figure(
    refit,
    chart=trip_map(PROBABILITY_MAP, TEST_MARKS, width=460),
    readouts=[
        ex.stat("Training accuracy", "{train:.0%}", color="blue"),
        ex.stat("Test accuracy", "{test:.0%}", color="orange"),
    ],
    alt="On the {shape} trips, logistic regression with {weights} weights gets {test:.0%} of the test trips right.",
)


@ex.claim
def a_line_fails_on_circles_and_xor_until_the_features_are_added() -> None:
    for name in ("Circles", "XOR"):
        assert bend.at(shape=name, squares=False)["test"] < 0.62
        assert bend.at(shape=name, squares=True)["test"] > 0.85


@ex.claim
def an_xor_trip_is_late_when_one_feature_is_high_but_not_both() -> None:
    trips = bend.at(shape="XOR")["train_trips"]
    high_delay, high_share = (np.column_stack([trips["delay"], trips["share"]]) > CENTRE).T
    late = np.array(trips["outcome"]) == "Late"
    assert np.mean(late == (high_delay ^ high_share)) > 0.9


@ex.claim
def squares_are_not_enough_for_the_spiral() -> None:
    assert bend.at(shape="Spiral", squares=True)["test"] < 0.7
