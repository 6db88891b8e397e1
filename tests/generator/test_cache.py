import os
import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from support.sites import snapshot

pytestmark = pytest.mark.slow

MODULE = """
import os

import altair as alt
import helpers
from _tally import tally

import explorable as ex

tally("import")
os.environ["OMP_NUM_THREADS"] = "1"
OFFSET = 1
a = ex.slider(range(3), label="First")
b = ex.slider([10, 20])


class Scaler:
    factor = 2

    def scale(self, value):
        return value * self.factor


@ex.step
def facts():
    tally("facts")
    return {"cited": 5, "spare": 6}


@ex.step
def first(a):
    tally("first")
    return Scaler().scale(a) + OFFSET  # a comment


@ex.step
def second(first, b):
    tally("second")
    return {"t": {"v": [first + b]}}


@ex.step
def apart(b):
    tally("apart")
    return {"w": helpers.twice(b)}


fig = ex.figure(second, apart, chart=alt.Chart(ex.table("t"), title=helpers.title()).mark_point().encode(x="v:Q"))
"""
HELPERS = "def twice(x):\n    return 2 * x\n\n\ndef title():\n    return 'Old'\n"
PAGE = "# T\n\n:::{explorable} m.fig\n:::\n\n{value}`m.facts.cited`\n"


def test_each_edit_runs_only_what_it_must(counting):
    site = counting.write({"content/m.py": MODULE, "content/helpers.py": HELPERS, "content/index.md": PAGE})
    assert site.runs() == {"import": 1, "facts": 1, "first": 3, "second": 6, "apart": 2}
    assert site.runs(env={"UNRELATED": "set"}) == {}

    site.edit("content/index.md", "m.facts.cited", "m.facts.spare")
    site.write(
        {"templates/more.css": "p { color: red }", "templates/page.html": '{% extends "explorable/page.html" %}'}
    )
    assert site.runs() == {}
    assert ">6<" in (site.dist / "index.html").read_text()

    site.edit("content/m.py", "# a comment", "\n\n    # another")
    site.edit("content/m.py", "def apart(b):", 'def apart(b):\n    """Now documented."""')
    site.edit("content/m.py", "First", "Premier")
    site.edit("content/m.py", "mark_point", "mark_tick")
    site.edit("content/helpers.py", "Old", "New")
    assert site.runs() == {"import": 1}
    assert "Premier" in (site.dist / "index.html").read_text()

    site.edit("content/m.py", "factor = 2", "factor = 3")
    plan = site.run("plan").stdout
    assert "Scaler.factor changed" in plan
    assert "the step first changed" in plan
    assert "9 runs to do" in plan
    assert site.tallied() == {"import": 1}
    assert site.runs() == {"import": 1, "first": 3, "second": 6}

    site.edit("content/helpers.py", "2 * x", "3 * x")
    site.edit("content/m.py", "range(3)", "range(-1, 3)")
    assert site.runs() == {"import": 1, "apart": 2, "first": 1, "second": 2}
    assert site.show("m.fig", a=2, b=20) == {"t": {"v": [2 * 3 + 1 + 20]}, "w": 60}
    cached = snapshot(site.dist)
    assert snapshot(site.build("--no-cache")) == cached


def rewrite_in_disguise(path, data):
    """With the same size and modification time."""
    before = path.stat()
    assert len(data) == before.st_size
    path.write_bytes(data)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


READERS = """
import functools
import importlib
import os
import sqlite3
from pathlib import Path

import numpy as np
import outside_library

import explorable as ex

AT_IMPORT = Path("early.txt").read_text()


@functools.cache
def memoised():
    return open("me" + "mo.txt"[:9]).read()


@ex.step
def read():
    import polars as pl

    return {
        "polars": pl.read_csv(Path("raw") / "p.csv")["v"][0],
        "sqlite": sqlite3.connect("../elsewhere/s.sqlite").execute("select v from t").fetchone()[0],
        "listed": len(os.listdir("".join(reversed("redlof")))),
        "exists": Path("data/flag").exists() + 2 * Path("override.txt").exists(),
        "memo": memoised(),
        "early": AT_IMPORT,
        "library": outside_library.VALUE,
        "dynamic": importlib.import_module("_" + "late").VALUE,
        "variable": os.environ.get("SOME_SETTING", "unset"),
    }


fig = ex.figure(read)
"""


def test_a_change_is_noticed_however_it_is_read(site, tmp_path):
    site.write({"content/m.py": READERS, "raw/p.csv": "v\n1\n", "folder/a": "", "memo.txt": "a", "early.txt": "a"})
    site.write({"data/other": "", "content/_late.py": "VALUE = 1", "../elsewhere/outside_library.py": "VALUE = 1"})
    env = {"PYTHONPATH": str(tmp_path / "elsewhere")}

    def sql(statement):
        with closing(sqlite3.connect(tmp_path / "elsewhere/s.sqlite")) as database:
            database.executescript(statement)

    sql("create table t (v); insert into t values (1)")
    site.build(env=env)
    changes = [
        ("polars", 2, lambda: rewrite_in_disguise(site.root / "raw/p.csv", b"v\n2\n")),
        ("sqlite", 2, lambda: sql("update t set v = 2")),
        ("listed", 2, lambda: site.write({"folder/b": ""})),
        ("exists", 1, lambda: site.write({"data/flag": ""})),
        ("exists", 3, lambda: site.write({"override.txt": ""})),
        ("memo", "b", lambda: rewrite_in_disguise(site.root / "memo.txt", b"b")),
        ("early", "b", lambda: rewrite_in_disguise(site.root / "early.txt", b"b")),
        ("library", 2, lambda: rewrite_in_disguise(tmp_path / "elsewhere/outside_library.py", b"VALUE = 2")),
        ("dynamic", 2, lambda: rewrite_in_disguise(site.root / "content/_late.py", b"VALUE = 2")),
        ("variable", "set", lambda: env.update(SOME_SETTING="set")),
    ]
    for name, expected, change in changes:
        change()
        site.build(env=env)
        assert site.show("m.fig")[name] == expected, name
    assert "0 step runs" in site.run("build", env=env).stdout


EDITABLE = {
    "content/m.py": """
import dataclasses, decimal, enum, functools
import numpy as np
import helpers
from helpers import bump
import explorable as ex

decimal.getcontext().prec = 3 + <0>
TABLE = {"k": np.array([<1>, 1])}
TABLE["later"] = <2>
a = ex.slider(range(<3>, <3> + 2 + <4>))
n = ex.slider(range(1, 3 + <5>))
rule = ex.choice({"f": lambda x: x + <6>, "g": functools.partial(pow, exp=<7>)})

class Level(enum.Enum):
    LOW = <8>

class Base:
    @property
    def size(self):
        return <9>

@dataclasses.dataclass
class Model(Base):
    weight: int = <10>

    @staticmethod
    def bias():
        return <11>

def scaled(by):
    def decorate(function):
        @functools.wraps(function)
        def wrapper(*args, **kwargs):
            return by * function(*args, **kwargs)
        return wrapper
    return decorate

@scaled(1 + <12>)
@functools.cache
def constant(extra=<13>):
    return extra + <14> + 1

@ex.step
def model(a):
    return Model(), a

@ex.step(over=n)
def path(model, n):
    for count in n:
        yield {"sum": count * model[1] + max(n), "parts": f"{model[0].size} {model[0].weight} {model[0].bias()}"}

@ex.step
def rest(rule, a):
    from _inner import deep
    values = [rule(a + 2), constant(), Level.LOW.value, TABLE["k"][0], TABLE["later"], helpers.SHIFT, bump(), deep()]
    values += [getattr(helpers, "hid" + "den"[:9])(), round(1 / 7, ndigits=1 + <20>)]
    return {"text": f"{values} {decimal.Decimal(1) / 7} {open('data/x.txt').read()}"}

fig = ex.figure(path, rest)
""",
    "content/helpers.py": """
SHIFT = <15>
def bump():
    return _by()
def _by():
    return <16>
def hidden():
    return <17>
""",
    "content/_inner.py": "def deep():\n    return <18>\n",
    "data/x.txt": "<19>",
    "content/index.md": "# <21>\n\n{value}`m.fig.text`\n",
}
SLOTS = 22


@pytest.mark.parametrize("half", [0, 1])
def test_after_random_edits_a_cached_build_equals_a_clean_one(site, tmp_path, half):
    """Each slot is edited alone once, so that no edit can hide behind the rerun that another causes."""
    chance = random.Random(half)
    numbers = [chance.randrange(3) for _ in range(SLOTS)]

    def write():
        for name, text in EDITABLE.items():
            for slot, number in enumerate(numbers):
                text = text.replace(f"<{slot}>", str(number))
            site.write({name: text})

    def clean():
        site.build("--no-cache", "--out", tmp_path / "clean")
        return snapshot(tmp_path / "clean")

    write()
    previous = snapshot(site.build())
    for slot in chance.sample(range(half, SLOTS, 2), SLOTS // 2):
        numbers[slot] = (numbers[slot] + chance.choice([1, 2])) % 3
        write()
        cached = snapshot(site.build())
        assert cached != previous, f"slot {slot} is stale, or has no effect"
        if chance.random() < 0.3:
            assert cached == clean(), slot
        previous = cached
    assert previous == clean()


SIMPLE = """
import explorable as ex

k = ex.slider(range(40))

@ex.step
def feeder(k):
    return [k] * 50

@ex.step
def shown(feeder):
    return {"t": {"v": feeder}, "version": 0}

fig = ex.figure(shown)
"""


def test_a_damaged_cache_heals(site):
    site.write({"content/m.py": SIMPLE, "content/index.md": "# T\n\n{value}`m.fig.version`"})
    good = snapshot(site.build())
    damages = {
        "*": lambda data: data[: len(data) // 2],
        "*.log": lambda data: data[:-5] + bytes([data[-5] ^ 1]) + data[-4:],
        "[0-9]*.json": lambda data: data.replace(b"7", b"8"),
    }
    for pattern, damage in [*damages.items(), ("*", lambda data: b"rubbish")]:
        for path in (site.root / ".explorable").rglob(pattern):
            if path.is_file() and path.stat().st_size:
                path.write_bytes(damage(path.read_bytes()))
        if pattern == "*.log":
            shutil.rmtree(site.root / ".explorable/frames")
        shutil.rmtree(site.dist)
        assert snapshot(site.build()) == good, pattern


def test_the_newest_spare_results_are_kept_and_older_ones_dropped(site):
    site.write({"content/m.py": SIMPLE}).build()
    steps = site.root / ".explorable/steps"
    first = set(steps.iterdir())
    for age in range(100):
        site.write({f".explorable/steps/old-{age}/frames.log": "an earlier version of a step"})
        os.utime(steps / f"old-{age}", (10**9 - age, 10**9 - age))
    site.edit("content/m.py", '"version": 0', '"version": 1')
    site.build()
    in_use, spare = 2, 2 + 24
    assert len(list(steps.iterdir())) == in_use + spare
    assert first <= set(steps.iterdir())
    assert {path.name for path in steps.glob("old-*")} == {f"old-{age}" for age in range(spare - 1)}
    assert len(list((site.root / ".explorable/frames").iterdir())) == 1
    site.edit("content/m.py", '"version": 1', '"version": 0')
    assert "0 step runs" in site.run("build").stdout


def test_the_commands_own_folder_is_not_taken_for_installed_packages(counting):
    counting.write({"content/m.py": "from _tally import tally\nimport numpy\ntally('import')"})
    counting.write(
        {"../bin/run.py": "from explorable.cli import main\nmain()", "../bin/numpy-config": "", "../bin/numpy/x": ""}
    )
    counting.write({"../bin/orjson-1.dist-info/METADATA": ""})
    for expected in ({"import": 1}, {}):
        command = [sys.executable, "../bin/run.py", "build"]
        subprocess.run(command, cwd=counting.root, env=os.environ | counting.env, check=True)
        assert counting.tallied() == expected
