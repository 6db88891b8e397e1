"""What a chart's SVG shows, in a form that can be compared."""

# Marks stay in the order in which they are painted. The parts of guides do not overlap, so those are sorted.
DRAWING = r"""(svg) => {
  const rounded = (text) => text.replace(/-?\d+\.\d+(e-?\d+)?/g, (number) => String(+(+number).toFixed(2) || 0));
  const words = (shape) => [...shape.childNodes].map((line) => line.textContent).join(" ");
  const paint = (value) => {
    const id = /#([^)]+)\)/.exec(value)?.[1];
    const stops = id && [...(svg.getElementById(id)?.children ?? [])];
    return stops ? stops.map((stop) => stop.getAttribute("stop-color")).join() : rounded(value);
  };
  const described = (shape, wanted) => {
    const attributes = [...shape.attributes].filter(({ name }) => wanted.test(name));
    const pairs = attributes.map(({ name, value }) => `${name}=${name.endsWith("href") ? value : paint(value)}`);
    return [shape.localName, ...pairs.sort(), words(shape)].join(" ");
  };
  const each = (selector, describe) => [...svg.querySelectorAll(selector)].map(describe);
  const seen = /^(?!aria-|role$|pointer-events$|style$|clip-path$)/;
  // We hide a mark that has no place, and Vega draws it in a corner.
  const lost = (item) => item.lost || ["x", "y", "width", "height"].some((key) => key in item && !isFinite(item[key]));
  const placed = (item) => /line|area|trail/.test(item.mark.marktype) || !lost(item);
  const places = (shape) => `${shape.getAttribute("class")} ${rounded(shape.getAttribute("transform") ?? "")}`;
  return {
    marks: each(".role-mark > *", (shape) => (placed(shape.__data__) ? described(shape, seen) : "nowhere")),
    ticks: each(":is(.role-axis-tick, .role-axis-grid) > *", (shape) => described(shape, /^transform$|^[xy]2$/)).sort(),
    labels: each(":is(.role-axis-label, .role-legend-label) > *", words).sort(),
    titles: each(":is(.role-axis-title, .role-legend-title, .role-title-text) > *", words).sort(),
    keys: each(":is(.role-legend-symbol, .role-legend-gradient, .role-legend-band) > *", (shape) =>
      described(shape, /^(d|fill|stroke)$/),
    ).sort(),
    layout: [
      `${svg.getAttribute("width")} ${svg.getAttribute("height")}`,
      ...each("g:is([transform], :has(> .background))", places).sort(),
      ...each(".background", (shape) => rounded(shape.getAttribute("d"))).sort(),
      ...each("[class*=-label] > *, [class*=-title] > *", (shape) => described(shape, seen)).sort(),
    ],
  };
}"""


def drawings(figure):
    """One for each live chart of a figure."""
    return figure.locator(".chart .live svg").evaluate_all(f"(charts) => charts.map({DRAWING})")


def first_difference(ours, theirs, parts=None):
    """In words, or nothing."""
    for part in parts or ours:
        if ours[part] != theirs[part]:
            pairs = zip([*ours[part], None], [*theirs[part], None], strict=False)
            own, other = next(pair for pair in pairs if pair[0] != pair[1])
            return f"{part} ({len(ours[part])} against {len(theirs[part])}): {own!s:.300} against {other!s:.300}"
    return ""
