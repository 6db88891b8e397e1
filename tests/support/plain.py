"""The oracle for charts: plain Vega-Lite, with a frame's rows inline, in a new view each time, in UTC."""

import json
from contextlib import contextmanager

import vl_convert

from support.drawings import DRAWING, drawings, first_difference

# By their names inside vl-convert; nothing is fetched.
WHOLE_VEGA = """
import * as whole from "https://cdn.jsdelivr.net/npm/vega@6.2.0/+esm";
import { compile } from "https://cdn.jsdelivr.net/npm/vega-lite@6.4.1/+esm";
Object.assign(window, { vega: whole, vegaLite: { compile } });
"""
# `steady` lays our held domains and bins over the compiled spec. The plain domains are read before any of that rounds.
DRAW = f"""async ([text, steady, size]) => {{
  const spec = {{ ...JSON.parse(text), ...(size && {{ width: size[0], height: size[1], autosize: "pad" }}) }};
  const compiled = vegaLite.compile(spec, {{ logger: vega.logger(vega.None) }}).spec;
  const fromData = (compiled.scales ?? []).filter(({{ domain }}) => JSON.stringify(domain ?? "").includes('"data":'));
  const bins = (compiled.data ?? []).flatMap((data) => data.transform ?? []).filter(({{ type }}) => type === "bin");
  const extents = bins.map((bin) => [bin.signal, bin.extent.signal]).filter(([, extent]) => extent);
  for (const bin of bins) bin.extent = steady.bins[bin.signal] ?? bin.extent;
  for (const scale of fromData) {{
    const type = ["ordinal", "band", "point"].includes(scale.type) ? "ordinal" : "linear";
    compiled.scales.push({{ name: `raw ${{scale.name}}`, type, zero: false, domain: scale.domain }});
    const {{ held, widens, sort }} = steady.domains[scale.name] ?? {{}};
    const {{ data, fields = [scale.domain] }} = scale.domain;
    const parts = fields.map((field) => (typeof field == "string" ? {{ data, field }} : field));
    if (held) scale.domain = {{ fields: [held.map((data) => ({{ data }})), ...(widens ? parts : [])], sort }};
  }}
  document.body.replaceChildren(document.createElement("div"));
  const view = new vega.View(vega.parse(compiled), {{ renderer: "svg", container: document.body.firstChild }});
  view.logLevel(vega.None);
  vega.setRandom(vega.randomLCG(1));
  await view.runAsync();
  const plain = (values) => values.map((value) => (value instanceof Date ? +value : value));
  return JSON.stringify({{
    drawing: ({DRAWING})(document.querySelector("svg")),
    domains: Object.fromEntries(fromData.map(({{ name }}) => [name, plain(view.scale(`raw ${{name}}`).domain())])),
    bins: Object.fromEntries(extents.map(([name, extent]) => [name, view.signal(extent)])),
  }});
}}"""
PLOT_SIZE = """(figure) => {
  const { width, height } = figure.querySelector(".live .role-frame > g").__data__;
  return [width, height];
}"""


@contextmanager
def plain_vega_lite(browser):
    bundle = vl_convert.javascript_bundle(WHOLE_VEGA, vl_version="6.4")
    with browser.new_context(timezone_id="UTC") as context:
        page = context.new_page()
        page.add_script_tag(content=f"(() => {{{bundle}\n}})()")
        yield page


def runtime_panel(dist, id):
    (path,) = dist.glob(f"assets/{id}-*.json")
    return json.loads(path.read_text(encoding="utf-8"))["panels"][0]


def _steady(vega):
    transforms = [one for dataset in vega["data"] for one in dataset.get("transform", ()) if one["type"] == "bin"]
    domains = {}
    for scale in vega["scales"]:
        domain = scale.get("domain")
        parts = domain.get("fields", []) if isinstance(domain, dict) else [domain]
        lists = [part for part in parts if isinstance(part, list)]
        if lists:
            held = [value["data"] if isinstance(value, dict) else value for part in lists for value in part]
            numeric = scale["type"] not in ("ordinal", "band", "point")
            sort = {"sort": domain["sort"]} if "sort" in domain else {}
            held = [min(held), max(held)] if numeric and len(lists) > 1 else held
            domains[scale["name"]] = {"held": held, "widens": len(lists) < len(parts), **sort}
    bins = {one["signal"]: one["extent"] for one in transforms if isinstance(one["extent"], list)}
    return {"domains": domains, "bins": bins}


def _without_fitting(drawing):
    """Labels may be wrapped, years lose their separator, and some colours of text are spelt in capitals."""
    marks = [mark.lower() for mark in drawing["marks"]]
    return drawing | {"marks": marks, "labels": sorted(label.replace(",", "") for label in drawing["labels"])}


def differences(oracle, reader, dist, id, spec, frames, order):
    """Moves the slider `k` through `order`. `frames` has, for each k, the spec's datasets and parameters.

    Returns what differs from plain Vega-Lite, and the names of the scales that were left to follow the frame.
    """
    panel = runtime_panel(dist, id)
    steady = _steady(panel["vega"])
    config = json.loads((dist / f"figures/{id}/chart.vl.json").read_text(encoding="utf-8"))["config"]
    config |= {"range": panel["vega"]["config"]["range"]} if "range" in config else {}
    found, plain = [], {}
    for k in order:
        figure = reader.slide(id, "k", k)
        whole = spec | frames[k] | {"config": config}
        size = figure.evaluate(PLOT_SIZE) if panel["fluid"] else None
        plain[k] = json.loads(oracle.evaluate(DRAW, [json.dumps(whole), steady, size]))
        pair = map(_without_fitting, [drawings(figure)[0], plain[k]["drawing"]])
        if difference := first_difference(*pair, ["marks", "ticks", "labels", "titles", "keys"]):
            found.append(f"{id} at k={k}: {difference}")
    first = plain[order[0]]
    for name in first["domains"].keys() & steady["domains"].keys():
        ours, seen = steady["domains"][name], [one["domains"][name] for one in plain.values()]
        kind = next(scale["type"] for scale in panel["vega"]["scales"] if scale["name"] == name)
        if not ours["widens"] and not _is_union(ours["held"], seen, "ordinal" if "sort" in ours else kind):
            found.append(f"{id}: the scale {name} holds {ours['held']}, and the frames have {seen}")
    for name in first["bins"].keys() & steady["bins"].keys():
        if not _is_union(steady["bins"][name], [one["bins"][name] for one in plain.values()], "linear"):
            found.append(f"{id}: the bins {name} span {steady['bins'][name]}")
    return found, first["domains"].keys() - steady["domains"].keys()


def _is_union(held, domains, kind):
    values = [value for domain in domains for value in domain]
    if kind == "ordinal":
        return set(held) == set(values)
    if kind in ("band", "point"):
        return set(held) == set(values) and all(own == [one for one in held if one in own] for own in domains)
    values = [value for value in values if value is not None]
    return all(
        abs(ours - plain) <= 1e-9 * abs(plain) for ours, plain in zip(held, [min(values), max(values)], strict=True)
    )
