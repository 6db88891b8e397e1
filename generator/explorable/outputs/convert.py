"""Which values are outputs, and how each kind becomes trees. A library is imported only for a value of its own."""

import base64
import io
import re
import sys
from collections.abc import Mapping
from itertools import takewhile
from typing import Any

import numpy as np
lazy import PIL.Image

from explorable.errors import SiteError
from explorable.frames.scalars import NOT_SCALAR, PRIMITIVES, plain
from explorable.frames.trees import Node, Output
lazy from explorable.outputs import documents, formulas
lazy from explorable.outputs.charts import chart_node
lazy from explorable.outputs.pixels import image_node
lazy from explorable.outputs.plots import plot_node

Bundle = dict[str, Any]  # Jupyter's: the ways to show one thing, by MIME type
# In the order in which Jupyter prefers them.
REPRESENTATIONS = {
    "text/html": "_repr_html_",
    "text/markdown": "_repr_markdown_",
    "text/latex": "_repr_latex_",
    "image/svg+xml": "_repr_svg_",
    "image/png": "_repr_png_",
    "image/jpeg": "_repr_jpeg_",
    "image/gif": "",
    "image/webp": "",
}
# Their static markup is a description of the figure, and not its picture.
SCRIPTED_LIBRARIES = {"plotly": "Plotly", "bokeh": "Bokeh", "holoviews": "HoloViews", "panel": "Panel"}


def frame_of(result: Any, name: str) -> Any:
    """A step's result with its outputs converted. One that is the whole result is called `name`."""
    if isinstance(result, Mapping):
        return {key: value if _is_data(value) else _output(value) or value for key, value in result.items()}
    if isinstance(result, str):
        return {name: Output([documents.text_node(result)])}
    if output := _output(result):
        return {name: output}
    hint = "For pixels, return ex.Image(array)." if isinstance(result, np.ndarray) else ""
    raise SiteError(f"a step in a figure must return a dict or an output, not {type(result).__name__}", hint)


def shown_nodes(value: Any) -> list[Node]:
    """As a notebook shows any value: by its `repr` if by nothing better."""
    output = _output(value)
    return output.nodes if output else [documents.text_node(without_addresses(repr(value)))]


def without_addresses(text: str) -> str:
    """They differ from build to build."""
    return re.sub(r" at 0x[0-9a-f]+(?=>)", "", text)


def _is_data(value: Any) -> bool:
    """A data frame in a dict is a table, although it could show itself."""
    if type(value) in PRIMITIVES or type(value) in (dict, frozendict):
        return True
    return hasattr(type(value), "columns") or plain(value) is not NOT_SCALAR


def _output(value: Any) -> Output | None:
    if (nodes := native_nodes(value)) is not None:
        return Output(nodes)
    if isinstance(value, list | tuple):
        parts = list(takewhile(bool, map(_output, value)))
        is_whole = parts and len(parts) == len(value)
        return Output(node for part in parts if part for node in part.nodes) if is_whole else None
    nodes = bundle_nodes(bundle, f"a {type(value).__name__}") if (bundle := _bundle_of(value)) else []
    return Output(nodes) if nodes else None


def native_nodes(value: Any) -> list[Node] | None:
    """For the kinds that we can show better than by their own representations."""
    if isinstance(value, Output):
        return value.nodes
    if figures := figures_of(value):
        return list(map(plot_node, figures))
    if _is_a(value, "PIL.Image", "Image"):
        return [image_node(value)]
    if _is_a(value, "altair", "TopLevelMixin"):
        return [chart_node(value)]
    if library := SCRIPTED_LIBRARIES.get(type(value).__module__.partition(".")[0]):
        raise documents.NeedsScripts(f"a {library} figure")
    return None


def _is_a(value: Any, module: str, name: str) -> bool:
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], name))


def figures_of(value: Any) -> list[Any]:
    """The Matplotlib figures behind a figure, axes, an artist, a seaborn grid or a list of those."""
    if "matplotlib.figure" not in sys.modules:
        return []
    if isinstance(value, np.ndarray):
        value = list(value.flat) if value.dtype == object else []
    if isinstance(value, list | tuple):
        found = [figures_of(part) for part in value] if value and figures_of(value[0]) else []
        return list(dict.fromkeys(figure for figures in found for figure in figures)) if all(found) else []
    holders: list[Any] = [value, getattr(value, "figure", None), getattr(value, "figure_", None)]  # scikit-learn's
    for holder in holders:
        if _is_a(holder, "matplotlib.artist", "Artist") and (figure := holder.get_figure(root=True)):
            return [figure]
    return []


def _bundle_of(value: Any) -> Bundle:
    bundle: Bundle = {}
    if _has(value, "_repr_mimebundle_"):
        bundle |= _without_metadata(value._repr_mimebundle_(include=None, exclude=None)) or {}
    for kind, method in REPRESENTATIONS.items():
        if kind not in bundle and _has(value, method) and (data := _without_metadata(getattr(value, method)())):
            bundle[kind] = data
        if kind in bundle and "<script" not in str(bundle[kind]):
            break  # the other ways are not needed, and SymPy's PNG would run LaTeX
    return bundle


def _has(value: Any, method: str) -> bool:
    return callable(getattr(type(value), method, None))


def _without_metadata(data: Any) -> Any:
    return data[0] if isinstance(data, tuple) else data


def bundle_nodes(bundle: Bundle, what: str, metadata: Bundle | None = None) -> list[Node]:
    """By the best way that needs no scripts. Plain text is left to the caller."""
    needs_scripts = any("javascript" in kind or kind.startswith("application/vnd.") for kind in bundle)
    for kind in (kind for kind in REPRESENTATIONS if kind in bundle):
        try:
            return [_represented(kind, bundle[kind], (metadata or {}).get(kind, {}))]
        except documents.NeedsScripts:
            needs_scripts = True
    if needs_scripts:
        raise documents.NeedsScripts(what)
    return []


def _represented(kind: str, data: Any, metadata: Bundle) -> Node:
    if kind in ("text/html", "image/svg+xml"):
        return documents.html_node(data.decode() if isinstance(data, bytes) else data)
    if kind.startswith("text/"):
        return formulas.latex_node(data) if kind == "text/latex" else formulas.markdown_node(data)
    file = io.BytesIO(data if isinstance(data, bytes) else base64.b64decode(data))
    return image_node(PIL.Image.open(file), int(metadata["width"]) if "width" in metadata else None)
