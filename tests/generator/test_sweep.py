import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from explorable.sweep.worker import Worker
from support.sites import COMMAND, Site, snapshot

UNRULY = """
import random
import sqlite3

import altair as alt
import numpy as np
from _tally import tally

import explorable as ex

RNG = np.random.default_rng(5)
a = ex.slider(range(3))
b = ex.slider([0.1, 0.2])
n = ex.slider([1, 2, 4])
box = ex.choice({"one": [1], "two": [1, 2]})


@ex.step
def base(a):
    tally("base")
    return np.arange(4.0) + a


@ex.step
def connection():
    return sqlite3.connect(":memory:")


@ex.step
def noisy(base, b, box, connection):
    tally("noisy")
    base += b
    box.append(0)
    (seven,) = connection.execute("select 7").fetchone()
    return {
        "total": base.sum() + len(box) + seven,
        "noise": np.random.rand() + random.random() + RNG.random(),
        "order": "".join({"p", "q", "r", "s", "t"}),
    }


@ex.step(over=n)
def growing(base, n):
    tally("growing")
    result = {"rows": {"v": []}}
    for count in n:
        result["rows"]["v"].append(base[0] + count)
        yield result


fig = ex.figure(noisy, growing, chart=alt.Chart(ex.table("rows")).mark_point().encode(x="v:Q"))
"""


def test_steps_run_once_for_each_combination_and_give_the_same_bytes_anywhere(counting, tmp_path):
    counting.write({"content/m.py": UNRULY, "content/index.md": "# T\n\n:::{explorable} m.fig\n:::\n"})
    assert counting.runs("--jobs", "1") == {"base": 3, "noisy": 12, "growing": 3}
    frame = counting.show("m.fig", a=2, b=0.2, box="two", n=2)
    assert frame["total"] == pytest.approx(sum(v + 2.2 for v in range(4)) + 3 + 7)
    assert frame["rows"] == {"v": [3.0, 4.0]}
    assert frame["noise"] == counting.show("m.fig")["noise"]

    other = Site(tmp_path / "another földer")
    shutil.copytree(counting.root / "content", other.root / "content", dirs_exist_ok=True)
    other.build(
        "--jobs",
        "3",
        env=counting.env | {"EXPLORABLE_START_METHOD": "spawn", "PYTHONHASHSEED": "9", "TZ": "Asia/Tokyo"},
    )
    assert snapshot(other.dist) == snapshot(counting.dist)


def test_unreachable_combinations_are_not_swept(counting):
    counting.write({"content/m.py": """
        from _tally import tally
        import explorable as ex

        mode = ex.choice(["raw", "scaled", "off"])
        rate = ex.slider({"raw": [1, 2], "scaled": [2, 30, 40]}, given=mode, default={"scaled": 30})

        @ex.step
        def echo(rate):
            tally("echo")
            return {"seen": rate}

        fig = ex.figure(echo)
    """})  # fmt: skip
    assert counting.runs() == {"echo": 6}
    assert [counting.show("m.fig", mode=mode)["seen"] for mode in ("raw", "scaled", "off")] == [1, 30, None]
    refused = counting.run("show", "m.fig", "mode=raw", "rate=40")
    assert refused.returncode == 1
    assert "no value '40'" in refused.stderr


def test_a_step_that_raises_names_figure_setting_and_the_authors_traceback(site):
    site.write({"content/m.py": """
        import explorable as ex

        k = ex.slider(range(5))

        def invert(k):
            return 1 / (k - 3)

        @ex.step
        def risky(k):
            return {"v": invert(k)}

        fig = ex.figure(risky)
    """})  # fmt: skip
    message = site.mistakes()
    for part in ("content/m.py:6", "m.fig", "k=3", "ZeroDivisionError", "line 10, in risky", "return 1 / (k - 3)"):
        assert part in message
    assert not site.dist.exists()


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_worker_that_dies_names_the_setting(site, method):
    site.write({"content/m.py": """
        import os
        import explorable as ex

        k = ex.slider(range(2000))

        @ex.step
        def fatal(k):
            if k == 1234:
                os.kill(os.getpid(), 9)
            return {"v": k}

        fig = ex.figure(fatal)
    """})  # fmt: skip
    message = site.mistakes(env={"EXPLORABLE_START_METHOD": method})
    assert "worker died (killed by signal 9) in the step 'fatal' at k=1234" in message


def test_a_library_with_threads_running_at_import_does_not_hang_the_workers(site):
    site.write({"content/m.py": """
        import polars as pl
        import explorable as ex

        TABLE = pl.DataFrame({"g": [1, 1, 2] * 999, "v": [1, 2, 3] * 999}).group_by("g").sum().sort("g")
        k = ex.slider([1, 2])

        @ex.step
        def total(k):
            return {"v": TABLE.lazy().filter(pl.col("g") <= k).group_by("g").sum().collect()["v"].sum()}

        fig = ex.figure(total)
    """})  # fmt: skip
    site.build(timeout=120)
    assert site.show("m.fig", k=2) == {"v": 6 * 999}


@pytest.mark.parametrize("values", ["range(10**9)", "__import__('numpy').broadcast_to(1.0, 10**9)"])
def test_too_many_settings_are_refused_before_anything_runs(counting, values):
    counting.write({"content/m.py": """
        from _tally import tally
        import explorable as ex

        huge = ex.slider(VALUES, default=10**8)
        few = ex.slider(range(3))

        @ex.step
        def small(few):
            tally("small")
            return {}

        @ex.step
        def large(huge, few):
            return {}

        first, second = ex.figure(small), ex.figure(large)
    """.replace("VALUES", values)})  # fmt: skip
    for command in ("build", "plan"):
        done = counting.run(command, timeout=60)
        assert done.returncode == 1
        assert "3,000,000,000 settings, over the limit of 1,000,000: huge (1,000,000,000) × few (3)" in done.stderr
    assert counting.tallied() == {}


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_progress_is_a_bar_on_a_terminal_and_plain_lines_elsewhere(site):
    site.write({"content/m.py": """
        import time
        import explorable as ex

        k = ex.slider(range(8))

        @ex.step
        def slow(k):
            time.sleep(0.45)
            return {"v": k}

        fig = ex.figure(slow)
    """})  # fmt: skip
    plain = site.run("build", "--no-cache", "--jobs", "1").stderr
    assert "of 8 runs, about" in plain
    assert "\x1b" not in plain
    screen, terminal = os.openpty()
    environment = os.environ | {"TERM": "xterm"}
    subprocess.run(
        [*COMMAND, "build", "-j", "8"],
        cwd=site.root,
        stderr=terminal,
        stdout=subprocess.DEVNULL,
        env=environment,
        check=True,
    )
    drawn = os.read(screen, 65536).decode()
    assert "━" in drawn
    assert "remaining" in drawn


@pytest.mark.skipif(sys.platform != "linux", reason="workers are forked only on Linux")
def test_a_site_that_uses_pandas_is_imported_once(counting):
    counting.write({"content/m.py": """
        import pandas as pd
        from _tally import tally
        import explorable as ex

        tally("import")
        ROWS = pd.DataFrame({"g": ["a", "a", "b"], "v": [1, 2, 4]})
        k = ex.slider(["a", "b"])

        @ex.step
        def total(k):
            return {"v": ROWS.groupby("g").v.sum()[k]}

        fig = ex.figure(total)
    """})  # fmt: skip
    assert counting.runs("--jobs", "2") == {"import": 1}
    assert counting.show("m.fig", k="a") == {"v": 3}


@pytest.mark.skipif(sys.platform != "linux", reason="it forks")
def test_a_worker_that_stops_leaves_alone_a_file_that_has_taken_its_markers_name():
    """Builds seed all chance, so two of them at once choose the same temporary names."""
    worker = Worker()
    anothers = Path(worker._marker.name)
    worker.fork(lambda task, starting: None, [])
    anothers.touch(exist_ok=False)
    worker.stop()
    anothers.unlink(missing_ok=False)
