"""Markup as a tree, read as a browser reads it: with HTML's entities, and tags that are never closed."""

from contextlib import suppress
from html.parser import HTMLParser
from xml.etree.ElementTree import Element, TreeBuilder

_EMPTY_TAGS = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"}


class _Parser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.builder = TreeBuilder()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.builder.start(tag, {name: value or "" for name, value in attrs})
        if tag in _EMPTY_TAGS:
            self.builder.end(tag)

    def handle_endtag(self, tag: str) -> None:
        with suppress(AssertionError, IndexError):  # an author's own MathML may close what it has not opened
            if tag not in _EMPTY_TAGS:
                self.builder.end(tag)

    def handle_data(self, data: str) -> None:
        self.builder.data(data)


def tree_of(markup: str) -> Element:
    """Every other element must be closed."""
    parser = _Parser()
    parser.feed(markup)
    parser.close()
    return parser.builder.close()
