"""What a passing pointer or a scrolling finger must leave alone."""

import pytest
from playwright.sync_api import expect

from browser.test_controls import TOWNS, shown, spot, swipe

PHONE = {"width": 360, "height": 740, "has_touch": True, "is_mobile": True}


def test_a_chosen_probe_stays_put_until_the_reader_picks_again(read, gallery):
    reader = read(gallery, "controls.html", permissions=["clipboard-read", "clipboard-write"])
    page, figure = reader.page, reader.figure("waves.towns")

    def town_after_hovering(town):
        page.mouse.move(*spot(reader.figure("waves.towns"), *TOWNS[town] / 100))
        return int(figure.locator('[name="town"]').input_value())

    page.mouse.click(*spot(figure, *TOWNS[7] / 100))
    assert town_after_hovering(20) == 7
    expect(figure.locator(".probe")).to_contain_text("Esc")
    page.keyboard.press("Escape")
    assert town_after_hovering(3) == 3
    page.get_by_role("link", name="The loneliest town").click()
    loneliest = int(figure.locator('[name="town"]').input_value())
    assert town_after_hovering(20) == loneliest != 20
    figure.get_by_role("button", name="Reset").click()
    assert town_after_hovering(3) == 3

    page.mouse.click(*spot(figure, *TOWNS[0] / 100))  # the default, which the address leaves out
    town_after_hovering(20)
    figure.get_by_role("button", name="Copy link").click()
    figure.get_by_role("button", name="Copied").wait_for()
    link = page.evaluate("navigator.clipboard.readText()")
    page.goto("about:blank")
    page.goto(link)
    assert town_after_hovering(20) == 0


def test_a_touch_on_the_marker_drags_it_upright(read, gallery):
    reader = read(gallery, "controls.html", **PHONE)
    hills = reader.figure("waves.hills")
    start, end = spot(hills, 0.65, 0.4), spot(hills, 0.65, 0.9)
    before = reader.page.evaluate("scrollY")
    swipe(reader.page, start, end)
    expect(hills.locator(".shown")).to_have_text(["0.6", "1.6"])
    assert reader.page.evaluate("scrollY") == before


@pytest.mark.parametrize(("across", "down", "value"), [(3, -150, "0.6"), (-300, 5, "-2.0"), (0, 0, "2.0")])
def test_a_slider_follows_a_tap_or_a_sideways_drag_but_not_a_scroll(read, gallery, across, down, value):
    reader = read(gallery, "controls.html", **PHONE)
    hills = reader.figure("waves.hills")
    box = hills.get_by_role("slider", name="East").bounding_box()
    x, y = box["x"] + box["width"] - 4, box["y"] + 16
    before = reader.page.evaluate("scrollY")
    swipe(reader.page, (x, y), (max(x + across, 1), y + down))
    if down < 0:
        reader.page.wait_for_function("before => scrollY > before", arg=before)
    expect(hills.get_by_role("slider", name="East")).to_have_value(str(round((float(value) + 2) / 0.2)))
    assert shown(hills) == [value, "-0.4"]
