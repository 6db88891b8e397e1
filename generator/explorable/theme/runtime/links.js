/** Links within the page, which must leave the setting as it is. */
import { address } from "./files.js";
import { decoded, element, on, page } from "./page.js";
import { writeUrl } from "./state.js";

/** @param {HTMLAnchorElement} link */
function leadsHere(link) {
  const here = element("a", { href: address(page.page) }); // a host may serve it under a shorter address
  return link.origin === here.origin && decoded(link.pathname) === decoded(here.pathname);
}

/** @param {HTMLAnchorElement} link A search hit, say, which would load the page again without its setting. */
function stayOnPage(link) {
  const plain = link instanceof HTMLAnchorElement && !link.search && !link.download;
  if (plain && leadsHere(link)) link.href = link.hash || "#";
}

export function startLinks() {
  on("click", "a[href]", stayOnPage);
  // Each step of the history has the setting of its time in its address, but the controls do not go back.
  addEventListener("popstate", writeUrl);
}
