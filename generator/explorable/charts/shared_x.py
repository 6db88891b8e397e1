"""One x scale for the charts of a column, as a vconcat has whose x is resolved as shared.

Each chart has a Vega view of its own. So each gets the same scale, whose domain is the union of what the charts hold.
"""

import copy
from dataclasses import replace
from typing import Any

from explorable.charts.borrowing import Loan
from explorable.charts.domains import Reach
from explorable.charts.draft import DISCRETE_SCALES, Draft, split_domain
from explorable.charts.survey import extent_of
from explorable.charts.views import layers
from explorable.errors import SiteError
from explorable.expressions import names_in
from explorable.frames.catalog import ChartSpec, Json
from explorable.frames.orders import merge_orders

OWN_AXES = "Pass share_x=False to ex.column, and each chart keeps an x axis of its own."
KINDS = {"categories": DISCRETE_SCALES, "dates": ("time", "utc")}  # any other shows numbers
NOT_MERGED = ("domain", "bins")
TICK_OPTIONS = ("values", "tickCount", "tickMinStep")


def has_x(draft: Draft) -> bool:
    """A pie has nothing to share. A chart with several x scales is refused."""
    if not draft.fluid:
        raise SiteError("a faceted or concatenated chart cannot share its x axis", OWN_AXES)
    if any(name.endswith("_x") for name in draft.scales):
        raise SiteError("a chart with independent x scales cannot share its x axis", OWN_AXES)
    if "domainRaw" in draft.scales.get("x", ()):
        hint = f"Write .interactive(bind_x=False) to zoom along y alone. Or else: {OWN_AXES}"
        raise SiteError("a chart that zooms along x cannot share its x axis", hint)
    return "x" in draft.scales


def agreed(specs: list[ChartSpec], drafts: list[Draft]) -> list[ChartSpec]:
    """Each chart with all that the author has said about any of their x scales. The highest to say a thing wins."""
    types = [draft.scales["x"]["type"] for draft in drafts]
    kinds = [next((kind for kind, own in KINDS.items() if one in own), "numbers") for one in types]
    if len(set(kinds)) > 1:
        shown = ", ".join(kinds[:-1]) + f" and {kinds[-1]}"
        raise SiteError(f"the charts of a column share their x axis, but from the top these have {shown}", OWN_AXES)
    stated = [channel.get("scale") or {} for spec in specs for channel in _x_channels(spec.vega_lite)]
    if len(named := {one["type"] for one in stated if "type" in one and kinds[0] == "numbers"}) > 1:
        cause = f"the charts of a column share their x axis, but ask for {' and '.join(sorted(named))} scales"
        raise SiteError(cause, OWN_AXES)
    common = {key: value for one in reversed(stated) for key, value in one.items() if key != "domain"}
    if "band" in types and "point" in types:
        common["type"] = "band"
    domain = next((one["domain"] for one in stated if _is_fixed(one.get("domain"))), None)
    follows = ("x",) * any("x" in spec.rescale for spec in specs)
    return [
        replace(spec, vega_lite=_stating(spec, common, domain), rescale=(*spec.rescale, *follows)) for spec in specs
    ]


def _x_channels(vega_lite: Json) -> list[Json]:
    channels = [channel for layer in layers(vega_lite) for name, channel in layer.channels if name == "x"]
    return [channel for channel in channels if "value" not in channel and channel.get("scale", {}) is not None]


def _is_fixed(domain: Any) -> bool:
    return isinstance(domain, list) or (isinstance(domain, dict) and "expr" in domain)


def _stating(spec: ChartSpec, options: Json, domain: Any) -> Json:
    vega_lite = copy.deepcopy(spec.vega_lite)
    channels = _x_channels(vega_lite)
    if domain and not any(_is_fixed(channel.get("scale", {}).get("domain")) for channel in channels):
        options = options | {"domain": domain}
    for channel in channels if options else ():
        channel["scale"] = channel.get("scale", {}) | copy.deepcopy(options)
    return vega_lite


def merge_options(drafts: list[Draft]) -> None:
    """Those that Vega-Lite chose for each chart's marks, such as `zero` and `padding`. It too keeps the first."""
    scales = [draft.scales["x"] for draft in drafts]
    merged = {key: value for scale in reversed(scales) for key, value in scale.items() if key not in NOT_MERGED}
    for scale in scales:
        scale |= copy.deepcopy(merged)


def label_the_lowest(drafts: list[Draft]) -> None:
    """The others keep their ticks and grid lines, at the places that its labels name."""
    axes = [[axis for axis in draft.vega.get("axes", ()) if axis["scale"] == "x"] for draft in drafts]
    labelled = [
        (number, axis)
        for number, own in enumerate(axes)
        for axis in own
        if axis["orient"] == "bottom" and axis.get("labels", True)
    ]
    if not labelled:
        return
    lowest, model = labelled[-1]
    ticks = {key: model[key] for key in TICK_OPTIONS if key in model}
    for axis in (axis for own in axes[:lowest] for axis in own if axis["orient"] == "bottom"):
        axis["labels"] = False
        axis.pop("title", None)
        if names_in(list(ticks.values())) <= {"width"}:  # any other signal is the lowest chart's own
            for key in TICK_OPTIONS:
                axis.pop(key, None)
            axis |= copy.deepcopy(ticks)


def sorts_by_name(draft: Draft) -> bool:
    """Ask before the domain is held."""
    domain = draft.scales["x"]["domain"]
    return isinstance(domain, dict) and domain.get("sort") is True


def unite_domains(drafts: list[Draft], reaches: list[Reach], by_name: list[bool], constant: list[set[str]]) -> Reach:
    """Call once each chart has held its own. `constant` has each chart's signals that never change."""
    scales = [draft.scales["x"] for draft in drafts]
    domains = [scale["domain"] for scale in scales]
    order = sorted(range(len(drafts)), key=by_name.__getitem__)  # a chart with an order of its own leads
    led = merge_orders(reaches[number].categories for number in order if not by_name[number])
    united = Reach(
        answers=[answer for reach in reaches for answer in reach.answers],
        categories=list(dict.fromkeys([*led, *(one for reach in reaches for one in reach.categories)])),
        follows=any(reach.follows for reach in reaches) or any(map(_is_moved, drafts, constant, strict=True)),
    )
    literal = all(map(_is_literal, domains))
    bins = next((scale["bins"] for scale in scales if "bins" in scale), None)
    loans = []
    if not literal or names_in(bins):
        loans = [Loan.of(drafts[number], f"chart{number}_", OWN_AXES) for number in order]
        bins = next((loan.bins for loan in loans if loan.bins), None)
        borrowed = {f"chart{number}_{name}" for number, own in enumerate(constant) for name in own}
        for draft, own in zip(drafts, constant, strict=True):
            own |= borrowed
            for loan in loans:
                loan.add_to(draft)

    discrete = scales[0]["type"] in DISCRETE_SCALES
    if not literal:
        # Vega's own union would keep categories in the order of an earlier frame.
        joined = f"joined({', '.join(loan.domain for loan in loans)})"
        union: Any = {"signal": f"sort({joined})" if all(by_name) else joined if discrete else f"extent({joined})"}
    elif all(domain == domains[0] for domain in domains):
        union = domains[0]
    elif discrete:
        rows = [{"data": category} for category in united.categories]
        union = {"fields": [rows]} | ({"sort": True} if all(by_name) else {})
    else:
        union = extent_of(domains)
    for scale in scales:
        scale |= copy.deepcopy({"domain": union} | ({"bins": bins} if bins else {}))
    return united


def _is_literal(domain: Any) -> bool:
    return isinstance(domain, list) and not any(isinstance(end, dict) for end in domain)


def _is_moved(draft: Draft, constant: set[str]) -> bool:
    """By a signal, as when the author has given a control for one end."""
    return bool(names_in(split_domain(draft.scales["x"]["domain"])[1]) - constant)
