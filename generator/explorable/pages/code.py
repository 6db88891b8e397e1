"""Highlighted code."""

from functools import cache
from typing import Any

from markupsafe import Markup, escape


def highlight(code: str, language: str) -> Markup:
    lexer = _lexer(language.lower()) if language else None
    if lexer is None:
        html = escape(code)
    else:
        from pygments import highlight as colour

        html = Markup(colour(code, lexer, _formatter()))
    return Markup('<pre class="code" tabindex="0"><code>{}</code></pre>\n').format(html)


@cache
def _lexer(language: str) -> Any:
    from pygments.lexers import get_lexer_by_name
    from pygments.util import ClassNotFound

    try:
        return get_lexer_by_name(language)
    except ClassNotFound:
        return None


@cache
def _formatter() -> Any:
    from pygments.formatters.html import HtmlFormatter

    return HtmlFormatter(nowrap=True)
