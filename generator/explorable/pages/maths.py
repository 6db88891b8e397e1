"""TeX to MathML at build time, with room for live numbers."""

import re
from collections.abc import Callable
from functools import lru_cache
from xml.etree.ElementTree import Element, tostring

from markupsafe import Markup

from explorable.errors import SiteError, did_you_mean

_LIVE = re.compile(r"\\value\{([^{}]*)\}")
_ENVIRONMENT = re.compile(r"\\(begin|end)\{([^{}]*)\}")
# Environments that latex2mathml would run together on one line, and those that it lays out as they should be.
_ALIKE = {"aligned": "align*", "align": "align*", "gathered": "matrix", "gather": "matrix", "gather*": "matrix"}
_STAND_IN = 918273640000  # a number, so that it is spaced as one


def render_maths(tex: str, block: bool, live: Callable[[str], Markup]) -> Markup:
    r"""`live` turns the inside of each `\value{…}` into an <mn> element."""
    references: list[str] = []

    def stand_in(found: re.Match[str]) -> str:
        references.append(found[1].replace("\\%", "%").replace("\\_", "_"))
        return f"{{{_STAND_IN + len(references) - 1}}}"

    mathml = _convert(_LIVE.sub(stand_in, tex.strip()), block)
    for number, reference in enumerate(references):
        if f"<mn>{_STAND_IN + number}</mn>" not in mathml:
            raise SiteError(rf"\value{{{reference}}} cannot stand inside \text")
        mathml = mathml.replace(f"<mn>{_STAND_IN + number}</mn>", live(reference))
    return Markup(mathml)


@lru_cache(maxsize=4096)
def _convert(tex: str, block: bool) -> str:
    from html import unescape

    from latex2mathml.converter import convert_to_element

    bare = re.sub(r"\\.", "", tex)
    if bare.count("{") != bare.count("}"):
        raise SiteError(f"the braces do not match in the maths ${tex}$")
    readable = _ENVIRONMENT.sub(_known_environment, tex)
    if block and "\\\\" in tex and not _ENVIRONMENT.search(tex) and "\\substack" not in tex:
        lines = "align*" if "&" in bare else "matrix"  # browsers break no lines in maths, but do stack rows
        readable = rf"\begin{{{lines}}}{tex}\end{{{lines}}}"
    try:
        root: Element = convert_to_element(readable, display="block" if block else "inline")
    except Exception as error:
        cause = re.sub(r"(?<!^)([A-Z])", r" \1", type(error).__name__.removesuffix("Error")).lower()
        raise SiteError(f"cannot read the maths ${tex}$: {cause}") from None
    root.attrib.pop("xmlns", None)
    for element in root.iter():
        text = element.text = element.text and unescape(element.text)
        if element.tag == "mi" and text and re.fullmatch(r"\\[a-zA-Z]+", text):
            raise SiteError(f"the maths ${tex}$ uses the unknown command {text}", did_you_mean(text, _commands()))
        if element.tag == "mo" and text in ("(", ")", "[", "]", "|") and "fence" not in element.attrib:
            element.attrib.setdefault("stretchy", "false")
        if element.tag == "mover" and len(element) == 2 and element[1].tag == "mo":
            element.set("accent", "true")
        for unsafe in ("href", "style"):
            element.attrib.pop(unsafe, None)
    return tostring(root, encoding="unicode", short_empty_elements=False)


def _known_environment(found: re.Match[str]) -> str:
    from latex2mathml.commands import MATRICES

    known = [*_ALIKE, "equation", "equation*", *(name.removeprefix("\\") for name in MATRICES)]
    if found[2] not in known:
        raise SiteError(f"the maths uses the unknown environment '{found[2]}'", did_you_mean(found[2], known))
    return rf"\{found[1]}{{{_ALIKE.get(found[2], found[2])}}}"


def _commands() -> list[str]:
    from latex2mathml import commands, symbols_parser

    names = [*(symbols_parser.SYMBOLS or ()), *vars(commands).values()]
    return sorted(name for name in names if isinstance(name, str) and name.startswith("\\"))
