"""A network as a picture: a square for each neuron that shows its response, and a curve for each weight."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise, product
from math import isqrt

import altair as alt
import numpy as np

import explorable as ex
from backprop import Floats, Network
from looks import VIVID, either
from trips import grid, standardise

WIDTH = 11.6
MIDDLE, TOP = 0.55, 4.9  # heights of the output neuron and of the headings
SMALL, LARGE = 0.86, 1.3  # sides of a square
THUMBNAIL, SHARPER = standardise(grid(14)), standardise(grid(24))


def squares(sizes: Sequence[int]) -> list[list[dict[str, float]]]:
    """For each layer, the centre and half the side of each neuron's square, from the top down."""
    columns = np.linspace(-1, 1, len(sizes)) * (WIDTH - LARGE - 0.3) / 2
    placed = []
    for x, count in zip(columns, sizes, strict=True):
        side, pitch = (SMALL, 1) if count > 4 else (LARGE, 1.9 if count > 2 else 2.8)
        heights = MIDDLE + pitch * ((count - 1) / 2 - np.arange(count))
        placed.append([{"x": round(x, 3), "y": round(y, 3), "half": side / 2} for y in heights])
    return placed


def picture(response: Floats, x: float, y: float, half: float) -> ex.Surface:
    """A response to each row of a grid, placed to fill a square."""
    count = isqrt(response.size)
    reach = round(half * (count - 1) / count, 3)  # to the middle of the outermost cell
    cells = response.reshape(count, count)
    return ex.Surface(cells, x=(x - reach, x + reach), y=(y - reach, y + reach), levels=21, limits=(-1, 1))


def outline(sizes: Sequence[int]) -> ex.Frame:
    """The tables that training leaves alone."""
    columns = squares(sizes)
    names = ["Inputs", *[f"Layer {n}" for n in range(1, len(sizes) - 1)], "Output"]
    ends = zip([*columns[0], *columns[-1]], ["delay", "share", "p(late)"], strict=True)
    return {
        "frames": [square for column in columns for square in column],
        "headings": {"x": [column[0]["x"] for column in columns], "y": [TOP] * len(columns), "text": names},
        "captions": [{"x": square["x"], "y": square["y"] - 1.05, "text": text} for square, text in ends],
        "inputs": {"response": [picture(THUMBNAIL[:, n] / 2, **square) for n, square in enumerate(columns[0])]},
    }


def thumbnails_of(network: Network) -> ex.Frame:
    hidden = np.hstack(network.forward(THUMBNAIL)[1:-1])
    responses = [*hidden.T, 2 * network.probability(SHARPER) - 1]
    places = [square for column in squares(network.sizes)[1:] for square in column]
    return {"thumbnails": {"response": [picture(r, **square) for r, square in zip(responses, places, strict=True)]}}


def links_of(moments: Sequence[Network]) -> ex.Frame:
    """A row for each link: its curve as an SVG path, the neuron that it feeds, and its weight at each moment."""
    sizes, links = moments[0].sizes, []
    for layer, (sources, targets) in enumerate(pairwise(squares(sizes))):
        weights = np.round([network.weights[layer] for network in moments], 2)
        for (i, source), (j, target) in product(enumerate(sources), enumerate(targets)):
            start = source["x"] + source["half"]
            run, drop = target["x"] - target["half"] - start, source["y"] - target["y"]
            links.append(
                {
                    "x": round(start, 3),
                    "y": source["y"],
                    "curve": f"M0,0C{run / 2:.2f},0 {run / 2:.2f},{drop:.2f} {run:.2f},{drop:.2f}",
                    "target": sum(sizes[1 : layer + 1]) + j,
                    "weights": weights[:, i, j],
                }
            )
    return {"links": links}


responses = partial(ex.heatmap, column="response", domain=(-1, 1), ramp=VIVID, legend=False)
square_outline = partial(ex.marker, shape="square", filled=False, opacity=0.9, strokeJoin="round", tooltip=None)


def network_marks(moment: str, lit: str = "true") -> alt.LayerChart:
    """`moment` picks one of a link's weights, and links that are not `lit` fade. Both are Vega expressions."""
    links = ex.marker(
        alt.Chart(ex.table("links")).transform_calculate(weight=f"datum.weights[{moment}]"),
        filled=False,
        size=ex.pixels(2, squared=True),
        strokeWidth=ex.pixels("0.01 + 0.03 * min(abs(datum.weight), 6)"),
        strokeOpacity=alt.expr(f"{lit} ? min(0.25 + 0.25 * abs(datum.weight), 0.8) : 0.08"),
        tooltip=[alt.Tooltip("weight:Q", title="Weight", format="+.2f")],
    )
    return ex.plot(
        links.encode(shape=alt.Shape("curve:N", scale=None), stroke=either("datum.weight > 0")),
        responses("inputs"),
        responses("thumbnails"),
        square_outline("frames", size=ex.pixels("2 * datum.half", squared=True), strokeWidth=1.2),
        ex.label("headings", column="text", fontWeight=600),
        ex.label("captions", column="text", color="muted"),
    )
