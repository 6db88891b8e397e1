"""Chapter 4: polynomials in time, fitted to some of the Central line's periods and tested on the rest."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import altair as alt
import numpy as np
from numpy.typing import NDArray

import central_line
import explorable as ex
from polynomial_charts import ring, training_and_test
from polynomials import DEGREES, Floats, drawable, fit_polynomial, rmse

SAMPLES = range(6)
SIZES = range(20, 75, 5)
TWO_YEARS = 26
LOW, HIGH = 0, 130
TOLERANCE = 1e-5  # A high degree on few periods magnifies the last digits.

series = central_line.series
degree = ex.slider(DEGREES, default=6, label="Degree")
size = ex.slider(SIZES, label="Training periods")
sample = ex.resample(len(SAMPLES), label="New sample")
past_only = ex.toggle(default=True, label="Train on the past alone")


def columns(series: ex.Frame) -> tuple[Floats, Floats]:
    return series["periods"]["year"], series["periods"]["operated"]


def places(count: int, sample: int) -> NDArray[np.int64]:
    """Each period's place in a shuffled queue. The front trains, so a larger sample includes a smaller one."""
    return np.random.default_rng(sample).permutation(count)


@ex.step
def history(series: ex.Frame) -> ex.Frame:
    return {"periods": {name: series["periods"][name] for name in ("year", "operated", "label")}}


@ex.step
def queue(series: ex.Frame, sample: int) -> ex.Frame:
    return {"periods": history(series)["periods"] | {"place": places(series["count"], sample)}}


@ex.step
def curves(series: ex.Frame, size: int, degree: int) -> ex.Frame:
    """One column of predictions for each sample."""
    year, operated = columns(series)
    samples = [places(len(year), sample) < size for sample in SAMPLES]
    predicted = np.array([fit_polynomial(year[train], operated[train], degree)(year) for train in samples])
    drawn = {str(sample): drawable(predicted[sample], LOW, HIGH, digits=1) for sample in SAMPLES}
    return {
        "curves": {"year": year} | drawn,
        "disagreement": np.ptp(predicted, axis=0).mean(),
        "worst_miss": np.abs(operated - predicted)[:, operated.argmin()].min(),
    }


@ex.step
def scores(series: ex.Frame, size: int, sample: int) -> ex.Frame:
    year, operated = columns(series)
    train = places(len(year), sample) < size
    models = [fit_polynomial(year[train], operated[train], degree) for degree in DEGREES]
    training = [rmse(model, year[train], operated[train]) for model in models]
    test = [rmse(model, year[~train], operated[~train]) for model in models]
    return {
        "errors": {"degree": DEGREES, "training": training, "test": test},
        "lockdown_trains": bool(train[operated.argmin()]),
    }


@ex.step(over=degree)
def outlook(series: ex.Frame, past_only: bool, degree: list[int]) -> Iterator[ex.Frame]:
    """Holds back two years' worth of periods: either the last ones, or ones picked at random."""
    year, operated = columns(series)
    place = np.arange(len(year)) if past_only else places(len(year), sample=0)
    train = place < len(year) - TWO_YEARS
    for each in degree:
        model = fit_polynomial(year[train], operated[train], each)
        predicted = model(year)
        outside = np.flatnonzero((predicted < LOW) | (predicted > HIGH))[:1]
        yield {
            "periods": history(series)["periods"] | {"trains": train},
            "curve": {"year": year, "operated": drawable(predicted, LOW, HIGH, digits=1)},
            "future": {"year": year[~train][:1] if past_only else []},
            "exit": {"year": year[outside], "upwards": predicted[outside] > HIGH},
            "leaves": len(outside) > 0,
            "final": predicted[-1],
            "actual": operated[-1],
            "training": rmse(model, year[train], operated[train]),
            "test": rmse(model, year[~train], operated[~train]),
        }


timeline = partial(
    ex.plot,
    x=ex.axis("year", "Year", padding=6, format="d"),
    y=ex.axis("operated", "Trips run (%)", (LOW, HIGH), ticks=[0, 25, 50, 75, 100]),
)
TIP = [alt.Tooltip("label:N", title="Period"), alt.Tooltip("operated:Q", title="Trips run (%)")]


def curve_of(which: int | str, **style: Any) -> Any:
    """The curve from one sample: a number, or the name of the control that picks it."""
    return ex.curve("curves", y=f"datum[{which}]", interpolate="monotone", **style)


def dots(trains: str) -> Any:
    test = ring("periods", where=f"!({trains})", size=26, tooltip=TIP)
    return test + ex.marker("periods", where=trains, size=42, tooltip=TIP)


this_curve = curve_of("sample", strokeWidth=2.5)
fitted = timeline(dots("datum.place < size"), this_curve)
errors = training_and_test(degree, title="RMSE (points)", highest=40)

fit = ex.figure(
    queue,
    curves,
    scores,
    chart=[ex.panel(fitted, share=1.7, phone_height=205), ex.panel(errors, pick=ex.pick(x=degree), phone_height=150)],
    readouts=[
        ex.stat("Training RMSE", "{errors.training:,.1f}", color="blue"),
        ex.stat("Test RMSE", "{errors.test:,.1f}", color="orange"),
    ],
    alt="A polynomial of degree {degree}, fitted to {size} periods, has an RMSE of {errors.training:,.1f} on them "
    "and {errors.test:,.1f} on the other periods.",
    tolerance=TOLERANCE,
)

variance = ex.figure(
    history,
    curves,
    chart=timeline(
        ex.marker("periods", color="muted", size=20, opacity=0.6, tooltip=TIP),
        *(curve_of(other, strokeWidth=1.5, opacity=0.35) for other in SAMPLES),
        this_curve,
    ),
    readouts=[ex.stat("Mean gap, highest to lowest curve", "{disagreement:,.1f} points", color="blue")],
    alt="Polynomials of degree {degree}, each fitted to its own {size} periods. On average the highest and the lowest "
    "are {disagreement:,.1f} points apart.",
    tolerance=TOLERANCE,
)

future = alt.Chart(ex.table("future")).mark_rect(color=ex.colors.orange_tint, opacity=0.55)
way_out = ex.label(
    "exit",
    text=alt.expr("'Leaves the chart ' + (datum.upwards ? '↑' : '↓')"),
    x="year",
    y=f"datum.upwards ? {HIGH - 5} : {LOW + 5}",
    beside=14,
    fontWeight="bold",
)

forecast = ex.figure(
    outlook,
    chart=timeline(
        future.encode(x2=alt.value("width"), y=alt.value(0), y2=alt.value("height")),
        ex.label("future", text="Forecast", x=alt.value("width"), y=112, align="right", dx=-5, color="orange"),
        dots("datum.trains"),
        ex.curve("curve", strokeWidth=2.5),
        way_out,
    ),
    readouts=[
        ex.stat("Training RMSE", "{training:,.1f}", color="blue"),
        ex.stat("Test RMSE", "{test:,.1f}", color="orange"),
    ],
    alt="A polynomial of degree {degree} predicts {final:,.0f}% for the last period, when {actual}% of trips ran.",
    tolerance=TOLERANCE,
)


def errors_by_sample(kind: str, size: int) -> Floats:
    """A row for each sample and a column for each degree."""
    return np.array([fit.at(size=size, sample=sample)["errors"][kind] for sample in SAMPLES])


@ex.claim
def training_error_never_rises_with_degree() -> None:
    for size in SIZES:
        assert (np.diff(errors_by_sample("training", size)) <= 0).all()


@ex.claim
def degree_15_hugs_20_periods_and_is_far_worse_than_a_constant_on_the_rest() -> None:
    training, test = errors_by_sample("training", 20), errors_by_sample("test", 20)
    assert np.median(training[:, 15] / training[:, 0]) < 0.6
    assert (test[:, 15] > 2 * test[:, 0]).all()


@ex.claim
def no_degree_beats_the_constant_by_much_on_20_periods() -> None:
    typical = np.median(errors_by_sample("test", 20), axis=0)
    assert typical.min() > 0.8 * typical[0]


@ex.claim
def lines_agree_with_each_other_and_all_miss_the_lockdown() -> None:
    stiff, flexible = variance.at(degree=1, size=20), variance.at(degree=10, size=20)
    assert flexible["disagreement"] > 5 * stiff["disagreement"]
    assert all(variance.at(degree=1, size=size)["worst_miss"] > 40 for size in SIZES)


@ex.claim
def more_data_tames_degree_10() -> None:
    few, many = variance.at(degree=10, size=20), variance.at(degree=10, size=70)
    assert many["disagreement"] < few["disagreement"] / 5
    assert np.median(errors_by_sample("test", 70)[:, 10]) < np.median(errors_by_sample("test", 20)[:, 10])


@ex.claim
def degree_10_fills_gaps_but_cannot_forecast() -> None:
    gaps, ahead = forecast.at(degree=10, past_only=False), forecast.at(degree=10, past_only=True)
    assert ahead["leaves"] and not gaps["leaves"]
    between_the_ends = gaps["curve"]["operated"][3:-3]
    assert min(between_the_ends) > 60 and max(between_the_ends) < 105
    assert ahead["test"] > 10 * gaps["test"]
    assert not any(forecast.at(degree=degree, past_only=True)["leaves"] for degree in (0, 1))
