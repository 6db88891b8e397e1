/** Site search. The index loads when it is first needed. */
import { loadJson } from "./files.js";
import { all, element, label, on, onAction, one, page, setText } from "./page.js";

/** Without case or accents, and as long as it was, so that a position holds in the original.
 * @param {string} text */
function fold(text) {
  return text.replace(/[^\0-\x7f]/g, (letter) => letter.normalize("NFD")[0]).toLowerCase();
}

/** @param {[string, string, string[][]][]} index @param {string[]} words */
function* matches(index, words) {
  for (const [url, title, sections] of index) {
    for (const [anchor, heading, text] of sections) {
      const [name, own, body] = [fold(`${title} ${heading}`), fold(heading || title), fold(text)];
      if (!words.every((word) => name.includes(word) || body.includes(word))) continue;
      const score = words.reduce(
        (sum, word) => sum + 10 * Number(own.includes(word)) + Math.min(5, body.split(word).length - 1),
        0,
      );
      const start = Math.max(0, text.lastIndexOf(" ", body.indexOf(words[0]) - 40));
      const excerpt = `${start ? "…" : ""}${text.slice(start, start + 140)}${text.length > start + 140 ? "…" : ""}`;
      yield {
        score,
        excerpt,
        href: page.root + url + (anchor && `#${anchor}`),
        title: heading ? `${title} › ${heading}` : title,
      };
    }
  }
}

/** @param {HTMLInputElement} input */
async function runSearch(input) {
  const [status, list] = [one('.search [role="status"]'), one(".search ol")];
  const index = await loadJson("assets/search.json").catch(() => undefined);
  const words = fold(input.value).split(/\s+/).filter(Boolean);
  const found = index && words.length ? [...matches(index, words)].sort((a, b) => b.score - a.score).slice(0, 20) : [];
  setText(
    status,
    !index
      ? label("failed")
      : !words.length
        ? ""
        : label(found.length ? "results" : "no_results", { count: found.length }),
  );
  const links = found.map(({ href, title, excerpt }) =>
    element("a", { href }, element("strong", {}, title), element("span", { className: "quiet" }, excerpt)),
  );
  list.replaceChildren(...links.map((link) => element("li", {}, link)));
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
