"""A frame's data, as Altair sees it."""

import json
import re
from collections.abc import Sequence
from typing import Any, Literal

import altair as alt

from explorable import colors
from explorable.errors import SiteError
from explorable.model.controls import Control

# A dataset's name is the one thing that Altair carries through every kind of composition, so options ride in it.
SOURCE_MARK = "explorable:"


def table(
    name: str, *, upto: Control | None = None, at: Control | None = None, tried: Control | None = None
) -> alt.NamedData:
    """A table of the current frame: whole, up to a control's value, at it, or at the values the reader has tried."""
    return _source(name, **_rows(upto=upto, at=at, tried=tried))


def heatmap(
    name: str,
    *,
    domain: Sequence[float] | None = None,
    scale: Literal["linear", "log"] = "linear",
    ramp: Sequence[str] | None = None,
    legend: str | bool = True,
    smooth: bool = True,
    column: str | None = None,
    at: Control | None = None,
    x_title: str | None = None,
    y_title: str | None = None,
) -> alt.Chart:
    """A layer that paints a surface or, with `column`, each surface in that column of a table."""
    if scale not in ("linear", "log"):
        raise SiteError(f"a heatmap's scale is 'linear' or 'log', not {scale!r}")
    if domain is not None and (len(domain) != 2 or domain[0] >= domain[1] or (scale == "log" and domain[0] <= 0)):
        raise SiteError(f"a heatmap's domain is (low, high), above 0 on a log scale, not {domain!r}")
    stops = list(ramp or (colors.sequential if scale == "log" else colors.diverging))
    if len(stops) < 2 or not all(re.fullmatch("#([0-9a-fA-F]{2}){3,4}", stop) for stop in stops):
        raise SiteError(f"a heatmap's ramp is two or more colours written #rrggbb or #rrggbbaa, not {ramp!r}")
    data = _source(
        name,
        draw="image",
        column=column or "",
        smooth=smooth,
        domain=[] if domain is None else [float(end) for end in domain],
        log=scale == "log",
        ramp=stops,
        legend=(column or name) if legend is True else legend or "",
        **_rows(at=at),
    )
    images = alt.Chart(data).mark_image(aspect=False, aria=False)
    return _placed(images, x_title, y_title).encode(url=alt.Url("image:N"))


def contour(
    name: str,
    level: float | str | Sequence[float] = 0.5,
    *,
    color: str = colors.ink,
    width: float = 1.5,
    opacity: float = 1,
    fill: str | None = None,
    x_title: str | None = None,
    y_title: str | None = None,
) -> alt.Chart:
    """A crisp line where a surface crosses `level`: a number, several, or the name of a control or scalar."""
    levels = [float(one) for one in level] if hasattr(level, "__iter__") and not isinstance(level, str) else [level]
    style = {"stroke": color, "strokeWidth": width, "strokeOpacity": opacity, "fill": fill}
    data = _source(name, draw="contour", smooth=True, levels=f"[{', '.join(map(str, levels))}]", style=style)
    return _placed(alt.Chart(data).mark_rect(aria=False), x_title, y_title)


def regions(
    name: str,
    level: float | str = 0.5,
    *,
    below: str = colors.blue_tint,
    above: str = colors.orange_tint,
    x_title: str | None = None,
    y_title: str | None = None,
) -> alt.LayerChart:
    """Two flat colours that meet where a surface crosses `level`."""
    ground = alt.Chart(_source(name, draw="extent", smooth=True)).mark_rect(color=below, aria=False, tooltip=None)
    border = contour(name, level, color=colors.muted, width=1, fill=above)
    return alt.LayerChart(layer=[_placed(ground, x_title, y_title), border])


def _rows(**modes: Control | None) -> dict[str, Any]:
    given = {mode: control for mode, control in modes.items() if control is not None}
    if len(given) > 1:
        raise SiteError("give only one of upto=, at= and tried=")
    for mode, control in given.items():
        if not isinstance(control, Control):
            raise SiteError(f"{mode}= takes a control, not {control!r}")
        return {"rows": mode, "control": control.serial}
    return {}


def _source(name: str, **options: Any) -> alt.NamedData:
    if not isinstance(name, str):
        hint = 'Return the data from a step, as {"name": data}, and chart "name".'
        raise SiteError(f"a chart's data is named in quotes, and not given as a {type(name).__name__}", hint)
    return alt.NamedData(name=SOURCE_MARK + json.dumps({"field": name, **options}))


def _placed(chart: alt.Chart, x_title: str | None, y_title: str | None) -> alt.Chart:
    tight = alt.Scale(zero=False, nice=False)
    return chart.encode(
        x=alt.X("x:Q", scale=tight, title=x_title or alt.Undefined),
        y=alt.Y("y:Q", scale=tight, title=y_title or alt.Undefined),
        x2=alt.X2("x2"),
        y2=alt.Y2("y2"),
    )
