"""A sweep of pictures without explorable: `picture_sweep.py panel|loop|pool KIND FRAMES`, in a folder to write in."""

import io
import sys
from multiprocessing import get_context
from typing import Any

import numpy as np
from pictures import DRAWERS

how, kind, count = sys.argv[1], sys.argv[2], int(sys.argv[3])
VALUES = [float(value) for value in np.linspace(0, 1, count).round(4)]
if kind != "image":
    import matplotlib.pyplot as plt

    plt.switch_backend("agg")


def draw(value: float) -> Any:
    return DRAWERS[kind](value, count > 60)


def save(value: float, file: Any, plot_format: str = "png") -> None:
    picture = draw(value)
    if kind == "image":
        picture.save(file, "png")
    else:
        picture.savefig(file, format=plot_format)
        plt.close(picture)


def discard(value: float) -> None:
    save(value, io.BytesIO(), "svg")


def with_panel() -> None:
    import panel as pn

    def pane(value: float) -> Any:
        picture = draw(value)
        if kind == "image":
            return pn.pane.PNG(picture)
        plt.close(picture)
        return pn.pane.Matplotlib(picture)

    slider = pn.widgets.DiscreteSlider(options=VALUES)
    pn.Column(slider, pn.bind(pane, slider)).save("panel.html", embed=True, max_opts=count, max_states=count)


if __name__ == "__main__":
    if how == "panel":
        with_panel()
    elif how == "loop":
        for number, value in enumerate(VALUES):
            save(value, f"{number}.png")
    else:
        with get_context("fork").Pool() as pool:
            pool.map(discard, VALUES, chunksize=1)
