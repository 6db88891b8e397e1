"""The copy of Vega that a site ships, put together from the modules inside vl-convert. Nothing is fetched."""

import re
from pathlib import Path

lazy import vl_convert

VEGA_LITE = "6.4"
NOTICES = Path(__file__).with_name("notices.txt")
# Vega 6.2.0's packages. Its force, tree, label and word-cloud layouts are left out: Vega-Lite never asks for them.
_MODULE = '"https://cdn.jsdelivr.net/npm/vega-{}/+esm"'
_EXPORTS = {
    "View": "view@6.1.0",
    "parse": "parser@7.1.0",
    "transforms, Pulse, derive": "dataflow@6.1.0",
    "expressionFunction": "functions@6.1.0",
    "expressionInterpreter": "interpreter@2.0.0",
    "randomLCG, setRandom": "statistics@2.0.0",
    "textMetrics": "scenegraph@5.1.0",
    "ascending": "util@2.1.0",
}
_TRANSFORMS = ["transforms@5.1.0", "view-transforms@5.1.0", "encode@5.1.0"]
_RARE_TRANSFORMS = ["geo@5.1.0", "regression@2.1.0", "voronoi@5.1.0"]
NEEDS_RARE_TRANSFORMS = re.compile(rb'"projections"|"type":"(regression|loess|voronoi|graticule)"')


def vega_bundle(rare: bool) -> bytes:
    """It defines `explorableVega(Date)`, so that the runtime can start Vega on a clock of its own."""
    packages = _TRANSFORMS + _RARE_TRANSFORMS * rare
    lines = [f"import {{{names}}} from {_MODULE.format(package)};" for names, package in _EXPORTS.items()]
    lines += [f"import * as t{number} from {_MODULE.format(package)};" for number, package in enumerate(packages)]
    sets = ", ".join(f"t{number}" for number in range(len(packages)))
    lines.append(f"Object.assign(transforms, {sets});")
    lines.append(f"Object.assign(exported, {{{', '.join(_EXPORTS)}}});")
    code = vl_convert.javascript_bundle("\n".join(lines), vl_version=VEGA_LITE)
    # The brackets and the first comment have a browser compile it as it downloads, off the page's thread.
    wrapped = f"globalThis.explorableVega=(function(Date,exported={{}}){{{code}\nreturn exported}});\n"
    return (
        f"//# allFunctionsCalledOnLoad\n/*! The licences are in licences.txt, beside this file. */\n{wrapped}".encode()
    )
