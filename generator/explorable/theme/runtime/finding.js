/** Finds the sections of the site that hold every word of a query. */

/** @typedef {{score: number, url: string, title: string, excerpt: string}} Hit */

const EXCERPT_LENGTH = 140;
const EXCERPT_LEAD = 40;
const ACCENTS = /[\u0300-\u036f]/g; // other marks, such as Japanese voicing or Hindi vowels, make another word
/** @type {[RegExp, string][]} */
const TYPED_AS = [
  [/[‘’‚‛ʼ]/g, "'"],
  [/[“”„‟«»「」『』]/g, '"'],
  [/[‐‑–—−]/g, "-"],
];

/** @param {string} letter */
function plainLetter(letter) {
  const plain = letter.normalize("NFKD").replace(ACCENTS, "").normalize("NFC");
  return plain.length === letter.length ? plain : letter;
}

/** As a keyboard would type it, and as long as it was, so that a position holds in the original.
 * @param {string} text */
function fold(text) {
  const plain = text.replace(/[^\0-\x7f]/gu, plainLetter).toLowerCase();
  return TYPED_AS.reduce((typed, [marks, mark]) => typed.replace(marks, mark), plain);
}

/** @param {string} query @returns {string[]} Its words, and its phrases in double quotes. */
export function searchTerms(query) {
  const terms = fold(query.normalize()).match(/"[^"]+"|[^\s"]+/g) ?? [];
  return terms.map((term) => term.replace(/^["'\s]+|["'\s]+$/g, "")).filter(Boolean);
}

/** @param {string} text @param {number} position Of the first match. */
function excerptAround(text, position) {
  const earliest = Math.max(0, position - EXCERPT_LEAD);
  const space = text.indexOf(" ", earliest);
  const start = earliest && space >= 0 && space < position ? space + 1 : earliest; // some scripts have no spaces
  const end = start + EXCERPT_LENGTH;
  const excerpt = text.slice(start, end).replace(/\p{Surrogate}/gu, "");
  return `${start ? "…" : ""}${excerpt}${end < text.length ? "…" : ""}`;
}

/** @param {[string, string, string[][]][]} index @param {string[]} terms @returns {Hit[]} The best first. */
export function findSections(index, terms) {
  const hits = [];
  for (const [url, title, sections] of index) {
    const pageName = fold(title);
    for (const [anchor, heading, text] of sections) {
      const name = heading ? fold(heading) : pageName;
      const body = fold(text);
      const scores = terms.map((term) => 10 * Number(name.includes(term)) + Math.min(5, body.split(term).length - 1));
      const score = scores.reduce((sum, one) => sum + one);
      // The page's title may supply some of the words, but does not make each of its sections a hit.
      if (!score || !terms.every((term, n) => scores[n] || pageName.includes(term))) continue;
      const position = terms.map((term) => body.indexOf(term)).find((found) => found >= 0) ?? 0;
      hits.push({
        score,
        url: url + (anchor && `#${anchor}`),
        title: heading ? `${title} › ${heading}` : title,
        excerpt: excerptAround(text, position),
      });
    }
  }
  return hits.sort((a, b) => b.score - a.score);
}
