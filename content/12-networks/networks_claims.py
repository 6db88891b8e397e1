"""What chapter 12 says about its own figures."""

import numpy as np

import explorable as ex
from networks import journeys, largest, learning, playground
from neuron import inside
from trips import SHAPES, grid, standardise


def accuracy(shape: str, neurons: int, layers: int, activation: str = "tanh") -> float:
    frame = playground.at(shape=shape, neurons=neurons, layers=layers, activation=activation)
    return float(frame["scores"]["accuracy"][-1])


def straightness(shape: str, neuron: int) -> float:
    """1 if a neuron's score, before its tanh, is a flat slope over the two features, and less the more it bends."""
    output = inside.at(shape=shape, chosen=neuron)["enlarged"].values.ravel()
    unsaturated = np.abs(output) < 0.9
    score, plane = np.arctanh(output[unsaturated]), np.column_stack([grid(64), np.ones(64**2)])[unsaturated]
    return float(1 - np.var(score - plane @ np.linalg.lstsq(plane, score)[0]) / np.var(score))


@ex.claim
def on_the_spiral_two_neurons_fail_and_eight_succeed() -> None:
    assert all(accuracy("Spiral", 2, layers) < 0.8 and accuracy("Spiral", 8, layers) > 0.95 for layers in (1, 2))


@ex.claim
def three_neurons_can_fence_in_a_circle_and_two_cannot() -> None:
    assert accuracy("Circles", 2, 1) < 0.85 < 0.9 < accuracy("Circles", 3, 1)


@ex.claim
def four_neurons_learn_xor() -> None:
    assert accuracy("XOR", 4, 1) > 0.95


@ex.claim
def without_an_activation_only_the_linear_shape_is_learned() -> None:
    assert accuracy("Linear", 8, 2, "None") > 0.95
    assert all(accuracy(shape, 8, 2, "None") < 0.7 for shape in ("Circles", "XOR", "Spiral"))


@ex.claim
def one_kink_is_enough_for_the_spiral() -> None:
    assert accuracy("Spiral", 8, 2, "ReLU") > 0.9


@ex.claim
def some_flat_neuron_serves_as_a_bias() -> None:
    def largest_constant_push(shape: str) -> float:
        """The most that a neuron whose output hardly varies adds to a score in the next layer."""
        network = largest(journeys(shape))[-1]
        hidden = network.forward(standardise(grid(20)))[1:-1]
        pushes = [
            np.abs(output.mean() * onward).max()
            for outputs, weights in zip(hidden, network.weights[1:], strict=True)
            for output, onward in zip(outputs.T, weights, strict=True)
            if np.ptp(output) < 0.2
        ]
        return float(max(pushes, default=0))

    assert any(largest_constant_push(shape) > 1 for shape in SHAPES)


@ex.claim
def the_first_layer_is_straight_and_the_second_bends() -> None:
    assert all(straightness("Spiral", neuron) > 0.99 for neuron in range(8))
    assert all(straightness("Spiral", neuron) < 0.8 for neuron in range(8, 16))


@ex.claim
def on_the_circles_a_second_layer_neuron_measures_distance_from_the_centre() -> None:
    distance = np.hypot(*np.meshgrid(*[np.linspace(-2, 2, 64)] * 2)).ravel()
    response = inside.at(shape="Circles", chosen=8)["enlarged"].values.ravel()
    assert abs(np.corrcoef(response, distance)[0, 1]) > 0.7


@ex.claim
def training_starts_as_a_guess_and_lowers_the_loss() -> None:
    assert 0.4 < learning.at()["scores"]["accuracy"][0] < 0.6
    for shape in SHAPES:
        loss = learning.at(shape=shape)["scores"]["training"]
        assert loss[-1] < 0.2 * loss[0]


@ex.claim
def a_large_network_overfits_the_moons() -> None:
    scores = learning.at(shape="Moons")["scores"]
    assert scores["test"][-1] > 1.5 * min(scores["test"])
    assert scores["training"][-1] == min(scores["training"])
