"""Chapter 10: the lab's numbers, and the lab played in a browser from prediction to takeaway."""

import json
import re

import numpy as np
import pytest
from playwright.sync_api import expect
from sklearn.tree import DecisionTreeClassifier

import lab
from loans import LEAKY, TEST, TRAINING, USABLE, VALIDATION, make_loans

LOANS = make_loans()


@pytest.fixture(scope="module")
def fitted():
    rows, defaulted = LOANS.rows(TRAINING)
    return {depth: DecisionTreeClassifier(max_depth=depth, random_state=0).fit(rows, defaulted) for depth in lab.DEPTHS}


@pytest.fixture(scope="module")
def accuracy(fitted):
    parts = {"training": TRAINING, "validation": VALIDATION, "test": TEST}
    return {name: {depth: fitted[depth].score(*LOANS.rows(part)) for depth in fitted} for name, part in parts.items()}


def test_the_split_covers_every_loan_once_and_leaves_out_the_leak():
    parts = [np.arange(len(LOANS.defaulted))[part] for part in (TRAINING, VALIDATION, TEST)]
    assert [len(part) for part in parts] == [1200, 400, 400]
    assert list(np.concatenate(parts)) == list(range(2000))
    assert len(USABLE) == 9
    assert set(LOANS.columns) - set(USABLE) == {LEAKY}


def test_the_curves_and_leaf_counts_match_separate_fits(fitted, accuracy):
    frame = lab.result.at()
    assert frame["exam"]["test"] == list(accuracy["test"].values())
    for name in ("training", "validation"):
        assert frame["scores"][name] == list(accuracy[name].values())
    sizes = [np.unique(tree.apply(LOANS.rows(TRAINING)[0]), return_counts=True)[1] for tree in fitted.values()]
    assert frame["scores"]["leaves"] == [len(leaves) for leaves in sizes]
    assert frame["scores"]["median_rows"] == [np.median(leaves) for leaves in sizes]


@pytest.mark.parametrize(("behind", "passed"), [(0, True), (2, True), (3, False)])
def test_two_rows_behind_the_best_pass_and_three_do_not(fitted, accuracy, behind, passed):
    best = {"right": round(400 * accuracy["validation"][4]) + behind, "depth": 6}
    assert lab.mark(LOANS, list(fitted.values()), best, 4)["passed"] is passed


@pytest.mark.parametrize("depth", [1, 6, 20])
def test_the_shading_covers_exactly_the_loans_predicted_to_default(depth):
    rows, defaulted = LOANS.rows(TRAINING, ["score", "debt"])
    predicted = DecisionTreeClassifier(max_depth=depth, random_state=0).fit(rows, defaulted).predict(rows)
    box, (x, y) = lab.two_columns(LOANS, depth)["refused"], rows.T[:, :, None]
    assert list(((box["x"] < x) & (x <= box["x2"]) & (box["y"] < y) & (y <= box["y2"])).any(axis=1)) == list(predicted)


@pytest.mark.parametrize("column", lab.COLUMNS.values())
def test_the_bars_account_for_every_training_loan(column):
    bars = lab.default_rates(LOANS, column)["rates"]
    assert len({bar["group"] for bar in bars}) == len(bars) > 1
    assert sum(bar["loans"] for bar in bars) == 1200
    assert sum(bar["loans"] * bar["rate"] for bar in bars) == pytest.approx(LOANS.defaulted[TRAINING].sum())


class Lab:
    """The lab's page, and what a reader can do and see on it."""

    def __init__(self, reader):
        self.reader, self.page = reader, reader.page
        self.lock = self.page.locator('[data-gate="lock"]')
        self.lock_button = self.lock.locator('[data-action="commit"]')
        self.count = self.page.locator("[data-tried]")
        self.open_hints = self.page.locator("[data-hint] details:visible")
        self.met, self.missed = self.page.locator(".goal > .yes"), self.page.locator(".goal > .no")
        self.takeaway = self.page.locator("[data-takeaway]")

    def predict(self, depth):
        self.page.locator('[data-gate="predict"] input[name="guess"]').fill(str(depth - 1))
        self.page.locator('[data-gate="predict"] [data-action="commit"]').click()

    def score(self, depth):
        return self.reader.slide("lab.trial", "depth", depth - 1)

    def dots(self):
        """How many depths each of the two curves shows."""
        curves = self.reader.figure("lab.trial").locator(".panel .live").first.locator(".mark-symbol")
        return [curve.locator("path").count() for curve in curves.all()]

    def depths_in_result(self):
        """How many depths the fullest curve behind the lock shows."""
        curves = self.reader.figure("lab.result").locator(".panel .live .mark-symbol")
        return max(curve.locator("path").count() for curve in curves.all())

    def lock_at(self, depth):
        self.score(depth)
        self.lock_button.click()
        self.reader.figure("lab.result")

    def received(self, course):
        """The page as it stands, and every file but the shared scripts and styles that it has asked for."""
        names = {request.split("?")[0].split("#")[0] for request in self.reader.requests}
        files = [(course / name).read_text(encoding="utf-8") for name in names if name.endswith((".json", ".html"))]
        return "\n".join([self.page.content(), *files])


def test_a_reader_predicts_tries_locks_passes_and_keeps_a_takeaway(course, read, accuracy):
    validation, test = accuracy["validation"], accuracy["test"]
    best = max(validation, key=validation.get)
    test_curve = json.dumps(list(test.values()), separators=(",", ":"))
    assert test[best] not in [*validation.values(), *accuracy["training"].values()]
    session = Lab(read(course, "10-lab.html"))

    session.reader.figure("lab.applications")
    assert "lab.trial" not in session.page.locator("main").inner_html()
    assert not [request for request in session.reader.requests if "lab.trial" in request]
    session.predict(12)
    assert session.dots() == [0, 0]

    for count, depth in enumerate([20, 2, 15, 4, 10, 8, 3, 7, best], start=1):
        session.score(depth)
        expect(session.count).to_have_text(str(count))
        expect(session.open_hints).to_have_count(sum(count >= needed for needed in (3, 5, 7, 9)))
    assert session.dots() == [9, 9]
    expect(session.reader.figure("lab.trial").locator(".stat").nth(1)).to_contain_text(f"{validation[best]:.4f}")

    before = session.received(course)
    assert test_curve not in before
    assert f"{test[best]:.4f}" not in before
    assert not [request for request in session.reader.requests if "lab.result" in request]

    session.lock_at(best)
    assert test_curve in session.received(course)
    session.takeaway.fill("Validation chooses, and test reports.")
    for reloaded in (False, True):
        if reloaded:
            session.reader.visit("10-lab.html").page.reload()
            session.reader.figure("lab.result")
        expect(session.met).to_be_visible()
        expect(session.missed).to_be_hidden()
        expect(session.met).to_contain_text(f"{validation[best]:.4f}")
        expect(session.count).to_have_text("9")
        expect(session.open_hints).to_have_count(4)
        expect(session.takeaway).to_have_value("Validation chooses, and test reports.")
        assert session.reader.value("lab.result.exam.test") == f"{test[best]:.4f}"
        assert session.reader.value("lab.result.guess") == "12"
        expect(session.reader.figure("lab.trial").locator('input[name="depth"]')).to_be_disabled()


def test_a_reader_on_a_phone_misses_is_told_why_and_tries_again(course, read, accuracy):
    validation = accuracy["validation"]
    best = max(validation, key=validation.get)
    session = Lab(read(course, "10-lab.html", width=360))
    session.predict(20)
    seen = session.lock.get_by_text("You have now seen the test rows")

    session.lock_at(20)
    expect(session.met).to_be_hidden()
    expect(session.missed.get_by_text("overfits")).to_be_visible()
    assert session.reader.value("lab.result.behind") == str(round(400 * (validation[best] - validation[20])))
    expect(seen).to_be_hidden()
    assert f"depth {best}" not in session.lock.inner_text().lower()
    assert session.depths_in_result() == 1

    session.lock_button.click()
    session.page.reload()
    expect(seen).to_be_visible()
    session.lock_at(2)
    expect(session.missed.get_by_text("underfits")).to_be_visible()

    session.lock_button.click()
    session.lock_at(best)
    expect(session.met).to_be_visible()
    assert session.depths_in_result() == 20
    expect(seen).to_be_visible()
    expect(session.takeaway).to_be_editable()


def test_depths_that_are_dragged_past_are_not_scored(course, read):
    session = Lab(read(course, "10-lab.html"))
    session.predict(5)
    session.reader.figure("lab.trial")
    scrubber = session.page.locator('form.loose input[name="depth"]')
    scrubber.scroll_into_view_if_needed()
    box, mouse = scrubber.bounding_box(), session.page.mouse
    mouse.move(box["x"] + 10, box["y"] + box["height"] / 2)
    mouse.down()
    mouse.move(box["x"] + box["width"] - 2, box["y"] + box["height"] / 2, steps=8)
    expect(session.count).to_have_text("0")
    mouse.up()
    expect(session.count).to_have_text("1")
    expect(session.reader.figure("lab.trial").locator('input[name="depth"]')).to_have_value("19")
    assert session.dots() == [1, 1]


def test_the_closing_quiz_scores_out_of_100(course, read):
    page = read(course, "quiz-two.html").page
    *questions, last = page.locator(".question").all()
    for question in questions:
        question.locator("[data-correct] input").check()
    last.locator(".answer:not([data-correct]) input").first.check()
    page.locator('[data-action="mark"]').click()
    expect(page.locator('[data-quiz] [role="status"]')).to_contain_text(re.compile(r"\b80\b.*\b100\b"))
