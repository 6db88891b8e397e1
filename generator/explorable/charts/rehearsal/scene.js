/** Measures what a view has drawn. */

const FILLED_MARKS = ["rect", "arc", "shape", "symbol"];
const MOST_TEXTS_TRIED = 40;

/** @param {any} mark @returns {Generator<any>} It and all the marks inside it. */
function* marksIn(mark) {
  yield mark;
  if (mark.marktype === "group") for (const group of mark.items) for (const inner of group.items) yield* marksIn(inner);
}

/** @param {any} mark @param {string} role @returns {any[]} */
function itemsIn(mark, role) {
  return [...marksIn(mark)].filter((inner) => inner.role === role).flatMap((inner) => inner.items);
}

/** @param {any} shape @param {number} x @param {number} y */
function covers(shape, x, y) {
  if (shape.mark.marktype !== "arc") return shape.bounds.contains(x, y);
  const radius = Math.hypot(x - shape.x, y - shape.y);
  return radius >= (shape.innerRadius ?? 0) && radius <= shape.outerRadius && shape.bounds.contains(x, y);
}

/** @param {any} text A mark. @returns {(string | null)[]} The colour under some of its items; null for the page. */
function fillsUnder(text) {
  const earlier = text.group.items.slice(0, text.group.items.indexOf(text));
  const shapes = earlier
    .filter((/** @type {any} */ mark) => mark.role === "mark" && FILLED_MARKS.includes(mark.marktype))
    .flatMap((/** @type {any} */ mark) => mark.items)
    .filter((/** @type {any} */ shape) => typeof shape.fill === "string" && shape.fill !== "transparent")
    .filter((/** @type {any} */ shape) => (shape.opacity ?? 1) * (shape.fillOpacity ?? 1) >= 0.6);
  const stride = Math.ceil(text.items.length / MOST_TEXTS_TRIED);
  return text.items
    .filter((/** @type {any} */ item, /** @type {number} */ number) => number % stride === 0 && !item.bounds.empty())
    .map((/** @type {any} */ { bounds }) => {
      const [x, y] = [(bounds.x1 + bounds.x2) / 2, (bounds.y1 + bounds.y2) / 2];
      return shapes.findLast((/** @type {any} */ shape) => covers(shape, x, y))?.fill ?? null;
    });
}

/** @param {any} mark */
function describeAxis(mark) {
  const [axis] = mark.items;
  const labels = itemsIn(mark, "axis-label");
  const step = mark.group.context.scales[axis.datum.scale].value.step?.();
  const values = labels.map((label) => label.datum.value);
  return {
    scale: axis.datum.scale,
    step,
    values,
    labels: labels.map((label) => label.datum.label),
    size: labels[0]?.fontSize,
  };
}

/** @param {any} mark */
function describeLegend(mark) {
  const [legend] = mark.items;
  const labels = itemsIn(mark, "legend-label");
  return {
    scale: Object.values(legend.datum.scales)[0],
    symbols: legend.datum.type === "symbol",
    beside: ["left", "right"].includes(legend.orient),
    width: legend.width,
    height: legend.height,
    title_width: itemsIn(mark, "legend-title")[0]?.bounds.width() ?? 0,
    labels: labels.map((label) => String(label.datum.label)),
    size: labels[0]?.fontSize,
    symbol_width: Math.max(0, ...labels.map((label) => label.x)),
  };
}

/** @param {any} view */
export function describeScene(view) {
  const { root } = view.scenegraph();
  const marks = [...marksIn(root)];
  const ofRole = (/** @type {string} */ role) => marks.filter((mark) => mark.role === role && mark.items.length);
  const [plot] = root.items;
  const bounds = plot.bounds.clone().set(0, 0, plot.width, plot.height);
  for (const mark of plot.items) if (["mark", "scope"].includes(mark.role)) bounds.union(mark.bounds);
  const visible = (/** @type {any} */ item) => !item.lost && item.defined !== false;
  const [left, top] = view.origin();
  return {
    plot: [plot.width, plot.height],
    content_width: bounds.x2,
    margins: [left, top, Math.max(0, plot.bounds.x2 - plot.width), Math.max(0, plot.bounds.y2 - plot.height)],
    overhang: [-bounds.x1, -bounds.y1, bounds.x2 - plot.width, bounds.y2 - plot.height],
    drawn: ofRole("mark").flatMap((mark) => (mark.items.some(visible) ? mark.name : [])),
    under: ofRole("mark").flatMap((mark) => (mark.marktype === "text" ? [[mark.name, fillsUnder(mark)]] : [])),
    axes: ofRole("axis").map(describeAxis),
    legends: ofRole("legend").map(describeLegend),
  };
}
