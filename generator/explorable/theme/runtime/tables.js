/** Tables of numbers for people to read. pages/tables.py does the same for the default frame. */
import { element } from "./page.js";

const FEWEST_DIGITS = 4;
const TELLING_DIGITS = 3;
const MOST_DIGITS = 12;

/** @param {number} size */
function powerOfTen(size) {
  return Number(size.toExponential(15).split("e")[1]);
}

/** @param {any} cell As stored. @returns {number} NaN unless it is a float. */
function floatOf(cell) {
  return typeof cell === "number" && !Number.isSafeInteger(cell) ? cell : Number(cell?.float);
}

/** Four digits, or three after those that the whole column shares, and all before the point.
 * @param {any[]} cells @returns {(cell: any) => string} The format for each. */
export function roundingOf(cells) {
  const floats = cells.map(floatOf).filter(Number.isFinite);
  const low = floats.reduce((a, b) => Math.min(a, b), Infinity);
  const high = floats.reduce((a, b) => Math.max(a, b), -Infinity);
  const varies = high > low && Number.isFinite(high - low);
  const shared = varies ? powerOfTen(Math.max(-low, high) / (high - low)) : 0;
  // What differs only in the last digits is rounding error.
  const digits = Math.max(FEWEST_DIGITS, TELLING_DIGITS + (shared < MOST_DIGITS ? shared : 0));
  return (cell) => {
    const value = floatOf(cell);
    if (!Number.isFinite(value)) return "";
    const wholeDigits = powerOfTen(Math.abs(value) + 0.5) + 1;
    return `.${wholeDigits > MOST_DIGITS ? digits : Math.min(MOST_DIGITS, Math.max(digits, wholeDigits))}g`;
  };
}

/** @param {string} text @param {string} [scope] Makes it a heading, unless it is empty. */
function tableCell(text, scope) {
  const cell = scope && text.trim() ? element("th", { scope }, text) : element("td", {}, text);
  cell.classList.toggle("word", /^[!-~−–]+$/.test(text));
  return cell;
}

/** @param {HTMLTableElement} table @param {string[]} head May be empty. @param {string[][]} rows */
export function fillTable(table, head, rows) {
  const body = rows.map(([first, ...rest]) =>
    element("tr", {}, tableCell(first, "row"), ...rest.map((text) => tableCell(text))),
  );
  if (head.length)
    table.createTHead().replaceChildren(element("tr", {}, ...head.map((name) => tableCell(name, "col"))));
  (table.tBodies[0] ?? table.createTBody()).replaceChildren(...body);
}
