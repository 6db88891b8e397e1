/** A table as a file that a spreadsheet opens as it was meant. */
import { controls } from "./controls.js";
import { formatValue, plainValue } from "./format.js";
import { element, page } from "./page.js";

const BYTE_ORDER_MARK = "\ufeff"; // without it, Excel does not take the file for UTF-8
const STARTS_A_FORMULA = /^([\t\r]|\s*[-=+@])/;
const NEEDS_QUOTES = /[",;\t\r\n]/;
const UNFIT_FOR_A_FILE_NAME = /[\0-\x1f"*/:<>?\\|]/g;

/** @param {any} cell A scalar as stored. */
function csvField(cell) {
  if (cell === null) return "";
  const written = formatValue(cell);
  const text = STARTS_A_FORMULA.test(written) && !Number.isFinite(plainValue(cell)) ? `'${written}` : written;
  return NEEDS_QUOTES.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** @param {string} figure @param {string} table @param {import("./page.js").Setting} setting */
function csvName(figure, table, setting) {
  const present = page.figures[figure].controls.filter((id) => setting[id] >= 0);
  const values = present.map((id) => `${controls[id].name}=${controls[id].spelling(setting[id])}`);
  const name = [table ? `${figure}-${table}` : figure, ...values].join(" ");
  return `${name.replace(UNFIT_FOR_A_FILE_NAME, "_")}.csv`;
}

/** @param {string} figure @param {import("./sheets.js").Sheet} sheet @param {import("./page.js").Setting} setting */
export function downloadCsv(figure, sheet, setting) {
  const lines = [sheet.head, ...sheet.rows()].map((row) => `${row.map(csvField).join()}\r\n`);
  const href = URL.createObjectURL(new Blob([BYTE_ORDER_MARK, ...lines], { type: "text/csv" }));
  element("a", { href, download: csvName(figure, sheet.name, setting) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}
