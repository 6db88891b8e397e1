/** A table that a chart fills in as the reader tries values must not be readable in any other way. */
import { controls } from "./controls.js";
import { triedIndices } from "./progress.js";

/** @param {any} spec A figure's. @returns {Map<string, any>} Each such table, and the source that holds its rows back. */
export function rationedTables(spec) {
  /** @type {any[]} */
  const sources = spec.panels.flatMap((/** @type {any} */ panel) => Object.values(panel.sources));
  const drawnWhole = sources.filter((source) => !source.rows).map((source) => source.field);
  const rationed = sources.filter((source) => source.rows === "tried" && !drawnWhole.includes(source.field));
  return new Map(rationed.map((source) => [source.field, source]));
}

/** The default is free, since the page was built with it.
 * @param {any} spec @param {import("./frames.js").Frame} frame @returns {import("./frames.js").Frame}
 *   Without the tables whose current row the reader has yet to try. */
export function printable(spec, frame) {
  const tables = new Map(frame.tables);
  for (const [name, { control: id }] of rationedTables(spec)) {
    const earned = [controls[id].fallback(frame.setting), ...triedIndices(id)];
    if (!earned.includes(frame.setting[id])) tables.delete(name);
  }
  return { ...frame, tables };
}
