"""Chapter 1: predict the same number every time, and measure how wrong that is."""

from functools import partial

import altair as alt
import numpy as np
from numpy.typing import NDArray

import explorable as ex
from central_line import series as series

CONSTANTS = np.round(np.linspace(70, 100, 601), 2)
PENALTIES = {"MSE": np.square, "MAE": np.abs}

c = ex.slider(CONSTANTS, default=78, label="Prediction c", format=".2f", unit="%")
measure = ex.choice(["MSE", "MAE"], label="Error")
what_if = ex.slider(range(86), default=27, label="Worst period", unit="%")


def error(y: NDArray[np.float64], constant: float, measure: str) -> float:
    return float(np.mean(PENALTIES[measure](y - constant)))


def nearest_notch(value: float) -> float:
    return float(CONSTANTS[np.abs(CONSTANTS - value).argmin()])


@ex.step
def facts(series: ex.Frame) -> ex.Frame:
    y = series["periods"]["operated"]
    mean, median, worst = y.mean(), np.median(y), y.argmin()
    return {
        "mean": mean,
        "median": median,
        "mean_notch": nearest_notch(mean),
        "median_notch": nearest_notch(median),
        "mse_at_mean": error(y, mean, "MSE"),
        "mae_at_mean": error(y, mean, "MAE"),
        "mse_at_median": error(y, median, "MSE"),
        "mae_at_median": error(y, median, "MAE"),
        "mse_at_100": error(y, 100, "MSE"),
        "mae_at_100": error(y, 100, "MAE"),
        "times_worse": error(y, 100, "MSE") / error(y, mean, "MSE"),
        "worst_label": series["periods"]["label"][worst],
        "worst": y[worst],
        "worst_miss": mean - y[worst],
        "worst_squared": (mean - y[worst]) ** 2,
        "worst_is_lockdown": series["periods"]["label"][worst] == "2020-21 P1",
    }


@ex.step
def history(series: ex.Frame) -> ex.Frame:
    periods = series["periods"]
    return {"periods": {name: periods[name] for name in ("year", "label", "operated")}}


@ex.step
def misses(series: ex.Frame, c: float) -> ex.Frame:
    y = series["periods"]["operated"]
    return {"above": np.sum(y > c), "below": np.sum(y < c), "mse": error(y, c, "MSE"), "mae": error(y, c, "MAE")}


@ex.step
def error_curve(series: ex.Frame, facts: ex.Frame, measure: str) -> ex.Frame:
    y = series["periods"]["operated"]
    name = "mean" if measure == "MSE" else "median"
    errors = np.round([error(y, constant, measure) for constant in CONSTANTS], 4)
    return {
        "curve": {"c": CONSTANTS, "error": errors},
        "outline": {"c": CONSTANTS[::5], "error": errors[::5]},
        "lowest": [{"c": facts[name], "error": error(y, facts[name], measure), "name": f"lowest {measure}: {name}"}],
        "best": facts[name],
    }


@ex.step
def shares(series: ex.Frame, facts: ex.Frame, measure: str) -> ex.Frame:
    periods = series["periods"]
    penalties = PENALTIES[measure](periods["operated"] - facts["mean"])
    share = penalties / penalties.sum()
    return {
        "parts": {"year": periods["year"], "label": periods["label"], "share": np.round(share, 5)},
        "worst_part": [{"year": periods["year"][share.argmax()], "share": share.max()}],
        "worst_label": periods["label"][share.argmax()],
        "worst_share": share.max(),
    }


@ex.step
def other_periods(series: ex.Frame) -> ex.Frame:
    periods = series["periods"]
    worst = periods["operated"].argmin()
    return {"periods": {name: np.delete(periods[name], worst) for name in ("year", "label", "operated")}}


@ex.step
def rewritten(series: ex.Frame, what_if: int) -> ex.Frame:
    y = series["periods"]["operated"].copy()
    worst = y.argmin()
    y[worst] = what_if
    moved = {"year": series["periods"]["year"][worst], "operated": what_if}
    return {"moved": [moved], "mean": y.mean(), "median": np.median(y)}


YEAR = ex.axis("year", "Year", padding=8, format="d", tickMinStep=1)
RAN = "Trips that ran (%)"
PERIOD = alt.Tooltip("label:N", title="Period")


dots = partial(ex.marker, "periods", color="ink", size=24, tooltip=[PERIOD, alt.Tooltip("operated:Q", title=RAN)])

timeline = ex.plot(
    ex.rule("periods", y2=alt.expr("c"), color="orange", strokeWidth=1.5, opacity=0.75),
    ex.rule(y="c", color="blue", strokeWidth=2.5),
    dots(opacity=0.85),
    x=YEAR,
    y=ex.axis("operated", RAN, (20, 104)),
    height=300,
)
error_plot = ex.plot(
    ex.curve("outline", color="orange"),
    ex.marker("lowest", color="ink", size=230, filled=False, tooltip=None),
    ex.label("lowest", column="name", dy=19, fontWeight="bold"),
    ex.marker("curve", at=c, size=130, clip=False),
    x=ex.axis("c", "Prediction c (%)", (70, 100)),
    y=ex.axis("error", "Error"),
    height=300,
)

guess = ex.figure(
    history,
    misses,
    chart=ex.panel(timeline.properties(height=330), pick=ex.pick(y=c)),
    readouts=[ex.stat("Periods above c", "{above}"), ex.stat("Periods below c", "{below}")],
    alt="The share of trips that ran in each period, and a flat line at {c:.2f}%. "
    "{above:# period lies|# periods lie} above it and {below} below.",
)

scoring = ex.figure(
    history,
    misses,
    error_curve,
    chart=[
        ex.panel(timeline, pick=ex.pick(y=c), share=1.5),
        ex.panel(error_plot, pick=ex.pick(x=c), rescale="y", phone_height=220),
    ],
    readouts=[
        ex.stat("MSE", "{mse:.2f}", color="orange"),
        ex.stat("MAE", "{mae:.2f}", color="orange"),
        ex.stat("Best c", "{best:.2f}%", color="ink"),
    ],
    alt="At {c:.2f}% the MSE is {mse:.2f} and the MAE {mae:.2f}. The {measure} is lowest at {best:.2f}%.",
)

SHARE = alt.Tooltip("share:Q", title="Share", format=".1%")
blame = ex.figure(
    shares,
    chart=ex.plot(
        ex.rule("parts", color="orange", strokeWidth=alt.expr("width / 150"), tooltip=[PERIOD, SHARE]),
        ex.label("worst_part", text=alt.expr("worst_label"), align="left", dx=9, dy=4, fontWeight="bold"),
        x=YEAR,
        y=ex.axis("share", "Share of the total error", format="%"),
        height=250,
    ),
    readouts=[ex.stat("The worst period's share", "{worst_share:.0%}", color="orange")],
    alt="Each period's share of the {measure}. The largest is {worst_label}, with {worst_share:.0%}.",
)

middles = ex.plot(
    dots(opacity=0.35),
    ex.rule(y="median", color="purple", strokeWidth=2.5, strokeDash=[6, 4]),
    ex.rule(y="mean", color="blue", strokeWidth=2.5),
    ex.marker("moved", color="orange", size=170, tooltip=None),
    x=YEAR,
    y=ex.axis("operated", RAN, (-4, 104)),
    height=300,
)
outlier = ex.figure(
    other_periods,
    rewritten,
    chart=ex.panel(middles, pick=ex.pick(y=what_if)),
    readouts=[ex.stat("Mean", "{mean:.2f}%", color="blue"), ex.stat("Median", "{median:.2f}%", color="purple")],
    alt="With the worst period at {what_if}%, the mean is {mean:.2f}% and the median {median:.2f}%.",
)


@ex.claim
def the_mean_has_the_lowest_mse_and_the_median_the_lowest_mae() -> None:
    known = facts(series())
    for measure, name in [("MSE", "mean"), ("MAE", "median")]:
        frame = scoring.at(measure=measure, c=known[f"{name}_notch"])
        assert abs(known[f"{name}_notch"] - frame["best"]) < 0.03, f"the slider does not reach the {name}"
        assert frame[measure.lower()] < min(frame["curve"]["error"]) + 1e-4
    assert known["mean"] < known["median"]


@ex.claim
def most_periods_are_near_90_and_above_the_opening_guess() -> None:
    frame = guess.at()
    assert frame["above"] > 5 * frame["below"]
    assert np.mean(np.abs(np.array(frame["periods"]["operated"]) - 90) < 10) > 0.8
    assert guess.at(c=100)["below"] == len(frame["periods"]["operated"])


@ex.claim
def the_worst_period_counts_for_far_more_when_squared() -> None:
    assert blame.at()["worst_label"] == facts(series())["worst_label"]
    assert blame.at(measure="MSE")["worst_share"] > 2.5 * blame.at(measure="MAE")["worst_share"]


@ex.claim
def the_worst_period_moves_the_mean_but_not_the_median() -> None:
    low, high = outlier.at(what_if=0), outlier.at(what_if=85)
    assert low["mean"] < high["mean"] - 0.3
    assert low["median"] == high["median"]
