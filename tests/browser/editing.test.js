// As people do it: key by key, and leaving a box by clicking something else.
import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, drag, frames, setting, startForTests, stats } from "./support/harness.js";

const site = await startForTests();
const box = (page, key) => page.locator(`[name="${key}"]:not([type=range])`);
const button = (page, name) => page.getByRole("button", { name, exact: true });
const state = (page) => page.evaluate(() => [lab.link(), lab.stats()]);
const alerts = (page) => page.getByRole("alert").allInnerTexts().then((all) => all.join());
const clickAway = (page) => page.locator("h1").click();

async function retype(page, key, text) {
  await box(page, key).click();
  await page.keyboard.press("ControlOrMeta+A");
  await page.keyboard.type(text);
}

for (const [how, leave] of [["Enter", (page) => page.keyboard.press("Enter")], ["Tab", (page) => page.keyboard.press("Tab")], ["a click", clickAway]]) {
  test(`a draft that is refused on ${how} stays with its message, and the run is as before the first key`, async () => {
    const page = await site.open("?paused&separation=6.5&at=300000");
    const before = await state(page);
    await retype(page, "separation", "150");
    assert.equal(await setting(page, "separation"), 15);
    assert.equal(await alerts(page), "");
    await leave(page);
    assert.deepEqual(await state(page), before);
    assert.equal(await page.inputValue("[name=separation][type=range]"), "6.5");
    await button(page, "Step").click();
    await drag(page, page.locator("[name=beta][type=range]"), 0.5, 0.6);
    assert.match(await alerts(page), /separation.*150/);
    assert.equal(await box(page, "separation").inputValue(), "150");
    assert.equal(await box(page, "separation").getAttribute("aria-invalid"), "true");
    await box(page, "separation").press("Escape");
    assert.deepEqual([await box(page, "separation").inputValue(), await alerts(page)], ["6.5", ""]);
  });
}

test("Escape, or typing the old value again, brings back the whole run", async () => {
  const page = await site.open("?paused&separation=6.5&at=300000");
  const before = await state(page);
  await retype(page, "separation", "12");
  await page.keyboard.press("Escape");
  assert.deepEqual([await state(page), await box(page, "separation").inputValue()], [before, "6.5"]);
  await retype(page, "separation", "6.5");
  await clickAway(page);
  assert.deepEqual(await state(page), before);
  assert.equal(await button(page, "Undo").count(), 0);
});

test("a speed is read whole, and the click that leaves its box still acts", async () => {
  const page = await site.open("?paused&at=50");
  await retype(page, "speed", "10,000");
  await button(page, "Step").click();
  assert.deepEqual([await setting(page, "speed"), (await stats(page)).draws], [10000, 51]);
});

test("two boxes keep their own refusals, and a slider takes over its own", async () => {
  const page = await site.open("?paused");
  await retype(page, "beta", "hot");
  await retype(page, "step", "-1");
  await clickAway(page);
  assert.match(await alerts(page), /beta.*hot.*step.*-1/s);
  await drag(page, page.locator("[name=beta][type=range]"), 0.5, 0.7);
  assert.doesNotMatch(await alerts(page), /hot/);
  assert.equal(await box(page, "step").inputValue(), "-1");
});

test("a formula that is refused, at once or late, stays in its box over the earlier run", async () => {
  const ripples = Array.from({ length: 40 }, (_, k) => `.01cos(${k + 1}x)`).join("+");
  for (const text of ["exp(-x^4)*(", `exp(-x^2+${ripples})/(1+abs(y))`]) {
    const page = await site.open("?paused&at=150000&density=dnorm(x,3)");
    const before = await state(page);
    await retype(page, "density", "exp(-x^4)");
    await box(page, "density").fill(text);
    await clickAway(page);
    await page.getByRole("alert").waitFor();
    assert.deepEqual([await state(page), await box(page, "density").inputValue()], [before, text]);
    assert.equal(await button(page, "Undo").count(), 0);
  }
});

test("a matrix with rounded rows runs and says so; a refused one outlasts any click, and is not transformed", async () => {
  const page = await site.open("?paused&target=finite&at=11");
  await retype(page, "matrix", "a b c\na .33 .33 .33\nb 0 .5 .5\n<i> 1 0 0");
  await clickAway(page);
  await page.getByText("Row 1 misses 1 only by rounding").waitFor();
  const table = () => page.locator("[data-panel=probabilities] tr").allInnerTexts().then((rows) => rows.map((row) => row.split("\t")));
  assert.deepEqual((await table()).filter((_, row) => row === 0 || row === 3), [["State", "a", "b", "<i>"], ["Stationary π", "0.4286", "0.2857", "0.2857"]]);
  const before = await state(page);
  await retype(page, "matrix", ".9 .5\n.1 .5");
  await button(page, "Apply the Metropolis rule to T").click();
  assert.deepEqual([await state(page), await box(page, "matrix").inputValue()], [before, ".9 .5\n.1 .5"]);
  await button(page, "Transpose it").click();
  await frames(page);
  // 5/6 + 0.4¹⁰/6
  assert.deepEqual((await table())[1], ["πₙ at n = 10", "0.8334", "0.1666"]);
  assert.equal(await alerts(page), "");
});

test("Undo and Redo go through drags, menus and typed values, with the length of each run", async () => {
  const page = await site.open("?paused&at=200000");
  const states = [await state(page)];
  const play = await button(page, "Play").boundingBox();
  for (const edit of [
    () => drag(page, page.locator("[name=separation][type=range]"), 0.25, 0.6),
    () => drag(page, page.locator("[data-panel=histogram] canvas"), 0.3, 0.45),
    () => retype(page, "beta", "2.5").then(() => page.keyboard.press("Enter")),
    () => button(page, "New seed").click(),
    () => page.selectOption("[name=target]", "donut"),
  ]) {
    await edit();
    states.push(await state(page));
  }
  assert.deepEqual(await button(page, "Play").boundingBox(), play);
  for (const earlier of states.slice(0, -1).reverse()) {
    await button(page, "Undo").click();
    assert.deepEqual(await state(page), earlier);
  }
  assert.equal(await button(page, "Undo").getAttribute("aria-disabled"), "true");
  for (const later of states.slice(1)) {
    await page.keyboard.press("ControlOrMeta+Shift+Z");
    assert.deepEqual(await state(page), later);
  }
  await page.keyboard.press("ControlOrMeta+Z");
  assert.deepEqual(await state(page), states.at(-2));
});

test("on a phone, the first touch of a slider does not move it", async () => {
  const page = await site.open("?paused", PHONE);
  const slider = page.locator("[name=separation][type=range]");
  const before = await slider.boundingBox();
  await slider.tap();
  await button(page, "Undo").waitFor();
  assert.deepEqual(await slider.boundingBox(), before);
});

test("ticking a panel leaves the step inspector as it was", async () => {
  const page = await site.open("?paused&at=50");
  const inspectors = () => page.locator("[data-panel=inspector]").count();
  await page.getByText("More settings").click();
  await page.getByRole("checkbox", { name: "Autocorrelation" }).check();
  assert.equal(await inspectors(), 0);
  await button(page, "Step").click();
  await page.getByRole("checkbox", { name: "Rank plot" }).check();
  assert.equal(await inspectors(), 1);
  await page.getByRole("checkbox", { name: "Step inspector" }).uncheck();
  assert.equal(await inspectors(), 0);
});

test("a drag across the recent trace sets the burn-in", async () => {
  const page = await site.open("?paused&at=5000");
  await drag(page, page.locator("[data-panel=trace] canvas"), 0.2, 0.5);
  await frames(page);
  const burnIn = await setting(page, "burn-in");
  assert.ok(burnIn > 4300 && burnIn < 4600, `${burnIn}`);
});
