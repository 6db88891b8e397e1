"""From a save to its effect, under `serve` in headless Chromium and under `build`."""

import itertools
import json
import re
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil
from playwright.sync_api import Page, sync_playwright

from builds import course_copy
from measure import EXPLORABLE, clean, megabytes, row, seconds, write_files

REPEATS = 3
COURSE_FIGURES, FIGURES_OF_A_COPY = 53, 3
PLOT = """
import matplotlib.pyplot as plt
import numpy as np
from explorable import interact

@interact(frequency=(1, 60))
def wave(frequency):
    time = np.linspace(0, 1, 400)
    plt.plot(time, np.sin(frequency * time))
    plt.title("Wave 0")
"""
_CELL = {"cell_type": "code", "source": PLOT.replace("explorable", "ipywidgets"), "metadata": {}}
PLOT_CELLS = json.dumps({"nbformat": 4, "cells": [_CELL]})
SHOWS = """([where, text]) =>
    [...document.querySelectorAll(where)].some((one) => (one.dataset.text ?? one.textContent).includes(text))"""
_numbers = itertools.count(int(time.time()) % 10_000 * 100)


@dataclass
class Chapter:
    page: str
    module: str
    figure: str
    label: str  # one of its axis titles


LINE = Chapter("02-line.html", "content/02-line/line.py", "line.landscape", "Slope a")
TREES = Chapter("09-trees.html", "content/09-trees/trees.py", "trees.choosing", "Depth")
NETWORKS = Chapter("12-networks.html", "content/12-networks/networks.py", "networks.learning", "Log loss")


def change(file: Path, pattern: str, replacement: str) -> None:
    text, count = re.subn(pattern, replacement, file.read_text(encoding="utf-8"), count=1)
    assert count, pattern
    file.write_text(text, encoding="utf-8")


def retitle(site: Path, chapter: Chapter) -> str:
    title = f"{chapter.label} {next(_numbers)}"
    change(site / chapter.module, rf'(ex\.axis\("\w+", "){chapter.label}[ \d]*', rf"\g<1>{title}")
    return title


@dataclass
class Author:
    site: Path
    server: psutil.Popen
    url: str
    page: Page

    def wait_until_built(self) -> None:
        self.page.wait_for_function("document.querySelector('#explorable-serve')?.hidden")
        while not self.page.request.get(f"{self.url}__explorable/status?seen=any").json()["built"]:
            time.sleep(0.2)
        time.sleep(1)

    def look_at(self, chapter: Chapter, query: str = "") -> None:
        self.page.goto(f"{self.url}{chapter.page}{query}")
        self.wait_until_built()
        self.page.locator(f'[data-explorable="{chapter.figure}"]').scroll_into_view_if_needed()

    def time(self, save: Callable[[], tuple[str, str]], undo: Callable[[], object] = lambda: None) -> float:
        """`save` returns the elements to watch, and the text that one of them will have."""
        times = []
        for _ in range(REPEATS):
            started = time.perf_counter()
            self.page.wait_for_function(SHOWS, arg=save(), polling=20)
            times.append(time.perf_counter() - started)
            undo()
            time.sleep(0.5)
            self.wait_until_built()
        return statistics.median(times)


@contextmanager
def authoring(site: Path) -> Iterator[tuple[Author, float]]:
    """With the time at which `serve` was started."""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(1_800_000)
        started = time.perf_counter()
        command = [EXPLORABLE, "serve", "--port", "0"]
        server = psutil.Popen(command, cwd=site, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        try:
            yield Author(site, server, server.stdout.readline().split()[2], page), started
        finally:
            server.terminate()
            server.wait()


def _within(work: str, times: list[float], target: float) -> None:
    row(work, ", ".join(f"{one:.2f} s" for one in times), f"{target} s", max(times) <= target)


def _first_page(author: Author, started: float) -> float:
    """Until a chapter's first figure has answered a slider."""
    author.page.goto(f"{author.url}{LINE.page}?line.a=0.5")
    author.page.wait_for_selector('[data-explorable="line.fit"][data-state="ready"]')
    return time.perf_counter() - started


def _chart_edit(author: Author, chapter: Chapter) -> float:
    author.look_at(chapter)
    return author.time(lambda: (f'[data-explorable="{chapter.figure}"] svg', retitle(author.site, chapter)))


def _step_edit(author: Author) -> float:
    """At a setting that is not the default. Each of the step's 121 runs is made to take a tenth of a second."""
    file = author.site / LINE.module
    original = file.read_text(encoding="utf-8")

    def save() -> tuple[str, str]:
        number = next(_numbers)
        slow = f'    time.sleep(0.1)\n    return {{"line": {{"mse": np.full(len(INTERCEPTS), {number}.0)}}}}'
        text = re.sub(r'    return \{"line": .*', f"    import time\n{slow}", original)
        file.write_text(text, encoding="utf-8")
        return f'[data-explorable="{LINE.figure}"][data-state="ready"] .stat', f"{number:,}"

    author.look_at(LINE, "?line.a=0.5")
    return author.time(save, lambda: file.write_text(original, encoding="utf-8")) - 0.1


def _typo(author: Author) -> float:
    file = author.site / LINE.module
    original = file.read_text(encoding="utf-8")

    def save() -> tuple[str, str]:
        name = f"typo_{next(_numbers)}"
        file.write_text(f"{original}\n{name}\n", encoding="utf-8")
        return "#explorable-serve [role=alert]", name

    author.look_at(LINE)
    return author.time(save, lambda: file.write_text(original, encoding="utf-8"))


def _rows(name: str, site: Path, chapters: list[Chapter]) -> None:
    which = ", ".join(chapter.page.removesuffix(".html") for chapter in chapters)
    clean(site)
    with authoring(site) as (author, started):
        _within(f"{name}, `serve` with an empty cache: a page works", [_first_page(author, started)], 6)
        _within(f"… a saved axis title shows ({which})", [_chart_edit(author, one) for one in chapters], 1)
        _within("… a saved step shows, less the frame's own run", [_step_edit(author)], 1)
        _within("… a saved typo's message shows", [_typo(author)], 1)
    builds = [seconds([EXPLORABLE, "build"], site, lambda one=one: retitle(site, one)) for one in chapters]  # type: ignore[misc]
    _within("… `build` after those titles are edited", builds, 3)
    plans = [seconds([EXPLORABLE, "plan"], site), seconds([EXPLORABLE, "plan"], site, lambda: retitle(site, LINE))]
    _within("… `plan`: nothing changed, a title edited", plans, 3)


def _memory(work: Path) -> None:
    shutil.rmtree(work / "saved", ignore_errors=True)
    seconds([EXPLORABLE, "new", "saved"], work, repeats=1)
    sizes = []
    with authoring(work / "saved") as (author, _):
        author.page.goto(author.url)
        for count in range(1, 201):
            change(author.site / "content/growth.py", r'alt="(Save \d+\. )?', f'alt="Save {count}. ')
            author.page.wait_for_selector(f'[aria-label^="Save {count}."]')
            if count in (20, 200):
                author.wait_until_built()
                sizes.append(megabytes(author.server))
    row(
        "Memory of `serve` after 20 and 200 saves",
        "{:.0f} MB, {:.0f} MB".format(*sizes),
        "flat",
        sizes[1] < 1.15 * sizes[0],
    )


def _plots(work: Path) -> None:
    """A title in a Matplotlib figure of 60 frames is edited, in a module and in a notebook's cell."""
    for kind, file, text in (("module", "content/plot.py", PLOT), ("notebook", "content/plot.ipynb", PLOT_CELLS)):
        files = {file: text, "content/index.md": ":::{explorable} plot.wave\n:::"}
        files |= {"explorable.toml": 'pages = ["plot.ipynb"]'} if kind == "notebook" else {}

        def save(path: Path = work / f"plot-{kind}" / file) -> tuple[str, str]:
            change(path, r"Wave \d*", title := f"Wave {next(_numbers)}")
            return '[data-explorable="plot.wave"] [data-text]', title

        with authoring(write_files(work / f"plot-{kind}", files)) as (author, _):
            author.page.goto(author.url)
            author.page.wait_for_selector('[data-explorable="plot.wave"]')
            author.wait_until_built()
            _within(
                f"A Matplotlib figure's saved title shows, its own run included: in a {kind}", [author.time(save)], 1
            )


def editing(work: Path) -> None:
    _rows("Course", course_copy(work / "editing"), [LINE, TREES, NETWORKS])
    _plots(work)
    _memory(work)


def editing_large(work: Path) -> None:
    """The course, with copies of chapter 2 until it has ten times the figures."""
    site = course_copy(work / "large")
    code, text = ((site / "content/02-line" / name).read_text(encoding="utf-8") for name in ("line.py", "02-line.md"))
    for number in range(9 * COURSE_FIGURES // FIGURES_OF_A_COPY):
        page = re.sub(r"\bline\.(?=[a-z])", f"line{number}.", text)
        write_files(site, {f"content/more/line{number}.py": code, f"content/more/more-{number}.md": page})
    _rows("Ten times the figures", site, [LINE])
