import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, PROJECTOR, drag, frames, printed, setting, settled, startForTests, stats, type } from "./support/harness.js";

const site = await startForTests();
const close = (found, expected) => assert.ok(Math.abs(found / expected - 1) < 0.004, `${found} is not ${expected}`);

for (const proposal of ["gaussian", "uniform", "global", "mixed"]) {
  test(`α follows from the inspector's numbers for the ${proposal} proposal`, async () => {
    const page = await site.open(`?paused&proposal=${proposal}&beta=1.5&step=1.5&jump-rate=0.5`);
    const density = (x) => Math.exp(-((x - 2) ** 2) / 1.125) + Math.exp(-((x + 2) ** 2) / 1.125);
    const verdicts = new Set();
    for (let step = 0, x = 2; step < 25; step++) {
      await page.keyboard.press(".");
      await frames(page);
      const facts = await page.locator("[data-panel=inspector] dl div").evaluateAll((lines) => lines.map((line) => [...line.children].map((part) => part.textContent)));
      const fact = (start) => facts.find(([label]) => label.startsWith(start))?.[1];
      const [from, y, before, after, ratio, hastings, alpha, u] = ["current", "candidate", "energy U(x)", "energy U(x′)", "ratio", "Hastings", "chance", "random"].map((start) => printed(fact(start)));
      assert.equal(from, x);
      close(ratio, Math.exp(-1.5 * (after - before)));
      close(ratio, (density(y) / density(x)) ** 1.5);
      close(hastings, fact("kind") === "global" ? Math.exp((y * y - x * x) / 8) : 1);
      close(alpha, Math.min(1, ratio * hastings));
      const verdict = await page.innerText(".verdict");
      assert.match(verdict, u <= alpha ? /accepted/ : /rejected/);
      verdicts.add(u <= alpha);
      x = u <= alpha ? y : x;
    }
    assert.equal(verdicts.size, 2);
  });
}

test("the textbook's table is on the page", async () => {
  const page = await site.open("?target=normal&proposal=uniform&rng=r&seed=97&draws=1024&compare=step:1/8,1/2,2&speed=max");
  await page.waitForFunction(() => lab.stats().draws === 1024);
  await settled(page);
  assert.deepEqual(await page.locator("tbody td:last-child").allInnerTexts(), ["4", "16", "212"]);
  assert.match(await page.innerText("thead th:last-child"), /astsa/);
  close((await stats(page, 2)).mean[0], -0.151004733861555);
});

test("a comparison and its panels are set up from the page", async () => {
  const page = await site.open("?paused&at=500");
  await page.click("summary");
  await page.selectOption("#compare-by", "beta");
  assert.deepEqual(await page.locator(".name").allInnerTexts(), ["β = 0.25", "β = 1", "β = 4"]);
  await page.getByLabel("Autocorrelation", { exact: true }).check();
  assert.equal(await page.locator("[data-panel=autocorrelation]").count(), 3);
  await assert.rejects(stats(page, 3), /rows are 0 to 2/);
});

test("burn-in is dragged on the trace", async () => {
  const page = await site.open("?paused&at=1000&trace=all");
  await drag(page, page.locator("[data-panel=trace] canvas"), 0.15, 0.53);
  assert.ok(Math.abs((await setting(page, "burn-in")) - 500) < 40);
});

test("a click on the tuning curve sets the step", async () => {
  const page = await site.open("?paused&panels=tuning");
  await page.locator('canvas[aria-label*="best: σ"]').waitFor();
  await drag(page, page.locator("canvas"), 0.75, 0.75);
  const step = await setting(page, "step");
  assert.ok(step > 3 && step < 8, String(step));
});

test("a matrix is edited, normalised and made to reach a distribution", async () => {
  const page = await site.open("?paused&target=finite");
  await type(page, "matrix", "1 1\n1 3");
  assert.match(await page.getByRole("alert").innerText(), /row 1 sums to 2/);
  await page.getByRole("button", { name: "Normalise" }).click();
  assert.equal(await page.inputValue("[name=matrix]"), "0.5 0.5\n0.25 0.75");
  await page.getByRole("button", { name: "Cyclic" }).click();
  await page.getByText("Detailed balance fails").waitFor();
  await page.fill("#weights", "5 3 2");
  await page.getByRole("button", { name: "Apply the Metropolis rule" }).click();
  await page.getByText("Detailed balance holds").waitFor();
  (await page.evaluate(() => lab.exact())).stationary.forEach((share, state) => close(share, [0.5, 0.3, 0.2][state]));
});

test("arrow keys and a clicker move between stages", async () => {
  const page = await site.open();
  await page.selectOption("[name=lesson]", "one-step");
  for (const [key, stage] of [["ArrowRight", 2], ["PageDown", 3], ["PageDown", 3], ["ArrowLeft", 2], ["PageUp", 1]]) {
    await page.keyboard.press(key);
    assert.equal(await setting(page, "stage"), stage);
  }
  assert.ok((await page.locator(".prose math").count()) > 0);
});

test("diagnose and exact give plain numbers, or null", async () => {
  const page = await site.open("?paused&at=2000&chains=2&separation=8&beta=2");
  const [found, own, constant, exact] = await page.evaluate(async () => {
    const chains = [[], []];
    lab.csv().trim().split("\n").slice(1).map((line) => line.split(",")).forEach(([chain, , x]) => chains[chain - 1].push(Number(x)));
    return [lab.constructor.diagnose(chains), lab.stats(), lab.constructor.diagnose([Array(20).fill(1)]), await lab.exact()];
  });
  assert.deepEqual([found.ess, found.rhat], [own.ess[0], own.rhat[0]]);
  assert.deepEqual(constant, { ess: null, essBulk: null, essTail: null, mcse: null, rhat: null });
  close(exact.autocorrelationTime, 1.36249e9);
  assert.deepEqual([exact.mean, exact.stationary], [[0], null]);
  await assert.rejects(page.evaluate(() => lab.constructor.diagnose([[1, null, 3]])), /Draw 2 of chain 1/);
  await assert.rejects(page.evaluate(() => lab.constructor.diagnose([1, 2, 3])), /array of chains/);
});

test("a presenter's keys work after the mouse has been used, and a lesson leads on to the next", async () => {
  const page = await site.open("?lesson=burn-in&paused", { viewport: { width: 1280, height: 530 } });
  await page.click("[data-do=present]");
  await page.click("[data-do=new-seed]");
  const seed = await setting(page, "seed");
  await page.keyboard.press("Space");
  assert.deepEqual([await setting(page, "seed"), await setting(page, "paused")], [seed, false]);

  await drag(page, page.locator("#burn-in-slider"), 0.4, 0.6);
  await page.locator(".stage").evaluate((stage) => stage.scrollBy(0, 50));
  await page.keyboard.press("ArrowRight");
  assert.deepEqual([await setting(page, "stage"), await page.locator(".stage").evaluate((stage) => stage.scrollTop)], [2, 0]);
  await page.getByRole("button", { name: "Next lesson" }).click();
  assert.deepEqual([await setting(page, "lesson"), await setting(page, "stage")], ["temperature", 1]);

  await page.focus("[name=lesson]");
  await page.keyboard.press("s");
  assert.deepEqual([await setting(page, "lesson"), await page.evaluate(() => lab.shadowRoot.querySelector("dialog").checkVisibility())], ["temperature", true]);
});

test("a box shows six digits whole", async () => {
  for (const options of [PROJECTOR, PHONE]) {
    const page = await site.open("?paused&step=0.0126&speed=100000", options);
    assert.deepEqual(await page.locator(".box:visible").evaluateAll((boxes) => boxes.filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.value)), []);
  }
});
