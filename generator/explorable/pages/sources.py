"""Markdown files, their front matter and their order."""

import posixpath
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import quote

lazy import yaml

from explorable.config import Site
from explorable.errors import Mistakes, Place, SiteError, did_you_mean, read_text, shown_path, suggest
from explorable.public import refuse_private

TEXTS = ("title", "description", "kicker", "part", "picture", "template")
FRONT_MATTER = (*TEXTS, "author", "authors", "date", "doi", "math", "bibliography", "numbering")
LOOKALIKES = ("subtitle", "short_title")  # a site's own keys, and not slips for those above


@dataclass
class FromNotebook:
    folder: Path
    title: str  # from its metadata
    cells: list[tuple[int, str]] = field(default_factory=list)  # the line, from 0, at which each starts, and its name
    attachments: dict[str, str] = field(default_factory=dict)  # data URLs


@dataclass
class PageSource:
    file: str  # from the site's folder
    path: str  # from dist/
    text: str
    group: str = ""
    notebook: FromNotebook | None = None

    @property
    def folder(self) -> str:
        """From content/. Links are counted from here."""
        return posixpath.join(self.group, posixpath.dirname(self.path))

    @property
    def root(self) -> str:
        return "../" * self.path.count("/")

    def place_of(self, key: str) -> Place:
        """The line of the front matter that sets this key."""
        found = re.search(rf"^\W*?{key}\W*?:", self.text, re.MULTILINE | re.IGNORECASE)
        return Place(self.file, self.text.count("\n", 0, found.end()) + 1 if found else 1)

    def url_of(self, path: str) -> str:
        return quote(posixpath.relpath(f"/{path}", f"/{posixpath.dirname(self.path)}"))


def read_pages(site: Site, mistakes: Mistakes, notebooks: Iterable[PageSource] = ()) -> list[PageSource]:
    pages: dict[str, PageSource] = {}
    for path in sorted(site.sources(".md"), key=lambda path: _reading_order(site.content / site.ungrouped(path))):
        name = site.ungrouped(path).with_suffix("").as_posix()
        group = site.groups.holding(path.relative_to(site.content).as_posix())
        page = pages[name] = PageSource(shown_path(path, site.root), f"{name}.html", "", group)
        with mistakes.at(Place(page.file, 1)):
            refuse_private(site.content, path, page.file)
            page.text = read_text(path, site.root)
    for page in notebooks:
        if (other := pages.setdefault(page.path.removesuffix(".html"), page)) is not page:
            mistakes.add(Place(page.file), f"this and {other.file} would both be {page.path}", "Rename one of them.")
    listed = [re.sub(r"^(\./)?content/|\.(md|ipynb)$", "", name.replace("\\", "/")) for name in site.config.pages]
    listed = [name if name in pages else site.groups.without(name) for name in listed]
    for name, written in zip(listed, site.config.pages, strict=True):
        if name not in pages and not written.lower().endswith(".ipynb"):  # a missing notebook has been reported
            hint = f"For the notebook, write {name}.ipynb." if (site.content / f"{name}.ipynb").exists() else ""
            mistakes.add(site.place_of(written), f"there is no page content/{name}.md", hint or suggest(name, pages))
    first = ["index"] if "index" not in listed else []
    return [pages[name] for name in dict.fromkeys([*first, *listed, *pages]) if name in pages]


def _reading_order(path: Path) -> list[Any]:
    """2-second comes before 10-tenth, and a folder opens with its index."""
    text = re.sub("(?<=/)index$", "", path.with_suffix("").as_posix().lower())
    return [int(part) if part.isdecimal() else part for part in re.split(r"(\d+)", text)]


def split_front_matter(page: PageSource, mistakes: Mistakes) -> tuple[dict[str, Any], str]:
    """The front matter, and the text with blank lines in its place so that line numbers hold."""
    if re.match(r"\s*\+\+\+[ \t]*\n", page.text):
        mistakes.add(Place(page.file, 1), "front matter is YAML, not TOML", "Write key: value between lines of ---.")
    if not re.match(r"\s*---[ \t]*\n", page.text):
        return {}, page.text
    found = re.match(r"(\s*)---[ \t]*(\n.*?)^(?:---|\.\.\.)[ \t]*$", page.text, re.DOTALL | re.MULTILINE)
    if found is None:
        mistakes.add(Place(page.file, 1), "the front matter is never closed", "End it with a line of ---.")
        return {}, page.text
    meta: dict[str, Any] = {}
    with mistakes.at():
        for place, key, value in _entries("\n" * found[1].count("\n") + found[2], page.file):
            with mistakes.at(place):
                _set_key(meta, key, value)
    return meta, "\n" * found[0].count("\n") + page.text[found.end() :]


def _entries(text: str, file: str) -> list[tuple[Place, str, Any]]:
    """Every value stays text, so that `title: No` and `kicker: 1.10` read as written."""
    try:
        loader = yaml.BaseLoader(text)
        root = loader.get_single_node()
        if root is None:
            return []
        if not isinstance(root, yaml.MappingNode):
            place = Place(file, root.start_mark.line + 1)
            raise SiteError("the front matter must be lines of `key: value`", "Put a space after the colon.", place)
        return [
            (Place(file, key.start_mark.line + 1), str(key.value), loader.construct_document(value))
            for key, value in root.value
        ]
    except yaml.YAMLError as error:
        mark = getattr(error, "context_mark", None) or getattr(error, "problem_mark", None)
        cause = f"the front matter is not valid YAML: {getattr(error, 'problem', error)}"
        hint = "Put text that holds a colon, or starts with a sign, in quotes."
        raise SiteError(cause, hint, Place(file, mark.line + 1 if mark else 1)) from None


def _set_key(meta: dict[str, Any], written: str, value: Any) -> None:
    key = written.lower()
    if key in meta:
        raise SiteError(f"'{written}' is given twice in the front matter")
    if key in TEXTS and not isinstance(value, str):
        raise SiteError(f"'{written}' must be text", "Put it in quotes.")
    if key not in (*FRONT_MATTER, *LOOKALIKES) and (hint := did_you_mean(key, TEXTS)):
        raise SiteError(f"the front matter has no key '{written}'", hint)
    meta[key] = value
