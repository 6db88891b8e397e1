/** Browsers move a slider as soon as a finger lands on its track, though the finger may be there to scroll. */

const LEAST_DRAG = 6;

/** @type {{slider: HTMLInputElement, x: number, y: number, before: string, offered: string} | undefined}
 *   A touch that has not been a tap or a sideways drag. */
let unproven;

/** @param {Event} event */
function holdBack(event) {
  if (event.target !== unproven?.slider) return;
  event.stopImmediatePropagation();
  if (event.type === "input") unproven.offered = unproven.slider.value;
  unproven.slider.value = unproven.before;
}

/** @param {string[]} types The events that the slider would have fired by now. */
function letThrough(types) {
  if (!unproven) return;
  const { slider, before, offered } = unproven;
  unproven = undefined;
  if (offered === before) return;
  slider.value = offered;
  for (const type of types) slider.dispatchEvent(new Event(type, { bubbles: true }));
}

/** @param {PointerEvent} event */
function noteTouch({ target, pointerType, x, y }) {
  const slider = /** @type {HTMLInputElement} */ (target);
  const touched = pointerType === "touch" && slider.matches('[data-control] [type="range"]');
  unproven = touched ? { slider, x, y, before: slider.value, offered: slider.value } : undefined;
}

/** @param {PointerEvent} event */
function noteDrag({ x, y }) {
  if (unproven && Math.abs(x - unproven.x) > Math.abs(y - unproven.y) + LEAST_DRAG) letThrough(["input"]);
}

/** The slider may still fire a change as the finger lifts. */
function forgetScroll() {
  const ended = unproven;
  setTimeout(() => unproven === ended && (unproven = undefined));
}

export function steadySliders() {
  addEventListener("pointerdown", noteTouch, true);
  addEventListener("pointermove", noteDrag, true);
  addEventListener("pointerup", () => letThrough(["input", "change"]), true);
  addEventListener("input", holdBack, true);
  addEventListener("change", holdBack, true);
  addEventListener("touchend", forgetScroll);
  addEventListener("touchcancel", forgetScroll);
}
