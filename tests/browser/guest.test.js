// The element in other people's pages. tests/integration does the same in the real tools.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { ROOT, assertMoves, setting, settled, startForTests, stats } from "./support/harness.js";

const site = await startForTests();

/** A host that takes every key that reaches it, and does so on its way down, as Jupyter does. */
const GREEDY = `<script>window.heard = [];
  for (const type of ["keydown", "keypress", "keyup"]) document.addEventListener(type, (event) => {
    if (["Shift", "Control"].includes(event.key)) return;
    heard.push(type + " " + event.key);
    event.preventDefault();
  }, true);</script>`;
const heard = (page) => page.evaluate(() => window.heard.splice(0));

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

test("keys that are typed in a figure, or that it uses, stay in it", async () => {
  const page = await site.embed(`${GREEDY}<mcmc-lab target="formula" log-density="-x^2" paused at="50"></mcmc-lab>`);
  await page.locator(".growing textarea").click();
  await press(page, "Control+a", "Backspace");
  await page.keyboard.type("-0.5*x^2 + cos(x)/2");
  await press(page, "Home", "ArrowRight", "End", "Enter");
  assert.equal(await setting(page, "log-density"), "-0.5*x^2 + cos(x)/2");
  await page.focus("[type=range][name=beta]");
  await press(page, "ArrowRight");
  assert.ok((await setting(page, "beta")) > 1);
  await page.focus("[name=proposal]");
  await press(page, "ArrowDown");
  await page.focus("[name=sampler]");
  await press(page, "ArrowDown");
  assert.deepEqual([await setting(page, "proposal"), await setting(page, "sampler")], ["global", "adaptive"]);
  await page.focus(".lab");
  await press(page, "r", ".");
  await page.focus("[data-do=step-once]");
  await press(page, "Space", "Enter");
  assert.equal((await stats(page)).draws, 4);
  await press(page, "s", "Tab", "ArrowDown", "Escape");
  await page.locator("dialog").waitFor({ state: "hidden" });
  assert.deepEqual(await heard(page), []);
});

test("keys that a figure has no use for reach the host", async () => {
  const page = await site.embed(`${GREEDY}<mcmc-lab paused></mcmc-lab>`);
  const unused = {
    ".lab": ["ArrowRight", "PageDown", "/", "b", "Escape", "Shift+Enter"],
    "[type=range][name=beta]": ["PageDown", "b"],
    "[type=text][name=beta]": ["Control+s", "PageDown", "F2"],
    "[data-do=reset]": ["ArrowRight"],
  };
  for (const [control, keys] of Object.entries(unused)) {
    await page.focus(control);
    await press(page, ...keys);
    assert.deepEqual(await heard(page), keys.map((key) => key.split("+").at(-1)).flatMap((key) => [`keydown ${key}`, `keyup ${key}`]));
  }
});

for (const veil of ["opacity: 0", "visibility: hidden"]) {
  test(`a figure on a slide with ${veil} waits until it is shown`, async () => {
    const page = await site.embed(`<section style="${veil}"><mcmc-lab></mcmc-lab></section>`);
    await page.waitForTimeout(500);
    assert.equal((await stats(page)).draws, 1);
    await page.locator("section").evaluate((slide) => slide.removeAttribute("style"));
    await assertMoves(page);
    await page.locator("section").evaluate((slide, veil) => (slide.style.cssText = veil), veil);
    await page.waitForTimeout(500);
    const { draws } = await stats(page);
    await page.waitForTimeout(300);
    assert.equal((await stats(page)).draws, draws);
  });
}

for (const width of [1280, 390]) {
  test(`in a window of ${width} px, it has a useful width in a table cell, a float and an inline block, and fits a small box`, async () => {
    const figure = '<mcmc-lab paused panels="histogram" controls="step"></mcmc-lab>';
    const html = `<table><tr><td>${"Long prose. ".repeat(200)}<td>${figure}</table><div style="float: right">${figure}</div>
      <span style="display: inline-block">${figure}</span><div id="small" style="clear: both; width: 220px; overflow: auto">${figure}</div>`;
    const page = await site.embed(html, { viewport: { width, height: 720 } });
    const widths = await page.locator("mcmc-lab").evaluateAll((all) => all.map((element) => element.clientWidth));
    assert.ok(widths.slice(0, 3).every((found) => found >= 260), String(widths));
    const overflow = await page.locator("html, #small").evaluateAll((all) => all.map((box) => box.scrollWidth - box.clientWidth));
    assert.deepEqual(overflow, [0, 0]);
  });
}

/** Runs in the page: a hash of what a canvas or an image shows. */
async function pixels(source) {
  await source.decode?.();
  const context = new OffscreenCanvas(960, 540).getContext("2d");
  context.drawImage(source, 0, 0, 960, 540);
  return context.getImageData(0, 0, 960, 540).data.reduce((hash, byte) => Math.imul(hash ^ byte, 16777619), 1);
}

test("a right-to-left page gets the same figure, and the same export", async () => {
  const looks = [];
  for (const direction of ["ltr", "rtl"]) {
    const page = await site.embed(`<script>document.dir = "${direction}"</script><mcmc-lab paused at="500"></mcmc-lab>`);
    await settled(page);
    const look = [await page.locator("canvas").first().evaluate(pixels), await page.locator(".side").boundingBox()];
    await page.getByRole("button", { name: "Share" }).click();
    await page.locator("#link").waitFor();
    await page.locator("[data-do=png]").first().click();
    looks.push([...look, await page.locator(".report img").evaluate(pixels)]);
  }
  assert.deepEqual(looks[1], looks[0]);
});

test("colours need neither light-dark() nor a canvas that can be read", async () => {
  // An older Safari drops a declaration with an unknown function, and Firefox can answer getImageData with noise.
  const init = () => {
    const { replaceSync } = CSSStyleSheet.prototype;
    CSSStyleSheet.prototype.replaceSync = function (css) {
      replaceSync.call(this, css.replaceAll("light-dark(", "unknown("));
    };
    window.pixelsOf = CanvasRenderingContext2D.prototype.getImageData;
    CanvasRenderingContext2D.prototype.getImageData = (left, top, width, height) => new ImageData(crypto.getRandomValues(new Uint8ClampedArray(4 * width * height)), width);
  };
  const cases = [['theme="light"', "0,104,168", "181,71,143"], ['theme="dark"', "98,182,238", "232,146,200"], ['style="--mcmc-draws: lab(54.29% 80.8 69.89)"', "255,0,0", "181,71,143"]];
  for (const [attribute, ...chains] of cases) {
    const page = await site.embed(`<mcmc-lab paused at="500" chains="2" panels="histogram" ${attribute}></mcmc-lab>`, { init });
    await settled(page);
    const colours = await page.locator("canvas").evaluate((canvas) => {
      const { data } = window.pixelsOf.call(canvas.getContext("2d"), 0, 0, canvas.width, canvas.height);
      return [...new Set(Array.from({ length: data.length / 4 }, (_, pixel) => data.slice(4 * pixel, 4 * pixel + 4).join()))];
    });
    chains.forEach((chain) => assert.ok(colours.includes(`${chain},255`), `${attribute} lacks ${chain}`));
  }
});

test("importing the script in Node does nothing", () => {
  const code = `const before = Object.keys(globalThis).length; await import(${JSON.stringify(`${ROOT}dist/mcmc-lab.js`)}); console.log(Object.keys(globalThis).length - before)`;
  assert.equal(execFileSync("node", ["--input-type=module", "-e", code], { encoding: "utf8" }).trim(), "0");
});
