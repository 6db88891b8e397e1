/** Gets the site's files: by fetch, by a script on file://, or from inside an exported page. */
import { PATIENCE, handover, requestJson } from "./handover.js";
import { all, element, page, recent } from "./page.js";

const MOST_FILES = 400; // about 10 MB of chunks
const inlined = new Map(all("script[data-file]").map((script) => [script.dataset.file, script]));
export const isExport = inlined.size > 0;
/** @type {Map<string, Promise<any>>} */
const loaded = new Map();
/** @type {Map<string, string>} */
const delivered = new Map();
Object.assign(window, { explorableOffline: delivered.set.bind(delivered) });

/** @param {string} path */
export function address(path) {
  return page.root + path.split("/").map(encodeURIComponent).join("/");
}

/** @param {string} url Relative to the site's root, or whole. An exported page holds its files as data URLs. */
export function fileAddress(url) {
  const held = inlined.get(url.replace(/[#?].*/s, ""));
  if (held) return JSON.parse(held.textContent);
  return /^(\w+:|[#?])/.test(url) ? url : page.root + url;
}

/** @type {Set<string>} The browser would make a second request for one of these wait for the first. */
const hung = new Set();

/** @param {string} path @param {boolean} afresh */
function freshAddress(path, afresh) {
  return address(path) + (afresh || hung.has(path) ? `?${Date.now()}` : "");
}

/** @param {string} path @param {boolean} [afresh] Whether to pass by every cache. */
export function runScript(path, afresh = false) {
  const script = element("script", { src: freshAddress(path, afresh) });
  let timer = 0;
  return new Promise((resolve, reject) => {
    script.onload = resolve;
    script.onerror = () => reject(new Error(`cannot load ${path}`));
    timer = setTimeout(() => {
      hung.add(path);
      script.onerror();
    }, PATIENCE);
    document.head.append(script);
  }).finally(() => {
    clearTimeout(timer);
    script.remove();
  });
}

/** @param {string} path @param {boolean} [afresh] */
async function fetchJson(path, afresh = false) {
  if (inlined.has(path)) return JSON.parse(inlined.get(path).textContent);
  if (location.protocol === "file:") {
    await runScript(`offline/${path}.js`, afresh);
    const text = delivered.get(path) ?? "";
    delivered.delete(path);
    return JSON.parse(text);
  }
  const url = freshAddress(path, afresh);
  const early = handover.files.get(url);
  handover.files.delete(url);
  return early ?? requestJson(url);
}

/** @param {string} path */
export function loadAfresh(path) {
  return fetchJson(path, true);
}

/** @param {string} path @returns {Promise<any>} A failure is not kept, so that a retry asks again. */
export function loadJson(path) {
  return recent(loaded, path, MOST_FILES, () =>
    fetchJson(path).catch((error) => {
      loaded.delete(path);
      throw error;
    }),
  );
}
