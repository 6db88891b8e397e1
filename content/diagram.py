"""Paper for diagrams: no axes, and a unit that is as long across as it is up on any screen."""

from typing import Any

import altair as alt

import explorable as ex

# The theme's ramp in other strengths: for small pictures, for a map under dots, and for handwriting.
_BLUE, _GREY, _ORANGE = (stop[:7] for stop in ex.colors.diverging)
VIVID = [_BLUE + "f2", _GREY + "14", _ORANGE + "f2"]
PALE = [_BLUE + "60", _GREY + "14", _ORANGE + "60"]
INK = [_BLUE + "14", _BLUE + "ff"]
UNIT = "(scale('x', 1) - scale('x', 0))"  # in pixels, for sizes in Vega expressions


def paper(width: float, height: float, centre: tuple[float, float] = (0, 0)) -> dict[str, Any]:
    """Encodings for columns x and y that fit a drawing of this size into its panel."""
    across = f"max({width / 2}, {height / 2} * width / height)"
    up = f"max({height / 2}, {width / 2} * height / width)"

    def scale(middle: float, reach: str) -> alt.Scale:
        return alt.Scale(
            domain=[alt.expr(f"{middle} - {reach}"), alt.expr(f"{middle} + {reach}")], nice=False, zero=False
        )

    return {
        "x": alt.X("x:Q", scale=scale(centre[0], across), axis=None),
        "y": alt.Y("y:Q", scale=scale(centre[1], up), axis=None),
    }


def labels(*texts: tuple[float, float, str]) -> alt.Chart:
    """Fixed text, each piece at its (x, y)."""
    return alt.Chart(alt.InlineData([{"x": x, "y": y, "text": text} for x, y, text in texts])).encode(text="text:N")
