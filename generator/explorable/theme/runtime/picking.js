/** Setting controls by pointing at a chart, or by arrow keys on it. */
import { controls } from "./controls.js";
import { heldControls, setHeld } from "./holding.js";
import { one } from "./page.js";
import { letGo } from "./progress.js";
import { cellForVega } from "./rows.js";
import { asInstant } from "./dates.js";
import { isLocked, setControls, state } from "./state.js";

/** @typedef {import("./chart.js").Chart} Chart @typedef {{index: number, x: number, y: number}} Spot In pixels. */

/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const FINGER_RADIUS = 22;

/** Where each value of a picked control lies. One on a single axis lies at 0 on the other.
 * @param {Chart} chart @param {string} role @returns {Spot[]} */
function spots({ plot, spec, frame }, role) {
  const control = controls[spec.pick[role]];
  const offered = control.offered(state.setting);
  /** @param {string} axis @param {unknown} cell */
  const place = (axis, cell) => {
    const scale = plot.view.scale(spec.pick.scales[axis]);
    const value = cellForVega(cell, spec.exactIntegers);
    const along = scale(["time", "utc"].includes(scale.type) ? asInstant(value) : value);
    return along + (scale.bandwidth?.() ?? 0) / 2;
  };
  if (role !== "probe")
    return offered.map((index) => ({ index, x: 0, y: 0, [role]: place(role, control.stored(index)) }));
  const table = frame?.tables.get(control.options.points);
  const [xs, ys] = ["x", "y"].map((axis) => table?.columns.get(control.options[axis])?.cells ?? []);
  return offered.slice(0, xs.length).map((index) => ({ index, x: place("x", xs[index]), y: place("y", ys[index]) }));
}

/** @param {Spot[]} candidates @param {(spot: Spot) => number} cost @returns {number | undefined} */
function cheapest(candidates, cost) {
  let [best, least] = [/** @type {number | undefined} */ (undefined), Infinity];
  for (const spot of candidates) if (cost(spot) < least) [best, least] = [spot.index, cost(spot)];
  return best;
}

/** @param {Chart} chart @param {{clientX: number, clientY: number}} pointer @returns {{x: number, y: number} | undefined} */
function inPlot({ box, frame, plot }, { clientX, clientY }) {
  const svg = one("svg", box);
  if (!svg || !frame) return;
  const { left, top, width } = svg.getBoundingClientRect();
  const [originX, originY] = plot.view.origin();
  const padding = plot.view.padding();
  const zoom = svg.width.baseVal.value / width;
  return { x: (clientX - left) * zoom - originX - padding.left, y: (clientY - top) * zoom - originY - padding.top };
}

/** Whether a finger is on the current value: a line for one control, and a point for two or for a probe.
 * @param {Chart} chart @param {string[]} roles @param {{x: number, y: number}} finger */
function isOnMarker(chart, roles, finger) {
  return roles.every((role) => {
    const id = chart.spec.pick[role];
    const marker = spots(chart, role).find((spot) => spot.index === state.setting[id]);
    const axes = /** @type {("x" | "y")[]} */ (role === "probe" ? ["x", "y"] : [role]);
    return marker && !isLocked(id) && axes.every((axis) => Math.abs(marker[axis] - finger[axis]) <= FINGER_RADIUS);
  });
}

/** @param {Chart} chart */
export function attachPicking(chart) {
  const { panel, plot, spec } = chart;
  const roles = ["x", "y", "probe"].filter((role) => spec.pick[role]);
  const ids = roles.map((role) => spec.pick[role]);

  /** @param {(candidates: Spot[], role: string) => number | undefined} choose */
  const move = (choose) =>
    setControls(
      Object.fromEntries(roles.map((role, n) => [ids[n], choose(spots(chart, role), role) ?? state.setting[ids[n]]])),
    );

  /** @param {PointerEvent} event */
  const point = (event) => {
    const pointer = inPlot(chart, event);
    if (pointer)
      move((candidates) => cheapest(candidates, (spot) => Math.hypot(spot.x - pointer.x, spot.y - pointer.y)));
  };
  const followsHover = () => spec.pick.hover && !ids.some((id) => heldControls.has(id));

  /** @type {PointerEvent | undefined} A touch that may yet turn out to be a scroll. */
  let undecided;
  panel.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    panel.setPointerCapture(event.pointerId);
    if (event.pointerType === "touch") undecided = event;
    else point(event);
  });
  /** @param {TouchEvent} event A touch on the marker is a drag, whichever way it goes. */
  const grabMarker = (event) => {
    const finger = event.touches.length === 1 && inPlot(chart, event.touches[0]);
    if (!finger || !event.cancelable || !isOnMarker(chart, roles, finger)) return;
    event.preventDefault();
    undecided = undefined;
  };
  panel.addEventListener("touchstart", grabMarker, { passive: false });
  panel.addEventListener("pointermove", (event) => {
    if (undecided && Math.abs(event.x - undecided.x) < Math.abs(event.y - undecided.y) + 4) return;
    undecided = undefined;
    if (followsHover() || panel.hasPointerCapture(event.pointerId)) point(event);
  });
  panel.addEventListener("pointerup", (event) => {
    if (!panel.hasPointerCapture(event.pointerId)) return;
    point(event);
    letGo(ids);
  });
  panel.addEventListener("lostpointercapture", () => (undecided = undefined));
  panel.addEventListener("keydown", (event) => {
    if (event.key === "Escape") setHeld(ids, false);
    if (!ARROWS[event.key] || !plot.view || event.altKey || event.metaKey) return;
    event.preventDefault();
    const [dx, dy] = ARROWS[event.key];
    move((candidates, role) => {
      const here = candidates.find((spot) => spot.index === state.setting[spec.pick[role]]) ?? { x: 0, y: 0 };
      return cheapest(candidates, ({ x, y }) => {
        const [ahead, aside] = [(x - here.x) * dx + (y - here.y) * dy, Math.abs((x - here.x) * dy + (y - here.y) * dx)];
        return ahead > 1e-6 ? ahead + 2 * aside : Infinity;
      });
    });
    letGo(ids);
  });
}
