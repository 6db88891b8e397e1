/** What happens when a file cannot be loaded: a move to the site's new version, or else a message and a retry. */
import { isExport, loadAfresh } from "./files.js";
import { handover } from "./handover.js";
import { element, label, page } from "./page.js";
import { visit } from "./place.js";
import { writeUrl } from "./state.js";

const LONGEST_CHECK = 2000;
const SETTLING = 3000; // a browser can be "online" before a request gets through
/** @type {Map<Element, () => void>} Each message, and what would mend it. */
const failures = new Map();
/** @type {Promise<void> | undefined} */
let checking;

async function reloadIfRebuilt() {
  const latest = (await loadAfresh("assets/page-versions.json").catch(() => undefined))?.[page.page];
  if (!latest || latest === page.version) return;
  // A host that goes on serving the old page must not cause a loop.
  if (visit.reloaded && !handover.acted) return;
  writeUrl();
  location.reload();
  await new Promise((resolve) => setTimeout(resolve, LONGEST_CHECK));
}

/** A build deletes the files of the one before. This settles once it is time to admit a failure. */
export async function followRebuild() {
  if (isExport) return;
  checking ??= reloadIfRebuilt().finally(() => (checking = undefined));
  await Promise.race([checking, new Promise((resolve) => setTimeout(resolve, LONGEST_CHECK))]);
}

function retryAll() {
  const standing = [...failures].filter(([box]) => box.isConnected && box.firstChild);
  failures.clear();
  for (const [, retry] of standing) retry();
}

/** @param {Element} box @param {() => void} retry */
export function showFailure(box, retry) {
  failures.set(box, retry);
  box.replaceChildren(label("failed"), element("button", { type: "button", onclick: retryAll }, label("retry")));
}

addEventListener("online", () => {
  retryAll();
  setTimeout(retryAll, SETTLING);
});
