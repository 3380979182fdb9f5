import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, assertMoves, drag, frames, picture, setting, settled, startForTests, stats, type } from "./support/harness.js";

const site = await startForTests();

test("the page opens running, and fits a projector without scrolling", async () => {
  const page = await site.open();
  await assertMoves(page);
  const overflow = await page.evaluate(() =>
    [document.documentElement, ...lab.shadowRoot.querySelectorAll(".side, .stage")].map((box) => box.scrollHeight - box.clientHeight));
  assert.deepEqual(overflow, [0, 0, 0]);
  const names = (selector, name) => page.locator(`${selector}:visible`).evaluateAll((all, name) => all.map((one) => one.dataset[name]), name);
  assert.deepEqual(await names(".control", "control"), ["target", "separation", "beta", "sampler", "proposal", "step", "speed"]);
  assert.deepEqual(await names("[data-panel]", "panel"), ["histogram", "trace", "mean", "stats"]);
});

for (const [key, query] of Object.entries({
  step: "", beta: "", separation: "", "well-width": "well-width=0.7", "global-sd": "proposal=global", "jump-rate": "proposal=mixed",
  chains: "chains=2", "burn-in": "burn-in=10", dimension: "target=normal&dimension=2", correlation: "target=normal&dimension=2",
  heads: "target=coin", tails: "target=coin", leapfrog: "sampler=hmc", "target-acceptance": "sampler=nuts", "warm-up": "sampler=adaptive",
  "max-depth": "sampler=nuts&max-depth=1&warm-up=0&step=0.1", replicas: "sampler=tempering", hottest: "sampler=tempering", a: "target=formula&log-density=a*x-x^2",
})) {
  test(`dragging ${key} changes the numbers and the picture, and keeps the length`, async () => {
    const page = await site.open(`?paused&at=5000&${query}`);
    const look = async () => [await setting(page, key), (await stats(page)).mean[0], await page.innerText("[data-panel=stats]"), await picture(page, query.includes("dimension") ? "plane" : "histogram")];
    await settled(page);
    const before = await look();
    await drag(page, page.locator(`[type=range][name="${key}"]`), 0.45, 0.8);
    await settled(page);
    (await look()).forEach((after, index) => assert.notEqual(after, before[index]));
    assert.equal(await page.inputValue(`[type=text][name="${key}"]`), String(await setting(page, key)));
    assert.equal((await stats(page)).draws, 5000);
  });
}

test("the speed slider ends at max, and sliders answer to arrow keys", async () => {
  const page = await site.open("?paused");
  await drag(page, page.locator("[type=range][name=speed]"), 0.5, 1.05);
  assert.equal(await setting(page, "speed"), "max");
  await page.focus("[type=range][name=beta]");
  for (let press = 0; press < 30; press++) await page.keyboard.press("ArrowRight");
  assert.equal(await setting(page, "beta"), 2);
});

for (const hertz of [60, 144]) {
  test(`speed is steps a second at ${hertz} Hz`, async () => {
    const init = `window.due = []; requestAnimationFrame = (callback) => due.push(callback); performance.now = () => 0;`;
    const page = await site.visit("?speed=100&panels=trace", { init });
    await page.evaluate(() => lab.ready);
    const run = (seconds) => page.evaluate(async ([hertz, seconds]) => {
      for (let frame = 0; frame < hertz * seconds; frame++) {
        window.time = (window.time ?? 0) + 1000 / hertz;
        window.due.splice(0).forEach((callback) => callback(window.time));
        await new Promise((resolve) => setTimeout(resolve));
      }
      return lab.stats().draws;
    }, [hertz, seconds]);
    const first = await run(1);
    assert.ok(Math.abs((await run(2)) - first - 200) <= 1);
  });
}

test("the animation and any batches give the draws of the link", async () => {
  const page = await site.open("?speed=20000&draws=6000&seed=5");
  await page.waitForFunction(() => lab.stats().draws === 6000);
  const other = await site.open("?paused&seed=5");
  await other.evaluate(() => [1, 7, 992, 4999].forEach((steps) => lab.advance(steps)));
  const third = await site.open(await other.evaluate(() => lab.link()));
  const [animated, ...others] = await Promise.all([page, other, third].map((each) => each.evaluate(() => [lab.stats(), lab.csv()])));
  others.forEach((found) => assert.deepEqual(found, animated));
});

test("the buttons pause, step, step back, reset and reseed", async () => {
  const page = await site.open("?at=100");
  const press = (name) => page.getByRole("button", { name, exact: true }).click();
  await press("Pause");
  const [before, csv] = [await stats(page), await page.evaluate(() => lab.csv())];
  await press("Step");
  assert.equal((await stats(page)).draws, before.draws + 1);
  await press("Step back");
  assert.deepEqual(await stats(page), before);
  await press("Reset");
  assert.equal((await stats(page)).draws, 1);
  await page.evaluate((steps) => lab.advance(steps), before.draws - 1);
  assert.equal(await page.evaluate(() => lab.csv()), csv);
  await press("New seed");
  assert.notDeepEqual((await stats(page)).mean, before.mean);
  await press("Play");
  await assertMoves(page);
});

test("a click on the density sets the start", async () => {
  for (const [query, panel, isLeft] of [["", "histogram", (x) => x < -2 && x > -7], ["&target=donut", "plane", (start) => /^-[\d.]+, -?[\d.]+$/.test(start)]]) {
    const page = await site.open(`?paused&at=50${query}`);
    await page.locator(`[data-panel=${panel}] canvas`).click({ position: { x: 200, y: 100 } });
    assert.ok(isLeft(await setting(page, "start")));
  }
});

test("resizing loses nothing, and canvases have device pixels", async () => {
  const page = await site.open("?paused&at=3000", { deviceScaleFactor: 2 });
  await settled(page);
  const before = [await stats(page), await picture(page, "trace")];
  for (const width of [500, 1, 1280]) {
    await page.setViewportSize({ width, height: 720 });
    await frames(page, 4);
  }
  await settled(page);
  assert.ok(JSON.stringify([await stats(page), await picture(page, "trace")]) === JSON.stringify(before));
  assert.equal(await page.locator("canvas").first().evaluate((canvas) => canvas.width / canvas.clientWidth), 2);
});

test("the address follows the settings", async () => {
  const page = await site.open("?utm_source=x");
  await type(page, "step", "1/8");
  await page.waitForURL(/\?step=0.125&utm_source=x$/);
  await page.reload();
  await page.evaluate(() => lab.ready);
  assert.equal(await setting(page, "step"), 0.125);
  assert.equal(await page.innerText(".notice"), "");
});

test("a trapped chain says so, with the exact figures", async () => {
  const page = await site.open("?paused&separation=8&at=10000");
  await settled(page);
  assert.match(await page.innerText("[data-warning=missed-mode]"), /half the probability.*exact ESS is 0\.014.*650,000 steps/);
  await page.getByRole("button", { name: "Effective draws" }).click();
  await page.getByText("Effective sample size (ESS): how many").first().waitFor();
});

test("a figure of the old settings is never shown with the new", async () => {
  const page = await site.open("?paused&at=1000&all-figures");
  await settled(page);
  assert.match(await page.textContent("[data-stat=time]"), /144/);
  const seen = await page.evaluate(async () => {
    lab.set({ separation: 16, beta: 3, step: 9 });
    const texts = [];
    while (!/\d/.test(texts.at(-1) ?? "")) {
      await new Promise(requestAnimationFrame);
      texts.push(lab.shadowRoot.querySelector("[data-stat=time]").textContent);
    }
    return texts;
  });
  assert.ok(seen.every((text) => !text.includes("144")), seen.join());
});

test("a bad link names its cause, and nothing runs", async () => {
  for (const [query, cause] of [["beta=-1", /beta.*-1.*0\.01 to 100/], ["step=NaN", /step.*NaN/], ["target=banan", /banan.*Did you mean banana/]]) {
    const page = await site.visit(`?${query}&seed=7`);
    const message = await page.evaluate(() => lab.ready.catch((error) => error.message));
    assert.match(message, cause);
    assert.equal(await page.getByRole("alert").innerText(), message);
    assert.equal(await page.locator("canvas").count(), 0);
    await page.getByRole("button", { name: "Open without this setting" }).click();
    assert.equal(await setting(page, "seed"), 7);
  }
});

test("an unknown key gets a notice, and a bad entry loses nothing", async () => {
  const page = await site.open("?paused&at=500&seperation=8");
  assert.match(await page.innerText(".notice"), /Did you mean separation/);
  const before = await stats(page);
  await type(page, "beta", "hot");
  assert.match(await page.getByRole("alert").innerText(), /beta.*hot/);
  await assert.rejects(page.evaluate(() => lab.set({ step: 2, chains: 99 })), /chains/);
  assert.deepEqual(await stats(page), before);
});

test("a formula runs as it is typed, and an error points at its character", async () => {
  const page = await site.open("?paused&at=3000&target=formula");
  await page.getByRole("radio", { name: "Log-density" }).check();
  await page.fill("[name=log-density]", "");
  await page.keyboard.type("-a(x-3)^2");
  assert.equal(await page.locator("[type=range][name=a]").count(), 1);
  await page.keyboard.press("Enter");
  const before = await stats(page);
  assert.ok(Math.abs(before.mean[0] - 3) < 0.2);
  await page.keyboard.type(" + $?");
  await page.keyboard.press("Enter");
  assert.equal(await page.innerText("[role=alert] mark"), "?");
  assert.deepEqual(await stats(page), before);
});

test("a setting that cannot go with a new target gives way, with a notice", async () => {
  const page = await site.open("?paused&walkers=50");
  await page.selectOption("[name=target]", "banana");
  assert.deepEqual([await setting(page, "target"), await setting(page, "walkers")], ["banana", null]);
  assert.match(await page.innerText(".notice"), /walkers/);
});

test("a long link shows its progress and can be interrupted", async () => {
  const page = await site.visit("?at=1e12");
  await page.getByText("catching up").waitFor();
  await page.getByRole("button", { name: "Reset" }).click();
  await page.evaluate(() => lab.ready);
});

test("without WebAssembly there is a sentence that says so", async () => {
  const page = await site.visit("", { init: "delete window.WebAssembly" });
  assert.match(await page.getByRole("alert").innerText(), /needs WebAssembly/);
});

test("on a phone, every slider can be seen with the first plot", async () => {
  const page = await site.open("?paused&at=500", PHONE);
  await page.tap("summary");
  for (const slider of await page.locator("[type=range]:visible").all()) {
    await slider.evaluate((slider) => slider.scrollIntoView({ block: "end" }));
    const [plot, knob] = [await page.locator("canvas").first().boundingBox(), await slider.boundingBox()];
    assert.ok(plot.y >= 0 && plot.y + plot.height <= knob.y + 1);
  }
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
});
