/** Predictions, locks, hints and takeaways. */
import { controls } from "./controls.js";
import { reviewDock } from "./dock.js";
import { adoptFigures } from "./figures.js";
import { loadJson } from "./files.js";
import { formatValue } from "./format.js";
import { updateHandles } from "./handles.js";
import { showHolds } from "./holding.js";
import { all, element, label, on, onSinglePress, one, setText } from "./page.js";
import { returnToPlace } from "./place.js";
import { markTried, progressListeners, recall, remember, triedIndices } from "./progress.js";
import { restoreQuiz } from "./quiz.js";
import { followRebuild, showFailure } from "./recovery.js";
import { adoptScenes } from "./scenes.js";
import { setControls, state } from "./state.js";

/** Bring new markup in line with the setting and the saved progress.
 * @param {ParentNode} root */
export function adopt(root) {
  all("[data-gate], [data-quiz], [data-takeaway]", root).forEach(restoreBlock);
  updateTries();
  updateHandles();
  showHolds();
  adoptFigures();
  adoptScenes();
}

/** @param {any} block */
function restoreBlock(block) {
  if (block.matches("[data-gate]")) restoreGate(block);
  else if (block.matches("[data-quiz]")) restoreQuiz(block);
  else if (block.matches("[data-takeaway]")) block.value = recall(block.id) ?? block.defaultValue;
}

/** @param {string} key An entry of the progress that another tab has changed. */
function followOtherTab(key) {
  const block = document.getElementById(key);
  if (!block) return;
  restoreBlock(block);
  updateHandles();
  adoptFigures();
}

function updateTries() {
  for (const count of all("[data-tried]"))
    setText(count, formatValue(triedIndices(count.dataset.tried).length, count.dataset.format));
  for (const hint of all("[data-hint]")) {
    const open = triedIndices(hint.dataset.hint).length >= hint.dataset.after;
    one(".closed", hint).hidden = open;
    one("details", hint).hidden = !open;
  }
}

/** @param {any} gate @returns {string[]} The control that it locks, and those that this depends on. */
function heldBy(gate) {
  return controls[gate.dataset.locks]?.lineage() ?? [];
}

/** @param {any} gate */
function restoreGate(gate) {
  const saved = recall(gate.id);
  state.locks.delete(gate);
  const indices = heldBy(gate).map((id) => controls[id].find(String(saved?.values?.[id])));
  const answer = all(".answer input", gate).find((input) => input.value === saved?.answer);
  const stillPossible = gate.dataset.locks ? !indices.includes(undefined) : answer;
  if (!saved?.locked || !stillPossible) return showGate(gate, false);
  if (answer) answer.checked = true;
  setControls(Object.fromEntries(heldBy(gate).map((id, n) => [id, indices[n]])));
  showGate(gate, true);
}

/** @param {any} gate @param {boolean} locked */
function showGate(gate, locked) {
  const [form, control] = [one("form", gate), controls[gate.dataset.locks]];
  const [button, final] = [one('[data-action="commit"]', form), gate.dataset.gate === "predict"];
  gate.toggleAttribute("data-locked", locked);
  if (locked) state.locks.set(gate, heldBy(gate));
  for (const held of state.locks.keys()) if (!locked && gate.contains(held)) state.locks.delete(held);
  for (const input of all(".answer input", form)) input.disabled = locked;
  for (const before of all(".before", form)) before.hidden = Boolean(recall(gate.id)?.unlocked);
  for (const again of all(".again", form)) again.hidden = !recall(gate.id)?.unlocked;
  button.hidden = locked && final;
  setText(button, locked ? label("unlock") : button.dataset.label);
  const value = control ? control.textWithUnit(state.setting[control.id]) : one(":checked + span", form)?.textContent;
  setText(one('[role="status"]', form), locked ? label(final ? "predicted" : "locked", { value }) : "");
  gate.lastElementChild.replaceChildren();
  reviewDock();
  if (locked) reveal(gate);
}

/** @param {any} gate */
async function reveal(gate) {
  const box = gate.lastElementChild;
  try {
    const { html } = await loadJson(gate.dataset.path);
    if (!gate.hasAttribute("data-locked")) return;
    box.innerHTML = html; // the site's own markup, made by the build
    adopt(box);
    returnToPlace(true);
  } catch (error) {
    await followRebuild();
    if (!gate.hasAttribute("data-locked")) return;
    console.warn(error);
    box.replaceChildren(element("div", { className: "failure", role: "alert" }));
    showFailure(box.firstChild, () => reveal(gate));
  }
}

/** @param {any} button */
function commit(button) {
  const gate = button.closest("[data-gate]");
  const [locked, answer] = [!gate.hasAttribute("data-locked"), one(".answer :checked", button.form)?.value];
  if (!gate.dataset.locks && !answer) return setText(one('[role="status"]', gate), label("choose_first"));
  const values = Object.fromEntries(heldBy(gate).map((id) => [id, controls[id].spelling(state.setting[id])]));
  remember(gate.id, { locked, values, answer, unlocked: !locked || Boolean(recall(gate.id)?.unlocked) });
  if (locked) markTried(heldBy(gate).slice(0, 1));
  showGate(gate, locked);
  if (button.hidden) Object.assign(one('[role="status"]', gate), { tabIndex: -1 }).focus({ preventScroll: true });
  updateHandles();
  adoptFigures();
}

export function startLessons() {
  state.listeners.push(updateTries);
  progressListeners.push(followOtherTab);
  onSinglePress("commit", commit);
  on("input", "[data-takeaway]", (box) => remember(box.id, box.value));
}
