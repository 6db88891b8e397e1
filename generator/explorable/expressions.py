"""The names in a Vega-Lite spec's expressions, as far as they must be known before Vega can be asked."""

import re
from collections.abc import Iterator
from typing import Any

EXPRESSION_KEYS = {"expr", "filter", "calculate", "test", "labelExpr", "signal", "update", "init", "levels"}
DATA_KEYS = {"datasets", "values"}
# Signals and constants that Vega or Vega-Lite define themselves.
RESERVED = {
    *("width", "height", "padding", "autosize", "background", "cursor", "unit", "parent", "event", "item", "datum"),
    *("E", "PI", "NaN", "LN2", "LN10", "LOG2E", "LOG10E", "SQRT2", "SQRT1_2", "MIN_VALUE", "MAX_VALUE"),
    *("x_step", "y_step", "child_width", "child_height", "childWidth", "childHeight", "viewWidth"),
}
_TOTAL_FUNCTIONS = {"abs", "ceil", "floor", "round", "min", "max", "pow", "sqrt", "exp", "log", "sin", "cos", "atan2"}
_TOTAL_FUNCTIONS |= {"if", "clamp", "isValid", "format", "toString", "toNumber", "year", "month", "hypot", "scale"}
_TEXT = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
_KEY = r"[{,]\s*\w+\s*:"
_NAME = re.compile(rf"{_TEXT}|{_KEY}|(?<![\w.$])([^\W\d]\w*)(?!\w|\s*\()")
_COLUMN = re.compile(rf"""\bdatum(?:\.(\w+)|\[(?:'([^'\\]*)'|"([^"\\]*)")\])|{_TEXT}""")


def nodes(spec: Any) -> Iterator[dict[str, Any]]:
    """Every object in a spec, except inline data."""
    if isinstance(spec, dict):
        yield spec
        for key, value in spec.items():
            if key not in DATA_KEYS or (key == "values" and isinstance(value, dict) and len(value) == 1):
                yield from nodes(value)
    elif isinstance(spec, list):
        for item in spec:
            yield from nodes(item)


def expressions(spec: Any) -> Iterator[tuple[dict[str, Any], str]]:
    for node in nodes(spec):
        yield from ((node, key) for key, value in node.items() if key in EXPRESSION_KEYS and isinstance(value, str))


def names_in(spec: Any) -> set[str]:
    names = {name for node, key in expressions(spec) for name in _NAME.findall(node[key])}
    return (names | {node["param"] for node in nodes(spec) if isinstance(node.get("param"), str)}) - {"", "datum"}


def columns_in(expression: str) -> set[str]:
    return {"".join(groups) for groups in _COLUMN.findall(expression)} - {""}


def without_columns(expression: str) -> str:
    return _COLUMN.sub(lambda found: "" if any(found.groups()) else found[0], expression)


def cannot_fail(expression: str) -> bool:
    """Whether it only does arithmetic on cells and signals. Reaching inside a missing value is an error."""
    rest = re.sub(_TEXT, "", without_columns(expression)).replace("datum[", "(")
    called = set(re.findall(r"(\w+)\s*\(", rest))
    return called <= _TOTAL_FUNCTIONS and not re.search(r"[\w)\]]\s*\[|\.\s*[^\W\d]", rest)


def renamed(expression: str, names: dict[str, str]) -> str:
    return _NAME.sub(lambda found: names.get(found[1], found[0]), expression)


def rename(spec: Any, names: dict[str, str]) -> None:
    for node, key in expressions(spec):
        node[key] = renamed(node[key], names)
    for node in nodes(spec):
        if isinstance(node.get("param"), str):
            node["param"] = names.get(node["param"], node["param"])
