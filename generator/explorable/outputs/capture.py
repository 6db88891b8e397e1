"""Collects what code draws with pyplot, prints or displays, in order, as a notebook's cell does."""

import io
import sys
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Self

from explorable.frames.trees import Node, Output
from explorable.outputs import pyplot
from explorable.outputs.convert import (
    Bundle,
    bundle_nodes,
    figures_of,
    frame_of,
    native_nodes,
    shown_nodes,
    without_addresses,
)
lazy from explorable.outputs.documents import text_node

OWN_KIND = "application/x-explorable"  # of the bundle for an object that we convert ourselves


class _Printed(io.TextIOBase):
    def __init__(self, write: Callable[[str], None], stream: Any) -> None:
        self._write, self._stream = write, stream

    def write(self, text: str) -> int:
        self._write(text)
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def fileno(self) -> int:
        return int(self._stream.fileno())

    encoding = "utf-8"


class Capture:
    """With `echo`, prints still reach the terminal, for code that is likely to return its result."""

    def __init__(self, echo: bool, restores_pyplot: bool = True) -> None:
        self._echo, self._restores_pyplot = echo, restores_pyplot
        self._displayed: list[Any] = []  # Matplotlib figures
        self._shown: list[Any] = []  # those that `plt.show()` has closed
        self._parts: list[Node] = []
        self._text: list[str] = []
        self._clears_next = False
        self._updatable: dict[str, Node] = {}  # by display id

    def __enter__(self) -> Self:
        self._pyplot = pyplot.PyplotState() if self._restores_pyplot else None
        pyplot.listeners.append(self.show_figures)
        self._stdout = sys.stdout
        sys.stdout = _Printed(self.print, sys.stdout)
        self._replaced: list[tuple[Any, str, Any]] = []
        if shell := running_shell():
            self._format = partial(type(shell.display_formatter).format, shell.display_formatter)
            self._replace(shell.display_formatter, "format", self.formatted)
            self._replace(shell.display_pub, "publish", self.published)
            self._replace(shell.display_pub, "clear_output", self.clear)
        return self

    def __exit__(self, *_: object) -> None:
        for owner, name, before in self._replaced:
            setattr(owner, name, before)
        sys.stdout = self._stdout
        pyplot.listeners.pop()
        if self._pyplot:
            self._pyplot.restore()

    def _replace(self, owner: Any, name: str, value: Any) -> None:
        self._replaced.append((owner, name, getattr(owner, name)))
        setattr(owner, name, value)

    def print(self, text: str) -> None:
        self._add_text(text)
        if self._echo:
            self._stdout.write(text)

    def _add_text(self, text: str) -> None:
        if self._clears_next and text.strip("\r"):
            self.clear()
        self._text.append(text)

    def add(self, nodes: list[Node]) -> None:
        if self._clears_next and nodes:
            self.clear()
        if "".join(self._text).strip():
            self._parts.append(_text_node("".join(self._text)))
        self._text.clear()
        self._parts += nodes

    def clear(self, wait: bool = False) -> None:
        """With `wait`, only once something else is shown."""
        self._clears_next = wait
        if wait:
            return
        self._parts.clear()
        self._shown.clear()
        self._text.clear()

    def show_figures(self) -> None:
        for figure in pyplot.open_figures():
            is_drawn_in = (
                figure.axes or figure.images or figure.texts or figure.artists or figure.lines or figure.patches
            )
            if is_drawn_in and (figure.stale or figure not in self._displayed):
                self.add(self.nodes_of(figure) or [])
                self._shown.append(figure)
        self._displayed.clear()
        pyplot.close_figures(pyplot.open_figures())

    def nodes_of(self, value: Any) -> list[Node] | None:
        return native_nodes(value)

    def formatted(self, value: Any, **options: Any) -> tuple[Bundle, Bundle]:
        figures = figures_of(value)
        if figures and value is not figures[0] and set(figures) <= set(pyplot.open_figures()):
            return {}, {}  # such as the lines that `plot` returns; their figure is shown once it is finished
        self._displayed += figures
        nodes = self.nodes_of(value)
        return self._format(value, **options) if nodes is None else ({OWN_KIND: nodes}, {})

    def published(self, data: Bundle, metadata: Bundle | None = None, *_: object, **options: Any) -> None:
        nodes = data.get(OWN_KIND) or bundle_nodes(data, "what is displayed", metadata)
        text = without_addresses(data["text/plain"]) + "\n" if "text/plain" in data else ""
        if id := (options.get("transient") or {}).get("display_id"):
            node = list(nodes[0]) if nodes else _text_node(text)
            self._updatable.setdefault(id, node)[:] = node
            self.add([] if options.get("update") else [self._updatable[id]])
        elif nodes:
            self.add(nodes)
        else:
            self._add_text(text)

    def take(self) -> Output:
        """All since the last time, with the figures that are still open."""
        self.show_figures()
        self.add([])
        output = Output(self._parts)
        self.clear()
        return output

    def frame(self, result: Any, name: str, everything: bool = False) -> Any:
        """A step's result as a dict, or what it has shown if it returned nothing. `everything` shows both."""
        if everything and result is not None:
            return self._with_result(result, name)
        if result is None:
            return {name: self.take()}
        frame = frame_of(result, name)
        self.skip(result)
        return frame

    def _with_result(self, result: Any, name: str) -> Any:
        if isinstance(result, Mapping) and all(isinstance(key, str) and key.isidentifier() for key in result):
            return self._with_named_results(result, name)
        figures = figures_of(result)
        pyplot.close_figures(figures)
        self.show_figures()
        if isinstance(result, str):
            self.print(result)
        elif not figures or any(figure.stale or figure not in self._shown for figure in figures):
            self.add(shown_nodes(result))
        return {name: self.take()}

    def _with_named_results(self, results: Mapping[str, Any], name: str) -> Any:
        """They are published, and listed as well if the figure would otherwise be empty."""
        pyplot.close_figures([figure for one in results.values() for figure in figures_of(one)])
        self.show_figures()
        self.add([])
        frame = frame_of(results, name)
        if not self._parts and not any(isinstance(one, Output) for one in frame.values()):
            self.print(without_addresses("\n".join(f"{key}: {value}" for key, value in frame.items())))
        while name in frame:
            name += "_"
        return {name: self.take()} | frame

    def skip(self, result: Any) -> None:
        """Move on to the next result. A step that yields a figure may go on drawing in it."""
        self.clear()
        figures = pyplot.open_figures()
        pyplot.close_figures([one for one in figures if result is None or one is not pyplot.current_figure()])


def running_shell() -> Any:
    shells = getattr(sys.modules.get("IPython.core.interactiveshell"), "InteractiveShell", None)
    return shells.instance() if shells and shells.initialized() else None


def _text_node(text: str) -> Node:
    return text_node(text)
