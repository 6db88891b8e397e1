"""LaTeX and Markdown as Jupyter shows them: text with maths between delimiters."""

import re
from functools import cache
from html import escape
from typing import Any
from xml.etree.ElementTree import Element, fromstring

lazy from markdown_it import MarkdownIt

from explorable.frames.trees import Node
from explorable.outputs.documents import html_node
from explorable.tex.convert import to_mathml

JUPYTER_MATHS = re.compile(
    r"(?<!\\)\$\$(?P<display>.+?)\$\$|\\\[(?P<bracketed>.+?)\\\]"
    r"|(?P<environment>\\begin\{(?P<name>[^{}]+)\}.*?\\end\{(?P=name)\})"
    r"|(?<!\\)\$(?P<inline>(?:\\.|[^$\\])+)\$|\\\((?P<rounded>.+?)\\\)",
    re.DOTALL,
)
_STAND_IN = "\ue000"


def tex_of(found: re.Match[str]) -> tuple[str, bool]:
    """For a match of JUPYTER_MATHS: its TeX, and whether it is displayed."""
    inline = found["inline"] or found["rounded"]
    return inline or found["display"] or found["bracketed"] or found["environment"], not inline


def latex_node(text: str) -> Node:
    return _with_maths(text, lambda rest: f"<p>{escape(rest)}</p>")


def markdown_node(text: str) -> Node:
    return _with_maths(text, _markdown().render)


@cache
def _markdown() -> Any:
    return MarkdownIt("commonmark").enable(["table", "strikethrough"])


def _with_maths(text: str, render: Any) -> Node:
    formulas: list[Node] = []

    def set_aside(found: re.Match[str]) -> str:
        formulas.append(_formula(*tex_of(found)))
        return _STAND_IN

    root = html_node(render(JUPYTER_MATHS.sub(set_aside, text.replace(_STAND_IN, ""))))
    _put_back(root, formulas[::-1])
    return root


def _formula(tex: str, block: bool) -> Node:
    """The converter's own markup, in which the author's text is only ever text."""
    return _tree(fromstring(to_mathml(tex.strip(), block) or "<math/>"))


def _tree(element: Element) -> Node:
    inside = [element.text, *(part for child in element for part in (_tree(child), child.tail))]
    return [element.tag, dict(element.attrib), *filter(None, inside)]


def _put_back(node: Node, formulas: list[Node]) -> None:
    children: list[Node | str] = []
    for child in node[2:]:
        if isinstance(child, list):
            _put_back(child, formulas)
            children.append(child)
        else:
            children += (formulas.pop() if part == _STAND_IN else part for part in re.split(f"({_STAND_IN})", child))
    node[2:] = [child for child in children if child]
