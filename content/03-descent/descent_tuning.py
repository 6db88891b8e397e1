"""Chapter 3: how many rows each step reads, and how the learning rate is chosen."""

from typing import Any

import altair as alt
import numpy as np

import explorable as ex
from descent_maps import HOPELESS, NEAR, bowl_map, loss_plot
from descent_maps import round_terrain as round_terrain
from descent_maps import standardised as standardised
from descent_maps import target as target
from descent_maths import ALL_ROWS, batches, descend
from line import mse
from line_charts import OFF_THE_MAP, notice, pin
from looks import by_kind

START, RATE = (-20, 65), 0.025
WORK, SHUFFLES = 300, 6
RATES = [0.001, 0.002, 0.003, 0.005, 0.01, 0.02, 0.03, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9, 1.1, 1.5, 2]

batch = ex.choice(["All", "5", "1"], default="5", label="Rows a step")
shrink = ex.toggle(label="Shrink the rate")
shuffle = ex.resample(SHUFFLES, label="Shuffle again")
work = ex.play(range(0, WORK + 1, 2), default=WORK, label="Rows read", per_second=20)
budget = ex.slider(range(1, 101), default=10, label="Steps allowed")


@ex.step
def stumble(standardised: ex.Frame, batch: str, shrink: bool, shuffle: int) -> ex.Frame:
    z, y = standardised["z"], standardised["y"]
    size = len(y) if batch == "All" else int(batch)
    steps = np.arange(WORK // size + 1)
    rates = RATE * (1 - steps[:-1] / steps[-1]) if shrink else np.full(steps[-1], RATE)
    plan = zip(rates, batches(len(y), size, len(rates), seed=shuffle), strict=True)
    weights, biases = descend(z, y, START, plan).T
    path = {"weight": weights, "bias": biases, "loss": mse(z, y, weights, biases)}
    return {"path": {"work": steps * size, "steps": steps} | {name: np.round(path[name], 2) for name in path}}


@ex.step(over=budget)
def trials(standardised: ex.Frame, target: ex.Frame, budget: list[int]) -> Any:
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


so_far = ex.table("path", upto=work)
on_map = bowl_map(
    ex.curve(so_far, order=False, color="ink", strokeWidth=1.25),
    pin("path", at=work),
    notice("path", at=work, text="Knocked off the map", where=OFF_THE_MAP),
    legend=False,
    height=300,
)
over_work = loss_plot(
    # The loss holds until the step's last row has been read.
    ex.curve(so_far, color="orange", strokeWidth=1.75, interpolate="step-after"),
    ex.rule("path", at=work, x2=alt.expr("work"), color="orange", strokeWidth=1.75),
    x=ex.axis("work", "Rows read", (0, WORK)),
    highest=5000,
    height=300,
)

noise = ex.figure(
    round_terrain,
    target,
    stumble,
    chart=[ex.panel(on_map, phone_height=225), ex.panel(over_work, phone_height=150)],
    readouts=[
        ex.stat("Loss", "{path.loss:,.2f}", color="orange"),
        ex.stat("Lowest possible", "{lowest:.2f}", color="gold"),
        ex.stat("Steps taken", "{path.steps}", color="ink"),
    ],
    alt="Rows a step: {batch}. After {work} rows and {path.steps:# step|# steps} the loss is {path.loss:.2f}; "
    "the lowest possible is {lowest:.2f}.",
)

BY_OUTCOME = by_kind("outcome", ["Still on the way", "Arrived", "Diverged"], "orange", "blue", "red")
TOOLTIP = [alt.Tooltip("rate:Q", title="Rate"), alt.Tooltip("outcome:N", title="Outcome")]
search = ex.figure(
    target,
    trials,
    chart=loss_plot(
        ex.curve("trials", color="faint", strokeWidth=1.5),
        ex.marker("trials", size=80, tooltip=TOOLTIP).encode(**BY_OUTCOME),
        x=ex.axis("rate", "Learning rate η", (0.0008, 2.5), scale="log", ticks=[0.001, 0.01, 0.1, 1], format="~f"),
        highest=1.5 * HOPELESS,
        height=280,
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
