/** The 404 page asks for this at each depth in turn. Where it is found, the site's root is. */
const probe = /** @type {SVGScriptElement} */ (document.currentScript);
const root = new URL("..", new URL(probe.href.baseVal, location.href));
document.querySelector("[data-home]")?.setAttribute("href", `${root}index.html`);
probe.parentElement?.remove(); // so that no higher folder is asked
// A Content-Security-Policy that forbids the page's inline stylesheet allows this one.
const sheet = new CSSStyleSheet();
sheet.replaceSync(document.querySelector("style")?.textContent ?? "");
document.adoptedStyleSheets = [sheet];
