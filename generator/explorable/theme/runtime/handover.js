/** What the early script leaves for the runtime. Each has a copy of this module, and either may be lost. */

/** @type {any} */
const bothScripts = window;
/** @type {{acted: boolean, files: Map<string, Promise<any>>, takeOver: () => void}} */
export const handover = (bothScripts.explorableHandover ??= {
  acted: false, // whether the reader has done anything on this page
  files: new Map(), // asked for early, by address
  takeOver() {},
});

export const PATIENCE = 30_000;

/** @param {string} url */
export async function requestJson(url) {
  const response = await fetch(url, { signal: AbortSignal.timeout(PATIENCE) });
  if (!response.ok) throw new Error(`cannot load ${url}: ${response.status}`);
  return response.json();
}

for (const type of ["wheel", "pointerdown", "keydown", "input"]) {
  addEventListener(type, () => (handover.acted = true), { capture: true, passive: true });
}
