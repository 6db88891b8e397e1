"""The stylesheet and the script that every page shares."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from explorable import colors
from explorable.charts.compile import Panel
from explorable.config import THEME, Site
from explorable.errors import read_text
from explorable.pages.readouts import COLOR_NAMES

STYLE_ORDER = {"tokens": -3, "layout": -2, "prose": -1, "print": 1}  # the rest go in between, by name
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./(\w+)\.js";\n', re.MULTILINE)


@cache
def script(entry: str = "main") -> bytes:
    """The runtime's modules joined into one classic script, since modules do not load from file://."""
    joined: dict[str, str] = {}

    def add(name: str) -> None:
        if name not in joined:
            source = (THEME / "runtime" / f"{name}.js").read_text(encoding="utf-8")
            for needed in _IMPORT.findall(source):
                add(needed)
            joined[name] = re.sub(r"^export ", "", _IMPORT.sub("", source), flags=re.MULTILINE)

    add(entry)
    return f'(() => {{\n"use strict";\n{_squeeze("".join(joined.values()))}\n}})();\n'.encode()


def stylesheet(site: Site, panels: Iterable[Panel]) -> bytes:
    """Sizes are classes, made here, because a style attribute would need 'unsafe-inline'."""
    paths = sorted((THEME / "styles").glob("*.css"), key=lambda path: (STYLE_ORDER.get(path.stem, 0), path.stem))
    theme = [path.read_text(encoding="utf-8") for path in paths]
    sizes = set()
    for panel in panels:
        sizes.add(f".share-{panel.share}{{flex-grow:{panel.share}}}")
        if panel.heights:
            sizes.add(".high-{0}-{1}{{--wide:{0}px;--phone:{1}px}}".format(*panel.heights))
    sizes |= {f'[data-room="{room}"]{{min-width:{room - 0.4}ch}}' for room in range(1, 17)}
    sizes |= {f".lines-{lines}{{--lines:{lines}}}" for lines in range(1, 31)}
    own = [read_text(path, site.root) for path in _own_styles(site.root / "templates")]
    return "\n".join([_squeeze("".join(theme)), *sorted(sizes), *_chart_colours(), *own]).encode()


def _own_styles(folder: Path) -> list[Path]:
    return [path for path in sorted(folder.glob("*.css")) if not path.name.startswith(".")]


def _chart_colours() -> Iterable[str]:
    """Posters and live charts both follow the dark theme, without being drawn again."""
    named = [(name, getattr(colors, name)) for name in COLOR_NAMES]
    for name, written in [*named, ("ink", "black"), ("ink", "#000"), ("paper", "white")]:
        yield from (f'.chart [{paint}="{written}"]{{{paint}:var(--{name})}}' for paint in ("fill", "stroke"))
    yield from (f".c-{name}{{--tone:var(--{name})}}" for name in COLOR_NAMES)


def _squeeze(source: str) -> str:
    """Drop comments that start a line, and indentation."""
    source = re.sub(r"^[ \t]*(/\*.*?\*/|//[^\n]*)", "", source, flags=re.MULTILINE | re.DOTALL)
    return "\n".join(line.strip() for line in source.splitlines() if line.strip())
