"""Layers that the chapters on classifiers share."""

from typing import Any

import altair as alt

import explorable as ex
from trips import delay_axis, share_axis, trip_marks

MAP_HEIGHT = 380  # about as high as a panel is wide, so that distances look true
TENTHS = [n / 10 for n in range(11)]  # a domain may leave room for labels past 0 and 100%, but has no ticks there


def trip_map(*layers: Any, title: str | None = None, phone_height: int = 270, **options: Any) -> Any:
    """A panel with delay across and the share of late trains up."""
    chart = alt.layer(*layers).properties(height=MAP_HEIGHT)
    return ex.panel(chart.properties(title=title) if title else chart, phone_height=phone_height, **options)


def shading(surface: str) -> Any:
    """From blue where a trip is surely on time to orange where it is surely late."""
    return ex.heatmap(surface, domain=(0, 1), legend=False)


def boxes(table: str) -> Any:
    """A tree's leaves, as `leaf_rectangles` gives them."""
    outlined = alt.Chart(ex.table(table)).mark_rect(stroke=ex.colors.faint, strokeWidth=0.7)
    return outlined.encode(x=delay_axis("x"), y=share_axis("y"), x2="x2", y2="y2")


def leaf_boxes(table: str) -> Any:
    tint = alt.condition("datum.predicted == 1", alt.value(ex.colors.orange_tint), alt.value(ex.colors.blue_tint))
    return boxes(table).encode(fill=tint)


def weighted_marks(table: str, column: str, largest: float, size: float = 100) -> Any:
    """Training trips whose area shows a column. A value of `largest` gets the area `size`."""
    area = alt.Size(f"{column}:Q", scale=alt.Scale(domain=[0, largest], range=[0, size]), legend=None)
    return trip_marks("train").properties(data=ex.table(table)).encode(size=area)


def level_line(value: str, name: str) -> Any:
    """A dashed line across a chart at the value of a scalar, with a key in the top corner, where no curve goes."""
    level = alt.Chart(alt.sequence(0, 1)).encode(y=alt.datum(alt.expr(value)))
    label = level.mark_text(text=f"- - - {name}", align="left", x=6, color=ex.colors.muted).encode(y=alt.value(6))
    return level.mark_rule(strokeDash=[4, 3], color=ex.colors.muted) + label


def score_curves(x: alt.X, control: Any, title: str, domain: tuple[float, float], table: str = "scores") -> Any:
    """The columns `train` and `test` of a table, with a dot on each at the control's value."""
    whole, current = alt.Chart(ex.table(table)), alt.Chart(ex.table(table, at=control))
    layers = [current.mark_rule(color=ex.colors.faint).encode(x=x)]
    for column, name, colour, is_higher in [
        ("train", "Training", ex.colors.blue, "datum.train >= datum.test"),
        ("test", "Test", ex.colors.orange, "datum.train < datum.test"),
    ]:
        y = alt.Y(f"{column}:Q", title=title).scale(domain=domain, nice=False).axis(format="%", values=TENTHS)
        # The name goes at the right-hand end, clear of the last few rows and of the other curve.
        label = (
            whole.transform_window(top=f"max({column})", bottom=f"min({column})", frame=[-5, 0])
            .transform_window(rows_left="count()", frame=[0, None])
            .transform_filter("datum.rows_left == 1")
            .transform_calculate(edge=f"{is_higher} ? datum.top : datum.bottom")
            .mark_text(
                text=name, color=colour, fontWeight="bold", align="right", dx=-6, dy=alt.expr(f"{is_higher} ? -9 : 11")
            )
        )
        layers += [
            whole.mark_line(color=colour).encode(x=x, y=y),
            current.mark_circle(color=colour, size=80, opacity=1, clip=False, tooltip=None).encode(x=x, y=y),
            label.encode(x=x, y=alt.Y("edge:Q", title=title)),
        ]
    return alt.layer(*layers).properties(height=MAP_HEIGHT)
