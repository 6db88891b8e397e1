"""The package works away from the checkout."""

import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from support.sites import REPOSITORY

pytestmark = pytest.mark.slow


def call(*command, cwd):
    subprocess.run(command, cwd=cwd, check=True, capture_output=True)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_new_and_build_work_from_an_installed_copy(tmp_path, source):
    clone = tmp_path / "clone"
    shutil.copytree(REPOSITORY / "generator", clone / "generator", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(REPOSITORY / name, clone)
    pip = [sys.executable, "-m", "pip"]
    wanted = f"git+{clone.as_uri()}"
    if source == "git":
        call("git", "init", cwd=clone)
        call("git", "add", ".", cwd=clone)
        call("git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid", "commit", "-m", "All", cwd=clone)
    call(*pip, "wheel", "--no-deps", "--no-build-isolation", wanted if source == "git" else clone, cwd=tmp_path)

    # Dependencies are borrowed, to save downloading them. A plain path does not bring the editable install along.
    venv.create(tmp_path / "env")
    python = tmp_path / "env/bin/python"
    call(*pip, "--python", python, "install", "--no-deps", *tmp_path.glob("*.whl"), cwd=tmp_path)
    (packages,) = (tmp_path / "env").glob("lib/*/site-packages")
    Path(packages, "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    shutil.rmtree(clone)

    call(python, "-c", f"import explorable; assert explorable.__file__.startswith({str(packages)!r})", cwd=tmp_path)
    call(tmp_path / "env/bin/explorable", "new", "site", cwd=tmp_path)
    call(tmp_path / "env/bin/explorable", "build", "-C", "site", cwd=tmp_path)
    assert 'data-explorable="growth.interest"' in (tmp_path / "site/dist/index.html").read_text()
    assert (tmp_path / "site/.github/workflows/pages.yml").is_file()
