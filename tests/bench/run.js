// The benchmark: prints Markdown tables. An argument keeps only the lines that contain it.
/* global bench, baselineNormal, baselineWells, firstPlotAt */
import { readFileSync } from "node:fs";
import { cpus } from "node:os";
import { gzipSync } from "node:zlib";
import { benchmarkDraws } from "./draws.js";
import { benchmarkModels } from "./models.js";
import { PHONE, ROOT, SCRIPT, notes, start } from "../browser/support/harness.js";

const filter = new RegExp(process.argv[2] ?? "", "i");
const site = await start();
const init = { path: `${ROOT}tests/bench/probes.js` };
const round = (value) => (value >= 20 ? value.toFixed(0) : value.toPrecision(2));

async function measure(address, isPhone, action) {
  const page = await site.visit(site.host.add(notes("")), { init, ...(isPhone && PHONE) });
  if (isPhone) await (await page.context().newCDPSession(page)).send("Emulation.setCPUThrottlingRate", { rate: 4 });
  await page.goto(address.startsWith("http") ? address : site.host.base + address);
  await page.evaluate(() => lab.ready);
  const result = await action(page);
  await site.tidy();
  return result;
}

async function table(title, heads, lines) {
  const wanted = lines.filter(([name]) => filter.test(`${title} ${name}`));
  if (wanted.length) console.log(`\n### ${title}\n\n| ${heads.join(" | ")} |\n|${"---|".repeat(heads.length)}`);
  for (const [name, cells] of wanted) console.log(`| ${name} | ${(await cells()).join(" | ")} |`);
}

const code = (query) => (query ? `\`${query}\`` : "the default page");

/** Counts steps, or evaluations if `unitsPerStep` is 0. */
const throughput = (query, unitsPerStep = 1, baseline = "baselineWells") => [
  code(query),
  () =>
    measure(`?paused&${query}`, false, async (page) => {
      await page.addScriptTag({ path: `${ROOT}tests/bench/baseline.js` });
      const { rate, ratio } = await page.evaluate(([baseline, units]) => bench.throughput(lab, { baselineNormal, baselineWells }[baseline], units), [baseline, unitsPerStep]);
      return [`${round(rate / 1e6)} ${unitsPerStep ? "steps" : "evaluations"}`, `${ratio.toFixed(2)}× ${baseline}`];
    }),
];

const onBoth = async (address, action) => [...(await measure(address, false, action)), ...(await measure(address, true, action))];
const FRAME_HEADS = ["Frames a second", "Work, ms", "Longest task, ms", "Phone: frames", "work", "longest"];
const frameCells = ({ fps, work, longest }) => [fps.toFixed(0), round(work), round(longest)];

const running = (query, name = code(query)) => [
  name,
  () =>
    onBoth(`?${query}`, async (page) => {
      await page.waitForTimeout(2500);
      return frameCells(await page.evaluate(() => bench.watch(2)));
    }),
];

const dragging = (slider, query) => [
  `${slider}, ${code(query)}`,
  () =>
    onBoth(`?paused&${query}`, async (page) => {
      await page.waitForTimeout(500);
      return frameCells(await page.evaluate((slider) => bench.watch(2, bench.sweeper(slider)), slider));
    }),
];

const waiting = (name, query, action, argument) => [name, () => onBoth(`?${query}`, async (page) => [round(await page.evaluate(action, argument))])];

const BANANA = "target=formula&log-density=-x^2/2-2(y-x^2%2B1)^2";
const EVERY_PANEL = "panels=histogram,trace,mean,autocorrelation,rank,tuning,inspector,summary,stats";
console.log(`Chromium ${site.browser.version()}, headless, on ${cpus().length} cores of ${cpus()[0].model}`);

await table("Throughput", ["Settings", "Million a second", "Ratio"], [
  throughput("target=normal&proposal=uniform&step=2", 1, "baselineNormal"),
  throughput("target=wells"),
  throughput("separation=6.6&beta=0.7&step=2.9&chains=3", 3),
  throughput("proposal=global"),
  throughput("proposal=mixed"),
    throughput("candidate=cauchy(x,1)"),
  throughput("mistake=drop-rejections", 0),
  throughput("walkers=100000", 100000),
  throughput("walkers=777&separation=5&proposal=mixed", 777),
  throughput("target=finite"),
  throughput("target=coin&step=0.3"),
  throughput("target=banana"),
  throughput(BANANA),
  throughput("target=banana&sampler=hmc&step=0.1", 0),
  throughput(`${BANANA}&sampler=hmc&step=0.1`, 0),
  ...["adaptive", "mala", "nuts", "gibbs", "slice", "differential-evolution", "tempering"].map((sampler) => throughput(`target=donut&step=0.3&sampler=${sampler}`, 0)),
  throughput("target=normal&dimension=100&sampler=nuts", 0),
]);

const twenty = site.host.add(notes(SCRIPT + Array.from({ length: 20 }, (_, index) => `<p>Figure ${index + 1}</p><mcmc-lab seed="${index}" ${index % 2 ? 'panels="histogram" controls="step"' : ""}></mcmc-lab>`).join("")));
await table("Running", ["Settings", ...FRAME_HEADS], [
  running("at=10000"),
  running("at=100000000"),
  running("speed=max"),
  running(`chains=4&compare=step:0.3,1,3,9&at=20000&${EVERY_PANEL}`, "four rows of four chains, all panels"),
  running("walkers=100000&speed=60"),
  running("walkers=100000&speed=max"),
  running("target=finite&speed=3"),
    running("speed=1"),
  running("speed=1&code=r"),
  running("truth=hidden&speed=max"),
  running("target=donut&sampler=hmc&speed=1&at=2000"),
  running("target=squiggle&at=1000000"),
  running("target=normal&dimension=100&sampler=nuts&warm-up=0&step=0.001"),
  running("target=funnel&compare=sampler:metropolis,hmc,nuts,slice&speed=max"),
  ["scrolling past 20 elements", () => onBoth(twenty, async (page) => {
    await page.waitForTimeout(4000);
    return frameCells(await page.evaluate(() => bench.watch(4, () => scrollBy(0, 35))));
  })],
]);

await table("Dragging", ["Slider and settings", ...FRAME_HEADS], [
  dragging("step", "at=1000"),
    dragging("step", "at=10000&mistake=no-hastings&candidate=normal(x/2,step)"),
  dragging("separation", "at=10000"),
  dragging("beta", "at=100000"),
  dragging("beta", "at=10000&panels=histogram,tuning,autocorrelation,stats"),
  dragging("beta", "at=10000&target=banana"),
  dragging("beta", "at=10000&target=mixture&sampler=nuts"),
  dragging("a", "at=10000&target=formula&log-density=a*x-x^4"),
  dragging("a", "at=10000&target=formula&log-density=a*x*y-x^4-y^4"),
]);

const terms = (term) => Array.from({ length: 400 }, (_, k) => term(k + 1)).join("+").slice(0, 1950).replace(/\+[^+]*$/, "");
const typing = (name, density, more = "") => [
  name,
  () =>
    onBoth(`?at=2000&target=formula${more}`, async (page) => {
      await page.waitForTimeout(500);
      const { fps, longest } = await page.evaluate((density) => bench.watch(4, (frame) => frame || lab.set({ density })), density);
      return [fps.toFixed(0), round(longest)];
    }),
];
const RING = `exp(-(sqrt(x^2+y^2)-3)^2+${terms((k) => `.01cos(${k}x)sin(y)`)})`;
await table("A new formula", ["Density", "Frames a second", "Longest task, ms", "Phone: frames", "longest"], [
  typing("a gamma", "x^2*exp(-x), x>0"),
  typing("a thin ridge in x and y", "dnorm(x)*dnorm(y,x,0.001)"),
  typing("a mixture of 2,000 characters", terms((k) => `dnorm(x,${k},.1)`)),
  typing("2,000 characters of special functions, with NUTS", `exp(-x^2-.001(${terms((k) => `lgamma(${k}*exp(sin(x)))`)}))`, "&sampler=nuts"),
  typing("a rippled ring of 2,000 characters", RING),
  typing("the same, at four values of β", RING, "&compare=beta:0.5,1,2,4"),
  typing("the same, in a race", RING, "&compare=sampler:gibbs,nuts,slice,tempering"),
]);

const afterChange = async ([changes, selector, word]) => {
  await bench.watch(1);
  lab.set(changes);
  const words = (part) => part.ariaLabel ?? part.textContent;
  return bench.timeUntil(() => words(lab.shadowRoot.querySelector(selector)).match(word));
};
const diagnose = (draws) => {
  let x = 0;
  const chains = Array.from({ length: 4 }, () => Array.from({ length: draws / 4 }, () => (x = 0.95 * x + Math.random())));
  return bench.median([1, 2, 3].map(() => bench.timed(() => lab.constructor.diagnose(chains))));
};
const stepBack = () => bench.median([1, 2, 3, 4, 5].map(() => bench.timed(() => lab.shadowRoot.querySelector("[data-do=back]").click())));
const denseMatrix = async () => {
  const row = () => Array.from({ length: 30 }, Math.random).map((weight, _, all) => (weight / all.reduce((a, b) => a + b)).toFixed(7));
  return (await bench.watch(1, (frame) => frame || lab.set({ matrix: Array.from({ length: 30 }, row) }))).longest;
};
const openLecture = (stages) => {
  const stage = (_, index) => `## Stage\nsettings: target=normal&step=${index + 1}\n\n${"Accept with $\\min(1, r)$, or *stay*. ".repeat(20)}\n`;
  return bench.timed(() => lab.set({ lecture: `# Title\n${Array.from({ length: stages }, stage).join("")}` }));
};
const recordLast = (runs) => Array.from({ length: runs }, () => bench.timed(() => lab.shadowRoot.querySelector("[data-do=record]").click())).at(-1);
const csv = () => bench.median([1, 2, 3].map(() => bench.timed(() => lab.csv())));
const longestOfExport = async () => {
  const click = (action) => lab.shadowRoot.querySelector(`[data-do=${action}]`).click();
  return (await bench.watch(3, (frame) => [() => click("share"), () => click("csv")][frame]?.())).longest;
};
await table("Waiting", ["For", "ms", "Phone: ms"], [
  waiting("the first plot, from navigation", "", () => bench.timeUntil(() => window.firstPlotAt).then(() => firstPlotAt)),
  waiting("`at=10000000`, from navigation", "paused&at=10000000", () => performance.now()),
  waiting("exact read-outs, `separation=8&beta=2`", "at=10000", afterChange, [{ separation: 8, beta: 2 }, "[data-stat=ess]", "exact \\d"]),
  waiting("exact read-outs, `separation=13&beta=3.3&step=5`", "at=10000", afterChange, [{ separation: 13, beta: 3.3, step: 5 }, "[data-stat=ess]", "exact \\d"]),
  waiting("the tuning curve, `separation=7`", "panels=tuning", afterChange, [{ separation: 7 }, "canvas", "best"]),
  waiting("the tuning curve, `separation=13&beta=3.3`", "panels=tuning", afterChange, [{ separation: 13, beta: 3.3 }, "canvas", "best"]),
  ...["1e3", "1e8"].map((at) => waiting(`a step back from draw ${at === "1e3" ? "10³" : "10⁸"}`, `paused&at=${at}`, stepBack)),
  waiting("the same with NUTS, from draw 10⁶", "paused&target=banana&sampler=nuts&at=1e6", stepBack),
  waiting("a dense matrix of 30 states", "paused&target=finite&at=10000", denseMatrix),
    ...[5, 99].map((stages) => waiting(`a lecture of ${stages} stages`, "paused", openLecture, stages)),
  ...[1, 200].map((runs) => waiting(`recording run ${runs} of a lab book`, "paused&at=5000", recordLast, runs)),
  waiting("`diagnose`, 10⁵ draws", "paused", diagnose, 1e5),
  waiting("`diagnose`, 10⁶ draws", "paused", diagnose, 1e6),
  waiting("`csv()`, 10⁴ draws", "paused&at=10000", csv),
  waiting("`csv()`, 10⁵ draws", "paused&at=100000", csv),
  waiting("`csv()`, 10⁶ draws in 8 chains (524,288 kept)", "paused&chains=8&at=125000", csv),
  waiting("the longest task while that is downloaded", "paused&chains=8&at=125000", longestOfExport),
]);

await benchmarkDraws({ table, measure, round });
await benchmarkModels({ table, measure, round, isWanted: (title) => filter.test(title) });

const megabytes = (query, action, argument) => () =>
  measure(`?${query}`, false, async (page) => [`${(await page.evaluate(action, argument)).map((bytes) => (bytes / 2 ** 20).toFixed(1)).join(", then ")} MB`]);
const afterRunning = async () => {
  await bench.watch(6);
  lab.stats();
  return [lab.constructor.memoryBytes];
};
await table("Size", ["Of", "Size"], [
  ["`mcmc-lab.js`, gzipped", () => [`${gzipSync(readFileSync(`${ROOT}dist/mcmc-lab.js`)).length.toLocaleString("en")} bytes`]],
  ["wasm memory past 10⁸ draws", megabytes("at=100000000&speed=max", afterRunning)],
  ["wasm memory, 8 chains with all panels at top speed", megabytes(`chains=8&speed=max&${EVERY_PANEL}`, afterRunning)],
  ["wasm memory, 32 chains in 100 dimensions", megabytes("target=normal&dimension=100&chains=8&sampler=adaptive&warm-up=100&compare=seed:1,2,3,4&speed=max", afterRunning)],
  ["wasm memory after adding and removing 100 elements, then 1,000", megabytes("paused", async () => {
    const sizes = [];
    for (let count = 1; count <= 1000; count++) {
      const element = document.body.appendChild(document.createElement("mcmc-lab"));
      await element.ready;
      element.advance(3000);
      element.remove();
      await new Promise((resolve) => setTimeout(resolve));
      if (count === 100 || count === 1000) sizes.push(lab.constructor.memoryBytes);
    }
    return sizes;
  })],
]);
await site.stop();
