"""Imports the author's modules: always from source, and with their mistakes put in the author's terms."""

import ast
import importlib
import importlib.util
import linecache
import os
import sys
import traceback
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, LazyImportType, ModuleType
from typing import Any, TypeGuard

from explorable.digests import digest
from explorable.errors import Mistake, Mistakes, Place, SiteError, shown_path, suggest
from explorable.groups import Groups
from explorable.load.history import history
from explorable.load.libraries import PACKAGE, is_library
from explorable.load.module_names import module_name
from explorable.model import scope


@dataclass(eq=False)
class Source:
    path: str
    digest: str
    tree: ast.Module

    @cached_property
    def meaning(self) -> str:
        """A digest that comments and layout do not change."""
        return digest(ast.dump(self.tree))

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return list(ast.walk(self.tree))

    @property
    def lazy_modules(self) -> list[str]:
        imports = [node for node in self.nodes if isinstance(node, ast.Import) and node.is_lazy]
        return [alias.name for node in imports for alias in node.names]


import_listeners: list[Callable[[ModuleType], None]] = []  # each is handed a module as soon as it has run
local_sources: dict[str, Source] = {}  # by module name: everything imported that is not a library
source_listeners: list[Callable[[str], None]] = []  # each is told a file's path before it is read
_looked_up: set[str] = set()  # the names that imports have asked for, found or not
_resolved: set[Source] = set()  # those whose lazy imports have been made
_grouped: dict[Path, str] = {}  # in a site with groups, the one name that each module may be imported by


class _SourceOnlyLoader(SourceFileLoader):
    """Bytecode is matched by size and whole seconds, so a quick edit would load the old code."""

    def get_code(self, fullname: str) -> CodeType:
        if (name := _grouped.get(Path(self.path), fullname)) != fullname:  # its figures would be made twice
            raise SiteError(f"the module '{name}' is imported as '{fullname}'", "Leave the group's name out.")
        for listener in source_listeners:
            listener(self.path)
        data = self.get_data(self.path)
        source = local_sources[fullname] = Source(self.path, digest(data), ast.parse(data, self.path))
        return compile(source.tree, self.path, "exec", dont_inherit=True, optimize=0)

    def exec_module(self, module: ModuleType) -> None:
        history.reach(f"start of {self.name}")
        try:
            super().exec_module(module)
        finally:
            history.reach(f"end of {self.name}")
        for listener in import_listeners:
            listener(module)


class _LocalFinder:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        _looked_up.add(name)
        for finder in sys.meta_path:  # an editable install has a finder of its own
            if finder is not _LocalFinder and (spec := finder.find_spec(name, path, target)):
                if type(spec.loader) is SourceFileLoader and spec.origin:
                    if is_library(spec.origin):
                        history.excuse(spec.loader)
                    else:
                        spec.loader = _SourceOnlyLoader(name, spec.origin)
                return spec
        return None


def load_from_source() -> None:
    """From now on, the author's own modules are compiled afresh and noted in `local_sources`."""
    sys.meta_path[:0] = [_LocalFinder]


def import_site(
    files: list[Path], groups: Groups, mistakes: Mistakes, only: list[str] | None = None
) -> tuple[list[scope.Definition], set[str]]:
    """Returns what the modules define, and the names of those that failed. The site is the working directory."""
    content = Path.cwd() / "content"
    roots = [str(root) for root in groups.roots(content)]
    names = {module_name(file, content, groups): file for file in files}
    broken = {name for name, file in names.items() if not _importable(name, file, roots, mistakes)}
    _grouped.update({file: name for name, file in names.items()} if groups.names else {})
    hidden = {name.partition(".")[0] for name in broken}
    load_from_source()
    sys.path += roots
    recorded: list[scope.Definition] = []
    scope.recorded = recorded
    for name in names if only is None else only:
        if name.partition(".")[0] in hidden:
            broken.add(name)
            continue
        history.seed(name)
        try:
            importlib.import_module(name)
            resolve_lazy_imports()
        except (Exception, SystemExit) as error:
            mistakes.extend(explain(error, Place(shown_path(names.get(name, content)))))
            broken.add(name)
        history.note_draws()
    scope.recorded = None
    history.order = list(local_sources)
    return [
        found for found in recorded if getattr(sys.modules.get(found.module), "__dict__", None) is found.home
    ], broken


def resolve_lazy_imports() -> None:
    """What a step uses has to be known before it runs. An import that fails is left to fail where it is used."""
    while pending := [name for name, source in local_sources.items() if source not in _resolved]:
        for name in pending:
            _resolved.add(source := local_sources[name])
            variables = getattr(sys.modules.get(name), "__dict__", {})
            for variable in [key for key, value in variables.items() if type(value) is LazyImportType]:
                with suppress(Exception):
                    getattr(sys.modules[name], variable)
            for dotted in source.lazy_modules:  # the variable of `import a.b` stands for a alone
                with suppress(Exception):
                    importlib.import_module(dotted)


def _importable(name: str, file: Path, roots: list[str], mistakes: Mistakes) -> bool:
    top = name.partition(".")[0]
    others = [entry for entry in sys.path if os.path.abspath(entry) not in roots]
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


def is_local_module(value: Any) -> TypeGuard[ModuleType]:
    """The author's own, which includes a folder without an __init__.py."""
    if not isinstance(value, ModuleType):
        return False
    return value.__name__ in local_sources or any(name.startswith(f"{value.__name__}.") for name in local_sources)


def import_if_local(name: str, level: int, members: Sequence[str] | None, home: dict[str, Any]) -> ModuleType | None:
    """What an import inside a function gives, if it is the author's own. Libraries are left for the run to import."""
    with suppress(Exception):
        spec = None if level else importlib.util.find_spec(name.partition(".")[0])
        places = [spec.origin or "", *(spec.submodule_search_locations or ())] if spec else []
        if level or any(os.path.isabs(place) and not is_library(place) for place in places):
            module = importlib.__import__(name, home, None, members or (), level)
            resolve_lazy_imports()
            return module
    return None


def _nodes(sources: Iterable[Source] = ()) -> list[ast.AST]:
    return [node for source in sources or local_sources.values() for node in source.nodes]


def imported_modules(sources: Sequence[Source] = ()) -> set[str]:
    """The library modules that the author's code imports anywhere, as well as `a.b` for `from a import b`."""
    nodes = _nodes(sources)
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    absolute = [node for node in nodes if isinstance(node, ast.ImportFrom) and not node.level]
    names += [f"{node.module}.{alias.name}" for node in absolute for alias in node.names]
    local = {name.partition(".")[0] for name in local_sources}
    return {name for name in names if name.partition(".")[0] not in local}


def imported_packages() -> set[str]:
    return {name.partition(".")[0] for name in imported_modules()}


def attributes_used() -> set[str]:
    attributes = {node.attr for node in _nodes() if isinstance(node, ast.Attribute)}
    return attributes | {node.name for node in _nodes() if isinstance(node, ast.alias)}


def texts_used() -> set[str]:
    return {node.value for node in _nodes() if isinstance(node, ast.Constant) and isinstance(node.value, str)}


def libraries_looked_up() -> list[str]:
    """The packages that this process has imported, or has tried to."""
    return _packages(len(sys.modules), len(_looked_up))


@lru_cache(maxsize=1)
def _packages(*counts: int) -> list[str]:
    def stands_alone(name: str) -> bool:
        parent = name.rpartition(".")[0]
        return not parent or (is_namespace(sys.modules.get(parent)) and stands_alone(parent))

    def is_namespace(module: Any) -> bool:
        return "__path__" in (variables := getattr(module, "__dict__", {})) and not variables.get("__file__")

    ours = {*sys.stdlib_module_names, "explorable", "__main__", *(name.partition(".")[0] for name in local_sources)}
    return [name for name in {*sys.modules, *_looked_up} if name.partition(".")[0] not in ours and stands_alone(name)]
