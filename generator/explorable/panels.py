"""A panel is one picture of a figure. Pages know only this interface, of which a Vega chart is one kind.

A kind has a `PanelSpec` subclass that load/ describes, a `PanelMaker`, and a class in the runtime's panels.js.
"""

import base64
import mimetypes
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path
from typing import Any, Protocol

from explorable.digests import digest
from explorable.frames.catalog import FigureSpec, Json, PanelSpec, Source
from explorable.frames.reader import frames_digest
from explorable.frames.values import Values

SITE_ROOT = "\0root/"  # in a poster's addresses, until a page says where that is
SVG, XLINK = "http://www.w3.org/2000/svg", "http://www.w3.org/1999/xlink"


@dataclass
class Panel:
    kind: str  # names its maker here, and its class in the browser
    runtime: Json  # what that class is given
    posters: list[str]  # the default frame as markup, for readers without the runtime
    share: int  # percent of the row that its column has
    heights: tuple[int, int] | None  # wide and on a phone; None for a panel that sizes itself
    least_width: int  # for such a panel
    own_colours: bool  # the dark theme leaves it alone
    sources: dict[str, Source]  # what it takes from a frame, with the way to the current row settled
    valued_controls: set[str]  # the ids of the controls whose values it needs, and not just their labels
    tables: set[str]  # those whose numbers it shows
    files: dict[str, Path]  # images and linked files, by path in the site
    committed: dict[str, Json]  # what dist/figures/ keeps of it, by the suffix of the file
    styles: list[str] = field(default_factory=list, kw_only=True)  # the CSS rules that its posters need
    column: int = field(default=0, kw_only=True)  # as in its PanelSpec

    def seen_from(self, root: str) -> Panel:
        """For a page from which `root` leads to the site's root."""
        return replace(self, posters=[poster.replace(SITE_ROOT, root) for poster in self.posters])


@dataclass
class Picture:
    """An SVG document that needs no other file and none of the site's styles. Its ids need not be unique."""

    svg: str  # without a viewBox, its units are pixels
    width: float
    height: float


def in_columns[Placed: (PanelSpec, Panel)](panels: Iterable[Placed]) -> list[list[Placed]]:
    """A figure's row from the left, with each column from the top. Most columns have one panel."""
    return [list(column) for _, column in groupby(panels, lambda panel: panel.column)]


class PanelMaker(Protocol):
    def make(self, specs: list[Any], values: Values, share: float) -> list[Panel]:
        """`specs` are all those of this kind in one column, which has this share of the row."""

    def key(self, spec: Any) -> str:
        """A digest of all that `make` reads besides its arguments."""

    def still_valid(self, panel: Panel) -> bool:
        """Whether the files that a remembered panel publishes may still be published."""

    def thumbnail(self, panel: Panel, values: Values) -> str: ...

    def picture(self, panel: Panel, values: Values, width: int, height: int | None) -> Picture:
        """As a page draws it at `values.setting`, given this much room. One that sizes itself is given no height."""

    def licences(self) -> str:
        """The notices of all that is in the script."""

    def script(self, panels: list[Panel]) -> bytes:
        """The library that the browser needs for these panels."""


def surroundings(figure: FigureSpec) -> str:
    """A digest of all that a maker may read of a figure besides its own specs. Its words and other charts are not."""
    places = [(panel.kind, panel.share, panel.column, panel.sources) for panel in figure.panels]
    return digest(figure.id, frames_digest(figure), repr(places))


def legal_in_xml(text: str) -> str:
    return re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]", " ", text)


def data_url(file: Path) -> str:
    kind = mimetypes.guess_type(file.name)[0] or "application/octet-stream"
    return f"data:{kind};base64,{base64.b64encode(file.read_bytes()).decode()}"
