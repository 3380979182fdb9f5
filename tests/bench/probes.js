// Runs in the page, before the product's script. Everything here only watches.

/** Milliseconds that the product spent in each animation frame. */
const work = [];
const longTasks = [];
const request = requestAnimationFrame.bind(window);
window.requestAnimationFrame = (callback) =>
  request((time) => {
    const start = performance.now();
    callback(time);
    work.push(performance.now() - start);
    window.firstPlotAt ??= document.querySelector("mcmc-lab")?.shadowRoot.querySelector("canvas[width]") ? performance.now() : undefined;
  });
new PerformanceObserver((list) => longTasks.push(...list.getEntries().map((task) => task.duration))).observe({ type: "longtask" });

const nextFrame = () => new Promise(request);
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

function timed(action) {
  const start = performance.now();
  action();
  return performance.now() - start;
}

window.bench = {
  nextFrame,
  median,
  timed,

  /** Units of work a second, and as a ratio to a baseline that runs in turns with it. */
  async throughput(element, baseline, unitsPerStep) {
    let steps = 8;
    while (timed(() => element.advance(steps)) < 40) steps *= 2;
    const rates = [];
    const ratios = [];
    for (let turn = 0; turn < 9; turn++) {
      await nextFrame();
      const plain = 1e6 / timed(() => baseline(1e6));
      const before = unitsPerStep ? 0 : element.stats().evaluations;
      const time = timed(() => element.advance(steps));
      const rate = (unitsPerStep ? steps * unitsPerStep : element.stats().evaluations - before) / time;
      rates.push(rate * 1000);
      ratios.push(rate / plain);
    }
    return { rate: median(rates), ratio: median(ratios) };
  },

  /** Watches some seconds of frames, calling `act` before each. */
  async watch(seconds, act = () => {}) {
    await nextFrame();
    this.forget();
    const start = await nextFrame();
    let frames = 0;
    let now = start;
    const acting = [];
    while (now - start < 1000 * seconds) {
      // In a task of its own, as an input event would be.
      await new Promise((resolve) => setTimeout(resolve));
      acting.push(timed(() => act(frames)));
      now = await nextFrame();
      frames++;
    }
    await new Promise((resolve) => setTimeout(resolve));
    return { fps: (1000 * frames) / (now - start), work: median(work) + median(acting), longest: Math.max(...work, ...acting, ...longTasks) };
  },

  /** Sweeps a slider to and fro, one position each frame. */
  sweeper(name) {
    const slider = lab.shadowRoot.querySelector(`[type=range][name="${name}"]`);
    return (frame) => {
      slider.value = Number(slider.min) + (slider.max - slider.min) * (0.5 + 0.4 * Math.sin(frame / 9));
      slider.dispatchEvent(new Event("input", { bubbles: true }));
    };
  },

  /** Milliseconds until something holds. */
  async timeUntil(holds) {
    const start = performance.now();
    do await nextFrame();
    while (!holds());
    return performance.now() - start;
  },

  forget: () => (work.length = longTasks.length = 0),
  longestTask: () => Math.max(0, ...work, ...longTasks),
};
