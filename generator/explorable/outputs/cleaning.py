"""From parsed markup to a tree that holds only what is allowed, with ids that depend on its content alone."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

import orjson

from explorable.digests import digest
from explorable.frames.trees import Attributes, Node, elements
from explorable.outputs import allowed

_SPELT_AS = {"center": ("div", "text-align:center"), "tt": ("code", ""), "strike": ("s", ""), "font": ("span", "")}
_SPELT_AS |= dict.fromkeys(("body", "main", "section", "article", "header", "footer", "aside", "nav"), ("div", ""))
_SPELT_AS |= dict.fromkeys(("figure", "figcaption"), ("div", ""))
_ADDRESSES: dict[str, str | tuple[str, ...]] = {"a": ("http://", "https://", "mailto:"), "audio": "data:audio/"}
_ADDRESSES |= dict.fromkeys(("img", "image"), "data:image/")
_HAS_TEXT = {"text", "tspan", "textPath"}


def clean(element: Element, keep_classes: bool = False) -> list[Node | str]:
    """A tag that is not allowed gives its content, or nothing."""
    name = element.tag.rpartition("}")[2]
    if name.lower() in allowed.IS_UNSEEN:
        return []
    name, style = _SPELT_AS.get(name, (name, ""))
    tag = allowed.TAGS.get(name)
    keeps_text = tag not in allowed.IS_SVG or tag in _HAS_TEXT
    children: list[Node | str] = [element.text] if keeps_text and element.text else []
    for child in element:
        children += clean(child, keep_classes)
        if keeps_text and child.tail:
            children.append(child.tail)
    if tag is None:
        return children
    attributes = dict(_attributes(tag, element, keep_classes))
    if style := _style_of(element, style):
        attributes |= allowed.read_style(style, tag in allowed.IS_SVG)
    return [[tag, attributes, *children]]


def _attributes(tag: str, element: Element, keep_classes: bool) -> Iterator[tuple[str, str]]:
    for written, value in element.items():
        name = allowed.ATTRIBUTES.get(written)
        if name in allowed.IS_PAINTING:
            if allowed.LOCAL_REFERENCE.fullmatch(value) or allowed.is_plain(value):
                yield name, value
        elif name:
            yield name, value
        elif written.endswith(("href", "src")):
            if value.startswith(_ADDRESSES.get(tag, "#")) and (tag in _ADDRESSES or tag in allowed.IS_SVG):
                yield "src" if tag in ("img", "audio") else "href", value
        elif written == "class" and keep_classes:
            yield written, value


def _style_of(element: Element, implied: str) -> str:
    """With the attributes that old HTML uses for colour."""
    get = element.get
    if get("bgcolor") or get("color"):
        implied += f";background-color:{get('bgcolor', '')};color:{get('color', '')}"
    return f"{implied};{get('style', '')}".strip(";")


def references(attributes: Attributes) -> Iterator[tuple[str, str]]:
    """Each attribute that points at an id, and that id."""
    for name, value in attributes.items():
        if name == "href" and value.startswith("#"):
            yield name, value[1:]
        elif name in allowed.IS_PAINTING and (found := allowed.LOCAL_REFERENCE.fullmatch(value)):
            yield name, found[1]


def settle_ids(root: Node) -> None:
    """Libraries take ids from counters and from chance. Those that nothing points at are dropped."""
    nodes = list(elements([root]))
    targets = {id: node for node in reversed(nodes) if (id := node[1].pop("id", None))}
    names: dict[str, str] = {}
    taken: set[str] = set()

    def rename(node: Node) -> None:
        for attribute, id in list(references(node[1])):
            if id in targets and id not in names:
                names[id] = name = _free_name(targets[id], taken)
                targets[id][1]["id"] = name
            address = f"#{names.get(id, '')}"
            node[1][attribute] = address if attribute == "href" else f"url({address})"

    for node in nodes:
        rename(node)


def _free_name(target: Node, taken: set[str]) -> str:
    content = re.sub(rb'"(url\()?#[^"]*"(?<!#[0-9a-f]{6}")', b"", orjson.dumps(target))
    name = digest(content)[:4]
    while name in taken:
        name = digest(name)[:4]
    taken.add(name)
    return name
