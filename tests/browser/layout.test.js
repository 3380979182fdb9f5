// Every stage, target and sampler, on the screens that people have.
import assert from "node:assert/strict";
import { test } from "node:test";
import { frames, startForTests } from "./support/harness.js";
import { STAGES } from "./support/lessons.js";
import { recordCanvasText, textFaults } from "./support/text.js";

const site = await startForTests();
const PHONES = [[844, 390], [360, 640]];
const open = (query, [width, height]) =>
  site.open(query, { viewport: { width, height }, init: recordCanvasText, hasTouch: Math.min(width, height) < 500 });

async function show(page, settings) {
  await page.evaluate(async (settings) => {
    lab.set(settings);
    await lab.ready;
    await lab.verdict();
  }, settings);
  await painted(page);
}

/** A plot below the fold waits until the settings have rested, and a caption that wraps resizes its plot. */
async function painted(page) {
  await frames(page, 4);
  await page.waitForFunction(() =>
    [...lab.shadowRoot.querySelectorAll("figure canvas")].every((canvas) => canvas.width === canvas.clientWidth && canvas.height === canvas.clientHeight));
}

for (const [size, mode = ""] of [[[1920, 1080]], [[1280, 720]], [[1280, 720], ", presenting,"], [[1024, 768]], ...PHONES.map((size) => [size])]) {
  test(`at ${size.join("×")}${mode} no text is clipped, covered or off the screen`, { timeout: 200_000 }, async () => {
    const page = await open("?paused", size);
    if (mode) await page.click("[data-do=present]");
    const faults = [];
    const look = async (name, settings) => {
      await show(page, settings);
      faults.push(...(await page.evaluate(textFaults)).map((fault) => `${name}: ${fault}`));
      const hidden = await page.locator(".stage, [data-panel=inspector]").evaluateAll((all) => Math.max(...all.map((part) => part.scrollHeight - part.clientHeight)));
      if (size[1] > 700 && hidden > 0) faults.push(`${name}: ${hidden} px have to be scrolled to`);
    };
    const choices = (key) => page.locator(`[name=${key}] option`).evaluateAll((all) => all.map((option) => option.value));
    for (const sampler of await choices("sampler")) {
      for (const target of ["wells", "banana"]) await look(`${sampler} on ${target}`, { target, sampler, step: "auto", at: 1200, inspect: true });
    }
    for (const target of await choices("target")) await look(target, { target, sampler: null, step: null, at: 2000, inspect: false });
        for (const example of await choices("example")) await look(example, { target: "model", example, at: 700 });
    for (const { lesson, stage, answer } of STAGES) {
      if (answer) await look(`${lesson} ${stage}, asking`, { lesson, stage, ask: true });
      await look(`${lesson} ${stage}`, { lesson, stage, paused: true, at: 400 });
    }
    assert.deepEqual(faults, []);
  });
}

test("the search for faulty text finds each kind", async () => {
  const page = await open("?paused&at=100", [1280, 720]);
  await page.evaluate(() => {
    const part = (selector) => lab.shadowRoot.querySelector(selector);
    part("h1").style.translate = "90px";
    part("[data-do=help]").style.translate = "60px";
    part("[data-do=new-seed]").style.maxWidth = "40px";
    const canvas = part("canvas");
    canvas.getContext("2d").fillText("stray", 0, 100);
  });
  const faults = (await page.evaluate(textFaults)).join("\n");
  for (const fault of ["“mcmc-lab” lies on “Explore”", "“Help” is off the screen", "“New seed” is clipped", "“stray” is off its plot"]) assert.ok(faults.includes(fault), faults);
});

test("a read-out's explanation comes under it, and over nothing", async () => {
  for (const size of [[1280, 720], ...PHONES]) {
    const page = await open("?paused&at=4000", size);
    const asked = page.getByRole("button", { name: "Effective draws" });
    await asked.click();
    const [results, words] = [await page.locator(".results").boundingBox(), await page.locator(".explanation").boundingBox()];
    assert.ok(Math.abs(words.y - results.y - results.height) < 1 && words.height > 30, size.join());
    assert.deepEqual(await page.evaluate(textFaults), []);
    await asked.click();
    assert.equal(await page.textContent(".explanation"), "");
  }
});

test("an embedded figure fits a laptop's screen, and holds its height while it runs", async () => {
  for (const width of [760, 1100]) {
    const page = await site.embed(`<mcmc-lab paused style="width: ${width}px"></mcmc-lab>`);
    const heights = new Set();
    for (const at of [1, 400, 20000]) {
      await show(page, { at });
      heights.add((await page.locator("mcmc-lab").boundingBox()).height);
    }
    assert.ok(heights.size === 1 && Math.max(...heights) <= 660, [...heights].join());
  }
});

test("at 1280×720 the plane has 45% of the window", async () => {
  const page = await open("?paused", [1280, 720]);
  for (const target of ["banana", "donut", "funnel", "squiggle", "mixture", "mean-spread"]) {
    for (const [sampler, inspect] of [["metropolis", false], ["nuts", true]]) {
      await show(page, { target, sampler, inspect, at: 50 });
      const { width, height } = await page.locator("[data-panel=plane] canvas").boundingBox();
      assert.ok(width * height >= 0.45 * 1280 * 720, `${sampler} on ${target}: ${width} × ${height}`);
    }
  }
});

for (const size of [...PHONES, [390, 844], [375, 553], [667, 375]]) {
  test(`at ${size.join("×")} each slider is in view with its plot and the verdict, and holds still`, async () => {
    for (const query of ["at=4000", "at=4000&target=donut&sampler=hmc", "at=4000&lesson=mode-collapse"]) {
      const page = await open(`?paused&${query}`, size);
      for (const slider of await page.locator("[type=range]:visible").all()) {
        await show(page, { separation: 4, step: 0.2 });
        await slider.evaluate((slider) => slider.scrollIntoView({ block: "end" }));
        await page.locator(".stage").evaluate((stage) => stage.scrollBy(0, stage.querySelector(".lesson").offsetHeight));
        const before = await slider.boundingBox();
        await show(page, { separation: 9, step: 1.5 });
        assert.deepEqual(await slider.boundingBox(), before, query);
        for (const part of [slider, page.locator("figure canvas").first(), page.locator(".judgement.warning strong")]) {
          const isSeen = await part.evaluate((element) => {
            const { left, top, width, height } = element.getClientRects()[0];
            return [0.1, 0.9].every((share) => element.contains(element.getRootNode().elementFromPoint(left + width / 2, top + share * height)));
          });
          assert.ok(isSeen, `${query}: ${part} is not in view with ${await slider.getAttribute("name")}`);
        }
      }
      await page.getByRole("button", { name: "Why?" }).click();
      assert.ok((await page.locator("[data-warning]").first().evaluate((words) => words.closest(".why").getBoundingClientRect().width)) > 100);
    }
  });
}
