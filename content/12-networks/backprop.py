"""A small neural network, written out so that every moment of its training can be kept."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

RATE = 0.01
PENALTY = 1e-4  # on the squared weights
# Adam's usual 1e-8 lets a computer's last digits grow into a different network. This does not.
DAMPING = 1e-3


class Activation(NamedTuple):
    bend: Callable[[Floats], Floats]
    slope: Callable[[Floats], Floats | float]  # in terms of the neuron's output


ACTIVATIONS = {
    "tanh": Activation(np.tanh, lambda output: 1 - output**2),
    "ReLU": Activation(lambda score: np.maximum(score, 0), np.sign),
    "None": Activation(lambda score: score, lambda output: 1.0),
}


class Network:
    """Layers of the given sizes, ending in one sigmoid neuron. All its weights and biases lie in `parameters`."""

    def __init__(self, sizes: Sequence[int], activation: Activation, parameters: Floats | None = None) -> None:
        self.sizes, self.activation = sizes, activation
        self.parameters = _random_start(sizes) if parameters is None else parameters
        self.weights: list[Floats] = []
        self.biases: list[Floats] = []
        start = 0
        for inputs, outputs in pairwise(sizes):
            layer = self.parameters[start : start + (inputs + 1) * outputs].reshape(inputs + 1, outputs)
            self.weights.append(layer[:-1])
            self.biases.append(layer[-1])
            start += layer.size

    def forward(self, rows: Floats) -> list[Floats]:
        """What each layer puts out for each row: the rows themselves first, the probabilities last."""
        layers = [rows]
        for weights, biases in zip(self.weights[:-1], self.biases[:-1], strict=True):
            layers.append(self.activation.bend(layers[-1] @ weights + biases))
        score = layers[-1] @ self.weights[-1] + self.biases[-1]
        return [*layers, 0.5 + 0.5 * np.tanh(score / 2)]  # the sigmoid, in a form that cannot overflow

    def score(self, rows: Floats) -> Floats:
        """What goes into the last neuron's sigmoid. The boundary is where this is 0."""
        return np.asarray(self.forward(rows)[-2] @ self.weights[-1][:, 0] + self.biases[-1])

    def probability(self, rows: Floats) -> Floats:
        return self.forward(rows)[-1][:, 0]

    def loss(self, rows: Floats, late: NDArray[np.int64]) -> float:
        """The log loss, without the penalty."""
        p = self.probability(rows)
        return float(-np.log(np.where(late, p, 1 - p).clip(1e-12)).mean())

    def gradient(self, rows: Floats, late: NDArray[np.int64]) -> Floats:
        """Backpropagation: the slope of the loss plus PENALTY / 2 × the squared weights, for each parameter."""
        *layers, p = self.forward(rows)
        blame = (p - late[:, None]) / len(rows)
        slopes: list[Floats] = []
        for inputs, weights in zip(reversed(layers), reversed(self.weights), strict=True):
            slopes = [(inputs.T @ blame + PENALTY * weights).ravel(), blame.sum(axis=0), *slopes]
            if inputs is not rows:
                blame = (blame @ weights.T) * self.activation.slope(inputs)
        return np.concatenate(slopes)


def _random_start(sizes: Sequence[int]) -> Floats:
    """Neurons that started alike would stay alike. Wider layers get smaller weights, so that no score starts huge."""
    rng = np.random.default_rng(0)
    layers = [rng.uniform(-1, 1, (n + 1) * m) * np.sqrt(6 / (n + m)) for n, m in pairwise(sizes)]
    return np.concatenate(layers)


def train(network: Network, rows: Floats, late: NDArray[np.int64], epochs: Sequence[int]) -> Iterator[Network]:
    """Full-batch Adam. Gives the network as it is at each of the rising `epochs`."""
    drift, size = np.zeros((2, network.parameters.size))  # running means of the gradient and of its square
    for done, wanted in pairwise([0, *epochs]):
        for epoch in range(done + 1, wanted + 1):
            gradient = network.gradient(rows, late)
            drift += 0.1 * (gradient - drift)
            size += 0.001 * (gradient**2 - size)
            rate = RATE * (1 - 0.999**epoch) ** 0.5 / (1 - 0.9**epoch)  # both means start at 0, and so too low
            step = rate * drift / (np.sqrt(size) + DAMPING)
            network = Network(network.sizes, network.activation, network.parameters - step)
        yield network
