"""While a frame loads, nothing of another setting can be read. Nor can a score that the reader has not tried."""

from playwright.sync_api import expect


def test_no_text_of_the_last_setting_is_readable_while_the_next_loads(read, kiln):
    reader = read(kiln)
    page, figure = reader.page, reader.figure("kiln.firing")
    reader.press("Data")
    of_heat_2 = [
        page.locator("p > [data-value]"),
        figure.locator(".stat [data-value]"),
        figure.locator(".chart").get_by_text("Rated"),
        figure.locator(".readouts").get_by_text("0.6667"),
        figure.locator(".data").get_by_text("222"),
        figure.get_by_text("Download CSV").first,
        page.get_by_text("That is not right."),
    ]
    for text in of_heat_2:
        expect(text).to_be_visible()
    held = reader.hold("**/ash-*")
    figure.get_by_role("slider").fill("6")
    for text in of_heat_2:
        expect(text).to_be_hidden()
    assert "222" not in page.locator("main").aria_snapshot()
    figure.locator(".role-mark path").first.hover()
    page.evaluate("new Promise((resolve) => setTimeout(resolve))")
    expect(page.locator(".tooltip")).to_be_hidden()

    reader.release(held)
    expect(figure.locator(".data").get_by_text("777")).to_be_visible()
    expect(page.get_by_text("That is just right.")).to_be_visible()
    expect(figure.get_by_role("img")).to_have_accessible_name("The hardness is 777.")


def test_a_right_answer_is_never_told_not_yet(read, kiln):
    reader = read(kiln, "lab.html?kiln.heat=7")
    page = reader.page
    page.get_by_label("Yes").check()
    reader.press("Commit to my prediction")
    held = reader.hold("**/ash-*")
    reader.press("Lock it in")
    expect(page.get_by_text("The last pot.")).to_be_visible()
    page.evaluate("Promise.all(document.getAnimations().map((animation) => animation.finished))")
    assert not page.get_by_text("Not yet").is_visible()
    reader.release(held)
    expect(page.get_by_text("Well fired.")).to_be_visible()


def test_a_drag_does_not_read_scores_that_were_never_tried(read, kiln):
    reader = read(kiln, "lab.html")
    page = reader.page
    page.get_by_label("Yes").check()
    reader.press("Commit to my prediction")
    figure = reader.slide("kiln.trial", "heat", 4)
    reader.press("Data")
    figure.locator(".data table").first.wait_for()
    box = reader.figure("kiln.trial").get_by_role("slider").bounding_box()

    def drag_to(heat):
        page.mouse.move(box["x"] + 10 + (box["width"] - 20) * (heat - 1) / 9, box["y"] + 16)
        expect(figure.locator(".shown")).to_have_text(str(heat))
        return reader.figure("kiln.trial").aria_snapshot()

    drag_to(5)
    page.mouse.down()
    assert "508" not in drag_to(8)
    assert "The score is 505." in drag_to(5)
    assert "509" not in drag_to(9)
    page.mouse.up()
    expect(figure.locator(".stat strong")).to_have_text("509")
    expect(page.locator("[data-tried]")).to_have_text("2")
