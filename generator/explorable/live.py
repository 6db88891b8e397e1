"""Computes and shows a figure in the process that made it, as in a notebook or a test."""

from functools import cached_property, partial
from typing import Any
from weakref import WeakKeyDictionary

lazy from IPython.display import display

from explorable.errors import Mistakes, SiteError
lazy from explorable.commands.notebook import SweptFigure
lazy from explorable.commands.notebook_cells import Cells
lazy from explorable.commands.notebook_errors import in_terms_of_cells
lazy from explorable.config import Config
lazy from explorable.load.figures import LoadedFigure, load_figure
lazy from explorable.model.figures import Figure
lazy from explorable.outputs.capture import running_shell
lazy from explorable.sweep.borrowing import leaving_no_trace
lazy from explorable.sweep.evaluate import compute_frame


class Live:
    """Its imports wait until they are needed, since every command imports the package."""

    def __init__(self) -> None:
        self._loaded: WeakKeyDictionary[Figure, LoadedFigure] = WeakKeyDictionary()
        self._announced: WeakKeyDictionary[Figure, object] = WeakKeyDictionary()  # with the run of the cell
        SiteError.in_a_notebook = _in_a_notebook

    def frame(self, figure: Figure, values: dict[str, Any]) -> dict[str, Any]:
        try:
            with leaving_no_trace():
                return compute_frame(figure.steps, self._load(figure).setting(values))
        except Exception as error:  # it keeps its type, for a caller that catches it
            vars(error)["_render_traceback_"] = partial(_as_traceback, error)
            raise

    def html(self, figure: Figure) -> str:
        return SweptFigure.of(self._load(figure)).whole

    def display(self, figure: Figure) -> None:
        if (run := _running_cell()) is None:
            raise NotImplementedError
        if self._announced.get(figure) is not run:
            try:
                self._cells.show(figure, self._load(figure), run)
            except Exception:  # IPython would show it, try `html`, and show it again
                running_shell().showtraceback()

    def announce(self, figure: Figure) -> None:
        if figure.module == "__main__" and _shows_html():
            display(figure)  # type: ignore[no-untyped-call]
            self._announced[figure] = _running_cell()

    @cached_property
    def _cells(self) -> Cells:
        return Cells(running_shell())

    def _load(self, figure: Figure) -> LoadedFigure:
        if figure not in self._loaded:
            mistakes = Mistakes()
            with mistakes.at(figure.place):
                self._loaded[figure] = load_figure(figure, Config.max_settings)
            mistakes.raise_if_any()
        return self._loaded[figure]


def _shows_html() -> bool:
    """IPython in a terminal does not."""
    shell = running_shell()
    return bool(shell) and "text/html" in shell.display_formatter.active_types


def _running_cell() -> Any:
    """IPython's record of the run. None between cells, as in a widget's callback."""
    return running_shell().displayhook.exec_result if _shows_html() else None


def _in_a_notebook(error: BaseException) -> str:
    return in_terms_of_cells(error)


def _as_traceback(error: BaseException) -> list[str]:
    return [_in_a_notebook(error)]
