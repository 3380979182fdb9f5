// The benchmark of models, beside native Stan where `python` has stanli.
/* global bench */
import { spawnSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { ROOT, frames } from "../browser/support/harness.js";
import { findPoint } from "../browser/support/models.js";

/** Of those in the second, only probit and shares have guided a change. */
const FOLDERS = ["tests/reference/models", "tests/bench/models"].map((folder) => ROOT + folder);
const EXAMPLES = ["line", "beta-binomial", "normal-normal", "bioassay", "eight-schools", "eight-schools-centred", "unidentified", "mixture", "ar2"];

/** `STAN_SPEED` may name another script that prints the same. */
function timeStan(folder) {
  const { status, stdout } = spawnSync("python", [process.env.STAN_SPEED ?? `${ROOT}tests/bench/stan.py`, folder], { encoding: "utf8" });
  return status === 0 ? JSON.parse(stdout) : {};
}

/** Runs in the page, where the first example has been playing. As for Stan, the diagnostics are not timed, and the ESS is the least bulk ESS. */
function fitThrice([model, data]) {
  const turns = [1, 2, 3].map((seed) => {
    lab.set({ model: null, data: null, at: 1, paused: true });
    const milliseconds = bench.timed(() => {
      lab.set({ model, data, seed });
      lab.advance(lab.settings["warm-up"] + 999);
    });
    const rows = lab.csv().trim().split("\n").slice(1).map((line) => line.split(",").map(Number)).filter((row) => row.at(-2) === 0);
    const { names, evaluations } = lab.stats();
    const ess = names.map((_, column) => lab.constructor.diagnose([1, 2, 3, 4].map((chain) => rows.filter((row) => row[0] === chain).map((row) => row[column + 2]))).essBulk);
    return [milliseconds, (1000 * Math.min(...ess)) / milliseconds, (1000 * evaluations) / milliseconds];
  });
  return [0, 1, 2].map((figure) => bench.median(turns.map((turn) => turn[figure])));
}

/** Runs in the page: from a keystroke to the first figure of the new posterior. */
async function timeEdit() {
  const root = lab.shadowRoot;
  const [box, times] = [root.querySelector("#model"), []];
  for (let turn = 1; turn <= 5; turn++) {
    await bench.watch(0.3);
    box.value += `\nadded${turn} ~ normal(${turn}, 1)`;
    const rows = lab.stats().names.length;
    const start = performance.now();
    box.dispatchEvent(new Event("input", { bubbles: true }));
    await bench.timeUntil(() => root.querySelector(".parameters td:nth-child(4) b") && root.querySelector("[data-panel=parameters]").textContent.includes(rows < 12 ? `added${turn}` : `of ${rows + 1}`));
    times.push(performance.now() - start);
  }
  return bench.median(times);
}

/** Runs in the page while a hand drags: frames, and fresh posteriors, a second. */
async function watchDrag() {
  const medians = () => [...lab.shadowRoot.querySelectorAll(".parameters td:nth-child(3)")].map((cell) => cell.innerHTML).join();
  let [shown, fresh] = [medians(), 0];
  const { fps, longest } = await bench.watch(2, () => {
    const isComplete = lab.shadowRoot.querySelector(".parameters td:nth-child(4) b");
    fresh += Number(shown !== (shown = medians()) && Boolean(isComplete));
  });
  return [fps, fresh / 2, longest];
}

async function drag(page, [x, y], [across, up]) {
  await page.mouse.move(x, y);
  await page.mouse.down();
  let isDone = false;
  const watched = page.evaluate(watchDrag).finally(() => (isDone = true));
  for (let step = 0; !isDone; step++) await page.mouse.move(x + across * Math.sin(step / 9), y + up * Math.sin(step / 9));
  await page.mouse.up();
  return watched;
}

const normal = () => Math.sqrt(-2 * Math.log(1 - Math.random())) * Math.cos(2 * Math.PI * Math.random());
const LARGE = {
  line: ["y ~ normal(a + b*x, s); a, b ~ normal(0, 10); s ~ exponential(1)", (x) => 1 + 2 * x + normal()],
  logistic: ["y ~ bernoulli_logit(a + b*x); a, b ~ normal(0, 10)", (x) => Number(Math.random() < 1 / (1 + Math.exp(-x)))],
  groups: ["y ~ normal(a[g] + b*x, s); a[g] ~ normal(m, t); m, b ~ normal(0, 10); s, t ~ exponential(1)", (x, g) => 2 * Math.sin(g) + x + normal()],
};

/** The table is chosen as a file, and the model is then typed. */
async function fitLarge(page, [model, outcome], rows, groups) {
  const line = (_, row, x = normal()) => `${row % groups},${x.toFixed(4)},${Number(outcome(x, row % groups).toFixed(4))}`;
  const table = ["g,x,y", ...Array.from({ length: rows }, (_, row) => line(_, row))].join("\n");
  await frames(page, 30);
  await page.evaluate(() => bench.forget());
  await page.setInputFiles("#data-file", { name: "large.csv", mimeType: "text/csv", buffer: Buffer.from(table) });
  await page.waitForFunction(() => lab.shadowRoot.querySelector(".notice").textContent);
  const reading = await page.evaluate(() => bench.watch(0.5).then(() => bench.longestTask()));
  return [reading, ...await page.evaluate(async (model) => {
    const root = lab.shadowRoot;
    bench.forget();
    root.querySelector("#model").value = model;
    root.querySelector("#model").dispatchEvent(new Event("change", { bubbles: true }));
    const draws = () => Number(root.querySelector("[data-stat=draws] b").textContent.replace(",", ""));
    await bench.nextFrame();
    const wait = await bench.timeUntil(() => draws() >= 550 && root.querySelector(".parameters td:nth-child(4) b"));
    const longest = bench.longestTask();
    const running = await bench.watch(3);
    return [wait, Math.max(longest, running.longest), running.fps, lab.constructor.memoryBytes / 1e6];
  }, model)];
}

export async function benchmarkModels({ table, measure, round, isWanted }) {
  const ratios = [];
  const line = (folder, stan) => (file) => [
    file.replace(".model", ""),
    async () => {
      const texts = [file, file.replace(".model", ".csv")].map((name) => readFileSync(`${folder}/${name}`, "utf8"));
      const [milliseconds, ess, gradients] = await measure("?target=model", false, (page) => frames(page, 90).then(() => page.evaluate(fitThrice, texts)));
      const rival = stan[file.replace(".model", "")] ?? {};
      ratios.push([ess / rival.essPerSecond, gradients / rival.gradientsPerSecond]);
      const thousands = (figure) => Number(figure.toPrecision(2)).toLocaleString("en");
      return [round(milliseconds), thousands(ess), `${round(ratios.at(-1)[0])}×`, thousands(gradients), `${round(ratios.at(-1)[1])}×`];
    },
  ];
  const mean = (figure) => `${round(Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio[figure]), 0) / ratios.length))}×`;
  for (const [index, folder] of FOLDERS.entries()) {
    const title = `Fitting ${["the reference models", "other models"][index]}`;
    if (!isWanted(title)) continue;
    const lines = readdirSync(folder).filter((file) => file.endsWith(".model")).map(line(folder, timeStan(folder)));
    ratios.length = 0;
    await table(title, ["Model", "ms", "Effective draws a second", "Against Stan", "Gradients a second", "Against Stan"], [...lines, ["geometric mean", () => ["", "", mean(0), "", mean(1)]]]);
  }

  const cells = (figures) => figures?.map(round) ?? ["", "", ""];
  await table("Changing a model", ["Example", "Edit to figures, ms", "A prior: frames", "posteriors", "longest task", "A point: frames", "posteriors", "longest task"], EXAMPLES.map((name) => [
    name,
    () => measure(`?example=${name}&at=600`, false, async (page) => {
      await frames(page, 30);
      const slider = await page.locator(".letters [type=range]").last().boundingBox({ timeout: 200 }).catch(() => null);
      const ofPrior = slider && await drag(page, [slider.x + 0.5 * slider.width, slider.y + slider.height / 2], [0.4 * slider.width, 0]);
      await frames(page, 30);
      const point = await findPoint(page);
      const ofPoint = point && await drag(page, point, [40, 40]);
      return [round(await page.evaluate(timeEdit)), ...cells(ofPrior), ...cells(ofPoint)];
    }),
  ]));

  const large = (name, rows, groups = 1) => [
    `${name}, ${rows.toLocaleString("en")} rows${groups > 1 ? `, ${groups + 4} parameters` : ""}`,
    () => measure("?target=model", false, async (page) => (await fitLarge(page, LARGE[name], rows, groups)).map(round)),
  ];
  await table("Large models", ["Model", "Reading: longest task, ms", "To 250 counted draws, ms", "Longest task, ms", "Frames a second", "Memory, MB"], [
    large("line", 100_000), large("logistic", 10_000), large("logistic", 100_000), large("groups", 1000, 96), large("groups", 10_000, 996), large("groups", 100_000, 996),
  ]);
}
