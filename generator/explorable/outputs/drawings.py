"""Matplotlib's SVG as a small tree, in which whatever stays the same between frames is an equal subtree."""

import math
import re
from typing import Any
from xml.etree import ElementTree

import numpy as np

from explorable.frames.stages import CARD
from explorable.frames.trees import Attributes, Node, elements
from explorable.outputs.cleaning import clean, settle_ids
from explorable.outputs.overhang import view_box
from explorable.outputs.paths import number, short_path
from explorable.outputs.pixels import image_address, opened
from explorable.outputs.shading import DARKEST_DATA, FAINT_IMAGE, Role, shade

PIXELS_A_POINT = 100 / 72  # as Matplotlib and Jupyter show a figure
SMALLEST_CRISP = 2  # points. Smaller pixels are blended, as Matplotlib blends them
_PATH = '<path d="'
_LABEL = re.compile(r"<!-- (.*?) -->\s*<g", re.DOTALL)
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")
_GUIDES = ("matplotlib.axis", "axis3d", "pane3d", "grid3d", "guide")
_FIELDS = ("QuadMesh", "QuadContourSet", "TriContourSet", "PolyQuadMesh")


def drawing_node(svg: str) -> Node:
    root: Any = clean(_parsed(svg))[0]
    width, height = map(float, root[1]["viewBox"].split()[2:])
    shapes = _take_definitions(root)
    box = view_box(root, shapes, width, height)
    root.append(["defs", {}, *shapes.values()])
    for node in elements([root]):
        _shorten(node)
    follows_theme = shade(root, _role_of)
    root[2:] = [_flattened(child) for child in root[2:]]
    settle_ids(root)
    shown = [round(float(side) * PIXELS_A_POINT) for side in box.split()[2:]]
    root[1] = {"viewBox": box, "width": shown[0], "height": shown[1], "stroke-linejoin": "round"}
    root[1] |= {} if follows_theme else {"class": CARD}
    return list(root)


def _parsed(svg: str) -> ElementTree.Element:
    """Paths are most of the text and hold no markup, so they go round the parser. In a label, < is escaped."""
    opening, *rests = svg.split(_PATH)
    parts = [rest.partition('"') for rest in rests]
    svg = opening + "".join(f'{_PATH}{number}"{after}' for number, (_, _, after) in enumerate(parts))
    # Letters are drawn as shapes, and only a comment says what they spell.
    svg = _LABEL.sub(lambda found: '<g data-text="{}"'.format(found[1].replace('"', "&quot;")), svg)
    root = ElementTree.fromstring(_UNPRINTABLE.sub("", svg))
    for element in root.iterfind(".//*[@d]"):
        if (number := element.attrib["d"]).isdigit():
            element.set("d", parts[int(number)][0])
    return root


def _take_definitions(root: Node) -> dict[str, Node]:
    """Matplotlib puts each where it is first used, which would make equal labels differ."""
    shapes: dict[str, Node] = {}
    for node in list(elements([root])):
        for definitions in (child for child in node[2:] if child[0] == "defs"):
            shapes |= {shape[1]["id"]: shape for shape in definitions[2:]}
        node[2:] = [child for child in node[2:] if child[0] != "defs"]
    for shape in shapes.values():
        shape[1].pop("stroke", None)  # each use of a marker repeats it, and the theme may change that
    return shapes


def _role_of(attributes: Attributes, inherited: Role) -> Role:
    id = attributes.get("id", "")
    if id.startswith(_GUIDES):
        return "guide"
    if id in ("paper", "note"):
        return "paper" if id == "paper" else "note"
    if id.startswith(_FIELDS):
        return "field"
    return "note" if "data-text" in attributes and inherited != "guide" else inherited


def _shorten(node: Node) -> None:
    tag, attributes = node[:2]
    if tag == "image":
        _pack_image(attributes)
        return
    if "d" in attributes:
        attributes["d"] = short_path(attributes["d"])
    for name in ("x", "y", "width", "height") if tag != "svg" else ():
        if name in attributes:
            attributes[name] = number(attributes[name], 1 if tag == "use" else 2)
    if "transform" in attributes:
        attributes["transform"] = _short_transform(attributes["transform"])


def _short_transform(transform: str) -> str:
    return re.sub(r"(?<=translate\()[^)]*", lambda found: " ".join(map(number, found[0].split())), transform)


def _pack_image(attributes: Attributes) -> None:
    image = opened(attributes["href"]).convert("RGBA")
    attributes["href"] = image_address(image)
    attributes["preserveAspectRatio"] = "none"
    attributes[FAINT_IMAGE] = _has_dark_specks(np.asarray(image)[::3, ::3])
    if attributes.pop("style", None) and (
        found := re.match(r"matrix\((\S+) (\S+) (\S+) (\S+)", attributes["transform"])
    ):
        a, b, c, d = map(float, found.groups())
        if max(math.hypot(a, b), math.hypot(c, d)) >= SMALLEST_CRISP:
            attributes["image-rendering"] = "pixelated"


def _has_dark_specks(pixels: np.ndarray) -> bool:
    """Whether paper shows through it, between marks that would be lost on dark paper."""
    drawn = pixels[pixels[..., 3] > 0]
    if (pixels[..., 3] == 255).mean() > 0.9 or not len(drawn):
        return False
    luminance = (drawn[:, :3] / 255) ** 2.2 @ [0.2126, 0.7152, 0.0722]
    return bool((luminance < DARKEST_DATA).mean() > 0.02)


def _flattened(node: Node) -> Node:
    """Without the groups that only have a name, and with one clip for a run of shapes that each had it."""
    if node[0] != "g":
        return node
    node[1].pop("id", None)
    children: list[Node] = []
    for child in map(_flattened, node[2:]):
        if child[0] == "g" and len(child) == 2:
            continue
        if child[0] == "g" and child[1].keys() == {"clip-path"} and children and children[-1][:2] == child[:2]:
            children[-1] += child[2:]
        else:
            children.append(child)
    return children[0] if len(children) == 1 and not node[1] else [*node[:2], *children]
