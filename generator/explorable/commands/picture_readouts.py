"""A figure's readouts as SVG, in the sizes and colours that styles/figures.css gives them."""

import re
from collections.abc import Callable
from html import escape
from xml.etree.ElementTree import tostring

lazy from ziamath.config import config
lazy from ziamath.zmath import Math

from explorable import colors
from explorable.charts.lettering import text_width
from explorable.frames.catalog import Json
from explorable.frames.values import Values
from explorable.pages.labels import readable
from explorable.pages.readouts import render_readout
from explorable.panels import SVG, Picture, legal_in_xml
from explorable.tex.macros import Macros

LABEL, CELL, NUMBER, MATHS = 12, 13, 19, 19  # sizes of type
BOLD = 1.1  # how much wider bold text is, at most
MONO, MONO_WIDTH = "DejaVu Sans Mono, Menlo, Consolas, Liberation Mono, Courier New, monospace", 0.61
LEAST_TILE, TILE_HEIGHT = 130, 45
ROW_HEIGHT, LINE_HEIGHT, PADDING = 24, 18, 8


def readout_pictures(values: Values, macros: Macros) -> list[Picture]:
    readouts = [render_readout(readout, values, macros) for readout in values.figure.readouts]
    return [_KINDS[readout["kind"]](readout, values) for readout in readouts]


def _picture(parts: list[str], width: float, height: float) -> Picture:
    return Picture(f'<svg xmlns="{SVG}">{"".join(parts)}</svg>', round(width), round(height))


def _text(text: str, x: float, y: float, size: int, colour: str, more: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:g}" font-size="{size}" fill="{colour}" {more}>{escape(legal_in_xml(text))}</text>'


def _labelled(label: str, parts: list[str], width: float, height: float) -> Picture:
    if not (label := readable(label)):
        return _picture(parts, width, height)
    lowered = f'<g transform="translate(0,{LINE_HEIGHT})">{"".join(parts)}</g>'
    heading = _text(label, 0, LABEL, LABEL, colors.muted)
    return _picture([heading, lowered], max(width, text_width(label, LABEL)), height + LINE_HEIGHT)


def _stat(readout: Json, values: Values) -> Picture:
    label, number, indent = readable(readout["label"]), values.fill(readable(readout["template"])), 13
    parts = [
        f'<rect width="3" height="{TILE_HEIGHT}" fill="{getattr(colors, readout["color"] or "grid")}"/>',
        _text(label, indent, 15, LABEL, colors.muted),
        _text(number, indent, 37, NUMBER, colors.ink, 'font-weight="bold"'),
    ]
    width = indent + max(text_width(label, LABEL), BOLD * text_width(number, NUMBER))
    return _picture(parts, max(width, LEAST_TILE), TILE_HEIGHT)


def _table(readout: Json, values: Values) -> Picture:
    rows = [readout["head"], *readout["rows"]]
    parts, right = [], 0.0
    for column, cells in enumerate(zip(*rows, strict=True)):
        right += BOLD * max(text_width(cell, CELL) for cell in cells) + 2 * PADDING
        x, anchor = (right - PADDING, "end") if column else (PADDING, "start")
        for row, cell in enumerate(cells):
            colour, weight = (colors.ink, "bold") if row and column else (colors.muted, "normal")
            style = f'text-anchor="{anchor}" font-weight="{weight}"'
            parts.append(_text(cell, x, (row + 1) * ROW_HEIGHT - PADDING, CELL, colour, style))
    for row in range(1, len(rows) + 1):
        rule = colors.faint if row == 1 else colors.grid
        parts.append(f'<rect y="{row * ROW_HEIGHT - 1}" width="{right:.0f}" height="1" fill="{rule}"/>')
    return _labelled(readout["label"], parts, right, len(rows) * ROW_HEIGHT)


def _listing(readout: Json, values: Values) -> Picture:
    """Every line, since a picture cannot scroll."""
    lines = values.texts(readout["name"], "")[0].expandtabs().splitlines()
    width = max(map(len, lines), default=0) * MONO_WIDTH * LABEL + 2 * PADDING
    height = len(lines) * LINE_HEIGHT + 2 * PADDING
    parts = [f'<rect width="{width:.0f}" height="{height}" rx="4" fill="none" stroke="{colors.grid}"/>']
    style = f'font-family="{MONO}" xml:space="preserve"'
    for number, line in enumerate(lines):
        parts.append(_text(line, PADDING, PADDING + LABEL + number * LINE_HEIGHT, LABEL, colors.ink, style))
    return _labelled(readout["label"], parts, width, height)


def _equation(readout: Json, values: Values) -> Picture:
    """As outlines, since few machines have a maths font."""
    config.svg2 = False  # paths alone, which every editor reads
    mathml = re.findall(r"<math\b.*</math>", str(readout["html"]), re.DOTALL)[0]
    drawing = Math(mathml, size=MATHS).svgxml()
    return Picture(
        tostring(drawing, encoding="unicode"), float(drawing.attrib["width"]), float(drawing.attrib["height"])
    )


_KINDS: dict[str, Callable[[Json, Values], Picture]] = {
    "stat": _stat,
    "table": _table,
    "text": _listing,
    "equation": _equation,
}
