"""A figure's own page takes the figure from the first page that shows it, with that caption and those controls."""

import posixpath
import re
from dataclasses import replace
from urllib.parse import quote, urlsplit

import orjson
from markupsafe import Markup, escape

from explorable.pages.context import Body
from explorable.pages.sources import PageSource

_OF_ITS_OWN = ("title", "heading", "meta", "outline", "sections", "first_figure", "first_chunks")  # and not the page's
_FIGURE_TAG = re.compile(r"<(/?)figure\b")
_TAG_WITH_ADDRESS = re.compile(r'<(\w+)\s[^<>]*\b(?:href|src|poster)="[^<>]*>')
_ADDRESS = re.compile(r'(?<![\w-])(href|src|poster)="([^"]*)"')


def as_shown(id: str, bare: Body, page: PageSource, body: Body, behind_locks: bool) -> Body | None:
    """`bare` is the figure with no caption and all its controls. None if this page does not show the figure."""
    texts = [orjson.loads(data)["html"] for data in body.fragments.values()] if behind_locks else [str(body.html)]
    if not (figure := next(filter(None, (_figure_in(text, id) for text in texts)), "")):
        return None
    parts, end = [], 0
    for tag in _tags_with_addresses(figure):
        parts += [figure[end : tag.start()], _moved(tag[0], tag[1], id, page)]
        end = tag.end()
    figure = "".join(parts) + figure[end:]
    return replace(
        body,
        html=Markup(figure),
        figures={other: True for other in body.figures if other == id or f'data-figure="{escape(other)}"' in figure},
        fragments={},
        **{name: getattr(bare, name) for name in _OF_ITS_OWN},
    )


def _figure_in(html: str, id: str) -> str:
    opening = re.search(rf'<figure\s[^<>]*data-explorable="{re.escape(escape(id))}"', html)
    if not opening:
        return ""
    depth = 0
    for tag in _FIGURE_TAG.finditer(html, opening.start()):
        depth += -1 if tag[1] else 1
        if not depth:
            return f"{html[opening.start() : tag.end()]}>"
    return ""


def _tags_with_addresses(html: str) -> list[re.Match[str]]:
    """A poster has thousands of tags without one, so the search is for the attributes."""
    found = [one.start() for name in ("href", "src", "poster") for one in re.finditer(f'{name}="(?!data:)', html)]
    starts = sorted({html.rfind("<", 0, position) for position in found})
    return [tag for start in starts if (tag := _TAG_WITH_ADDRESS.match(html, start))]


def _moved(tag: str, name: str, id: str, page: PageSource) -> str:
    """With its addresses counted from embed/. A link to another part of its page now leads to that page."""
    if f'data-for="{escape(id)}"' in tag:
        return tag

    def from_embed(attribute: re.Match[str]) -> str:
        url = urlsplit(attribute[2])
        if url.scheme or url.netloc or not (url.path or name == "a"):
            return attribute[0]
        path = posixpath.join(quote(posixpath.dirname(page.path)), url.path) if url.path else quote(page.path)
        moved = url._replace(path=posixpath.relpath(f"/{path}", "/embed"))
        return f'{attribute[1]}="{moved.geturl()}"'

    return _ADDRESS.sub(from_embed, re.sub(r' data-(set|for)="[^"]*"', "", tag))
