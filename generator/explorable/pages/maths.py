"""Maths outside a page's prose, as in a readout or a label, where there are no numbers or references."""

from collections.abc import Callable

from markupsafe import Markup

from explorable.tex.macros import Macros
lazy from explorable.tex.convert import to_mathml
lazy from explorable.tex.draft import Hooks


def render_maths(tex: str, block: bool, live: Callable[[str], Markup], macros: Macros | None = None) -> Markup:
    r"""`live` turns the inside of each `\value{…}` into an <mn> element."""
    return Markup(to_mathml(tex, block, dict(macros or {}), Hooks(value=live)))
