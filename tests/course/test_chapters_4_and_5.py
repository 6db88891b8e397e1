from fractions import Fraction

import numpy as np
import pytest
from playwright.sync_api import expect
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_squared_error, root_mean_squared_error
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

import central_line
import overfitting
import peeking
import polynomials
import tradeoff
import validation


@pytest.fixture
def series(tmp_path, monkeypatch):
    """The simulation, even in a checkout that has TfL's file."""
    monkeypatch.chdir(tmp_path)
    return central_line.series()


def reference(x, y, degree):
    """scikit-learn's polynomial, as a function of x."""
    model = make_pipeline(StandardScaler(), PolynomialFeatures(degree), LinearRegression()).fit(x[:, None], y)
    return lambda at: model.predict(at[:, None])


def exact(x, y, degree, at):
    """Least squares on raw powers in fractions, where nothing is ever rounded."""
    x, y, at = ([Fraction(str(value)) for value in values] for values in (x, y, at))
    powers = np.array([[value**power for power in range(degree + 1)] for value in x])
    system = powers.T @ np.column_stack([powers, y])
    for pivot in range(degree + 1):
        row = system[pivot] / system[pivot, pivot]
        system -= np.outer(system[:, pivot], row)
        system[pivot] = row
    return [float(sum(weight * value**power for power, weight in enumerate(system[:, -1]))) for value in at]


def test_degree_15_on_20_periods_matches_exact_arithmetic(series):
    year, operated = overfitting.columns(series)
    train = overfitting.places(len(year), 0) < 20
    fitted = polynomials.fit_polynomial(year[train], operated[train], 15)(year)
    assert fitted == pytest.approx(exact(year[train], operated[train], 15, year), rel=1e-6)


@pytest.mark.parametrize(("size", "sample", "degree"), [(20, 0, 0), (20, 3, 1), (45, 5, 4), (70, 2, 7)])
def test_the_curve_and_its_scores_come_from_the_solid_dots(series, size, sample, degree):
    frame = overfitting.fit.at(size=size, sample=sample, degree=degree)
    year, operated, place = (np.array(frame["periods"][name]) for name in ("year", "operated", "place"))
    train = place < size
    predicted = reference(year[train], operated[train], degree)(year)

    assert train.sum() == size
    assert frame["curves"][str(sample)] == pytest.approx(predicted, abs=0.051)
    for name, rows in {"training": train, "test": ~train}.items():
        error = root_mean_squared_error(operated[rows], predicted[rows])
        assert frame["errors"][name][degree] == pytest.approx(error)


def test_a_forecast_is_fitted_to_the_past_alone(series):
    year, operated = overfitting.columns(series)
    predicted = reference(year[:-26], operated[:-26], 6)(year)
    frame = overfitting.forecast.at(degree=6, past_only=True)

    assert frame["final"] == pytest.approx(predicted[-1])
    assert frame["test"] == pytest.approx(root_mean_squared_error(operated[-26:], predicted[-26:]))
    assert frame["future"]["year"] == [year[-26]]
    assert frame["exit"] == {"year": [year[predicted < 0][0]], "upwards": [False]}


@pytest.mark.parametrize("past_only", [False, True])
def test_a_curve_is_said_to_leave_the_chart_exactly_when_it_does(series, past_only):
    for frame in overfitting.outlook(series, past_only, list(polynomials.DEGREES)):
        drawn = frame["curve"]["operated"]
        assert frame["leaves"] == (drawn.min() < overfitting.LOW or drawn.max() > overfitting.HIGH)
        assert len(frame["exit"]["year"]) == frame["leaves"]


def test_the_claims_hold_on_tfl_s_file_when_it_gains_periods(site, shared, monkeypatch):
    lines = (shared / "data/tfl/service-operated.csv").read_text(encoding="utf-8").splitlines()
    later = [("2025-26", 13), *(("2026-27", period) for period in range(1, 7))]
    lines += [f"{year},{period},Central,,,,,{88 + period % 4},," for year, period in later]
    site.write({"data/service-operated.csv": "\n".join(lines)})
    monkeypatch.chdir(site.root)

    assert len(overfitting.fit.at()["periods"]["year"]) == 109
    overfitting.degree_15_hugs_20_periods_and_is_far_worse_than_a_constant_on_the_rest()
    overfitting.no_degree_beats_the_constant_by_much_on_20_periods()
    overfitting.lines_agree_with_each_other_and_all_miss_the_lockdown()
    overfitting.more_data_tames_degree_10()
    overfitting.degree_10_fills_gaps_but_cannot_forecast()


def test_the_three_fits_print_their_own_training_errors():
    frame = tradeoff.trio.at(sample=2)
    x, y = polynomials.measure(tradeoff.POINTS, np.random.default_rng(2))
    assert frame["seen"]["y"] == pytest.approx(y, abs=0.0051)
    for name, heading in zip(["under", "good"], frame["labels"]["heading"], strict=False):
        model = reference(x, y, int(heading.split()[-1]))
        assert frame[name]["y"] == pytest.approx(model(polynomials.ACROSS), abs=0.00051)
        assert frame[f"{name}_training"] == pytest.approx(root_mean_squared_error(y, model(x)))


def test_each_part_of_the_split_does_its_own_job():
    frame = validation.split.at(validation_share=25, test_share=15, shuffle=1)
    x, y = np.array(frame["rows"]["x"]), np.array(frame["rows"]["y"])
    models = [np.polynomial.Polynomial.fit(x[:36], y[:36], degree) for degree in range(16)]
    chosen = np.argmin([mean_squared_error(y[36:51], model(x[36:51])) for model in models])

    assert (frame["training_rows"], frame["validation_rows"], frame["test_rows"]) == (36, 15, 9)
    assert frame["chosen"] == chosen
    assert frame["test"] == pytest.approx(root_mean_squared_error(y[51:], models[chosen](x[51:])))


def test_the_test_rows_change_the_report_and_nothing_else():
    dealt = validation.deal(0)
    before = validation.study(dealt, 20, 20)
    dealt["rows"]["y"][-12:] += 5
    after = validation.study(dealt, 20, 20)

    assert after["model"] == before["model"]
    assert after["summary"]["test"] > before["summary"]["test"] + 4


def test_candidates_fitted_together_match_separate_fits():
    rng = np.random.default_rng(0)
    features, y = peeking.draw_rows(30, rng)
    weights = peeking.fit_candidates(features, y, rng)[:10]

    assert len({tuple(row != 0) for row in weights}) == 10
    for row, error in zip(weights, peeking.mse(weights, features, y), strict=True):
        used = np.flatnonzero(row)[1:]
        model = LinearRegression().fit(features[:, used], y)
        assert used[0] == 1 and len(used) == 1 + peeking.JUNK_PER_MODEL
        assert [row[0], *row[used]] == pytest.approx([model.intercept_, *model.coef_])
        assert error == pytest.approx(mean_squared_error(y, model.predict(features[:, used])))


@pytest.mark.parametrize(
    ("judge", "tried", "reported", "fresh"),
    [("Test set", 1, 5, 7), ("Test set", 2, 4, 8), ("Test set", 3, 1, 9), ("Validation set", 3, 4, 8)],
)
def test_a_team_reports_the_test_score_of_the_best_model_that_it_tried(judge, tried, reported, fresh):
    scores = {"Test set": [5, 4, 1], "Validation set": [3, 2, 6], "Fresh": [7, 8, 9]}
    trials = {name: np.tile(row, (peeking.TEAMS, 1)) for name, row in scores.items()}
    assert [set(column) for column in peeking.winners(trials, judge, tried)] == [{reported}, {fresh}]


def test_the_prose_follows_a_forecast_off_the_chart_and_back(read, course):
    reader = read(course, "04-overfitting.html")
    figure = reader.slide("overfitting.forecast", "degree", 10)
    expect(reader.page.get_by_text("the curve leaves the chart")).to_be_visible()
    figure.get_by_label("Train on the past alone").uncheck()
    expect(reader.page.get_by_text("the curve stays on the chart")).to_be_visible()
    expect(reader.page.get_by_text("the curve leaves the chart")).to_be_hidden()


def test_the_quiz_gives_20_points_a_question(read, course):
    quiz = read(course, "quiz-one.html").page.locator("[data-quiz]")
    right = [str(round(np.mean([90, 91, 92, 93, 34]))), str(round(85 - (0.7 * 80 + 27))), "A smaller learning rate"]
    for answer in [*right, "Training RMSE 1, test RMSE 20", "Its training error"]:
        quiz.get_by_label(answer, exact=True).check()
    quiz.get_by_role("button", name="Check", exact=True).click()
    expect(quiz.get_by_role("status")).to_have_text("Score: 80 out of 100")
