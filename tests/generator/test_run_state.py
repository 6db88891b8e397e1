"""Each run starts from the same state, whichever worker ran what before it."""

import json

import numpy as np
import pytest
from matplotlib.figure import Figure

from explorable.cache.pickling import contents_of
from support.sites import snapshot

pytestmark = pytest.mark.slow

TOP = """
import decimal, functools, itertools, os, random
import numpy as np
import pandas as pd
import explorable as ex

k = ex.slider(range(1, 7))
ROWS = pd.DataFrame({"a": [1, 2]})
ARRAY = np.ones(2)
HOLDER = {"array": ARRAY}
LARGE = np.zeros(10**6)
SEEDED = {"deep": [np.random.default_rng(0)]}
UNSEEDED, UNSEEDED_TOO = np.random.default_rng(), random.Random()
draw = np.random.RandomState(1).rand
count = 0
normal, DRAWS = np.random.normal, {"rng": np.random.mtrand._rand, "seen": []}

class Tally:
    total = 0
    seen = []

def counter():
    calls = 0
    def tick(history=[]):
        nonlocal calls
        calls += 1
        history.append(1)
        return calls + len(history)
    return tick

tick = counter()

@functools.cache
def loaded():
    return {"n": 1, "rng": np.random.default_rng(0)}

@functools.cache
def noise():
    return np.random.rand()
"""
FIRST_DRAW = np.random.default_rng(0).random()
# The body of a step, and what it gives at k if it is the first thing to run. None is any number.
HABITS = {
    "frame": ("ROWS['a'] *= k; v = ROWS.a.sum()", lambda k: 3 * k),
    "alias": ("ARRAY[0] += k; v = HOLDER['array'][0]", lambda k: 1 + k),
    "late": ("ARRAY[1] += k > 3; v = ARRAY[1]", lambda k: 1 + (k > 3)),
    "dropped": ("ROWS.drop(columns='a', inplace=True); v = ROWS.shape[1]", lambda k: 0),
    "large": ("LARGE[k] = 1; v = LARGE.sum()", lambda k: 1),
    "rebound": ("global count; count += k; v = count", lambda k: k),
    "on_a_class": ("Tally.total += k; Tally.seen.append(k); v = Tally.total + len(Tally.seen)", lambda k: k + 1),
    "closure": ("v = tick()", lambda k: 2),
    "seeded": ("v = SEEDED['deep'][0].random()", lambda k: FIRST_DRAW),
    "bound": ("v = draw()", lambda k: np.random.RandomState(1).rand()),
    "memo": ("loaded()['n'] += k; v = loaded()['n'] + loaded()['rng'].random()", lambda k: 1 + k + FIRST_DRAW),
    "process": (
        "v = int(os.getenv('N', 0)) + decimal.getcontext().prec; os.environ['N'] = '1'; decimal.getcontext().prec = 3",
        lambda k: 28,
    ),
    "unseeded": ("v = UNSEEDED.random() + UNSEEDED_TOO.random() + np.random.default_rng().random()", None),
    "global_by_name": ("v = normal()", None),
    "global_copied": ("DRAWS['seen'].append(k); v = DRAWS['rng'].rand() + np.random.rand()", None),
    "memo_of_noise": ("v = noise() + np.random.rand()", None),
}


def test_the_result_is_that_of_a_first_run_for_any_number_of_workers(site, tmp_path):
    steps = [
        f"@ex.step\ndef {name}(k):\n    {body}\n    return {{'{name}': v}}\n" for name, (body, _) in HABITS.items()
    ]
    site.write({"content/m.py": TOP + "\n".join(steps) + f"fig = ex.figure({', '.join(HABITS)})"})
    done = site.run("build", "--jobs", "1")
    assert "m.ROWS" in done.stderr
    assert "m.normal" not in done.stderr
    for name, (_, expected) in HABITS.items():
        frames = json.loads(next(site.dist.glob(f"figures/m.fig/{name}-*.json")).read_text())
        values = [float(one["float"]) if isinstance(one := frame[name], dict) else one for frame in frames]
        assert values == pytest.approx([expected(k) if expected else values[0] for k in range(1, 7)]), name
    other = tmp_path / "other"
    site.build("--jobs", "2", "--no-cache", "--out", other, env={"EXPLORABLE_START_METHOD": "spawn"})
    assert snapshot(other) == snapshot(site.dist)


@pytest.mark.parametrize("source", ["(n for n in range(9))", "open(__file__)"])
def test_what_cannot_be_put_back_fails_the_build_by_name(site, source):
    site.write({"content/m.py": f"""
        import explorable as ex

        k = ex.slider(range(3))
        SOURCE = {source}

        @ex.step
        def s(k):
            return {{"v": next(SOURCE)}}

        fig = ex.figure(s)
    """})  # fmt: skip
    assert "content/m.py:6: the step 's' failed at k=0: it changes m.SOURCE" in site.mistakes("--jobs", "1")


def test_a_memo_that_nothing_changes_is_worked_out_once(counting):
    counting.write({"content/m.py": """
        import functools
        import pandas as pd
        import explorable as ex

        k = ex.slider(range(5))
        ROWS = pd.DataFrame({"g": list("aab"), "v": [1, 2, 3]})

        @functools.cache
        def table():
            with open("../tally.txt", "a") as log:
                log.write("table\\n")
            return ROWS.assign(w=ROWS.v * 2)

        @ex.step
        def first(k):
            return {"a": table().groupby("g").w.sum()["a"] + ROWS.loc[0, "v"]}

        @ex.step
        def second(k):
            return {"b": table().w.max() * k}

        fig = ex.figure(first, second)
    """})  # fmt: skip
    assert "Steps change" not in counting.run("build", "--jobs", "1").stderr
    assert counting.tallied() == {"table": 1}


def test_a_plot_counts_as_changed_only_when_it_has():
    figure = Figure()
    axes = figure.subplots()
    digests = [contents_of(figure).digest, contents_of(figure).digest]
    axes.set_title("Changed")
    assert digests[0] == digests[1] != contents_of(figure).digest
