import assert from "node:assert/strict";
import { test } from "node:test";
import { SCRIPT, drag, frames, notes, save, setting, startForTests, stats, type } from "./support/harness.js";

const site = await startForTests();
const HOSTILE = `</script></textarea><script>window.broken=1</script> <img src="https://example.org/a.png" onerror="window.broken=1"> ![b](https://example.org/b.png) [c](javascript:window.broken=1) $\\text{<img src=x onerror=window.broken=1>}$`;
const NO_STORAGE = 'Object.defineProperty(window, "localStorage", { get() { throw new DOMException("", "SecurityError"); } })';

const button = (page, name) => page.getByRole("button", { name, exact: true }).and(page.locator(":visible")).last();
const titles = (page) => page.locator(".stages .card b").allInnerTexts();
const upload = (page, text) => page.setInputFiles("#lecture-file", { name: "mine.md", mimeType: "text/markdown", buffer: Buffer.from(text) });

/** The settings that a stage keeps. */
const state = (page) => page.evaluate(() => Object.entries(lab.settings).filter(([key]) => !["lesson", "lecture", "stage", "at", "paused", "present"].includes(key)));

async function pick(page, key, name) {
  await page.click(`[name=${key}]`);
  await page.locator("dialog .card", { hasText: name }).first().click();
  await frames(page);
}

async function addStage(page, title, words = "") {
  await button(page, "Add to lecture").click();
  await page.keyboard.type(title);
  await page.fill("#stage-words", words);
  await button(page, "Close").click();
  return state(page);
}

async function editor(options) {
  const page = await site.open("?paused", options);
  await page.click("summary");
  await addStage(page, "First");
  await button(page, "Edit (1)").click();
  return page;
}

test("a lecture is made with the controls, saved, opened from disk, presented and edited again", async () => {
  const page = await site.open("?seed=4");
  await page.click("summary");
  const made = {};
  await drag(page, page.locator("#separation-slider"), 0.3, 0.8);
  made.Far = await addStage(page, "Far", "Accept with $\\min(1, r)$.");
  await page.selectOption("[name=mistake]", "drop-rejections");
  made.Wrong = await addStage(page, "Wrong");
  await page.selectOption("[name=mistake]", "none");
  await pick(page, "target", "Banana");
  await pick(page, "sampler", "Hamiltonian");
  made.Bent = await addStage(page, "Bent");
  await pick(page, "target", "model");
  await type(page, "model", "mu ~ normal(0, 3)\ny ~ normal(mu, 1)\ny = c(1.5, 2.5, 0.5)");
  made.Fitted = await addStage(page, "Fitted");
  await pick(page, "target", "Normal");
  await page.keyboard.press("h");
  made.Unknown = await addStage(page, "Unknown");
  assert.equal(new Set(Object.values(made).map(String)).size, 5);

  // The model moves up between two densities.
  await button(page, "Edit (5)").click();
  await page.fill("#lecture-title", "Week 3");
  await page.locator(".stages .card", { hasText: "Fitted" }).click();
  for (let move = 0; move < 2; move++) await button(page, "Move it earlier").click();
  const order = ["Far", "Fitted", "Wrong", "Bent", "Unknown"];
  assert.deepEqual(await titles(page), order);
  const [file, markdown] = [await save(page, button(page, "Save as HTML")), await save(page, button(page, "Save as Markdown"))];
  assert.deepEqual([file.name, markdown.name], ["week-3.html", "week-3.md"]);

  const hall = await site.open(file.address);
  assert.equal(await hall.locator(".lesson math").count(), 1);
  await hall.keyboard.press("f");
  for (const title of order) {
    assert.match(await hall.innerText(".lesson"), new RegExp(title));
    assert.deepEqual(await state(hall), made[title], title);
    // What is tried in front of the class stays with its stage.
    await hall.evaluate(() => lab.set({ seed: 99, chains: 3, speed: 7 }));
    await hall.keyboard.press("PageDown");
    await frames(hall);
  }
  assert.equal(await setting(hall, "truth"), "shown");
  for (const title of order.slice(0, 4).reverse()) {
    await hall.keyboard.press("PageUp");
    await frames(hall);
    assert.deepEqual(await state(hall), made[title], title);
  }

  await hall.keyboard.press("Escape");
  await hall.locator("[data-do=edit-lesson]:visible").click();
  assert.deepEqual(await titles(hall), order);
  assert.deepEqual((await save(hall, button(hall, "Save as Markdown"))).contents, markdown.contents);
  await hall.fill("#stage-title", "Farther");
  const second = await save(hall, button(hall, "Save as HTML"));
  for (const [{ path }, first] of [[second, "Farther"], [markdown, "Far"]]) {
    await page.setInputFiles("#lecture-file", path);
    await page.locator(".stages .card b").getByText(first, { exact: true }).waitFor();
    assert.deepEqual(await titles(page), [first, ...order.slice(1)]);
  }
});

test("a draft survives a reload, and Undo brings back what was removed", async () => {
  const page = await editor();
  await page.fill("#stage-words", "Half a thought");
  await page.reload();
  await button(page, "Edit (1)").click();
  assert.equal(await page.inputValue("#stage-words"), "Half a thought");
  await button(page, "Remove").click();
  assert.deepEqual(await titles(page), []);
  await button(page, "Undo").click();
  assert.equal(await page.inputValue("#stage-words"), "Half a thought");
});

test("another lecture puts the draft aside, and Undo loses no later work", async () => {
  const page = await editor();
  await upload(page, "# Other\n## A\nsettings: step=1\n## B\nsettings: step=2\n");
  await page.locator(".stages .card b").getByText("B").waitFor();
  await button(page, "Remove").click();
  await page.fill("#stage-words", "Later work");
  assert.ok(await page.isHidden("[data-do=lecture-undo]"));
  await page.reload();
  await button(page, "Edit (1)").click();
  await page.selectOption("#lecture-drafts", { label: "My lecture (1 stage)" });
  assert.deepEqual(await titles(page), ["First"]);
  await page.selectOption("#lecture-drafts", { label: "Other (1 stage)" });
  assert.equal(await page.inputValue("#stage-words"), "Later work");
});

test("a stage that opens on draws already taken still asks its question", async () => {
  const page = await editor();
  await upload(page, "# T\n## A\nsettings: separation=8&at=3000&paused\npredict: Converged?\nchoices: Yes | No, $P(A|B)$\nanswer: yes\n");
  await page.locator(".stages .card b").getByText("A").waitFor();
  await button(page, "Show this stage").click();
  await frames(page, 10);
  assert.equal(await page.locator(".choices button").count(), 2);
  assert.doesNotMatch(await page.innerText(".lab"), /Trapped/);
  await page.click(".choices button");
  await page.getByText("As you predicted").waitFor();
  assert.equal((await stats(page)).draws, 3000);
});

test("where the browser keeps nothing, the editor works and says to save", async () => {
  const page = await editor({ init: NO_STORAGE });
  assert.match(await page.innerText(".kept"), /save it before you leave/);
  assert.match(String((await save(page, button(page, "Save as Markdown"))).contents), /## First/);
});

test("a bad file is refused by its line, and the draft stays", async () => {
  const page = await editor();
  for (const [text, expected] of [["# T\n\n## A\nsettings: step=wide\n", /line 4/i], ["# T\nformat: 2\n\n## A\nsettings: step=1\n", /line 2/i]]) {
    await upload(page, text);
    await page.getByRole("alert").filter({ hasText: expected }).waitFor();
    assert.deepEqual(await titles(page), ["First"]);
  }
});

test("a built-in lesson is the start of one's own", async () => {
  const page = await site.open("?lesson=two-wells&ask");
  const original = await page.innerText(".lesson .prose");
  await page.click("[name=lesson]");
  await button(page, "Edit a copy of this lesson").click();
  await button(page, "Show this stage").click();
  assert.deepEqual([await setting(page, "lesson"), await page.innerText(".lesson .prose")], ["own", original]);
});

test("an element shows the lesson that it holds, wherever its script is", async () => {
  const element = '<mcmc-lab><script type="text/markdown">\n  # Mine\n  ## Timid\n  settings: target=normal&step=0.1&paused&at=40\n\n  If a < b, *stay*.\n</script></mcmc-lab>';
  for (const html of [SCRIPT + element, element + SCRIPT]) {
    const page = await site.open(site.host.add(notes(html)));
    assert.deepEqual([await setting(page, "step"), (await stats(page)).draws], [0.1, 40]);
    assert.match(await page.innerText(".lesson"), /If a < b, stay\./);
  }
});

test("words neither run nor fetch, in the editor, on show, in a link or in a saved page", async () => {
  const page = await editor();
  await page.getByText("Ask for a prediction first").click();
  for (const box of ["lecture-title", "stage-title", "stage-words", "stage-predict", "stage-answer"]) await page.fill(`#${box}`, HOSTILE);
  await page.fill("#stage-choices", `No | ${HOSTILE}`);
  await button(page, "Use what is on screen instead").click();
  const saved = await site.open((await save(page, button(page, "Save as HTML"))).address);
  await button(page, "Show this stage").click();
  await button(page, "Share").click();
  for (const shown of [page, saved, await site.open(await page.inputValue("#link"))]) {
    assert.match(await shown.locator(".lesson").textContent(), /<script>window\.broken=1<\/script>/);
    assert.equal(await shown.locator('.lesson :is(img, script, [href^="javascript"])').count(), 0);
    assert.equal(await shown.evaluate(() => window.broken), undefined);
  }
});
