"""Chapter 3: gradient descent on the line of chapter 2, before and after standardising its feature."""

from typing import Any

import altair as alt
import numpy as np

import explorable as ex
from central_line import series as series
from descent_maths import ALL_ROWS, Array, descend, largest_stable_rate, standardise, steps_needed
from line import A_RANGE, AXES, B_RANGE, loss_surface, mse
from line import best as best
from line import paired as paired
from line import terrain as terrain
from line_charts import Range, loss_map, map_axes, marker, notice, scatter, straight_line

Results = dict[str, Any]

STEPS = 40
NEAR = 1.01  # A descent has arrived when its loss is within 1% of the lowest.
HOPELESS = 100_000  # It is stopped once its loss is past this.
RAW_START, RAW_RATE = (0.9, 70), 0.0001
W_RANGE, BIAS_RANGE = (-36, 48), (60, 118)
BOWL_AXES = map_axes("Weight w", W_RANGE, "Bias b", BIAS_RANGE)
BOWL_LOSSES = (40, 3000)


def journey(x: Array, y: Array, start: tuple[float, float], rate: float, lowest: float) -> Results:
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


def loss_axis(highest: float) -> alt.Y:
    loss = alt.Y("loss:Q", title="Loss (MSE)").scale(type="log", domain=[30, highest], nice=False)
    return loss.axis(values=[100, 1000, 10_000, 100_000], format="~s")


def floor_line(highest: float) -> Any:
    rule = alt.Chart(ex.table("floor")).mark_rule(color=ex.colors.gold, strokeDash=[5, 3], strokeWidth=1.5)
    return rule.encode(y=loss_axis(highest))


def panels(tick: Any, pick: Any, ground: Any, axes: Results, edges: tuple[Range, Range], line: tuple[str, str]) -> Any:
    """The path over the map, the current line over the data, and the loss so far."""
    so_far, now = alt.Chart(ex.table("path", upto=tick)), alt.Chart(ex.table("path", at=tick))
    outside = f"!inrange(datum.weight, {list(edges[0])}) || !inrange(datum.bias, {list(edges[1])})"
    on_map = alt.layer(
        ground.properties(height=265),
        so_far.mark_line(color=ex.colors.ink, strokeWidth=1.25).encode(order="tick:Q", **axes),
        so_far.mark_circle(color=ex.colors.ink, size=18, tooltip=None).encode(**axes),
        marker(now).encode(**axes),
        notice(now, "diverges ? 'Diverging: off the map' : 'Overshot the edge of the map'", when=outside),
    )
    over_time = {"x": alt.X("tick:Q", title="Step").scale(domain=[0, STEPS]), "y": loss_axis(HOPELESS)}
    loss_curve = alt.layer(
        floor_line(HOPELESS).properties(height=265),
        so_far.mark_line(color=ex.colors.orange).encode(**over_time),
        now.mark_circle(color=ex.colors.orange, size=60, opacity=1, tooltip=None).encode(**over_time),
        notice(now, "'Stopped at step ' + last", when=f"datum.loss > {HOPELESS}"),
    )
    return [
        ex.panel(on_map, pick=pick, share=1.75, phone_height=220),
        ex.panel(scatter(265) + straight_line(now, *line), share=1.1, phone_height=145),
        ex.panel(loss_curve, phone_height=110),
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
def target(best: Results) -> Results:
    return {"lowest": best["mse"], "floor": [{"loss": best["mse"]}]}


@ex.step
def facts(paired: Results, best: Results) -> Results:
    x = paired["pairs"]["x"]
    offset = np.subtract(RAW_START, [best["a"], best["b"]])
    steps = steps_needed(x, offset, RAW_RATE, excess=(NEAR - 1) * best["mse"])
    return {"limit": largest_stable_rate(x), "steps": round(steps, -4), "mean": x.mean(), "deviation": x.std()}


@ex.step
def standardised(paired: Results) -> Results:
    return {"z": standardise(paired["pairs"]["x"]), "y": paired["pairs"]["y"]}


@ex.step
def round_terrain(standardised: Results, best: Results, facts: Results) -> Results:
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
    def walk(paired: Results, best: Results, a: float, b: float, rate: float) -> Results:
        return journey(paired["pairs"]["x"], paired["pairs"]["y"], (a, b), rate, best["mse"])

    ground = loss_map(AXES, legend=False)
    chart = panels(tick, ex.pick(x=a, y=b), ground, AXES, (A_RANGE, B_RANGE), ("datum.weight", "datum.bias"))
    return ex.figure(paired, terrain, target, walk, chart=chart, controls=[rate, tick], readouts=READOUTS, alt=ALT)


def standardised_descent() -> Any:
    w = ex.slider(range(-30, 50, 10), default=-20, label="Starting w")
    b = ex.slider(range(65, 120, 10), default=65, label="Starting b")
    rate = ex.slider([0.01, 0.03, 0.1, 0.3, 0.5, 0.8, 1.1], default=0.3, label="Learning rate η", format=".2f")
    tick = ex.play(range(STEPS + 1), default=STEPS, label="Step", per_second=6)

    @ex.step
    def walk(standardised: Results, best: Results, w: float, b: float, rate: float) -> Results:
        return journey(standardised["z"], standardised["y"], (w, b), rate, best["mse"])

    # ŷ = w·z + b is still a straight line in x.
    line = ("datum.weight / spread", "datum.bias - datum.weight * centre / spread")
    ground = loss_map(BOWL_AXES, legend=False, losses=BOWL_LOSSES)
    chart = panels(tick, ex.pick(x=w, y=b), ground, BOWL_AXES, (W_RANGE, BIAS_RANGE), line)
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
