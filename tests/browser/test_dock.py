"""A `set:` link brings its figure to the reader."""

import pytest
from playwright.sync_api import expect

from browser.audits import OVERFLOWING, violations

IS_UNCOVERED = """(link) => {
  const { left, right, top, bottom } = link.getBoundingClientRect();
  return document.elementFromPoint((left + right) / 2, (top + bottom) / 2) === link;
}"""


def follow_from(reader, name, top):
    link = reader.page.get_by_role("link", name=name, exact=True)
    link.evaluate("(link, top) => scrollBy(0, link.getBoundingClientRect().top - top)", top)
    link.click()
    return link


@pytest.mark.parametrize(("width", "top", "most_moved"), [(1280, 300, 1), (900, 60, 1), (360, 680, 1), (360, 370, 160)])
def test_the_figure_comes_to_the_link_until_it_is_dismissed(read, kiln, width, top, most_moved):
    reader = read(kiln, width=width, height=740)
    page, figure = reader.page, reader.figure("kiln.firing")
    link = follow_from(reader, "hotter", top)
    expect(figure.locator(".stat strong")).to_have_text("1110")
    expect(figure.locator(".stage")).to_be_in_viewport(ratio=0.95)
    assert link.evaluate(IS_UNCOVERED)
    place = link.bounding_box()["y"]
    assert place == pytest.approx(top, abs=most_moved)
    assert page.evaluate(OVERFLOWING) == []

    page.get_by_role("link", name="cooler").click()
    expect(figure.locator(".stat strong")).to_have_text("111")
    figure.get_by_role("button", name="Close").click()
    expect(figure).not_to_be_in_viewport()
    expect(link).to_be_focused()
    assert link.bounding_box()["y"] == pytest.approx(place, abs=1)


def test_a_docked_figure_works_and_goes_back_with_escape_or_the_reader(read, kiln):
    reader = read(kiln)
    page, figure = reader.page, reader.figure("kiln.firing")
    home = figure.bounding_box()
    follow_from(reader, "hotter", 300)
    figure.get_by_role("slider").press("Home")
    expect(figure.locator(".stat strong")).to_have_text("111")
    assert violations(page) == []
    page.keyboard.press("Escape")
    expect(figure).not_to_be_in_viewport()

    follow_from(reader, "hotter", 300)
    page.evaluate("scrollTo(0, 0)")
    expect(page.get_by_role("button", name="Close")).to_have_count(0)
    assert figure.bounding_box() == pytest.approx(home, abs=1)
    page.get_by_role("link", name="hot", exact=True).click()
    expect(figure.locator(".stat strong")).to_have_text("999")
    expect(page.get_by_role("button", name="Close")).to_have_count(0)
