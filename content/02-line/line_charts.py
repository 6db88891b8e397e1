"""The two views of a line that chapters 2 and 3 share: over the data, and as a point on a map of the loss."""

from functools import partial
from typing import Any

import altair as alt

import explorable as ex
from looks import either

Range = tuple[float, float]

SHOWN = (20, 104)
STAR = "M0,-1L.24,-.33L.95,-.31L.38,.12L.59,.81L0,.4L-.59,.81L-.38,.12L-.95,-.31L-.24,-.33Z"
OFF_THE_MAP = "!inrange(datum.weight, domain('x')) || !inrange(datum.bias, domain('y'))"

TOOLTIP = [
    alt.Tooltip("label:N", title="Period"),
    alt.Tooltip("x:Q", title="Previous period (%)"),
    alt.Tooltip("y:Q", title="This period (%)"),
]

# Words across a panel, for when the marks cannot show what has happened.
notice = partial(
    ex.label,
    x=alt.value(alt.expr("width / 2")),
    y=alt.value(alt.expr("0.75 * height")),
    color="red",
    fontWeight="bold",
    halo=True,
)
# The dot on a map of the loss that stands for the current line.
pin = partial(ex.marker, color="blue", size=110, stroke="paper")


def residuals(slope: str, intercept: str) -> Any:
    strokes = ex.rule("pairs", y2=f"{slope} * datum.x + {intercept}", strokeWidth=1.25, opacity=0.7)
    return strokes.encode(color=either(f"datum.y > {slope} * datum.x + {intercept}", no="purple"))


def line_plot(row: alt.NamedData, slope: str, intercept: str, *under: Any, height: int = 340) -> alt.LayerChart:
    """The data and a line. Its slope and intercept are expressions, which may use the row."""
    low, high = SHOWN
    ends = alt.Chart(row).transform_calculate(y=f"{slope} * {low} + {intercept}", y2=f"{slope} * {high} + {intercept}")
    return ex.plot(
        *under,
        ex.marker("pairs", color="ink", size=20, opacity=0.6, tooltip=TOOLTIP),
        ex.rule(ends, x=low, x2=high, y2="y2", color="blue", strokeWidth=2.5),
        notice(ends, text="↑ The line is above the chart", where=f"min(datum.y, datum.y2) > {high - 1}"),
        notice(ends, text="↓ The line is below the chart", where=f"max(datum.y, datum.y2) < {low + 1}"),
        x=ex.axis("x", "Previous period x (%)", SHOWN),
        y=ex.axis("y", "This period y (%)", SHOWN),
        height=height,
    )


def loss_map(*layers: Any, losses: Range, legend: str | bool = "MSE", **options: Any) -> alt.LayerChart:
    """The surface `losses` over a weight and a bias, with a star at the table `optimum`."""
    return ex.plot(
        ex.heatmap("losses", domain=losses, scale="log", legend=legend),
        ex.contour("losses", [60, 150, 400, 1000, 2500, 6000], color=ex.colors.muted, width=0.7, opacity=0.5),
        ex.marker("optimum", shape=STAR, size=800, fill="gold", stroke="ink", strokeWidth=1, tooltip=None),
        *layers,
        **options,
    )
