"""Chapter 5: three parts of the data, for three jobs."""

from typing import Any

import altair as alt
import numpy as np

import explorable as ex
from polynomials import (
    ACROSS,
    CURVE_X,
    CURVE_Y,
    DEGREE_X,
    DEGREES,
    NOISE,
    drawable,
    error_lines,
    fit_polynomial,
    hollow,
    measure,
    rmse,
    solid,
    truth,
)

Frame = dict[str, Any]

ROWS = 60
SHARES = range(5, 40, 5)
SHUFFLES = range(6)

validation_share = ex.slider(SHARES, default=20, label="Validation", unit="%")
test_share = ex.slider(SHARES, default=20, label="Test", unit="%")
shuffle = ex.resample(len(SHUFFLES), label="Shuffle")


@ex.step
def deal(shuffle: int) -> Frame:
    """Always the same rows, in a new order."""
    x, y = np.round(measure(ROWS, np.random.default_rng(0)), 2)
    order = np.random.default_rng(shuffle).permutation(ROWS)
    return {"rows": {"place": range(ROWS), "x": x[order], "y": y[order]}}


@ex.step
def study(deal: Frame, validation_share: int, test_share: int) -> Frame:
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
def winner(study: Frame) -> Frame:
    return {"curve": {"x": ACROSS, "y": drawable(study["model"](ACROSS), 0, 4, digits=2)}, **study["summary"]}


@ex.step
def contest(study: Frame) -> Frame:
    training, validation = np.round(study["training_errors"], 3), np.round(study["validation_errors"], 3)
    return {"errors": {"degree": DEGREES, "training": training, "validation": validation}, **study["summary"]}


rows = alt.Chart(ex.table("rows")).transform_calculate(
    part=f"datum.place < training_rows ? 'Training' : datum.place < {ROWS} - test_rows ? 'Validation' : 'Test'",
    column="floor(datum.place / 3)",
    line="datum.place % 3",
)


def by_part(chart: alt.Chart, size: int) -> alt.LayerChart:
    training, validation, test = (
        chart.transform_filter(f"datum.part == '{part}'") for part in ("Training", "Validation", "Test")
    )
    diamonds = validation.mark_point(shape="diamond", filled=True, color=ex.colors.green, size=size * 1.3, opacity=1)
    return alt.LayerChart(
        layer=[solid(training, ex.colors.blue, size), diamonds, hollow(test, ex.colors.orange, int(size * 0.8))]
    )


def job(words: str, colour: str, column: str, line: int) -> alt.Chart:
    """A label over or under the given column, kept clear of the chart's edge."""
    label: alt.Chart = (
        rows.transform_filter("datum.place == 0")
        .transform_calculate(column=f"min({column} - 0.5, {19.5 - len(words) / 4.2:.1f})", line=str(line))
        .mark_text(text=words, fontWeight="bold", fontSize=13, color=colour)
        .encode(x=COLUMN, y=LINE)
    )
    return label


COLUMN = alt.X("column:Q", axis=None, scale=alt.Scale(domain=[-0.6, 19.6], nice=False))
LINE = alt.Y("line:Q", axis=None, scale=alt.Scale(domain=[-1.8, 3.8], nice=False, reverse=True))

split = ex.figure(
    deal,
    winner,
    chart=[
        ex.panel(
            (
                by_part(rows.encode(x=COLUMN, y=LINE, tooltip=["part:N", "x:Q", "y:Q"]), size=110)
                + job("Training: fit", ex.colors.blue, "training_rows / 6", line=-1)
                + job("Validation: choose", ex.colors.green, "training_rows / 3 + validation_rows / 6", line=3)
                + job("Test: report", ex.colors.orange, "20 - test_rows / 6", line=-1)
            ).properties(height=260),
            phone_height=120,
        ),
        ex.panel(
            (
                by_part(rows.encode(x=CURVE_X, y=CURVE_Y, tooltip=["part:N", "x:Q", "y:Q"]), size=34)
                + alt.Chart(ex.table("curve")).mark_line(color=ex.colors.blue).encode(x=CURVE_X, y=CURVE_Y)
            ).properties(height=260),
            phone_height=200,
        ),
    ],
    readouts=[
        ex.stat("Training rows", "{training_rows}", color="blue"),
        ex.stat("Degree chosen", "{chosen}", color="green"),
        ex.stat("Test RMSE", "{test:.2f}", color="orange"),
    ],
    alt="{training_rows} rows train, {validation_rows} validate and {test_rows} test. Validation chooses degree "
    "{chosen}, whose test RMSE is {test:.2f}.",
)

chosen_row = alt.Chart(ex.table("errors")).transform_filter("datum.degree == chosen").encode(x=DEGREE_X)
ERROR = alt.Y("error:Q", title="RMSE")

choosing = ex.figure(
    contest,
    chart=(
        chosen_row.mark_rule(color=ex.colors.faint)
        + chosen_row.mark_text(text="Chosen", dx=5, align="left", color=ex.colors.green).encode(y=alt.value(22))
        + error_lines("errors", {"training": ex.colors.blue, "validation": ex.colors.green}, [0, 1], "RMSE")
        + chosen_row.transform_calculate(error="validation")
        .mark_point(shape="diamond", filled=True, size=130, color=ex.colors.green, opacity=1)
        .encode(y=ERROR)
        + hollow(chosen_row.transform_calculate(error="min(test, 1)"), ex.colors.orange, 170).encode(
            y=ERROR, shape=alt.when("test > 1").then(alt.value("triangle-up")).otherwise(alt.value("circle"))
        )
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
