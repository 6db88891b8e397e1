"""The site's compiled figures, remembered between builds."""

from collections.abc import Callable, Iterable
from functools import cache, partial
from pathlib import Path
from typing import TypeVar

import orjson

from explorable.cache.store import Memo
from explorable.catalog import Catalog, FigureSpec
from explorable.charts import bundle
from explorable.charts.compile import Panel, compile_figure, thumbnail
from explorable.charts.engine import Engine
from explorable.charts.files import Folders, data_urls
from explorable.charts.translate import Workshop
from explorable.digests import digest, short_digest
from explorable.errors import Mistakes, SiteError
from explorable.frames.reader import manifest
from explorable.frames.values import Values
from explorable.load.libraries import generator_digest
from explorable.pages.readouts import check_readouts
from explorable.public import public_file

T = TypeVar("T")


class Figures:
    def __init__(self, cache_folder: Path, folders: Folders, language: str) -> None:
        self._workshop = Workshop(Engine(self._vega), folders, language)
        self._memo = Memo(cache_folder / "charts", generator_digest())
        self._bundle = Memo(
            cache_folder / "vega", digest(Path(bundle.__file__).read_bytes(), bundle.NOTICES.read_bytes())
        )
        self.catalog = Catalog()
        self.panels: dict[str, list[Panel]] = {}
        self.keys: dict[str, str] = {}
        self.values = cache(lambda id: Values(self.catalog.figures[id]))
        self.runtime_file = cache(self._runtime_file)

    def warm_up(self) -> None:
        self._workshop.engine.warm_up()

    @property
    def vega(self) -> bytes:
        return self._vega(any(bundle.NEEDS_RARE_TRANSFORMS.search(self.runtime_file(id)[1]) for id in self.panels))

    def _vega(self, rare: bool) -> bytes:
        return self._bundle.get(f"rare: {rare}", partial(bundle.vega_bundle, rare))

    def compile(self, catalog: Catalog, mistakes: Mistakes) -> None:
        self.catalog = catalog
        for figure in list(catalog.figures.values()):
            self.keys[figure.id] = self._key(figure)
            with mistakes.at():
                key = f"panels {self.keys[figure.id]}"
                self.panels[figure.id] = self._memo.get(key, partial(self._checked, figure), self._has_its_files)
            if figure.id not in self.panels:
                catalog.broken.add(figure.id)
                del catalog.figures[figure.id]

    def _checked(self, figure: FigureSpec) -> list[Panel]:
        mistakes = Mistakes()
        values = Values(figure)
        check_readouts(values, mistakes)
        panels = []
        with mistakes.at():
            panels = compile_figure(values, self._workshop)
        mistakes.raise_if_any()
        return panels

    def _key(self, figure: FigureSpec) -> str:
        folders = self._workshop.folders
        files = [folders.data_file(url) for panel in figure.panels for url in data_urls(panel.vega_lite)]
        described = orjson.dumps([manifest(figure), figure.readouts])
        contents = [file.read_bytes() if file else b"" for file in files]
        return digest(figure.id, described, repr(figure.panels), self._workshop.language, *contents)

    def _has_its_files(self, panels: list[Panel]) -> bool:
        content = self._workshop.folders.content
        try:
            return all(public_file(content, path, path) == file for one in panels for path, file in one.files.items())
        except SiteError:
            return False

    def files(self, ids: Iterable[str]) -> dict[str, Path]:
        """The images and linked files of these figures, by path in the site."""
        return {path: file for id in ids for panel in self.panels[id] for path, file in panel.files.items()}

    def remember(self, id: str, what: str, make: Callable[[], T]) -> T:
        """Something made from a figure, kept for as long as the figure stays the same."""
        return self._memo.get(f"{what} {self.keys[id]}", make)

    def thumbnail(self, id: str) -> str:
        return self.remember(
            id, "thumbnail", lambda: thumbnail(self.catalog.figures[id], self.panels[id][0], self._workshop)
        )

    def _runtime_file(self, id: str) -> tuple[str, bytes]:
        """The path and content of what a page loads first for this figure."""
        figure = self.catalog.figures[id]
        sources = [source for panel in self.panels[id] for source in panel.runtime["sources"].values()]
        cursors = {
            source["field"]: {"control": source["control"], "by": source["by"]}
            for source in sources
            if "control" in source and figure.cursors.get(source["field"]) == source["control"]
        }
        stored = manifest(figure) | {"controls": [control.id for control in figure.controls], "cursors": cursors}
        data = orjson.dumps(
            stored | {"panels": [panel.runtime for panel in self.panels[id]], "readouts": figure.readouts}
        )
        return f"assets/{id}-{short_digest(data)}.json", data

    def save(self) -> None:
        self._memo.save()
        if self.panels:
            self._bundle.save()
