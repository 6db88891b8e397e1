"""What a cell, an Output widget or an interactive function shows. Nothing that Jupyter can show is a mistake."""

import sys
from typing import Any

from ipywidgets import Widget

from explorable.errors import SiteError
from explorable.frames.trees import Node
from explorable.model.figures import Figure
from explorable.outputs.capture import OWN_KIND, Capture
from explorable.outputs.convert import Bundle, figures_of
from explorable.outputs.documents import NeedsScripts, html_node

LIVE = "live"  # the tag of a node that stands for a widget or one of our figures, until the cell has ended
PLOTTED = "plotted"  # likewise, an attribute of a node that Matplotlib drew
OMISSION = "omission"  # the class of a node that stands for what cannot be shown

captures: list[NotebookCapture] = []  # those that are open, the innermost last
figures_shown: list[Any] = []  # Matplotlib's, since a function may go on to change one


class NotebookCapture(Capture):
    """Unlike a step's, it leaves Matplotlib's settings as the code has set them."""

    def __init__(self, earlier: list[Node] | None = None) -> None:
        super().__init__(echo=False, restores_pyplot=False)
        self.add(earlier or [])

    def __enter__(self) -> NotebookCapture:
        captures.append(self)
        return super().__enter__()

    def __exit__(self, *_: object) -> None:
        super().__exit__()
        captures.pop()

    def formatted(self, value: Any, **options: Any) -> tuple[Bundle, Bundle]:
        if isinstance(value, Widget | Figure):
            return {OWN_KIND: [[LIVE, {"value": value}]]}, {}
        try:
            return super().formatted(value, **options)
        except SiteError as error:
            return {OWN_KIND: [omission(error)]}, {}

    def published(self, data: Bundle, metadata: Bundle | None = None, *_: object, **options: Any) -> None:
        try:
            super().published(data, metadata, **options)
        except NeedsScripts as error:
            if _has_a_place(data):
                self.add([omission(error)])
        except SiteError as error:
            self.add([omission(error)])
            super().published({kind: data[kind] for kind in data.keys() & {"text/plain"}})

    def nodes_of(self, value: Any) -> list[Node] | None:
        nodes = super().nodes_of(value)
        if nodes and "matplotlib" in sys.modules:
            for figure in figures_of(value):
                nodes[0][1][PLOTTED] = ""
                figures_shown[:] = [*(other for other in figures_shown[-20:] if other is not figure), figure]
        return nodes


def _has_a_place(data: Bundle) -> bool:
    """A script alone, such as one that loads a library or restyles Jupyter, has no picture to miss."""
    html = data.get("text/html", "")
    is_vendors = any(kind.startswith("application/vnd.") and "load" not in kind for kind in data)
    return is_vendors or any(f"<{tag}" in html.lower() for tag in ("div", "iframe", "canvas", "video", "object"))


def omission(error: SiteError) -> Node:
    cause = error.mistakes[0].cause
    return ["div", {"class": OMISSION}, f"Left out: {cause}."]


def static_html(html: str) -> Node:
    try:
        return html_node(html)
    except SiteError as error:
        return omission(error)
