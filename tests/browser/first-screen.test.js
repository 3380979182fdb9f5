// What a newcomer meets: the slow opening, the sentence, the labels, and plots that answer to the pointer.
import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, frames, printed, setting, settled, startForTests, stats } from "./support/harness.js";
import { recordCanvasText } from "./support/text.js";

const site = await startForTests();
const written = (page, panel = "histogram") => page.locator(`[data-panel=${panel}] canvas`).evaluate((canvas) => canvas.texts);
const words = async (page, panel) => (await written(page, panel)).map(({ text }) => text);

/** A page whose time passes only through `run`, which gives the number of draws. */
async function openWithClock(query) {
  const page = await site.visit(query, { init: "window.due = []; requestAnimationFrame = (callback) => due.push(callback); performance.now = () => 0;" });
  await page.evaluate(() => lab.ready);
  const run = (seconds) => page.evaluate(async (seconds) => {
    for (let frame = 0; frame < Math.round(10 * seconds); frame++) {
      window.time = (window.time ?? 0) + 100;
      window.due.splice(0).forEach((callback) => callback(window.time));
    }
    return lab.stats().draws;
  }, seconds);
  return { page, run };
}

test("the bare page takes a few slow steps, then speeds up, with the draws of its seed", async () => {
  const { page, run } = await openWithClock("");
  // A move down that is accepted, a move up, and a move down that is rejected.
  assert.deepEqual([await run(1), await run(2.3), await run(2.3)], [8, 17, 18]);
  assert.equal(await page.locator("[data-panel=inspector]").count(), 0);
  const atSpeed = await run(7);
  assert.ok(Math.abs((await run(1)) - atSpeed - 500) <= 1);
  const linked = await site.open(`?paused&at=${(await stats(page)).draws}`);
  assert.equal(await page.evaluate(() => lab.csv()), await linked.evaluate(() => lab.csv()));
  assert.equal(new URL(page.url()).search, "");
});

test("a touch or a key skips the opening, and a link with settings has none", async () => {
  for (const [query, touch] of [["", (page) => page.mouse.click(500, 70)], ["", (page) => page.keyboard.press("x")], ["?seed=2", () => {}]]) {
    const { page, run } = await openWithClock(query);
    await run(0.2);
    await touch(page);
    assert.ok((await run(1)) >= 500);
  }
});

test("the marks are named where they are, in the page's own font, and the sentence follows target and sampler", async () => {
  const page = await site.open("?paused&at=4000", { init: recordCanvasText });
  await settled(page);
  const labels = await words(page);
  for (const label of ["the walker", "the target", "where it has been", "where it may try next"]) assert.ok(labels.includes(label), label);
  assert.equal(await page.locator("figcaption i:not([hidden])").count(), 0);
  assert.deepEqual(await page.evaluate(() => [...document.fonts].map(({ family, status }) => [family.replaceAll('"', ""), status])), [["mcmc-lab", "loaded"]]);
  assert.doesNotMatch(await page.innerText(".lab"), /ESS|MCSE|τ|[Ss]pectral|[Ee]nergy/);
  const sentences = new Set();
  for (const change of [{}, { proposal: "global" }, { sampler: "hmc" }, { target: "donut" }, { chains: 3 }, { compare: "sampler:hmc,nuts" }]) {
    await page.evaluate((change) => lab.set(change), change);
    sentences.add(await page.innerText(".story"));
  }
  assert.equal(sentences.size, 6);
});

test("pointing at a plot reads its values, and so does a finger", async () => {
  const density = (x) => (Math.exp(-((x - 2) ** 2) / 1.125) + Math.exp(-((x + 2) ** 2) / 1.125)) / (1.5 * Math.sqrt(2 * Math.PI));
  const reading = async (page) => {
    const parts = await page.locator(".probe:not([hidden]) p > *").allInnerTexts();
    return Object.fromEntries(parts.flatMap((name, index) => (index % 2 ? [] : [[name, printed(parts[index + 1])]])));
  };
  const page = await site.open("?paused&at=900");
  await settled(page);
  const draws = (await page.evaluate(() => lab.csv())).trim().split("\n").slice(1).map((line) => Number(line.split(",")[2]));
  await page.locator("[data-panel=histogram] canvas").hover({ position: { x: 600, y: 200 } });
  const { x, "density of draws": bar, "true density": curve } = await reading(page);
  const inBin = draws.filter((draw) => Math.floor(4 * draw) === Math.floor(4 * x)).length;
  assert.ok(Math.abs(curve / density(x) - 1) < 0.01 && Math.abs(bar / ((4 * inBin) / 900) - 1) < 0.01, `${x} ${curve} ${bar}`);

  await page.locator("[data-panel=trace] canvas").hover({ position: { x: 200, y: 80 } });
  const step = await reading(page);
  assert.ok(Math.abs(step.x - draws[step.draw - 1]) < 0.01, JSON.stringify(step));
  await page.mouse.move(600, 20);
  assert.deepEqual([await reading(page), await setting(page, "start")], [{}, null]);

  const phone = await site.open("?paused&at=900&target=donut", PHONE);
  await phone.tap("[data-panel=plane] canvas");
  assert.deepEqual(Object.keys(await reading(phone)), ["x", "y"]);
});

test("the axes hold still under a drag, and fit the target again after it", async () => {
  const page = await site.open("?paused&at=500&separation=12", { init: recordCanvasText });
  await settled(page);
  const ticks = async () => (await written(page)).filter(({ text }) => /^−?\d+$/.test(text));
  const before = await ticks();
  const { x, y, width, height } = await page.locator("#separation-slider").boundingBox();
  await page.mouse.move(x + 0.74 * width, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + 0.2 * width, y + height / 2, { steps: 8 });
  await frames(page, 10);
  assert.deepEqual(await ticks(), before);
  await page.mouse.up();
  await settled(page);
  const linked = await site.open(await page.evaluate(() => lab.link()), { init: recordCanvasText });
  await settled(linked);
  assert.notDeepEqual(await ticks(), before);
  assert.deepEqual(await written(page), await written(linked));
});

test("More shows the lesser read-outs, with the exact mixing on its own", async () => {
  const page = await site.open("?paused&at=4000");
  const shown = () => page.locator(".tile:visible").evaluateAll((all) => all.map((tile) => tile.dataset.stat));
  assert.deepEqual(await shown(), ["draws", "acceptance", "ess", "mean"]);
  await page.getByRole("button", { name: "More", exact: true }).click();
  await settled(page);
  assert.deepEqual((await shown()).slice(4), ["variance", "distance", "time", "gap", "crossing"]);
  assert.deepEqual(await page.locator("[data-panel=mixing] b").allInnerTexts(), ["144", "0.013", "115"]);
});
