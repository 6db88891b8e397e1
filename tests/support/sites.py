"""Sites on disk, driven through the command as an author would."""

import json
import os
import subprocess
import sys
import textwrap
import time
from pathlib import Path

REPOSITORY = Path(__file__).parents[2]
SHARED = REPOSITORY.parent / "shared"
COMMAND = [sys.executable, "-P", "-m", "explorable"]


def run(*arguments, cwd, env=None, timeout=240):
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(
        command, cwd=cwd, env=os.environ | (env or {}), capture_output=True, text=True, timeout=timeout
    )


def snapshot(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def wait_until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


class Site:
    def __init__(self, root):
        self.root, self.dist = root, root / "dist"
        (root / "content").mkdir(parents=True, exist_ok=True)

    def write(self, files):
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).lstrip("\n").encode())
        return self

    def edit(self, name, old, new):
        path = self.root / name
        text = path.read_text(encoding="utf-8")
        assert old in text
        path.write_text(text.replace(old, new), encoding="utf-8")

    def run(self, *arguments, **options):
        return run(*arguments, cwd=self.root, **options)

    def build(self, *arguments, **options):
        done = self.run("build", *arguments, **options)
        assert done.returncode == 0, done.stderr
        return self.dist

    def mistakes(self, *arguments, **options):
        """What a build that must fail prints."""
        done = self.run("build", *arguments, **options)
        assert done.returncode == 1, done.stdout + done.stderr
        assert f"explorable{os.sep}" not in done.stderr.replace(str(self.root), ""), done.stderr
        return done.stderr

    def show(self, figure, **setting):
        done = self.run("show", figure, *(f"{name}={value}" for name, value in setting.items()))
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)
