/** Added to pages by `explorable serve`: shows progress and mistakes, and reloads when there is something new to see. */
(() => {
  /** @typedef {{look?: string, edition?: string, pending?: string[], missing?: string[], partial?: string[]}} Shown */
  /** @type {Shown} */
  let shown = JSON.parse(document.currentScript?.dataset.shown ?? "{}");
  /** @type {any} */
  let status;
  let asked = "";
  let asking = new AbortController();
  let leaving = false;

  const LONGEST_WAIT = 1500; // for a frame that may hang. The server gives it up when the next is asked for
  const tab = (sessionStorage.explorableTab ??= String(Math.random())); // so that a page that was left counts no more
  const placeKey = `explorable:scroll:${location.pathname}`;
  const panel = document.createElement("div");
  const [progress, bar, caveat, mistakes] = ["p", "progress", "p", "pre"].map((tag) => document.createElement(tag));
  panel.id = "explorable-serve";
  panel.hidden = true;
  mistakes.setAttribute("role", "alert");
  bar.setAttribute("aria-label", "Progress of the build");
  panel.append(progress, bar, caveat, mistakes);

  function returnToPlace() {
    const top = sessionStorage.getItem(placeKey);
    sessionStorage.removeItem(placeKey);
    if (top === null) return;
    // Blocks behind a lock arrive after the page, and make it longer.
    const growing = new ResizeObserver(() => scrollTo(0, Number(top)));
    growing.observe(document.body);
    setTimeout(() => growing.disconnect(), 700);
  }

  function reload() {
    if (leaving) return;
    leaving = true;
    sessionStorage.setItem(placeKey, String(scrollY));
    location.reload();
  }

  /** @param {string} selector @returns {HTMLElement[]} */
  const all = (selector) => [...document.querySelectorAll(selector)].filter((one) => one instanceof HTMLElement);

  /** The figures, and the owners of the values, that the author can see. */
  function inView() {
    const seen = all("[data-explorable], [data-value]").filter((element) => {
      const { top, bottom } = element.getBoundingClientRect();
      return bottom > 0 && top < innerHeight;
    });
    return seen.map(({ dataset }) => dataset.explorable ?? dataset.figure ?? dataset.value?.replace(/\.[^.]*$/, ""));
  }

  /** @param {unknown[]} first What to wait for. */
  async function askForPreview(first) {
    asking.abort();
    asking = new AbortController();
    const edition = status.edition;
    const query = new URLSearchParams({ page: location.pathname + location.search, first: first.join(" ") });
    try {
      const view = await (await fetch(`/__explorable/preview?${query}`, { signal: asking.signal })).json();
      if (!view.look || edition !== status.edition) return;
      if (view.look !== shown.look) return reload();
      shown = { ...view, edition };
      follow();
    } catch {
      // A later save has taken over, or the server has stopped.
    }
  }

  function follow() {
    if (status.built) {
      asking.abort();
      if (status.look !== shown.look) return reload();
      shown = { look: shown.look, edition: status.edition };
    } else if (status.previewing) {
      const first = shown.edition === status.edition ? shown.pending : inView();
      const question = `${status.edition} ${shown.edition} ${shown.pending}`;
      const isWhole = shown.edition === status.edition && !shown.pending?.length;
      if (!isWhole && question !== asked) askForPreview(first ?? []);
      asked = question;
    }
    describe();
  }

  function caveats() {
    if (shown.edition !== status.edition) return shown.look ? ["This page is out of date."] : [];
    const coming = [...(shown.pending ?? []), ...(shown.missing ?? [])];
    return [
      status.ended ? "Preview: dist/ has the last site without a mistake." : "Preview: claims are not tested yet.",
      ...(coming.length ? [`Still to come: ${coming.join(", ")}.`] : []),
    ];
  }

  function describe() {
    const { doing, done, total } = status.progress;
    const counts = total ? `: ${done.toLocaleString("en")} of ${total.toLocaleString("en")} runs` : "";
    const isOutdated = status.previewing && shown.edition !== status.edition;
    panel.hidden = status.built;
    progress.hidden = bar.hidden = status.ended;
    progress.textContent = status.previewing ? doing + counts : "Building";
    // Without a value the bar is animated, which takes time from the preview.
    bar.setAttribute("value", String(total && status.previewing ? done / total : 0));
    caveat.textContent = caveats().join(" ");
    const text = status.error || (status.ended ? "" : status.stalls.join("\n"));
    if (mistakes.textContent !== text) mistakes.textContent = text;
    panel.classList.toggle("failed", Boolean(status.error));
    document.documentElement.toggleAttribute("data-outdated", isOutdated);
    markFigures();
  }

  function markFigures() {
    for (const figure of all("[data-explorable]")) {
      figure.toggleAttribute("data-provisional", Boolean(shown.partial?.includes(figure.dataset.explorable ?? "")));
    }
  }

  /** A step that has not been swept is run for each frame that is asked for. A drag passes many; only the last counts. */
  function askForOneFrameAtATime() {
    const plainFetch = fetch;
    /** @type {Map<string, {turn: number, free: Promise<unknown>}>} */
    const queues = new Map();
    window.fetch = async (url, options) => {
      const step = String(url).match(/^.*-preview\w+-\d+(?=-\d+\.json)/)?.[0];
      if (!step) return plainFetch(url, options);
      const queue = queues.get(step) ?? { turn: 0, free: Promise.resolve() };
      queues.set(step, queue);
      const turn = ++queue.turn;
      // Without the runtime's time limit, which a slow step would pass.
      const response = queue.free.then(() => (turn === queue.turn ? plainFetch(url) : Promise.reject(new Error())));
      const waited = queue.free.then(() => new Promise((resolve) => setTimeout(resolve, LONGEST_WAIT)));
      queue.free = Promise.race([response.catch(() => {}), waited]);
      return response;
    };
  }

  async function listen() {
    for (;;) {
      // A hidden tab lets go of its connection: a browser allows only six to one server.
      const hiding = new AbortController();
      document.addEventListener("visibilitychange", () => hiding.abort(), { once: true, signal: hiding.signal });
      try {
        if (document.hidden) throw new Error("hidden");
        const query = new URLSearchParams({ seen: status?.version, tick: status?.tick, page: location.pathname, tab });
        status = await (await fetch(`/__explorable/status?${query}`, { signal: hiding.signal })).json();
        follow();
      } catch {
        await new Promise((resolve) => setTimeout(resolve, 300));
      }
      hiding.abort();
    }
  }

  document.body.append(panel);
  returnToPlace();
  markFigures();
  askForOneFrameAtATime();
  listen();
})();
