"""Wraps legends so that all of each can be read at any width."""

import math
from dataclasses import dataclass
from functools import cache
from typing import Any

from explorable.charts.axes import FONT_SLACK, relabel
from explorable.charts.domains import Reach
from explorable.charts.draft import in_every_group
from explorable.charts.lettering import shortened, text_width
from explorable.charts.poster import LegendShown, Scene
from explorable.charts.sizes import by_width
from explorable.frames.catalog import Json

VEGAS_LABEL_LIMIT, VEGAS_PADDING = 160, 10
MOST_SIDE_SHARE = 0.3  # a legend that would take more of the width moves above the plot
STACKED_BELOW = 480  # legends lie side by side in a chart that is at least this wide, if they fit
GAP_BETWEEN = 18


@dataclass
class _Plan:
    orient: str
    columns: int  # 0 for a single row
    title_beside: bool
    texts: dict[str, str | list[str]]


def _option(legend: Json, vega: Json, name: str, default: Any = None) -> Any:
    return legend.get(name, vega["config"].get("legend", {}).get(name, default))


def set_legends_out(vega: Json, reaches: dict[str, Reach]) -> None:
    """Before they are measured: titles beside rows, and rows one above another on a phone."""
    held = {scale["name"] for scale in vega["scales"]} - {name for name, reach in reaches.items() if reach.follows}
    for legend in in_every_group(vega, "legends"):
        never_empty = any(name in legend.values() for name in held)  # Vega cannot centre a title beside no entries
        if (
            never_empty
            and _option(legend, vega, "direction") == "horizontal"
            and not _option(legend, vega, "titleOrient")
        ):
            legend["titleOrient"] = "left"
    _stack_below(vega, STACKED_BELOW)


def _stack_below(vega: Json, width: float) -> None:
    narrow = f"viewWidth < {width:.0f}"
    row = {
        "direction": {"signal": f"{narrow} ? 'vertical' : 'horizontal'"},
        "margin": {"signal": f"{narrow} ? 2 : {GAP_BETWEEN}"},
    }
    layout = vega["config"].setdefault("legend", {}).setdefault("layout", {})
    layout |= {side: row for side in ("top", "bottom") if "viewWidth" in str(layout.get(side, "viewWidth"))}


def fit_legends(vega: Json, scene: Scene, widths: list[int], may_move: bool) -> None:
    in_a_row = []
    for legend in in_every_group(vega, "legends"):
        shown = next((one for one in scene.legends if one.scale in legend.values()), None)
        orient = _option(legend, vega, "orient", "right")
        if not shown or orient not in ("top", "bottom", "left", "right"):
            continue
        margin = VEGAS_PADDING + (0 if orient == "left" else scene.margins[0])
        if shown.symbols and shown.labels and _option(legend, vega, "columns") is None:
            _Fitting(vega, legend, shown, margin, may_move).apply(widths)
        if orient in ("top", "bottom"):
            in_a_row.append(shown.width + GAP_BETWEEN)
    needed = sum(in_a_row) + scene.margins[0]
    if len(in_a_row) > 1 and needed > STACKED_BELOW:
        _stack_below(vega, needed)


@dataclass
class _Fitting:
    vega: Json
    legend: Json
    shown: LegendShown
    margin: float
    may_move: bool

    def _option(self, name: str, default: Any = None) -> Any:
        return _option(self.legend, self.vega, name, default)

    def apply(self, widths: list[int]) -> None:
        plan = cache(self._plan)
        orient, beside = self._option("orient", "right"), self._option("titleOrient") == "left"
        changes = {
            "orient": (orient, by_width(widths, lambda width: plan(width).orient)),
            "columns": (0 if self._in_rows else 1, by_width(widths, lambda width: plan(width).columns)),
            "titleOrient": (
                "left" if beside else "top",
                by_width(widths, lambda width: "left" if plan(width).title_beside else "top"),
            ),
        }
        self.legend |= {name: new for name, (old, new) in changes.items() if new != old}
        widest = max(text_width(label, self.shown.size) for label in self.shown.labels)
        if self._may_cut and widest > VEGAS_LABEL_LIMIT / FONT_SLACK:
            self.legend["labelLimit"] = round(widest * FONT_SLACK)
        if text := relabel(self.vega, widths, {width: plan(width).texts for width in widths}):
            self.legend.setdefault("encode", {}).setdefault("labels", {}).setdefault("update", {})["text"] = {
                "signal": text
            }

    @property
    def _in_rows(self) -> bool:
        return bool(self._option("direction") == "horizontal")

    @property
    def _may_cut(self) -> bool:
        own_text = "text" in self.legend.get("encode", {}).get("labels", {}).get("update", {})
        return not own_text and self._option("labelLimit") is None

    def _plan(self, width: int) -> _Plan:
        orient, room = self._option("orient", "right"), width - self.margin
        texts = shortened(self.shown.labels, self.shown.size, room - self.shown.symbol_width) if self._may_cut else {}
        limit = math.inf if self._may_cut else self._option("labelLimit") or VEGAS_LABEL_LIMIT
        entries = [
            self.shown.symbol_width + min(limit, text_width(texts.get(label, label), self.shown.size))
            for label in self.shown.labels
        ]
        beside = self._option("titleOrient") == "left"
        title = self.shown.title_width + VEGAS_PADDING if beside else 0
        as_it_is = max(title + self._grid(entries, len(entries) if self._in_rows else 1), self.shown.title_width)
        at_side = orient in ("left", "right")
        if (as_it_is <= MOST_SIDE_SHARE * width or not self.may_move) if at_side else as_it_is <= room:
            return _Plan(orient, 0 if self._in_rows else 1, beside, {**texts})
        columns = max((count for count in range(1, len(entries) + 1) if self._grid(entries, count) <= room), default=1)
        return _Plan("top" if at_side else orient, columns, False, {**texts})

    def _grid(self, entries: list[float], count: int) -> float:
        """How wide the entries are in that many columns."""
        rows = math.ceil(len(entries) / count)
        columns = [entries[n::count] if self._in_rows else entries[n * rows : (n + 1) * rows] for n in range(count)]
        padding: float = self._option("columnPadding", VEGAS_PADDING)
        return sum(max(column) + padding + 1 for column in columns if column) - padding
