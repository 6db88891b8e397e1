"""math-core's style attributes, which a Content-Security-Policy forbids, as classes and attributes of MathML."""

import re
from html import unescape
from xml.etree.ElementTree import Element

from explorable.errors import SiteError
from explorable.tex.lengths import ems

CLASSES = {
    "text-align:left": "left",
    "text-align:right": "right",
    "text-align:center": "",
    "justify-items:start": "",
    "justify-items:end": "",
    "padding-left:0": "shut-left",
    "padding-right:0": "shut-right",
    "padding-left:1em": "condition",
    "padding-left:0.1em": "thin",
    "padding-right:0.1em": "",
    "padding-top:0": "flat",
    "padding-bottom:0": "",
    "padding-top:0.1667em": "lowered",
    "font-variant-caps:small-caps": "small-caps",
    **{
        f"border-{side}:0.05em {line} currentcolor": f"{name}-{side}"
        for side in ("left", "right", "top")
        for line, name in (("solid", "rule"), ("dashed", "dashes"))
    },
}
ROWS = ("math", "mrow", "mtd", "msqrt", "mpadded", "mphantom", "menclose")  # set their children side by side
LOOSE = "loose"  # holds elements that belong in its parent
ATTRIBUTES = {"color": "mathcolor", "font-size": "mathsize"}


def add_class(element: Element, name: str) -> None:
    element.set("class", f"{element.get('class', '')} {name}".strip())


def restyle(element: Element) -> None:
    for declaration in filter(str.strip, element.attrib.pop("style", "").split(";")):
        name, value = (part.strip() for part in declaration.split(":"))
        if name in ATTRIBUTES:
            element.set(ATTRIBUTES[name], value)
        elif element.tag == "mspace":
            if name == "margin-left":
                _step_back(element, -ems(value))
        elif element.tag == "mpadded" and name in ("padding-left", "padding-right"):
            if value != "0":
                element.insert(0 if name == "padding-left" else len(element), Element("mspace", width=value))
        elif f"{name}:{value}" not in CLASSES:
            raise SiteError(f"it needs the style '{name}: {value}', which the theme lacks")
        elif known := CLASSES[f"{name}:{value}"]:
            add_class(element, known)


def _step_back(space: Element, length: float) -> None:
    """MathML has no negative space. maths-more.css has a margin for each power of two, in eighteenths of an em."""
    steps = min(round(length * 18), 511)
    space.tag, space.attrib = LOOSE, {}
    space.extend([Element("mspace", {"class": f"back-{2**bit}"}) for bit in range(9) if steps >> bit & 1])


def unwrap(parent: Element) -> None:
    """Take out the rows that hold one element and say nothing, which marking leaves behind."""
    children: list[Element] = []
    for child in parent:
        unwrap(child)
        if child.tag == LOOSE and parent.tag not in ROWS:
            child.tag = "mrow"
        is_empty_shell = child.tag == "mrow" and not child.attrib and len(child) == 1 and child[0].tag != "mo"
        children += child if is_empty_shell or child.tag == LOOSE else [child]
    parent[:] = children


def as_xml(mathml: str) -> str:
    """XML knows only five of HTML's names for characters."""
    return re.sub(r"&(?!lt;|gt;|amp;|quot;|apos;)\w+;", lambda name: unescape(name[0]), mathml)
