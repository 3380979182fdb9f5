import assert from "node:assert/strict";
import { test } from "node:test";
import { drag, frames, setting, settled, startForTests, stats, type } from "./support/harness.js";

const site = await startForTests();
const formula = (key, text) => `${key}=${encodeURIComponent(text)}`;
const shown = (page) => page.locator("[data-warning]").evaluateAll((all) => all.map((one) => one.dataset.warning));
const verdict = (page) => page.evaluate(() => lab.verdict());

test("the screen, stats() and verdict() give one verdict, on a coordinate that is not shown", async () => {
  const page = await site.open(`?paused&target=formula&${formula("log-density", "normal(x,0,1)+normal(y,0,30)")}&chains=4&step=1.5&at=2000`);
  const { warnings } = await verdict(page);
  await settled(page);
  assert.ok(warnings.some(({ code }) => code === "chains-disagree") && warnings.every(({ coordinate }) => coordinate === 2));
  assert.deepEqual(await shown(page), warnings.map(({ code }) => code));
  assert.deepEqual(await shown(page), (await stats(page)).warnings);
  assert.match(await page.textContent("[data-stat=rhat]"), /1\.9\d*worst: y/);
});

test("a click on the advice mends the chain", async () => {
  const page = await site.open("?paused&target=normal&step=0.01&at=5000");
  assert.match((await verdict(page)).advice, /too small/);
  assert.match(await page.textContent("[data-stat=variance]"), /true 1\.00/);
  await page.getByRole("button", { name: /^Try σ/ }).click();
  assert.deepEqual(await verdict(page), { warnings: [], advice: "", remedy: null, check: null, slip: null });
  assert.ok(Math.abs((await stats(page)).variance[0] - 1) < 0.15);
});

test("a sampler from the menu works, and its link holds its step", async () => {
  const page = await site.open("?paused&at=3000&target=donut");
  await page.selectOption("[name=sampler]", "hmc");
  const [found, link] = [await stats(page), await page.evaluate(() => lab.link())];
  assert.ok(found.acceptance > 0.8 && found.divergences === 0);
  assert.equal(Number(new URLSearchParams(link).get("step")), await setting(page, "step"));
  assert.equal(Number(await page.inputValue("[name=step]:not([type=range])")), await setting(page, "step"));
  assert.deepEqual(await stats(await site.open(link)), found);
});

test("each row of a race has a slider of its own", async () => {
  const page = await site.open("?paused&at=20000&target=donut&compare=sampler:metropolis,hmc");
  const before = [await stats(page, 0), await stats(page, 1)];
  await drag(page, page.locator("[name=step-2][type=range]"), 0.4, 0.15);
  assert.deepEqual(await stats(page, 0), before[0]);
  assert.ok((await stats(page, 1)).acceptance > before[1].acceptance);
});

test("a dear formula runs at once, and its truth follows", async () => {
  const ripples = Array.from({ length: 60 }, (_, k) => `0.01cos(${k + 1}x/9)sin(y)`).join("+");
  const page = await site.open("?paused&at=500&target=formula&step=0.5");
  await type(page, "density", `exp(-(sqrt(x^2+y^2)-3)^2+${ripples})`);
  await page.waitForFunction(() => /^Variance[\d.]+true …$/.test(lab.shadowRoot.querySelector("[data-stat=variance]").textContent));
  await page.evaluate(() => lab.verdict());
  await frames(page);
  assert.match(await page.textContent("[data-stat=variance]"), /true \d/);
  assert.deepEqual(await stats(await site.open(await page.evaluate(() => lab.link()))), await stats(page));
});

test("an infinite mass is refused however long it takes to find, with a repair that works", async () => {
  const page = await site.visit(`?paused&at=500&${formula("density", "1/(1+x^2+y^2)")}`);
  await assert.rejects(page.evaluate(() => lab.ready), /cannot be normalised/);
  const other = await site.visit(`?paused&at=500&${formula("density", "exp(-x/2)")}`);
  await other.getByRole("button", { name: /x > 0/ }).click();
  assert.ok(Math.abs((await other.evaluate(() => lab.exact())).variance[0] - 4) < 1e-3);
});
