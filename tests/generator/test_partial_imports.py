"""A build imports only the modules that an edit touches, and must give what importing all of them gives."""

import random

import pytest

from support.serving import serving
from support.sites import snapshot

pytestmark = pytest.mark.slow

HEAD = "import explorable as ex\nfrom _tally import tally\ntally(__name__)\n"
SHARED = HEAD + "SCALE = [1]\nk = ex.slider([1, 2])\nLABEL = 'v'\n"
MODULE = """
import shared
{top}
j = ex.slider([1, 2])

@ex.step
def s(j, k=None):
    tally("ran")
    return {{"v": {value}}}

fig = ex.figure(s, alt="{alt}", readouts=[ex.stat({label}, "{{v}}")])

@ex.claim
def holds():
    assert fig.at()["v"] is not None
"""


def module(top="", value="j * shared.SCALE[0]", alt="One", label="'v'"):
    return HEAD + MODULE.format(top=top, value=value, alt=alt, label=label)


def assert_as_clean(site, env=None):
    site.build("--no-cache", "--out", site.root.parent / "clean", env=env)
    assert snapshot(site.dist) == snapshot(site.root.parent / "clean")
    site.tallied()


CHART = """
import altair as alt
from shared import k
own = ex.slider([1, 2])

@ex.step
def rows(k):
    return {"t": {"own": [1, 2], "y": [k, 3]}}

line = alt.Chart(ex.table("t", upto=own)).mark_point().encode(y="y:Q")
drawn = ex.figure(rows, chart=alt.layer(line.add_params(alt.selection_point()), line.mark_tick()))
"""


def test_only_what_an_edit_touches_is_imported(counting):
    files = {"shared": SHARED, "a": module(label="shared.LABEL"), "b": module(CHART), "c": module("import b")}
    counting.write({f"content/{name}.md": f":::{{explorable}} {name}.fig\n:::" for name in "abc"})
    counting.write({f"content/{name}.py": text for name, text in files.items()}).runs()
    counting.edit("content/b.py", "One", "Two")
    assert "Everything is cached" in counting.run("plan").stdout
    assert counting.tallied().keys() == {"shared", "b", "c"}
    assert "3 claims upheld" in counting.run("build").stdout
    assert counting.tallied() == {"shared": 1, "b": 1, "c": 1}
    assert_as_clean(counting)
    assert all(f"{name}.fig" in counting.run("plan").stdout for name in "abc")
    assert not counting.tallied()
    counting.edit("content/shared.py", "'v'", "'w'")
    assert counting.runs() == dict.fromkeys(files, 1)  # and the results of a.py's step are still there


PANELS = """
import altair as alt
import explorable as ex
k = ex.slider([1, 2])

@ex.step
def rows(k):
    return {"t": {"x": [1, 2], "y": [k, 3]}}

dots = alt.Chart(ex.table("t")).mark_point().encode(x="x:Q", y="y:Q")
fig = ex.figure(rows, chart=[dots.properties(title="Left"), ex.panel(dots, share=1)], alt="Before")
"""


def test_a_panel_that_is_kept_is_as_it_would_be_made(counting):
    counting.write({"content/m.py": PANELS, "content/index.md": ":::{explorable} m.fig\n:::"}).build()
    for edits in ({"Left": "Port", "Before": "After"}, {"share=1": "share=2"}):
        for old, new in edits.items():
            counting.edit("content/m.py", old, new)
        counting.build()
        assert_as_clean(counting)


# name: (a.py's top, b.py's top and value at first, and after an edit)
TANGLES = {
    "another module changes a shared value": ("shared.SCALE[0] = 5", {}, {"value": "shared.SCALE[0] + 1"}),
    "the edit changes a shared value": ("", {}, {"top": "shared.SCALE.insert(0, 5)"}),
    "another module sets a library up": (
        "import decimal\nbefore = decimal.setcontext(decimal.Context(prec=2))",
        {"top": "import decimal"},
        {"top": "import decimal", "value": "str(decimal.Decimal(1) / 3)"},
    ),
    "another module patches the generator": ("ex.colors.extra = 3", {}, {"value": "getattr(ex.colors, 'extra', 0)"}),
    "another module imports a library's part": (
        "import xml.dom.minidom",
        {"top": "import xml"},
        {"top": "import xml", "value": "xml.dom.minidom.__name__"},
    ),
    "numbers are drawn at import": (
        "import _noise",
        {"top": "import _noise"},
        {"top": "import _noise", "value": "_noise.N"},
    ),
    "another module reads this one's text": (
        "@ex.step\ndef size():\n    return {'n': len(open('content/b.py').read())}\nsized = ex.figure(size)",
        {},
        {"alt": "Longer"},
    ),
}


@pytest.mark.parametrize("tangle", TANGLES)
def test_modules_that_affect_each_other_unimported_are_all_imported(counting, tangle):
    top, before, after = TANGLES[tangle]
    files = {"shared": SHARED, "a": module(top), "b": module(**before), "_noise": "import random\nN = random.random()"}
    counting.write({f"content/{name}.py": text for name, text in files.items()}).build()
    counting.write({"content/b.py": module(**after)}).build()
    assert_as_clean(counting)


def test_a_part_of_a_package_counts_for_all_who_hold_the_package(counting):
    files = {"shared": SHARED, "_kit/part": "N = 1", "a": "import _kit.part", "b": module("import _kit", "_kit.part.N")}
    counting.write({f"content/{name}.py": text for name, text in files.items()}).build()
    counting.write({"content/_kit/part.py": "N = 2"}).build()
    assert counting.show("b.fig")["v"] == 2


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_random_edits_under_serve_show_the_right_numbers_and_end_in_a_clean_build(counting, method):
    chance, env = random.Random(method), {"EXPLORABLE_START_METHOD": method}
    numbers = {"shared": 1, "a": 1, "b": 1, "data": 1}

    def write(name):
        if name == "shared":
            counting.write({"content/shared.py": SHARED.replace("[1]", f"[{numbers[name]}]")})
        elif name == "data":
            counting.write({"data/n": str(numbers[name])})
        else:
            value = f"j * shared.SCALE[0] * {numbers[name]} * int(open('data/n').read())"
            counting.write({f"content/{name}.py": module(value=value)})

    for name in numbers:
        write(name)
    counting.write({"content/index.md": "{value}`a.fig.v` {value}`b.fig.v`"})
    previews = 0
    with serving(counting, "-j1", env=env) as server:
        server.settle()
        for name in chance.sample(sorted(numbers), 4):
            numbers[name] += chance.randrange(1, 5)
            server.save(lambda name=name: write(name))
            values, is_preview = server.values()
            assert values == {f"{one}.fig.v": str(numbers[one] * numbers["shared"] * numbers["data"]) for one in "ab"}
            previews += is_preview
            if chance.random() < 0.5:
                server.settle()
        server.settle()
    assert previews
    assert_as_clean(counting, env)
