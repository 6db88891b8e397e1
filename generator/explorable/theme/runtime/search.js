/** The search dialog. The index loads when it is first needed. */
import { loadJson } from "./files.js";
import { findSections, searchTerms } from "./finding.js";
import { all, element, label, on, onAction, one, page, setText } from "./page.js";

/** @param {import("./finding.js").Hit} hit */
function hitItem({ url, title, excerpt }) {
  const parts = [element("strong", {}, title), element("span", { className: "quiet" }, excerpt)];
  return element("li", {}, element("a", { href: page.root + url }, ...parts));
}

/** @param {HTMLInputElement} input */
async function runSearch(input) {
  const index = await loadJson("assets/search.json").catch(() => undefined);
  const terms = searchTerms(input.value);
  const hits = index && terms.length ? findSections(index, terms) : [];
  const outcome = terms.length ? label(hits.length ? "results" : "no_results", { count: hits.length }) : "";
  setText(one('.search [role="status"]'), index ? outcome : label("failed"));
  one(".search ol").replaceChildren(...hits.map(hitItem));
}

export function startSearch() {
  const dialog = one("dialog.search");
  onAction("search", () => {
    dialog.showModal();
    runSearch(one("input", dialog));
  });
  onAction("close", () => dialog.close());
  on("input", ".search input", runSearch);
  on("submit", ".search form", () => all("a", dialog)[0]?.click());
  on("click", ".search", (_, event) => (event.target === dialog || event.target.closest("a")) && dialog.close());
}
