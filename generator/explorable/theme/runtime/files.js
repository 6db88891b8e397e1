/** Gets the site's files: by fetch, by a script on file://, or from inside an exported page. */
import { all, element, page, recent } from "./page.js";

const MOST_FILES = 400; // about 10 MB of chunks
const PATIENCE = 30_000;
const inlined = new Map(all("script[data-file]").map((script) => [script.dataset.file, script]));
/** @type {Map<string, Promise<any>>} */
const loaded = new Map();
/** @type {Map<string, string>} */
const delivered = new Map();
Object.assign(window, { explorableOffline: delivered.set.bind(delivered) });

/** @param {string} path */
function address(path) {
  return page.root + path.split("/").map(encodeURIComponent).join("/");
}

/** @param {string} url Relative to the site's root, or whole. An exported page holds its files as data URLs. */
export function fileAddress(url) {
  const held = inlined.get(url.replace(/[#?].*/s, ""));
  if (held) return JSON.parse(held.textContent);
  return /^(\w+:|[#?])/.test(url) ? url : page.root + url;
}

/** @param {string} path */
export function runScript(path) {
  const script = element("script", { src: address(path) });
  return new Promise((resolve, reject) => {
    script.onload = resolve;
    script.onerror = () => reject(new Error(`cannot load ${path}`));
    document.head.append(script);
  }).finally(() => script.remove());
}

/** @param {string} path */
async function fetchJson(path) {
  if (inlined.has(path)) return JSON.parse(inlined.get(path).textContent);
  if (location.protocol === "file:") {
    await runScript(`offline/${path}.js`);
    const text = delivered.get(path) ?? "";
    delivered.delete(path);
    return JSON.parse(text);
  }
  const response = await fetch(address(path), { signal: AbortSignal.timeout(PATIENCE) });
  if (!response.ok) throw new Error(`cannot load ${path}: ${response.status}`);
  return response.json();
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
