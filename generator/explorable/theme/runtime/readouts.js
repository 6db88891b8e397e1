/** Writes a frame into the values, alternative texts and tables that follow a figure. */
import { formatValue } from "./format.js";
import { all, setText } from "./page.js";
import { rowsInView } from "./rows.js";
import { fillTable, roundingOf } from "./tables.js";
import { printable } from "./tried.js";
import { holds, storedCell, storedValue, valueText } from "./values.js";

/** @typedef {import("./frames.js").Frame} Frame */

/** @param {any} follower @returns {string} Of the control, scalar or `table.column` that it follows. */
export function nameFollowed({ dataset }) {
  return dataset.when ?? dataset.value.slice(dataset.figure.length + 1);
}

/** @param {any} follower */
export function blankValue(follower) {
  if (follower.dataset.when) delete follower.dataset.holds;
  else setText(follower, "–");
}

/** @param {any} follower @param {any} spec @param {Frame} frame */
export function writeValue(follower, spec, frame) {
  const name = nameFollowed(follower);
  const [table] = name.split(".");
  if (frame.tables.has(table) && !printable(spec, frame).tables.has(table)) {
    blankValue(follower);
  } else if (follower.dataset.when) {
    follower.dataset.holds = holds(storedValue(spec, frame, name));
  } else {
    const text = valueText(spec, frame, name, follower.dataset.format ?? "");
    setText(follower, follower.localName === "mn" ? text.replaceAll("-", "−") : text);
  }
}

/** @param {Element} figure @param {any} spec @param {Frame} frame */
export function writeTables(figure, spec, frame) {
  for (const shown of all("[data-readout]", figure)) {
    const { name, formats } = spec.readouts[shown.dataset.readout];
    const table = /** @type {import("./frames.js").Table} */ (frame.tables.get(name));
    const rows = rowsInView(table, {}, frame.setting);
    const columns = [...table.columns].map(([heading, column]) => {
      const cells = rows.map((row) => storedCell(column, row));
      const format = Object.hasOwn(formats, heading) ? () => formats[heading] : roundingOf(cells);
      return cells.map((cell) => formatValue(cell, format(cell)));
    });
    const texts = rows.map((row) => columns.map((column) => column[row]));
    fillTable(shown, [...table.columns.keys()], texts);
  }
}
