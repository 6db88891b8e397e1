"""A page whose script is late or lost, whose files fail, or whose site is built again under it."""

import shutil

import pytest
from playwright.sync_api import expect

from support.sites import Site

RUNTIME, HARDNESS = "**/runtime-*.js", 'p > [data-value="kiln.firing.hardness"]'


def before_the_runtime(reader, path):
    held = reader.hold(RUNTIME)
    reader.page.goto(reader.base + path, wait_until="commit")
    reader.page.locator("#explorable-page").wait_for(state="attached")
    return held


def test_an_early_move_shows_as_loading_and_is_kept(read, kiln):
    reader = read(kiln, visit=False)
    held = before_the_runtime(reader, "index.html?kiln.glaze=Blue/green")
    page, figure = reader.page, reader.page.locator("figure").first
    figure.get_by_role("button", name="New batch").click(click_count=2)
    expect(page.locator("figure").last).to_have_attribute("data-state", "poster")
    figure.get_by_role("slider").fill("4")
    expect(figure).to_have_attribute("data-state", "loading")
    expect(page.locator(HARDNESS)).to_be_hidden()
    expect(figure.locator(".shown")).to_be_hidden()
    reader.release(held)
    expect(page.locator(HARDNESS)).to_have_text("555")
    expect(figure.locator(".shown")).to_be_visible()
    expect(page).to_have_url(f"{reader.base}index.html?kiln.glaze=Blue%2Fgreen&kiln.batch=2&kiln.heat=5")


def test_an_early_link_answer_or_note_is_kept(read, kiln):
    reader = read(kiln, visit=False)
    page = reader.page
    held = before_the_runtime(reader, "index.html")
    page.get_by_role("link", name="hotter").click()
    reader.release(held)
    expect(page.locator(HARDNESS)).to_have_text("1110")
    expect(page.get_by_role("link", name="hotter")).to_be_in_viewport()

    held = before_the_runtime(reader, "words.html")
    page.get_by_label("Aardvark 1").check()
    reader.release(held)
    page.wait_for_load_state()
    expect(page.get_by_label("Aardvark 1")).to_be_checked()

    held = before_the_runtime(reader, "lab.html")
    page.get_by_label("Your takeaway").fill("Typed early")
    page.get_by_label("Yes").check()
    reader.press("Commit to my prediction")
    reader.release(held)
    page.wait_for_load_state()
    page.reload()
    expect(page.get_by_label("Your takeaway")).to_have_value("Typed early")
    expect(page.get_by_text("You predicted: Yes")).to_be_visible()


@pytest.mark.parametrize("answer", [{"status": 503}, {"body": "<html>Sign in"}], ids=["refused", "not a script"])
def test_a_lost_runtime_gives_inert_controls_and_a_message(read, kiln, answer):
    reader = read(kiln, visit=False)
    reader.page.route(RUNTIME, lambda route: route.fulfill(content_type="text/javascript", **answer), times=1)
    page = reader.visit("index.html").page
    expect(page.get_by_role("alert")).to_contain_text(["script did not load"])
    expect(page.locator("[data-control] :is(input, button):enabled")).to_have_count(0)
    reader.problems.clear()
    reader.press("Try again")
    reader.slide("kiln.firing", "heat", 2)
    expect(page.locator(HARDNESS)).to_have_text("333")


def test_a_hung_runtime_gives_back_the_poster_until_it_comes(read, kiln):
    reader = read(kiln, visit=False)
    page, slider = reader.page, reader.page.locator('[name="heat"]').first
    page.clock.install()
    held = before_the_runtime(reader, "index.html")
    slider.fill("4")
    page.clock.fast_forward(11_000)
    expect(page.locator(".apology")).to_be_in_viewport()
    expect(slider).to_be_disabled()
    expect(slider).to_have_value("1")
    expect(page.locator(HARDNESS)).to_be_visible()
    reader.release(held)
    expect(page.locator(HARDNESS)).to_have_text("555")
    expect(page.locator(".apology")).to_have_count(0)


def test_with_every_script_lost_the_page_says_so_and_keys_move_nothing(read, kiln):
    reader = read(kiln, visit=False)
    reader.page.route("**/*.js", lambda route: route.abort())
    page = reader.visit("index.html").page
    expect(page.get_by_text("script did not load")).to_be_visible()
    page.locator('[name="heat"]').first.press("End")
    expect(page.locator('[name="heat"]').first).to_have_value("1")
    reader.forgive_failed_requests()


def test_a_hung_vega_gives_a_message_and_can_be_retried(read, kiln):
    reader = read(kiln, visit=False)
    reader.page.clock.install()
    reader.hold("**/vega-*.js")
    reader.page.goto(reader.base + "index.html", wait_until="commit")
    figure = reader.page.locator("figure").first
    expect(figure).to_have_attribute("data-state", "loading")
    reader.page.clock.fast_forward(31_000)
    reader.press("Try again")
    expect(figure).to_have_attribute("data-state", "ready")


@pytest.mark.parametrize("cure", ["retry", "online", "online too soon"])
def test_one_retry_or_coming_back_online_mends_every_figure(read, kiln, cure):
    reader = read(kiln)
    page = reader.page
    reader.figure("kiln.cooling")
    slider = reader.figure("kiln.firing").get_by_role("slider")
    page.route("**/ash-*", lambda route: route.abort())
    page.context.set_offline(cure != "retry")
    slider.fill("8")
    expect(page.locator('[data-state="error"]')).to_have_count(2)
    if cure == "online too soon":  # the browser says so before a request can get through
        with page.expect_event("requestfailed"):
            page.context.set_offline(False)
    page.unroute_all(behavior="wait")
    page.context.set_offline(False)
    if cure == "retry":
        reader.press("Try again")
    expect(page.locator('[data-state="ready"]')).to_have_count(2)
    reader.forgive_failed_requests()


def test_a_pinned_figure_waits_for_the_caption_that_goes_above_it(read, gallery):
    html = (gallery / "charts.html").read_text(encoding="utf-8")
    so_far = html[: html.index("<figcaption", html.index('class="pinned"'))]
    reader = read(gallery, width=360, visit=False, java_script_enabled=False)
    reader.page.route("**/charts.html", lambda route: route.fulfill(body=so_far, content_type="text/html"), times=1)
    stage = reader.visit("charts.html").page.locator(".pinned .stage")
    assert (stage.count(), stage.is_visible()) == (1, False)
    reader.page.reload()
    expect(stage).to_be_visible()


@pytest.fixture(scope="module")
def rebuilt(kiln_site, tmp_path_factory):
    """The same site with other numbers, and more text above the reader."""
    site = Site(shutil.copytree(kiln_site.root, tmp_path_factory.mktemp("rebuilt") / "site"))
    site.edit("content/kiln.py", "111 * heat", "101 * heat")
    site.edit("content/kiln.py", "random(2000)", "random(2001)")
    site.edit("content/index.md", "That is not right.\n:::\n", "That is not right.\n:::\n" + "\nNews.\n" * 20)
    site.edit("content/lab.md", "Tried:", "Tested:")
    return site.build("--jobs", "1")


def replace_site(old, new):
    shutil.rmtree(old)
    shutil.copytree(new, old)


@pytest.mark.parametrize("offline", [False, True], ids=["http", "file"])
def test_an_open_page_carries_on_in_a_rebuilt_site(read, kiln, rebuilt, tmp_path, offline):
    dist = shutil.copytree(kiln, tmp_path / "dist")
    reader = read(dist, "index.html?kiln.glaze=Blue/green", offline=offline)
    page, figure = reader.page, reader.figure("kiln.cooling")
    figure.evaluate("figure => scrollBy(0, figure.getBoundingClientRect().top - 200)")
    replace_site(dist, rebuilt)
    figure.get_by_role("slider").fill("8")
    expect(page.locator(HARDNESS)).to_have_text("909")
    expect(page.get_by_label("Blue/green")).to_be_checked()
    assert figure.bounding_box()["y"] == pytest.approx(200, abs=2)
    reader.forgive_failed_requests()


def test_a_lock_opens_in_a_rebuilt_site(read, kiln, rebuilt, tmp_path):
    dist = shutil.copytree(kiln, tmp_path / "dist")
    reader = read(dist, "lab.html")
    replace_site(dist, rebuilt)
    reader.page.get_by_label("Yes").check()
    reader.press("Commit to my prediction")
    expect(reader.page.get_by_text("Tested:")).to_be_visible()
    reader.forgive_failed_requests()


def test_a_host_that_keeps_serving_the_old_page_causes_no_loop(read, kiln, rebuilt):
    reader = read(rebuilt, visit=False)
    reader.page.route("**/index.html*", lambda route: route.fulfill(path=kiln / "index.html"))
    reader.page.goto(reader.base + "index.html", wait_until="commit")
    expect(reader.page.locator("figure").first).to_have_attribute("data-state", "error")
    assert reader.requests.count("index.html") == 2
    reader.forgive_failed_requests()


def test_the_first_figures_files_are_on_their_way_before_the_runtime_and_come_once(read, kiln):
    reader = read(kiln, visit=False)
    with reader.page.expect_request("**/vega-*.js"), reader.page.expect_request("**/kiln.firing/fire-*"):
        held = before_the_runtime(reader, "index.html")
    assert not [path for path in reader.requests if "cooling" in path]
    reader.release(held)
    reader.figure("kiln.firing")
    wanted = [path for path in reader.requests if "vega" in path or "kiln.firing" in path]
    assert len(wanted) == len(set(wanted)) == 4

    reader.requests.clear()
    reader.visit("lab.html")
    assert not [path for path in reader.requests if "vega" in path or "kiln." in path]  # all is behind a prediction
