"""Chapter 3: how many rows each step reads, and how the learning rate is chosen."""

from typing import Any

import altair as alt
import numpy as np

import explorable as ex
from descent_maps import BIAS_RANGE, BOWL_AXES, BOWL_LOSSES, HOPELESS, NEAR, W_RANGE, floor_line, loss_axis
from descent_maps import round_terrain as round_terrain
from descent_maps import standardised as standardised
from descent_maps import target as target
from descent_maths import ALL_ROWS, batches, descend
from line import mse
from line_charts import loss_map, marker, notice

Results = dict[str, Any]

START, RATE = (-20, 65), 0.025
WORK, SHUFFLES = 300, 6
RATES = [0.001, 0.002, 0.003, 0.005, 0.01, 0.02, 0.03, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9, 1.1, 1.5, 2]

batch = ex.choice(["All", "5", "1"], default="5", label="Rows a step")
shrink = ex.toggle(label="Shrink the rate")
shuffle = ex.resample(SHUFFLES, label="Shuffle again")
work = ex.play(range(0, WORK + 1, 2), default=WORK, label="Rows read", per_second=20)
budget = ex.slider(range(1, 101), default=10, label="Steps allowed")


@ex.step
def stumble(standardised: Results, batch: str, shrink: bool, shuffle: int) -> Results:
    z, y = standardised["z"], standardised["y"]
    size = len(y) if batch == "All" else int(batch)
    steps = np.arange(WORK // size + 1)
    rates = RATE * (1 - steps[:-1] / steps[-1]) if shrink else np.full(steps[-1], RATE)
    plan = zip(rates, batches(len(y), size, steps[-1], seed=shuffle), strict=True)
    weights, biases = descend(z, y, START, plan).T
    path = {"weight": weights, "bias": biases, "loss": mse(z, y, weights, biases)}
    return {"path": {"work": steps * size, "steps": steps} | {name: np.round(path[name], 2) for name in path}}


@ex.step(over=budget)
def trials(standardised: Results, target: Results, budget: list[int]) -> Any:
    z, y = standardised["z"], standardised["y"]
    paths = np.array([descend(z, y, START, [(rate, ALL_ROWS)] * max(budget)) for rate in RATES])
    for steps in budget:
        losses = mse(z, y, *paths[:, steps].T)
        diverged, arrived = losses > mse(z, y, *START), losses < NEAR * target["lowest"]
        outcome = np.select([diverged, arrived], ["Diverged", "Arrived"], "Still on the way")
        good = np.array(RATES)[arrived]
        yield {
            "trials": {"rate": RATES, "loss": np.round(np.minimum(losses, HOPELESS), 2), "outcome": outcome},
            "slowest": good.min(),
            "fastest": good.max(),
        }


so_far, now = alt.Chart(ex.table("path", upto=work)), alt.Chart(ex.table("path", at=work))
OVER_WORK: Results = {"x": alt.X("work:Q", title="Rows read").scale(domain=[0, WORK]), "y": loss_axis(5000)}
OUTSIDE = f"!inrange(datum.weight, {list(W_RANGE)}) || !inrange(datum.bias, {list(BIAS_RANGE)})"

noise = ex.figure(
    round_terrain,
    target,
    stumble,
    chart=[
        ex.panel(
            alt.layer(
                loss_map(BOWL_AXES, legend=False, losses=BOWL_LOSSES).properties(height=300),
                so_far.mark_line(color=ex.colors.ink, strokeWidth=1.25).encode(order="work:Q", **BOWL_AXES),
                marker(now).encode(**BOWL_AXES),
                notice(now, "'Knocked off the map'", when=OUTSIDE),
            ),
            phone_height=225,
        ),
        ex.panel(
            alt.layer(
                floor_line(5000).properties(height=300),
                # The loss holds until the step's last row has been read.
                so_far.mark_line(color=ex.colors.orange, strokeWidth=1.75, interpolate="step-after").encode(
                    **OVER_WORK
                ),
                now.mark_rule(color=ex.colors.orange, strokeWidth=1.75).encode(
                    x2=alt.datum(alt.expr("work")), **OVER_WORK
                ),
            ),
            phone_height=150,
        ),
    ],
    readouts=[
        ex.stat("Loss", "{path.loss:,.2f}", color="orange"),
        ex.stat("Lowest possible", "{lowest:.2f}", color="gold"),
        ex.stat("Steps taken", "{path.steps}", color="ink"),
    ],
    alt="Rows a step: {batch}. After {work} rows and {path.steps:# step|# steps} the loss is {path.loss:.2f}; "
    "the lowest possible is {lowest:.2f}.",
)

OUTCOMES = ["Still on the way", "Arrived", "Diverged"]
tried = alt.Chart(ex.table("trials"), height=280).encode(
    x=alt.X("rate:Q", title="Learning rate η")
    .scale(type="log", domain=[0.0008, 2.5], nice=False)
    .axis(values=[0.001, 0.01, 0.1, 1], format="~f"),
    y=loss_axis(1.5 * HOPELESS),
)
search = ex.figure(
    target,
    trials,
    chart=floor_line(1.5 * HOPELESS)
    + tried.mark_line(color=ex.colors.faint, strokeWidth=1.5)
    + tried.mark_point(filled=True, size=80, opacity=1).encode(
        color=alt.Color("outcome:N", legend=None).scale(
            domain=OUTCOMES, range=[ex.colors.orange, ex.colors.blue, ex.colors.red]
        ),
        shape=alt.Shape("outcome:N", legend=None).scale(domain=OUTCOMES, range=["circle", "square", "triangle"]),
        tooltip=[alt.Tooltip("rate:Q", title="Rate"), alt.Tooltip("outcome:N", title="Outcome")],
    ),
    readouts=[
        ex.stat("Smallest rate that arrives", "{slowest}", color="blue"),
        ex.stat("Largest rate that arrives", "{fastest}", color="blue"),
    ],
    alt="The loss after {budget:# step|# steps} at each learning rate. Rates from {slowest} to {fastest} arrive.",
)


def shuffled(column: str, **setting: Any) -> Any:
    """One column of the path, with a row for each shuffle."""
    return np.array([noise.at(shuffle=shuffle, **setting)["path"][column] for shuffle in range(SHUFFLES)])


@ex.claim
def smaller_batches_get_further_on_the_same_work() -> None:
    lowest, first_full_step = noise.at()["lowest"], noise.at(batch="All")["path"]["work"][1]
    assert shuffled("loss", batch="All")[:, -1].min() > 10 * lowest
    assert shuffled("loss", batch="5")[:, -1].max() < 2 * lowest
    assert np.median(shuffled("loss", batch="1")[:, :first_full_step].min(axis=1)) < 2 * lowest


@ex.claim
def single_rows_keep_jittering_until_the_rate_shrinks() -> None:
    fixed, shrinking = (np.ptp(shuffled("bias", batch="1", shrink=on)[:, -30:], axis=1) for on in (False, True))
    assert np.all(fixed > 2 * shrinking)


@ex.claim
def more_steps_rescue_small_rates_but_never_large_ones() -> None:
    assert search.at(budget=100)["slowest"] < search.at(budget=10)["slowest"] < search.at(budget=1)["slowest"]
    assert search.at(budget=1)["slowest"] == search.at(budget=1)["fastest"]
    assert all(search.at(budget=budget)["trials"]["outcome"][-3:] == ["Diverged"] * 3 for budget in (1, 10, 100))
