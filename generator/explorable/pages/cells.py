"""A notebook's code cells and their outputs. notebooks/page.py writes these directives, with JSON for their bodies."""

import json
import re
from html import unescape

from markupsafe import Markup

from explorable.errors import SiteError
from explorable.pages.code import highlight
from explorable.pages.context import Context
from explorable.pages.directives import Directive, directive
from explorable.pages.equations import displayed_maths, inline_maths
lazy from explorable.outputs.formulas import JUPYTER_MATHS, tex_of

_NOT_PROSE = r"<code\b.*?</code>|<pre\b.*?</pre>|<!--.*?-->|</?[a-zA-Z][^<>]*>"
_IS_MONEY = re.compile(r"\$\d[^\\^_=$]*[\s>]\$|\$[^$]*</[^$]*\$")  # "$5 or $", and two signs in different elements


@directive("cell")
def cell(block: Directive, context: Context) -> Markup:
    if context.page.notebook is None:
        raise SiteError("{cell} is only for what the build makes of a notebook")
    fields = json.loads(block.source)
    if block.argument == "code":
        is_first, context.body.has_code_cells = not context.body.has_code_cells, True
        code = highlight(fields["source"], "ipython")
        return context.block("code_cell", code=code, is_open=fields["is_open"], is_first=is_first)
    if block.argument == "still":
        return _still(fields["figure"], fields["name"], context)
    return (
        context.block("inactive_widget", **fields) if block.argument == "inactive" else context.block("folded_output")
    )


def _still(id: str, name: str, context: Context) -> Markup:
    context.look_up(id)
    context.body.stills.add(id)
    position = context.catalog.figures[id].outputs.index(name)
    panel = context.figures.panels[id][position].seen_from(context.page.root)
    return context.block("still_output", poster=Markup(panel.posters[0]))


def with_maths_in_html(html: str, context: Context) -> str:
    """Jupyter typesets maths inside a block of HTML too."""

    def typeset(found: re.Match[str]) -> str:
        if found["passed"] or _IS_MONEY.fullmatch(found[0]):
            return found[0]
        tex, is_displayed = tex_of(found)
        with context.reporting(tex.strip()):
            tex = unescape(tex)
            return displayed_maths(tex, (), context, "span") if is_displayed else inline_maths(tex, context)
        return found[0]

    return re.sub(f"{JUPYTER_MATHS.pattern}|(?P<passed>{_NOT_PROSE})", typeset, html, flags=re.DOTALL)
