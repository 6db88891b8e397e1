"""Least-squares polynomials, and a simulated curve to try them on, where the truth is known."""

from collections.abc import Sequence

import altair as alt
import numpy as np
from numpy.polynomial import Chebyshev
from numpy.typing import NDArray

import explorable as ex

Floats = NDArray[np.float64]

DEGREES = range(16)
NOISE = 0.3
ACROSS = np.linspace(0, 10, 81)
CURVE_X = alt.X("x:Q", title="Feature x", scale=alt.Scale(domain=[0, 10]), axis=alt.Axis(tickCount=5))
CURVE_Y = alt.Y("y:Q", title="Value y", scale=alt.Scale(domain=[0, 4]), axis=alt.Axis(tickCount=4))
DEGREE_X = alt.X(
    "degree:Q", title="Degree", scale=alt.Scale(domain=[-0.5, 15.5], nice=False), axis=alt.Axis(values=[0, 5, 10, 15])
)


def fit_polynomial(x: Floats, y: Floats, degree: int) -> Chebyshev:
    """The polynomial of this degree with the least squared error.

    Raw powers of a year, such as 2024¹⁴ and 2024¹⁵, rise so nearly in step that a computer cannot tell their weights
    apart. Chebyshev polynomials add up to exactly the same curves, and look nothing like one another.
    """
    return Chebyshev.fit(x, y, degree)


def rmse(model: Chebyshev, x: Floats, y: Floats) -> float:
    return float(np.sqrt(np.mean((y - model(x)) ** 2)))


def truth(x: Floats) -> Floats:
    return 2 + np.sin(0.8 * x)


def measure(count: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Noisy measurements of the truth, one from each of `count` equal stretches of x."""
    x = 10 * (np.arange(count) + rng.uniform(size=count)) / count
    return x, truth(x) + rng.normal(0, NOISE, count)


def drawable(values: Floats, low: float, high: float, digits: int) -> Floats:
    """Rounded to what can be seen, and cut off far outside a chart that shows `low` to `high`."""
    margin = 10 * (high - low)
    near: Floats = np.clip(values, low - margin, high + margin)
    return near.round(digits)


def error_lines(table: str, colours: dict[str, str], limits: Sequence[float], title: str) -> alt.LayerChart:
    """A line of error by degree for each named column. An arrowhead stands for an error too large for the chart."""
    y = alt.Y("error:Q", title=title, scale=alt.Scale(domain=limits, nice=False), axis=alt.Axis(tickCount=4))
    layers = []
    for column, colour in colours.items():
        errors = alt.Chart(ex.table(table)).transform_calculate(error=f"datum.{column}").encode(x=DEGREE_X)
        too_large = errors.transform_filter(f"datum.error > {limits[1]}")
        layers += [
            errors.mark_line(color=colour, strokeWidth=2.5).encode(y=y),
            too_large.mark_point(shape="triangle-up", filled=True, size=55, color=colour, opacity=1).encode(
                y=alt.value(5), tooltip=["degree:Q", alt.Tooltip("error:Q", title=column, format=",.1f")]
            ),
        ]
    return alt.LayerChart(layer=layers)


def solid(chart: alt.Chart, colour: str, size: int = 42) -> alt.Chart:
    dots: alt.Chart = chart.mark_circle(color=colour, size=size, opacity=1)
    return dots


def hollow(chart: alt.Chart, colour: str, size: int = 26) -> alt.Chart:
    rings: alt.Chart = chart.mark_point(color=colour, size=size, filled=False, strokeWidth=1.3, opacity=0.9)
    return rings
