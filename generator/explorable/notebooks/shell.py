"""IPython, made to behave as Jupyter's kernel does, with its errors put in the author's terms."""

import os
import re
import sys
import tempfile
import traceback
from dataclasses import replace
from types import SimpleNamespace
from typing import Any

from IPython.core.compilerop import CachingCompiler
from IPython.core.displayhook import DisplayHook
from IPython.core.interactiveshell import InteractiveShell
from traitlets import Type
lazy from IPython.display import display

from explorable.errors import Mistake, Place, SiteError
from explorable.frames.trees import Node
from explorable.load.libraries import library_folders
from explorable.load.modules import explain
from explorable.notebooks.document import Cell
from explorable.outputs.shell import Shell

FAILURE = "failure-line"  # the class of an error that is shown as an output
_INSTALLS = re.compile(r"\s*(?:\S*python\S* -m |uv )?(?:pip3?|conda|mamba|micromamba) install\b")


class _Compiler(CachingCompiler):
    cell_name = ""

    def get_code_name(self, raw_code: str, transformed_code: str, number: int) -> str:
        return self.cell_name


class _LastValue(DisplayHook):
    """Displays the value of a cell's last line."""

    def compute_format_data(self, result: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        if not (callable(result) and hasattr(result, "widget")):  # `interact` returns the function that it was given
            display(result)  # type: ignore[no-untyped-call]
        return {}, {}

    def write_output_prompt(self) -> None:
        pass

    def finish_displayhook(self) -> None:
        self._is_active = False


class NotebookShell(Shell):
    compiler_class = Type(_Compiler)
    displayhook_class = Type(_LastValue)
    kernel = SimpleNamespace()  # by which pandas and others tell a notebook from a terminal
    init_sys_modules = InteractiveShell.init_sys_modules

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)  # type: ignore[no-untyped-call]
        self.skipped: list[str] = []  # commands
        self.ran_a_command = False
        self._blank_lines: dict[str, int] = {}  # at the start of each cell, which IPython does not count
        for name in ("pip", "conda", "mamba", "micromamba", "uv"):
            self.register_magic_function(lambda line, name=name: self.system(f"{name} {line}"), "line", name)

    def run(self, cell: Cell) -> BaseException | None:
        self.compile.cell_name = cell.name  # type: ignore[attr-defined]
        self._blank_lines[cell.name] = cell.source[: -len(cell.source.lstrip()) or None].count("\n")
        result = self.run_cell(cell.source, store_history=True)  # type: ignore[no-untyped-call]
        error: BaseException | None = result.error_before_exec or result.error_in_exec
        return error

    def system(self, command: str) -> None:
        if _INSTALLS.match(self.var_expand(command, depth=1)):  # type: ignore[no-untyped-call]
            self.skipped.append(command.strip())
        else:
            self.ran_a_command = True
            self.system_piped(self.var_expand(command, depth=1))  # type: ignore[no-untyped-call]

    def enable_matplotlib(self, gui: str | None = None) -> tuple[None, str]:
        """Whichever backend is asked for, figures appear in the page."""
        import matplotlib.pyplot  # noqa: F401

        return None, "inline"

    def showtraceback(self, *_: object, **__: object) -> None:
        """The caller of `run` reports it."""

    showsyntaxerror = showindentationerror = show_usage_error = showtraceback

    def mistakes(self, error: BaseException, cell: Cell, prefix: str = "") -> list[Mistake]:
        """At the last line of a cell that led to it, even if it was raised in a module."""
        frames = traceback.extract_tb(error.__traceback__)
        lines = [Place(one.filename, one.lineno or 0) for one in frames if one.filename in self._blank_lines]
        found = explain(error, Place(cell.name), prefix)
        places = [one.place if one.place.file in self._blank_lines or not lines else lines[-1] for one in found]
        return [replace(one, place=self.as_written(place)) for one, place in zip(found, places, strict=True)]

    def as_written(self, place: Place) -> Place:
        return Place(place.file, place.line and place.line + self._blank_lines.get(place.file, 0))


def failure_node(error: BaseException) -> Node:
    """Its one line, without the paths of this machine."""
    message = error.mistakes[0].cause if isinstance(error, SiteError) else str(error).strip().partition("\n")[0]
    folders = {os.getcwd(), os.path.expanduser("~"), tempfile.gettempdir(), sys.prefix, *library_folders()}
    for folder in sorted((folder.rstrip(os.sep) for folder in folders), key=len, reverse=True):
        if folder:
            message = message.replace(folder + os.sep, "").replace(folder, ".")
    line = re.sub(r" at 0x[0-9a-f]+", "", f"{type(error).__name__}: {message}").removesuffix(": ")
    return ["pre", {"class": FAILURE}, line]
