import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import readQr from "jsqr";
import { BROWSER, ROOT, assertMoves, frames, notes, save, setting, startForTests, stats } from "./support/harness.js";
import { upload } from "./support/platform.js";

const site = await startForTests();
const HOSTILE = `"'></script><script>window.broken=1</script><img src=x onerror="window.broken=1">&amp;`;

async function share(query, options) {
  const page = await site.open(query, options);
  await page.getByRole("button", { name: "Share" }).click();
  return page;
}



const download = async (page, selector) => (await save(page, page.locator(selector).first())).contents;
const built = (name) => readFileSync(`${ROOT}dist/${name}`, "utf8");

/** Fails unless Share has settled on offering no link. The browser logs the refusal that it met. */
async function assertNoLink(page, frame = page) {
  await frame.locator(".no-link").waitFor();
  assert.equal(await frame.locator("#link, #iframe, .qr").count(), 0);
  page.faults = page.faults.filter((fault) => !/status of 40[14]/.test(fault));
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

test("an embed links to the page beside its script, whatever that script is called", async () => {
  site.host.add(built("mcmc-lab.js"), {}, "mcmc-lab-1a2b.js");
  const page = await share(site.host.add(notes('<script src="mcmc-lab-1a2b.js"></script><mcmc-lab paused at="70" step="2"></mcmc-lab>')));
  assert.equal((await site.open(await page.inputValue("#link")).then(stats)).draws, 70);
  assert.ok((await page.inputValue("#element")).includes(`"${site.host.base}mcmc-lab-1a2b.js"`));
});

const WITHOUT_THE_PAGE = {
  "lacks the page": () => {},
  "answers with another page": (name) => site.host.add(notes("Not found"), {}, name),
  "redirects and drops the query": (name) => site.host.add("Moved", { location: "../mcmc-lab.html" }, name, () => 302),
};
Object.entries(WITHOUT_THE_PAGE).forEach(([fault, arrange], folder) => {
  test(`an embed offers no link on a site that ${fault}`, async () => {
    arrange(`${folder}/mcmc-lab.html`);
    const script = site.host.add(built("mcmc-lab.js"), {}, `${folder}/mcmc-lab.js`);
    await assertNoLink(await share(site.host.add(notes(`<script src="${script}"></script><mcmc-lab></mcmc-lab>`))));
  });
});

test("a script that is written into its page is handed over with the element", async () => {
  const notebook = await share(site.host.add(notes(`<script>${built("mcmc-lab.js")}</script><mcmc-lab step="2"></mcmc-lab>`)));
  await assertNoLink(notebook);
  for (const page of [notebook, await share("mcmc-lab.html?step=2")]) {
    const { name, contents } = await save(page, page.getByRole("button", { name: "mcmc-lab.js" }));
    site.host.add(contents, {}, `own/${name}`);
    const own = await site.open(site.host.add(notes(await page.inputValue("#element")), {}, "own/notes.html"));
    assert.equal(await setting(own, "step"), 2);
  }
});

test("on a learning platform the saved copy opens in its state, and offers no link that would not", async () => {
  const copy = await download(await share("?lesson=two-wells&separation=7"), "[data-do=offline]");
  upload(site.host, "week-3.html", copy);
  const page = await site.visit(site.host.add(notes(readFileSync(`${ROOT}examples/lms.html`, "utf8"))));
  const frame = page.frameLocator("iframe");
  await assertMoves(frame);
  assert.deepEqual(await frame.locator("mcmc-lab").evaluate(({ settings }) => [settings.lesson, settings.separation]), ["two-wells", 7]);
  await frame.getByRole("button", { name: "Share" }).click();
  await assertNoLink(page, frame);
});

test("during a replay, files wait for its end, and are then those of the whole run", async () => {
  const query = "?paused&at=30000000&panels=histogram,autocorrelation";
  const page = await site.visit(query);
  const atFirst = await page.evaluate(async () => {
    while (!lab.shadowRoot.querySelector("canvas")) await new Promise((resolve) => setTimeout(resolve));
    lab.shadowRoot.querySelector("[data-do=share]").click();
    return [lab.shadowRoot.querySelectorAll(".files :enabled").length, lab.shadowRoot.querySelector("dialog").textContent];
  });
  assert.equal(atFirst[0], 1);
  assert.doesNotMatch(atFirst[1], /has draws/);
  const plot = (await download(page, "[data-do=svg][value='1']")).toString();
  assert.match(await page.innerText("dialog"), /has draws 29,868,929 to 30,000,000/);
  assert.ok(plot === (await download(await share(query), "[data-do=svg][value='1']")).toString());
  assert.match(plot, /last 131,072 draws/);
});

test("each row's files have their own names, and the loading scripts read what is on show", async () => {
  const page = await share("?paused&at=50&target=banana&coordinate=2&compare=step:0.5,2&panels=trace");
  const names = [];
  await page.locator("[data-do=svg]:enabled").first().waitFor();
  for (const button of await page.locator("[data-do=csv], [data-do=svg]").all()) names.push((await save(page, button)).name);
  assert.deepEqual(names, ["draws-1-0.5.csv", "draws-2-2.csv", "trace-1-0.5.svg", "trace-2-2.svg"]);
  for (const language of ["#r", "#python"]) {
    assert.match(await page.inputValue(language), /"draws-1-0.5.csv".*"y"/s);
    assert.doesNotMatch(await (await share("?paused&walkers=100")).inputValue(language), /burn_in/);
  }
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
  await page.locator("[data-do=csv]:enabled").waitFor();
  assert.match(await page.innerText("dialog"), new RegExp(`not kept whole.*to ${draws.toLocaleString("en")}`));
  assert.ok((await download(page, "[data-do=csv]")).toString() === (await page.evaluate(() => lab.csv())));
});

test("plots are saved as PNG and SVG, with title and labels", async () => {
  const page = await share("?paused&at=3000&target=banana");
  const png = await download(page, "[data-do=png]");
  assert.deepEqual([png.toString("latin1", 1, 4), png.readUInt32BE(16), png.readUInt32BE(20)], ["PNG", 1920, 1080]);
  const [errors, images, words] = await page.evaluate((svg) => {
    const parsed = new DOMParser().parseFromString(svg, "image/svg+xml");
    return [parsed.querySelectorAll("parsererror").length, parsed.querySelectorAll("image[*|href]:not([href])").length, [...parsed.querySelectorAll("text")].map((text) => text.textContent.trim())];
  }, (await download(page, "[data-do=svg]")).toString());
  assert.deepEqual([errors, images], [0, 1]);
  assert.ok(["The plane", "the walker", "the target", "x", "y"].every((word) => words.includes(word)));
});

test("copying uses the clipboard", async () => {
  const page = await share("?paused&step=3", { permissions: ["clipboard-read", "clipboard-write"] });
  await page.getByRole("button", { name: "Copy: Link" }).click();
  await page.getByText("Copied").waitFor();
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), `${site.host.base}?step=3&paused`);
});

test("in a sandbox, text is offered for selection, and presenter mode fills the frame", { skip: BROWSER === "firefox" && "Firefox lets a sandbox use the clipboard" }, async () => {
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
