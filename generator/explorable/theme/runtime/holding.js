/** A control that follows the pointer stops doing so once the reader has chosen a value for it. */
import { controls } from "./controls.js";
import { all, label, setText } from "./page.js";

/** Those in the address were chosen by whoever made the link. */
export const heldControls = new Set(new URLSearchParams(location.search).keys());

export function showHolds() {
  if (!matchMedia("(hover: hover)").matches) return;
  for (const advice of all("[data-control] .quiet")) {
    const { id, kind } = controls[advice.closest("[data-control]").dataset.control];
    if (kind === "probe") setText(advice.lastChild, label(heldControls.has(id) ? "probe_held" : "probe"));
  }
}

/** @param {string[]} ids @param {boolean} held */
export function setHeld(ids, held) {
  for (const id of ids) heldControls[held ? "add" : "delete"](id);
  showHolds();
}
