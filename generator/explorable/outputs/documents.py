"""HTML, SVG, Markdown and printed text as trees. A stylesheet is applied to the elements, so it reaches no others."""

import re
from typing import Any
from xml.etree.ElementTree import Element, SubElement

lazy import css_inline
lazy from PIL import Image
lazy from rich.console import Console
lazy from rich.text import Text

from explorable.errors import SiteError
from explorable.frames.stages import CARD
from explorable.frames.trees import Node, elements
from explorable.markup import tree_of
from explorable.outputs.cleaning import clean, settle_ids
lazy from explorable.outputs.pixels import image_node

_SETS_COLOUR = re.compile(r"(?:^|;)(?:color|background[a-z-]*):")
_PIXELS_IN = {"": 1, "px": 1, "pt": 96 / 72, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4}
_LENGTH = re.compile(rf"(\d+\.?\d*)({'|'.join(_PIXELS_IN)})")
_VIEW_BOX = re.compile(r"[\s,]+".join([r"(-?\d+\.?\d*)"] * 2 + [r"(\d+\.?\d*)"] * 2))
SCRIPTS_HINT = "Return a Matplotlib figure, an Altair chart or an image. Plotly's fig.to_image() gives one."


class NeedsScripts(SiteError):
    def __init__(self, what: str) -> None:
        super().__init__(f"{what} needs scripts to show, and an output runs none", SCRIPTS_HINT)


def _parsed(html: str) -> Element:
    body = tree_of(css_inline.inline(html, link_tags="remove", resolve_css_variables=True)).find("body")
    return Element("body") if body is None else body


def html_node(html: str) -> Node:
    body = _parsed(html)
    if _is_filled_by_scripts(body, html):
        raise NeedsScripts("this HTML")
    _bring_in_files(body)
    root: Any = clean(body)[0]
    settle_ids(root)
    nodes = list(elements([root]))
    children = [child for child in root[2:] if not _is_space(child)]
    if [child[0] for child in children] == ["audio"] and "src" in children[0][1]:  # as IPython's Audio writes it
        return list(children[0])
    if len(children) == 1 and (drawing := _on_its_own(children[0])):
        return drawing
    is_coloured = any(tag == "svg" or _SETS_COLOUR.search(own.get("style", "")) for tag, own, *_ in nodes)
    return ["div", {"class": CARD} if is_coloured else {}, *root[2:]]


def _on_its_own(node: Node | str) -> Node | None:
    """An SVG of a known size is a picture like any plot, whatever its colours."""
    if not isinstance(node, list) or node[0] != "svg":
        return None
    own = node[1]
    sides = [_LENGTH.fullmatch(own.get(side, "")) for side in ("width", "height")]
    size = [float(side[1]) * _PIXELS_IN[side[2]] for side in sides if side]
    box = _VIEW_BOX.fullmatch(own.get("viewBox", "").strip())
    size = size if len(size) == 2 else [float(side) for side in box.groups()[2:]] if box else []
    if not size or min(size) < 1 or (box and not all(map(float, box.groups()[2:]))):
        return None
    view_box = " ".join(box.groups()) if box else f"0 0 {size[0]:g} {size[1]:g}"
    return [
        "svg",
        own | {"viewBox": view_box, "width": round(size[0]), "height": round(size[1]), "class": CARD},
        *node[2:],
    ]


def _is_space(child: Node | str) -> bool:
    return isinstance(child, str) and not child.strip()


def _is_filled_by_scripts(body: Element, html: str) -> bool:
    """A script that adds a nicety is dropped. One that the content depends on is not."""
    if any(element.tag in ("iframe", "canvas", "object", "embed") for element in body.iter()):
        return True
    if not (scripts := "".join(re.findall(r"(?is)<script\b.*?(?:</script|$)", html))):
        return False
    nodes = list(elements(clean(body)))
    shows_anything = any(node[0] in ("img", "svg", "audio") or _has_text(node) for node in nodes)
    placeholders = [node for node in nodes if node[1].get("id", "\0") in scripts]
    return not shows_anything or any(not any(map(_has_text, elements([node]))) for node in placeholders)


def _has_text(node: Node) -> bool:
    return any(isinstance(child, str) and child.strip() for child in node[2:])


def _bring_in_files(body: Element) -> None:
    """An image beside the code moves into the frame. One on another host becomes a link, which asks for nothing."""
    for element in list(body.iter()):
        source = element.find("source")
        address = element.get("src") or (source.get("src", "") if source is not None else "")
        if element.tag == "audio" and not address:
            element.tag = "span"
        if element.tag not in ("img", "audio", "video") or not address:
            continue
        if re.match(r"https?://", address):
            words = element.get("alt") or address
            element.tag, element.text, element.attrib, element[:] = "span", None, {}, []
            SubElement(element, "a", href=address).text = words
        elif element.tag == "img" and not address.startswith("data:"):
            element.set("src", _read_image(address))
        elif element.tag == "audio" and address.startswith("data:") and list(body) == [element]:
            element.text, element.attrib, element[:] = None, {"src": address}, []
        elif element.tag != "img":
            raise SiteError(f"an output cannot play this <{element.tag}>", "For sound, return ex.Audio(samples, rate).")


def _read_image(path: str) -> str:
    try:
        with Image.open(path) as image:
            return str(image_node(image)[1]["src"])
    except OSError as error:
        raise SiteError(f"the HTML shows the image '{path}', which cannot be read: {error.strerror or error}") from None


def text_node(text: str) -> Node:
    """As a terminal would show it: in its colours, and with a line written over after a carriage return."""
    lines = text.replace("\r\n", "\n").removesuffix("\n").split("\n")
    text = "\n".join(line.rstrip("\r").rpartition("\r")[2] for line in lines)
    if "\x1b" not in text:
        return ["pre", {}, text]
    parts: list[Node | str] = []
    for segment in Text.from_ansi(text).render(Console()):
        style = segment.style.get_html_style().replace(": ", ":").replace("; ", ";") if segment.style else ""
        parts.append(["span", {"style": style}, segment.text] if style else segment.text)
    is_coloured = any(_SETS_COLOUR.search(node[1]["style"]) for node in elements(parts))
    return ["pre", {"class": CARD} if is_coloured else {}, *parts]
