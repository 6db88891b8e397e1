"""One page's Markdown to HTML."""

import re
from collections.abc import Callable, Sequence
from html import unescape
from urllib.parse import unquote

from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markupsafe import Markup, escape

from explorable.errors import SiteError, suggest
from explorable.pages import lessons, roles  # noqa: F401  (lessons registers its directives)
from explorable.pages.code import highlight
from explorable.pages.context import Body, Context
from explorable.pages.directives import DIRECTIVES, Directive
from explorable.pages.links import resolve_url, setting_attributes
from explorable.pages.maths import render_maths
from explorable.pages.sources import split_front_matter
from explorable.pages.syntax import markdown

Rule = Callable[[Sequence[Token], int, Context], str]


def convert(context: Context) -> Body:
    body, text = context.body, ""
    with context.reporting():
        body.meta, text = split_front_matter(context.page)
    tokens = markdown().parse(text)
    if tokens and tokens[0].tag == "h1":  # the template sets the title
        body.heading = context.render(tokens[:3])
        tokens = tokens[3:]
    html = render_tokens(tokens, context)
    for place, id in context.references:
        if id in body.numbers:
            html = html.replace(f"<!--number {id}-->", str(body.numbers[id]))
        elif id in context.catalog.figures:
            context.mistakes.add(place, f"the figure '{id}' is not on this page")
    body.html = html
    body.title = body.meta.get("title") or body.heading.striptags() or context.page.path.rpartition("/")[2][:-5]
    if picture := body.meta.get("picture"):
        context.line = 0
        with context.reporting("picture"):
            body.uses_python = True
            if not context.catalog.is_broken(picture) and not (
                body.figures.get(picture) and context.figures.panels[picture]
            ):
                raise SiteError(
                    f"the picture '{picture}' must be a chart on this page, outside any lock",
                    suggest(picture, body.numbers),
                )
    return body


def render_tokens(tokens: Sequence[Token], context: Context) -> str:
    renderer, options = markdown().renderer, markdown().options
    assert isinstance(renderer, RendererHTML)
    html = []
    for position, token in enumerate(tokens):
        if token.map:
            context.line = token.map[0]
        if token.type == "text":
            html.append(_text(token.content, context))
        elif rule := RULES.get(token.type):
            with context.reporting("" if token.block else token.content or unquote(str(token.attrs.get("href", "")))):
                html.append(rule(tokens, position, context))
        elif token.type in renderer.rules:
            html.append(renderer.rules[token.type](tokens, position, options, {}))
        else:
            html.append(renderer.renderToken(tokens, position, options, {}))
    return "".join(html)


def _text(text: str, context: Context) -> str:
    if "](set:" in text:
        context.mistakes.add(
            context.place("](set:"),
            "this set: link is not read as a link",
            "Write a space as %20, or put <…> around the target.",
        )
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _tag(token: Token) -> str:
    return f"<{token.tag}{RendererHTML.renderAttrs(token)}>"


def _inline(tokens: Sequence[Token], position: int, context: Context) -> str:
    html = render_tokens(tokens[position].children or [], context)
    if not context.locks and not (position and tokens[position - 1].type == "heading_open"):
        context.body.sections[-1][2] += unescape(re.sub(r"<[^>]*>", "", html)).replace("\n", " ") + " "
    return html


def _heading(tokens: Sequence[Token], position: int, context: Context) -> str:
    token, words = tokens[position], tokens[position + 1].children or []
    text = "".join(word.content for word in words if word.type in ("text", "code_inline", "math_inline")).strip()
    anchor = context.anchor(re.sub(r"\s", "-", re.sub(r"[^\w\s-]", "", text.lower())) or "section")
    if not context.locks and token.tag != "h1":
        context.body.outline.append((int(token.tag[1]), anchor, text))
        context.body.sections.append([anchor, text, ""])
    return f'<{token.tag} id="{escape(anchor)}">'


def _link(tokens: Sequence[Token], position: int, context: Context) -> str:
    token = tokens[position]
    url = str(token.attrs["href"])
    token.attrs |= (
        setting_attributes(url[4:], context) if url.startswith("set:") else {"href": resolve_url(url, context)}
    )
    return _tag(token)


def _image(tokens: Sequence[Token], position: int, context: Context) -> str:
    token = tokens[position]
    with context.reporting(unquote(str(token.attrs["src"]))):
        token.attrs["src"] = resolve_url(str(token.attrs["src"]), context, embedded=True)
    token.attrs["alt"] = "".join(word.content for word in token.children or ())
    return _tag(token)


def _raw_html(tokens: Sequence[Token], position: int, context: Context) -> str:
    def checked(found: re.Match[str]) -> str:
        if found[1] is None:
            return found[0]
        if found[2] == "id":
            context.body.anchors.add(found[3])
            return found[0]
        return f'{found[1]}{found[2]}="{escape(resolve_url(unescape(found[3]), context, found[1].startswith("<img")))}"'

    return re.sub(
        r'<!--.*?-->|(<\w[^<>]*?\s)(href|src|id)="([^"]*)"', checked, tokens[position].content, flags=re.DOTALL
    )


def _maths(tokens: Sequence[Token], position: int, context: Context) -> str:
    token = tokens[position]
    html = render_maths(token.content, token.type != "math_inline", lambda inner: roles.value(inner, context, "mn"))
    tag = {"math_block": "div", "math_inline_double": "span"}.get(token.type)
    return f'<{tag} class="maths" tabindex="0">{html}</{tag}>\n' if tag else html


def _code(tokens: Sequence[Token], position: int, context: Context) -> str:
    return highlight(tokens[position].content, tokens[position].info.strip().partition(" ")[0])


def _role(tokens: Sequence[Token], position: int, context: Context) -> str:
    token = tokens[position]
    if token.info.lower() not in roles.ROLES:
        raise SiteError(f"there is no role {{{token.info}}}", suggest(token.info, roles.ROLES))
    return roles.ROLES[token.info.lower()](token.content, context)


def _directive(tokens: Sequence[Token], position: int, context: Context) -> Markup:
    token = tokens[position]
    name, options = token.meta["name"], token.meta["options"]
    if not token.meta["closed"]:
        context.mistakes.add(
            context.place(),
            f"the directive {{{name}}} is never closed",
            "End it with a line of as many colons as opened it.",
        )
    if name not in DIRECTIVES:
        raise SiteError(f"there is no directive {{{name}}}", suggest(name, DIRECTIVES))
    handler, known = DIRECTIVES[name]
    for option in options.keys() - set(known):
        context.mistakes.add(
            context.place(f":{option}:"), f"{{{name}}} has no option :{option}:", suggest(option, known)
        )
    return (
        handler(Directive(name, token.meta["argument"], options, token.children or [], token.content), context) + "\n"
    )


def _stray_fence(tokens: Sequence[Token], position: int, context: Context) -> str:
    raise SiteError("this line of colons neither opens nor closes a directive", "A directive opens with :::{name}.")


def _cell(tokens: Sequence[Token], position: int, context: Context) -> str:
    alignment = str(tokens[position].attrs.pop("style", "")).partition(":")[
        2
    ]  # a style attribute would need 'unsafe-inline'
    return f'<{tokens[position].tag} class="{alignment}">' if alignment else _tag(tokens[position])


RULES: dict[str, Rule] = {
    "inline": _inline,
    "heading_open": _heading,
    "link_open": _link,
    "image": _image,
    "html_block": _raw_html,
    "html_inline": _raw_html,
    "math_inline": _maths,
    "math_inline_double": _maths,
    "math_block": _maths,
    "fence": _code,
    "code_block": _code,
    "role": _role,
    "directive": _directive,
    "stray_fence": _stray_fence,
    "th_open": _cell,
    "td_open": _cell,
    "table_open": lambda *_: '<div class="table" tabindex="0"><table>\n',
    "table_close": lambda *_: "</table></div>\n",
}
