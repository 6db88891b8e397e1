"""Panel makers that builds and previews share, so that the engines start once and no panel is made twice."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from explorable.build import panel_makers, warm_up
from explorable.config import Site
from explorable.frames.catalog import FigureSpec, PanelSpec
from explorable.frames.values import Values
from explorable.pages.figures import Figures
from explorable.panels import Panel, PanelMaker, Picture, surroundings


@dataclass
class _Made:
    figure: FigureSpec
    spec: PanelSpec
    key: str  # its maker's
    panel: Panel


class SharedMakers:
    def __init__(self) -> None:
        self.lock = threading.RLock()  # an engine does one thing at a time
        self.panels: dict[tuple[str, int], _Made] = {}  # the latest at each position of each figure
        self._options = ""
        self._makers: dict[str, PanelMaker] = {}
        self._urgent = threading.Lock()

    def for_site(self, site: Site, before_each: Callable[[], None] = lambda: None) -> dict[str, PanelMaker]:
        return {kind: _Shared(maker, self, before_each) for kind, maker in self._own(site).items()}

    def _own(self, site: Site) -> dict[str, PanelMaker]:
        if (options := repr(site)) != self._options:
            self._makers, self._options = panel_makers(site, site.cache), options
        return self._makers

    def warm_up(self, site: Site) -> None:
        with self.lock:
            warm_up(site, self._own(site))

    @contextmanager
    def going_first(self) -> Iterator[None]:
        """For a preview, one at a time. A build that calls `give_way` between panels waits for it."""
        with self._urgent:
            yield

    def give_way(self) -> None:
        with self._urgent:
            pass

    def note_build(self, site: Site, figures: Figures) -> None:
        """A preview then needs none of the build's own memory, which takes long to load for a large site."""
        makers, panels = self._own(site), {}
        for id, figure in figures.catalog.figures.items():
            for position, (spec, panel) in enumerate(zip(figure.panels, figures.panels[id], strict=True)):
                panels[id, position] = _Made(figure, spec, makers[spec.kind].key(spec), panel)
        self.panels = panels


class _Shared:
    def __init__(self, maker: PanelMaker, shared: SharedMakers, before_each: Callable[[], None]) -> None:
        self._maker, self._shared, self._before_each = maker, shared, before_each

    def make(self, specs: list[Any], values: Values, share: float) -> list[Panel]:
        self._before_each()
        figure, remembered = values.figure, self._shared.panels
        places = [
            (figure.id, position) for position, one in enumerate(figure.panels) if any(one is spec for spec in specs)
        ]
        with self._shared.lock:
            known = [remembered.get(place) for place in places]
            if not all(self._holds(made, figure, spec) for made, spec in zip(known, specs, strict=True)):
                for place, spec, panel in zip(places, specs, self._maker.make(specs, values, share), strict=True):
                    remembered[place] = _Made(figure, spec, self.key(spec), panel)
            return [remembered[place].panel for place in places]

    def _holds(self, made: _Made | None, figure: FigureSpec, spec: PanelSpec) -> bool:
        if made is None or (repr(made.spec), made.key) != (repr(spec), self.key(spec)):
            return False
        return surroundings(made.figure) == surroundings(figure) and self.still_valid(made.panel)

    def key(self, spec: Any) -> str:
        return self._maker.key(spec)

    def still_valid(self, panel: Panel) -> bool:
        return self._maker.still_valid(panel)

    def thumbnail(self, panel: Panel, values: Values) -> str:
        self._before_each()
        with self._shared.lock:
            return self._maker.thumbnail(panel, values)

    def picture(self, panel: Panel, values: Values, width: int, height: int | None) -> Picture:
        with self._shared.lock:
            return self._maker.picture(panel, values, width, height)

    def licences(self) -> str:
        return self._maker.licences()

    def script(self, panels: list[Panel]) -> bytes:
        with self._shared.lock:
            return self._maker.script(panels)
