import pytest
from playwright.sync_api import expect

from browser.audits import LAYOUT_SHIFT, MOST_SHIFT, OVERFLOWING, audit, violations, wake_all


@pytest.mark.parametrize("name", ["index", "controls", "charts", "readouts", "prose", "lessons"])
def test_gallery_page_is_accessible_fits_a_phone_and_holds_still(read, gallery, name):
    audit(read(gallery, f"{name}.html", width=360, height=740))


def test_the_audits_can_fail(read, squares):
    page = read(squares, "deep/words.html", width=360).page
    page.evaluate(LAYOUT_SHIFT)
    page.evaluate("""() => {
      const wide = Object.assign(document.createElement("p"), { textContent: "pale" });
      Object.assign(wide.style, { width: "500px", height: "400px", color: "#ddd" });
      document.querySelector("main").prepend(wide);
    }""")
    assert page.evaluate(LAYOUT_SHIFT) > MOST_SHIFT
    assert "the page" in page.evaluate(OVERFLOWING)
    assert [found.split(":")[0] for found in violations(page)] == ["color-contrast"]
    assert page.evaluate("axe.getRules(['wcag22aa']).length") > 0


def test_opened_parts_are_accessible(read, gallery):
    page = read(gallery, "lessons.html", width=360).page
    page.get_by_label("3", exact=True).check()
    page.get_by_label("No", exact=True).check()
    page.get_by_role("button", name="Check").click()
    page.get_by_role("button", name="Commit").first.click()
    page.get_by_role("button", name="Data").click()
    page.get_by_role("button", name="Download").first.wait_for()
    page.get_by_text("Python", exact=True).click()
    assert violations(page) == []
    assert page.evaluate(OVERFLOWING) == []
    page.emulate_media(color_scheme="dark")
    assert violations(page, only=["color-contrast"]) == []
    page.get_by_role("button", name="Search").click()
    page.get_by_role("searchbox").fill("dice")
    page.locator(".search a").first.wait_for()
    assert violations(page) == []


def test_nothing_moves_on_a_wide_page_as_figures_wake_and_numbers_change(read, gallery):
    reader = read(gallery, "readouts.html")
    wake_all(reader.page)
    for control, index in [("count", 7), ("target", 47), ("target", 0)]:
        reader.slide("dice.game", control, index)
    assert reader.page.evaluate(LAYOUT_SHIFT) < MOST_SHIFT


def test_a_slider_speaks_its_value_and_one_figure_speaks_once_after_a_pause(read, squares):
    reader = read(squares)
    figure = reader.figure("shapes.square")
    reader.page.clock.install(time=0)
    reader.page.clock.pause_at(1000)
    slider = figure.get_by_role("slider", name="Side")
    for area in (9, 16, 25):
        slider.press("ArrowRight")
        expect(figure.get_by_role("img")).to_have_accessible_name(f"A side of {area**0.5:.0f} gives an area of {area}.")
        reader.page.clock.run_for(300)
    expect(slider).to_have_attribute("aria-valuetext", "5 m")
    assert reader.page.locator("[aria-live]").all_text_contents() == ["", ""]
    reader.page.clock.run_for(1000)
    assert reader.page.locator("[aria-live]").all_text_contents() == ["A side of 5 gives an area of 25.", ""]


def test_the_keyboard_reaches_the_text_and_then_each_control(read, gallery):
    reader = read(gallery, "controls.html")
    page = reader.page
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="Skip to the text")).to_be_in_viewport()
    page.keyboard.press("Enter")
    for _ in page.locator(".outline a").all():
        page.keyboard.press("Tab")
    for key in ["Tab", "End", "Tab", "ArrowRight", "Tab", "Space"]:
        page.keyboard.press(key)
    figure = reader.figure("waves.wave")
    assert figure.get_by_role("img").get_attribute("aria-label").startswith("A Square wave of 2.00 Hz")
    expect(figure.get_by_role("switch", name="Damped")).to_be_checked()


def test_the_data_follows_the_frame_and_downloads_as_csv(read, squares):
    reader = read(squares)
    figure = reader.figure("shapes.square")
    figure.get_by_role("button", name="Data").click()
    reader.slide("shapes.square", "side", 6)
    assert figure.get_by_role("table", name="bars").locator("tbody tr > *").all_text_contents() == ['a "b", c', "49"]
    with reader.page.expect_download() as download:
        figure.get_by_role("button", name="Download CSV").nth(1).click()
    assert download.value.path().read_bytes() == b'\xef\xbb\xbfname,mass\r\n"a ""b"", c",49\r\n'


def test_surfaces_are_offered_as_data_too(read, gallery):
    figure = read(gallery, "charts.html").figure("dice.plates")
    figure.get_by_role("button", name="Data").click()
    figure.locator(".data summary").click()
    expect(figure.locator(".data caption")).to_have_text(["plates.shape", "mixed"])
    expect(figure.locator(".data")).to_contain_text(f"all {8 * 24 * 24} rows")
    first_row = figure.locator(".data details tbody tr").first
    assert first_row.locator("> *").all_text_contents() == ["0", "0.56", "0.56", "0"]
