/** A Vega view that goes from frame to frame and always ends as a new view would. The build draws posters with it too. */

/**
 * @typedef {Record<string, any>} Row
 * @typedef {{name: string, needs: string[], flush: boolean, kept?: string}} Feed See charts/feeds.py.
 * @typedef {{vega: any, feeds: Feed[], steady: boolean}} PlotSpec
 * @typedef {{rows: Record<string, Row[]>, signals: Record<string, any>}} Inputs Unchanged rows are the same array.
 * @typedef {[number, number] | null} Size Null for a chart that sizes itself.
 */

const SEED = 1;

export class Plot {
  /** @param {any} vega @param {PlotSpec} spec @param {object} [options] Those of a Vega view. */
  constructor(vega, spec, options = {}) {
    this.vega = vega;
    this.spec = spec;
    const flow = vega.parse(structuredClone(spec.vega), undefined, { ast: true });
    this.view = new vega.View(flow, { expr: vega.evaluator, ...options });
    this.view.cleanThreshold = 0; // or Vega holds on to 10,000 removed marks, and the surfaces behind them
    /** @type {Record<string, unknown>} The rows and signals that are drawn. */
    this.shown = {};
    /** @type {string | undefined} */
    this.laidOutFor = undefined;
    this.usesChance = false;
  }

  /** @param {Inputs} inputs @param {Size} size */
  async draw({ rows, signals }, size) {
    const afresh = this.laidOutFor !== String(size);
    if (afresh) await this.layOut(Object.keys(signals), size);
    /** @type {Record<string, unknown>} */
    const wanted = { ...rows, ...signals };
    const changed = (/** @type {string} */ name) => !Object.is(wanted[name], this.shown[name]);
    // Random numbers fall to the same rows only if all rows draw them again.
    const stale = this.spec.feeds.filter((feed) => afresh || this.usesChance || feed.needs.some(changed));
    if (!afresh) await this.empty(stale.filter((feed) => feed.flush));
    this.shown = {}; // until the run has succeeded
    for (const [name, value] of Object.entries(signals)) this.view.signal(name, value);
    for (const { name, kept } of stale) this.replace(name, kept ? this.keptRows(kept) : rows[name]);
    if (!this.spec.steady) this.resize(size);
    await this.run();
    this.shown = wanted;
  }

  /** With no frame in it, so that the plot's place does not depend on which frame came first.
   * @param {string[]} signals @param {Size} size */
  async layOut(signals, size) {
    for (const { name, value } of this.spec.vega.signals ?? []) {
      if (signals.includes(name)) this.view.signal(name, value);
    }
    for (const feed of this.spec.feeds) this.replace(feed.name, []);
    this.resize(size);
    await this.run();
    this.laidOutFor = String(size);
  }

  /** Vega then forgets the order and the running sums of the rows that it had.
   * @param {Feed[]} feeds */
  async empty(feeds) {
    for (const feed of feeds) this.replace(feed.name, []);
    if (feeds.length) await this.run();
  }

  /** @param {string} name @param {Row[]} rows They are copied, since Vega writes in those that it is given. */
  replace(name, rows) {
    const changes = this.view.changeset().remove(() => true);
    this.view.change(name, changes.insert(rows.map((row) => ({ ...row }))).clean(true));
  }

  /** @param {string} name @returns {Row[]} Without the symbol by which Vega knows each. */
  keptRows(name) {
    return this.view.data(name).map((/** @type {Row} */ row) => Object.fromEntries(Object.entries(row)));
  }

  /** @param {Size} size */
  resize(size) {
    if (size) this.view.signal("viewWidth", size[0]).width(size[0]).height(size[1]);
    this.view.resize();
  }

  async run() {
    const random = this.vega.randomLCG(SEED);
    this.vega.setRandom(() => ((this.usesChance = true), random()));
    /** @type {unknown} */
    let failure;
    this.view.error = (/** @type {unknown} */ error) => (failure ??= error); // Vega would only log it
    await this.view.runAsync();
    if (failure) throw failure;
  }
}
