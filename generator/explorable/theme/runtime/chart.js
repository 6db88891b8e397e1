/** One panel's Vega view. It is made once; frames only swap its data and signals. */
import { runScript } from "./files.js";
import { plainValue } from "./format.js";
import { all, element, one, page } from "./page.js";
import { attachPicking } from "./picking.js";
import { rowsInView, vegaRows } from "./rows.js";
import { attachTooltips } from "./tooltips.js";
import { storedValue } from "./values.js";

/** @type {Promise<any> | undefined} */
let vegaLoading;

export function loadVega() {
  const loaded = () => /** @type {any} */ (window).explorableVega;
  vegaLoading ??= Promise.resolve(loaded() ?? runScript(page.vega).then(loaded)).catch((error) => {
    vegaLoading = undefined;
    throw error;
  });
  return vegaLoading;
}

export class Chart {
  /** @param {any} vega @param {HTMLElement} panel @param {any} spec */
  constructor(vega, panel, spec) {
    this.panel = panel;
    this.spec = spec;
    // The interpreter stands in for eval, which a Content-Security-Policy may forbid.
    const parsed = vega.parse(structuredClone(spec.vega), undefined, { ast: true });
    this.box = element("div", { className: "live", ariaHidden: "true" });
    one(".chart", panel).append(this.box);
    this.view = new vega.View(parsed, {
      expr: vega.expressionInterpreter,
      renderer: "svg",
      container: this.box,
      bind: element("div"), // or Vega adds a form of its own to the figure
      hover: true,
    });
    this.view.cleanThreshold = 0; // or Vega holds on to 10,000 removed marks, and the surfaces behind them
    /** @type {Map<string, {table: object, rows: string}>} */
    this.drawn = new Map();
    /** @type {Map<string, Record<string, any>[]>} */
    this.held = new Map();
    /** @type {import("./frames.js").Frame | undefined} */
    this.frame = undefined;
    this.size = "";
    this.running = Promise.resolve();
    this.observer = new ResizeObserver(() => this.frame && this.run(() => this.fit()));
    this.observer.observe(panel);
    attachTooltips(this.view);
    if (spec.pick) attachPicking(this);
  }

  /** Vega must not be changed while it runs, so changes queue.
   * @param {() => void} change */
  run(change) {
    const next = async () => {
      change();
      /** @type {unknown} */
      let failure;
      this.view.error = (/** @type {unknown} */ error) => (failure = error); // Vega would only log it
      await this.view.runAsync();
      if (failure) throw failure;
      // Vega points at gradients through the page's address, which changes as the controls move.
      for (const shape of all('[fill^="url("]', this.box)) {
        shape.setAttribute("fill", shape.getAttribute("fill").replace(/^url\([^#]*#/, "url(#"));
      }
    };
    return (this.running = this.running.then(next, next));
  }

  fit() {
    const [width, height] = [
      Math.min(this.panel.clientWidth, this.spec.mostWidth ?? Infinity),
      this.panel.clientHeight,
    ];
    if (!this.spec.fluid || !width || this.size === `${width} ${height}`) return;
    this.size = `${width} ${height}`;
    this.view.signal("viewWidth", width).width(width).height(height).resize();
  }

  /** @param {import("./values.js").Names} figure @param {import("./frames.js").Frame} frame */
  async draw(figure, frame) {
    const first = !this.frame;
    await this.run(() => {
      if (!this.frame) this.fit();
      this.frame = frame;
      for (const [name, source] of Object.entries(this.spec.sources)) {
        const table = /** @type {import("./frames.js").Table} */ (frame.tables.get(source.field));
        const rows = rowsInView(table, source, frame.setting);
        const [before, now] = [this.drawn.get(name), { table, rows: source.control ? rows.join() : "" }];
        if (before?.table === table && before.rows === now.rows) continue;
        this.drawn.set(name, now);
        const fresh = vegaRows(table, rows, source);
        if (source.reusable) this.overwrite(name, fresh);
        else this.view.data(name, fresh);
      }
      for (const [signal, name] of Object.entries(this.spec.params)) {
        this.view.signal(signal, plainValue(storedValue(figure, frame, name)));
      }
    });
    if (first) for (const poster of all(".chart > svg", this.panel)) poster.remove();
  }

  /** Changing the rows that Vega has, in place of replacing them, lets it keep their SVG elements.
   * @param {string} name @param {Record<string, any>[]} fresh */
  overwrite(name, fresh) {
    const [held, changes] = [this.held.get(name) ?? [], this.view.changeset()];
    const alike = Object.keys(held[0] ?? {}).join() === Object.keys(fresh[0] ?? {}).join();
    const kept = held.slice(0, alike ? fresh.length : 0);
    kept.forEach((row, at) => {
      for (const column in fresh[at]) {
        if (row[column] !== fresh[at][column]) changes.modify(row, column, fresh[at][column]);
      }
    });
    const added = fresh.slice(kept.length);
    this.held.set(name, [...kept, ...added]);
    this.view.change(name, changes.remove(held.slice(kept.length)).insert(added).clean(true));
  }

  dispose() {
    this.observer.disconnect();
    this.view.finalize();
  }
}
