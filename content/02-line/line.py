"""Chapter 2: predict each period from the one before, with a straight line."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.linear_model import LinearRegression

import explorable as ex
from central_line import series as series
from line_charts import Range, line_plot, loss_map, pin, residuals

Array = NDArray[np.float64]

A_RANGE, B_RANGE = (0, 1.2), (-20, 100)
SLOPES = np.round(np.linspace(*A_RANGE, 121), 2)
INTERCEPTS = np.round(np.linspace(*B_RANGE, 601), 1)
MOVES = 40

a = ex.slider(SLOPES, default=0.3, label="Slope a", format=".2f")
b = ex.slider(INTERCEPTS, default=50, label="Intercept b", format=".1f")
move = ex.play(range(MOVES + 1), label="Fit the line", per_second=12)


def mse(x: Array, y: Array, slope: ArrayLike, intercept: ArrayLike) -> Any:
    """The loss of one line, or of a whole array of lines."""
    predicted = np.expand_dims(slope, -1) * x + np.expand_dims(intercept, -1)
    return np.mean((y - predicted) ** 2, axis=-1)


def loss_surface(x: Array, y: Array, slopes: Range, intercepts: Range) -> ex.Surface:
    grid = np.meshgrid(np.linspace(*slopes, 65), np.linspace(*intercepts, 65))
    return ex.Surface(mse(x, y, *grid), x=slopes, y=intercepts)


@ex.step
def paired(series: ex.Frame) -> ex.Frame:
    """Each period beside the one before it. A period that follows a gap has no partner."""
    periods = series["periods"]
    follows = np.diff(periods["index"]) == 1
    x, y = periods["operated"][:-1][follows], periods["operated"][1:][follows]
    return {"pairs": {"x": x, "y": y, "label": periods["label"][1:][follows]}, "baseline": y.var()}


@ex.step
def best(paired: ex.Frame) -> ex.Frame:
    x, y = paired["pairs"]["x"], paired["pairs"]["y"]
    model = LinearRegression().fit(x[:, None], y)
    slope, intercept = model.coef_[0], model.intercept_
    lowest = mse(x, y, slope, intercept)
    a_notch = SLOPES[np.abs(SLOPES - slope).argmin()]
    return {
        "count": len(x),
        "a": slope,
        "b": intercept,
        "mse": lowest,
        "gain": 1 - lowest / paired["baseline"],
        "copy_mse": mse(x, y, 1, 0),
        "after_60": slope * 60 + intercept,
        "after_98": slope * 98 + intercept,
        "usual": intercept / (1 - slope),
        # The settings nearest to these lines, for links in the prose.
        "a_notch": a_notch,
        "b_notch": INTERCEPTS[mse(x, y, a_notch, INTERCEPTS).argmin()],
        "flat_notch": INTERCEPTS[mse(x, y, 0, INTERCEPTS).argmin()],
    }


@ex.step
def score(paired: ex.Frame, a: float) -> ex.Frame:
    """One row for each intercept, so that the two sliders do not multiply the work."""
    return {"line": {"mse": np.round(mse(paired["pairs"]["x"], paired["pairs"]["y"], a, INTERCEPTS), 2)}}


@ex.step
def terrain(paired: ex.Frame, best: ex.Frame) -> ex.Frame:
    return {
        "losses": loss_surface(paired["pairs"]["x"], paired["pairs"]["y"], A_RANGE, B_RANGE),
        "optimum": [{"weight": best["a"], "bias": best["b"]}],
    }


@ex.step
def route(best: ex.Frame) -> ex.Frame:
    """Evenly spaced lines, from a poor one to the best."""
    slopes, intercepts = np.linspace([0.1, 30], [best["a"], best["b"]], MOVES + 1).T
    return {"route": {"weight": slopes, "bias": intercepts}}


@ex.step
def on_route(paired: ex.Frame, route: ex.Frame, move: int) -> ex.Frame:
    slope, intercept = route["route"]["weight"][move], route["route"]["bias"][move]
    loss = mse(paired["pairs"]["x"], paired["pairs"]["y"], slope, intercept)
    return {"slope": slope, "intercept": intercept, "mse": loss}


valley_map = partial(
    loss_map,
    x=ex.axis("weight", "Slope a", A_RANGE, grid=False),
    y=ex.axis("bias", "Intercept b", B_RANGE, grid=False),
    losses=(40, 12_000),
    height=340,
)
BASELINE = ex.stat("Baseline's MSE", "{baseline:.2f}")
READOUTS = [
    ex.equation(r"\hat y = \value{a:.2f}\,x\; \value{b:+.1f}"),
    ex.stat("This line's MSE", "{line.mse:,.2f}", color="orange"),
    BASELINE,
]

chosen_line = line_plot(ex.table("line", at=b), "a", "b", residuals("a", "b"))

fit = ex.figure(
    paired,
    score,
    chart=chosen_line.properties(width=620),
    readouts=READOUTS,
    controls=[a, b],
    alt="Each period against the one before. The line with slope {a:.2f} and intercept {b:.1f} "
    "has an MSE of {line.mse:.2f}; the baseline's is {baseline:.2f}.",
)

chosen_place = valley_map(pin(x="a", y="b", clip=False))
landscape = ex.figure(
    paired,
    terrain,
    score,
    chart=[ex.panel(chosen_place, pick=ex.pick(x=a, y=b), phone_height=235), ex.panel(chosen_line, phone_height=185)],
    readouts=READOUTS,
    controls=[a, b],
    alt="A map of the MSE, with a long diagonal valley. At slope {a:.2f} and intercept {b:.1f} it is {line.mse:.2f}.",
)

trail = ex.curve(ex.table("route", upto=move), color="ink", strokeWidth=1.5)
moving_place = valley_map(trail, pin("route", at=move))
moving_line = line_plot(ex.table("route", at=move), "slope", "intercept", residuals("slope", "intercept"))
fitting = ex.figure(
    paired,
    terrain,
    route,
    on_route,
    chart=[ex.panel(moving_place, phone_height=235), ex.panel(moving_line, phone_height=185)],
    readouts=[
        ex.equation(r"\hat y = \value{slope:.3f}\,x\; \value{intercept:+.2f}"),
        ex.stat("This line's MSE", "{mse:,.2f}", color="orange"),
        BASELINE,
    ],
    alt="After {move:# move|# moves} towards the best line, the slope is {slope:.2f}, "
    "the intercept {intercept:.1f} and the MSE {mse:.2f}.",
)


def mse_at(slope: float, intercept: float) -> float:
    return float(fit.at(a=slope)["line"]["mse"][INTERCEPTS.tolist().index(intercept)])


@ex.claim
def the_sliders_reach_the_baseline_and_the_best_line() -> None:
    data = paired(series())
    known = best(data)
    assert abs(mse_at(0, known["flat_notch"]) - data["baseline"]) < 0.02
    assert abs(mse_at(known["a_notch"], known["b_notch"]) - known["mse"]) < 0.02


@ex.claim
def copying_beats_the_baseline_and_a_gentler_slope_beats_copying() -> None:
    data = paired(series())
    known = best(data)
    assert known["mse"] < mse_at(1, 0) < data["baseline"]
    assert 0 < known["a"] < 1
    assert 60 < known["after_60"] < known["usual"] < known["after_98"] < 98


@ex.claim
def the_opening_line_is_too_low() -> None:
    pairs = fit.at()["pairs"]
    assert np.mean(np.array(pairs["y"]) > 0.3 * np.array(pairs["x"]) + 50) > 0.8


@ex.claim
def the_valley_is_gentle_along_its_floor_and_steep_across() -> None:
    assert max(mse_at(0.5, 44), mse_at(0.9, 9)) < 1.3 * best(paired(series()))["mse"]
    assert mse_at(0.5, 9) > 10 * mse_at(0.9, 9)


@ex.claim
def every_move_lowers_the_loss() -> None:
    assert np.all(np.diff([fitting.at(move=move)["mse"] for move in range(MOVES + 1)]) < 0)
