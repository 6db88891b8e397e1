/** Keeps each figure, and every value that follows it, on the frame for the current setting. */
import { Chart, loadVega } from "./chart.js";
import { controls, settle } from "./controls.js";
import { showData } from "./data.js";
import { loadJson } from "./files.js";
import { fillTemplate, formatValue } from "./format.js";
import { lookUp, prefetch } from "./frames.js";
import { all, element, label, on, onAction, one, page, setText, showFailure } from "./page.js";
import { triedIndices } from "./progress.js";
import { rowsInView } from "./rows.js";
import { currentUrl, setControls, state } from "./state.js";
import { fillTable, holds, storedCell, storedValue, valueText } from "./values.js";

/** @typedef {import("./frames.js").Frame} Frame */

const QUIET_BEFORE_SPEAKING = 600;
const PAUSE_BEFORE_UNSEEN = 120;
const defaults = settle({});
/** @type {WeakSet<Element>} */
const offScreen = new WeakSet();

class Presenter {
  /** @param {string} id */
  constructor(id) {
    this.id = id;
    /** @type {any[]} */ this.figures = [];
    /** @type {any[]} */ this.followers = [];
    /** @type {Map<Element, Chart>} */ this.charts = new Map();
    /** @type {any} */ this.spec = undefined;
    /** @type {Frame | undefined} */ this.frame = undefined;
    this.turn = 0;
    this.finished = Promise.resolve();
    this.notice = element("span", { className: "failure", role: "alert" });
  }

  /** Locks add and remove elements, so this runs again after each. */
  findElements() {
    this.figures = all("[data-explorable]").filter((figure) => figure.dataset.explorable === this.id);
    this.followers = all("[data-figure]").filter((follower) => follower.dataset.figure === this.id);
    for (const [panel, chart] of this.charts) {
      if (!panel.isConnected && this.charts.delete(panel)) chart.dispose();
    }
  }

  /** @param {"loading" | "ready" | "error"} name */
  setState(name) {
    // A poster of the current frame is not dimmed while Vega loads.
    const stale = name !== "ready" && (this.turn > 1 || this.leftPoster());
    for (const figure of this.figures) figure.dataset.state = name;
    for (const shown of [...this.figures, ...this.followers]) shown.toggleAttribute("data-stale", stale);
    for (const box of this.failureBoxes()) {
      if (name === "error") showFailure(box, () => this.show());
      else if (box.firstChild) box.replaceChildren();
    }
  }

  leftPoster() {
    return page.figures[this.id].controls.some((id) => state.setting[id] !== defaults[id] || triedIndices(id).length);
  }

  inPage() {
    return this.figures.length + this.followers.length > 0;
  }

  failureBoxes() {
    return this.figures.length ? this.figures.map((figure) => one(".failure", figure)) : [this.notice];
  }

  /** Nothing is loaded for a figure that is still behind a lock. */
  show() {
    if (this.inPage()) this.finished = this.present(++this.turn);
  }

  /** @param {number} turn Only the latest may touch the page, so the last move wins. */
  async present(turn) {
    const { setting } = state;
    this.setState("loading");
    try {
      const vegaReady = this.figures.some((figure) => one(".panel", figure)) ? loadVega() : undefined;
      vegaReady?.catch(() => {}); // it is awaited below, unless something else fails first
      this.spec ??= await loadJson(page.figures[this.id].path);
      const [frame, vega] = await Promise.all([lookUp(this.id, this.spec.steps, setting), vegaReady]);
      if (turn !== this.turn) return;
      this.frame = frame;
      this.writeValues(frame);
      const draw = () => this.draw(turn, frame, vega).catch((error) => turn === this.turn && this.fail(error));
      // Charts that cannot be seen wait for a pause, and leave the time to those that can.
      if (turn > 1 && this.figures.length && this.figures.every((figure) => offScreen.has(figure))) {
        setTimeout(draw, PAUSE_BEFORE_UNSEEN);
      } else await draw();
    } catch (error) {
      if (turn === this.turn) this.fail(error);
    }
  }

  /** @param {number} turn @param {Frame} frame @param {any} vega */
  async draw(turn, frame, vega) {
    if (turn !== this.turn) return;
    const drawing = this.figures.flatMap((figure) => this.drawCharts(figure, frame, vega));
    for (const figure of this.figures) this.writeReadouts(figure, frame);
    await Promise.all(drawing);
    if (turn === this.turn) this.setState("ready");
  }

  /** @param {unknown} error */
  fail(error) {
    console.warn(error);
    this.frame = undefined;
    clearTimeout(speechTimer);
    for (const follower of this.followers) {
      if (follower.dataset.when) delete follower.dataset.holds;
      else setText(follower, "–");
    }
    for (const figure of this.figures) {
      one(".data", figure).replaceChildren();
      one("[data-spoken]", figure).replaceChildren();
      one('[role="img"]', figure)?.setAttribute("aria-label", label("failed"));
    }
    const [first] = this.followers;
    if (!this.figures.length) (first?.closest("math") ?? first)?.after(this.notice);
    this.setState("error");
  }

  /** @param {HTMLElement} figure @param {Frame} frame @param {any} vega */
  drawCharts(figure, frame, vega) {
    return all(".panel", figure).map((panel, number) => {
      const chart = this.charts.get(panel) ?? new Chart(vega, panel, this.spec.panels[number]);
      this.charts.set(panel, chart);
      return chart.draw(this.spec, frame);
    });
  }

  /** @param {Frame} frame */
  writeValues(frame) {
    for (const follower of this.followers) {
      const { when, value, format = "" } = follower.dataset;
      follower.removeAttribute("data-stale");
      if (when) {
        follower.dataset.holds = holds(storedValue(this.spec, frame, when));
      } else {
        const text = valueText(this.spec, frame, value.slice(this.id.length + 1), format);
        setText(follower, follower.localName === "mn" ? text.replaceAll("-", "−") : text);
      }
    }
  }

  /** @param {any} figure @param {Frame} frame */
  writeReadouts(figure, frame) {
    for (const shown of all("[data-readout]", figure)) {
      const { name, formats } = this.spec.readouts[shown.dataset.readout];
      const table = /** @type {import("./frames.js").Table} */ (frame.tables.get(name));
      const columns = [...table.columns];
      const rows = rowsInView(table, {}, frame.setting).map((row) =>
        columns.map(([heading, column]) =>
          formatValue(storedCell(column, row), Object.hasOwn(formats, heading) ? formats[heading] : ""),
        ),
      );
      fillTable(shown, [...table.columns.keys()], rows);
    }
    const data = one(".data", figure);
    if (!data.hidden)
      showData(
        data,
        this.id,
        frame,
        this.spec.panels.flatMap((/** @type {any} */ panel) => Object.values(panel.sources)),
      );
    const sentence = fillTemplate(this.spec.alt, (name, spec) => valueText(this.spec, frame, name, spec));
    one('[role="img"]', figure)?.setAttribute("aria-label", sentence || one(".number", figure).textContent);
    if (figure === speaker) {
      clearTimeout(speechTimer);
      speechTimer = setTimeout(() => setText(one("[data-spoken]", figure), sentence), QUIET_BEFORE_SPEAKING);
    }
  }
}

const presenters = new Map(Object.keys(page.figures).map((id) => [id, new Presenter(id)]));
/** @type {Element | undefined} The one figure that speaks, and only once the reader pauses. */
let speaker;
let speechTimer = 0;
let prefetchTimer = 0;

/** @param {Element} inside @returns {Presenter} */
function presenterOf(inside) {
  const figure = /** @type {HTMLElement} */ (inside.closest("[data-explorable]"));
  return /** @type {Presenter} */ (presenters.get(figure.dataset.explorable ?? ""));
}

/** @param {string[]} ids */
function presentersOf(ids) {
  return [...presenters.values()].filter(({ id }) => page.figures[id].controls.some((own) => ids.includes(own)));
}

/** @param {string} id @returns {Promise<boolean>} Once the figures of a control have caught up: whether all could. */
export async function caughtUp(id) {
  const following = presentersOf([id]).filter((presenter) => presenter.inPage());
  await Promise.all(following.map((presenter) => presenter.finished));
  return following.every((presenter) => presenter.frame);
}

/** @param {string} id The control that the reader is at. */
function lookAhead(id) {
  state.lastMoved = id;
  prefetchTimer ||= setTimeout(async () => {
    await caughtUp(state.lastMoved);
    prefetchTimer = 0;
    const live = presentersOf([state.lastMoved]).filter((presenter) => presenter.frame && presenter.inPage());
    prefetch(
      live.map(({ id, spec }) => ({ id, steps: spec.steps })),
      state.setting,
      state.lastMoved,
    );
  }, 120);
}

const approaching = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of /** @type {any[]} */ (entries)) {
      if (isIntersecting && target.dataset.state === "poster") presenterOf(target).show();
    }
  },
  { rootMargin: "300px" },
);

const passing = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) offScreen[isIntersecting ? "delete" : "add"](target);
});

/** Wake at once those whose poster is not the current frame; the rest wait until they come near. */
export function adoptFigures() {
  for (const observer of [approaching, passing]) observer.disconnect();
  for (const presenter of presenters.values()) {
    presenter.findElements();
    if (presenter.leftPoster() || presenter.turn) presenter.show();
    for (const figure of presenter.figures) for (const observer of [approaching, passing]) observer.observe(figure);
  }
}

export function startFigures() {
  state.listeners.push((changed) => {
    const affected = presentersOf(changed);
    const figures = affected.flatMap((presenter) => presenter.figures);
    speaker = figures.find((figure) => figure.contains(document.activeElement)) ?? figures[0];
    for (const presenter of affected) presenter.show();
    if (changed.length) lookAhead(changed[0]);
  });
  for (const type of ["pointerover", "focusin"])
    on(type, "[data-control]", (control) => lookAhead(control.dataset.control));
  on("focusin", '[data-state="poster"]', (figure) => presenterOf(figure).show());

  onAction("reset", (button) =>
    setControls(Object.fromEntries(page.figures[presenterOf(button).id].controls.map((id) => [id, undefined]))),
  );
  onAction("data", (button) => {
    const data = one(".data", button.closest("figure"));
    data.hidden = !data.hidden;
    button.setAttribute("aria-expanded", !data.hidden);
    presenterOf(button).show();
  });
  onAction("link", async (button) => {
    const url = currentUrl(page.figures[presenterOf(button).id].controls.filter((id) => controls[id].kind !== "probe"));
    url.hash = button.closest("figure").id;
    try {
      await navigator.clipboard.writeText(url.href);
      button.style.minWidth = `${button.offsetWidth}px`;
      setText(button, label("copied"));
      setTimeout(() => setText(button, label("copy_link")), 1500);
    } catch {
      prompt(label("copy_link"), url.href); // there is no clipboard on plain HTTP
    }
  });
}
