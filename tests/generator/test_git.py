"""Whatever git or a slip of the hand does to dist/, a build repairs it and `check` then passes."""

import shutil
import subprocess

import pytest

from support.sites import snapshot

pytestmark = pytest.mark.slow

MODULE = """
import explorable as ex

k = ex.slider([1, 2])
A = 1


@ex.step
def s(k):
    return {"v": A * B * k}


B = 1
fig = ex.figure(s)
"""
MINE = {"CNAME": b"example.org", "notes.html": b"<p>mine", "assets/mine.json": b"{}"}


def git(site, *arguments):
    command = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org", *arguments]
    return subprocess.run(command, cwd=site.root, capture_output=True, text=True).stdout


def commit(site, old="", new=""):
    site.edit("content/m.py", old, new)
    site.build()
    git(site, "add", "--all")
    git(site, "commit", "--message", new or "start")


def conflict(site):
    git(site, "switch", "--create", "other")
    commit(site, "A = 1", "A = 2")
    git(site, "switch", "-")
    commit(site, "B = 1", "B = 3")
    assert "CONFLICT" in git(site, "merge", "other")


def restore(site):
    site.edit("content/m.py", "A = 1", "A = 2")
    site.build()
    git(site, "restore", ".")


def delete(name):
    def damage(site):
        shutil.rmtree(site.dist / name) if (site.dist / name).is_dir() else (site.dist / name).unlink()
        site.edit("content/m.py", "A = 1", "A = 2")
        site.edit("content/index.md", "# T", "# New")

    return damage


@pytest.mark.parametrize(
    "damage",
    [conflict, restore, delete("assets"), delete("figures/site.json")],
    ids=["conflict", "restore", "no assets", "no list"],
)
def test_a_build_repairs_the_folder_without_the_cache(site, tmp_path, damage):
    site.write({"content/m.py": MODULE, "content/index.md": "# T\n\n{value}`m.fig.v`"})
    site.write({".gitignore": "/dist/*\n!/dist/figures/\n"})
    git(site, "init")
    commit(site)
    damage(site)
    shutil.rmtree(site.root / ".explorable")
    site.write({f"dist/{name}": data for name, data in MINE.items()}).build()
    assert site.run("check").returncode == 0
    site.build("--out", tmp_path / "fresh")
    assert snapshot(site.dist) == snapshot(tmp_path / "fresh") | MINE


def test_without_the_list_a_file_is_the_builds_only_while_it_is_untouched(site):
    site.write({"content/index.md": "# T\n\n![](a.png)", "content/a.png": "1", "content/old.md": "# Old"}).build()
    shutil.rmtree(site.dist / "assets")
    (site.root / "content/old.md").unlink()
    site.write({"content/a.png": "2"}).build()
    assert ((site.dist / "a.png").read_text(), (site.dist / "old.html").exists()) == ("2", False)
    shutil.rmtree(site.dist / "assets")
    site.write({"dist/a.png": "mine"})
    assert "did not write: a.png" in site.mistakes()


def test_check_does_not_send_the_author_to_a_build_that_would_not_help(site):
    site.write({"content/m.py": MODULE}).build()
    report = site.write({"dist/figures/site.json.orig": "{}"}).run("check").stdout
    assert "move or delete figures/site.json.orig" in report
    assert "explorable build" not in report
