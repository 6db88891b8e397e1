"""One frame of a figure as an SVG, PNG or PDF file. Panels of any kind come here as SVG, and are put together."""

import math
import re
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import urlsplit
from xml.etree.ElementTree import Element, SubElement, fromstring, tostring

lazy import vl_convert

from explorable import colors
from explorable.charts.files import LINK_SCHEMES
from explorable.charts.sizes import GAP
from explorable.charts.theme import FONT
from explorable.commands.picture_readouts import readout_pictures
from explorable.errors import SiteError
from explorable.frames.settings import describe
from explorable.frames.values import Values
from explorable.pages.assets import REPAINTED
from explorable.pages.figures import Figures
from explorable.panels import SVG, XLINK, Panel, Picture, in_columns, legal_in_xml

PICTURE_MARK = b"Exported by explorable"  # tells an earlier export, which may be replaced, from anyone else's file
MARGIN = 8  # a symbol on the edge of a plot reaches past its panel
READOUT_GAP, ROW_GAP = 14, 6
STACKED_UP_TO = 560  # as in styles/figures.css
PNG_SCALE = 3
POINTS = 72 / 96  # in a pixel

Paints = dict[str, str]  # a colour as a picture has it → as the site's pages show it


@dataclass
class Row:
    pictures: list[Picture]
    gap: int
    centred: bool  # on one line; otherwise their tops are level

    @property
    def width(self) -> float:
        return sum(picture.width for picture in self.pictures) + self.gap * (len(self.pictures) - 1)

    @property
    def height(self) -> float:
        return max(picture.height for picture in self.pictures)


def figure_svg(figures: Figures, values: Values, width: int, with_readouts: bool, stylesheet: str) -> str:
    """`values` are at the wanted setting, and `width` is what the page would give the figure."""
    paints = _site_paints(stylesheet)
    rows = _panel_rows(figures, values, width, paints)
    readouts = readout_pictures(values, figures.macros) if with_readouts else []
    rows += _wrapped([_repainted(picture, paints) for picture in readouts], max([width, *(row.width for row in rows)]))
    if not rows:
        raise SiteError(f"the figure '{values.figure.id}' has nothing to draw")
    title = values.fill(values.figure.alt) or values.figure.id
    return _composed(rows, title, f"{values.figure.id} at {describe(values.figure.controls, values.setting)}")


def _panel_rows(figures: Figures, values: Values, width: int, paints: Paints) -> list[Row]:
    """As in a page: side by side, or one below the other where the figure is narrow."""
    row = in_columns(figures.panels[values.figure.id])
    room, shares = width - GAP * (len(row) - 1), sum(column[0].share for column in row)
    stacked = width <= STACKED_UP_TO

    def drawn(panel: Panel) -> Picture:
        height = panel.heights[stacked] if panel.heights else None
        picture = figures.picture(panel, values, width if stacked else round(room * panel.share / shares), height)
        return picture if panel.own_colours else _repainted(picture, paints)

    pictures = [_one_above_another(list(map(drawn, column))) for column in row]
    lines = [[picture] for picture in pictures] if stacked else [pictures]
    return [Row(line, GAP, centred=False) for line in lines if line]


def _one_above_another(pictures: list[Picture]) -> Picture:
    if len(pictures) == 1:
        return pictures[0]
    width, top = max(picture.width for picture in pictures), 0.0
    root = Element("svg", {"xmlns": SVG, "xmlns:xlink": XLINK})
    for picture in pictures:
        root.append(_placed(picture, (width - picture.width) // 2, top, prefix=f"c{len(root)}"))
        top += picture.height + ROW_GAP
    return Picture(tostring(root, encoding="unicode"), width, top - ROW_GAP)


def _wrapped(readouts: list[Picture], width: float) -> list[Row]:
    rows: list[Row] = []
    for picture in readouts:
        if rows and rows[-1].width + READOUT_GAP + picture.width <= width:
            rows[-1].pictures.append(picture)
        else:
            rows.append(Row([picture], READOUT_GAP, centred=True))
    return rows


def _site_paints(stylesheet: str) -> Paints:
    """A site may give the theme's colours other values, and the last that it gives wins."""
    light = dict(re.findall(r"--(\w+):\s*light-dark\(\s*(#\w+|[a-z]+|(?:rgb|hsl)a?\([^()]*\))\s*,", stylesheet))
    return {written: light[name] for name, written in REPAINTED}


def _repainted(picture: Picture, paints: Paints) -> Picture:
    def repaint(found: re.Match[str]) -> str:
        return f' {found[1]}="{paints.get(found[2], found[2])}"'

    svg = re.sub(r' (fill|stroke)="([^"]*)"(?=[^<>]*>)', repaint, picture.svg)
    return Picture(svg, picture.width, picture.height)


def _composed(rows: list[Row], title: str, description: str) -> str:
    width = math.ceil(max(row.width for row in rows)) + 2 * MARGIN
    height = math.ceil(sum(row.height for row in rows)) + ROW_GAP * (len(rows) - 1) + 2 * MARGIN
    size = {"width": str(width), "height": str(height)}
    root = Element("svg", {"xmlns": SVG, "xmlns:xlink": XLINK, **size, "viewBox": f"0 0 {width} {height}"})
    root.attrib |= {"role": "img", "font-family": FONT}
    for tag, text in {"title": title, "desc": description, "metadata": PICTURE_MARK.decode()}.items():
        SubElement(root, tag).text = legal_in_xml(text)
    SubElement(root, "rect", size, fill=colors.paper)  # or dark text would be lost on a dark slide
    top: float = MARGIN
    for row in rows:
        left = (width - row.width) // 2
        for picture in row.pictures:
            lowered = (row.height - picture.height) // 2 if row.centred else 0
            root.append(_placed(picture, left, top + lowered, prefix=f"p{len(root)}"))
            left += picture.width + row.gap
        top += row.height + ROW_GAP
    return tostring(root, encoding="unicode") + "\n"


def _placed(picture: Picture, left: float, top: float, prefix: str) -> Element:
    """With ids of its own, and without links that would lead nowhere away from the site."""
    root = fromstring(picture.svg)
    named = [element.attrib["id"] for element in root.iter() if "id" in element.attrib]
    ids = {name: f"{prefix}-{number}" for number, name in enumerate(named)}
    for element in root.iter():
        element.tag = element.tag.removeprefix(f"{{{SVG}}}")
        address = element.attrib.pop(f"{{{XLINK}}}href", None) or element.attrib.pop("href", "")
        for name, value in element.attrib.items():
            element.set(name, re.sub(r"(?<=url\(#)[^)]+", lambda found: ids.get(found[0], found[0]), value))
        if "id" in element.attrib:
            element.set("id", ids[element.attrib["id"]])
        if address and (element.tag != "a" or urlsplit(address).scheme in LINK_SCHEMES):
            # Older editors know only this spelling.
            element.set("xlink:href", f"#{ids.get(address[1:], '')}" if address[0] == "#" else address)
    box = {"x": left, "y": top, "width": picture.width, "height": picture.height}
    root.attrib |= {name: f"{length:g}" for name, length in box.items()} | {"overflow": "visible"}
    return root


def _png(svg: str) -> bytes:
    # It draws one pixel for each point, and notes the density, so that a slide shows it at the SVG's size.
    png = vl_convert.svg_to_png(svg, scale=POINTS, ppi=96 * PNG_SCALE)
    note = b"tEXtComment\0" + PICTURE_MARK
    chunk = (len(note) - 4).to_bytes(4) + note + zlib.crc32(note).to_bytes(4)
    end_of_header = 33
    return png[:end_of_header] + chunk + png[end_of_header:]


def _pdf(svg: str) -> bytes:
    # It takes a pixel for a point, which would make the page a third larger than the SVG.
    svg = re.sub(r'(?<= )(width|height)="(\d+)"', lambda found: f'{found[1]}="{int(found[2]) * POINTS}"', svg, count=2)
    # A comment this late moves nothing that the file's index points to.
    body, keyword, end = vl_convert.svg_to_pdf(svg).rpartition(b"startxref")
    return body + b"%" + PICTURE_MARK + b"\n" + keyword + end


FORMATS: dict[str, Callable[[str], bytes]] = {".svg": str.encode, ".png": _png, ".pdf": _pdf}
