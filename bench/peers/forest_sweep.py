"""The forest sweep written without explorable. Usage: forest_sweep.py plotly|panel FILE, or shared|separate WORKERS."""

import os

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import multiprocessing
import sys
from itertools import product
from typing import Any

import numpy as np
from sklearn.datasets import make_moons
from sklearn.ensemble import RandomForestClassifier

COUNTS, DEPTHS, SEEDS = [1, 2, 3, 5, 10, 20, 50, 100], range(1, 21), range(3)
FEATURES, LABELS = make_moons(400, noise=0.3, random_state=0)
XS, YS = np.linspace(-2, 3, 80), np.linspace(-1.5, 2, 80)
GRID = np.stack(np.meshgrid(XS, YS), -1).reshape(-1, 2)


def fit(count: int, depth: int, seed: int) -> Any:
    return RandomForestClassifier(count, max_depth=depth, random_state=seed).fit(FEATURES[:200], LABELS[:200])


def separate(count: int, depth: int, seed: int) -> tuple[Any, float]:
    model = fit(count, depth, seed)
    return model.predict_proba(GRID)[:, 1].reshape(80, 80), model.score(FEATURES[200:], LABELS[200:])


def shared(depth: int, seed: int) -> list[tuple[Any, float]]:
    rows = np.vstack([GRID, FEATURES[200:]]).astype(np.float32)
    votes = [tree.predict_proba(rows, check_input=False)[:, 1] for tree in fit(100, depth, seed).estimators_]
    shares = np.cumsum(votes, axis=0)[np.array(COUNTS) - 1] / np.array(COUNTS)[:, None]
    return [(share[:6400], float(np.mean((share[6400:] > 0.5) == LABELS[200:]))) for share in shares]


def with_plotly(path: str) -> None:
    import plotly.graph_objects as go

    frames = []
    for setting in product(COUNTS, DEPTHS, SEEDS):
        surface, accuracy = separate(*setting)
        layout = {"title": f"{accuracy:.3f}"}
        frames.append(go.Frame(name=str(setting), data=[go.Heatmap(z=surface.astype(np.float32))], layout=layout))
    jump = {"mode": "immediate", "frame": {"duration": 0}, "transition": {"duration": 0}}
    steps = [{"label": frame.name, "method": "animate", "args": [[frame.name], jump]} for frame in frames]
    heatmap = go.Heatmap(z=frames[0].data[0].z, x=XS, y=YS, zmin=0, zmax=1)
    points = go.Scatter(x=FEATURES[:200, 0], y=FEATURES[:200, 1], mode="markers", marker_symbol=LABELS[:200])
    go.Figure([heatmap, points], {"sliders": [{"steps": steps}]}, frames).write_html(path, auto_play=False)


def with_panel(path: str) -> None:
    import altair as alt
    import pandas as pd
    import panel as pn

    alt.data_transformers.disable_max_rows()
    pn.extension("vega")
    points = pd.DataFrame({"x": FEATURES[:200, 0], "y": FEATURES[:200, 1], "label": LABELS[:200]})

    def chart(count: int, depth: int, seed: int) -> Any:
        surface, accuracy = separate(count, depth, seed)
        cells = pd.DataFrame({"x": GRID[:, 0], "y": GRID[:, 1], "p": surface.ravel()}).round(3)
        ground = alt.Chart(cells, title=f"{accuracy:.3f}").mark_square().encode(x="x", y="y", color="p")
        return ground + alt.Chart(points).mark_point().encode(x="x", y="y", shape="label:N")

    sliders = [pn.widgets.DiscreteSlider(options=list(values)) for values in (COUNTS, DEPTHS, SEEDS)]
    pn.Column(*sliders, pn.bind(chart, *sliders)).save(path, embed=True, max_opts=20, progress=False)


if __name__ == "__main__":
    mode, argument = sys.argv[1:]
    if mode in ("plotly", "panel"):
        (with_plotly if mode == "plotly" else with_panel)(argument)
    else:
        with multiprocessing.get_context("fork").Pool(int(argument)) as pool:
            if mode == "shared":
                pool.starmap(shared, product(DEPTHS, SEEDS), chunksize=1)
            else:
                pool.starmap(separate, product(COUNTS, DEPTHS, SEEDS), chunksize=4)
