"""How large a chart is drawn, and values that change with its width."""

import json
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from explorable.charts.domains import Reach
from explorable.charts.draft import DISCRETE_SCALES
from explorable.charts.poster import Scene, Size
from explorable.charts.views import views
from explorable.frames.catalog import ChartSpec, Json

# These match styles/figures.css.
WIDE, PHONE, GAP = 860, 328, 20
PHONE_UP_TO = 560
DEFAULT_HEIGHT, STACKED_HEIGHT = 320, 200
GUIDES_HEIGHT, GUIDES_WIDTH = 70, 110  # what axes and a legend usually take
WIDTHS = (240, PHONE, 400, 480, 560, 700, WIDE)  # a layout is worked out for each, and serves up to the next
MOST_ROOM = 0.4  # of the chart, on any one side, for marks that reach past the plot


@dataclass
class Box:
    """The room that a chart gets."""

    column: int  # the panel's width in a wide page
    most_width: int | None = None
    heights: tuple[int, int] | None = None  # there and on a phone; None for a chart that sizes itself
    own_phone_poster: bool = False  # even if it is narrow, as where titles take more lines on a phone

    @property
    def width(self) -> int:
        return min(self.column, self.most_width or WIDE)

    @property
    def poster_sizes(self) -> list[Size]:
        if not self.heights:
            return [None]
        wide, phone = (self.width, self.heights[0]), (min(PHONE, self.most_width or PHONE), self.heights[1])
        serves_a_phone = self.width <= 1.35 * PHONE and not self.own_phone_poster
        return [wide] if serves_a_phone else [wide, phone]


@dataclass
class Wanted:
    """The size that the author gave a single plot: pixels, {"step": pixels for each category}, or None."""

    width: Any
    height: Any

    @classmethod
    def take(cls, vega_lite: Json) -> Wanted:
        configured = vega_lite["config"].get("view", {})
        sizes = []
        for key, option in (("width", "continuousWidth"), ("height", "continuousHeight")):
            given = [view.pop(key) for view in views(vega_lite) if key in view]
            sizes.append(next((size for size in given if size != "container"), configured.get(option)))
        return cls(*sizes)

    def most_width(self, scales: dict[str, Json], reaches: dict[str, Reach]) -> int | None:
        return _pixels(self.width, _slots("x", scales, reaches), GUIDES_WIDTH)

    def heights(
        self, scales: dict[str, Json], reaches: dict[str, Reach], panel: ChartSpec, alone: bool, stacked: bool
    ) -> tuple[int, int]:
        """In a wide page, and on a phone. It is `alone` in its figure, or `stacked` in a column, or neither."""
        rows = _slots("y", scales, reaches)
        height = _pixels(self.height, rows, GUIDES_HEIGHT)
        if rows and not isinstance(self.height, int | float):
            height = height or min(GUIDES_HEIGHT + 36 * rows, max(DEFAULT_HEIGHT, GUIDES_HEIGHT + 16 * rows))
            return height, panel.phone_height or height
        height = height or (STACKED_HEIGHT if stacked else DEFAULT_HEIGHT)
        return height, panel.phone_height or min(height, max(160, round(height * (0.85 if alone else 0.66))))


def _pixels(size: Any, slots: int, guides: int) -> int | None:
    if isinstance(size, dict):
        return round(size["step"] * slots + guides) if slots else None
    return None if size is None else round(size)


def _slots(axis: str, scales: dict[str, Json], reaches: dict[str, Reach]) -> int:
    """The most categories that an axis shows at once, or 0 if it shows none."""
    if scales.get(axis, {}).get("type") not in DISCRETE_SCALES:
        return 0
    reach = reaches[axis]
    at_once = [len(domain) for answer in reach.answers for _, domain in answer.found]
    count = max(at_once) if reach.follows and at_once else len(reach.categories)
    return count * max(1, len(reaches[f"{axis}Offset"].categories) if f"{axis}Offset" in reaches else 1)


def by_width(widths: list[int], choose: Callable[[int], Any]) -> Any:
    """What `choose` gives for the chart's width: itself if that is always the same, and otherwise a signal."""
    chosen = [choose(width) for width in widths]
    changes = [
        (width, before) for width, before, now in zip(widths[1:], chosen, chosen[1:], strict=False) if before != now
    ]
    tests = "".join(f"viewWidth < {width} ? {json.dumps(before)} : " for width, before in changes)
    return {"signal": tests + json.dumps(chosen[-1])} if changes else chosen[0]


def reserve_room(vega: Json, rehearsed: dict[tuple[int, int], list[Scene]]) -> None:
    """A steady chart is laid out with no marks in it, so an unseen one stands in for those that reach past the plot."""
    needed = {}
    for (width, height), scenes in sorted(rehearsed.items()):
        (left, top, *_), (plot_width, plot_height) = scenes[0].margins, scenes[0].plot
        margins = [left, top, width - left - plot_width, height - top - plot_height]
        reaches = [max(scene.overhang[side] for scene in scenes) for side in range(4)]
        limits = [MOST_ROOM * length for length in (width, height, width, height)]
        needed[width] = [
            math.ceil(min(reach, limit)) if reach > margin + 6 else 0  # the padding takes a symbol on the edge
            for reach, margin, limit in zip(reaches, margins, limits, strict=True)
        ]
    left, top, right, bottom = (max(sides) for sides in zip(*needed.values(), strict=True))
    if left or top or right or bottom:
        corners = {"x": f"-{left}", "y": f"-{top}", "x2": f"width + {right}", "y2": f"height + {bottom}"}
        update = {name: {"signal": place} for name, place in corners.items()}
        vega["marks"].append({"type": "rect", "role": "room", "interactive": False, "encode": {"update": update}})
