"""Which of a figure's tables hold numbers that a reader wants, as opposed to the geometry of a drawing."""

from collections.abc import Iterator

from explorable.catalog import FigureSpec, Json
from explorable.charts.compile import Panel
from explorable.charts.draft import dataset_of, in_every_group, marks, update_of, with_inputs


def telling_tables(figure: FigureSpec, panels: list[Panel]) -> list[str]:
    """Those that are tabulated, or plotted along an axis as points, lines or bars."""
    tabulated = [readout["name"] for readout in figure.readouts if readout["kind"] == "table"]
    return sorted({*tabulated, *(name for panel in panels for name in _plotted_tables(panel.runtime))})


def _plotted_tables(panel: Json) -> Iterator[str]:
    vega, sources = panel["vega"], panel["sources"]
    has_axes = any(axis.get("labels", True) for axis in in_every_group(vega, "axes"))
    for mark in marks(vega):
        if mark["type"] == "arc" or (has_axes and _plots_values(mark)):
            datasets = with_inputs(vega, [dataset_of(mark, vega)])
            yield from (sources[dataset["name"]]["field"] for dataset in datasets if dataset["name"] in sources)


def _plots_values(mark: Json) -> bool:
    if mark["type"] != "rect":
        return mark["type"] in ("symbol", "line", "area", "trail")
    channels = update_of(mark)
    is_a_shape = all("field" in channels.get(far_edge, ()) for far_edge in ("x2", "y2"))
    return not is_a_shape
