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

  /** Milliseconds from a move until the figure is drawn and laid out.
   * @param {HTMLElement} figure @param {() => void} move */
  async time(figure, move) {
    await bench.nextFrame();
    const started = performance.now();
    move();
    await bench.ready(figure);
    figure.getBoundingClientRect();
    return performance.now() - started;
  },

  /** @param {HTMLInputElement} input @param {number} position */
  slide(input, position) {
    input.value = String(position);
    input.dispatchEvent(new Event("input", { bubbles: true }));
  },

  /** Every slider, there and back. The way there loads the chunks, and the way back is timed.
   * @param {HTMLElement} figure */
  async steps(figure) {
    const times = [];
    for (const input of figure.querySelectorAll('input[type="range"]:enabled')) {
      const [start, count] = [input.valueAsNumber, Math.min(Number(input.max), 30)];
      const positions = Array.from({ length: count + 1 }, (_, n) => Math.round((n * Number(input.max)) / count));
      for (const position of positions) await bench.time(figure, () => bench.slide(input, position));
      for (const position of positions.reverse().slice(1)) {
        times.push(await bench.time(figure, () => bench.slide(input, position)));
      }
      await bench.time(figure, () => bench.slide(input, start));
    }
    return times;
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
    const [plot, times] = [document.querySelector(".js-plotly-plot"), []];
    for (const frame of plot._transitionData._frames.filter((_, n) => n % 8 === 0)) {
      await bench.nextFrame();
      const started = performance.now();
      await Plotly.restyle(plot, { z: [frame.data[0].z] }, [0]);
      plot.getBoundingClientRect();
      times.push(performance.now() - started);
    }
    return times;
  },
};
