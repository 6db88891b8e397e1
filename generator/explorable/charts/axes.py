"""Keeps the labels of categories tellable apart at any width, and prints years without a separator."""

from dataclasses import dataclass
from functools import cache

from explorable.charts.domains import Reach
from explorable.charts.draft import Draft, in_every_group, space_ticks
from explorable.charts.lettering import shortened, text_width, wrapped
from explorable.charts.poster import AxisShown, Scene
from explorable.charts.sizes import by_width
from explorable.charts.survey import extent_of
from explorable.charts.theme import UPRIGHT
from explorable.frames.catalog import Json

LABEL_GAP = 4
TURNED_ROOM, LEAST_SIDE_ROOM, SIDE_SHARE = 130, 130, 0.35
FONT_SLACK = 1.15  # for a reader whose font is wider than Arial
# Numbers that stay within the first span are taken for years, and those within the second if their title says so.
LIKELY_YEARS, POSSIBLE_YEARS = (1500, 2100), (0, 9999)


@dataclass
class _Plan:
    texts: dict[str, str | list[str]]  # for the labels that change
    room: float
    angle: int = 0
    overlap: str | bool = False


def print_years(draft: Draft, reaches: dict[str, Reach], scene: Scene) -> None:
    """The format "f" is Vega's default without its thousands separator, so it is right for any number."""
    ticks = {axis.scale: axis.values for axis in scene.axes if axis.values}
    scales = {scale["name"]: scale for scale in in_every_group(draft.vega, "scales")}
    for guide in [*in_every_group(draft.vega, "axes"), *in_every_group(draft.vega, "legends")]:
        name = next(guide[key] for key in ("scale", "fill", "stroke", "size", "opacity", *guide) if key in guide)
        if scales.get(str(name), {}).get("type") != "linear" or {"format", "formatType"} & guide.keys():
            continue
        extent = (name in reaches and reaches[name].extent) or extent_of([ticks.get(name, [])])
        first, last = POSSIBLE_YEARS if str(guide.get("title")).lower() == "year" else LIKELY_YEARS
        if extent and first <= extent[0] and extent[1] <= last:
            guide["format"] = "f"
            if all(float(end).is_integer() for end in extent):  # then no tick falls between two years
                space_ticks(guide, name, 1)


def fit_labels(draft: Draft, reaches: dict[str, Reach], scene: Scene, width: int, widths: list[int]) -> None:
    """`scene` is the chart at `width`. Numbers and dates are left to Vega, since a reader can fill in for those."""
    configured = [block for name, block in draft.vega["config"].items() if name.startswith("axis")]
    for axis in in_every_group(draft.vega, "axes"):
        may_turn = axis.get("labelAngle") == {"signal": UPRIGHT["expr"]}
        if may_turn:
            axis |= {"labelAngle": 0, "labelAlign": "center", "labelBaseline": _baseline(axis, 0)}
        shown = [one for one in scene.axes if one.scale == axis["scale"] and one.step and one.values]
        own_text = "text" in axis.get("encode", {}).get("labels", {}).get("update", {})
        values = [value for one in shown for value in one.values]
        values += reaches[axis["scale"]].categories if shown and axis["scale"] in reaches else []
        if not values or own_text or axis.get("labels") is False or not all(isinstance(one, str) for one in values):
            continue
        may_cut = not any("labelLimit" in block for block in [axis, *configured])
        fitting = _Fitting(axis, list(dict.fromkeys(values)), min(shown, key=lambda one: one.step), may_turn, may_cut)
        side_margins = width - scene.plot[0]
        stretch = {one: (one - side_margins) / max(scene.plot[0], 1) if draft.fluid else 1 for one in widths}
        fitting.apply(draft.vega, widths, stretch)


def _baseline(axis: Json, angle: int) -> str:
    return "middle" if angle == -90 else "bottom" if axis["orient"] == "top" else "top"


@dataclass
class _Fitting:
    axis: Json
    labels: list[str]
    shown: AxisShown
    may_turn: bool
    may_cut: bool

    def apply(self, vega: Json, widths: list[int], stretch: dict[int, float]) -> None:
        axis, across = self.axis, self.axis["orient"] in ("top", "bottom")
        plan = cache(lambda width: self._across(self.shown.step * stretch[width]) if across else self._down(width))
        if self.may_turn and any(plan(width).angle or plan(width).texts for width in widths):
            turned = "left" if axis["orient"] == "top" else "right"
            axis["labelAngle"] = by_width(widths, lambda width: plan(width).angle)
            axis["labelAlign"] = by_width(widths, lambda width: turned if plan(width).angle else "center")
            axis["labelBaseline"] = by_width(widths, lambda width: _baseline(axis, plan(width).angle))
            if axis.get("labelOverlap") == "greedy":
                axis["labelOverlap"] = by_width(widths, lambda width: plan(width).overlap)
        widest = max(text_width(label, self.shown.size) for label in self.labels)
        if self.may_cut and (widest > LEAST_SIDE_ROOM or any(plan(width).texts for width in widths)):
            axis["labelLimit"] = round(FONT_SLACK * max(plan(width).room for width in widths))
        if text := relabel(vega, widths, {width: plan(width).texts for width in widths}):
            update = axis.setdefault("encode", {}).setdefault("labels", {}).setdefault("update", {})
            update["text"] = {"signal": text}
            if not across or axis["orient"] == "top":  # Vega hangs further lines below the first
                share = 1 if across else 0.5
                update["dy"] = {
                    "signal": f"isArray({text}) ? (1 - length({text})) * {(self.shown.size + 2) * share} : 0"
                }

    def _cut(self, room: float) -> dict[str, str | list[str]]:
        return {**shortened(self.labels, self.shown.size, room)} if self.may_cut else {}

    def _wrapped(self, room: float, most_lines: int) -> dict[str, str | list[str]] | None:
        lines = {label: wrapped(label, self.shown.size, room, most_lines) for label in self.labels}
        if None in lines.values():
            return None
        return {label: own for label, own in lines.items() if own and len(own) > 1}

    def _down(self, width: int) -> _Plan:
        room = max(LEAST_SIDE_ROOM, SIDE_SHARE * width)
        most_lines = min(3, int(self.shown.step // (self.shown.size + 2)))
        texts = self._wrapped(room, most_lines) if self.may_cut else {}
        return _Plan(self._cut(room) if texts is None else texts, room)

    def _across(self, step: float) -> _Plan:
        level = self.may_turn or not self.axis.get("labelAngle")
        if level and (texts := self._wrapped(step - LABEL_GAP, 3)) is not None:
            return _Plan(texts, step)
        angle = -90 if step < 2 * self.shown.size else -45
        crowded = step < self.shown.size - 1
        return _Plan(self._cut(TURNED_ROOM), TURNED_ROOM, angle, "greedy" if crowded else False)


def relabel(vega: Json, widths: list[int], texts: dict[int, dict[str, str | list[str]]]) -> str:
    """An expression for a guide's label, given the texts that replace some labels at each width."""
    labels = list(dict.fromkeys(label for own in texts.values() for label in own))
    if not labels:
        return ""
    versions = [[texts[width].get(label, label) for label in labels] for width in widths]
    distinct = [version for number, version in enumerate(versions) if version not in versions[:number]]
    name = f"labels_{len(vega['signals'])}"
    vega["signals"].append({"name": name, "value": {"whole": labels, "fitted": distinct}})
    version = by_width(widths, lambda width: distinct.index(versions[widths.index(width)]))
    chosen = version["signal"] if isinstance(version, dict) else version
    return f"({name}.fitted[{chosen}][indexof({name}.whole, datum.label)] || datum.label)"
