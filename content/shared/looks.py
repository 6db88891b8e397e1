"""Colours and shapes that depend on a mark's row."""

from typing import Any

import altair as alt

import explorable as ex

# The theme's ramp in other strengths: for small pictures, for a map under dots, and for handwriting.
_BLUE, _GREY, _ORANGE = (stop[:7] for stop in ex.colors.diverging)
VIVID = [_BLUE + "f2", _GREY + "14", _ORANGE + "f2"]
PALE = [_BLUE + "60", _GREY + "14", _ORANGE + "60"]
INK = [_BLUE + "14", _BLUE + "ff"]


def _painted(value: Any) -> Any:
    """The name of one of the theme's colours stands for that colour."""
    return getattr(ex.colors, str(value), value)


def either(test: str, yes: Any = "orange", no: Any = "blue") -> Any:
    """One value for the rows that pass a test, and another for the rest."""
    return alt.condition(test, alt.value(_painted(yes)), alt.value(_painted(no)))


def tint(test: str) -> Any:
    return either(test, "orange_tint", "blue_tint")


def by_kind(column: str, kinds: list[str], *colours: str) -> Any:
    """Each kind gets a shape as well as a colour: circle, square, triangle."""
    shapes = ["circle", "square", "triangle"][: len(kinds)]
    return {
        "color": alt.Color(f"{column}:N", legend=None).scale(domain=kinds, range=list(map(_painted, colours))),
        "shape": alt.Shape(f"{column}:N", legend=None).scale(domain=kinds, range=shapes),
    }
