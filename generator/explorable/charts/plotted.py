"""Which of a chart's tables hold numbers that a reader wants, as opposed to the geometry of a drawing."""

from explorable.charts.draft import Draft, dataset_of, in_every_group, marks, update_of, with_inputs
from explorable.frames.catalog import Json


def plotted_tables(draft: Draft) -> set[str]:
    """Those that are plotted along an axis as points, lines or bars, or as a pie."""
    vega = draft.vega
    has_axes = any(axis.get("labels", True) for axis in in_every_group(vega, "axes"))
    plotting = [mark for mark in marks(vega) if mark["type"] == "arc" or (has_axes and _plots_values(mark))]
    datasets = with_inputs(vega, [dataset_of(mark, vega) for mark in plotting])
    return {draft.sources[dataset["name"]].field for dataset in datasets if dataset["name"] in draft.sources}


def _plots_values(mark: Json) -> bool:
    if mark["type"] != "rect":
        return mark["type"] in ("symbol", "line", "area", "trail")
    channels = update_of(mark)
    is_a_shape = all("field" in channels.get(far_edge, ()) for far_edge in ("x2", "y2"))
    return not is_a_shape
