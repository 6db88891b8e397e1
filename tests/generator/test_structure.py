import ast
import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest

from explorable.scripts import joined_script
from support.sites import REPOSITORY


def test_two_declarations_of_one_name_cannot_be_joined(tmp_path):
    (tmp_path / "a.js").write_text("export function draw() {}\nasync function size() {}\n")
    (tmp_path / "b.js").write_text('import { draw } from "./a.js";\nfunction size() {}\n')
    with pytest.raises(ValueError, match=r"a\.js and b\.js both declare 'size'"):
        joined_script(tmp_path / "b.js")


def test_every_package_that_is_imported_is_declared():
    project = tomllib.loads((REPOSITORY / "pyproject.toml").read_text())["project"]
    requirements = [
        *project["dependencies"],
        *(one for extra in project["optional-dependencies"].values() for one in extra),
    ]
    declared = {re.match(r"[\w-]+", requirement)[0] for requirement in requirements}
    imported = set()
    for path in (REPOSITORY / "generator").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                imported |= {(getattr(node, "module", None) or alias.name).partition(".")[0] for alias in node.names}
    distributions = packages_distributions()
    packages = imported - {"explorable", *sys.stdlib_module_names}
    packages.remove("matplotlib")  # the author's own, and imported only for a figure that it drew
    assert {distributions[name][0].lower().replace("_", "-") for name in packages} - declared == set()


def test_a_build_loads_no_large_library_until_it_needs_one():
    """A lazy name in a dataclass's annotations is enough to undo that."""
    code = "import sys, explorable.build, explorable.cli, explorable.commands.plan; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"numpy", "altair", "IPython", "rich", "vl_convert", "pybtex"}.isdisjoint(loaded)
