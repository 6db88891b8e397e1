"""Each way of reaching code or data has a module of its own, whose step returns the number at <N>."""

import os
import random
import sqlite3
import subprocess
import sys

import pytest

from support.sites import COMMAND, snapshot, wait_until

pytestmark = pytest.mark.slow

HEAD = "import os, sys\nfrom pathlib import Path\nimport explorable as ex\nfrom _tally import tally\n"
TAIL = "\n@ex.step\ndef s():\n    tally(__name__)\n    return {{'v': int({})}}\n\nfig = ex.figure(s)\n"
# A figure that shares these names makes them look as if they served only it.
ALSO_DRAWN = "\n@ex.step\ndef other():\n    return {{'v': str({})[:1]}}\n\nshown = ex.figure(other)\n"
PANDAS = "import pandas as pd\nROWS = pd.DataFrame({'a': range(10)})\n"

# name: (top of the module, the step's expression, other files)
SEEN = {
    "query": (PANDAS + "CUT = <N>\n" + ALSO_DRAWN.format("CUT"), "len(ROWS.query('a < @' + 'TUC'[::-1]))", {}),
    "pickled": (
        "import pickle\nfrom _model import Model\n" + ALSO_DRAWN.format("Model.__name__"),
        "pickle.loads(b'c_model\\nModel\\n)R.').predict()",
        {"content/_model.py": "class Model:\n    def predict(self):\n        return <N>\n"},
    ),
    "by_path": ("import runpy", "runpy.run_path('scripts/' + 'b.py')['V']", {"scripts/b.py": "V = <N>"}),
    "unnamed": (
        "import _extras",
        "getattr(_extras, 'hid' + __name__[:0] + 'den')",
        {"content/_extras.py": "hidden = <N>"},
    ),
    "late": ("import importlib", "importlib.import_module('_' + __name__).V", {"content/_late.py": "V = <N>"}),
    "metadata": (
        "import dataclasses as dc\n@dc.dataclass\nclass P:\n    a: int = dc.field(metadata={'n': <N>})",
        "dc.fields(P)[0].metadata['n']",
        {},
    ),
    "opened": ("", "Path('runs', f'r{1}.txt').read_text()", {"runs/r1.txt": "<N>"}),
    "hidden": ("", "Path('.keys/n').read_text()", {".keys/n": "<N>"}),
    "picture": ("", "Path('content/n.png').read_text()", {"content/n.png": "<N>"}),
    "outside": ("", "Path(os.pardir, 'n.txt').read_text()", {"../n.txt": "<N>"}),
    "sized": ("", "os.path.getsize('sizes/n')", {"sizes/n": lambda path, n: path.write_bytes(bytes(n))}),
    "scanned": ("", "next(os.scandir('scan')).stat().st_size", {"scan/n": lambda path, n: path.write_bytes(bytes(n))}),
    "tested": ("", "next(n for n in range(9) if Path(f'flags/{n}').exists())", {"flags/x": lambda *a: only(*a, "")}),
    "globbed": ("", "next(Path('found').glob('*.csv')).stem", {"found/x": lambda *a: only(*a, ".csv")}),
    "listed": ("", "os.listdir('list')[0]", {"list/x": lambda *a: only(*a, "")}),
    "imported": ("V = Path('data/early').read_text()", "V", {"data/early": "<N>"}),
    "memo_a": ("from _memo import load", "load('a')", {"data/a": "<N>"}),
    "memo_b": ("from _memo import load\nload('b')", "load('b')", {"data/b": "<N>"}),
    "lazily": (
        "lazy import _slow\nlazy import not_installed",
        "_slow.f()",
        {"content/_slow.py": "def f(): return <N>"},
    ),
    "lazy_name": ("lazy from _slower import V", "V", {"content/_slower.py": "V = <N>"}),
    "lazy_part": ("lazy import _parts.one", "_parts.one.V", {"content/_parts/one.py": "V = <N>"}),
    "frozen": ("D = frozendict(a=[<N>])", "D['a'][0]", {}),
    "template": ("def f(): return t'{<N>}'", "f().values[0]", {}),
    "alias": ("from typing import Literal\ntype A = Literal[<N>]", "A.__value__.__args__[0]", {}),
    "annotated": (
        "from typing import Literal\nimport dataclasses as dc\nclass C:\n    a: Literal[<N>]",
        "dc.fields(dc.dataclass(C))[0].type.__args__[0]",
        {},
    ),
    "deferred": (
        "import dataclasses as dc\n@dc.dataclass\nclass P:\n    a: Unimported = <N>\ndef f(p: Unimported): return p.a",
        "f(P())",
        {},
    ),
    "record": (
        "import typing\nclass R(typing.NamedTuple):\n    a: int = <N>\nclass T(typing.TypedDict):\n    a: R",
        "T(a=R())['a'].a",
        {},
    ),
    "informed": (
        "",
        "next(n for n in range(9) if Path(f'info/{n}').info.exists())",
        {"info/x": lambda *a: only(*a, "")},
    ),
    "walked": ("", "next(Path('walk').walk())[2][0]", {"walk/x": lambda *a: only(*a, "")}),
    "variable": ("", "os.getenv('N_' + __name__.upper())", {"$N_VARIABLE": "<N>"}),
}
# These may change what any step sees, or may read anything.
UNSEEN = {
    "sql": (
        PANDAS + "import duckdb\nsales = ROWS + <N>\n" + ALSO_DRAWN.format("sales"),
        "duckdb.sql('select min(a) from sales').fetchall()[0][0]",
        {},
    ),
    "native": ("import polars as pl", "pl.read_csv(f'out/run_{1}.csv')['a'][0]", {"out/run_1.csv": "a\n<N>\n"}),
    "native_page": (
        "import polars as pl",
        "pl.read_csv('content/_n.' + 'dm'[::-1])['a'][0]",
        {"content/_n.md": "a\n<N>\n"},
    ),
    "native_outside": (
        "import polars as pl",
        "pl.read_csv(f'../far/r_{1}.csv')['a'][0]",
        {"../far/r_1.csv": "a\n<N>\n"},
    ),
    "native_early": ("import polars as pl\nT = pl.read_csv('e' + '.csv')", "T['a'][0]", {"e.csv": "a\n<N>\n"}),
    "child": (
        "import subprocess",
        "subprocess.check_output([sys.executable, 'scripts/sim.py'])",
        {"scripts/sim.py": "import part\nprint(part.V)", "scripts/part.py": lambda *a: compiled(*a)},
    ),
    "interpreter": (
        "from concurrent.futures import InterpreterPoolExecutor as Pool",
        "Pool(1).submit(Path('runs', 'i').read_text).result()",
        {"runs/i": "<N>"},
    ),
    "interpreters": (
        "from concurrent import interpreters",
        "interpreters.create().call(Path('runs', 'j').read_text)",
        {"runs/j": "<N>"},
    ),
    "child_variable": ("", "os.popen('echo $N_CHILD').read()", {"$N_CHILD": "<N>"}),
    "pool": (
        "from joblib import Parallel, delayed\ndef read(name):\n    return Path('runs', name).read_text()",
        "Parallel(2)(delayed(read)(name) for name in ['p', 'p'])[0]",
        {"runs/p": "<N>"},
    ),
    "journal": (
        "import sqlite3",
        "sqlite3.connect('db/n').execute('select v from t').fetchone()[0]",
        {"db/n": lambda *a: in_the_journal(*a)},
    ),
}
FOR_EVERY_STEP = {
    "registered": (
        "import pandas as pd, _accessor",
        "pd.Series([0]).mine.n",
        {"content/_accessor.py": "import pandas as pd\n@pd.api.extensions.register_series_accessor('mine')\n"
         "class Mine:\n    def __init__(self, series):\n        self.n = <N>\n"},
    ),
    "configured": (
        "import pandas as pd\ndef prepare():\n    pd.set_option('display.width', int(Path('w').read_text()))\n"
        "    return 1\nREADY = prepare()\n" + ALSO_DRAWN.format("READY"),
        "pd.get_option('display.width')",
        {"w": "<N>"},
    ),
    "docstring": ("def f():\n    '<N>'", "f.__doc__", {}),
    "zone": ("import time", "time.localtime(0).tm_hour", {"$TZ": "XXX-<N>"}),
}  # fmt: skip
MEMO = "import functools\n@functools.cache\ndef load(name):\n    return open('data/' + name).read()\n"
connections = []


def only(path, number, suffix):
    for other in path.parent.iterdir():
        other.unlink()
    path.with_name(f"{number}{suffix}").touch()


def compiled(path, number):
    """Then Python opens the bytecode and not the source."""
    path.write_text(f"V = {number}" + " " * number)
    subprocess.run([sys.executable, "-m", "py_compile", path], check=True)


def in_the_journal(path, number):
    """While a connection is open, changes stay in the write-ahead log."""
    connections.append(sqlite3.connect(path))
    script = (
        f"pragma journal_mode=wal; create table if not exists t (v); delete from t; insert into t values ({number})"
    )
    connections[-1].executescript(script)


class Ways:
    def __init__(self, site, ways, env=None):
        self.site, self.ways, self.env = site, ways, dict(env or {})
        self.numbers = {}
        site.write({"content/_memo.py": MEMO})
        self.set(dict.fromkeys(ways, 1))

    def set(self, numbers):
        self.numbers |= numbers
        for name, number in numbers.items():
            top, expression, files = self.ways[name]
            for path, text in (files | {f"content/{name}.py": HEAD + top + TAIL.format(expression)}).items():
                if callable(text):
                    (self.site.root / path).parent.mkdir(exist_ok=True)
                    text(self.site.root / path, number)
                elif path.startswith("$"):
                    self.env[path[1:]] = text.replace("<N>", str(number))
                else:
                    self.site.write({path: text.replace("<N>", str(number))})

    def build(self):
        """The steps that ran. Their results must be the numbers that were set."""
        ran = self.site.runs(env=self.env)
        chunks = {name: next(self.site.dist.glob(f"figures/{name}.fig/s-*.json")).read_text() for name in self.ways}
        assert chunks == {name: f'[{{"v":{number}}}]\n' for name, number in self.numbers.items()}
        return set(ran)


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_random_edits_rerun_the_steps_that_see_them_and_no_others(counting, tmp_path, method):
    ways, chance = Ways(counting, SEEN, {"EXPLORABLE_START_METHOD": method}), random.Random(method)
    assert ways.build() == SEEN.keys()
    wide = {"late"}  # an import by a computed name may reach any module
    names = chance.sample(sorted(SEEN), len(SEEN))
    for part in (names[::2], names[1::2]):
        ways.set({name: chance.randrange(2, 9) for name in part})
        assert set(part) <= ways.build() <= set(part) | wide
    clean = tmp_path / "clean"
    counting.build("--no-cache", "--out", clean, env=ways.env)
    assert snapshot(clean) == snapshot(counting.dist)
    counting.tallied()
    ways.set(dict.fromkeys(SEEN, 1))
    assert ways.build() <= {"sized", "scanned"}  # the author's own os.stat tells the time, too


@pytest.mark.parametrize(
    ("inotify", "batches"),
    [
        ("on", [["native"], ["native_page"], ["native_outside", "native_early"]]),
        ("on", [["child"], ["journal"], ["child_variable"], ["pool"]]),
        ("on", [["sql"], ["interpreter", "interpreters"]]),
        ("off", [["native"], ["child"]]),
    ],
)
def test_what_native_code_and_child_processes_read_is_never_stale(counting, inotify, batches):
    kinds = {name: UNSEEN[name] for part in batches for name in part}
    ways = Ways(counting, kinds | {"opened": SEEN["opened"]}, {"EXPLORABLE_INOTIFY": inotify})
    ways.build()
    for part in batches:
        ways.set(dict.fromkeys(part, 2))
        assert "opened" not in ways.build()
    while connections:
        connections.pop().close()


def test_what_is_set_up_for_every_step_is_never_stale(counting):
    ways = Ways(counting, FOR_EVERY_STEP)
    ways.build()
    for name in FOR_EVERY_STEP:
        ways.set({name: 2})
        ways.build()


def test_files_and_packages_that_nothing_reads_rerun_nothing(counting):
    packages = counting.root.parent / "site-packages"
    kinds = {name: SEEN[name] for name in ("opened", "globbed")} | {"native": UNSEEN["native"]}
    kinds["optional"] = ("from importlib.util import find_spec", "find_spec('an_extra') is not None", {})
    ways = Ways(counting, kinds, {"PYTHONPATH": os.pathsep.join([str(packages), os.environ.get("PYTHONPATH", ".")])})
    ways.numbers["optional"] = 0
    counting.write({"../site-packages/README": ""})
    ways.build()
    litter = ["data/.DS_Store", "found/.DS_Store", "out/~$a.xlsx", "content/a.ipynb", "content/a.pdf", "data/a.png"]
    counting.write(dict.fromkeys([*litter, "content/page.md", "../site-packages/unused-1.dist-info/METADATA"], "x"))
    counting.write({"../site-packages/unused/__init__.py": ""})
    assert ways.build() == set()
    counting.write({"../site-packages/an_extra/__init__.py": "", "runs/r1.txt": "2"})
    ways.numbers |= {"optional": 1, "opened": 2}
    assert "runs/r1.txt changed" in counting.run("plan", env=ways.env).stdout
    assert {"optional", "opened"} <= ways.build()


def test_a_file_that_a_step_writes_is_an_input_once_it_is_read(counting):
    counting.write({"content/m.py": HEAD + """
@ex.step
def once():
    if not os.path.exists("params"):
        Path("params").write_text("1")
    return {"once": Path("params").read_text()}

@ex.step
def maker():
    tally("maker")
    Path("made").write_text("1")
    open("log", "a").write("a line")
    return "made"

@ex.step
def user(maker):
    return {"made": Path(maker).read_text()}

fig = ex.figure(once, user)
"""})  # fmt: skip
    assert [counting.runs(), counting.runs()] == [{"maker": 1}, {}]
    counting.write({"params": "2", "made": "2"}).build()
    assert counting.show("m.fig") == {"once": "2", "made": "1"}


WAITING = """
import time
k = ex.slider([1, 2])
FACTOR = 1
if os.environ.get("HOLD") == "import" and os.getsid(0) != os.getpid():
    tally("waiting")
    time.sleep(1)
import _factor

@ex.step
def s(k):
    n = int(Path("data/n").read_text())
    if os.environ["HOLD"] == "run" and k == 1:
        tally("waiting")
        time.sleep(1)
    return {"v": n * _factor.FACTOR}

fig = ex.figure(s)
"""


@pytest.mark.parametrize(
    ("hold", "name", "text"), [("run", "data/n", "{}"), ("import", "content/_factor.py", "FACTOR = {}")]
)
def test_a_file_that_changes_during_a_build_leaves_no_mixture(counting, hold, name, text):
    counting.write({"content/m.py": HEAD + WAITING, "data/n": "1", "content/_factor.py": "FACTOR = 1"})
    env = {"HOLD": hold, "EXPLORABLE_START_METHOD": "spawn"}
    build = subprocess.Popen([*COMMAND, "build", "-j1"], cwd=counting.root, env=os.environ | counting.env | env)
    wait_until(counting.log.exists)
    counting.write({name: text.format(2)})
    assert build.wait(60) == 0
    assert [counting.show("m.fig", k=k)["v"] for k in (1, 2)] == [2, 2]
    counting.write({name: text.format(1)}).build(env=env)
    assert [counting.show("m.fig", k=k)["v"] for k in (1, 2)] == [1, 1]


def test_a_constant_is_hashed_once_however_many_steps_reach_it(counting):
    counting.write({"content/m.py": HEAD + """
class Big:
    def __reduce__(self):
        tally("hashed")
        return Big, ()

BIG = Big()

def make(number):
    @ex.step
    def s():
        return {"v": number + (BIG is None)}
    return ex.figure(s, name=f"f{number}")

for number in range(10):
    make(number)
"""})  # fmt: skip
    counting.runs()
    counting.edit("content/m.py", "class Big", "# a comment\nclass Big")
    assert counting.runs() == {"hashed": 1}
