import shutil
import urllib.error
import urllib.request

import altair as alt
import pytest

from explorable.sweep.previewing import _prepare_altair
from support.serving import DIRECT, serving
from support.sites import run, snapshot, wait_until

pytestmark = pytest.mark.slow

HEAD = "import os, time\nfrom pathlib import Path\nimport explorable as ex\nfrom _tally import tally\n"
PAGE = "# T\n\n:::{explorable} m.fig\n:::\n\nv = {value}`m.fig.v`\n"


def test_serve_reloads_in_place_and_survives_a_mistake(site, browser):
    run("new", ".", cwd=site.root)
    site.edit("content/index.md", "At {value}", "Filler.\n\n" * 60 + "At {value}")
    site.write({"explorable.toml": 'groups = ["*"]', "content/part/growth.py": b""})
    (site.root / "content/growth.py").replace(site.root / "content/part/growth.py")
    with serving(site) as server, browser.new_page() as page:
        listening = [one.laddr.ip for one in server.process.net_connections() if one.status == "LISTEN"]
        assert listening == ["127.0.0.1"]
        page.set_default_timeout(90_000)
        page.goto(server.url)
        server.settle()
        page.locator("#explorable-serve").wait_for(state="hidden")
        page.locator('input[name="rate"]').fill("20")
        page.get_by_text("1,745", exact=True).wait_for()
        page.evaluate("scrollTo(0, 900)")

        site.edit("content/part/growth.py", "100 * (1", "100 * (one")
        page.get_by_role("alert").get_by_text("NameError").wait_for()
        assert "NameError" in server.printed

        site.edit("content/part/growth.py", "100 * (one", "200 * (1")
        page.get_by_text("3,490", exact=True).wait_for()
        server.settle()
        page.locator("#explorable-serve").wait_for(state="hidden")
        assert page.locator('input[name="rate"]').input_value() == "20"
        assert page.evaluate("scrollY") == 900
        assert not any(b"__explorable" in data for data in snapshot(site.dist).values())

        with pytest.raises(urllib.error.HTTPError, match="403"):
            DIRECT.open(urllib.request.Request(server.url, headers={"Host": "elsewhere.invalid"}))


SLOW = """
import altair as alt
k = ex.slider(range(1, 41))

@ex.step
def base():
    tally("base")
    return 10

@ex.step
def s(base, k):
    tally(f"s{k}")
    time.sleep(0)
    return {"v": base * k, "point": {"y": [base * k]}}

dots = alt.Chart(ex.table("point")).mark_point().encode(y="y:Q")
fig = ex.figure(s, chart=dots + dots.transform_filter("datum.y < 20"))  # a layer that most frames leave blank
"""
DRAG = """async (slider) => {
    window.dragged = true;
    for (slider.value of [35, 36, 37, 38, 39]) {
        slider.dispatchEvent(new Event("input", { bubbles: true }));
        await new Promise((resolve) => setTimeout(resolve, 5));
    }
}"""


def test_frames_come_on_demand_while_a_step_hangs_and_the_fix_recovers(counting, browser):
    counting.write({"content/m.py": HEAD + SLOW, "content/index.md": PAGE})
    with serving(counting, "-j1") as server, browser.new_page() as page:
        server.settle()
        built = snapshot(counting.dist)
        page.set_default_timeout(90_000)
        page.goto(f"{server.url}?m.k=30")
        value = page.locator('p [data-value="m.fig.v"]:not([data-stale])')
        value.get_by_text("300").wait_for()
        counting.tallied()

        counting.edit(
            "content/m.py",
            "time.sleep(0)",
            "base += 1; time.sleep(0.3 * (k == 36))\n    while k == 3: time.sleep(0.05)",
        )
        value.get_by_text("330").wait_for()
        page.locator("[data-provisional][data-state=ready]").wait_for()
        page.locator('input[name="k"]').evaluate(DRAG)
        value.get_by_text("440").wait_for()
        page.locator("[data-state=ready] .live").get_by_text("400").wait_for()  # the axis has followed
        assert page.evaluate("window.dragged")  # and the page was not reloaded
        page.get_by_role("alert").get_by_text("the step 's' is still running at k=3").wait_for()
        assert "Sweeping: 2 of 40 runs" in page.locator("#explorable-serve").inner_text()
        assert "content/m.py:14: the step 's' is still running at k=3" in server.printed

        counting.edit("content/index.md", "v =", "Prose goes on.")
        page.get_by_text("Prose goes on.").wait_for()
        value.get_by_text("440").wait_for()
        assert counting.tallied() == dict.fromkeys(["s1", "s2", "s3", "s30", "s36", "s40"], 1)
        assert snapshot(counting.dist) == built

        with page.expect_request("**/*-2.json"):
            page.locator('input[name="k"]').fill("2")  # onto the setting that hangs
        page.locator('input[name="k"]').fill("9")
        value.get_by_text("110").wait_for(timeout=20_000)

        server.save(lambda: counting.edit("content/m.py", "while k == 3: time.sleep(0.05)", "time.sleep(0)"))
        server.settle()
        page.locator("[data-state=ready]:not([data-provisional])").wait_for()
        assert counting.show("m.fig", k=3)["v"] == 33


GATED = """
k = ex.slider(range(4))

@ex.step
def s(k):
    tally(f"s{k}")
    while k == 2 and not os.access("../gate", os.F_OK, dir_fd=os.open(".", os.O_RDONLY)):
        time.sleep(0.05)
    return {"v": k}

fig = ex.figure(s, alt="One")
"""


def test_a_save_cancels_the_sweep_and_keeps_the_runs_that_it_does_not_outdate(counting):
    counting.write({"content/m.py": HEAD + GATED})
    with serving(counting, "-j1") as server:
        wait_until(lambda: server.status()["progress"]["done"] == 2)
        server.save(lambda: counting.edit("content/m.py", "One", "Two"))
        wait_until(lambda: server.status()["progress"]["total"] == 2 and counting.log.read_text().count("s2") == 2)
        counting.write({"../gate": ""})
        server.settle()
    assert counting.tallied() == {"s0": 1, "s1": 1, "s2": 2, "s3": 1}


WRITING = """
k = ex.slider([1, 2])

@ex.step
def s(k):
    open("history.csv", "a").write("a line")
    Path("data/last").write_text(str(k))
    Path("content/_made.py").write_text("MADE = 1")
    time.sleep(0.2)
    return {"v": k * int(Path("../n").read_text())}

fig = ex.figure(s)
"""


def test_saves_are_seen_and_a_steps_own_files_are_not(counting):
    counting.write({"content/m.py": HEAD + WRITING, "content/index.md": PAGE, "data/a": "", "../n": "1"})
    with serving(counting) as server:
        server.settle()
        assert server.printed.count("Built") <= 2
        for number in (2, 3, 4):
            counting.write({"../n.new": str(number)})
            server.save(lambda: (counting.root.parent / "n.new").replace(counting.root.parent / "n"))
        server.settle()
        assert counting.show("m.fig", k=2)["v"] == 8

        built = snapshot(counting.dist)
        server.save(lambda: shutil.rmtree(counting.dist))
        server.settle()
        assert snapshot(counting.dist) == built


def test_a_preview_runs_no_step_that_overwrites_a_file(counting):
    module = """
@ex.step
def s():
    Path("made").write_text("x")
    tally("past the write")
    time.sleep(600)

@ex.step
def quick():
    return {"v": 7}

fig = ex.figure(s)
"""
    counting.write({"content/m.py": HEAD + module, "content/index.md": PAGE + "\n{value}`m.quick.v`"})
    with serving(counting) as server:
        assert server.values() == ({"m.quick.v": "7"}, True)
        wait_until(counting.log.exists)
    assert counting.log.read_text() == "past the write\n"


AWKWARD = """
import numpy as np
LARGE = np.ones(1_000_000)
n = ex.slider([1, 2, 3])
upto = ex.slider({1: [0], 2: [0, 1], 3: [0, 1, 2]}, given=n)
epoch = ex.slider([5, 6])

@ex.step
def changing(n):
    LARGE[0] *= n
    return LARGE[0]

@ex.step(over=epoch)
def s(changing, upto, epoch):
    for one in epoch:
        yield {"v": int(100 * changing + 10 * upto + one)}

@ex.step
def endless():
    time.sleep(600)

fig = ex.figure(s)
"""


def test_each_frame_of_a_preview_is_right_whatever_ran_before(counting):
    counting.write({"content/m.py": HEAD + AWKWARD, "content/index.md": PAGE})
    with serving(counting, "-j1") as server:
        for n, upto, epoch in [(3, 2, 6), (2, 1, 5), (3, 0, 5), (1, 0, 6)]:
            shown = server.values(f"?m.n={n}&m.upto={upto}&m.epoch={epoch}")
            assert shown == ({"m.fig.v": f"{n}{upto}{epoch}"}, True)


def test_a_preview_reads_charts_as_plain_altair_does(monkeypatch):
    def specs():
        channels = [{"x": "a:Q", "color": alt.value("red")}, {"y": {"field": "b", "type": "nominal", "axis": {}}}]
        charts = [alt.Chart("rows.json").mark_point().encode(**one) for one in channels]
        return [(repr(chart.encoding), chart.to_dict()) for chart in charts]

    plain = specs()
    monkeypatch.setattr(alt.utils.schemapi, "_FromDict", alt.utils.schemapi._FromDict)  # so that it is put back
    _prepare_altair(alt)
    assert specs() == specs() == plain
