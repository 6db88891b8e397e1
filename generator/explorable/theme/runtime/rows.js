/** Which rows of a table are in view, and their form for Vega. frames/cursors.py and charts/rows.py are its twins. */
import { ABSENT, controls } from "./controls.js";
import { formatValue, plainValue } from "./format.js";
import { triedIndices } from "./progress.js";
import { paintSurface } from "./surfaces.js";

/**
 * @typedef {import("./frames.js").Table} Table
 * @typedef {import("./controls.js").Control} Control
 * @typedef {{control: string, by: string}} Cursor The build has settled how the control finds its rows.
 */

const LAST_DIGITS = 1e-12;

/** @param {number} length */
function firstRows(length) {
  return Array.from({ length }, (_, row) => row);
}

/** Where each row lies along a control, and where the control is. Rows that lie nowhere are null.
 * @param {Table} table @param {Control} control @param {string} by @param {number} index
 * @returns {[any[], any]} */
function placesAlong(table, control, by, index) {
  const cells = table.columns.get(control.name)?.cells ?? [];
  if (by === "position") return [firstRows(table.length), index];
  if (by === "count") return [firstRows(table.length), control.value(index) - Number(control.value(0) !== 0)];
  if (by === "size") {
    const here = exactValue(control.stored(index));
    if (typeof here === "string") return [cells.map((cell) => cell && inTime(plainValue(cell))), inTime(here)];
    const exact = typeof here === "bigint" || (Number.isInteger(here) && Math.abs(here) > 1e6);
    return [cells.map(exactValue), exact ? here : here + Math.abs(here) * LAST_DIGITS];
  }
  const key = (/** @type {number} */ own) => (by === "label" ? control.spelling(own) : matchKey(control.stored(own)));
  const indices = new Map(firstRows(control.count).map((own) => [key(own), own]));
  return [cells.map((cell) => indices.get(matchKey(cell)) ?? null), indices.get(key(index))];
}

/** @param {string} date */
function inTime(date) {
  return date.replace(/\D/g, "").padEnd(23, "0");
}

/** @param {any} stored */
function exactValue(stored) {
  return stored?.int ? BigInt(stored.int) : plainValue(stored);
}

/** @param {any} stored In a table, a number that is not finite is a missing value. */
function matchKey(stored) {
  const value = exactValue(stored);
  if (typeof value !== "number") return String(value);
  return Number.isFinite(value) ? formatValue(value || 0, Number.isSafeInteger(value) ? "" : ".12g") : "null";
}

/** @param {Table} table @param {Cursor} cursor @param {number} index @param {boolean} onlyCurrent */
export function rowsReached(table, { control: id, by }, index, onlyCurrent) {
  if (index === ABSENT) return [];
  const [places, here] = placesAlong(table, controls[id], by, index);
  const reached = firstRows(places.length).filter((row) => places[row] !== null && places[row] <= here);
  if (!onlyCurrent || !reached.length) return reached;
  const latest = ["label", "value"].includes(by)
    ? here
    : reached.map((row) => places[row]).reduce((a, b) => (b > a ? b : a));
  return reached.filter((row) => places[row] >= latest);
}

/** @param {Table} table @param {Partial<Cursor> & {rows?: string}} source @param {import("./page.js").Setting} setting */
export function rowsInView(table, source, setting) {
  if (!source.control) return firstRows(table.length);
  const cursor = /** @type {Cursor} */ (source);
  if (source.rows !== "tried") return rowsReached(table, cursor, setting[cursor.control], source.rows === "at");
  const tried = new Set(triedIndices(cursor.control).flatMap((index) => rowsReached(table, cursor, index, true)));
  return firstRows(table.length).filter((row) => tried.has(row));
}

/** @param {any} stored @param {boolean} exact Whether an integer past 2⁵³ becomes text, which keeps all its digits. */
export function cellForVega(stored, exact) {
  if (typeof stored !== "object") return stored;
  const value = exact && stored?.int ? stored.int : plainValue(stored);
  return typeof value === "number" && !Number.isFinite(value) ? null : value;
}

/** @param {import("./surfaces.js").Surface} surface @param {any} source */
function surfaceRow(surface, source) {
  const { x, y, width, height, values } = surface;
  const [halfX, halfY] = [(x[1] - x[0]) / (width - 1) / 2, (y[1] - y[0]) / (height - 1) / 2];
  const edges = [x[0] - halfX, x[1] + halfX, y[0] - halfY, y[1] + halfY];
  const [left, right, bottom, top] = source.smooth ? [...x, ...y] : edges;
  const image = source.draw === "image" ? paintSurface(surface, source) : undefined;
  return { x: left, x2: right, y: bottom, y2: top, edges, image, grid: { width, height, values } };
}

/** @param {Table} table @param {number[]} rows @param {any} source */
export function vegaRows(table, rows, source) {
  const columns = [...table.columns].filter(([, { kind }]) => kind !== "surface");
  const surfaces = source.draw && table.columns.get(source.column ?? "surface")?.cells;
  return rows
    .filter((row) => !surfaces || surfaces[row])
    .map((row) => {
      /** @type {Record<string, any>} */
      const made = {};
      for (const [name, { cells }] of columns) made[name] = cellForVega(cells[row], source.as_text?.includes(name));
      return surfaces ? Object.assign(made, surfaceRow(surfaces[row], source)) : made;
    });
}
