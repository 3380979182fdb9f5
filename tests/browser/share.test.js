import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import readQr from "jsqr";
import { frames, notes, startForTests, stats } from "./support/harness.js";

const site = await startForTests();
const HOSTILE = `"'></script><script>window.broken=1</script><img src=x onerror="window.broken=1">&amp;`;

async function share(query, options) {
  const page = await site.open(query, options);
  await page.getByRole("button", { name: "Share" }).click();
  return page;
}

async function download(page, selector) {
  const [saved] = await Promise.all([page.waitForEvent("download"), page.locator(selector).first().click()]);
  return readFileSync(await saved.path());
}

test("the link, both snippets and the offline file reopen the state, and text stays text", async () => {
  const page = await share(`?paused&at=900&target=formula&log-density=-a*x^2%2Bx,x%3E-9%26x%3C9&a=2&matrix=${encodeURIComponent(HOSTILE)}`);
  const state = (frame) => frame.evaluate(() => lab.ready.then(() => [lab.stats(), lab.settings, window.broken]));
  const expected = await state(page);
  assert.deepEqual([expected[1].matrix, expected[2]], [HOSTILE, undefined]);
  const hosted = async (id) => site.visit(site.host.add(notes(await page.inputValue(`#${id}`))));
  const offline = await site.visit(site.host.add(await download(page, "[data-do=offline]")));
  for (const reopened of [await site.visit(await page.inputValue("#link")), await hosted("element"), (await hosted("iframe")).frames()[1], offline]) {
    assert.deepEqual(await state(reopened), expected);
  }
  // A copy can be copied again.
  await offline.getByRole("button", { name: "Share" }).click();
  assert.deepEqual(await state(await site.visit(site.host.add(await download(offline, "[data-do=offline]")))), expected);
});

test("a hostile value or key is shown as text", async () => {
  const text = encodeURIComponent("<img src=x onerror=broken=1>&\"");
  for (const query of [`step=${text}`, `${text}=1`, `compare=step:${text}`, `target=formula&log-density=${text}`, `target=finite&matrix=1 0;${text}`]) {
    const page = await site.visit(`?${query}`);
    await page.locator(".messages").getByText("<img").first().waitFor();
    assert.equal(await page.locator("img").count(), 0);
  }
});

test("the QR code reads as the link", async () => {
  const page = await share("?paused&separation=8&lesson=two-wells");
  const pixels = await page.locator(".qr svg").evaluate(async (svg) => {
    const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(svg))}` });
    await image.decode();
    const context = new OffscreenCanvas(300, 300).getContext("2d");
    context.drawImage(image, 0, 0, 300, 300);
    return [...context.getImageData(0, 0, 300, 300).data];
  });
  assert.equal(readQr(Uint8ClampedArray.from(pixels), 300, 300).data, await page.inputValue("#link"));
});

test("the download is csv(), and a long run owns up to what is missing", async () => {
  const page = await share("?at=200000");
  const { draws } = await stats(page);
  assert.match(await page.innerText("dialog"), new RegExp(`not kept whole.*to ${draws.toLocaleString("en")}`));
  assert.ok((await download(page, "[data-do=csv]")).toString() === (await page.evaluate(() => lab.csv())));
});

test("plots are saved as PNG and SVG, with title and legend", async () => {
  const page = await share("?paused&at=3000&target=banana");
  const png = await download(page, "[data-do=png]");
  assert.deepEqual([png.toString("latin1", 1, 4), png.readUInt32BE(16), png.readUInt32BE(20)], ["PNG", 1920, 1080]);
  const [errors, images, words] = await page.evaluate((svg) => {
    const parsed = new DOMParser().parseFromString(svg, "image/svg+xml");
    return [parsed.querySelectorAll("parsererror").length, parsed.querySelectorAll("image").length, [...parsed.querySelectorAll("text")].map((text) => text.textContent.trim())];
  }, (await download(page, "[data-do=svg]")).toString());
  assert.deepEqual([errors, images], [0, 1]);
  assert.ok(["The plane", "draws", "true density", "x", "y"].every((word) => words.includes(word)));
});

test("copying uses the clipboard", async () => {
  const page = await share("?paused&step=3", { permissions: ["clipboard-read", "clipboard-write"] });
  await page.getByRole("button", { name: "Copy: Link" }).click();
  await page.getByText("Copied").waitFor();
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), `${site.host.base}?step=3&paused`);
});

test("in a sandbox, text is offered for selection, and presenter mode fills the frame", async () => {
  const page = await site.visit(site.host.add(notes('<iframe sandbox="allow-scripts" width="1100" height="620" src="index.html?paused&at=5"></iframe>')));
  const frame = page.frameLocator("iframe");
  const selected = () => frame.locator("textarea:focus").evaluate((field) => field.value.slice(field.selectionStart, field.selectionEnd));
  await frame.getByRole("button", { name: "Share" }).click();
  await frame.getByRole("button", { name: "Copy: Link" }).click();
  assert.match(await selected(), /at=5/);
  await frame.locator("[data-do=csv]").click();
  await frame.getByRole("button", { name: "Show it as text" }).click();
  assert.match(await selected(), /^chain,draw,x/);
  await frame.getByRole("button", { name: "Close" }).click();
  await frame.getByRole("button", { name: "Present" }).click();
  await frame.locator("[data-presenting]").waitFor();
  // The browser logs each thing that the sandbox refuses.
  page.faults = page.faults.filter((fault) => !/sandbox|permissions policy/i.test(fault));
});

test("presenter mode has full screen, larger type and a sheet of keys", async () => {
  const page = await site.open("?paused");
  const typeSize = () => page.locator(".inks").evaluate((inks) => parseFloat(getComputedStyle(inks).fontSize));
  const ordinary = await typeSize();
  await page.keyboard.press("f");
  await page.waitForFunction(() => document.fullscreenElement === lab);
  assert.ok((await typeSize()) > 1.2 * ordinary);
  await page.keyboard.press("?");
  await page.getByLabel("Use single-key shortcuts").uncheck();
  await page.getByRole("button", { name: "Close" }).click();
  await page.keyboard.press(".");
  assert.equal((await stats(page)).draws, 1);
  await page.evaluate(() => document.exitFullscreen());
  await frames(page, 4);
  assert.equal(await typeSize(), ordinary);
});
