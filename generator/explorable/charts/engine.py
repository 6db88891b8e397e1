"""vl-convert: Vega and Vega-Lite without Node or a network."""

import re
from contextlib import suppress
from typing import Any

from explorable.catalog import Json
from explorable.errors import SiteError

VEGA_LITE = "6.4"
# These addresses name modules inside vl-convert. Nothing is fetched.
_SNIPPET = """
import {parse, View} from "https://cdn.jsdelivr.net/npm/vega@6.2.0/+esm";
import {expressionInterpreter} from "https://cdn.jsdelivr.net/npm/vega-interpreter@2.0.0/+esm";
window.explorableVega = {parse, View, expressionInterpreter};
"""
_CREDIT = "/*! Vega 6.2.0, © University of Washington Interactive Data Lab, BSD-3-Clause; D3, © Mike Bostock, ISC */"


def _call(function: str, spec: Json, **options: Any) -> Any:
    import vl_convert

    try:
        return getattr(vl_convert, function)(spec, **options)
    except ValueError as error:
        lines = [line for line in str(error).splitlines()[1:] if not re.match(r"\s+at ", line)]
        raise SiteError(f"Vega refuses this chart: {' '.join(lines) or error}") from None


def compile_vega_lite(spec: Json) -> Json:
    return dict(_call("vegalite_to_vega", spec, vl_version=VEGA_LITE))


def draw_svg(spec: Json) -> str:
    return str(_call("vega_to_svg", spec, allowed_base_urls=[]))


def draw_scenegraph(spec: Json) -> Json:
    return dict(_call("vega_to_scenegraph", spec, allowed_base_urls=[]))


def date_names(language: str) -> Json | None:
    """Months and weekdays in a language, if D3 has them and they are not Vega's own."""
    import vl_convert

    base = language.partition("-")[0].lower()
    regions = {"ar": "EG", "ca": "ES", "cs": "CZ", "da": "DK", "fa": "IR", "he": "IL", "ja": "JP", "ko": "KR"}
    regions |= {"nb": "NO", "pt": "BR", "sv": "SE", "uk": "UA", "vi": "VN", "zh": "CN"}
    for name in (language, f"{base}-{regions.get(base, base.upper())}") if base != "en" else ():
        with suppress(ValueError):
            return dict(vl_convert.get_time_format_locale(name))  # type: ignore[arg-type]
    return None


def warm_up() -> None:
    """Starting the JavaScript engine takes half a second, which can pass while the author's modules import."""
    draw_svg(compile_vega_lite({"mark": "text", "encoding": {"text": {"value": "text"}}}))


def browser_bundle() -> bytes:
    import vl_convert

    code = vl_convert.javascript_bundle(_SNIPPET, vl_version=VEGA_LITE)
    return f"{_CREDIT}\n(()=>{{{code}\n}})();\n".encode()  # the bundle's own names would otherwise be global
