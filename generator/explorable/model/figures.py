"""Figures, their panels, and the claims that prose makes about them."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

from explorable.errors import SiteError
from explorable.frames.catalog import DEFAULT_TOLERANCE
from explorable.model.controls import Control
from explorable.model.host import current_host
from explorable.model.readouts import Readout
from explorable.model.scope import Definition, require_text
from explorable.model.steps import AnyStep, Step


@dataclass(frozen=True)
class Pick:
    x: Control | None
    y: Control | None
    hover: bool


@dataclass(frozen=True)
class Panel:
    chart: Any
    pick: Pick | Control | None
    share: float
    phone_height: int | None
    rescale: tuple[str, ...]
    column: int = 0  # its place in the row
    shares_x: bool = False

    @property
    def is_chart(self) -> bool:
        return not isinstance(self.chart, PlacedOutput)


@dataclass(frozen=True)
class Column:
    panels: list[Panel]


@dataclass(frozen=True)
class PlacedOutput:
    name: str


def output(name: str | AnyStep) -> PlacedOutput:
    """The place of an output among a figure's charts. A step's whole result has the name of the step."""
    if isinstance(name, Step):
        name.take_name()
        return PlacedOutput(name.name or name.__name__)
    require_text("ex.output", name=name)
    return PlacedOutput(name)


def pick(*, x: Control | None = None, y: Control | None = None, hover: bool = False) -> Pick:
    """A click or drag on a panel, or with `hover` any move over it, sets these controls to the nearest values."""
    if not all(isinstance(control, Control | None) for control in (x, y)) or x is y:
        raise SiteError("ex.pick takes a control for x=, one for y=, or both")
    return Pick(x, y, hover)


def panel(
    chart: Any,
    *,
    pick: Pick | Control | None = None,
    share: float = 1,
    phone_height: int | None = None,
    rescale: str | Sequence[str] = (),
) -> Panel:
    """A chart with options. `share` is its part of the row's width; `rescale` names channels that follow the frame."""
    if not (isinstance(pick, Pick | None) or (isinstance(pick, Control) and pick.kind == "probe")):
        raise SiteError("pick= takes ex.pick(x=, y=) or an ex.probe")
    if isinstance(chart, Column):
        raise SiteError("ex.panel takes a chart, not a column", "Write ex.column(ex.panel(chart, …), other, share=2).")
    _require_share("panel", share)
    if isinstance(chart, PlacedOutput) and (pick or phone_height or rescale):
        raise SiteError("an output's panel takes only share=", "The other options need an Altair chart.")
    return Panel(chart, pick, share, phone_height, (rescale,) if isinstance(rescale, str) else tuple(rescale))


def column(*panels: Any, share: float = 1, share_x: bool = True) -> Column:
    """Charts, panels and outputs, one above another. `share` is their part of the row's width.

    The charts have one x axis, labelled under the lowest, unless `share_x` is false.
    """
    _require_share("column", share)
    if not panels:
        raise SiteError("a column needs at least one panel")
    if any(isinstance(one, list | tuple) for one in panels):
        raise SiteError("ex.column takes panels, not a list of them", "Put * before the list.")
    if any(isinstance(one, Column) for one in panels):
        raise SiteError("a column cannot hold another column", "Give all the panels to one ex.column.")
    stacked = list(map(_as_panel, panels))
    if any(one.share != 1 for one in stacked):
        hint = "Give share= to ex.column. For a taller chart, give it a height."
        raise SiteError("a panel in a column is as wide as the column, so it takes no share=", hint)
    return Column([replace(one, share=share, shares_x=share_x) for one in stacked])


def _require_share(owner: str, share: float) -> None:
    if not isinstance(share, Real) or not share > 0:
        raise SiteError(f"a {owner}'s share must be above 0, not {share!r}")


def _as_panel(given: Any) -> Panel:
    return given if isinstance(given, Panel) else panel(given)


class Figure(Definition):
    def __init__(
        self,
        steps: Sequence[AnyStep],
        panels: list[Panel],
        alt: str,
        readouts: Sequence[Readout],
        controls: Sequence[Control],
        tolerance: float,
        name: str,
    ) -> None:
        super().__init__()
        self.steps, self.panels, self.alt, self.readouts = list(dict.fromkeys(steps)), panels, alt, list(readouts)
        self.listed_controls, self.tolerance, self.name = list(controls), tolerance, name
        # Altair applies a theme when a chart is shown, which in a notebook is where its figure is made.
        altair = sys.modules.get("altair")
        self.theme: tuple[str, dict[str, Any]] = (
            (altair.theme.active, altair.theme.options) if altair else ("default", {})
        )

    def at(self, **values: Any) -> dict[str, Any]:
        """The frame at these values, with defaults for the other controls."""
        return current_host().frame(self, values)

    def _repr_html_(self) -> str:
        return current_host().html(self)

    def _ipython_display_(self) -> None:
        current_host().display(self)


def figure(
    *steps: AnyStep,
    chart: Any = None,
    alt: str = "",
    readouts: Sequence[Readout] = (),
    controls: Sequence[Control] = (),
    tolerance: float = DEFAULT_TOLERANCE,
    name: str = "",
) -> Figure:
    """Publish steps, drawn by one Altair chart or a list of panels and columns.

    `alt` describes a frame in a sentence. Without `chart`, it shows the steps' outputs in order.
    `controls` puts those controls first, in that order. `tolerance` is the change in a number that `check` lets pass.
    """
    for listed in steps:
        if not isinstance(listed, Step):
            hint = "Put @ex.step on the function." if callable(listed) else "Write ex.figure(step, step, chart=chart)."
            what = getattr(listed, "__name__", f"a {type(listed).__name__}")
            raise SiteError(f"a figure lists steps, and {what} is not one", hint)
    require_text("ex.figure", alt=alt, name=name)
    if not all(isinstance(control, Control) for control in controls):
        raise SiteError("controls= takes a list of controls")
    if not all(isinstance(readout, dict) and "kind" in readout for readout in readouts):
        raise SiteError("readouts= takes a list of ex.stat, ex.tabulate, ex.text or ex.equation")
    if name and not name.isidentifier():
        raise SiteError(f"a figure's name must be a Python identifier, not {name!r}")
    charts = [] if chart is None else chart if isinstance(chart, list | tuple) else [chart]
    row = [one.panels if isinstance(one, Column) else [_as_panel(one)] for one in charts]
    panels = [replace(one, column=place) for place, stacked in enumerate(row) for one in stacked]
    return Figure(steps, panels, alt, readouts, controls, tolerance, name)


class Claim(Definition):
    def __init__(self, function: Callable[[], Any]) -> None:
        super().__init__()
        self.function = function


def claim[Check: Callable[[], Any]](function: Check) -> Check:
    """Assert something that the prose says. It runs with the build, which fails if it does."""
    Claim(function)
    return function
