/** Dates in Vega expressions. JavaScript compares a date with its spelling as NaN, which silently keeps no row. */
import { UtcDate } from "./utc.js";

// A year of four digits beside a month. V8 would read "Model 3" as a date, too.
const SPELLS_A_DATE = /^\d{4}[-/]\d\d?([-/]\d\d?|$)|\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec).*\b\d{4}\b/i;

/** @param {unknown} value @returns {any} Milliseconds for a date or text that spells one; else the value itself. */
export function asInstant(value) {
  if (value instanceof Date) return +value;
  const instant = typeof value === "string" && SPELLS_A_DATE.test(value) ? UtcDate.parse(value) : NaN;
  return Number.isNaN(instant) ? value : instant;
}

/** @param {(a: any, b: any) => any} operate @returns {(a: any, b: any) => any} The same, on instants if both are. */
export function mindingDates(operate) {
  return (left, right) => {
    if (typeof left === "number" && typeof right === "number") return operate(left, right);
    const first = asInstant(left);
    const second = typeof first === "number" && asInstant(right);
    return typeof second === "number" ? operate(first, second) : operate(left, right);
  };
}
