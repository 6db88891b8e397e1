"""Markdown files, their front matter and their order."""

import posixpath
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

from explorable.config import Site
from explorable.errors import Mistakes, Place, SiteError, read_text, shown_path, suggest

FRONT_MATTER = ("title", "description", "kicker", "part", "picture", "template")


@dataclass
class PageSource:
    file: str  # from the site's folder
    path: str  # from dist/
    text: str

    @property
    def root(self) -> str:
        return "../" * self.path.count("/")

    def url_of(self, path: str) -> str:
        return quote(posixpath.relpath(f"/{path}", f"/{posixpath.dirname(self.path)}"))


def read_pages(site: Site, mistakes: Mistakes) -> list[PageSource]:
    pages: dict[str, PageSource] = {}
    for path in sorted(site.sources(".md"), key=_reading_order):
        name = path.relative_to(site.content).with_suffix("").as_posix()
        page = pages[name] = PageSource(shown_path(path, site.root), f"{name}.html", "")
        with mistakes.at():
            page.text = read_text(path, site.root)
    listed = [name.removeprefix("content/").removesuffix(".md") for name in site.config.pages]
    for name, written in zip(listed, site.config.pages, strict=True):
        if name not in pages:
            mistakes.add(site.place_of(written), f"there is no page content/{name}.md", suggest(name, pages))
    first = ["index"] if "index" not in listed else []
    return [pages[name] for name in dict.fromkeys([*first, *listed, *pages]) if name in pages]


def _reading_order(path: Path) -> list[Any]:
    """2-second comes before 10-tenth, and a folder opens with its index."""
    text = path.with_suffix("").as_posix().lower().removesuffix("index")
    return [int(part) if part.isdecimal() else part for part in re.split(r"(\d+)", text)]


def split_front_matter(page: PageSource) -> tuple[dict[str, Any], str]:
    """The front matter, and the text with blank lines in its place so that line numbers hold."""
    if not re.match(r"\s*---[ \t]*\n", page.text):
        return {}, page.text
    found = re.match(r"(\s*---[ \t]*\n)(.*?)^(?:---|\.\.\.)[ \t]*$", page.text, re.DOTALL | re.MULTILINE)
    if found is None:
        raise SiteError("the front matter is never closed", "End it with a line of ---.", Place(page.file, 1))
    import yaml

    offset = found[1].count("\n") + 1
    try:
        meta = yaml.load(found[2], yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader) or {}
    except yaml.YAMLError as error:
        mark = getattr(error, "context_mark", None) or getattr(error, "problem_mark", None)
        cause = f"the front matter is not valid YAML: {getattr(error, 'problem', error)}"
        raise SiteError(
            cause, "Put text that holds a colon in quotes.", Place(page.file, offset + (mark.line if mark else 0))
        ) from None
    if not isinstance(meta, dict):
        raise SiteError("the front matter must be lines of `key: value`", place=Place(page.file, offset))
    mistakes = Mistakes()
    for key, value in meta.items():
        place = Place(page.file, offset + found[2][: max(0, found[2].find(key))].count("\n"))
        hint = suggest(key, FRONT_MATTER)
        if key.lower() in FRONT_MATTER and not isinstance(value, str):
            mistakes.add(place, f"'{key}' must be text", "Put it in quotes.")
        elif key.lower() not in FRONT_MATTER and hint.startswith("Did") and key not in ("subtitle", "date"):
            mistakes.add(place, f"the front matter has no key '{key}'", hint)
    mistakes.raise_if_any()
    return {key.lower(): value for key, value in meta.items()}, "\n" * found[0].count("\n") + page.text[found.end() :]
