import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, frames, setting, startForTests, stats, type } from "./support/harness.js";

const site = await startForTests();
const link = (key, text, more = "") => `?paused&at=3000&target=formula&${key}=${encodeURIComponent(text)}${more}`;
const read = (page) => page.locator(".typeset").textContent();
const formulas = (page) => page.evaluate(() => ["density", "log-density", "energy"].map((key) => lab.settings[key]));
const button = (page, name) => page.getByRole("button", { name, exact: true });

async function retype(page, text) {
  await page.locator("textarea#formula").selectText();
  await page.keyboard.type(text);
}

test("the box starts on the density, and shows what it reads key by key", async () => {
  const page = await site.open("?paused&at=3000&target=formula");
  assert.equal(await page.inputValue("[name=density]"), "exp(-x^2/2)");
  await retype(page, "θ^7(1-θ)^3, 0<θ<1");
  assert.equal(await read(page), "p(θ)∝θ7(1−θ)3,0<θ<1");
  await page.keyboard.type(" and");
  assert.equal(await page.locator(".editor[data-stale]").count(), 1);
  assert.equal(await page.getByRole("alert").count(), 0);
  for (let press = 0; press < 4; press++) await page.keyboard.press("Backspace");
  await page.keyboard.press("Enter");
  assert.equal(await page.inputValue("[name=density]"), "θ^7(1-θ)^3, 0<θ<1");
  assert.equal(await page.locator(".editor[data-stale]").count(), 0);
  assert.ok(Math.abs((await stats(page)).mean[0] - 2 / 3) < 0.03);
});

test("the choice of form renames the box, and keeps a typed text", async () => {
  const page = await site.open("?paused&target=formula");
  await page.getByRole("radio", { name: "Log-density" }).check();
  assert.deepEqual(await formulas(page), [null, "-x^2/2", null]);
  await type(page, "log-density", "x, 0<x<1");
  await page.getByRole("radio", { name: "Log-density" }).press("ArrowRight");
  assert.deepEqual(await formulas(page), [null, null, "x, 0<x<1"]);
  assert.equal(await page.inputValue("[name=energy]"), "x, 0<x<1");
});

test("a text that is refused in one form can be used in another", async () => {
  const page = await site.open("?paused&target=formula");
  await retype(page, "-x^4");
  await page.getByRole("radio", { name: "Log-density" }).check();
  assert.deepEqual(await formulas(page), [null, "-x^4", null]);
  assert.equal(await page.getByRole("alert").count(), 0);
});

for (const [name, options] of Object.entries({ projector: {}, phone: PHONE })) {
  test(`the box grows with its text, and nothing is wider than a ${name}`, async () => {
    const page = await site.open("?paused&target=formula", options);
    const box = () => page.locator("textarea#formula").evaluate((box) => [box.clientHeight, box.scrollHeight]);
    const [short] = await box();
    await type(page, "density", `exp(-(${[1, 2, 3, 4, 5, 6, 7, 8].map((n) => `(x-${n})^2/1${n}`).join("+")}))`);
    const [tall, needed] = await box();
    assert.ok(tall > 1.5 * short && needed <= tall + 1, `${short} ${tall} ${needed}`);
    const spill = await page.evaluate(() => [document.documentElement, lab.shadowRoot.querySelector(".controls")].map((box) => box.scrollWidth - box.clientWidth));
    assert.deepEqual(spill, [0, 0]);
  });
}

test("each reading is a button, in a running figure and on a refused link", async () => {
  const page = await site.open("?paused&target=formula");
  await retype(page, "exp(-x^2/2s)");
  await page.keyboard.press("Enter");
  assert.deepEqual(await page.locator("[role=alert] button").allInnerTexts(), ["-x^2/(2s)", "-x^2/2*s"]);
  await button(page, "-x^2/(2s)").click();
  assert.equal(await page.inputValue("[name=density]"), "exp(-x^2/(2s))");
  assert.equal(await page.getByRole("alert").count(), 0);

  const refused = await site.visit("?energy=x%5E2+y%5E2");
  await button(refused, "x^2+y^2").click();
  assert.equal(await setting(refused, "energy"), "x^2+y^2");
});

test("a density given as a log is one click from being the density", async () => {
  const refused = await site.visit(link("log-density", "dbeta(x,8,4)", "&step=0.3"));
  await button(refused, "Use it as the density").click();
  assert.deepEqual(await formulas(refused), ["dbeta(x,8,4)", null, null]);
  assert.ok(Math.abs((await stats(refused)).mean[0] - 2 / 3) < 0.02);

  const page = await site.open(link("log-density", "x^-6*e^(-2.475/x), 0<x<2"));
  assert.match(await page.innerText(".doubt"), /looks like a density/);
  await button(page, "Use it as the density").click();
  assert.equal(await page.innerText(".doubt"), "");
  assert.ok(Math.abs((await stats(page)).mean[0] - 0.601) < 0.05);
});

test("two formulas in a link, or one that is not in use, each get a button", async () => {
  const page = await site.visit("?density=exp(-x^4)&energy=x^6");
  await button(page, "Keep the density").click();
  assert.deepEqual(await formulas(page), ["exp(-x^4)", null, null]);
  const idle = await site.open("?log-density=-x^4");
  await button(idle, "Use the formula").click();
  assert.equal(await idle.inputValue("[name=log-density]"), "-x^4");
});

for (const [value, next] of [[32, 33], [0.003, 0.0031]]) {
  test(`a slider at ${value} moves by a step, and its range holds still under a drag`, async () => {
    const page = await site.open(link("energy", "k*x^2", `&k=${value}`));
    const slider = page.locator("[type=range][name=k]");
    await slider.press("ArrowRight");
    assert.equal(await setting(page, "k"), next);
    const [max, { x, y, width, height }] = [await slider.getAttribute("max"), await slider.boundingBox()];
    await page.mouse.move(x + width / 2, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(x + width + 20, y + height / 2, { steps: 6 });
    assert.deepEqual([await slider.getAttribute("max"), await setting(page, "k")], [max, Number(max)]);
    await page.mouse.up();
    await frames(page);
    assert.ok(Number(await slider.getAttribute("max")) > Number(max));
    assert.deepEqual([await slider.inputValue(), await setting(page, "k")], [max, Number(max)]);
  });
}

test("letters keep their values while the formula is typed again", async () => {
  const page = await site.open(link("energy", "(x-mu1)^2/(2sd^2)", "&mu1=3&sd=0.5"));
  await retype(page, "abs(x-mu1)/sd");
  await page.keyboard.press("Enter");
  assert.deepEqual([await setting(page, "mu1"), await page.inputValue("[type=text][name=sd]")], [3, "0.5"]);
});

test("an error that a letter causes names the letter", async () => {
  const page = await site.open(link("density", "dnorm(x,0,sd)"));
  await type(page, "sd", "-2");
  assert.match(await page.innerText("[role=alert] p"), /^sd = “-2” cannot be used: the sd of normal must be above 0/);
});

test("an example brings its letters, and attributes set formulas and letters", async () => {
  const page = await site.open("?paused&target=formula");
  await page.getByText("Examples and functions").click();
  await button(page, "Double well").click();
  assert.deepEqual([await page.inputValue("[name=energy]"), await setting(page, "h")], ["h * (x^2 - 1)^2", 3]);

  const notes = await site.embed('<mcmc-lab paused target="formula" density="dnorm(x,mu1,SD)" mu1="4" sd="2" controls="log-density,letters"></mcmc-lab>');
  assert.deepEqual([await setting(notes, "mu1"), await notes.inputValue("[type=text][name=sd]")], [4, "2"]);
  await notes.evaluate(() => {
    lab.removeAttribute("density");
    lab.setAttribute("log-density", "-(x-mu1)^4");
  });
  assert.equal(await notes.inputValue("[name=log-density]"), "-(x-mu1)^4");
  assert.equal(await setting(notes, "mu1"), 4);
});

// Gradient samplers amplify the last bit of every value and slope.
test("log-densities keep the draws that their links were released with", async () => {
  const page = await site.open("?paused&target=formula");
  for (const [formula, mean] of Object.entries({
    "-0,5*X*X/3-0.1x^4": -0.09231199521905928,
    "binomial(7,10,x)+beta(x,1,2.5)": 0.5917092745694954,
    "student_t(1.3x,5)+logistic(x,1,1)": 0.2151527323217367,
    "log(0.3dnorm(x,-2,1)+0.7dcauchy(x,1,2)),x>-9": 0.16367365694312247,
    "-0.3(x>0)*x*1.7-cosh(x/3)": -0.7802809307816572,
    "lognormal(x,0,0.5)+min(x,1)": 1.1455007437101403,
  })) {
    await page.evaluate((formula) => {
      lab.set({ "log-density": formula, sampler: "hmc", step: 0.07, start: 0.5, at: 1 });
      lab.advance(200);
    }, formula);
    assert.equal((await stats(page)).mean[0], mean, formula);
  }
});
