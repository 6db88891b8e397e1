"""The two sites of the contract build unchanged, and agree with separate scikit-learn fits."""

import shutil

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, make_moons
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import train_test_split
from sklearn.tree import DecisionTreeClassifier

pytestmark = pytest.mark.slow


def build_copy(site, folder):
    for path in (folder / "content").iterdir():
        if path.is_file():
            shutil.copyfile(path, site.root / "content" / path.name)
    site.build()


def test_minimal(site, shared):
    build_copy(site, shared / "sites/minimal")
    for setting in ({}, {"depth": 1, "seed": 4}, {"depth": 20, "seed": 2}):
        x, x_test, y, y_test = train_test_split(
            *load_breast_cancer(return_X_y=True), random_state=setting.get("seed", 0)
        )
        model = DecisionTreeClassifier(max_depth=setting.get("depth", 3), random_state=0).fit(x, y)
        scores = [model.score(x, y), model.score(x_test, y_test)]
        assert site.show("trees.tree", **setting) == {
            "test": scores[1],
            "bars": {"rows": ["training", "test"], "accuracy": scores},
        }


def test_forest(site, shared):
    build_copy(site, shared / "sites/forest")
    x, y = make_moons(400, noise=0.3, random_state=0)
    grid = np.stack(np.meshgrid(np.linspace(-2, 3, 80), np.linspace(-1.5, 2, 80)), -1).reshape(-1, 2)
    for trees, depth, seed in [(1, 1, 0), (5, 7, 1), (100, 19, 2)]:
        model = RandomForestClassifier(trees, max_depth=depth, random_state=seed).fit(x[:200], y[:200])
        frame = site.show("forest.forest", trees=trees, depth=depth, seed=seed)
        assert frame["accuracy"] == pytest.approx(model.score(x[200:], y[200:]))
        assert (frame["regions"]["x"], frame["regions"]["y"]) == ([-2, 3], [-1.5, 2])
        assert np.abs(np.ravel(frame["regions"]["values"]) - model.predict_proba(grid)[:, 1]).max() < 0.002
