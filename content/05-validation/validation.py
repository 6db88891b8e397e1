"""Chapter 5: three parts of the data, for three jobs."""

from functools import partial
from typing import Any

import altair as alt
import numpy as np

import explorable as ex
from looks import either
from polynomial_charts import curve_plot, error_line, error_plot, ring
from polynomials import ACROSS, DEGREES, NOISE, drawable, fit_polynomial, measure, rmse, truth

ROWS = 60
SHARES = range(5, 40, 5)
SHUFFLES = range(6)

validation_share = ex.slider(SHARES, default=20, label="Validation", unit="%")
test_share = ex.slider(SHARES, default=20, label="Test", unit="%")
shuffle = ex.resample(len(SHUFFLES), label="Shuffle")


@ex.step
def deal(shuffle: int) -> ex.Frame:
    """Always the same rows, in a new order."""
    x, y = np.round(measure(ROWS, np.random.default_rng(0)), 2)
    order = np.random.default_rng(shuffle).permutation(ROWS)
    return {"rows": {"place": range(ROWS), "x": x[order], "y": y[order]}}


@ex.step
def study(deal: ex.Frame, validation_share: int, test_share: int) -> ex.Frame:
    """Fit on the training rows, choose on the validation rows, and only then look at the test rows."""
    validation_rows, test_rows = ROWS * validation_share // 100, ROWS * test_share // 100
    training_rows = ROWS - validation_rows - test_rows
    rows = np.array([deal["rows"]["x"], deal["rows"]["y"]])
    (x, y), (x_val, y_val), (x_test, y_test) = np.split(rows, [training_rows, ROWS - test_rows], axis=1)

    models = [fit_polynomial(x, y, degree) for degree in DEGREES]
    errors = [rmse(model, x_val, y_val) for model in models]
    chosen = int(np.argmin(errors))
    return {
        "training_errors": [rmse(model, x, y) for model in models],
        "validation_errors": errors,
        "model": models[chosen],
        "summary": {
            "training_rows": training_rows,
            "validation_rows": validation_rows,
            "test_rows": test_rows,
            "chosen": chosen,
            "validation": errors[chosen],
            "test": rmse(models[chosen], x_test, y_test),
        },
    }


@ex.step
def winner(study: ex.Frame) -> ex.Frame:
    return {"curve": {"x": ACROSS, "y": drawable(study["model"](ACROSS), 0, 4, digits=2)}, **study["summary"]}


@ex.step
def contest(study: ex.Frame) -> ex.Frame:
    training, validation = np.round(study["training_errors"], 3), np.round(study["validation_errors"], 3)
    return {"errors": {"degree": DEGREES, "training": training, "validation": validation}, **study["summary"]}


rows = alt.Chart(ex.table("rows")).transform_calculate(
    part=f"datum.place < training_rows ? 'Training' : datum.place < {ROWS} - test_rows ? 'Validation' : 'Test'"
)


def by_part(size: int, **place: Any) -> list[alt.Chart]:
    tooltip = ["part:N", "x:Q", "y:Q"]
    dot = partial(ex.marker, rows, tooltip=tooltip, **place)
    return [
        dot(where="datum.part == 'Training'", size=size),
        dot(where="datum.part == 'Validation'", size=1.3 * size, shape="diamond", color="green"),
        ring(rows, where="datum.part == 'Test'", size=int(0.8 * size), tooltip=tooltip, **place),
    ]


def job(words: str, colour: str, column: str, line: int) -> Any:
    """A label over or under the given column, kept clear of the chart's edge."""
    x = f"min({column} - 0.5, {19.5 - len(words) / 4.2:.1f})"
    return ex.label(text=words, x=x, y=line, fontWeight="bold", fontSize=13, color=colour)


dealt = ex.canvas(
    *by_part(110, x="floor(datum.place / 3)", y="datum.place % 3"),
    job("Training: fit", "blue", "training_rows / 6", line=-1),
    job("Validation: choose", "green", "training_rows / 3 + validation_rows / 6", line=3),
    job("Test: report", "orange", "20 - test_rows / 6", line=-1),
    x=(-0.6, 19.6),
    y=(3.8, -1.8),
    stretch=True,
    height=260,
)
fitted = curve_plot(*by_part(34), ex.curve("curve"), height=260)

split = ex.figure(
    deal,
    winner,
    chart=[ex.panel(dealt, phone_height=120), ex.panel(fitted, phone_height=200)],
    readouts=[
        ex.stat("Training rows", "{training_rows}", color="blue"),
        ex.stat("Degree chosen", "{chosen}", color="green"),
        ex.stat("Test RMSE", "{test:.2f}", color="orange"),
    ],
    alt="{training_rows} rows train, {validation_rows} validate and {test_rows} test. Validation chooses degree "
    "{chosen}, whose test RMSE is {test:.2f}.",
)

choosing = ex.figure(
    contest,
    chart=error_plot(
        ex.rule(x="chosen", color="faint"),
        ex.label(text="Chosen", x="chosen", y=alt.value(22), dx=5, align="left", color="green"),
        error_line("training", "blue"),
        error_line("validation", "green"),
        ex.marker(x="chosen", y="validation", shape="diamond", size=130, color="green"),
        ring(x="chosen", y="min(test, 1)", size=170).encode(shape=either("test > 1", "triangle-up", "circle")),
        title="RMSE",
    ).properties(height=280),
    readouts=[
        ex.stat("Validation RMSE", "{validation:.2f}", color="green"),
        ex.stat("Test RMSE", "{test:.2f}", color="orange"),
    ],
    alt="The validation RMSE is lowest at degree {chosen}: {validation:.2f}. That model's test RMSE is {test:.2f}.",
    tolerance=1e-5,  # Degree 15 on 18 rows magnifies the last digits.
)


@ex.claim
def training_error_would_always_choose_the_highest_degree() -> None:
    for shuffle in SHUFFLES:
        frame = choosing.at(shuffle=shuffle)
        assert frame["errors"]["training"][-1] == min(frame["errors"]["training"])
    assert np.median([choosing.at(shuffle=shuffle)["chosen"] for shuffle in SHUFFLES]) <= 10


@ex.claim
def a_small_test_set_gives_a_jumpy_score() -> None:
    small, large = ([choosing.at(test_share=share, shuffle=each)["test"] for each in SHUFFLES] for share in (5, 35))
    assert np.ptp(small) > 1.5 * np.ptp(large)
    assert min(small) < NOISE


@ex.claim
def few_training_rows_give_a_worse_model() -> None:
    few, many = (
        [split.at(validation_share=share, test_share=share, shuffle=each)["curve"]["y"] for each in SHUFFLES]
        for share in (35, 20)
    )
    assert np.mean(np.abs(few - truth(ACROSS))) > np.mean(np.abs(many - truth(ACROSS)))
