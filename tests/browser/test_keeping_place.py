"""The reader's setting, progress and place outlive links, Back, reloads and other tabs."""

import pytest
from playwright.sync_api import expect


def in_the_lab(read, kiln):
    reader = read(kiln, "lab.html")
    reader.page.get_by_label("Yes").check()
    reader.press("Commit to my prediction")
    reader.figure("kiln.trial")
    return reader


def test_back_leaves_the_address_with_the_figures(read, kiln):
    reader = read(kiln)
    reader.page.get_by_role("link", name="the end", exact=True).click()
    reader.slide("kiln.firing", "heat", 5)
    reader.page.go_back()
    expect(reader.page).to_have_url(f"{reader.base}index.html?kiln.heat=6")
    assert reader.value("kiln.firing.hardness") == "666"


@pytest.mark.parametrize("path", ["index.html", ""])
def test_a_search_hit_or_a_link_to_the_same_page_keeps_the_setting(read, kiln, path):
    reader = read(kiln, path)
    page = reader.page
    reader.slide("kiln.firing", "heat", 5)
    page.get_by_role("link", name="the end by its page").click()
    expect(page).to_have_url(f"{reader.base}{path}?kiln.heat=6#the-end")
    reader.press("Search")
    page.keyboard.type("potsherd")
    page.locator(".search a").click()
    expect(page.locator("main").get_by_text("potsherd")).to_be_in_viewport()
    assert reader.value("kiln.firing.hardness") == "666"


@pytest.mark.parametrize("anchor", ["", "#kiln.trial"])
def test_a_reload_returns_to_a_place_behind_two_locks(read, kiln, anchor):
    reader = in_the_lab(read, kiln)
    page, last = reader.page, reader.page.get_by_text("The last pot.")
    page.evaluate("anchor => anchor && location.assign(anchor)", anchor)
    reader.press("Lock it in")
    page.get_by_text("It cooled for").wait_for()
    last.evaluate("last => scrollBy(0, last.getBoundingClientRect().top - 300)")
    held = reader.hold("**/predict-*")
    page.reload()
    reader.release(held)
    page.get_by_text("It cooled for").wait_for()
    assert last.bounding_box()["y"] == pytest.approx(300, abs=2)


def test_a_double_click_or_a_held_key_locks_once(read, kiln):
    page = in_the_lab(read, kiln).page
    page.get_by_role("button", name="Lock it in").dblclick()
    expect(page.get_by_text("Locked at 2.")).to_be_visible()
    expect(page.get_by_text("You have now seen")).to_be_hidden()
    for _ in range(2):
        page.keyboard.down("Enter")
    expect(page.get_by_role("button", name="Lock it in")).to_be_visible()


def test_a_promise_gives_way_once_the_reader_has_seen_behind_the_lock(read, kiln):
    reader = in_the_lab(read, kiln)
    notes = reader.page.locator('[data-gate="lock"] > form').locator(":is(.before, .again):visible")
    expect(notes).to_have_text("The kiln stays shut.")
    reader.press("Lock it in")
    reader.press("Unlock and try again")
    reader.page.reload()
    expect(notes).to_have_text("You have now seen inside.")


def test_two_tabs_share_their_tries_locks_and_notes(read, kiln):
    first = in_the_lab(read, kiln)
    second = first.in_another_tab()
    second.figure("kiln.trial")
    for reader, position in [(first, 2), (second, 4), (first, 6)]:
        reader.slide("kiln.trial", "heat", position)
    for reader in (first, second):
        expect(reader.page.locator("[data-tried]")).to_have_text("3")
    first.press("Lock it in")
    first.page.get_by_label("Your takeaway").fill("Seven.")
    expect(second.page.get_by_text("Well fired.")).to_be_visible()
    expect(second.page.get_by_label("Your takeaway")).to_have_value("Seven.")
    second.page.reload()
    expect(second.page.locator("[data-tried]")).to_have_text("3")
