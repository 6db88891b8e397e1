"""The numbers of chapters 1 to 3, against numpy, scikit-learn and the known answers for TfL's file."""

import ast
import html
import re

import numpy as np
import pytest
from sklearn.linear_model import SGDRegressor
from sklearn.metrics import mean_absolute_error, mean_squared_error
from sklearn.preprocessing import scale

import baseline
import central_line
import descent
import descent_maps
import descent_maths as maths
import descent_tuning
import line
from support.sites import REPOSITORY, Site

CONTENT = REPOSITORY / "content"


@pytest.fixture(autouse=True)
def simulated(tmp_path, monkeypatch):
    """Away from the checkout's data/, which may hold TfL's file."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def y():
    return np.array(list(central_line.simulate().values()))


@pytest.fixture
def pairs():
    shares = central_line.simulate()
    return np.array([(shares[index - 1], share) for index, share in shares.items() if index - 1 in shares]).T


@pytest.mark.parametrize("c", [70, 88.45, 100])
def test_a_constant_is_scored_as_scikit_learn_scores_it(y, c):
    frame = baseline.scoring.at(c=c, measure="MAE")
    assert frame["mse"] == pytest.approx(mean_squared_error(y, np.full_like(y, c)))
    assert frame["mae"] == pytest.approx(mean_absolute_error(y, np.full_like(y, c)))
    assert frame["curve"]["error"][frame["curve"]["c"].index(c)] == pytest.approx(frame["mae"], abs=1e-4)


def test_no_pair_crosses_the_gap(pairs):
    shown = line.fit.at()["pairs"]
    assert np.array_equal([shown["x"], shown["y"]], pairs)
    assert "2024-25 P8" not in shown["label"]


def test_the_sliders_the_map_and_the_animation_agree_with_numpy(pairs):
    x, y = pairs
    assert line.mse_at(0.25, 61.4) == pytest.approx(mean_squared_error(y, 0.25 * x + 61.4), abs=0.005)
    top_left = line.landscape.at()["losses"].values[-1][0]
    assert top_left == pytest.approx(np.mean((y - 100) ** 2), rel=0.005)
    end = line.fitting.at(move=line.MOVES)
    assert [end["slope"], end["intercept"]] == pytest.approx(np.polyfit(x, y, 1))


@pytest.mark.parametrize("rate", [0.01, 0.5, 0.9, 1.1])
def test_the_ball_follows_the_closed_form(y, rate):
    expected = y.mean() + (descent.START - y.mean()) * (1 - 2 * rate) ** np.arange(descent.STEPS + 1)
    assert descent.ball.at(rate=rate)["path"]["c"] == pytest.approx(expected, abs=0.001)


@pytest.mark.parametrize(
    ("rate", "verdict"),
    [(0.02, "Crawls"), (0.5, "Converges"), (0.51, "Converges"), (0.7, "Bounces"), (1, "Stuck"), (1.01, "Diverges")],
)
def test_each_rate_is_named_for_what_the_ball_does(rate, verdict):
    assert descent.ball.at(rate=rate)["verdict"] == verdict


def test_the_gradient_matches_finite_differences(pairs):
    x, y = pairs
    at = np.array([0.3, 12])
    rises = [
        mean_squared_error(y, np.polyval(at + nudge, x)) - mean_squared_error(y, np.polyval(at - nudge, x))
        for nudge in 1e-4 * np.eye(2)
    ]
    assert maths.gradient(x, y, *at) == pytest.approx(np.array(rises) / 2e-4)


def test_descent_on_the_bowl_ends_at_least_squares(pairs):
    x, y = pairs
    path = descent_maps.bowl.at()["path"]
    assert [path["weight"][-1], path["bias"][-1]] == pytest.approx(np.polyfit(scale(x), y, 1), abs=0.001)


def test_sgd_matches_scikit_learn(pairs):
    z, y = scale(pairs[0]), pairs[1]
    order = maths.batches(len(y), 1, descent_tuning.WORK, seed=2).ravel()
    # scikit-learn descends half the squared error, so it needs twice the rate.
    rate = 2 * descent_tuning.RATE
    model = SGDRegressor(penalty=None, learning_rate="constant", eta0=rate, shuffle=False, max_iter=1, tol=None)
    weight, bias = descent_tuning.START
    model.fit(z[order, None], y[order], coef_init=[weight], intercept_init=[bias])
    path = descent_tuning.noise.at(batch="1", shuffle=2)["path"]
    assert [path["weight"][-1], path["bias"][-1]] == pytest.approx([*model.coef_, *model.intercept_], abs=0.005)


def test_batches_use_every_row_before_repeating_one():
    dealt = maths.batches(count=7, size=3, steps=5, seed=0).ravel()
    assert sorted(dealt[:7]) == sorted(dealt[7:14]) == list(range(7))


@pytest.mark.parametrize(("factor", "grows"), [(0.99, False), (1.01, True)])
def test_the_largest_stable_rate_is_where_divergence_starts(pairs, factor, grows):
    plan = [(factor * maths.largest_stable_rate(pairs[0]), maths.ALL_ROWS)] * 200
    losses = line.mse(*pairs, *maths.descend(*pairs, (1, 50), plan).T)
    assert (losses[-1] > losses[0]) == grows


def test_the_predicted_number_of_steps_is_the_number_taken(pairs):
    x, y = pairs[0] / 30, pairs[1]
    optimum = np.polyfit(x, y, 1)
    losses = line.mse(x, y, *maths.descend(x, y, (5, 5), [(0.08, maths.ALL_ROWS)] * 3000).T)
    taken = np.argmax(losses <= line.mse(x, y, *optimum) + 0.1)
    assert maths.steps_needed(x, np.array([5, 5]) - optimum, 0.08, excess=0.1) == taken > 100


def test_a_diverging_run_is_called_that_and_stopped():
    frame = descent_maps.canyon.at(rate=0.0002)
    assert frame["verdict"] == "Diverges"
    assert frame["path"]["loss"][-2] <= descent_maps.HOPELESS < frame["path"]["loss"][-1]


def modules_behind(names):
    """The modules of content/ among these names, and all that they import."""
    modules = {path.stem: path for path in CONTENT.rglob("*.py")}
    found, waiting = set(), set(names)
    while waiting:
        path = modules.get(waiting.pop())
        if path and path not in found:
            found.add(path)
            for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
                if isinstance(node, ast.Import):
                    waiting |= {alias.name for alias in node.names}
                elif isinstance(node, ast.ImportFrom):
                    waiting.add(node.module)
    return found


@pytest.fixture(scope="module")
def on_real_data(shared, tmp_path_factory):
    """Chapters 1 to 5 built on TfL's file, which also runs their claims. Other pages are empty."""
    site = Site(tmp_path_factory.mktemp("tfl") / "site")
    paths = [*CONTENT.rglob("0[1-5]-*.md"), CONTENT / "shared/_data_note.md"]
    prose = "\n".join(path.read_text(encoding="utf-8") for path in paths)
    linked = set(re.findall(r"\]\(([\w-]+\.md)", prose)) - {path.name for path in paths}
    site.write({f"content/{name}": "# Elsewhere" for name in linked} | {"explorable.toml": 'groups = ["*"]'})
    paths += modules_behind(re.findall(r"(\w+)\.\w", prose))
    site.write({path.relative_to(REPOSITORY): path.read_bytes() for path in paths})
    site.write({"data/service-operated.csv": (shared / "data/tfl/service-operated.csv").read_bytes()})
    return site.build(timeout=600)


def words(page):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", "", page.read_text(encoding="utf-8"))).split())


RIGHT_ANSWERS = {
    "01-baseline.html": [
        "one of 102 four-week periods",
        "is 88.45%, and the MSE is 89.05",
        "to 90.1%, where the MAE is 4.97",
        "misses by 5.28 points",
        "100% 222.39",
        "In 2020-21 P1, only 27.3%",
    ],
    "02-line.html": ["We have 100 rows", "= 0.701 and", "= 26.29. Its MSE is 45.37"],
    "03-descent.html": ["Any rate above 0.0001263 "],
}


@pytest.mark.parametrize("page", RIGHT_ANSWERS)
def test_on_the_real_file_the_pages_give_the_right_answers(on_real_data, page):
    text = words(on_real_data / page)
    assert [answer for answer in RIGHT_ANSWERS[page] if answer not in text] == []


def test_on_the_real_file_the_pages_credit_tfl(on_real_data):
    for page in on_real_data.glob("0[1-4]-*.html"):
        assert "Powered by TfL Open Data" in words(page), page.name
        assert "These numbers are simulated" not in words(page), page.name


def test_on_the_simulation_every_page_that_uses_it_says_so(course):
    pages = list(course.glob("0[1-4]-*.html"))
    assert [page.name for page in pages if "These numbers are simulated" in words(page)] == [
        page.name for page in pages
    ]
    assert len(pages) == 4
