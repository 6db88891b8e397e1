"""Imports the author's modules: always from source, and with their mistakes put in the author's terms."""

import ast
import importlib
import linecache
import os
import sys
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType

from explorable.digests import digest
from explorable.errors import Mistake, Mistakes, Place, SiteError, shown_path, suggest
from explorable.load.libraries import PACKAGE, is_library
from explorable.model import scope
from explorable.sweep.seeds import seed_from


@dataclass
class Source:
    path: str
    digest: str
    tree: ast.Module


local_sources: dict[str, Source] = {}  # by module name: everything imported that is not a library
source_listeners: list[Callable[[Source], None]] = []


class _SourceOnlyLoader(SourceFileLoader):
    """Bytecode is matched by size and whole seconds, so a quick edit would load the old code."""

    def get_code(self, fullname: str) -> CodeType:
        data = self.get_data(self.path)
        source = local_sources[fullname] = Source(self.path, digest(data), ast.parse(data, self.path))
        for listener in source_listeners:
            listener(source)
        return compile(source.tree, self.path, "exec", dont_inherit=True, optimize=0)


class _LocalFinder:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        for finder in sys.meta_path[1:]:  # an editable install has a finder of its own
            if spec := finder.find_spec(name, path, target):
                if type(spec.loader) is SourceFileLoader and spec.origin and not is_library(spec.origin):
                    spec.loader = _SourceOnlyLoader(name, spec.origin)
                return spec
        return None


def import_site(files: list[Path], mistakes: Mistakes) -> tuple[list[scope.Definition], set[str]]:
    """Returns what the modules define, and the names of those that failed. The site is the working directory."""
    content = Path.cwd() / "content"
    names = {".".join(file.relative_to(content).with_suffix("").parts): file for file in files}
    broken = {name for name, file in names.items() if not _importable(name, file, content, mistakes)}
    hidden = {name.partition(".")[0] for name in broken}
    sys.meta_path[:0] = [_LocalFinder]
    sys.path.append(str(content))
    recorded: list[scope.Definition] = []
    scope.recorded = recorded
    for name, file in names.items():
        if name.partition(".")[0] in hidden:
            broken.add(name)
            continue
        seed_from(name)
        try:
            importlib.import_module(name)
        except (Exception, SystemExit) as error:
            mistakes.extend(explain(error, Place(shown_path(file))))
            broken.add(name)
    scope.recorded = None
    return [
        found for found in recorded if getattr(sys.modules.get(found.module), "__dict__", None) is found.home
    ], broken


def _importable(name: str, file: Path, content: Path, mistakes: Mistakes) -> bool:
    top = name.partition(".")[0]
    others = [entry for entry in sys.path if os.path.abspath(entry) != str(content)]
    library = PathFinder.find_spec(top, others)
    if top in sys.stdlib_module_names or top == "explorable" or (library and library.origin):
        cause = f"the name '{top}' would shadow the library '{top}'"
        mistakes.add(Place(shown_path(file), 1), cause, f"Rename it, for instance to '{top}_figures'.")
    elif "." in file.stem:
        mistakes.add(Place(shown_path(file), 1), "a module's name cannot hold a dot", "Use an underscore.")
    else:
        return True
    return False


def explain(error: BaseException, fallback: Place, prefix: str = "") -> list[Mistake]:
    """An exception from the author's code, with the author's frames and none of the generator's."""
    report = traceback.TracebackException.from_exception(error)
    own = [frame for frame in report.stack if frame.filename[0] != "<" and not is_library(frame.filename)]
    place = Place(shown_path(own[-1].filename), own[-1].lineno or 0) if own else fallback
    if isinstance(error, SiteError):
        return [
            one if one.place.file else replace(one, place=place, cause=prefix + one.cause) for one in error.mistakes
        ]
    if isinstance(error, SyntaxError) and error.filename:
        place = Place(shown_path(error.filename), error.lineno or 0)
        return [Mistake(place, f"{prefix}{type(error).__name__}: {error.msg}", detail=(error.text or "").strip())]
    _drop_generator_frames(report, set())
    message = str(error).strip().partition("\n")[0]
    if isinstance(error, AssertionError) and not message:
        message = linecache.getline(place.file, place.line).strip()
    hint = ""
    if isinstance(error, AttributeError) and isinstance(error.obj, ModuleType) and error.obj.__name__ == "explorable":
        hint = suggest(error.name or "", dir(error.obj))
    detail = "".join(report.format()).replace(os.path.join(os.getcwd(), ""), "")
    return [Mistake(place, f"{prefix}{type(error).__name__}: {message}", hint, detail)]


def _drop_generator_frames(report: traceback.TracebackException | None, seen: set[int]) -> None:
    if report is not None and id(report) not in seen:
        seen.add(id(report))
        frames = [frame for frame in report.stack if not frame.filename.startswith((str(PACKAGE), "<frozen"))]
        while frames and is_library(frames[0].filename):
            del frames[0]
        report.stack = traceback.StackSummary.from_list(frames)
        _drop_generator_frames(report.__cause__, seen)
        _drop_generator_frames(report.__context__, seen)


def imported_packages() -> set[str]:
    nodes = [node for source in local_sources.values() for node in ast.walk(source.tree)]
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += [node.module for node in nodes if isinstance(node, ast.ImportFrom) and node.module and not node.level]
    return {name.partition(".")[0] for name in names} - local_sources.keys()
