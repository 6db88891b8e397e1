"""Chapter 4: underfitting and overfitting on a simulated curve, where the truth is known."""

from functools import partial

import altair as alt
import numpy as np

import explorable as ex
from polynomial_charts import curve_plot, training_and_test
from polynomials import ACROSS, DEGREES, NOISE, drawable, fit_polynomial, measure, rmse, truth

POINTS, TEST_POINTS, REPEATS, SHOWN = 20, 500, 100, 6
STIFF, FLEXIBLE = 1, 15
TABLES = {"Underfit": "under", "Good fit": "good", "Overfit": "over"}

sample = ex.resample(SHOWN, label="New sample")
degree = ex.slider(DEGREES, default=STIFF, label="Degree")


@ex.step
def experiment() -> ex.Frame:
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
def typical(experiment: ex.Frame) -> ex.Frame:
    training, test = np.median(experiment["training"], axis=0), np.median(experiment["test"], axis=0)
    return {
        "errors": {"degree": DEGREES, "training": training, "test": test},
        "best": int(test.argmin()),
        "noise": NOISE,
        "points": POINTS,
        "repeats": REPEATS,
    }


@ex.step
def known() -> ex.Frame:
    return {"truth": {"x": ACROSS, "y": np.round(truth(ACROSS), 3)}}


@ex.step
def three_fits(experiment: ex.Frame, typical: ex.Frame, sample: int) -> ex.Frame:
    x, y = measure(POINTS, np.random.default_rng(sample))
    frame: ex.Frame = {"seen": {"x": np.round(x, 2), "y": np.round(y, 2)}, "labels": []}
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
def bundle(degree: int) -> ex.Frame:
    models = [fit_polynomial(*measure(POINTS, np.random.default_rng(sample)), degree) for sample in range(SHOWN)]
    y = drawable(np.concatenate([model(ACROSS) for model in models]), 0, 4, digits=2)
    return {"fits": {"x": np.tile(ACROSS, SHOWN), "y": y, "sample": np.repeat(range(SHOWN), len(ACROSS))}}


true_curve = ex.curve("truth", color="ink", strokeDash=[5, 4], strokeWidth=1.5)


def verdict(name: str) -> alt.LayerChart:
    label = partial(ex.label, "labels", where=f"datum.fit == '{name}'", fontWeight="bold")
    return curve_plot(
        true_curve,
        ex.curve(TABLES[name], strokeWidth=2.5, interpolate="monotone"),
        ex.marker("seen", size=34),
        label(column="heading", x=5, y=3.7),
        label(column="training", x=2.8, y=0.3, color="blue"),
        label(column="test", x=7.4, y=0.3, color="orange"),
        height=270,
    )


trio = ex.figure(
    known,
    three_fits,
    chart=[verdict(name) for name in TABLES],
    alt="Three polynomials fitted to the same points. The test RMSE is {under_test:.2f} for the underfit, "
    "{good_test:.2f} for the good fit and {over_test:.2f} for the overfit.",
)

fits = ex.curve("fits", opacity=0.45, strokeWidth=1.5).encode(detail="sample:N")
floor = ex.rule(y=NOISE, label="Noise", color="muted", strokeDash=[2, 3])

valley = ex.figure(
    known,
    bundle,
    typical,
    chart=[
        curve_plot(fits, true_curve),
        ex.panel(training_and_test(degree, floor, title="Typical RMSE"), pick=ex.pick(x=degree)),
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
