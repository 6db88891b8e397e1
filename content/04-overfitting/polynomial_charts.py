"""The plots that chapters 4 and 5 share: a fitted curve, and its error by degree."""

from functools import partial
from typing import Any

import altair as alt

import explorable as ex

curve_plot = partial(ex.plot, x=ex.axis("x", "Feature x", (0, 10), ticks=5), y=ex.axis("y", "Value y", (0, 4), ticks=4))
# Whatever belongs to the test rows is a hollow orange ring.
ring = partial(ex.marker, color="orange", filled=False, strokeWidth=1.3, opacity=0.9)


def error_plot(*layers: Any, title: str, highest: float = 1) -> alt.LayerChart:
    x = ex.axis("degree", "Degree", (-0.5, 15.5), ticks=[0, 5, 10, 15])
    return ex.plot(*layers, x=x, y=ex.axis("error", title, (0, highest), ticks=4))


def error_line(column: str, colour: str, highest: float = 1) -> Any:
    """An arrowhead stands for an error too large for the chart."""
    arrowheads = ex.marker(
        "errors",
        y=alt.value(5),
        where=f"datum.{column} > {highest}",
        shape="triangle-up",
        size=55,
        color=colour,
        tooltip=["degree:Q", alt.Tooltip(f"{column}:Q", format=",.1f")],
    )
    return ex.curve("errors", y=column, color=colour, strokeWidth=2.5) + arrowheads


def training_and_test(degree: ex.Control, *under: Any, title: str, highest: float = 1) -> alt.LayerChart:
    return error_plot(
        ex.rule(x="degree", color="faint"),
        *under,
        error_line("training", "blue", highest),
        error_line("test", "orange", highest),
        ex.marker("errors", at=degree, y="training", size=80),
        ring("errors", at=degree, y="test", size=90),
        title=title,
        highest=highest,
    )
