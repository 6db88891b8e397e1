"""Quizzes and goals tell the reader where they stand."""

from playwright.sync_api import expect


def test_a_quiz_points_at_the_unanswered_question_and_keeps_its_score_in_view(read, kiln):
    reader = read(kiln, "words.html", width=360, height=740)
    page, quiz = reader.page, reader.page.locator("[data-quiz]")
    for number in (1, 3, 4, 5, 6):
        page.get_by_label(f"Aardvark {number}").check()
    reader.press("Check")
    expect(page.get_by_label("Aardvark 2")).to_be_focused()
    second = page.get_by_role("radiogroup", name="2. What is 2 and 2?")
    expect(second).to_be_in_viewport(ratio=1)
    expect(second.get_by_text("needs an answer")).to_be_visible()

    second.get_by_label("4").check()
    expect(quiz.locator(".missing:visible")).to_have_count(0)
    page.get_by_role("button", name="Check").dblclick()
    expect(quiz.get_by_role("status")).to_have_text("Score: 1 out of 6")
    for question in quiz.get_by_role("radiogroup").all():
        question.scroll_into_view_if_needed()
        expect(quiz.get_by_role("status")).to_be_in_viewport()


def test_a_quiz_gives_its_reasons_without_javascript(read, kiln):
    page = read(kiln, "words.html", java_script_enabled=False).page
    expect(page.locator(".reason:visible")).to_have_count(0)
    page.get_by_label("12", exact=True).check()
    expect(page.locator(".reason:visible")).to_have_text("Correct. Doubling gives the wombat.")


def test_a_goals_verdict_is_in_a_live_region(read, kiln):
    reader = read(kiln, "lab.html?kiln.heat=7")
    reader.page.get_by_label("Yes").check()
    reader.press("Commit to my prediction")
    reader.press("Lock it in")
    expect(reader.page.get_by_role("status").get_by_text("Well fired.")).to_be_visible()
