"""The process that runs one notebook's cells in order, and sweeps each figure at the end of its cell."""

import ast
import gc
import os
import sys
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

from explorable.cache.observer import Observer, WriteRefused
from explorable.digests import digest
from explorable.errors import Mistake, Place, SiteError
from explorable.frames.trees import Node, Output
from explorable.load.figures import load_figure
from explorable.load.libraries import generator_digest, versions
from explorable.load.modules import Source, imported_packages, load_from_source, local_sources, resolve_lazy_imports
from explorable.load.seeds import replace_entropy, seed_from
from explorable.model import scope
from explorable.model.figures import Figure
from explorable.notebooks import findings
from explorable.notebooks.calls import FigureMaker, free_name, name_of
from explorable.notebooks.capture import PLOTTED, NotebookCapture
from explorable.notebooks.dependencies import Dependencies
from explorable.notebooks.document import Cell
from explorable.notebooks.laying import Loose, inactive, pieces_of, sharing_widgets
from explorable.notebooks.results import Moving, Order, Part, Ran, Still, stills_id
from explorable.notebooks.shell import NotebookShell, failure_node
from explorable.notebooks.stills import stills_figure
from explorable.notebooks.sweeping import Sweeper
from explorable.notebooks.wiring import Binding, Wiring
from explorable.outputs import pyplot
from explorable.outputs.shell import start_shell
from explorable.sweep.errands import answer

Laid = Node | Moving | Loose


class Kernel:
    def __init__(
        self, order: Order, report_file: Path | None, kind: type[Sweeper] = Sweeper, scratch: Path | None = None
    ) -> None:
        """With `scratch`, it is a preview: it writes there, and the notebook may change no file."""
        self._stills_folder = scratch or order.cache / "frames"
        self._order, self._notebook = order, order.notebook
        self._ran = Ran()
        self._observer = Observer(read_only=bool(scratch))
        self._dependencies = Dependencies(order)
        self.sweeper = kind(order, self._observer, self._dependencies, self._ran.catalog, self._ran.costs, report_file)
        self._shell: NotebookShell = start_shell(NotebookShell)
        self._wiring = Wiring()
        self._code = digest(sys.version, generator_digest(), os.getcwd())
        self._statements: list[ast.stmt] = []
        self._names = {stills_id(order.notebook).rpartition(".")[2]}
        self._in_use: set[Any] = set()  # the widgets that have become controls
        sys.path.insert(0, os.getcwd())
        load_from_source()
        replace_entropy()
        seed_from("notebook")
        gc.set_threshold(2000)

    def run(self) -> Ran:
        ran, cells = self._ran, self._notebook.code_cells
        laid: list[list[Laid]] = []
        for cell in cells:
            with ran.catalog.mistakes.at(Place(cell.name)):
                laid.append(self._lay_out(self._run_cell(cell), cell))
            if ran.catalog.mistakes:
                break
        else:
            self._finish(cells, laid)
        self.sweeper.tidy()
        ran.catalog.libraries = versions(imported_packages())
        ran.states, are_sound = self._dependencies.states()
        ran.written, ran.is_reusable = self._dependencies.written, are_sound and not ran.catalog.mistakes
        return ran

    def _run_cell(self, cell: Cell) -> list[Node]:
        self._code = digest(self._code, cell.source, str("skip-execution" in cell.tags))
        if "skip-execution" in cell.tags:
            return []
        self._learn(cell)
        self.sweeper.report(f"Running {cell.name}")
        scope.max_frames = cell.max_frames
        pyplot.use_our_backend()
        with self._observer.watching() as seen, NotebookCapture() as capture:
            error = self._shell.run(cell)
            if isinstance(error, WriteRefused):
                raise error
            if error and "raises-exception" not in cell.tags:
                raise SiteError.of(self._shell.mistakes(error, cell))
            resolve_lazy_imports()
            nodes = capture.take().nodes
        seen.unseen |= self._shell.ran_a_command
        self._dependencies.add(seen)
        self._dependencies.look_at_code()
        while self._shell.skipped:
            self._note(cell, f"`{self._shell.skipped.pop(0)}` is not run: a build installs nothing")
        return [] if cell.is_removed("output") else [*nodes, failure_node(error)] if error else nodes

    def _learn(self, cell: Cell) -> None:
        """The cells so far count as one of the author's modules."""
        with suppress(SyntaxError):
            self._statements += ast.parse(self._shell.transform_cell(cell.source)).body  # type: ignore[no-untyped-call]
        local_sources["__main__"] = Source(cell.name, self._code, ast.Module(list(self._statements), []))

    def _lay_out(self, nodes: list[Node], cell: Cell) -> list[Laid]:
        pieces = list(pieces_of(nodes, self._wiring))
        groups = sharing_widgets([piece for piece in pieces if isinstance(piece, Binding)])
        firsts = {group[0]: group for group in groups}
        shown = {piece.widget for piece in pieces if isinstance(piece, Loose)}
        laid: list[Laid] = []
        for piece in pieces:
            if isinstance(piece, Figure):
                if (own := self._own_figure(piece, cell)) not in laid:  # `ex.interact` shows it, and returns it too
                    laid.append(own)
            elif not isinstance(piece, Binding):
                laid.append(piece)
            elif piece in firsts:
                moving = self._interactive(firsts[piece], cell, shown)
                if any(isinstance(one, Moving) and findings.redraws(self._ran.catalog, one.figure) for one in moving):
                    laid = [one for one in laid if not (isinstance(one, list) and PLOTTED in one[1])]
                laid += moving
        return laid

    def _new_id(self, wanted: str) -> str:
        self._names.add(name := free_name(wanted, self._names))
        return f"{self._notebook.module}.{name}"

    def _own_figure(self, figure: Figure, cell: Cell) -> Moving:
        if not figure.id:
            variables = (name for name, value in self._shell.user_ns.items() if value is figure and name[0] != "_")
            scope.main_name = figure.id = self._new_id(figure.name or next(variables, "figure"))
            self.sweeper.sweep(load_figure(figure, self._order.max_settings), {}, self._key(cell))
        return Moving(figure.id)

    def _interactive(self, bindings: list[Binding], cell: Cell, shown: set[Any]) -> list[Laid]:
        id, catalog = self._new_id(name_of(bindings[0])), self._ran.catalog
        maker = FigureMaker(id, bindings, self._wiring, self._shell, cell)
        gc.freeze()  # or each fork's first collection would copy every page
        self.sweeper.sweep(load_figure(maker.figure(), self._order.max_settings), maker.calls, self._key(cell))
        gc.unfreeze()
        catalog.mistakes.raise_if_any()
        if id in catalog.figures and (nodes := findings.unchanging(catalog.figures[id])) is not None:
            findings.forget(catalog, id)
            return [*(Loose(widget, inactive(widget)) for widget in maker.knobs if widget not in shown), *nodes]
        self._in_use.update(maker.knobs, *map(self._wiring.partners, maker.knobs))
        for note in [*maker.notes, *(findings.troubles(catalog.figures[id]) if id in catalog.figures else [])]:
            self._note(cell, f"{id}: {note}")
        return [Moving(id)]

    def _key(self, cell: Cell) -> str:
        return digest(self._code, repr((cell.max_frames, cell.max_seconds, "raises-exception" in cell.tags)))

    def _note(self, cell: Cell, text: str) -> None:
        self._ran.catalog.notes.append(Mistake(Place(cell.name), text))

    def _finish(self, cells: list[Cell], laid: list[list[Laid]]) -> None:
        stills: dict[str, Output] = {}
        for number, (cell, items) in enumerate(zip(cells, laid, strict=True), 1):
            kept = [item for item in items if not (isinstance(item, Loose) and item.widget in self._in_use)]
            parts: list[Part] = []
            for are_nodes, run in groupby(kept, lambda item: isinstance(item, list)):
                if are_nodes:
                    name = free_name(f"cell{number}", stills)
                    stills[name] = Output(_unmarked(node) for node in run if isinstance(node, list))
                    parts.append(Still(name))
                else:
                    parts += [
                        one.inactive if isinstance(one, Loose) else one for one in run if not isinstance(one, list)
                    ]
            self._ran.parts.append(parts)
            for note in findings.left_out(parts, stills):
                self._note(cell, note)
        if stills and not self._order.plan:
            figure = stills_figure(stills_id(self._notebook), stills, self._stills_folder)
            self._ran.catalog.figures[figure.id] = replace(figure, place=Place(self._notebook.file))
            self._ran.catalog.singles[figure.id] = set()


def _unmarked(node: Node) -> Node:
    return [node[0], {name: value for name, value in node[1].items() if name != PLOTTED}, *node[2:]]


def main() -> None:
    answer(lambda order, report_file: Kernel(order, report_file).run())
