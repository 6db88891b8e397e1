"""Layers that the chapters on classifiers share."""

from functools import partial
from typing import Any

import altair as alt

import explorable as ex
from looks import by_kind, tint
from trips import DELAY, OUTCOMES, SHARE

MAP_HEIGHT = 380  # about as high as a panel is wide, so that distances look true
TENTHS = [n / 10 for n in range(11)]  # a domain may leave room for labels past 0 and 100%, but has no ticks there
BY_OUTCOME = by_kind("outcome", OUTCOMES, "blue", "orange")

trip_map = partial(
    ex.plot,
    x=ex.axis("delay", "Delay at departure (min)", DELAY, grid=False),
    y=ex.axis("share", "Trains running late (%)", SHARE, grid=False),
    height=MAP_HEIGHT,
)

# From blue where a trip is surely on time to orange where it is surely late.
SHADING = ex.heatmap("chances", domain=(0, 1), legend=False)
TEST_MARKS = ex.marker("test_trips", filled=False, size=25.2, strokeWidth=1.1).encode(**BY_OUTCOME)


def trip_marks(table: Any = "train_trips", size: float = 36, **style: Any) -> Any:
    """Blue circles are on time and orange squares late. Training trips are solid, and TEST_MARKS hollow."""
    return ex.marker(table, size=size, stroke="paper", strokeWidth=0.6, **style).encode(**BY_OUTCOME)


def weighted_marks(table: str, column: str, size: float) -> Any:
    """Training trips whose area shows a column. A value of 1 gets the area `size`."""
    return trip_marks(table).encode(size=alt.Size(f"{column}:Q", legend=None).scale(domain=[0, 1], range=[0, size]))


DRAWN_MARKS = weighted_marks("drawn_trips", "copies", size=22)


def leaf_boxes(table: str = "leaves") -> Any:
    """A tree's leaves, as `leaf_rectangles` gives them: orange where they speak for late."""
    boxes = alt.Chart(ex.table(table)).mark_rect(stroke=ex.colors.faint, strokeWidth=0.7)
    return boxes.encode(x="x", y="y", x2="x2", y2="y2", fill=tint("datum.predicted > 0"))


def score_plot(table: str, at: ex.Control, x: Any, title: str, domain: tuple[float, float], *over: Any) -> Any:
    """The columns `train` and `test` of a table, with a dot on each at the control's value."""
    curve = partial(ex.curve, table, at=at, size=80, clip=False)
    return ex.plot(
        ex.rule(table, at=at, x=x, color="faint"),
        curve(y="train", label="Training", avoid="test"),
        curve(y="test", label="Test", avoid="train", color="orange"),
        *over,
        x=x,
        y=ex.axis("test", title, domain, format="%", ticks=TENTHS),
        height=MAP_HEIGHT,
    )
