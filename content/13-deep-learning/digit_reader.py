"""A network that reads scikit-learn's handwritten digits, and ways to look inside it."""

import warnings
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.datasets import load_digits
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier

Floats = NDArray[np.float64]

TEST_ROWS = 500  # which leaves 1,297 to train on
HIDDEN = 16


@dataclass
class Reader:
    model: MLPClassifier
    images: Floats  # the test digits, each a row of 64 pixels from 0 (paper) to 1 (ink)
    truth: NDArray[np.int64]

    def layers(self) -> list[Floats]:
        """For each test digit: its pixels, each hidden layer's activations, and the ten probabilities."""
        layers = [self.images]
        for weights, biases in zip(self.model.coefs_[:-1], self.model.intercepts_[:-1], strict=True):
            layers.append(1 / (1 + np.exp(-(layers[-1] @ weights + biases))))
        return [*layers, self.model.predict_proba(self.images)]

    def pull(self, layer: int) -> Floats:
        """How much ink in each pixel (rows) raises the score of each neuron (columns), on average over the digits."""
        slopes = self.model.coefs_[0][None]
        for activations, weights in zip(self.layers()[1:layer], self.model.coefs_[1:], strict=False):
            slopes = (slopes * (activations * (1 - activations))[:, None]) @ weights
        return np.asarray(slopes.mean(axis=0))


def train_reader() -> Reader:
    pixels, truth = load_digits(return_X_y=True)
    images, test_images, truth, test_truth = train_test_split(pixels / 16, truth, test_size=TEST_ROWS, random_state=0)
    model = MLPClassifier(
        (HIDDEN, HIDDEN),
        activation="logistic",
        alpha=0.05,
        # Whole batches and a large epsilon give the same network on every computer.
        batch_size=len(images),
        epsilon=1e-4,
        learning_rate_init=0.02,
        max_iter=500,
        n_iter_no_change=500,
        random_state=0,
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # 500 epochs is the plan
        model.fit(images, truth)
    return Reader(model, test_images, test_truth)


def explained_by_digit(activations: Floats, truth: NDArray[np.int64]) -> float:
    """The share of a layer's variation that comes from which digit it is. The rest is handwriting."""
    typical = np.array([activations[truth == digit].mean(axis=0) for digit in range(10)])
    return float(typical[truth].var(axis=0).sum() / activations.var(axis=0).sum())
