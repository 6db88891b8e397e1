"""Highlighted code."""

from collections.abc import Collection
from functools import cache
from typing import Any

from markupsafe import Markup, escape
lazy from pygments import highlight as colour
lazy from pygments.formatters.html import HtmlFormatter
lazy from pygments.lexers import get_lexer_by_name
lazy from pygments.util import ClassNotFound


def highlight(code: str, language: str, first_line: int | None = None, emphasised: Collection[int] = ()) -> Markup:
    """With `first_line` the lines are numbered, by the stylesheet, so that copying the code leaves the numbers out."""
    lexer = _lexer(language.lower()) if language else None
    html = escape(code) if lexer is None else Markup(colour(code, lexer, _formatter()))
    if first_line is None and not emphasised:
        return Markup('<pre class="code" tabindex="0"><code>{}</code></pre>\n').format(html)
    lines = html.removesuffix("\n").split("\n")
    width = len(str((first_line or 0) + len(lines) - 1))
    html = Markup()
    for position, line in enumerate(lines):
        number = "" if first_line is None else Markup(' data-line="{}"').format(str(first_line + position).rjust(width))
        tag = "mark" if position + 1 in emphasised else "span"
        html += Markup("<{0}{1}>{2}\n</{0}>").format(tag, number, line)
    return Markup('<pre class="code by-line" tabindex="0"><code>{}</code></pre>\n').format(html)


@cache
def _lexer(language: str) -> Any:
    try:
        return get_lexer_by_name(language, stripnl=False)
    except ClassNotFound:
        return None


@cache
def _formatter() -> Any:
    return HtmlFormatter(nowrap=True)
