"""A short formula as one line of plain text, read from its MathML."""

import re
import unicodedata
from xml.etree.ElementTree import Element

from explorable.markup import tree_of

RAISED = str.maketrans("0123456789+-−∘", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻°")
LOWERED = str.maketrans("0123456789+-−", "₀₁₂₃₄₅₆₇₈₉₊₋₋")
ACCENTS = {
    **dict.fromkeys("^ˆ", "\u0302"),
    **dict.fromkeys("~˜", "\u0303"),
    **dict.fromkeys("¯‾―_\u0305", "\u0304"),
    "˙": "\u0307",
    "¨": "\u0308",
    "→": "\u20d7",
}
RELATIONS = set("=<>≤≥≠≈∼≡∝∈→")
APPLIED_TO = "\u2061"  # between a function and its argument
UNSEEN = ("annotation", "annotation-xml", "mphantom")
_INVISIBLE_OPERATOR = re.compile("[\u2061-\u2064\ufe00-\ufe0f]")
_STYLED_LETTER = re.compile("[\U0001d400-\U0001d7ffℎ]")  # bold and italic ones, which many voices skip
_ONE_TERM = re.compile(r"[\d.]+|\S[\u0300-\u036f⁰¹²³⁴-⁹₀-₉]*|\([^()]*\)")


def as_text(mathml: str) -> str:
    text = " ".join(_text(tree_of(mathml)).split())
    return unicodedata.normalize("NFC", text)


def _text(element: Element) -> str:
    parts = [_text(child) for child in element]
    match element.tag, [part.strip() for part in parts]:
        case tag, _ if tag in UNSEEN:
            return ""
        case "mspace", _:
            return " " if element.get("width") else ""
        case _ if element.get("class") == "overline":
            return "".join(f"{letter}\u0305" for letter in "".join(parts))
        case _, []:
            return _token(element)
        case "mfrac", [top, bottom]:
            return f"{_grouped(top)}/{_grouped(bottom)}"
        case "msqrt", _:
            return "√" + _grouped("".join(parts))
        case "mroot", [base, degree]:
            return f"{_script(degree, '^')}√{_grouped(base)}"
        case "mover", [base, mark] if mark in ACCENTS or (len(mark) == 1 and unicodedata.combining(mark)):
            return base + ACCENTS.get(mark, mark)
        case "msup" | "mover", [base, above]:
            return base + _script(above, "^")
        case "msub" | "munder", [base, below]:
            return base + _script(below, "_")
        case "msubsup" | "munderover", [base, below, above]:
            return base + _script(below, "_") + _script(above, "^")
        case "mtable" | "mtr" as tag, cells:
            return ("; " if tag == "mtable" else " ").join(cells)
    return _row(parts)


def _token(element: Element) -> str:
    text = _INVISIBLE_OPERATOR.sub("", (element.text or "").replace(APPLIED_TO, " "))
    text = _STYLED_LETTER.sub(lambda letter: unicodedata.normalize("NFKC", letter[0]), text)
    return f" {text} " if text in RELATIONS else text


def _row(parts: list[str]) -> str:
    """A name such as sin, or a subscript, is kept apart from the letter that follows it."""
    text, needs_space = "", False
    for part in filter(None, parts):
        text += f" {part}" if needs_space and part[0].isalnum() else part
        needs_space = (
            len(part) > 1 and " " not in part and part[0].isalpha() and part[-1].isalpha() and part[1].isascii()
        )
    return text


def _script(text: str, sign: str) -> str:
    small = RAISED if sign == "^" else LOWERED
    if all(ord(letter) in small for letter in text):
        return text.translate(small)
    if set(text) <= set("′″‴*∗†"):
        return text
    is_name = sign == "_" and text.isalnum()  # as in T_max
    return sign + (text if is_name else _grouped(text.replace(" ", "")))


def _grouped(text: str) -> str:
    return text if _ONE_TERM.fullmatch(text) else f"({text})"
