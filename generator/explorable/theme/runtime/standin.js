/** Stands in for the runtime: keeps the reader's moves until it arrives, and stills the page if it does not. */
import { handover } from "./handover.js";

const LONGEST_WAIT = 10_000;
const INPUTS = "[data-control] :is(input, select), .answer input, [data-takeaway]";
const BUTTONS = 'a[data-set], [data-action]:not([data-action="forget"], [data-action="link"])';

/** @type {(() => void)[]} Each makes one of the reader's moves again. */
const moves = [];
/** @type {Set<string>} */
const movedControls = new Set();
const waiting = new AbortController();
const apology = document.createElement("p");

/** @param {string} selector @returns {any[]} */
function every(selector) {
  return [...document.querySelectorAll(selector)];
}

/** @returns {any} Nothing until the page has been read to its end. */
function pageData() {
  return document.readyState !== "loading" && JSON.parse(every("#explorable-page")[0]?.textContent ?? "null");
}

/** @param {any} event */
function keepInput({ type, target }) {
  if (!target.matches?.(INPUTS)) return;
  const { value, checked } = target;
  moves.push(() => {
    if (!target.disabled) Object.assign(target, { value, checked }).dispatchEvent(new Event(type, { bubbles: true }));
  });
  noteMove(target);
}

/** @param {any} event */
function keepClick(event) {
  const target = event.target.closest?.(BUTTONS);
  if (!target || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (apology.isConnected) return;
  // Saved progress may turn Lock into Unlock meanwhile.
  const wording = () => target.dataset.action && target.textContent;
  const clicked = wording();
  moves.push(() => wording() === clicked && target.click());
  noteMove(target);
}

/** @param {any} target */
function noteMove(target) {
  const handle = target.closest("[data-control]");
  const ids = handle ? [handle.dataset.control] : Object.keys(JSON.parse(target.dataset.set ?? "{}"));
  for (const id of ids) movedControls.add(id);
  showLoading();
}

function showLoading() {
  const figures = pageData()?.figures;
  /** @param {string} id Until the page says which figures a control moves, it may be any. */
  const isMoved = (id) => [...movedControls].some((control) => figures?.[id].controls.includes(control) ?? true);
  for (const part of every("[data-explorable], [data-figure]")) {
    const stale = part.toggleAttribute("data-stale", isMoved(part.dataset.explorable ?? part.dataset.figure));
    if (part.dataset.state) part.dataset.state = stale ? "loading" : "poster";
  }
  for (const shown of every("[data-control] .shown")) {
    shown.toggleAttribute("data-stale", movedControls.has(shown.closest("[data-control]").dataset.control));
  }
}

/** The page goes back to how it reads without JavaScript. */
function giveUp() {
  if (waiting.signal.aborted || !pageData()) return;
  movedControls.clear();
  showLoading();
  for (const input of every("[data-control] :is(input, select, button)")) {
    if (input.form?.matches(".controls")) input.form.reset();
    if (input.type === "range") input.value = input.defaultValue;
    input.disabled = true;
  }
  document.documentElement.classList.remove("js");
  const { labels } = pageData();
  const retry = Object.assign(document.createElement("button"), { textContent: labels.retry });
  retry.onclick = () => location.reload();
  Object.assign(apology, { className: "failure apology", role: "alert" }).replaceChildren(labels.script_lost, retry);
  document.body.append(apology);
}

export function standIn() {
  const { signal } = waiting;
  addEventListener("input", keepInput, { signal });
  addEventListener("change", keepInput, { signal });
  addEventListener("click", keepClick, { signal });
  // This follows the deferred scripts, whether they ran, failed to load or threw.
  addEventListener("DOMContentLoaded", giveUp);
  const startWaiting = () => {
    if (movedControls.size) showLoading();
    setTimeout(giveUp, LONGEST_WAIT);
  };
  document.addEventListener("readystatechange", startWaiting, { once: true, signal });
  handover.takeOver = () => {
    waiting.abort();
    apology.remove();
    for (const move of moves) move();
  };
}
