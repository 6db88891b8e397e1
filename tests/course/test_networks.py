"""Chapters 12 and 13: the hand-written training, and that the diagrams show the real networks."""

import numpy as np
import pytest
from sklearn.metrics import log_loss
from sklearn.neural_network import MLPClassifier

import digits
import explorable as ex
import networks
import neuron
from backprop import ACTIVATIONS, DAMPING, PENALTY, RATE, Network, train
from digit_reader import explained_by_digit, train_reader
from trips import grid, standardise

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

TRIPS = networks.journeys("Spiral")
ROWS, LATE = standardise(TRIPS.train), TRIPS.train_late
SCIKIT_NAMES = {"tanh": "tanh", "ReLU": "relu", "None": "identity"}


def scikit_twin(start, activation, epochs):
    """scikit-learn's network, trained afresh from the same starting weights."""

    class FromStart(MLPClassifier):
        def _init_coef(self, *_):
            weights, biases = next(layers)
            return weights.copy(), biases.copy()

    layers = zip(start.weights, start.biases, strict=True)
    return FromStart(
        start.sizes[1:-1],
        activation=SCIKIT_NAMES[activation],
        alpha=PENALTY * len(ROWS),
        batch_size=len(ROWS),
        shuffle=False,
        learning_rate_init=RATE,
        epsilon=DAMPING,
        max_iter=epochs,
        n_iter_no_change=epochs,
    ).fit(ROWS, LATE)


@pytest.fixture(scope="module")
def history():
    return networks.largest(TRIPS)


@pytest.fixture(scope="module")
def twin(history):
    return scikit_twin(history[0], "tanh", 300)


@pytest.fixture(scope="module")
def reader():
    return train_reader()


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize("sizes", [[2, 3, 1], [2, 4, 4, 1]])
def test_backpropagation_matches_a_numerical_gradient(activation, sizes):
    def penalised_loss(parameters):
        network = Network(sizes, ACTIVATIONS[activation], parameters)
        return network.loss(ROWS, LATE) + PENALTY / 2 * sum((weights**2).sum() for weights in network.weights)

    network = Network(sizes, ACTIVATIONS[activation])
    start, nudges = network.parameters, 1e-6 * np.eye(network.parameters.size)
    numerical = [(penalised_loss(start + nudge) - penalised_loss(start - nudge)) / 2e-6 for nudge in nudges]
    assert network.gradient(ROWS, LATE) == pytest.approx(numerical, abs=1e-8)


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_each_kept_epoch_matches_a_separate_fit_by_scikit_learn(activation):
    start = Network([2, 4, 4, 1], ACTIVATIONS[activation])
    for epochs, kept in zip([5, 120], list(train(start, ROWS, LATE, [5, 120])), strict=True):
        expected = scikit_twin(start, activation, epochs).predict_proba(ROWS)[:, 1]
        assert kept.probability(ROWS) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("activation", ["tanh", "ReLU"])
def test_training_does_not_amplify_last_digits(activation):
    start = Network([2, 8, 8, 1], ACTIVATIONS[activation])
    (one,), (other,) = (train(start, rows, LATE, [1500]) for rows in (ROWS, ROWS * (1 + 1e-15)))
    assert one.parameters == pytest.approx(other.parameters, abs=1e-9)


def test_the_printed_scores_are_scikit_learns(history, twin):
    row = networks.progress(history, TRIPS)["scores"][networks.EPOCHS.index(300)]
    test = standardise(TRIPS.test)
    assert row["training"] == pytest.approx(log_loss(LATE, twin.predict_proba(ROWS)), abs=5e-4)
    assert row["test"] == pytest.approx(log_loss(TRIPS.test_late, twin.predict_proba(test)), abs=5e-4)
    assert row["accuracy"] == twin.score(test, TRIPS.test_late)


def test_each_link_joins_the_two_neurons_whose_weight_it_shows(history, twin):
    frames = networks.layout(8, 2)["frames"]
    columns = [frames[:2], frames[2:10], frames[10:18], frames[18:]]
    drawn = {}
    for link in networks.wiring(history)["links"]:
        run, drop = map(float, link["curve"].split()[-1].split(","))
        ends = link["x"], link["y"], link["x"] + run, link["y"] - drop
        drawn[ends] = link["weights"][networks.EPOCHS.index(300)]
    assert len(drawn) == 88
    for layer, weights in enumerate(twin.coefs_):
        for (i, j), weight in np.ndenumerate(weights):
            source, target = columns[layer][i], columns[layer + 1][j]
            ends = source["x"] + source["half"], source["y"], target["x"] - target["half"], target["y"]
            (shown,) = (value for at, value in drawn.items() if np.abs(np.subtract(at, ends)).max() < 0.02)
            assert shown == pytest.approx(weight, abs=0.0051)


def test_thumbnails_and_the_map_show_the_responses_at_their_epoch(history, twin):
    (frame,), (verdict,) = networks.responses(history, [300]), networks.verdict(history, [300])
    *hidden, output = frame["thumbnails"]["response"]
    first = np.tanh(standardise(grid(14)) @ twin.coefs_[0] + twin.intercepts_[0])
    second = np.tanh(first @ twin.coefs_[1] + twin.intercepts_[1])
    assert np.column_stack([one.values.ravel() for one in hidden]) == pytest.approx(np.hstack([first, second]))
    assert (output.values.ravel() + 1) / 2 == pytest.approx(twin.predict_proba(standardise(grid(24)))[:, 1])
    assert list(verdict["score"].values.ravel() > 0) == list(twin.predict(standardise(grid(44))) == 1)


@pytest.mark.parametrize("chosen", [0, 7, 8, 15])
def test_the_enlarged_neuron_is_the_one_pointed_at(history, chosen):
    anatomy, large = neuron.anatomy(history), neuron.enlarge(history, chosen)["enlarged"].values
    spot, small = anatomy["spots"][chosen], anatomy["thumbnails"]["response"][chosen]
    assert (np.mean(small.x), np.mean(small.y)) == pytest.approx((spot["x"], spot["y"]))
    assert large[::63, ::63] == pytest.approx(small.values[::13, ::13])


def test_the_drawn_activations_lead_to_the_models_own_probabilities(reader):
    on_offer = digits.on_offer(reader)
    for column, row in [(4, 4), (2, 2), (1, 1)]:
        frame = digits.read(reader, on_offer, column, row)
        (picked,) = (
            one for one in digits.tray(reader, on_offer)["offered"] if (one["across"], one["down"]) == (column, row)
        )
        expected = reader.model.predict_proba(picked["picture"].values[::-1].reshape(1, 64))[0]
        second, last = ([node["activation"] for node in frame["nodes"] if node["depth"] == depth] for depth in (2, 3))
        odds = np.exp(second @ reader.model.coefs_[2] + reader.model.intercepts_[2])
        assert odds / odds.sum() == pytest.approx(expected, abs=0.005)
        assert last == pytest.approx(expected, abs=5e-4)
        assert (frame["answer"], frame["confidence"]) == (expected.argmax(), pytest.approx(expected.max()))
        assert picked["wrong"] != frame["correct"]


def test_a_second_layer_neurons_picture_is_its_mean_numerical_gradient(reader):
    (first, second, _), biases = reader.model.coefs_, reader.model.intercepts_

    def mean_scores(images):
        return (1 / (1 + np.exp(-(images @ first + biases[0]))) @ second).mean(axis=0)

    nudges = 1e-5 * np.eye(64)
    numerical = [(mean_scores(reader.images + nudge) - mean_scores(reader.images - nudge)) / 2e-5 for nudge in nudges]
    assert reader.pull(2) == pytest.approx(np.array(numerical), abs=1e-6)
    assert reader.pull(1) == pytest.approx(first)


def test_variation_explained_is_the_r_squared_of_a_fit_on_the_digit(reader):
    one_hot = np.eye(10)[reader.truth]
    residuals = np.linalg.lstsq(one_hot, reader.images)[1].sum()
    total = ((reader.images - reader.images.mean(axis=0)) ** 2).sum()
    assert explained_by_digit(reader.images, reader.truth) == pytest.approx(1 - residuals / total)


def test_the_diagram_follows_the_epoch_on_a_phone(course, read, history):
    reader = read(course, "12-networks.html", width=360)
    for index in (0, networks.EPOCHS.index(300)):
        diagram = reader.slide("networks.playground", "epoch", index).locator(".panel .live").first
        links = diagram.locator(".mark-symbol").first.locator("path")
        widths = np.array(links.evaluate_all("all => all.map(link => +link.getAttribute('stroke-width'))"))
        colours = np.array(links.evaluate_all("all => all.map(link => link.getAttribute('stroke'))"))
        weights = np.concatenate([layer.ravel() for layer in history[index].weights])
        assert np.corrcoef(widths, np.abs(weights))[0, 1] > 0.999
        assert set(colours[weights > 0.01]) == {ex.colors.orange}
        assert set(colours[weights < -0.01]) == {ex.colors.blue}
    sides = diagram.locator("image").evaluate_all("all => all.map(one => one.getBoundingClientRect().toJSON())")
    assert len(sides) == 19
    assert all(side["width"] >= 20 and side["width"] == pytest.approx(side["height"], abs=0.5) for side in sides)


def test_a_click_in_the_tray_picks_that_digit(course, read):
    reader = read(course, "13-deep-learning.html")
    tray = reader.figure("digits.reading").locator("[data-pick] .live image")
    box = tray.nth(7).bounding_box()
    reader.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    reader.figure("digits.reading")
    assert reader.value("digits.reading.written") == "7"


def test_the_reading_waits_for_the_signal_and_is_never_certain(course, read):
    reader = read(course, "13-deep-learning.html")
    verdict = reader.page.get_by_text("the network agrees")
    for position, arrived in [(23, False), (24, True)]:
        figure = reader.slide("digits.reading", "signal", position)
        assert verdict.is_visible() == arrived
        shown = figure.locator(".stat [data-value]").all_text_contents()
        assert shown == (["3", "3", "over 99.9%"] if arrived else ["3", "–", "–"])
        assert "100.0%" not in figure.inner_text()
