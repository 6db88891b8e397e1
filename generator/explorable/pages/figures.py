"""The site's figures as pages show them: with their panels made and their readouts tried. Remembered between builds."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

import orjson

from explorable.cache.store import Memo
from explorable.digests import digest, short_digest
from explorable.errors import Mistakes
from explorable.frames.catalog import Catalog, FigureSpec, Json, PanelSpec
from explorable.frames.reader import manifest
from explorable.frames.values import Values
from explorable.load.libraries import generator_digest
from explorable.pages.labels import with_readable_labels
from explorable.pages.readouts import check_readouts
from explorable.panels import Panel, PanelMaker, Picture, in_columns, surroundings
from explorable.tex.macros import Macros


@dataclass
class _Stack:
    """The panels of one kind in one column, which are made together."""

    kind: str
    specs: list[PanelSpec]
    share: float
    key: str


class Figures:
    def __init__(
        self,
        computed: Catalog,
        makers: Mapping[str, PanelMaker],
        folder: Path,
        mistakes: Mistakes,
        macros: Macros | None = None,
    ) -> None:
        """`makers` are by kind of panel. In `catalog`, a figure with a mistake is among the broken names."""
        self._makers = makers
        computed = with_readable_labels(computed, mistakes)
        self._memo = Memo(folder / "figures", generator_digest())
        self.macros = macros or {}
        self._stacks = {id: list(self._stacks_of(figure)) for id, figure in computed.figures.items()}
        self.keys = {id: self._key(figure) for id, figure in computed.figures.items()}
        self.values = cache(lambda id: Values(computed.figures[id]))
        self.runtime_file = cache(self._runtime_file)
        self.panels: dict[str, list[Panel]] = {}
        for id, figure in computed.figures.items():
            with mistakes.at():
                self.panels[id] = self._panels_of(figure)
        sound = {id: computed.figures[id] for id in self.panels}
        self.catalog = replace(computed, figures=sound, broken=computed.broken | (self.keys.keys() - sound.keys()))

    def _stacks_of(self, figure: FigureSpec) -> Iterator[_Stack]:
        row, around = in_columns(figure.panels), surroundings(figure)
        whole_row = sum(column[0].share for column in row)
        for column in row:
            for kind in dict.fromkeys(spec.kind for spec in column):
                specs = [spec for spec in column if spec.kind == kind]
                key = digest(around, repr(specs), *map(self._makers[kind].key, specs))
                yield _Stack(kind, specs, column[0].share / whole_row, key)

    def _key(self, figure: FigureSpec) -> str:
        words = orjson.dumps([manifest(figure), figure.readouts])
        return digest(figure.id, words, *(stack.key for stack in self._stacks[figure.id]), repr(self.macros))

    def _panels_of(self, figure: FigureSpec) -> list[Panel]:
        id, mistakes = figure.id, Mistakes()
        with mistakes.at():
            self.remember(id, "readouts", partial(self._check_readouts, id))
        made: dict[str, list[Panel]] = defaultdict(list)
        for stack in self._stacks[id]:
            with mistakes.at(figure.place, f"figure '{id}': "):
                made[stack.kind] += self._memo.get(stack.key, partial(self._make, id, stack), self._still_valid)
        mistakes.raise_if_any()
        return [replace(made[spec.kind].pop(0), column=spec.column) for spec in figure.panels]

    def _check_readouts(self, id: str) -> None:
        mistakes = Mistakes()
        check_readouts(self.values(id), self.macros, mistakes)
        mistakes.raise_if_any()

    def _make(self, id: str, stack: _Stack) -> list[Panel]:
        return self._makers[stack.kind].make(stack.specs, self.values(id), stack.share)

    def _still_valid(self, panels: list[Panel]) -> bool:
        return all(self._makers[panel.kind].still_valid(panel) for panel in panels)

    def script(self, kind: str) -> bytes:
        """Empty if the site has no panel of this kind."""
        panels = [panel for own in self.panels.values() for panel in own if panel.kind == kind]
        return self._makers[kind].script(panels) if panels else b""

    def licences(self) -> str:
        used = {panel.kind for panels in self.panels.values() for panel in panels}
        return "\n".join(filter(None, (self._makers[kind].licences() for kind in sorted(used))))

    def kinds(self, id: str) -> list[str]:
        return [panel.kind for panel in self.panels.get(id, ())]

    def files(self, ids: Iterable[str]) -> dict[str, Path]:
        """The images and linked files of these figures, by path in the site."""
        return {path: file for id in ids for panel in self.panels[id] for path, file in panel.files.items()}

    def sounds(self, ids: Iterable[str]) -> dict[str, Path]:
        """Likewise, the files that their frames name."""
        steps = [(id, step) for id in ids for step in self.catalog.figures[id].steps]
        return {f"figures/{id}/{name}": step.folder / name for id, step in steps for name in step.sounds}

    def tables(self, id: str) -> list[str]:
        """Those that hold numbers that a reader wants, as opposed to the geometry of a drawing."""
        tabulated = [readout["name"] for readout in self.catalog.figures[id].readouts if readout["kind"] == "table"]
        return sorted({*tabulated, *(name for panel in self.panels[id] for name in panel.tables)})

    def valued_controls(self, id: str) -> set[str]:
        """The ids of those whose values the figure uses. Of any other, only the labels are published."""
        figure = self.catalog.figures[id]
        formatted = re.findall(r"\{(\w+)(?:\.low|\.high)?:", orjson.dumps([figure.alt, figure.readouts]).decode())
        printed = {control.id for control in figure.controls if control.name in formatted}
        return printed.union(*(panel.valued_controls for panel in self.panels[id]))

    def manifest(self, id: str) -> Json:
        figure, valued = self.catalog.figures[id], self.valued_controls(id)
        controls = [control if control.id in valued else control.without_values() for control in figure.controls]
        return manifest(replace(figure, controls=controls)) | {"readouts": figure.readouts}

    def remember[T](self, id: str, what: str, make: Callable[[], T]) -> T:
        """Something made from a figure, kept for as long as the figure stays the same."""
        return self._memo.get(f"{what} {self.keys[id]}", make)

    def thumbnail(self, id: str) -> str:
        first = self.panels[id][0]
        return self.remember(id, "thumbnail", lambda: self._makers[first.kind].thumbnail(first, self.values(id)))

    def picture(self, panel: Panel, values: Values, width: int, height: int | None) -> Picture:
        return self._makers[panel.kind].picture(panel, values, width, height)

    def _runtime_file(self, id: str) -> tuple[str, bytes]:
        """The path and content of what a page loads first for this figure."""
        figure, panels = self.catalog.figures[id], self.panels[id]
        cursors = {
            source.field: {"control": source.control, "by": source.by}
            for panel in panels
            for source in panel.sources.values()
            if figure.cursors.get(source.field) == source.control
        }
        ids = [control.id for control in figure.controls]  # the page has the controls themselves
        additions = {"controls": ids, "cursors": cursors, "panels": [panel.runtime for panel in panels]}
        data = orjson.dumps(manifest(figure) | additions | {"readouts": figure.readouts})
        return f"assets/{id}-{short_digest(data)}.json", data

    def save(self) -> None:
        self._memo.save()
