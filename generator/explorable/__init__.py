"""Precomputed explorable explanations: controls, steps and figures in Python, prose in Markdown."""

from typing import Any

from explorable import colors
from explorable.live import Live
from explorable.model.host import install

# A command that runs no step never pays for numpy, nor a site without charts for Altair.
lazy from explorable.errors import SiteError
lazy from explorable.frames.surface import Surface
lazy from explorable.model.combined import span, subset
lazy from explorable.model.controls import Control, choice, play, probe, resample, slider, toggle
lazy from explorable.model.figures import Figure, claim, column, figure, output, panel, pick
lazy from explorable.model.interact import fixed, interact
lazy from explorable.model.layers import contour, heatmap, regions, table
lazy from explorable.model.marks import curve, label, marker, rule
lazy from explorable.model.plots import axis, canvas, pixels, plot
lazy from explorable.model.readouts import equation, stat, tabulate, text
lazy from explorable.model.steps import Step, step
lazy from explorable.outputs.raw import HTML, Audio, Image

Frame = dict[str, Any]  # what a published step returns, and what `figure.at` gives

__all__ = [
    "HTML",
    "Audio",
    "Control",
    "Figure",
    "Frame",
    "Image",
    "SiteError",
    "Step",
    "Surface",
    "axis",
    "canvas",
    "choice",
    "claim",
    "colors",
    "column",
    "contour",
    "curve",
    "equation",
    "figure",
    "fixed",
    "heatmap",
    "interact",
    "label",
    "marker",
    "output",
    "panel",
    "pick",
    "pixels",
    "play",
    "plot",
    "probe",
    "regions",
    "resample",
    "rule",
    "slider",
    "span",
    "stat",
    "step",
    "subset",
    "table",
    "tabulate",
    "text",
    "toggle",
]

install(Live())


def __dir__() -> list[str]:
    return __all__
