"""vl-convert: Vega and Vega-Lite without Node or a network."""

import re
from contextlib import suppress
from typing import Any

from explorable.catalog import Json
from explorable.errors import SiteError

VEGA_LITE = "6.4"
# Vega 6.2.0's packages, by their names inside vl-convert; nothing is fetched. Its force, tree, label and word-cloud
# layouts are left out, since Vega-Lite never asks for them.
_MODULE = '"https://cdn.jsdelivr.net/npm/vega-{}/+esm"'
_CORE = {
    "{View}": "view@6.1.0",
    "{parse}": "parser@7.1.0",
    "{transforms}": "dataflow@6.1.0",
    "{expressionInterpreter}": "interpreter@2.0.0",
    "{isocontour, geopath}": "geo@5.1.0",
}
_TRANSFORMS = ["transforms@5.1.0", "view-transforms@5.1.0", "encode@5.1.0"]
_RARE_TRANSFORMS = ["geo@5.1.0", "regression@2.1.0", "voronoi@5.1.0"]
NEEDS_RARE_TRANSFORMS = re.compile(rb'"projections"|"type":"(regression|loess|voronoi|graticule)"')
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


def browser_bundle(rare: bool) -> bytes:
    import vl_convert

    packages = _TRANSFORMS + _RARE_TRANSFORMS * rare
    lines = [f"import {names} from {_MODULE.format(package)};" for names, package in _CORE.items()]
    lines += [f"import * as t{n} from {_MODULE.format(package)};" for n, package in enumerate(packages)]
    lines.append(
        f"Object.assign(transforms, {{isocontour, geopath}}, {', '.join(f't{n}' for n in range(len(packages)))});"
    )
    lines.append("window.explorableVega = {parse, View, expressionInterpreter};")
    code = vl_convert.javascript_bundle("\n".join(lines), vl_version=VEGA_LITE)
    return f"{_CREDIT}\n(()=>{{{code}\n}})();\n".encode()  # the bundle's own names would otherwise be global
