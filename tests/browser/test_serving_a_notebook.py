"""Under `serve`, a notebook's frames show while its sweep is still held up."""

import pytest
from playwright.sync_api import expect

from support.notebooks import notebook, prose
from support.serving import serving

CODE = """
import os, time
from ipywidgets import interact
import matplotlib.pyplot as plt
factor = FACTOR
@interact(n=(0, 4))
def times(n):
    while n == 0 and "GATE" in os.environ and not os.path.exists(os.environ["GATE"]):
        time.sleep(0.05)
    plt.figure(figsize=(2, 1)).suptitle(f"plot {n * factor}")
    print("is", n * factor)
"""


def lesson(factor, words="Words"):
    cells = [
        prose(f"# Lesson\n{words}, and a [dead link](gone.md)"),
        CODE.replace("FACTOR", factor),
        "factor = 0; 'still'",
    ]
    return {"content/lesson.ipynb": notebook(*cells)}


def test_the_frame_in_view_comes_first_and_then_those_moved_to(site, browser, tmp_path):
    site.write({"explorable.toml": 'pages = ["lesson.ipynb"]'} | lesson("10"))
    gate = tmp_path / "gate"
    with serving(site, env={"GATE": str(gate)}) as server, browser.new_page() as page:
        page.goto(f"{server.url}lesson.html")
        printed = page.locator("figure pre")
        expect(printed).to_have_text("is 20", timeout=60_000)
        expect(page.locator(".still")).to_have_text("'still'")
        page.locator('figure[data-state="ready"] input[name="n"]').fill("3")
        expect(page.locator('figure [data-text="plot 30"]')).to_be_visible()
        page.wait_for_url("**/*n=3*")

        server.save(lambda: site.write(lesson("nothing")))
        expect(page.get_by_text("code cell 1, line 4: NameError")).to_be_visible(timeout=60_000)
        server.save(lambda: site.write(lesson("7")))
        expect(printed).to_have_text("is 21", timeout=60_000)
        server.save(lambda: site.write(lesson("7", "Other words")))
        expect(page.get_by_text("Other words")).to_be_visible()
        assert not site.dist.exists()

        gate.touch()
        server.settle()
    assert site.show("lesson.times", n=0)["times"]["text"].startswith("is 0")


HELD = """
import os, time
def wait_at(n):
    while n == 0 and not os.path.exists(os.environ["GATE"]):
        time.sleep(0.05)
"""
STATEFUL = """
from ipywidgets import interact
import matplotlib.pyplot as plt
from held import wait_at
factor, added = FACTOR, [1]
plt.rcParams["lines.linewidth"] = 3
@interact(n=(0, 4))
def times(n):
    wait_at(n)
    added.append(1)
    print("is", n * factor + sum(added), plt.rcParams["lines.linewidth"])
"""
LATER = "factor = 0; added.append(100); plt.rcParams['lines.linewidth'] = 9"
MODULE = """
import explorable as ex
from held import wait_at
@ex.interact(n=(0, 4))
def square(n):
    wait_at(n)
    print("is", n * n)
"""


@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_a_page_previews_two_notebooks_and_a_module_each_as_it_stood(site, browser, tmp_path, start):
    shown = "".join(f":::{{explorable}} {id}\n:::\n\n" for id in ("a.times", "b.times", "m.square"))
    notebooks = {
        f"content/{name}.ipynb": notebook(prose(f"# {name}"), STATEFUL.replace("FACTOR", factor), LATER)
        for name, factor in (("a", "10"), ("b", "100"))
    }
    site.write(notebooks | {"content/held.py": HELD, "content/m.py": MODULE, "content/index.md": f"# All\n\n{shown}"})
    site.write({"explorable.toml": 'pages = ["index.md", "a.ipynb", "b.ipynb"]'})
    variables = {"GATE": str(tmp_path / "never"), "EXPLORABLE_START_METHOD": start}
    with serving(site, env=variables) as server, browser.new_page(viewport={"width": 1280, "height": 2000}) as page:
        page.goto(server.url)
        printed = page.locator('figure[data-state="ready"] pre')
        expect(printed).to_have_text(["is 23 3.0", "is 203 3.0", "is 4"], timeout=90_000)  # the cell ran it once
        for slider in page.locator('input[name="n"]').all():
            slider.fill("3")
        expect(printed).to_have_text(["is 33 3.0", "is 303 3.0", "is 9"], timeout=30_000)
        assert not site.dist.exists()
