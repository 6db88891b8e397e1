"""Chapter 4: underfitting and overfitting on a simulated curve, where the truth is known."""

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

POINTS, TEST_POINTS, REPEATS, SHOWN = 20, 500, 100, 6
STIFF, FLEXIBLE = 1, 15
TABLES = {"Underfit": "under", "Good fit": "good", "Overfit": "over"}

sample = ex.resample(SHOWN, label="New sample")
degree = ex.slider(DEGREES, default=STIFF, label="Degree")


@ex.step
def experiment() -> Frame:
    """Every degree, fitted to each of many samples and tested on fresh points."""
    training, test = np.empty((2, REPEATS, len(DEGREES)))
    for repeat in range(REPEATS):
        rng = np.random.default_rng(repeat)
        seen, unseen = measure(POINTS, rng), measure(TEST_POINTS, rng)
        for degree in DEGREES:
            model = fit_polynomial(*seen, degree)
            training[repeat, degree], test[repeat, degree] = rmse(model, *seen), rmse(model, *unseen)
    return {"training": training, "test": test}


@ex.step
def typical(experiment: Frame) -> Frame:
    training, test = np.median(experiment["training"], axis=0), np.median(experiment["test"], axis=0)
    return {
        "errors": {"degree": DEGREES, "training": training, "test": test},
        "best": int(test.argmin()),
        "noise": NOISE,
        "points": POINTS,
        "repeats": REPEATS,
    }


@ex.step
def known() -> Frame:
    return {"truth": {"x": ACROSS, "y": np.round(truth(ACROSS), 3)}}


@ex.step
def three_fits(experiment: Frame, typical: Frame, sample: int) -> Frame:
    x, y = measure(POINTS, np.random.default_rng(sample))
    frame: Frame = {"seen": {"x": np.round(x, 2), "y": np.round(y, 2)}, "labels": []}
    for name, degree in {"Underfit": STIFF, "Good fit": typical["best"], "Overfit": FLEXIBLE}.items():
        training, test = experiment["training"][sample, degree], experiment["test"][sample, degree]
        frame[TABLES[name]] = {"x": ACROSS, "y": drawable(fit_polynomial(x, y, degree)(ACROSS), 0, 4, digits=3)}
        frame |= {f"{TABLES[name]}_training": training, f"{TABLES[name]}_test": test}
        frame["labels"].append(
            {
                "fit": name,
                "heading": f"{name}: degree {degree}",
                "training": f"Training {training:.2f}",
                "test": f"Test {test:.2f}",
            }
        )
    return frame


@ex.step
def bundle(degree: int) -> Frame:
    models = [fit_polynomial(*measure(POINTS, np.random.default_rng(sample)), degree) for sample in range(SHOWN)]
    y = drawable(np.concatenate([model(ACROSS) for model in models]), 0, 4, digits=2)
    return {"fits": {"x": np.tile(ACROSS, SHOWN), "y": y, "sample": np.repeat(range(SHOWN), len(ACROSS))}}


def on_axes(table: str) -> alt.Chart:
    chart: alt.Chart = alt.Chart(ex.table(table)).encode(x=CURVE_X, y=CURVE_Y)
    return chart


true_curve = on_axes("truth").mark_line(color=ex.colors.ink, strokeDash=[5, 4], strokeWidth=1.5)


def verdict(name: str) -> alt.LayerChart:
    labels = alt.Chart(ex.table("labels")).transform_filter(f"datum.fit == '{name}'")
    writing = [
        labels.mark_text(fontWeight="bold", color=colour).encode(x=alt.datum(x), y=alt.datum(y), text=f"{column}:N")
        for column, colour, x, y in [
            ("heading", ex.colors.ink, 5, 3.7),
            ("training", ex.colors.blue, 2.8, 0.3),
            ("test", ex.colors.orange, 7.4, 0.3),
        ]
    ]
    fitted = on_axes(TABLES[name]).mark_line(color=ex.colors.blue, strokeWidth=2.5, interpolate="monotone")
    return alt.LayerChart(layer=[true_curve, fitted, solid(on_axes("seen"), ex.colors.blue, 34), *writing], height=270)


trio = ex.figure(
    known,
    three_fits,
    chart=[ex.panel(verdict(name), phone_height=180) for name in TABLES],
    alt="Three polynomials fitted to the same points. The test RMSE is {under_test:.2f} for the underfit, "
    "{good_test:.2f} for the good fit and {over_test:.2f} for the overfit.",
)

current = alt.Chart(ex.table("errors", at=degree)).encode(x=DEGREE_X)
floor = current.encode(x=alt.value(0), y=alt.datum(NOISE))

valley = ex.figure(
    known,
    bundle,
    typical,
    chart=[
        on_axes("fits").mark_line(color=ex.colors.blue, opacity=0.45, strokeWidth=1.5).encode(detail="sample:N")
        + true_curve,
        ex.panel(
            current.mark_rule(color=ex.colors.faint)
            + floor.mark_rule(color=ex.colors.muted, strokeDash=[2, 3]).encode(x2=alt.value("width"))
            + floor.mark_text(text="Noise", align="left", dx=4, dy=9, color=ex.colors.muted)
            + error_lines("errors", {"training": ex.colors.blue, "test": ex.colors.orange}, [0, 1], "Typical RMSE")
            + solid(current, ex.colors.blue, 80).encode(y=alt.Y("training:Q", title="Typical RMSE"))
            + hollow(current, ex.colors.orange, 90).encode(y=alt.Y("test:Q", title="Typical RMSE")),
            pick=ex.pick(x=degree),
        ),
    ],
    readouts=[
        ex.stat("Training RMSE", "{errors.training:.2f}", color="blue"),
        ex.stat("Test RMSE", "{errors.test:.2f}", color="orange"),
    ],
    alt="At degree {degree} the typical RMSE is {errors.training:.2f} in training and {errors.test:.2f} on test "
    "points. The test error is lowest at degree {best}.",
)


@ex.claim
def the_overfit_trains_best_and_the_middle_fit_tests_best_in_every_sample() -> None:
    for sample in range(SHOWN):
        frame = trio.at(sample=sample)
        assert frame["over_training"] < frame["good_training"] < frame["under_training"]
        assert frame["good_test"] < min(frame["under_test"], frame["over_test"])


@ex.claim
def the_test_error_is_a_u_that_stays_above_the_noise() -> None:
    frame = valley.at()
    training, test, best = frame["errors"]["training"], frame["errors"]["test"], frame["best"]
    assert NOISE < test[best] < 0.6 * min(test[STIFF], test[FLEXIBLE])
    assert training[FLEXIBLE] < NOISE / 2
