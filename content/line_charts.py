"""The two views of a line that chapters 2 and 3 share: over the data, and as a point on a map of the loss."""

from typing import Any

import altair as alt

import explorable as ex

Range = tuple[float, float]

SHOWN = (20, 104)
LOSSES = (40, 12_000)
STAR = "M0,-1L.24,-.33L.95,-.31L.38,.12L.59,.81L0,.4L-.59,.81L-.38,.12L-.95,-.31L-.24,-.33Z"

BEFORE = alt.X("x:Q", title="Previous period x (%)").scale(domain=SHOWN, nice=False)
AFTER = alt.Y("y:Q", title="This period y (%)").scale(domain=SHOWN, nice=False)


def notice(chart: Any, text: str, when: str) -> Any:
    """Words across a panel, for when the marks cannot show what has happened. Both are expressions."""
    place = {"x": alt.value(alt.expr("width / 2")), "y": alt.value(alt.expr("0.75 * height"))}
    shown = chart.transform_filter(when).transform_calculate(words=text).encode(text="words:N", **place)
    halo = shown.mark_text(fontWeight="bold", stroke=ex.colors.paper, strokeWidth=5, strokeJoin="round")
    return halo + shown.mark_text(fontWeight="bold", color=ex.colors.red)


def scatter(height: int = 320) -> Any:
    tooltip = [
        alt.Tooltip("label:N", title="Period"),
        alt.Tooltip("x:Q", title="Previous period (%)"),
        alt.Tooltip("y:Q", title="This period (%)"),
    ]
    dots = alt.Chart(ex.table("pairs"), height=height).mark_circle(color=ex.colors.ink, size=20, opacity=0.6)
    return dots.encode(x=BEFORE, y=AFTER, tooltip=tooltip)


def residuals(slope: str, intercept: str) -> Any:
    sign = alt.when("datum.y > datum.predicted").then(alt.value(ex.colors.orange))
    return (
        alt.Chart(ex.table("pairs"))
        .transform_calculate(predicted=f"{slope} * datum.x + {intercept}")
        .mark_rule(strokeWidth=1.25, opacity=0.7)
        .encode(x=BEFORE, y=AFTER, y2="predicted:Q", color=sign.otherwise(alt.value(ex.colors.purple)))
    )


def straight_line(chart: alt.Chart, slope: str, intercept: str) -> Any:
    low, high = SHOWN
    ends = chart.transform_calculate(
        x=str(low), x2=str(high), y=f"{slope} * {low} + {intercept}", y2=f"{slope} * {high} + {intercept}"
    )
    line = ends.mark_rule(color=ex.colors.blue, strokeWidth=2.5).encode(x=BEFORE, y=AFTER, x2="x2:Q", y2="y2:Q")
    above, below = f"min(datum.y, datum.y2) > {high - 1}", f"max(datum.y, datum.y2) < {low + 1}"
    words = f"{above} ? '↑ The line is above the chart' : '↓ The line is below the chart'"
    return line + notice(ends, words, when=f"{above} || {below}")


def map_axes(weight_title: str, weights: Range, bias_title: str, biases: Range) -> dict[str, Any]:
    return {
        "x": alt.X("weight:Q", title=weight_title).scale(domain=weights, nice=False).axis(grid=False),
        "y": alt.Y("bias:Q", title=bias_title).scale(domain=biases, nice=False).axis(grid=False),
    }


def loss_map(axes: dict[str, Any], legend: str | bool = "MSE", losses: Range = LOSSES) -> Any:
    """The surface `losses`, with a star at the table `optimum`."""
    star = alt.Chart(ex.table("optimum")).mark_point(
        shape=STAR, size=800, fill=ex.colors.gold, stroke=ex.colors.ink, strokeWidth=1, opacity=1, tooltip=None
    )
    return (
        ex.heatmap("losses", domain=losses, scale="log", legend=legend)
        + ex.contour("losses", [60, 150, 400, 1000, 2500, 6000], color=ex.colors.muted, width=0.7, opacity=0.5)
        + star.encode(**axes)
    )


def marker(chart: Any, clip: bool = True) -> Any:
    style: dict[str, Any] = {"stroke": ex.colors.paper, "strokeWidth": 1.5, "opacity": 1, "tooltip": None}
    return chart.mark_circle(color=ex.colors.blue, size=110, clip=clip, **style)
