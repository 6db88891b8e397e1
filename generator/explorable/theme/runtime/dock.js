/** Brings a figure to a reader who has clicked a link that changes it, and cannot see it. */
import { all, element, label, on, one } from "./page.js";

const ENOUGH_IN_VIEW = 0.9;
const MOST_COVERED = 0.68; // of the window's height, by a dock that lies over the text
const LEAST_SCALE = 0.75;
const LINK_MARGIN = 14;
const roomBeside = matchMedia("(min-width: 1180px)"); // as in dock.css

/** @type {{figure: HTMLElement, link: HTMLElement, vacancy: HTMLElement, bar: HTMLElement, stage: Span} | undefined} */
let docked;

/** @typedef {{top: number, height: number}} Span */

/** @param {Span} span In the window. @param {number} [covered] How much of the window's top is hidden. */
function isInSight({ top, height }, covered = 0) {
  const seen = Math.min(top + height, innerHeight) - Math.max(top, covered);
  return height > 0 && seen >= ENOUGH_IN_VIEW * Math.min(height, innerHeight);
}

/** @param {HTMLElement} figure */
function showsItsStage(figure) {
  const pinned = all(".pinned").find((other) => !other.contains(figure) && other.parentElement.contains(figure));
  const covered = pinned ? pinned.getBoundingClientRect().bottom : 0;
  return !figure.closest("details:not([open])") && isInSight(one(".stage", figure).getBoundingClientRect(), covered);
}

/** @param {HTMLElement} link @param {() => void} change Whatever this does to the page, the link stays where it is. */
function keepingStill(link, change) {
  const before = link.getBoundingClientRect().top;
  change();
  scrollBy(0, link.getBoundingClientRect().top - before);
}

function undock() {
  if (!docked) return;
  const { figure, link, vacancy, bar } = docked;
  docked = undefined;
  if (figure.contains(document.activeElement)) link.focus({ preventScroll: true });
  const putBack = () => {
    bar.remove();
    vacancy.remove();
    figure.classList.remove("docked");
    figure.removeAttribute("style");
    delete document.documentElement.dataset.dock;
  };
  // The figure may have changed height meanwhile.
  if (vacancy.getBoundingClientRect().bottom < 0) keepingStill(link, putBack);
  else putBack();
}

/** They are scaled, since a chart that is drawn any lower may have no room left between its axes.
 * @param {HTMLElement} figure @param {number} scale */
function shrinkCharts(figure, scale) {
  figure.style.setProperty("--scale", String(scale));
  figure.style.setProperty("--full-height", `${one(".panels", figure)?.offsetHeight ?? 0}px`);
}

/** Over the text, a dock takes the larger side of the link, and its charts shrink a little to fit there. */
function fitDock() {
  if (!docked) return;
  const { figure, link } = docked;
  const { top, bottom } = link.getBoundingClientRect();
  const edge = top > innerHeight - bottom ? "top" : "bottom";
  document.documentElement.dataset.dock = roomBeside.matches ? "side" : edge;
  const besideLink = Math.max(top, innerHeight - bottom) - LINK_MARGIN;
  const room = roomBeside.matches ? innerHeight - 2 * LINK_MARGIN : Math.min(besideLink, MOST_COVERED * innerHeight);

  const heightDownTo = (/** @type {string} */ part) =>
    one(part, figure).getBoundingClientRect().bottom - figure.getBoundingClientRect().top + figure.scrollTop + 8;
  shrinkCharts(figure, 1);
  const charts = one(".panels", figure)?.offsetHeight || 1;
  const excess = heightDownTo(".controls") - room;
  shrinkCharts(figure, Math.min(1, Math.max(LEAST_SCALE, 1 - excess / charts)));
  const needed = Math.min(heightDownTo(".stage"), MOST_COVERED * innerHeight);
  figure.style.maxHeight = `${Math.max(room, needed)}px`;
  document.documentElement.style.setProperty("--dock-height", `${figure.offsetHeight}px`);
}

/** @param {HTMLElement} figure @param {HTMLElement} link */
function dock(figure, link) {
  for (const folded of all("details:not([open])")) folded.open ||= folded.contains(figure);
  const whole = figure.getBoundingClientRect();
  const stage = one(".stage", figure).getBoundingClientRect();
  const vacancy = element("div", { className: "vacancy" });
  Object.assign(vacancy.style, { height: `${whole.height}px`, margin: getComputedStyle(figure).margin });
  const close = element("button", { type: "button", className: "plain", onclick: undock }, label("close"));
  const bar = element("div", { className: "dock-bar" }, one(".number", figure).textContent, close);
  figure.before(vacancy);
  figure.prepend(bar);
  figure.classList.add("docked");
  document.documentElement.dataset.dock = ""; // the edge is chosen once the page is still
  docked = { figure, link, vacancy, bar, stage: { top: stage.top - whole.top, height: stage.height } };
}

/** @param {HTMLElement} figure @param {HTMLElement} link */
function uncover(figure, link) {
  const [cover, words] = [figure.getBoundingClientRect(), link.getBoundingClientRect()];
  const edge = document.documentElement.dataset.dock;
  if (edge === "top") scrollBy(0, Math.min(0, words.top - LINK_MARGIN - cover.bottom));
  if (edge === "bottom") scrollBy(0, Math.max(0, words.bottom + LINK_MARGIN - cover.top));
}

/** @param {HTMLElement} link A `set:` link that has just been followed. */
export function bringFigureTo(link) {
  const copies = all("[data-explorable]").filter((figure) => figure.dataset.explorable === link.dataset.for);
  const { top, bottom } = link.getBoundingClientRect();
  if (!copies.length || copies.includes(docked?.figure) || bottom < 0 || top > innerHeight) return;
  undock();
  const figure = copies.find((copy) => !copy.contains(link) && getComputedStyle(copy).visibility === "visible");
  if (!figure || copies.some(showsItsStage)) return;
  keepingStill(link, () => dock(figure, link));
  fitDock();
  uncover(figure, link);
}

/** A figure goes back when the reader returns to its place, or a lock has taken it away. */
export function reviewDock() {
  if (!docked) return;
  const { vacancy, stage } = docked;
  const top = vacancy.getBoundingClientRect().top + stage.top;
  if (!vacancy.isConnected || isInSight({ top, height: stage.height })) undock();
}

export function startDock() {
  addEventListener("scroll", reviewDock, { passive: true });
  addEventListener("keydown", ({ key }) => key === "Escape" && undock());
  addEventListener("beforeprint", undock);
  on("click", 'a[href^="#"]', (link) => link.hash.slice(1) === encodeURI(docked?.figure.id ?? "") && undock());
  // A phone's window changes height as it scrolls, which is no reason to move the dock.
  let width = innerWidth;
  addEventListener("resize", () => {
    if (width !== innerWidth) fitDock();
    width = innerWidth;
  });
}
