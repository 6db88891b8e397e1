"""The site's compiled figures, remembered between builds."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import TypeVar

import orjson

from explorable.cache.store import Memo
from explorable.catalog import Catalog, FigureSpec
from explorable.charts import engine
from explorable.charts.compile import Panel, compile_figure, thumbnail
from explorable.digests import digest, short_digest
from explorable.errors import Mistakes
from explorable.frames.reader import manifest
from explorable.frames.values import Values
from explorable.load.libraries import generator_digest
from explorable.pages.readouts import check_readouts

T = TypeVar("T")


class Figures:
    def __init__(self, cache_folder: Path, language: str) -> None:
        self._language = language
        self._memo = Memo(cache_folder / "charts", generator_digest())
        self._bundle = Memo(cache_folder / "vega", digest(Path(engine.__file__).read_bytes()))
        self.catalog = Catalog()
        self.panels: dict[str, list[Panel]] = {}
        self.keys: dict[str, str] = {}
        self.values = cache(lambda id: Values(self.catalog.figures[id]))
        self.runtime_file = cache(self._runtime_file)

    def warm_up(self) -> None:
        self._vega(rare=False)
        engine.warm_up()

    @property
    def vega(self) -> bytes:
        return self._vega(any(engine.NEEDS_RARE_TRANSFORMS.search(self.runtime_file(id)[1]) for id in self.panels))

    def _vega(self, rare: bool) -> bytes:
        return self._bundle.get(f"rare: {rare}", partial(engine.browser_bundle, rare))

    def compile(self, catalog: Catalog, mistakes: Mistakes) -> None:
        self.catalog = catalog
        for figure in list(catalog.figures.values()):
            self.keys[figure.id] = digest(_key(figure), self._language)
            with mistakes.at():
                self.panels[figure.id] = self.remember(figure.id, "panels", partial(_checked, figure, self._language))
            if figure.id not in self.panels:
                catalog.broken.add(figure.id)
                del catalog.figures[figure.id]

    def remember(self, id: str, what: str, make: Callable[[], T]) -> T:
        """Something made from a figure, kept for as long as the figure stays the same."""
        return self._memo.get(f"{what} {self.keys[id]}", make)

    def thumbnail(self, id: str) -> str:
        return self.remember(id, "thumbnail", lambda: thumbnail(self.catalog.figures[id], self.panels[id][0]))

    def _runtime_file(self, id: str) -> tuple[str, bytes]:
        """The path and content of what a page loads first for this figure."""
        figure = self.catalog.figures[id]
        stored = manifest(figure) | {"controls": [control.id for control in figure.controls]}
        data = orjson.dumps(
            stored | {"panels": [panel.runtime for panel in self.panels[id]], "readouts": figure.readouts}
        )
        return f"assets/{id}-{short_digest(data)}.json", data

    def save(self) -> None:
        self._memo.save()
        if self.panels:
            self._bundle.save()


def _checked(figure: FigureSpec, language: str) -> list[Panel]:
    mistakes = Mistakes()
    check_readouts(Values(figure), mistakes)
    panels = []
    with mistakes.at():
        panels = compile_figure(figure, language)
    mistakes.raise_if_any()
    return panels


def _key(figure: FigureSpec) -> str:
    panels = [vars(panel) for panel in figure.panels]
    return digest(figure.id, orjson.dumps([manifest(figure), panels, figure.readouts]))
