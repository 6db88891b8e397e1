/** Added to pages by `explorable serve`: reloads after each build, and shows its mistakes. */
(async () => {
  const builtAs = document.currentScript?.dataset.version;
  const key = `explorable:scroll:${location.pathname}`;
  const top = sessionStorage.getItem(key);
  sessionStorage.removeItem(key);
  if (top !== null) {
    // Blocks behind a lock arrive after the page, and make it longer.
    const growing = new ResizeObserver(() => scrollTo(0, Number(top)));
    growing.observe(document.body);
    setTimeout(() => growing.disconnect(), 700);
  }

  const notice = document.createElement("pre");
  notice.setAttribute("role", "alert");
  notice.style.cssText =
    "position:fixed;inset:auto 0 0;z-index:99;max-height:60vh;margin:0;padding:1rem;overflow:auto;border-radius:0;" +
    "border-top:4px solid #f58294;font:13px/1.5 monospace;white-space:pre-wrap;color:#fff;background:#1e2430";

  for (let seen = ""; ; ) {
    try {
      // A hidden tab lets go of its connection: a browser allows only six to one server.
      const hiding = new AbortController();
      document.addEventListener("visibilitychange", () => hiding.abort(), { once: true, signal: hiding.signal });
      if (document.hidden) throw new Error("hidden");
      const response = await fetch(`/__explorable/status?seen=${seen}`, { signal: hiding.signal });
      const { version, error } = await response.json();
      hiding.abort();
      seen = version;
      if (error) {
        notice.textContent = error;
        document.body.append(notice);
      } else if (version !== builtAs) {
        sessionStorage.setItem(key, String(scrollY));
        return location.reload();
      }
    } catch {
      await new Promise((resolve) => setTimeout(resolve, 500));
    }
  }
})();
