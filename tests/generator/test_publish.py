import errno
import os
import signal
import subprocess
import time
from pathlib import Path

import psutil
import pytest

from explorable.build import build
from explorable.errors import SiteError
from explorable.publish import swap
from support.sites import COMMAND, snapshot, wait_until

SLOW = """
import os
import time

from _tally import tally

import explorable as ex

k = ex.slider(range(6))


@ex.step
def slow(k):
    if k >= 4 and os.path.exists(os.getcwd() + "-hold"):
        tally("waiting")
        time.sleep(600)
    tally("slow")
    time.sleep(0.15)
    return {"v": k}


fig = ex.figure(slow)
"""


def alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_build_keeps_the_site_and_its_work_and_leaves_no_process(counting, stop):
    before = snapshot(counting.write({"content/index.md": "# Before"}).build())
    counting.write({"content/m.py": SLOW, "../site-hold": ""})
    process = subprocess.Popen([*COMMAND, "build", "-j", "2"], cwd=counting.root, env=os.environ | counting.env)
    wait_until(lambda: counting.log.exists() and counting.log.read_text().count("waiting") == 2)
    time.sleep(0.5)
    family = psutil.Process(process.pid).children(recursive=True)
    assert len(family) == 3
    process.send_signal(stop)
    assert process.wait(60) != 0
    wait_until(lambda: not any(map(alive, family)))
    assert snapshot(counting.dist) == before
    counting.tallied()
    (counting.root.parent / "site-hold").unlink()
    assert counting.runs() == {"slow": 2}


def test_two_builds_at_once_give_one_good_site(counting):
    counting.write({"content/m.py": SLOW})
    commands = [[*COMMAND, "build"], [*COMMAND, "build"], [*COMMAND, "build", "--no-cache"]]
    processes = [subprocess.Popen(command, cwd=counting.root, env=os.environ | counting.env) for command in commands]
    assert [process.wait(120) for process in processes] == [0, 0, 0]
    assert counting.tallied() == {"slow": 12}
    assert counting.run("check").returncode == 0


@pytest.fixture(params=["swapped whole", "file by file"])
def pages(site, request, monkeypatch):
    if request.param == "file by file":
        monkeypatch.setattr(swap, "_swap", lambda *_: False)
    site.write({"content/index.md": "# One", "content/old/gone.md": "# Gone", "content/b.md": "# B"})
    build(site.root)
    return site


def test_leftovers_go_and_strangers_stay(pages):
    strangers = {"CNAME": b"example.org", ".git/HEAD": b"ref", "assets/mine.css": b"", "figures/notes.txt": b"x"}
    pages.write({f"dist/{name}": data for name, data in strangers.items()})
    (pages.dist / ".git/empty").mkdir()
    (pages.dist / "link").symlink_to(pages.root / "content")
    (pages.root / "content/old/gone.md").unlink()
    build(pages.root)
    assert not (pages.dist / "old").exists()
    assert snapshot(pages.dist).items() >= strangers.items()
    assert (pages.dist / ".git/empty").is_dir()
    assert (pages.dist / "link").is_symlink()


class Killed(BaseException):
    pass


@pytest.mark.parametrize("failure", [OSError(errno.ENOSPC, "No space left on device"), Killed()])
def test_a_failure_at_any_write_leaves_a_whole_site(pages, monkeypatch, failure):
    before = snapshot(pages.dist)
    pages.write({"content/index.md": "# Two", "content/new.md": "# New"})
    write_bytes, countdown = Path.write_bytes, [0]

    def failing(path, data):
        countdown[0] -= 1
        if countdown[0] < 0:
            write_bytes(path, data[:3])
            raise failure
        return write_bytes(path, data)

    monkeypatch.setattr(Path, "write_bytes", failing)
    for allowed in range(99):
        countdown[0] = allowed
        try:
            build(pages.root)
            break
        except type(failure):
            assert snapshot(pages.dist) == before
    assert allowed > 5
    assert b"Two" in snapshot(pages.dist)["index.html"]


def test_a_strangers_file_is_never_overwritten(site, tmp_path):
    site.write({"content/index.md": "# One", "../documents/index.html": "mine", "../documents/thesis.tex": "mine"})
    with pytest.raises(SiteError, match=r"did not write: index\.html"):
        build(site.root, tmp_path / "documents")
    assert snapshot(tmp_path / "documents") == {"index.html": b"mine", "thesis.tex": b"mine"}


@pytest.mark.parametrize("out", [".", "..", "content", "content/out", "data", "templates/x", "alias"])
def test_an_output_folder_that_overlaps_the_sources_is_refused(site, out):
    site.write({"content/index.md": "# One"})
    (site.root / "alias").symlink_to("content")
    with pytest.raises(SiteError, match="overlaps"):
        build(site.root, site.root / out)


def test_sources_data_and_unpublished_results_stay_out(site):
    site.write({"data/secret.csv": "PRIVATE", "content/.env": "PRIVATE", "content/rows.csv": "PRIVATE"})
    site.write({"content/index.md": "# T\n\n{value}`m.facts.cited`", "content/m.py": """
        import explorable as ex

        @ex.step
        def facts():
            return {"cited": 1, "uncited": "PRIVATE"}

        @ex.step
        def shown(facts):
            return {"length": len(facts["uncited"])}

        fig = ex.figure(shown)
    """})  # fmt: skip
    files = snapshot(site.build())
    assert [name for name, data in files.items() if b"PRIVATE" in data or "/." in f"/{name}"] == []
    assert (site.root / ".explorable/.gitignore").read_text() == "*\n"
