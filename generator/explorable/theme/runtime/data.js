/** A figure's current frame as tables to read and to download. */
import { formatValue } from "./format.js";
import { element, label } from "./page.js";
import { rowsInView } from "./rows.js";
import { fillTable, storedCell } from "./values.js";

/** @typedef {{name: string, head: string[], rows: any[][]}} Sheet Its cells are scalars as stored. */

const MOST_ROWS_SHOWN = 200;

/** @param {import("./surfaces.js").Surface} surface */
function samples({ x, y, width, height, values }) {
  /** @param {number[]} ends @param {number} fraction */
  const between = ([low, high], fraction) => Number((low + (high - low) * fraction).toPrecision(12));
  return Array.from(values, (value, at) => [
    between(x, (at % width) / (width - 1)),
    between(y, Math.floor(at / width) / (height - 1)),
    Number.isNaN(value) ? null : value,
  ]);
}

/** @param {import("./frames.js").Frame} frame @param {any[]} sources @returns {Generator<Sheet>} */
function* sheets(frame, sources) {
  if (frame.scalars.size) yield { name: "", head: [...frame.scalars.keys()], rows: [[...frame.scalars.values()]] };
  for (const [name, table] of frame.tables) {
    // Rows that the chart holds back until they are tried are held back here too.
    const uses = sources.filter((source) => source.field === name);
    const held = uses.every((source) => source.rows) && uses.find((source) => source.rows === "tried");
    const columns = [...table.columns].filter(([, { kind }]) => kind !== "surface");
    const shown = rowsInView(table, held || {}, frame.setting);
    const rows = shown.map((row) => columns.map(([, column]) => storedCell(column, row)));
    if (columns.length) yield { name, head: columns.map(([heading]) => heading), rows };
    for (const [heading, { kind, cells }] of table.columns) {
      if (kind !== "surface") continue;
      if (table.single) {
        yield { name, head: ["x", "y", name], rows: samples(cells[0]) };
      } else {
        const rows = shown.flatMap((row) => (cells[row] ? samples(cells[row]).map((sample) => [row, ...sample]) : []));
        yield { name: `${name}.${heading}`, head: ["row", "x", "y", heading], rows };
      }
    }
  }
}

/** @param {string} figure @param {Sheet} sheet */
function download(figure, { name, head, rows }) {
  /** @param {any} cell */
  const field = (cell) =>
    cell === null ? "" : formatValue(cell).replace(/^.*[",\r\n].*$/s, (text) => `"${text.replaceAll('"', '""')}"`);
  const csv = [head, ...rows].map((row) => `${row.map(field).join()}\r\n`);
  const href = URL.createObjectURL(new Blob(csv, { type: "text/csv" }));
  element("a", { href, download: `${[figure, name].filter(Boolean).join("-")}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}

/** @param {HTMLElement} box @param {string} figure @param {import("./frames.js").Frame} frame @param {any[]} sources */
export function showData(box, figure, frame, sources) {
  /** @param {any} cell */
  const brief = (cell) => formatValue(cell, typeof cell === "number" && !Number.isInteger(cell) ? ".10g" : "");
  box.replaceChildren();
  for (const sheet of sheets(frame, sources)) {
    const table = element("table", {}, ...(sheet.name ? [element("caption", {}, sheet.name)] : []));
    fillTable(
      table,
      sheet.head,
      sheet.rows.slice(0, MOST_ROWS_SHOWN).map((row) => row.map(brief)),
    );
    const button = element(
      "button",
      { type: "button", className: "plain", onclick: () => download(figure, sheet) },
      label("download"),
    );
    const more = sheet.rows.length > MOST_ROWS_SHOWN ? ` ${label("more_rows", { count: sheet.rows.length })}` : "";
    box.append(element("div", { className: "table", tabIndex: 0 }, table), button, more);
  }
}
