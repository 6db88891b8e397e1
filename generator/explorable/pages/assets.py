"""The stylesheet and the script that every page shares."""

import re
from collections.abc import Iterable
from functools import cache, partial
from pathlib import Path

lazy import vl_convert

from explorable import colors
from explorable.cache.store import Memo, for_all_sites
from explorable.config import THEME, Site
from explorable.digests import digest
from explorable.errors import read_text
from explorable.frames.settings import CombinedSpec, ControlSpec
from explorable.load.libraries import library_state
from explorable.pages.readouts import COLOR_NAMES
from explorable.pages.sources import PageSource
from explorable.panels import Panel
from explorable.scripts import joined_script, squeeze

STYLE_ORDER = {"tokens": -3, "layout": -2, "prose": -1, "print": 1}  # the rest go in between, by name
# Each of the theme's colours, and a way that a chart may write it.
REPAINTED = [(name, getattr(colors, name)) for name in COLOR_NAMES]
REPAINTED += [("ink", "black"), ("ink", "#000"), ("paper", "white")]


def script(entry: str) -> bytes:
    return joined_script(THEME / "runtime" / f"{entry}.js")


def extras_for(controls: Iterable[ControlSpec], panels: Iterable[Panel], pages: Iterable[PageSource]) -> list[str]:
    """The names of the scripts and styles, in the theme's extras/ folders, that only some sites need."""
    needs = {
        "controls": any(isinstance(one, CombinedSpec) or (one.kind != "choice" and one.texts) for one in controls),
        "outputs": any(panel.kind == "output" for panel in panels),
        "notebook": any(page.notebook for page in pages),
    }
    return [name for name, needed in needs.items() if needed]


def script_sources(extras: Iterable[str]) -> tuple[bytes, bytes]:
    """An extra is in place before the runtime starts, and before it reads the address."""
    runtime = THEME / "runtime"
    early, modules = ([runtime / "extras" / f"{name}{end}.js" for name in extras] for end in ("_early", ""))
    early, modules = (list(filter(Path.exists, paths)) for paths in (early, modules))
    return joined_script(runtime / "early.js", *early), joined_script(*modules, runtime / "main.js")


def page_scripts(cache_folder: Path, minify: bool, extras: list[str]) -> tuple[bytes, bytes]:
    """The early script and the runtime. Starting the minifier is slow, unless a site's charts need it anyway."""
    memo = Memo(cache_folder / "scripts", "")
    early, runtime = (
        memo.get(digest(source), partial(_minified, source)) if minify else source for source in script_sources(extras)
    )
    memo.save()
    return early, runtime


def _minified(source: bytes) -> bytes:
    def minify() -> bytes:
        return vl_convert.javascript_bundle(source.decode()).encode()

    return for_all_sites(f"script-{digest(source, library_state('vl_convert'))}", minify)


def script_labels(labels: dict[str, str], extras: list[str]) -> dict[str, str]:
    """Those that the scripts name. The templates have placed the others."""
    return {name: text for name, text in labels.items() if name in _names_in_scripts(*extras)}


@cache
def _names_in_scripts(*extras: str) -> set[str]:
    return set(re.findall(r'(?:"|labels\.)(\w+)', b"".join(script_sources(extras)).decode()))


def stylesheet(site: Site, panels: Iterable[Panel], extras: list[str]) -> bytes:
    """Sizes are classes, made here, because a style attribute would need 'unsafe-inline'."""
    paths = sorted((THEME / "styles").glob("*.css"), key=lambda path: (STYLE_ORDER.get(path.stem, 0), path.stem))
    paths += [THEME / "styles" / "extras" / f"{name}.css" for name in extras]
    theme = [path.read_text(encoding="utf-8") for path in paths]
    sizes = set()
    for panel in panels:
        sizes.add(f".share-{panel.share}{{flex-grow:{panel.share}}}")
        sizes.update(panel.styles)
        if panel.heights:
            sizes.add(".high-{0}-{1}{{--wide:{0}px;--phone:{1}px}}".format(*panel.heights))
        else:
            sizes.add(f".least-{panel.least_width}{{--least:{panel.least_width}px}}")
    sizes |= {f'[data-room="{room}"]{{min-width:{room - 0.4}ch}}' for room in range(1, 17)}
    sizes |= {f".lines-{lines}{{--lines:{lines}}}" for lines in range(1, 31)}
    sizes |= {f".readouts tr:has(>:nth-child({count}):last-child){{--columns:{count}}}" for count in range(2, 9)}
    own = [read_text(path, site.root) for path in _own_styles(site.root / "templates")]
    return "\n".join([tightened("".join(theme)), *sorted(sizes), *_chart_colours(), *own]).encode()


def tightened(theme: str) -> str:
    """The theme's styles are formatted with one declaration to a line."""
    lines = [re.sub(r"^([\w-]+): ", r"\1:", line).replace(" {", "{") for line in squeeze(theme).splitlines()]
    return "".join(line if line[-1] in "{};,:" else f"{line} " for line in lines).replace(";}", "}")


def _own_styles(folder: Path) -> list[Path]:
    return [path for path in sorted(folder.glob("*.css")) if not path.name.startswith(".")]


def _chart_colours() -> Iterable[str]:
    """Posters and live charts both follow the dark theme, without being drawn again."""
    for name, written in REPAINTED:
        yield from (
            f'.chart:not(.own-colours) [{paint}="{written}"]{{{paint}:var(--{name})}}' for paint in ("fill", "stroke")
        )
    yield from (f".c-{name}{{--tone:var(--{name})}}" for name in COLOR_NAMES)
