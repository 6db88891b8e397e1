/** Figures that stay in view, and prose that drives them as it scrolls past. */
import { handover } from "./handover.js";
import { all, one } from "./page.js";
import { visit } from "./place.js";
import { setControls } from "./state.js";

const stacked = matchMedia("(max-width: 859px)"); // as in scenes.css

/** A figure that would cover the prose, or never be seen whole, scrolls like any other.
 * @param {HTMLElement} pinned */
function measure(pinned) {
  const caption = stacked.matches ? one("figcaption", pinned).offsetHeight + 6 : 0;
  pinned.style.setProperty("--caption", `${caption}px`);
  pinned.parentElement?.style.setProperty("--covered", `${pinned.offsetHeight - caption}px`);
  pinned.classList.toggle("too-tall", pinned.offsetHeight - caption > innerHeight * (stacked.matches ? 0.72 : 1.1));
}

const pinnedSizes = new ResizeObserver((entries) =>
  entries.forEach(({ target }) => measure(/** @type {HTMLElement} */ (target))),
);

export function adoptScenes() {
  pinnedSizes.disconnect();
  for (const pinned of all(".pinned")) pinnedSizes.observe(pinned);
}

/** @param {boolean} apply False on arrival, so that the setting in a link stands until the reader scrolls on. */
function followScenes(apply) {
  for (const group of new Set(all("[data-scene]").map((scene) => scene.parentElement))) {
    const cover = stacked.matches
      ? (one(".pinned", group.closest(".beside") ?? group)?.getBoundingClientRect().bottom ?? 0)
      : 0;
    const line = (Math.min(Math.max(cover, 0), innerHeight * 0.8) + innerHeight) / 2;
    const scenes = all(":scope > [data-scene]", group);
    const current = scenes.findLast((scene) => scene.getBoundingClientRect().top < line);
    if (!current || current.hasAttribute("data-current")) continue;
    for (const scene of scenes) scene.toggleAttribute("data-current", scene === current);
    if (apply) setControls(JSON.parse(current.dataset.scene));
  }
}

export function startScenes() {
  let settled = !location.search;
  addEventListener("load", () => setTimeout(() => (settled = true), 300));
  const byTheReader = () => handover.acted || (settled && scrollY !== visit.placedAt);
  addEventListener("scroll", () => followScenes(byTheReader()), { passive: true });
  addEventListener("resize", () => all(".pinned").forEach(measure));
}
