/** What the reader has done, kept in this browser. Without storage it lasts as long as the page. */
import { ABSENT, controls } from "./controls.js";
import { setHeld } from "./holding.js";
import { page } from "./page.js";
import { announce, state, writeUrl } from "./state.js";

const PROGRESS_FORMAT = 1;
const TRIED = "tried:";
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

let remembered = { ...readProgress().pages[page.page] };
/** @type {Record<string, any>} What storage would not take. */
const unsaved = {};
/** @type {((key: string) => void)[]} Told of each entry that another tab has changed. */
export const progressListeners = [];

/** @param {string} key */
export function recall(key) {
  return unsaved[key] ?? remembered[key];
}

/** @param {string} key @param {unknown} value */
export function remember(key, value) {
  const stored = readProgress(); // afresh, since another tab may have added to it
  stored.pages[page.page] = { ...stored.pages[page.page], [key]: value };
  try {
    localStorage.setItem(progressKey, JSON.stringify(stored));
    remembered[key] = value;
    delete unsaved[key];
  } catch {
    unsaved[key] = value; // blocked or full
  }
}

function catchUpWithOtherTabs() {
  const before = remembered;
  remembered = { ...readProgress().pages[page.page] };
  for (const key in { ...before, ...remembered }) {
    if (JSON.stringify(before[key]) === JSON.stringify(remembered[key])) continue;
    if (key.startsWith(TRIED)) announce([key.slice(TRIED.length)].filter((id) => page.counted.includes(id)));
    else for (const listener of progressListeners) listener(key);
  }
}

export function forgetProgress() {
  try {
    localStorage.removeItem(progressKey);
  } catch {
    // Blocked, so there is nothing to remove.
  }
}

/** @param {string} id */
function triedSpellings(id) {
  return [recall(TRIED + id) ?? []].flat().map(String);
}

/** @param {string} id @returns {number[]} The values that the reader has let go of. */
export function triedIndices(id) {
  return triedSpellings(id).flatMap((spelling) => controls[id].find(spelling) ?? []);
}

/** @param {string[]} ids */
export function markTried(ids) {
  catchUpWithOtherTabs();
  for (const id of ids.filter((id) => page.counted.includes(id) && state.setting[id] !== ABSENT)) {
    const [earlier, spelling] = [triedSpellings(id), controls[id].spelling(state.setting[id])];
    if (earlier.includes(spelling)) continue;
    remember(TRIED + id, [...earlier, spelling]);
    announce([id]);
  }
}

/** @type {string[] | undefined} While an arrow key is down: the controls that it has moved. */
let underKey;

/** The reader has settled on these controls' values. A held key is like a drag: only where it stops counts.
 * @param {string[]} ids */
export function letGo(ids) {
  if (underKey) {
    underKey = ids;
  } else if (ids.length) {
    setHeld(ids, true);
    markTried(ids);
    writeUrl();
  }
}

for (const type of ["storage", "pageshow"]) addEventListener(type, catchUpWithOtherTabs);
addEventListener("keydown", ({ key }) => /^(Arrow|Page)/.test(key) && (underKey ??= []), true);
for (const type of ["keyup", "blur"]) {
  addEventListener(type, () => {
    const ids = underKey ?? [];
    underKey = undefined;
    letGo(ids);
  });
}
