"""A control as `interact` asks for it, which may have far more values than can be swept, and how it is thinned."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from explorable.errors import SiteError
from explorable.frames.combinations import count_combinations
from explorable.model.combined import Combined
from explorable.model.controls import Control, Options

FEWEST_STOPS = 3
THINNED_KINDS = ("slider", "play", "span")
DIGITS = 12  # past these, a float's digits are taken for rounding noise
HAIR = 1e-6  # of a step
MOST_STEPS = 10**DIGITS  # a range with more is walked in every tenth of them, or every hundredth


class Stops(Sequence[Any]):
    """From `low` to `high` in steps, with `high` and the `others` even if they lie between two. Made one at a time."""

    def __init__(self, low: float, high: float, step: float, others: Iterable[float] = ()) -> None:
        if not (0 < step < math.inf and low <= high and math.isfinite(high - low)):
            raise SiteError(f"there is no way from {low} to {high} in steps of {step}", "Write (min, max, step).")
        asked = [low, high, *others]
        self._type = int if all(isinstance(number, int) for number in (step, *asked)) else float
        self._low, self._step = _exact(low), _exact(step)
        while _exact(high) - self._low > MOST_STEPS * self._step:
            self._step *= 10
        self._decimals = DIGITS - math.floor(math.log10(self._step))
        self._on_steps = math.floor(self._steps_to(_exact(high))) + 1
        # These stay as they were given, by their number of steps, so that π is never passed by a rounding.
        self._asked = {self._steps_to(number): number for number in map(_exact, asked)}
        between = sorted(steps for steps in self._asked if steps.denominator > 1)
        self._between = {math.floor(steps) + count: steps for count, steps in enumerate(between, 1)}

    def _steps_to(self, number: Fraction) -> Fraction:
        """Three steps of 1/3 reach 1, though no float is a third."""
        steps = (number - self._low) / self._step
        return Fraction(round(steps)) if self._type is float and abs(steps - round(steps)) < HAIR else steps

    def __len__(self) -> int:
        return self._on_steps + len(self._between)

    def __getitem__(self, position: Any) -> Any:
        position = range(len(self))[position]
        steps = self._between.get(position, position - sum(other < position for other in self._between))
        return self._type(self._asked.get(steps, round(self._low + steps * self._step, self._decimals)))

    def position_of(self, value: float) -> int:
        steps = self._steps_to(_exact(value))
        return math.ceil(steps) + sum(other < steps for other in self._between.values())


def _exact(number: float) -> Fraction:
    """The short decimal that a float stands for, if there is one, so that three steps of 0.1 are 0.3."""
    if isinstance(number, int):
        return Fraction(number)
    short = f"{number:.{DIGITS}g}"
    return Fraction(short if math.isclose(float(short), number, rel_tol=1e-14) else number)


@dataclass(eq=False)
class Knob:
    kind: str  # that of the control
    label: str
    values: Sequence[Any]
    chosen: tuple[int, ...]  # the positions of the default: one, or those of a span or a subset
    labels: Sequence[str] | None = None
    format: str = ""
    extras: dict[str, Any] = field(default_factory=dict)

    def count_with(self, stops: int) -> int:
        return count_combinations(self.kind, stops) if self.kind in ("span", "subset") else stops

    def positions(self, stops: int) -> list[int]:
        """Evenly spread, with both ends. The default takes the place of the stop that is nearest to it."""
        last = len(self.values) - 1
        if stops > last:
            return list(range(last + 1))
        spread = [(2 * number * last + stops - 1) // (2 * (stops - 1)) for number in range(stops)]
        for wanted in set(self.chosen).difference(spread):
            free = [position for position in spread[1:-1] if position not in self.chosen]
            spread[spread.index(min(free, key=lambda position: abs(position - wanted)))] = wanted
        return sorted(spread)

    def control(self, stops: int, by_position: bool = False) -> Control:
        """With `by_position`, a labelled value stands as its position in `values`, and is never copied."""
        positions = self.positions(stops)
        given = {position: position if by_position and self.labels else self.values[position] for position in positions}
        options: Options = {"label": self.label}
        values: Any = list(given.values())
        defaults = [given[position] for position in self.chosen]
        if self.labels:
            labels = _told_apart(self.labels)
            values = {labels[position]: value for position, value in given.items()}
        elif _tells_apart(self.format, values):
            options["format"] = self.format
        if self.kind in ("span", "subset"):
            return Combined(self.kind, values, options | {"default": tuple(defaults)})
        return Control(self.kind, values, options | {"default": defaults[0]}, **self.extras)


def _told_apart(labels: Sequence[str]) -> list[str]:
    counts: Counter[str] = Counter()
    told = []
    for label in (label.strip().removesuffix("\\") or "–" for label in labels):
        counts[label] += 1
        told.append(label if counts[label] == 1 else f"{label} ({counts[label]})")
    return told


def _tells_apart(spec: str, values: list[Any]) -> bool:
    """A widget's format is JavaScript's, and may be too coarse for its steps."""
    try:
        return not spec.endswith(("n", "c")) and len({format(value, spec) for value in values}) == len(values)
    except ValueError, TypeError:
        return False


def thin(knobs: list[Knob], budget: int) -> dict[Knob, int]:
    """How many values each keeps. Menus keep all; sliders gain stops in turn for as long as the settings fit."""
    stops = {knob: len(knob.values) for knob in knobs}
    growing = [knob for knob in knobs if knob.kind in THINNED_KINDS]
    for knob in growing:
        needed = {0, stops[knob] - 1, *knob.chosen}
        stops[knob] = min(stops[knob], max(FEWEST_STOPS, len(needed)))
    while growing:
        knob = min(growing, key=stops.__getitem__)
        if stops[knob] < len(knob.values) and count_settings(stops | {knob: stops[knob] + 1}) <= budget:
            stops[knob] += 1
        else:
            growing.remove(knob)
    return stops


def count_settings(stops: dict[Knob, int]) -> int:
    return math.prod(knob.count_with(count) for knob, count in stops.items())


def what_was_thinned(names: dict[Knob, str], stops: dict[Knob, int], budget: int) -> str:
    """Empty if nothing was."""
    cuts = [f"{names[one]} {len(one.values):,} → {count:,}" for one, count in stops.items() if count < len(one.values)]
    whole, kept = count_settings({knob: len(knob.values) for knob in stops}), count_settings(stops)
    return f"thinned from {whole:,} settings to {kept:,}, for max_frames = {budget:,}: {', '.join(cuts)}" * bool(cuts)
