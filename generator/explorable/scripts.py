"""Joins JavaScript modules into one classic script, since modules do not load from file://."""

import re
from functools import cache
from pathlib import Path

_IMPORT = re.compile(r'^import \{[^}]*\} from "([\w./]+)";\n', re.MULTILINE)


@cache
def joined_script(entry: Path) -> bytes:
    joined: dict[Path, str] = {}

    def add(path: Path) -> None:
        if path not in joined:
            source = path.read_text(encoding="utf-8")
            for needed in _IMPORT.findall(source):
                add((path.parent / needed).resolve())
            joined[path] = re.sub(r"^export ", "", _IMPORT.sub("", source), flags=re.MULTILINE)

    add(entry)
    return f'(() => {{\n"use strict";\n{squeeze("".join(joined.values()))}\n}})();\n'.encode()


def squeeze(source: str) -> str:
    """Drop comments that start a line, and indentation."""
    source = re.sub(r"^[ \t]*(/\*.*?\*/|//[^\n]*)", "", source, flags=re.MULTILINE | re.DOTALL)
    return "\n".join(line.strip() for line in source.splitlines() if line.strip())
