"""The default frame as SVG that can sit in a page."""

import re

from explorable.catalog import Json
from explorable.charts.engine import draw_svg
from explorable.charts.rows import rows_for
from explorable.charts.theme import FONT
from explorable.digests import short_digest
from explorable.frames.values import Values

_TAG = re.compile(r"<[^>]+>")
_NOISE = re.compile(
    r""" (?:aria-\w+|role|pointer-events|xmlns:xlink|version|stroke-miterlimit)="[^"]*"| opacity="1"|"""
    rf""" transform="translate\(0,0\)"| font-family="{FONT}\""""
)
_MEASURE = re.compile(r' (?:d|transform|x|y|x2|y2|width|height|(stroke-width|[a-z-]*opacity))="[^"]*"')


def draw_poster(vega: Json, sources: dict[str, Json], values: Values, size: tuple[int, int] | None) -> str:
    def filled(dataset: Json) -> Json:
        if dataset["name"] not in sources:
            return dataset
        return dataset | {
            "values": rows_for(sources[dataset["name"]], values.frame, values.by_id, values.setting, True)
        }

    spec = vega | {"data": [filled(dataset) for dataset in vega.get("data", ())]}
    if size:
        spec |= {
            "width": size[0],
            "height": size[1],
            "signals": [{"name": "viewWidth", "value": size[0]}, *vega["signals"][1:]],
        }
    return _tidy(draw_svg(spec))


def without_guides(vega: Json) -> Json:
    """For a thumbnail, where axes and labels would be too small to read."""
    drawn = [mark for mark in vega.get("marks", ()) if mark["type"] != "text"]
    return {key: value for key, value in vega.items() if key not in ("axes", "legends", "title")} | {"marks": drawn}


def _tidy(svg: str) -> str:
    svg = _TAG.sub(lambda tag: _MEASURE.sub(_rounded, _NOISE.sub("", tag[0])), svg)
    svg = re.sub(r'<path class="(?:back|fore)ground" d="(?:M0,0h0v0h0Z)?"(?: display="none")?/>', "", svg)
    # A style attribute would need 'unsafe-inline'.
    svg = re.sub(
        r'(<[^>]*?) style="([^"]*)"', lambda found: found[1] + ' class="pixels"' * ("pixelated" in found[2]), svg
    )
    svg = svg.replace(" xlink:href=", " href=")
    # Vega numbers its ids from a counter that outlives a chart. These depend on the picture alone.
    numbers = {name: f"@{number}" for number, name in enumerate(re.findall(r'<\w+ id="([^"]+)"', svg))}
    pointer = re.compile(r'(<\w+ id="|="url\(#)([^")]+)')
    prefix = short_digest(pointer.sub(lambda found: numbers.get(found[2], ""), svg))[:6]
    return pointer.sub(lambda found: f"{found[1]}p{prefix}-{numbers.get(found[2], '@')[1:]}", svg)


def _rounded(attribute: re.Match[str]) -> str:
    decimals = 2 if attribute[1] else 1

    def shortened(number: re.Match[str]) -> str:
        return f"{float(number[0]):.{decimals}f}".rstrip("0").removesuffix(".")

    return re.sub(r"\d+\.\d{2,}(?:e-\d+)?", shortened, attribute[0])
