import json
import math
import shutil

import pytest
from playwright.sync_api import expect

from support.reading import SUB_PATH

# Readers' browsers hold values like this one, so it must go on working. Never update it.
FORMAT_1 = """{"format": 1, "pages": {"lessons.html": {
  "predict-shop.guess": {"locked": true, "values": {"shop.guess": "9"}, "unlocked": false},
  "tried:shop.price": ["3", "11", "6"],
  "lock-shop.price": {"locked": true, "values": {"shop.price": "6"}, "unlocked": true},
  "predict-bf5ed0e1f813": {"locked": true, "values": {}, "answer": "c712fc01d001", "unlocked": false},
  "quiz-c87d47e0f949": {"answers": {"c87d47e0f949": "dd2bd7873a72", "48f07c2febeb": "fff8a6da7ed3"},
    "marked": true},
  "takeaway-text": "Neither cheap nor dear."
}}}"""
BLOCK_STORAGE = """Object.defineProperty(window, "localStorage", {
  get() { throw new DOMException("denied", "SecurityError"); },
})"""


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).first.click()


def lock_status(page):
    return page.locator('[data-gate="lock"] > form [role="status"]')


def with_progress(read, gallery, stored):
    reader = read(gallery, visit=False)
    reader.page.add_init_script(f"localStorage.setItem('explorable:progress:{SUB_PATH}', {json.dumps(stored)})")
    return reader.visit("lessons.html")


def test_predict_try_hint_lock_and_goal(read, gallery):
    reader = read(gallery, "lessons.html")
    page = reader.page
    expect(page.locator("figure")).to_have_count(0)
    page.get_by_label("My guess").fill("8")
    press(page, "Commit to my prediction")
    expect(page.get_by_text("You predicted: 9 €")).to_be_focused()
    expect(page.get_by_label("My guess")).to_be_disabled()

    hints, dots = page.locator(".hint summary:visible"), page.locator('[id="shop.trial"] .live .role-mark path')
    for index, tried, opened in [(2, 1, 0), (10, 2, 1), (2, 2, 1), (7, 3, 1), (3, 4, 2)]:
        reader.slide("shop.trial", "price", index)
        assert (page.locator("[data-tried]").text_content(), dots.count(), hints.count()) == (str(tried), tried, opened)
    press(page, "Data")
    expect(page.get_by_role("table", name="profits").locator("tbody th")).to_have_text(["3", "4", "8", "11"])

    press(page, "Lock it in")
    expect(page.locator(".goal > :visible")).to_contain_text(f"That earns {2 * 400 * math.exp(-1):.0f} €")
    hints.last.click()
    page.get_by_role("link", name="6 €").click()
    press(page, "Reset")
    expect(lock_status(page)).to_have_text("Locked at 4 €.")
    expect(page.get_by_role("slider", name="Price").first).to_have_value("3")

    press(page, "Unlock and try again")
    expect(page.locator(".goal")).to_have_count(0)
    expect(page.locator(".again")).to_be_visible()
    page.get_by_role("link", name="6 €").click()
    press(page, "Lock it in")
    expect(page.locator(".goal > :visible")).to_contain_text("Goal reached")
    reader.visit("lessons.html?shop.price=2&shop.guess=2")
    expect(page.locator(".goal > :visible")).to_contain_text("Goal reached")
    expect(page.locator("[data-tried]")).to_have_text("5")
    expect(page.get_by_label("My guess")).to_have_value("8")


def test_values_passed_in_a_drag_or_under_a_held_key_are_not_tried(read, gallery):
    reader = read(gallery, "lessons.html")
    page = reader.page
    press(page, "Commit to my prediction")
    slider = reader.figure("shop.trial").get_by_role("slider")
    slider.hover(position={"x": 10, "y": 16})
    box = slider.bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"], box["y"] + 16, steps=8)
    expect(page.locator("[data-tried]")).to_have_text("0")
    page.mouse.up()
    expect(page.locator("[data-tried]")).to_have_text("1")
    for _ in range(5):
        page.keyboard.down("ArrowLeft")
    page.keyboard.up("ArrowLeft")
    expect(slider).to_have_value("6")
    expect(page.locator("[data-tried]")).to_have_text("2")


def test_what_a_lock_hides_is_neither_in_the_page_nor_requested(read, squares):
    reader = read(squares, "lab.html", offline=True)
    page = reader.page
    with page.expect_response("**/grain-*-9.json*"):  # the furthest that is loaded ahead
        reader.slide("shapes.square", "side", 2)
    assert "xylophone" not in page.content() + (squares / "assets/search.json").read_text()
    assert not [path for path in reader.requests if "hidden" in path or "lock-" in path]
    press(page, "Lock it in")
    expect(reader.figure("shapes.hidden").locator(".stat strong")).to_have_text("27")
    expect(page.get_by_text("xylophone")).to_be_visible()
    page.goto("about:blank")
    page.set_viewport_size({"width": 1280, "height": 300})
    reader.visit("lab.html#shapes.hidden")
    expect(page.locator('[id="shapes.hidden"]')).to_be_in_viewport()


def test_a_reveal_that_fails_can_be_retried(read, squares):
    reader = read(squares, "lab.html")
    reader.page.route("**/lock-*", lambda route: route.fulfill(body="not JSON"), times=1)
    press(reader.page, "Lock it in")
    press(reader.page, "Try again")
    expect(reader.page.get_by_text("xylophone")).to_be_visible()


def test_a_prediction_in_words_needs_an_answer(read, gallery):
    gate = read(gallery, "lessons.html").page.locator("[data-gate]:not([data-locks])")
    press(gate, "Commit to my prediction")
    expect(gate.get_by_role("status")).to_have_text("Choose an answer first.")
    gate.get_by_label("Twelve").check()
    press(gate, "Commit to my prediction")
    expect(gate.get_by_role("status")).to_have_text("You predicted: Twelve")
    expect(gate.locator(".revealed")).to_have_text("Seven, by six ways to one.")


def test_a_quiz_and_a_takeaway_survive_a_reload_until_progress_is_reset(read, gallery):
    page = read(gallery, "lessons.html").page
    quiz, note = page.locator("[data-quiz]"), page.get_by_label("Your takeaway")
    quiz.get_by_label("3", exact=True).check()
    press(quiz, "Check")
    expect(quiz.get_by_role("status")).to_have_text("Answer every question first.")
    quiz.get_by_label("No", exact=True).check()
    press(quiz, "Check")
    note.fill("<b>Mine</b>")
    page.reload()
    expect(quiz.get_by_role("status")).to_have_text("Score: 50 out of 100")
    expect(quiz.locator(".reason:visible")).to_contain_text(["Not this one. That is", "Correct. The", "Correct. Past"])
    expect(note).to_have_value("<b>Mine</b>")

    press(quiz, "Try again")
    expect(quiz.locator(":checked, .reason:visible")).to_have_count(0)
    for key in ["ArrowDown", "Tab", "ArrowDown", "Tab", "Enter"]:
        page.keyboard.press(key)
    expect(quiz.get_by_role("status")).to_have_text("Score: 100 out of 100")

    page.on("dialog", lambda dialog: dialog.accept())
    with page.expect_event("load"):
        press(page, "Reset my progress")
    expect(note).to_have_value("The best price balances margin against sales.")
    expect(quiz.locator(":checked")).to_have_count(0)


def test_progress_in_format_1_is_still_read(read, gallery):
    page = with_progress(read, gallery, FORMAT_1).page
    expect(page.get_by_role("status").filter(has_text=":")).to_have_text(
        ["You predicted: 9 €", "You predicted: Twelve", "Score: 50 out of 100"]
    )
    expect(lock_status(page)).to_have_text("Locked at 6 €.")
    expect(page.locator("[data-tried]")).to_have_text("3")
    expect(page.locator(".again")).to_be_visible()
    expect(page.get_by_label("Your takeaway")).to_have_value("Neither cheap nor dear.")


def test_progress_that_no_longer_fits_is_passed_over(read, gallery):
    stale = {"predict-shop.guess": {"locked": True, "values": {"shop.guess": "99"}}, "tried:shop.price": ["99", "3"]}
    page = with_progress(read, gallery, json.dumps({"format": 1, "pages": {"lessons.html": stale}})).page
    press(page, "Commit to my prediction")
    expect(page.locator("[data-tried]")).to_have_text("1")


@pytest.mark.parametrize("stored", ["{broken", '{"format":1,"pages":{"lessons.html":7}}', None])
def test_a_lesson_works_with_broken_or_blocked_storage(read, gallery, stored):
    if stored:
        reader = with_progress(read, gallery, stored)
    else:
        reader = read(gallery, visit=False)
        reader.page.add_init_script(BLOCK_STORAGE)
        press(reader.visit("lessons.html").page, "Switch between light and dark")
    press(reader.page, "Commit to my prediction")
    reader.slide("shop.trial", "price", 5)
    expect(reader.page.locator("[data-tried]")).to_have_text("1")
    press(reader.page, "Lock it in")
    expect(reader.page.locator(".goal > :visible")).to_contain_text("Goal reached")


def test_sites_on_file_keep_separate_progress(read, gallery, tmp_path):
    other = shutil.copytree(gallery, tmp_path / "another site")
    reader = read(gallery, "lessons.html", offline=True)
    page, note = reader.page, reader.page.get_by_label("Your takeaway")
    note.fill("First site")
    reader.base = f"{other.as_uri()}/"
    reader.visit("lessons.html")
    assert page.evaluate("localStorage.length") == 1  # the storage is shared
    expect(note).to_have_value("The best price balances margin against sales.")
    page.on("dialog", lambda dialog: dialog.accept())
    with page.expect_event("load"):
        press(page, "Reset my progress")
    reader.base = f"{gallery.as_uri()}/"
    reader.visit("lessons.html")
    expect(note).to_have_value("First site")


def test_a_video_contacts_its_host_only_on_a_click(read, gallery):
    reader, player = read(gallery, visit=False), "https://www.youtube-nocookie.com/embed/aircAruvnKk?autoplay=1"
    stand_in = {"content_type": "text/html", "body": "A stand-in player"}
    reader.page.route(lambda url: not url.startswith(reader.base), lambda route: route.fulfill(**stand_in))
    video = reader.visit("prose.html").page.get_by_role("link", name="But what is a neural network?")
    video.hover()
    assert reader.problems == []
    video.click()
    expect(reader.page.frame_locator("iframe").locator("body")).to_have_text("A stand-in player")
    assert reader.problems.pop() == f"a request outside the site: {player}"
