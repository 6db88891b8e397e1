/** The reader's place in the page. A browser loses it when locks fill in late, or the text above has changed. */
import { handover } from "./handover.js";
import { all, decoded } from "./page.js";

const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
export const visit = {
  reloaded: arrival?.type === "reload",
  /** Where the page last scrolled by itself. */
  placedAt: NaN,
};

function placeKey() {
  return `explorable:place:${location.href}`;
}

/** @returns {{id: string, top: number} | null} An element, and how far down the window it was. */
function savedPlace() {
  try {
    return arrival?.type === "navigate" ? null : JSON.parse(sessionStorage.getItem(placeKey()) ?? "");
  } catch {
    return null; // nothing is saved, or storage is blocked
  }
}

const saved = savedPlace();
const linked = decoded(location.hash.slice(1));

function savePlace() {
  const landmarks = all("main [id]:not(svg *, .pinned *, .docked, .docked *)")
    .filter((landmark) => landmark.getClientRects().length)
    .map((landmark) => ({ id: landmark.id, top: landmark.getBoundingClientRect().top }));
  const distance = (/** @type {{top: number}} */ { top }) => Math.abs(top - innerHeight / 3);
  const [nearest] = landmarks.sort((a, b) => distance(a) - distance(b));
  try {
    sessionStorage.setItem(placeKey(), JSON.stringify(scrollY && nearest ? nearest : { id: "", top: 0 }));
  } catch {
    // Blocked or full.
  }
}

/** Called as each part of the page arrives, until the reader takes over.
 * @param {boolean} [revealed] Whether a lock held that part back. */
export function returnToPlace(revealed) {
  if (handover.acted) return;
  const landmark = document.getElementById(saved?.id ?? linked);
  if (!landmark || !(saved || revealed)) return; // the browser itself finds an anchor that was there from the start
  if (saved) scrollBy(0, landmark.getBoundingClientRect().top - saved.top);
  else landmark.scrollIntoView();
  visit.placedAt = scrollY;
}

export function startPlace() {
  addEventListener("pagehide", savePlace);
  addEventListener("load", () => setTimeout(returnToPlace)); // after the browser's own attempt
  returnToPlace();
}
