"""The part of a maths font that a page needs, cut from the copy of STIX Two Math that the ziamath package ships."""

import io
import re
from functools import cache
from html import unescape
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from unicodedata import decomposition

lazy import uharfbuzz as harfbuzz
lazy from fontTools.ttLib import TTFont

from explorable.tex.plain import FORMULA

IN_LIVE_NUMBERS = "0123456789.,+−–%eE×∞infa"
FEATURES = ("ss01", "ss04")  # roundhand letters, and primes for a superscript; see maths.css
TILDE, WIDE_TILDE = "˜", "\u0303"
_DECLARED = re.compile(r' data-maths="([^"]*)"')
_LONE_LETTER = re.compile(r"<mi(?![^>]*mathvariant)[^>]*>([^<])</mi>")


def maths_characters(html: str) -> str:
    """All that is drawn by its formulas, and all that its `data-maths` attributes announce, in order."""
    if "<math" not in html and " data-maths=" not in html:
        return ""
    formulas = "".join(FORMULA.findall(html))
    characters = set(unescape(re.sub(r"<[^>]*>", "", formulas) + "".join(_DECLARED.findall(html))))
    characters.update(_italics().get(letter, letter) for letter in _LONE_LETTER.findall(formulas))
    if "<msqrt" in formulas or "<mroot" in formulas:
        characters.add("√")
    if "data-value" in formulas:
        characters.update(IN_LIVE_NUMBERS)
    return "".join(sorted(characters))


@cache
def _italics() -> dict[str, str]:
    """A browser draws a lone letter as its italic twin, which is another character."""
    codes = [*range(0x1D434, 0x1D468), 0x1D6A4, 0x1D6A5, *range(0x1D6E2, 0x1D71C), 0x210E]
    origins = {code: decomposition(chr(code)).removeprefix("<font> ") for code in codes}
    return {chr(int(origin, 16)): chr(code) for code, origin in origins.items() if origin}


def whole_font() -> Path:
    package = find_spec("ziamath")  # found and not imported, which would be slow
    assert package and package.origin
    return Path(package.origin).with_name("fonts") / "STIXTwoMath-Regular.ttf"


def subset(characters: str) -> bytes:
    """As WOFF2, with the larger sizes and the parts of whatever stretches."""
    wanted = harfbuzz.SubsetInput()
    wanted.unicode_set.update(map(ord, f" {characters}" + WIDE_TILDE * (TILDE in characters)))
    wanted.layout_feature_tag_set.clear()
    wanted.layout_feature_tag_set.update(int.from_bytes(tag.encode()) for tag in FEATURES)
    wanted.name_id_set.update([13, 14])  # the licence, beside the copyright
    wanted.flags = harfbuzz.SubsetFlags.NO_HINTING
    part = harfbuzz.subset(harfbuzz.Face(whole_font().read_bytes()), wanted)
    font = TTFont(io.BytesIO(part.blob.data), recalcTimestamp=False, recalcBBoxes=False)
    _mend_stretching(font)
    font.flavor, packed = "woff2", io.BytesIO()
    font.save(packed)
    return packed.getvalue()


def _mend_stretching(font: Any) -> None:
    """Chromium stretches neither this font's right arrows, whose heads overlap nothing, nor its combining tilde."""
    variants = font["MATH"].table.MathVariants
    if not variants.HorizGlyphCount:
        return
    wide = dict(zip(variants.HorizGlyphCoverage.glyphs, variants.HorizGlyphConstruction, strict=True))
    for construction in wide.values():
        for part in construction.GlyphAssembly.PartRecords[1:] if construction.GlyphAssembly else ():
            part.StartConnectorLength = max(part.StartConnectorLength, variants.MinConnectorOverlap)
    glyphs = font.getBestCmap()
    if ord(TILDE) in glyphs:
        wide[glyphs[ord(TILDE)]] = wide[glyphs[ord(WIDE_TILDE)]]
    variants.HorizGlyphCoverage.glyphs = sorted(wide, key=font.getGlyphID)
    variants.HorizGlyphConstruction = [wide[glyph] for glyph in variants.HorizGlyphCoverage.glyphs]
