"""Chapter 3: gradient descent on the line of chapter 2, before and after standardising its feature."""

from functools import partial
from typing import Any

import altair as alt
import numpy as np

import explorable as ex
from central_line import series as series
from descent_maths import ALL_ROWS, Array, descend, largest_stable_rate, standardise, steps_needed
from line import best as best
from line import loss_surface, mse, valley_map
from line import paired as paired
from line import terrain as terrain
from line_charts import OFF_THE_MAP, line_plot, loss_map, notice, pin

STEPS = 40
NEAR = 1.01  # A descent has arrived when its loss is within 1% of the lowest.
HOPELESS = 100_000  # It is stopped once its loss is past this.
RAW_START, RAW_RATE = (0.9, 70), 0.0001
W_RANGE, BIAS_RANGE = (-36, 48), (60, 118)


def journey(x: Array, y: Array, start: tuple[float, float], rate: float, lowest: float) -> ex.Frame:
    weights, biases = descend(x, y, start, [(rate, ALL_ROWS)] * STEPS).T
    losses = mse(x, y, weights, biases)
    diverges = losses[-1] > losses[0]
    last = int(np.argmax(losses > HOPELESS)) or STEPS
    if diverges:
        verdict = "Diverges"
    elif losses[-1] < NEAR * lowest:
        verdict = f"Arrives in {np.argmax(losses < NEAR * lowest)}"
    else:
        verdict = "Crawls"
    columns = {
        "tick": np.arange(STEPS + 1),
        "weight": np.round(weights, 4),
        "bias": np.round(biases, 3),
        "loss": np.round(losses, 2),
    }
    path = {name: column[: last + 1] for name, column in columns.items()}
    return {"path": path, "verdict": verdict, "diverges": diverges, "last": last}


bowl_map = partial(
    loss_map,
    x=ex.axis("weight", "Weight w", W_RANGE, grid=False),
    y=ex.axis("bias", "Bias b", BIAS_RANGE, grid=False),
    losses=(40, 3000),
)


def loss_plot(*layers: Any, highest: float, **options: Any) -> alt.LayerChart:
    """The loss on a log scale, over a dashed line at the lowest possible."""
    floor = ex.rule(y="lowest", color="gold", strokeDash=[5, 3], strokeWidth=1.5)
    y = ex.axis("loss", "Loss (MSE)", (30, highest), scale="log", ticks=[100, 1000, 10_000, 100_000], format="~s")
    return ex.plot(floor, *layers, y=y, **options)


def panels(tick: ex.Control, pick: Any, draw_map: Any, slope: str, intercept: str) -> list[Any]:
    """The path over the map, the current line over the data, and the loss so far."""
    so_far, now = ex.table("path", upto=tick), ex.table("path", at=tick)
    lost = alt.expr("diverges ? 'Diverging: off the map' : 'Overshot the edge of the map'")
    on_map = draw_map(
        ex.curve(so_far, order=False, color="ink", strokeWidth=1.25),
        ex.marker(so_far, size=18, opacity=0.85, tooltip=None),
        pin("path", at=tick),
        notice(now, text=lost, where=OFF_THE_MAP),
        legend=False,
        height=265,
    )
    losses = loss_plot(
        ex.curve("path", upto=tick, color="orange", size=60),
        notice(now, text=alt.expr("'Stopped at step ' + last"), where=f"datum.loss > {HOPELESS}"),
        x=ex.axis("tick", "Step", (0, STEPS)),
        highest=HOPELESS,
        height=265,
    )
    return [
        ex.panel(on_map, pick=pick, share=1.75, phone_height=220),
        ex.panel(line_plot(now, slope, intercept, height=265), share=1.1, phone_height=145),
        ex.panel(losses, phone_height=110),
    ]


READOUTS = [
    ex.stat("Loss", "{path.loss:,.2f}", color="orange"),
    ex.stat("Lowest possible", "{lowest:.2f}", color="gold"),
    ex.stat("This run", "{verdict}", color="blue"),
]
ALT = (
    "Descent at a rate of {rate}. At step {path.tick} the weight is {path.weight:.4f}, the bias {path.bias:.3f} "
    "and the loss {path.loss:.2f}; the lowest possible is {lowest:.2f}. {verdict}."
)


@ex.step
def target(best: ex.Frame) -> ex.Frame:
    return {"lowest": best["mse"]}


@ex.step
def facts(paired: ex.Frame, best: ex.Frame) -> ex.Frame:
    x = paired["pairs"]["x"]
    offset = np.subtract(RAW_START, [best["a"], best["b"]])
    steps = steps_needed(x, offset, RAW_RATE, excess=(NEAR - 1) * best["mse"])
    return {"limit": largest_stable_rate(x), "steps": round(steps, -4), "mean": x.mean(), "deviation": x.std()}


@ex.step
def standardised(paired: ex.Frame) -> ex.Frame:
    return {"z": standardise(paired["pairs"]["x"]), "y": paired["pairs"]["y"]}


@ex.step
def round_terrain(standardised: ex.Frame, best: ex.Frame, facts: ex.Frame) -> ex.Frame:
    z, y = standardised["z"], standardised["y"]
    return {
        "losses": loss_surface(z, y, W_RANGE, BIAS_RANGE),
        "optimum": [{"weight": best["a"] * facts["deviation"], "bias": y.mean()}],
        "centre": facts["mean"],
        "spread": facts["deviation"],
    }


def raw_descent() -> Any:
    a = ex.slider([0.1, 0.3, 0.5, 0.7, 0.9, 1.1], default=RAW_START[0], label="Starting a")
    b = ex.slider(range(-10, 100, 20), default=RAW_START[1], label="Starting b")
    rates = [0.000005, 0.00001, 0.00002, 0.00005, 0.0001, 0.0002]
    rate = ex.slider(rates, default=RAW_RATE, label="Learning rate η", format=".6f")
    tick = ex.play(range(STEPS + 1), default=STEPS, label="Step", per_second=6)

    @ex.step
    def walk(paired: ex.Frame, best: ex.Frame, a: float, b: float, rate: float) -> ex.Frame:
        return journey(paired["pairs"]["x"], paired["pairs"]["y"], (a, b), rate, best["mse"])

    chart = panels(tick, ex.pick(x=a, y=b), valley_map, "datum.weight", "datum.bias")
    return ex.figure(paired, terrain, target, walk, chart=chart, controls=[rate, tick], readouts=READOUTS, alt=ALT)


def standardised_descent() -> Any:
    w = ex.slider(range(-30, 50, 10), default=-20, label="Starting w")
    b = ex.slider(range(65, 120, 10), default=65, label="Starting b")
    rate = ex.slider([0.01, 0.03, 0.1, 0.3, 0.5, 0.8, 1.1], default=0.3, label="Learning rate η", format=".2f")
    tick = ex.play(range(STEPS + 1), default=STEPS, label="Step", per_second=6)

    @ex.step
    def walk(standardised: ex.Frame, best: ex.Frame, w: float, b: float, rate: float) -> ex.Frame:
        return journey(standardised["z"], standardised["y"], (w, b), rate, best["mse"])

    # ŷ = w·z + b is still a straight line in x.
    slope = "datum.weight / spread"
    chart = panels(tick, ex.pick(x=w, y=b), bowl_map, slope, f"datum.bias - centre * {slope}")
    return ex.figure(
        paired, round_terrain, target, walk, chart=chart, controls=[rate, tick], readouts=READOUTS, alt=ALT
    )


canyon = raw_descent()
bowl = standardised_descent()


@ex.claim
def on_raw_x_descent_zigzags_into_the_canyon_then_crawls() -> None:
    frame = canyon.at()
    weights, biases, losses = (np.array(frame["path"][name]) for name in ("weight", "bias", "loss"))
    assert np.all(np.diff(np.sign(np.diff(weights[:8]))) != 0)
    assert np.ptp(biases) < 0.1
    assert frame["verdict"] == "Crawls" and 0 <= losses[20] - losses[-1] < 0.05


@ex.claim
def the_next_notch_diverges() -> None:
    data = paired(series())
    assert RAW_RATE < facts(data, best(data))["limit"] < 0.0002
    assert canyon.at(rate=0.0002)["verdict"] == "Diverges"
    assert canyon.at(rate=0.0002)["last"] < STEPS


@ex.claim
def the_bowl_is_descended_in_a_few_steps_from_any_start() -> None:
    for w in range(-30, 50, 10):
        for b in range(65, 120, 10):
            assert bowl.at(w=w, b=b)["path"]["loss"][6] < NEAR * bowl.at()["lowest"]
            assert bowl.at(w=w, b=b, rate=0.5)["verdict"] == "Arrives in 1"
            assert bowl.at(w=w, b=b, rate=1.1)["verdict"] == "Diverges"
