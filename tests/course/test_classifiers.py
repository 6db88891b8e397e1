"""The trips, logistic regression and nearest neighbours, against separate fits and direct sums."""

import numpy as np
import pytest
from scipy.interpolate import RegularGridInterpolator
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier

import logistic
import logistic_curves
import neighbours
from trips import DELAY, SHAPES, SHARE, grid, make_trips, standardise, surface


def read_off(drawn, rows):
    """A surface's value at each row, interpolated as its contour is."""
    height, width = drawn.values.shape
    axes = np.linspace(*drawn.y, height), np.linspace(*drawn.x, width)
    return RegularGridInterpolator(axes, drawn.values)(rows[:, ::-1])


def separate_neighbours(trips, k):
    return KNeighborsClassifier(k).fit(standardise(trips.train), trips.train_late)


@pytest.mark.parametrize("shape", SHAPES)
def test_trips_are_balanced_on_the_chart_and_never_shared_between_training_and_test(shape):
    trips = make_trips(shape)
    rows = np.vstack([trips.train, trips.test])
    assert np.all((rows > [DELAY[0], SHARE[0]]) & (rows < [DELAY[1], SHARE[1]]))
    assert len(np.unique(rows, axis=0)) == len(rows)
    assert trips.train_late.mean() == trips.test_late.mean() == 0.5
    assert np.array_equal(make_trips(shape, test=10).train, trips.train)


def test_a_surface_lies_the_same_way_as_its_grid():
    drawn = surface(grid(5) @ [100, 1])
    assert read_off(drawn, np.array([[2.0, 45.0], [9.0, 3.0]])) == pytest.approx([245, 903])


def test_descent_ends_at_the_weights_that_scikit_learn_finds():
    trips = logistic.TRIPS
    model = LogisticRegression(alpha=0, tol=1e-10).fit(standardise(trips.train), trips.train_late)
    assert logistic.descend(trips, 8000)[-1] == pytest.approx([*model.coef_[0], *model.intercept_], abs=1e-5)


def test_a_step_follows_the_numerical_gradient_of_scikit_learns_log_loss():
    x, y = logistic.with_ones(logistic.TRIPS.train), logistic.TRIPS.train_late
    before, after = logistic.descend(logistic.TRIPS, 4)[-2:]

    def loss(weights):
        return metrics.log_loss(y, 1 / (1 + np.exp(-x @ weights)))

    gradient = np.array([(loss(before + nudge) - loss(before - nudge)) / 2e-6 for nudge in 1e-6 * np.eye(3)])
    assert after == pytest.approx(before - logistic.RATE * gradient, abs=1e-7)
    assert logistic.training.at()["history"]["loss"][3] == pytest.approx(loss(before))


@pytest.mark.parametrize("steps", [0, 7, 120])
def test_the_line_at_each_step_is_that_of_a_run_which_stops_there(steps):
    trips, frame = logistic.TRIPS, logistic.training.at(steps=steps)
    scores = logistic.with_ones(trips.train) @ logistic.descend(trips, steps)[-1]
    drawn = read_off(frame["scores"], trips.train)
    assert drawn == pytest.approx(scores, rel=0.01, abs=0.005)
    assert frame["history"]["accuracy"][steps] == np.mean((drawn > 0) == trips.train_late)


@pytest.mark.parametrize("trip", [(0, 0), (6.5, 24), (10, 50)])
def test_the_printed_weights_give_the_models_probability_and_a_score_on_the_chart(trip):
    model = LogisticRegression(alpha=0, tol=1e-12, max_iter=1000).fit(logistic.TRIPS.train, logistic.TRIPS.train_late)
    frame = logistic.probability.at(my_delay=trip[0], my_share=trip[1])
    assert frame["p"] == pytest.approx(model.predict_proba([trip])[0, 1], rel=1e-4)
    assert frame["curve"]["z"][0] < frame["z"] < frame["curve"]["z"][-1]


@pytest.mark.parametrize("threshold", [0.02, 0.3, 0.5, 0.98])
def test_precision_and_recall_are_those_of_the_region_that_is_drawn(threshold):
    frame, late = logistic.decision.at(threshold=threshold), logistic.TRIPS.test_late
    warned = read_off(frame["scores"], logistic.TRIPS.test) > frame["cut"]
    assert frame["precision"] == pytest.approx(metrics.precision_score(late, warned))
    assert frame["recall"] == pytest.approx(metrics.recall_score(late, warned))
    matrix = frame["matrix"]
    for really, predicted, count in zip(matrix["really"], matrix["predicted"], matrix["trips"], strict=True):
        assert count == np.sum((late == (really == "Late")) & (warned == (predicted == "Late")))


@pytest.mark.parametrize("shape", SHAPES)
def test_the_bent_boundary_sorts_the_test_trips_as_the_readout_says(shape):
    trips, frame = make_trips(shape), logistic_curves.bend.at(shape=shape, squares=True)
    assert frame["weights"] == 5
    assert frame["test"] == np.mean((read_off(frame["scores"], trips.test) > 0) == trips.test_late)


@pytest.mark.parametrize("shape", neighbours.NOISE)
def test_every_probe_point_lists_the_neighbours_that_a_separate_model_consults(shape):
    trips = neighbours.trips(shape)
    places = np.column_stack(list(neighbours.dots(trips)["places"].values()))
    ballots = list(neighbours.ballots(trips, list(range(len(places)))))
    assert np.array_equal([[one["my_delay"], one["my_share"]] for one in ballots], places)
    listed, late = (np.array([one["voters"][column] for one in ballots]) for column in ("trip", "late"))
    assert np.array_equal(listed[: len(trips.train), 0], range(len(trips.train)))
    for k in (1, 9, 51):
        model = separate_neighbours(trips, k)
        assert np.array_equal(listed[:, :k], model.kneighbors(standardise(places), return_distance=False))
        assert late[:, k - 1] == pytest.approx(k * model.predict_proba(standardise(places))[:, 1])


@pytest.mark.parametrize("shape", neighbours.NOISE)
def test_one_search_gives_the_regions_and_accuracies_of_a_fit_for_each_k(shape):
    trips, ks = neighbours.trips(shape), neighbours.KS.tolist()
    scores = neighbours.accuracy(trips)["scores"]
    for row, (k, lead) in enumerate(zip(ks, neighbours.leads(trips, trips.test, ks), strict=True)):
        model = separate_neighbours(trips, k)
        predicted = model.predict(standardise(trips.test))
        assert np.array_equal(lead > 0, predicted)
        assert scores["test"][row] == np.mean(predicted == trips.test_late)
        assert scores["train"][row] == model.score(standardise(trips.train), trips.train_late)


@pytest.mark.parametrize("k", [1, 9, 51])
def test_the_drawn_boundary_is_within_a_pixel_of_the_true_one(k):
    trips = neighbours.trips("Circles")
    rows, model = neighbours.places(trips), separate_neighbours(trips, k)
    drawn = read_off(neighbours.choosing.at(shape="Circles", k=k)["lead"], rows) > 0
    pixel = 4 / 400
    nearby = [model.predict(standardise(rows) + np.array([x, y]) * pixel) for x in (-1, 0, 1) for y in (-1, 0, 1)]
    assert np.all((drawn == np.array(nearby)).any(axis=0))


def test_a_reader_sees_a_line_to_each_neighbour_that_the_model_consults(course, read):
    reader = read(course, "08-neighbours.html?neighbours.k=5&neighbours.shape=Moons")
    figure, trips = reader.figure("neighbours.vote"), neighbours.trips("Moons")
    dots = figure.locator(".live .mark-symbol").first.locator("path")
    dots.nth(17).hover(force=True)
    reader.page.wait_for_url(lambda url: "neighbours.place=17" in url)
    lines = reader.figure("neighbours.vote").locator(".live .mark-rule.role-mark line")

    places = dots.evaluate_all("marks => marks.map(mark => mark.getAttribute('transform'))")
    starts = lines.evaluate_all("marks => marks.map(mark => mark.getAttribute('transform'))")
    consulted = separate_neighbours(trips, 5).kneighbors(standardise(trips.train[[17]]), return_distance=False)[0]
    assert sorted(places.index(start) for start in starts) == sorted(consulted)
    assert reader.value("neighbours.vote.voters.late") == str(trips.train_late[consulted].sum())
