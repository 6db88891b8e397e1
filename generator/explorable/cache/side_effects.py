"""Finds top-level statements that act on a library, and so on steps that never name them."""

import ast
import sys
from collections.abc import Iterator
from types import FunctionType, ModuleType
from typing import Any

from explorable.cache.bytecode import nested_code
from explorable.cache.fingerprint import Reach
from explorable.digests import digest
from explorable.load.modules import local_sources


def library_settings() -> str:
    """Statements such as `np.seterr(...)` or `lib.option = 3`, which change a library for every step."""
    found = []
    for name, source in sorted(local_sources.items()):
        variables = getattr(sys.modules.get(name), "__dict__", {})
        for statement in _top_level(source.tree.body):
            if any(_changes_library(target, variables) for target in _targets(statement)):
                used = [variables.get(node.id) for node in ast.walk(statement) if isinstance(node, ast.Name)]
                found += [ast.dump(statement), Reach().digest(used)]
    return digest(*found)


def _top_level(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    for statement in body:
        if not isinstance(statement, ast.FunctionDef | ast.ClassDef):
            yield statement
            for block in ("body", "orelse", "finalbody"):
                yield from _top_level(getattr(statement, block, []))


def _targets(statement: ast.stmt) -> list[ast.expr]:
    if isinstance(statement, ast.Expr):
        return [statement.value]
    targets = getattr(statement, "targets", None) or (
        [statement.target] if isinstance(statement, ast.AugAssign) else []
    )
    return [target for target in targets if not isinstance(target, ast.Name)]


def _changes_library(target: ast.expr, variables: dict[str, Any]) -> bool:
    while isinstance(target, ast.Call | ast.Attribute | ast.Subscript):
        target = target.func if isinstance(target, ast.Call) else target.value
    if not isinstance(target, ast.Name) or (root := variables.get(target.id)) is None:
        return False
    if isinstance(root, FunctionType) and root.__module__ in local_sources:  # setup() may do the same; add_figure() not
        return not {"figure", "claim"} & {name for code in nested_code(root.__code__) for name in code.co_names}
    module = root.__name__ if isinstance(root, ModuleType) else getattr(root, "__module__", None) or "builtins"
    return module not in local_sources and module.partition(".")[0] not in ("altair", "explorable", "builtins")
