"""The shorthand of `ex.interact` against ipywidgets itself, and the thinning of its sliders."""

import enum
import functools
import itertools
import math
import random
import time

import ipywidgets
import numpy as np
import pytest

import explorable as ex
from explorable.model.knobs import Knob, Stops, thin

NO_DEFAULT = object()


def control_of(function, **given):
    (control,) = ex.interact(function, **given).steps[0].arguments.values()
    return control


def some_shorthand(chance):
    """With a default for the function's signature."""

    def number():
        return chance.choice([chance.randint(-9, 9), chance.randint(-40, 40) / 4, round(chance.uniform(-5, 5), 2)])

    low = number()
    high = low + chance.choice([chance.randint(1, 12), chance.randint(1, 40) / 10, math.pi])
    items = chance.sample(["a", "b c", 1, 2.5, -3, None], chance.randint(1, 5))
    pairs = [(f"Item {position}", item) for position, item in enumerate(items)]
    ranges = [(low, high), (low, high, chance.choice([1, 2, 5, 0.1, 0.25, 0.3, 1 / 3]))]
    shorthand = chance.choice([*ranges, *ranges, items, pairs, dict(pairs), range(2, 7), number(), True, False])
    return shorthand, chance.choice([NO_DEFAULT, NO_DEFAULT, None, number(), chance.choice(items)])


@pytest.mark.parametrize("seed", range(4))
def test_values_and_defaults_are_those_of_ipywidgets(seed):
    chance = random.Random(seed)
    for shorthand, default in (some_shorthand(chance) for _ in range(100)):
        function = (lambda a: None) if default is NO_DEFAULT else (lambda a=default: None)
        given = {"a": shorthand}
        if chance.random() < 0.2:
            function, given = (lambda a=shorthand: None), {}
        widget = ipywidgets.interactive(function, {"manual": True}, **given).children[0]
        control, case = control_of(function, **given, max_frames=10_000), (shorthand, default)
        values, start = list(control.values), control.options["default"]
        assert start == pytest.approx(widget.value), case
        assert type(start) is type(widget.value), case
        if isinstance(widget, ipywidgets.Checkbox):
            assert (control.kind, values) == ("toggle", [False, True])
        elif isinstance(widget, ipywidgets.Dropdown):
            assert control.kind == "choice"
            blank = [("–", None)] * (widget.value is None and None not in widget._options_values)
            assert list(zip(control.spec.labels, values, strict=True)) == [*blank, *widget._options_full], case
        else:
            stops = [*np.arange(widget.min, widget.max, widget.step), widget.max, widget.value]
            assert control.kind == "slider"
            assert values == pytest.approx(sorted({round(stop, 9) for stop in stops}), abs=1e-8), case
            assert {type(value) for value in values} == {type(widget.value)}, case


def some_knob(chance):
    kind = chance.choice(["slider", "slider", "play", "span", "choice"])
    if kind == "choice":
        return Knob(kind, "", range(chance.randint(1, 7)), (0,)), None
    count = chance.choice([chance.randint(1, 12), chance.randint(10, 300), 10**9])
    low, step = chance.randint(-50, 50), chance.choice([1, 3, 0.25])
    chosen = sorted(chance.randrange(count) for _ in range(2 if kind == "span" else 1))
    return Knob(kind, "", Stops(low, low + (count - 1) * step, step), tuple(chosen)), (low, step, count)


@pytest.mark.parametrize("seed", range(4))
def test_thinning_keeps_its_promises(seed):
    def settings(counts):
        return math.prod(count * (count + 1) // 2 if knob.kind == "span" else count for knob, count in counts.items())

    chance, started = random.Random(seed), time.process_time()
    for _ in range(100):
        knobs = dict(some_knob(chance) for _ in range(chance.randint(1, 4)))
        budget = chance.choice([1, 20, 500, 2000])
        stops, fewest = thin(list(knobs), budget), {}
        for knob, slider in knobs.items():
            if slider is None:
                fewest[knob] = len(knob.values)
                assert knob.positions(stops[knob]) == list(knob.values)
                continue
            low, step, count = slider
            steps = [(knob.values[position] - low) / step for position in knob.positions(stops[knob])]
            fewest[knob] = min(count, max(3, len({0, count - 1, *knob.chosen})))
            assert len(set(steps)) == stops[knob] >= fewest[knob]
            assert steps == sorted(map(round, steps))
            assert {0, count - 1, *knob.chosen} <= set(steps) and steps[-1] == count - 1
            even = np.linspace(0, count - 1, stops[knob])
            assert all(np.abs(even - one).min() <= 0.501 for one in steps if one not in knob.chosen)
            if stops[knob] < count:  # no room is wasted, and no other slider is favoured
                assert settings(stops | {knob: stops[knob] + 1}) > budget
        assert settings(stops) <= budget or stops == fewest
        cut = [stops[knob] for knob in knobs if knob.kind in ("slider", "play") and stops[knob] < len(knob.values)]
        assert all(abs(one - other) <= 1 for one, other in itertools.combinations(cut, 2))
    assert time.process_time() - started < 5


@pytest.mark.parametrize(
    ("shorthand", "expected"),
    [
        ((0, 1, 1 / 3), [0, pytest.approx(1 / 3), pytest.approx(2 / 3), 1]),
        ((-math.pi, math.pi, math.pi), [-math.pi, 0, math.pi]),
        ((0.1, 0.4, 0.1), [0.1, 0.2, 0.3, 0.4]),
        ((1e-20, 3e-20, 1e-20), [1e-20, 2e-20, 3e-20]),
        ((0.0, 4e30), [0, 1e30, 2e30, 3e30, 4e30]),
        ((np.int64(1), np.int64(3)), [1, 2, 3]),
        ((5, 5), [5]),
    ],
)
def test_awkward_ranges(shorthand, expected):
    assert control_of(lambda a: None, a=shorthand, max_frames=5).values == expected


def test_only_long_numbers_are_rounded_beside_the_slider():
    assert control_of(lambda a: None, a=(0, math.pi)).spec.text_with_unit(33) == "3.14"
    assert control_of(lambda a: None, a=(0, 1, 0.125)).spec.text_with_unit(1) == "0.125"


def test_annotations_and_unnamed_values():
    Size = enum.Enum("Size", "small large")

    def switched(on: bool): ...
    def sized(size: Size): ...

    assert control_of(switched).kind == "toggle"
    assert control_of(sized).spec.labels == ["small", "large"]
    assert control_of(lambda f: None, f=[np.sin, lambda: 1, lambda: 2]).spec.labels == [
        "sin",
        "function",
        "function (2)",
    ]


def test_annotations_may_name_what_is_imported_only_for_a_type_checker():
    k = ex.slider([1, 2])

    def twice(k: Unimported) -> Unimported:  # noqa: F821
        return {"v": 2 * k}

    assert ex.figure(ex.step(twice)).steps[0].arguments == {"k": k}
    assert list(control_of(twice, k=(0, 2)).values) == [0, 1, 2]


def test_any_callable_will_do():
    class Scale:
        def apply(self, x):
            return {"y": 3 * x}

    def power(x, k):
        return {"y": x**k}

    assert ex.interact(Scale().apply, x=(0, 4)).at(x=4)["y"] == 12
    assert ex.interact(functools.partial(power, 2), k=(0, 4)).at(k=3)["y"] == 8
    assert ex.interact(lambda **named: {"y": sum(named.values())}, a=(0, 2), b=ex.fixed(5)).at(a=2)["y"] == 7
    again = ex.interact(ex.interact(power, x=(0, 2), k=2), x=[7], k=[2])
    assert again.at()["y"] == again(7, 2)["y"] == 49


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({}, "nothing says what values 'size' takes"),
        ({"sise": (0, 1)}, "Did you mean 'size'"),
        ({"size": ("a", "b")}, "For a choice, write a list"),
        ({"size": (8, 4)}, r"size=\(8, 4\): there is no way"),
        ({"size": (0, 4, 0)}, "in steps of 0"),
        ({"size": (0, math.inf)}, "no way from 0.0 to inf"),
        ({"size": {1, 2}}, "ordered list"),
        ({"size": range(10**9)}, "a menu of 1,000,000,000 values"),
        ({"size": ipywidgets.Button()}, "has no value"),
        ({"size": 1, "max_frames": 0}, "max_frames must be"),
        ({"size": 1, "name": "a b"}, "must be a Python identifier"),
    ],
)
def test_what_is_refused(given, message):
    with pytest.raises(ex.SiteError, match=message):
        ex.interact(lambda size: None, **given)
