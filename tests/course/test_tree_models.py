"""Trees, forests and boosting, against scikit-learn's own predictions and separate fits."""

import re

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import ensemble_members
import ensemble_race
import ensembles
import tree_splits
import trees
from tree_shapes import leaf_rectangles
from tree_trips import NOISE, noisy_trips, resampled
from trips import DELAY, SHARE

MOONS, SPIRAL = noisy_trips("Moons"), noisy_trips("Spiral")


def predicted_by(boxes, rows):
    x, x2, y, y2, predicted = (np.array(boxes[name]) for name in ("x", "x2", "y", "y2", "predicted"))
    inside = (x < rows[:, :1]) & (rows[:, :1] <= x2) & (y < rows[:, 1:]) & (rows[:, 1:] <= y2)
    assert np.all(inside.sum(axis=1) == 1)
    return predicted[inside.argmax(axis=1)]


def scattered(count=2000):
    return np.random.default_rng(0).uniform([DELAY[0], SHARE[0]], [DELAY[1], SHARE[1]], (count, 2))


@pytest.mark.parametrize("shape", NOISE)
@pytest.mark.parametrize("depth", [1, 4, 20])
def test_the_rectangles_tile_the_map_and_predict_as_the_tree_does(shape, depth):
    trips = noisy_trips(shape)
    model = DecisionTreeClassifier(max_depth=depth, random_state=0).fit(trips.train, trips.train_late)
    frame, rows = trees.questions.at(shape=shape, depth=depth), np.vstack([trips.train, scattered()])
    assert np.array_equal(predicted_by(frame["leaves"], rows), model.predict(rows))
    assert len(frame["leaves"]["x"]) == frame["leaf_count"] == model.get_n_leaves()


def test_rectangles_are_cut_to_a_window_and_carry_a_regressors_values():
    model = DecisionTreeRegressor(max_depth=6, random_state=0).fit(MOONS.train, MOONS.train_late)
    boxes, rows = leaf_rectangles(model, (2, 6), (20, 30)), scattered() * [0.4, 0.2] + [2, 20]
    assert np.array_equal(predicted_by(boxes, rows), model.predict(rows))
    assert np.subtract(boxes["x2"], boxes["x"]) @ np.subtract(boxes["y2"], boxes["y"]) == pytest.approx(40)
    assert len(boxes["x"]) < model.get_n_leaves()


def test_following_the_written_rules_leads_to_the_trees_prediction():
    model = trees.grow(MOONS, 4)
    lines = list(trees.in_words(model))

    def follow(delay, share):
        at, level = 0, 0
        while question := re.search(r"(delay|trains late) ≤ ([\d.]+)", lines[at]):
            answer = "├ yes" if (delay if question[1] == "delay" else share) <= float(question[2]) else "└ no"
            at = next(n for n in range(at + 1, len(lines)) if lines[n].startswith(answer, 2 * level))
            level += 1
        return "LATE" in lines[at]

    # The rules round their cuts, so only the middle of each box is sure to agree.
    boxes = trees.rectangles(model)
    middles = np.column_stack([boxes["x"] + boxes["x2"], boxes["y"] + boxes["y2"]]) / 2
    assert [follow(*middle) for middle in middles] == model.predict(middles).tolist()
    right, held = np.array(re.findall(r"\((\d+) of (\d+)\)", "\n".join(lines)), dtype=int).sum(axis=0)
    assert (right, held) == (np.sum(model.predict(MOONS.train) == MOONS.train_late), len(MOONS.train))


@pytest.mark.parametrize("column", [0, 1])
def test_the_best_cut_and_its_impurity_are_those_of_scikit_learns_stump(column):
    feature = tree_splits.FEATURES[column]
    stump = DecisionTreeClassifier(max_depth=1).fit(MOONS.train[:, [column]], MOONS.train_late).tree_
    frame = tree_splits.purity.at(feature=feature, cut=tree_splits.best_cut(feature))
    assert tree_splits.best_cut(feature) == pytest.approx(stump.threshold[0])
    assert frame["after"] == pytest.approx(np.average(stump.impurity[1:], weights=stump.n_node_samples[1:]))
    assert [frame["below"], frame["above"]] == stump.n_node_samples[1:].tolist()
    assert frame["after"] == min(frame["tried"]["impurity"])


def test_a_resampled_tree_is_the_one_that_its_drawn_trips_give():
    frame = trees.unstable.at(shape="Moons", depth=3, draw=2)
    drawn = frame["drawn_trips"]
    rows, late = np.column_stack([drawn["delay"], drawn["share"]]), np.array(drawn["outcome"]) == "Late"
    model = DecisionTreeClassifier(max_depth=3, random_state=0).fit(rows, late, sample_weight=drawn["copies"])
    assert sum(drawn["copies"]) == len(MOONS.train) > len(rows)
    assert np.array_equal(predicted_by(frame["other_leaves"], scattered()), model.predict(scattered()))
    assert frame["changed"] == np.mean(model.predict(MOONS.test) != trees.grow(MOONS, 3).predict(MOONS.test))


@pytest.mark.parametrize(("method", "depth"), [("Forest", 2), ("Forest", 20), ("Boosting", 3)])
def test_the_first_trees_of_one_fit_are_a_separate_fit_of_that_many(method, depth):
    models, counts = ensembles.models(method, depth), [1, 2, 30]
    scores = next(ensembles.errors(models, [1]))["scores"]
    for count, frame in zip(counts, ensembles.growing(models, 1, counts), strict=True):
        samples = [resampled(SPIRAL, draw) for draw in range(ensembles.DRAWS)]
        separate = [ensembles.fit(method, sample, depth, count) for sample in samples]
        assert np.allclose(frame["chances"].values.ravel(), separate[1].predict_proba(ensembles.GRID)[:, 1], atol=1e-12)
        assert scores["test"][count - 1] == pytest.approx(1 - separate[1].score(SPIRAL.test, SPIRAL.test_late))
        assert scores["train"][count - 1] == pytest.approx(
            1 - separate[1].score(samples[1].train, samples[1].train_late)
        )
        late_votes = sum(model.predict(SPIRAL.test) for model in separate)
        assert scores["unsteady"][count - 1] == pytest.approx(np.mean(late_votes * (4 - late_votes)) / 6)


@pytest.mark.parametrize("shape", ["Moons", "Spiral"])
def test_the_rival_of_the_ensembles_is_an_ordinary_tree_at_its_best_depth(shape):
    trips = noisy_trips(shape)
    fits = [
        DecisionTreeClassifier(max_depth=d, random_state=0).fit(trips.train, trips.train_late) for d in range(1, 21)
    ]
    lowest = min(np.mean(fit.predict(trips.test) != trips.test_late) for fit in fits)
    assert ensemble_race.rival(shape)["best_tree"] == pytest.approx(lowest)
    assert 1 - max(trees.choosing.at(shape=shape)["scores"]["test"]) == pytest.approx(lowest)


def test_the_stored_map_settles_tied_votes_as_the_forest_does():
    frame, forest = ensemble_members.averaging.at(member=2), ensembles.fit("Forest", SPIRAL, 20, count=2)
    assert np.any(forest.predict_proba(ensembles.GRID) == 0.5)
    assert np.array_equal(frame["chances"].values.ravel() > 0.5, forest.predict(ensembles.GRID))
    assert frame["together"] == pytest.approx(1 - forest.score(SPIRAL.test, SPIRAL.test_late))
    assert np.array_equal(predicted_by(frame["leaves"], scattered()), forest.estimators_[1].predict(scattered()))


def test_each_boosted_stump_is_fitted_to_the_residuals_that_are_drawn():
    frame = ensemble_members.correcting.at(stage=6)
    before, after = (ensembles.fit("Boosting", MOONS, 1, count) for count in (5, 6))
    residuals = MOONS.train_late - before.predict_proba(MOONS.train)[:, 1]
    assert frame["residuals"]["residual"] == pytest.approx(np.abs(residuals), abs=0.005)
    stump = DecisionTreeRegressor(max_depth=1).fit(MOONS.train, residuals)
    pushes = predicted_by(frame["leaves"], MOONS.train)
    assert np.array_equal(pushes > 0, stump.predict(MOONS.train) > 0)
    added = after.decision_function(MOONS.train) - before.decision_function(MOONS.train)
    assert added == pytest.approx(ensembles.RATE * pushes, abs=1e-4)
