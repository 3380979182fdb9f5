// The whole course, as a reader takes it: predict, do the Try with what is on screen, see its outcome, press Next.
import assert from "node:assert/strict";
import { test } from "node:test";
import { BROWSER, PHONE, drag, frames, setting, settled, startForTests, stats } from "./support/harness.js";
import { STAGES } from "./support/lessons.js";

const site = await startForTests();
const button = (page, name) => page.getByRole("button", { name, exact: true });

/** Fails unless a pointer would reach it where it is, with no scrolling. */
async function onScreen(locator) {
  const isReached = await locator.evaluate((element) => {
    const { left, top, width, height } = element.getBoundingClientRect();
    return element.contains(element.getRootNode().elementFromPoint(left + width / 2, top + height / 2));
  }, undefined, { timeout: 2000 });
  assert.ok(isReached, `${locator} is not on screen`);
  return locator;
}

async function set(page, key, value) {
  const control = page.locator(`[name="${key}"]:not([type=range]):is(:not([type=radio]), [value="${value}"])`);
  const kind = await (await onScreen(control)).evaluate((field) => field.type);
    if (kind === "select-one" && (await control.getAttribute("data-gallery")) === null) return control.selectOption(value);
  await control.click();
  if (kind === "select-one") {
    await page.click(`.card[value="${value}"]`);
  } else if (kind !== "radio") {
    await control.fill(value);
    await page.keyboard.press("Control+Enter");
    await control.blur();
  }
}

/** The actions of a `try:` line, which docs/teaching.md lists. */
async function act(page, action) {
  const [verb, panel, from, to] = action.split(" ");
  if (verb === "press") {
    await (await onScreen(button(page, action.slice("press ".length)))).click();
  } else if (verb === "click" || verb === "drag") {
    // Only draws that have been taken can be dragged across.
    if (verb === "drag") await page.evaluate(() => lab.advance(lab.settings.draws));
    await drag(page, await onScreen(page.locator(`[data-panel=${panel}] canvas`)), Number(from), Number(to ?? from));
  } else if (verb === "type") {
    const [, text, label] = action.match(/^type (.*) in (.*)$/);
    await (await onScreen(page.getByLabel(label))).fill(text);
    await page.keyboard.press("Enter");
  } else {
    for (const pair of action.split("&")) await set(page, ...pair.split("="));
  }
  await frames(page);
}

async function figure(page, term) {
  const [above, below] = term.split("/");
  if (below) return (await figure(page, above)) / (await figure(page, below));
  if (Number.isFinite(Number(term))) return Number(term);
  const [name, row = 0] = term.split(".");
  const exact = { crossing: "crossingTime", time: "autocorrelationTime" }[name];
  if (exact) return (await page.evaluate((row) => lab.exact(row), Number(row)))[exact] ?? NaN;
  const found = await stats(page, Number(row));
  if (name === "estimate") return found.estimate.value;
  if (!(name in found)) return Number(found.warnings.includes(name));
  return (Array.isArray(found[name]) ? found[name][(await setting(page, "coordinate")) - 1] : found[name]) ?? NaN;
}

/** What is wrong with the outcome, if anything. */
async function fault(page, outcome) {
  if (outcome.startsWith("sees ")) {
    await page.evaluate(() => lab.pause());
    await page.evaluate(() => lab.verdict());
    await frames(page, 3);
    const shown = await page.evaluate(() =>
      [...lab.shadowRoot.querySelectorAll(".cell, .controls, figure canvas")].map((part) => part.innerText || part.getAttribute("aria-label")).join(" "));
    const text = shown.replace(/\s+/g, " ");
    return outcome.slice("sees ".length).split(" … ").every((words) => text.includes(words)) ? undefined : text;
  }
  const [length, claim] = outcome.split(": ");
  await page.evaluate((at) => (lab.set({ at, paused: true }), lab.ready), length);
  const words = claim.split(" ");
  const values = [];
  for (let index = 0; index < words.length; index += 2) values.push(await figure(page, words[index]));
  const holds = values.slice(1).every((value, index) => (words[2 * index + 1] === "<" ? values[index] < value : values[index] > value));
  return holds ? undefined : values.join(", ");
}

test("every stage's Try can be done on screen, does what its text says, and leads on", { timeout: 280_000 }, async () => {
  // New seed is to give the same seeds in every run of this test.
  const init = "{ let count = 0; crypto.getRandomValues = (array) => array.fill(++count); }";
  const page = await site.open("", { init });
  await page.click("[name=lesson]");
  await page.click(".card >> nth=0");
  const faults = [];
  for (const { lesson, stage, answer, tries } of STAGES) {
    assert.deepEqual([await setting(page, "lesson"), await setting(page, "stage")], [lesson, stage]);
    if (answer) {
      await (await onScreen(button(page, answer))).click();
      await page.getByText("As you predicted").waitFor();
    }
    await page.evaluate(() => lab.ready);
    await frames(page);
    for (const [action, outcome] of tries) {
      let found;
      for (let presses = action === "press Step" ? 40 : 1; presses > 0; presses--) {
        await act(page, action).catch((error) => faults.push(`${lesson} ${stage}: ${error.message}`));
        found = await fault(page, outcome);
        if (!found) break;
      }
      if (found) faults.push(`${lesson} ${stage}: ${action} gives ${found}, not ${outcome}`);
    }
    await (await onScreen(page.locator(".lesson > .buttons > :not([data-do=earlier]):visible"))).click();
  }
  assert.deepEqual(faults, []);
  assert.equal(await page.locator(".card").count(), STAGES.filter(({ stage }) => stage === 1).length);
});

test("a stage waits for its prediction, and gives nothing away", async () => {
  const page = await site.open("?lesson=mode-collapse&ask");
  await frames(page, 20);
  assert.deepEqual([(await stats(page)).draws, await page.innerText("[data-do=play]")], [1, "Play"]);
  assert.doesNotMatch(await page.innerText(".stage"), /off by 4/);
  await button(page, "About 0").click();
  assert.match(await page.innerText(".prose"), /You predicted “About 0”. In fact: About 4\.[^]*off by 4/);
  await page.waitForFunction(() => lab.stats().draws > 20);
});

test("Space and a script pass the question by, and a plain link has none", async () => {
  for (const [query, go] of [["&ask", (page) => page.keyboard.press("Space")], ["&ask", (page) => page.evaluate(() => lab.play())], ["", () => {}]]) {
    const page = await site.open(`?lesson=mode-collapse${query}`);
    await go(page);
    await page.waitForFunction(() => lab.stats().draws > 20);
    assert.match(await page.innerText(".prose"), /off by 4/);
  }
});

test("a presenter's clicker runs a question, and goes on into the next lesson", async () => {
  const page = await site.open("?lesson=temperature&stage=2&ask");
  await page.click("[data-do=present]");
  await page.keyboard.press("PageDown");
  await page.waitForFunction(() => lab.stats().draws > 20);
  assert.equal(await setting(page, "stage"), 2);
  await page.keyboard.press("PageDown");
  assert.equal(await setting(page, "lesson"), "mode-collapse");
});

test("a hidden verdict is hidden from screen readers too", async () => {
  const page = await site.open("?lesson=diagnostics-can-lie");
  assert.equal((await page.evaluate(() => lab.verdict())).warnings[0].code, "missed-mode");
  await page.waitForTimeout(1800);
  assert.doesNotMatch(await page.evaluate(() => lab.shadowRoot.textContent), /missed a mode/);
});

test("a stage shows the controls that it talks about, and keeps the others under More", async () => {
  const page = await site.open("?lesson=temperature&paused");
  const shown = () => page.locator(".control:visible").evaluateAll((all) => all.map((control) => control.dataset.control));
  assert.deepEqual(await shown(), ["beta"]);
  await page.click("summary");
  assert.ok((await shown()).includes("separation"));
  await button(page, "Explore").click();
  assert.deepEqual([await setting(page, "lesson"), await page.locator(".story").count()], [null, 1]);
});

for (const key of ["target", "sampler", "lesson"]) {
  test(`each ${key} is picked from a card with its own picture and line`, async () => {
    const page = await site.open("?paused", PHONE);
    // Firefox's driver sends no events for a tap.
    const press = (selector) => (BROWSER === "firefox" ? page.click(selector) : page.tap(selector));
    await press(`[name=${key}]`);
    const choices = await page.locator(`[name=${key}] option:not([value=""], [hidden])`).evaluateAll((all) => all.map((option) => option.value));
    await page.waitForFunction(() => !lab.shadowRoot.querySelector(".card canvas:not([width])"));
    const cards = await page.locator(".card").evaluateAll((all) => all.map((card) => {
      const canvas = card.querySelector("canvas");
      const pixels = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
      return { value: card.value, line: card.querySelector("small").textContent, picture: canvas.toDataURL(), hasInk: pixels.some(Boolean) };
    }));
    assert.deepEqual(cards.filter((card) => card.hasInk && card.line).map((card) => card.value), choices);
    assert.equal(new Set(cards.map((card) => card.picture)).size, choices.length);
    await press(".card >> nth=3");
    await settled(page);
    assert.deepEqual([await setting(page, key), await page.locator("dialog[open]").count()], [choices[3], 0]);
  });
}

test("a gallery opens, is used and is left by the keyboard alone", async () => {
  const page = await site.open("?paused");
  await page.focus("[name=sampler]");
  for (const key of ["Enter", "Tab", "Enter"]) await page.keyboard.press(key);
  assert.deepEqual([await setting(page, "sampler"), await page.evaluate(() => lab.shadowRoot.activeElement.name)], ["adaptive", "sampler"]);
});
