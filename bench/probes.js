/** Run inside a page by bench/reading.py. */
window.bench = {
  nextFrame: () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))),

  /** @param {HTMLElement} figure */
  ready: (figure) =>
    new Promise((resolve) => {
      const watcher = new MutationObserver(() => figure.dataset.state === "ready" && resolve(watcher.disconnect()));
      if (figure.dataset.state === "ready") resolve(undefined);
      else watcher.observe(figure, { attributeFilter: ["data-state"] });
    }),

  /** Milliseconds since the page was asked for, once its first figure has been scrolled to and drawn. */
  async firstFigure() {
    while (document.readyState === "loading") await bench.nextFrame();
    const figure = document.querySelector("[data-explorable]");
    figure.scrollIntoView({ block: "nearest" });
    await bench.ready(figure);
    return performance.now();
  },

  /** Marks, in the browser's trace, the span from a move until its frame has been painted.
   * @param {() => Promise<unknown>} move */
  async traced(move) {
    await new Promise((resolve) => setTimeout(resolve));
    console.timeStamp("moved");
    await move();
    await bench.nextFrame();
    await bench.nextFrame(); // the first is rasterised meanwhile
    console.timeStamp("painted");
  },

  /** @param {HTMLInputElement} input @param {number} position */
  slide(input, position) {
    input.value = String(position);
    input.dispatchEvent(new Event("input", { bubbles: true }));
  },

  /** Every slider, there and back. The way there loads the chunks, and the way back is timed.
   * @param {HTMLElement} figure */
  async steps(figure) {
    for (const input of figure.querySelectorAll('input[type="range"]:enabled')) {
      const [start, count] = [input.valueAsNumber, Math.min(Number(input.max), 30)];
      const positions = Array.from({ length: count + 1 }, (_, n) => Math.round((n * Number(input.max)) / count));
      const moveTo = (position) => (bench.slide(input, position), bench.ready(figure));
      for (const position of positions) await moveTo(position).then(bench.nextFrame);
      for (const position of positions.reverse().slice(1)) await bench.traced(() => moveTo(position));
      await moveTo(start);
    }
  },

  /** A drag to and fro at 30 steps a second, whether or not the figure keeps up: when each step was made and drawn.
   * @param {HTMLElement} figure @param {HTMLInputElement} input @param {number} seconds */
  async drag(figure, input, seconds) {
    const [started, most, waits] = [performance.now(), Number(input.max), []];
    let [position, stride] = [input.valueAsNumber, Math.ceil(most / 90)];
    while (performance.now() - started < 1000 * seconds) {
      if (position + stride > most || position + stride < 0) stride = -stride;
      const made = performance.now();
      bench.slide(input, (position += stride));
      waits.push(bench.ready(figure).then(() => [made - started, performance.now() - made]));
      await new Promise((resolve) => setTimeout(resolve, 33));
    }
    return Promise.all(waits);
  },

  async plotlySteps() {
    const plot = document.querySelector(".js-plotly-plot");
    for (const frame of plot._transitionData._frames.filter((_, n) => n % 8 === 0)) {
      await bench.traced(() => Plotly.restyle(plot, { z: [frame.data[0].z] }, [0]));
    }
  },
};
