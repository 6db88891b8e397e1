/** Which rows of a table are in view, and their form for Vega. charts/rows.py is the same in Python. */
import { ABSENT, controls } from "./controls.js";
import { plainValue } from "./format.js";
import { triedIndices } from "./progress.js";
import { paintSurface } from "./surfaces.js";

/** @typedef {import("./frames.js").Table} Table @typedef {import("./controls.js").Control} Control */

/** @param {number} length */
function firstRows(length) {
  return Array.from({ length }, (_, row) => row);
}

/** @param {Table} table @param {Control} control @param {number} index */
function rowsUpto(table, control, index) {
  if (index === ABSENT) return [];
  const [value, cells] = [control.value(index), table.columns.get(control.name)?.cells];
  if (cells) return firstRows(table.length).filter((row) => cells[row] !== null && plainValue(cells[row]) <= value);
  const [first, current] = [control.stored(0), control.stored(index)];
  const countsRows = Number.isInteger(first) && Number.isInteger(current) && Number(first) >= 0;
  return firstRows(Math.min(table.length, countsRows ? value + (first === 0) : index + 1));
}

/** @param {Table} table @param {Control} control @param {number} index */
export function rowsAt(table, control, index) {
  const [rows, cells] = [rowsUpto(table, control, index), table.columns.get(control.name)?.cells.map(plainValue)];
  if (!cells || !rows.length) return rows.slice(-1);
  const latest = rows.map((row) => cells[row]).reduce((a, b) => (b > a ? b : a));
  return rows.filter((row) => cells[row] === latest);
}

/** @param {Table} table @param {{rows?: string, control?: string}} source @param {import("./page.js").Setting} setting */
export function rowsInView(table, { rows, control: id }, setting) {
  if (!id) return firstRows(table.length);
  if (rows !== "tried") return (rows === "at" ? rowsAt : rowsUpto)(table, controls[id], setting[id]);
  const tried = new Set(triedIndices(id).flatMap((index) => rowsAt(table, controls[id], index)));
  return firstRows(table.length).filter((row) => tried.has(row));
}

/** @param {any} cell */
function forVega(cell) {
  if (typeof cell === "number") return cell;
  const value = plainValue(cell);
  return typeof value === "string" && /^\d{4}-\d\d-\d\dT\d\d:\d\d:[\d.]+$/.test(value) ? `${value}Z` : value;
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

/** New objects each time, because Vega marks those that it is given.
 * @param {Table} table @param {number[]} rows @param {any} source */
export function vegaRows(table, rows, source) {
  const columns = [...table.columns].filter(([, { kind }]) => kind !== "surface");
  const surfaces = source.draw && table.columns.get(source.column ?? "surface")?.cells;
  return rows
    .filter((row) => !surfaces || surfaces[row])
    .map((row) => {
      /** @type {Record<string, any>} */
      const made = {};
      for (const [name, { cells }] of columns) made[name] = forVega(cells[row]);
      return surfaces ? Object.assign(made, surfaceRow(surfaces[row], source)) : made;
    });
}
