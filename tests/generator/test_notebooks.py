"""A notebook in a site: what its functions show at each setting, and what an edit runs again."""

import json
import math
import random
import re
import sys

import pytest

from explorable.frames.reader import Frames
from explorable.frames.settings import resolve
from support.notebooks import code, notebook, prose
from support.sites import Site, snapshot

pytestmark = pytest.mark.slow
CONFIG = {"explorable.toml": 'pages = ["part/My lesson.ipynb"]\nmax_frames = 80'}
FILE = "content/part/My lesson.ipynb"
HABITS = [
    prose("# Habits"),
    """
    %matplotlib inline
    %pip install nothing-of-the-kind
    lazy import random
    import ipywidgets as w
    import matplotlib.pyplot as plt
    import numpy as np
    from ipywidgets import fixed, interact, interact_manual, interactive, interactive_output
    from helper import doubled
    scale = int(open("scale.txt").read())
    """,
    """
    def kinds(n, x, word, pick, on, far, default=0):
        return [doubled(n) * scale, x, word, pick.__name__, on, far, default]
    picks = {"Least": min, "Most": max}
    interact(kinds, n=(0, 2), x=(0.1, 0.3), word=["a"], pick=picks, on=True, far=fixed([7]))
    """,
    """
    scale = 1000
    log, total = [], 0
    random.seed(1)
    def stateful(n, held):
        global total
        total += n
        log.append(n)
        held.append(n)
        print(total, log, held, random.random(), scale)
    interact(stateful, n=(0, 40), held=fixed([]));
    """,
    "print('afterwards', total, log, random.random())",
    """
    @interact(
        ends=w.FloatRangeSlider(value=(0.25, 1), min=0, max=1, step=0.5, description=r"\\(\\alpha\\):"),
        power=w.FloatLogSlider(10, min=0, max=2, step=1),
        many=w.SelectMultiple(options=[("One", 1), ("Two", 2)]),
        name="Ada",
    )
    def widgets(ends, power, many, name):
        print(ends, power, many, name)
    """,
    """
    slider, play = w.IntSlider(1, 0, 3), w.Play(1, min=0, max=3)
    w.jslink((play, "value"), (slider, "value"))
    slider.observe(lambda change: None, "value")
    display(w.HBox([play, slider, w.Button(description="Go")]))
    """,
    """
    def square(k): print(k**2, slider.value)
    def cube(j): print(j**3)
    w.VBox([interactive_output(square, {"k": slider}), interactive_output(cube, {"j": slider})])
    """,
    """
    def inverse(x=0):
        print("before")
        return 1 / x if x < 2 else open(os.path.abspath("gone.txt"))
    import os
    interact_manual(inverse, x=(0, 2));
    """,
    code(
        "interact(lambda a, b, c: print(a, b, c), a=(0, 10**9), b=(0.0, 1.0, 0.001), c=list('xyz'));", "max_frames=100"
    ),
    """
    figure, axes = plt.subplots(figsize=(2, 2))
    @interact(title=["first", "second"])
    def redraw(title):
        axes.set_title(title)
        figure.canvas.draw_idle()
    """,
    """
    from IPython.display import clear_output
    for number in range(3):
        print("cleared", number)
        clear_output(wait=True)
    """,
    "handle = display('updated 0', display_id=True)\nhandle.update('updated 1')",
    "interact(lambda unused: None, unused=(0, 5));",
    code("interact(lambda secret: print('xylophone'), secret=(0, 1));", "remove_cell"),
]
BESIDE = {"content/part/helper.py": "def doubled(n): return 2 * n", "content/part/scale.txt": "10"}


@pytest.fixture(scope="module")
def habits(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("habits"))
    site.write(CONFIG | BESIDE | {FILE: notebook(*HABITS), "content/unlisted.ipynb": notebook("1 / 0")})
    done = site.run("build")
    assert done.returncode == 0, done.stderr
    site.said = done.stdout
    return site


def frames_of(site, name):
    return Frames.published(site.dist / "figures" / f"part.My_lesson.{name}")


def text(site, name, **setting):
    frames = frames_of(site, name)
    frame = frames.at(resolve(frames.controls, {name: str(value) for name, value in setting.items()}))
    return "\n".join(output.text for output in frame.values())


def offered(site, name):
    return {one.name: list(map(one.spelling, range(len(one.values)))) for one in frames_of(site, name).controls}


def test_shorthand_gives_the_function_what_ipywidgets_would(habits):
    assert offered(habits, "kinds")["x"] == ["0.1", "0.2", "0.3"]
    assert text(habits, "kinds") == "[20, 0.2, 'a', 'min', True, [7], 0]"
    assert (
        text(habits, "kinds", n=2, x=0.3, pick="Most", on="false", default=1) == "[40, 0.3, 'a', 'max', False, [7], 1]"
    )


def test_each_setting_starts_from_the_state_at_the_end_of_its_cell(habits):
    chance = random.Random(1)
    _, second = chance.random(), chance.random()
    for n in range(41):  # Jupyter has called it once, at 20
        assert text(habits, "stateful", n=n) == f"{20 + n} [20, {n}] [20, {n}] {second} 1000"
    assert text(habits, "cells").count(f"afterwards 20 [20] {second}") == 1


def test_widgets_keep_their_values_and_labels(habits):
    assert text(habits, "widgets") == "(0.25, 1.0) 10.0 () Ada"
    assert text(habits, "widgets", ends="0,0.25", power=100, many="One,Two") == "(0.0, 0.25) 100.0 (1, 2) Ada"
    assert "<mi>α</mi>" in (habits.dist / "part/My lesson.html").read_text(encoding="utf-8")


def test_outputs_that_share_a_slider_are_one_figure(habits):
    assert [control.kind for control in frames_of(habits, "square").controls] == ["play"]
    assert text(habits, "square", k=3) == "9 3\n27"


def test_a_setting_that_raises_shows_one_line(habits):
    assert text(habits, "inverse", x=0) == "before\nZeroDivisionError: division by zero"
    assert text(habits, "inverse", x=2).endswith("No such file or directory: 'gone.txt'")
    assert "code cell 8: part.My_lesson.inverse: the page shows an error at 2 settings of 3, such as x=0" in habits.said


def test_sliders_are_thinned_to_the_cells_budget_and_menus_are_not(habits):
    values = offered(habits, "interact")
    assert values["c"] == list("xyz") and 75 <= math.prod(map(len, values.values())) <= 100
    assert {"0", "500000000", "1000000000"} <= set(values["a"]) and {"0", "0.5", "1"} <= set(values["b"])
    assert "a 1,000,000,001 → " in habits.said and "give it the tag max_frames=" in habits.said


def test_a_function_that_changes_its_cells_plot_shows_that_plot(habits):
    assert "second" in text(habits, "redraw", title="second")
    assert "first" not in text(habits, "cells")


def test_an_output_that_is_replaced_is_shown_as_it_ends(habits):
    assert re.findall(r"(?:cleared|updated) \d", text(habits, "cells")) == ["cleared 2", "updated 1"]


def test_what_cannot_work_is_inactive_and_reported(habits):
    html = (habits.dist / "part/My lesson.html").read_text(encoding="utf-8")
    assert html.count('class="inactive"') == 3
    assert 'value="Ada" disabled' in html and "disabled>Go<" in html
    for words in (
        "'name'",
        "'Go'",
        "'unused'",
        "'<lambda>' observes 'k'",
        "`pip install nothing-of-the-kind` is not run",
    ):
        assert words in habits.said
    assert not [path for path, data in snapshot(habits.dist).items() if b"xylophone" in data or b"/tmp" in data]


def test_without_forks_the_bytes_are_the_same_and_check_agrees(habits, tmp_path):
    habits.build("--no-cache", "--out", tmp_path, env={"EXPLORABLE_START_METHOD": "spawn"})
    assert snapshot(tmp_path) == snapshot(habits.dist)
    habits.write({"content/part/scale.txt": "11"})
    findings = json.loads(habits.run("check", "--json").stdout)["findings"]
    habits.write(BESIDE)
    assert [(one["kind"], one["where"]) for one in findings] == [("changed", "part.My_lesson.kinds")]


def test_too_many_sliders_and_a_setting_that_never_ends_do_not_stop_the_build(site):
    many = "interact(lambda **given: print(sum(given.values())), **dict.fromkeys('abcdefghijkl', (0, 2)));"
    cell = code("from ipywidgets import interact\n@interact\ndef spin(on=False):\n    while on: pass", "max_seconds=1")
    site.write(CONFIG | {FILE: notebook(cell, many)}).build()
    assert list(offered(site, "interact")) == list("abc") and text(site, "interact", a=2) == "13"
    assert text(site, "spin", on="true") == "Unfinished: this setting needs more than max_seconds = 1"


def test_an_edit_runs_only_what_it_may_change(site, tmp_path):
    log = tmp_path / "log"
    cells = [
        prose("# Old"),
        f"""
        import os
        from ipywidgets import interact
        from helper import doubled
        def ran(what):
            with open({str(log)!r}, "a") as file: file.write(what)
        scale = int(open("scale.txt").read())
        ran("cell ")
        """,
        "def first(n): ran('first '); print(doubled(n) * scale)\ninteract(first, n=(0, 2));",
        "def second(n): ran('second '); print(n)\ninteract(second, n=(0, 3));",
    ]

    def runs(files):
        log.write_text("")
        site.write(files | {FILE: notebook(*cells)}).build()
        return [log.read_text().count(word) for word in ("cell", "first", "second")]

    planned = site.write(CONFIG | BESIDE | {FILE: notebook(*cells)}).run("plan").stdout
    assert "7 runs to do" in planned and not site.dist.exists()
    assert runs({}) == [1, 1 + 2, 1 + 3]  # Jupyter's own call, and all but the one that `plan` tried
    cells[:1] = [prose("# New"), prose("{value}`part.My_lesson.first.n`")]
    assert runs({}) == [0, 0, 0]
    assert "Everything is cached" in site.run("plan").stdout
    cells[-1] = cells[-1].replace("print(n)", "print(-n)")
    assert runs({}) == [1, 1, 1 + 4]
    runs({"content/part/scale.txt": "5"})
    assert text(site, "first", n=2) == "20"
    runs({"content/part/helper.py": "def doubled(n): return 3 * n"})
    assert (text(site, "first", n=2), text(site, "second", n=2)) == ("30", "-2")


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["import helper", "\n\nx = 1\nhelper.doubled()"], "code cell 2, line 3: TypeError: doubled() missing"),
        (["x = (1,\n2 3)"], "code cell 1, line 2: SyntaxError"),
        (
            [prose("Words"), "from ipywidgets import interact\n@interact\ndef f(x=0):\n    return 1 / x"],
            "code cell 1, line 4: f() fails at its default setting: ZeroDivisionError",
        ),
        ([prose("a"), prose("b\n\n{value}`no.such.thing`")], "Markdown cell 2, line 3: there is no figure or step"),
        ([code("1", "max_frames=many")], "code cell 1: max_frames must be a whole number"),
    ],
)
def test_a_mistake_names_its_cell_and_line(site, cells, message):
    said = site.write(CONFIG | BESIDE | {FILE: notebook(*cells)}).mistakes()
    assert f"{FILE}, {message}" in said and "IPython" not in said


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{\n<<<<<<< HEAD\n"cells": []}', ":2: this is not a notebook"),
        (b'{"worksheets": []}', "not a notebook of format 4"),
        (notebook(kernelspec={"language": "R"}), "this notebook is in R"),
    ],
)
def test_a_file_that_cannot_be_run_is_refused(site, content, message):
    assert message in site.write(CONFIG | {FILE: content}).mistakes()


@pytest.mark.skipif(sys.platform != "linux", reason="only a fork can keep a library's own state")
def test_what_a_library_keeps_to_itself_does_not_pass_from_setting_to_setting(site, tmp_path):
    library = tmp_path / "site-packages/systems.py"
    library.parent.mkdir()
    library.write_text("import itertools\n_numbers = itertools.count()\ndef name(): return f'sys[{next(_numbers)}]'")
    cell = (
        "import systems\nfrom ipywidgets import interact\n@interact(n=(0, 5))\ndef named(n): print(n, systems.name())"
    )
    site.write(CONFIG | {FILE: notebook(cell)}).build(env={"PYTHONPATH": str(library.parent)})
    assert [text(site, "named", n=n) for n in range(6)] == [f"{n} sys[1]" for n in range(6)]
