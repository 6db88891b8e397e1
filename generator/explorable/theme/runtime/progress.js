/** What the reader has done, kept in this browser. Without storage it lasts as long as the page. */
import { ABSENT, controls } from "./controls.js";
import { page } from "./page.js";
import { announce, state } from "./state.js";

const PROGRESS_FORMAT = 1;
// Sites on one host, and all sites on file://, share one storage, so the key is where this site lives.
const progressKey = `explorable:progress:${URL.canParse(".", location.href) ? new URL(page.root || ".", location.href).pathname : ""}`;

/** @returns {{format: number, pages: Record<string, Record<string, any>>}} */
function readProgress() {
  try {
    const stored = JSON.parse(localStorage.getItem(progressKey) ?? "");
    if (stored.format === PROGRESS_FORMAT && stored.pages instanceof Object) return stored;
  } catch {
    // Nothing is stored yet, or storage is blocked.
  }
  return { format: PROGRESS_FORMAT, pages: {} };
}

const remembered = readProgress().pages[page.page] ?? {};

/** @param {string} key */
export function recall(key) {
  return remembered[key];
}

/** @param {string} key @param {unknown} value */
export function remember(key, value) {
  remembered[key] = value;
  const stored = readProgress(); // afresh, since another tab may have added to it
  (stored.pages[page.page] ??= {})[key] = value;
  try {
    localStorage.setItem(progressKey, JSON.stringify(stored));
  } catch {
    // Blocked or full.
  }
}

export function forgetProgress() {
  try {
    localStorage.removeItem(progressKey);
  } catch {
    // Blocked, so there is nothing to remove.
  }
}

/** @param {string} id @returns {number[]} The values that the reader has let go of. */
export function triedIndices(id) {
  /** @type {string[]} */
  const spellings = recall(`tried:${id}`) ?? [];
  return spellings.flatMap((spelling) => controls[id].find(spelling) ?? []);
}

/** @param {string[]} ids */
export function markTried(ids) {
  for (const id of ids.filter((id) => page.counted.includes(id) && state.setting[id] !== ABSENT)) {
    const [earlier, spelling] = [recall(`tried:${id}`) ?? [], controls[id].spelling(state.setting[id])];
    if (earlier.includes(spelling)) continue;
    remember(`tried:${id}`, [...earlier, spelling]);
    announce([id]);
  }
}
