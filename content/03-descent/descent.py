"""Chapter 3: gradient descent with one number to learn, the constant of chapter 1."""

import numpy as np

import explorable as ex
from central_line import series as series
from descent_maths import Array, descend_constant
from line_charts import notice

START, STEPS = 68, 25
SHOWN = (56, 121)
PLAIN_OVERSHOOT = 0.25  # A smaller one dies away too fast to look like a bounce.

rate = ex.slider(np.round(np.linspace(0.01, 1.1, 110), 2), default=0.15, label="Learning rate η", format=".2f")
tick = ex.play(range(STEPS + 1), label="Step", per_second=4)


@ex.step
def brute_force() -> ex.Frame:
    """A hundred values for each weight, and a billion models scored each second."""
    seconds_a_year = 365.25 * 24 * 3600
    return {"two_weights": 100**2, "years_for_ten": round(100**10 / 1e9 / seconds_a_year, -2)}


@ex.step
def hill(series: ex.Frame) -> ex.Frame:
    y = series["periods"]["operated"]
    constants = np.linspace(*SHOWN, 66)
    losses = [np.mean((y - c) ** 2) for c in constants]
    return {"curve": {"c": constants, "loss": np.round(losses, 1)}, "lowest": y.var()}


def describe(path: Array, losses: Array, y: Array) -> str:
    """One word for what a run does."""
    before, after = path[:2] - y.mean()
    overshoot = -after / before  # How far past the bottom a step lands, as a share of how far away it began.
    if np.isclose(overshoot, 1):
        return "Stuck"
    if overshoot > 1:
        return "Diverges"
    if overshoot > PLAIN_OVERSHOOT:
        return "Bounces"
    return "Converges" if losses[-1] < 1.01 * y.var() else "Crawls"


@ex.step
def roll(series: ex.Frame, rate: float) -> ex.Frame:
    y = series["periods"]["operated"]
    path = descend_constant(y, START, rate, STEPS)
    losses = np.array([np.mean((y - c) ** 2) for c in path])
    # Each column keeps just the digits that are printed, since rounding twice can change the last one.
    columns = {
        "tick": range(STEPS + 1),
        "c": np.round(path, 3),
        "loss": np.round(losses, 1),
        "gradient": np.round(2 * (path - y.mean()), 1) + 0.0,  # Adding 0 turns −0 into 0.
    }
    return {"path": columns, "verdict": describe(path, losses, y)}


so_far = ex.table("path", upto=tick)
tangent = ex.rule(
    "path",
    at=tick,
    x="datum.c - 6",
    y="datum.loss - 6 * datum.gradient",
    x2="datum.c + 6",
    y2="datum.loss + 6 * datum.gradient",
    strokeWidth=1.5,
    strokeDash=[5, 3],
)
hillside = ex.plot(
    ex.curve("curve", color="orange"),
    ex.curve(so_far, order=False, strokeWidth=1.25, opacity=0.7),
    ex.marker(so_far, size=55, opacity=0.8, tooltip=None),
    tangent,
    ex.marker("path", at=tick, size=280, stroke="paper", strokeWidth=2),
    notice("path", at=tick, text="↑ Diverging: the ball has left the chart", where="datum.loss > 1100"),
    x=ex.axis("c", "Prediction c (%)", SHOWN),
    y=ex.axis("loss", "Loss (MSE)", (0, 1100)),
)

ball = ex.figure(
    hill,
    roll,
    chart=ex.panel(hillside, phone_height=235),
    readouts=[
        ex.stat("Loss", "{path.loss:,.1f}", color="orange"),
        ex.stat("Gradient", "{path.gradient:+z.1f}", color="ink"),
        ex.stat("This run", "{verdict}", color="blue"),
    ],
    alt="A ball on a U-shaped loss curve. After {tick:# step|# steps} at a rate of {rate:.2f} "
    "it is at {path.c:.3f}, where the loss is {path.loss:.1f}. {verdict}.",
)


@ex.claim
def the_four_rates_crawl_converge_bounce_and_diverge() -> None:
    verdicts = [ball.at(rate=rate)["verdict"] for rate in (0.01, 0.15, 0.9, 1.05)]
    assert verdicts == ["Crawls", "Converges", "Bounces", "Diverges"]
    bouncing = ball.at(rate=0.9)
    assert np.all(np.diff(np.sign(bouncing["path"]["gradient"])) != 0)
    assert bouncing["path"]["loss"][-1] < 1.01 * bouncing["lowest"]
    assert ball.at(rate=1.05)["path"]["loss"][-1] > 1100


@ex.claim
def at_a_rate_of_1_the_ball_hops_between_two_places() -> None:
    stuck = ball.at(rate=1)
    assert stuck["verdict"] == "Stuck"
    assert len(set(stuck["path"]["c"])) == 2


@ex.claim
def the_ball_starts_left_of_the_bottom_and_its_steps_shrink() -> None:
    path = ball.at()["path"]
    assert path["gradient"][0] < 0
    assert np.all(np.diff(path["c"][:12], n=2) < 0)
