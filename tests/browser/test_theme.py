import re

import pytest
from playwright.sync_api import expect

from explorable import colors


def rgb(colour):
    return f"rgb{tuple(bytes.fromhex(colour[1:]))}"


def test_menu_outline_and_neighbours_lead_through_the_site(read, gallery):
    page = read(gallery).page
    expect(page.locator('meta[property="og:description"]')).to_have_attribute("content", re.compile("^Every control"))
    expect(page.locator(".cards strong")).to_have_text(["Controls", "Charts", "Readouts", "Prose", "Lesson blocks"])
    expect(page.locator(".cards svg")).to_have_count(3)
    page.locator(".menu summary").click()
    page.keyboard.press("Escape")
    expect(page.locator(".menu nav")).to_be_hidden()
    page.keyboard.press("Enter")
    page.locator(".menu").get_by_role("link", name="Prose").click()
    expect(page).to_have_title("Prose · The explorable gallery")
    expect(page.locator('.menu [aria-current="page"]')).to_have_text("Prose")
    page.locator(".outline").get_by_role("link", name="Maths").click()
    expect(page.locator(".outline [aria-current]")).to_have_text("Maths, code and tables")
    expect(page.locator('[rel="prev"]')).to_contain_text("Readouts")
    page.locator('[rel="next"]').click()

    page.set_viewport_size({"width": 360, "height": 740})
    page.locator(".menu summary").click()
    page.get_by_role("link", name="Takeaway").click()
    expect(page.get_by_role("heading", name="Takeaway")).to_be_in_viewport()
    expect(page.locator(".menu nav")).to_be_hidden()


def test_search_loads_on_demand_and_ignores_case_and_accents(read, squares):
    reader = read(squares, "deep/words.html", offline=True)
    page = reader.page
    assert not [path for path in reader.requests if "search" in path]
    page.get_by_role("button", name="Search").click()
    page.keyboard.type("zzz")
    expect(page.get_by_role("dialog").get_by_role("status")).to_have_text("Nothing found.")
    page.get_by_role("searchbox").fill("TABLE cafe")
    expect(page.locator(".search a strong")).to_have_text(["Words alone"])
    page.get_by_role("searchbox").fill("third")
    expect(page.locator(".search a strong")).to_have_text(["Squares"])
    page.keyboard.press("Enter")
    expect(page).to_have_url(f"{reader.base}index.html")


def test_charts_follow_the_chosen_theme_and_print_in_light(read, gallery):
    reader = read(gallery, "controls.html")
    page, line = reader.page, reader.figure("waves.wave").locator(".mark-line path")
    expect(line).to_have_css("stroke", rgb(colors.blue))
    page.get_by_role("button", name="light and dark").click()
    page.reload()
    reader.slide("waves.wave", "frequency", 0)
    expect(page.locator("body")).to_have_css("background-color", rgb("#14171d"))
    expect(line).to_have_css("stroke", rgb("#5aa7ec"))

    page.emulate_media(media="print")
    expect(line).to_have_css("stroke", rgb(colors.blue))
    expect(page.locator("body")).to_have_css("color", rgb(colors.ink))
    expect(page.locator(":is(.bar, .outline, .actions, .neighbours):visible")).to_have_count(0)
    expect(page.locator("figure .chart svg:visible")).to_have_count(7)
    assert page.locator(".dropdown pre").first.evaluate("code => code.checkVisibility()")


def test_the_themes_colours_are_those_of_the_charts(read, squares):
    page = read(squares, "deep/words.html").page
    for name, colour in vars(colors).items():
        if isinstance(colour, str) and colour.startswith("#"):
            page.evaluate("name => document.body.style.color = `var(--${name})`", name)
            expect(page.locator("body")).to_have_css("color", rgb(colour))


def test_a_site_extends_the_templates_and_styles(read, squares):
    page = read(squares, "deep/words.html").page
    expect(page.locator("footer p")).to_have_text("A footer for Words alone")
    assert page.evaluate("getComputedStyle(document.body).getPropertyValue('--link')") == "#5b21b6"


def test_panels_stack_on_a_phone_and_redraw_with_readable_text(read, gallery):
    reader = read(gallery, "charts.html")
    figure = reader.figure("dice.plates")
    expect(figure.locator(".mark-image image")).to_have_count(8)
    first, second = (panel.bounding_box() for panel in figure.locator(".panel").all())
    assert (first["y"], first["width"] / second["width"]) == (second["y"], pytest.approx(1.5, abs=0.01))
    title = figure.get_by_text("Waves across")
    size = title.bounding_box()["width"]
    reader.page.set_viewport_size({"width": 360, "height": 740})
    expect(figure.locator(".live svg").first).to_have_attribute("width", "328")
    first, second = (panel.bounding_box() for panel in figure.locator(".panel").all())
    assert second["y"] >= first["y"] + first["height"]
    assert title.bounding_box()["width"] == pytest.approx(size, abs=1)


@pytest.mark.parametrize("width", [1280, 360])
def test_a_figure_stays_in_view_while_its_prose_drives_it(read, gallery, width):
    reader = read(gallery, "charts.html", width=width, height=740)
    figure, scenes = reader.page.locator('[id="dice.throws"]'), reader.page.locator(".scene")
    line = 360 if width > 860 else 520  # where the reader looks: mid-window, or the middle of what is not covered
    for scene, dice in [(0, 1), (2, 8), (1, 2)]:
        scenes.nth(scene).evaluate("(scene, line) => scrollBy(0, scene.getBoundingClientRect().top - line)", line)
        expect(figure.locator(".live .mark-rect.role-mark path")).to_have_count(5 * dice + 1)
        expect(figure.locator(".stage")).to_be_in_viewport(ratio=0.95)


@pytest.mark.parametrize("path", ["gone.html", "far/deeper/down/"])
def test_the_404_page_finds_its_way_home(read, gallery, path):
    reader = read(gallery, path)
    expect(reader.page.get_by_role("heading")).to_have_text("Page not found")
    expect(reader.page.locator("body")).to_have_css("font-size", "17px")  # although the policy forbids its <style>
    reader.page.get_by_role("link").click()
    expect(reader.page).to_have_url(f"{reader.base}index.html")
    reader.forgive_failed_requests()
    reader.problems[:] = [problem for problem in reader.problems if "inline style" not in problem]
