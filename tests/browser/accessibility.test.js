/* global axe */
import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, PROJECTOR, ROOT, frames, setting, settled, startForTests, stats, type } from "./support/harness.js";

const site = await startForTests();

async function audit(page, what) {
  await frames(page);
  await page.addScriptTag({ path: `${ROOT}node_modules/axe-core/axe.min.js` });
  const { violations } = await page.evaluate(() => axe.run({ rules: { "target-size": { enabled: true } } }));
  assert.deepEqual(violations.map(({ id, nodes }) => `${what}: ${id} at ${nodes[0].html.slice(0, 120)}`), []);
}

for (const [screen, options] of Object.entries({ projector: PROJECTOR, phone: PHONE })) {
  for (const colorScheme of ["light", "dark"]) {
    test(`axe reports nothing on a ${screen} in the ${colorScheme} theme`, async () => {
      const open = (query) => site.open(`?paused&at=2000&${query}`, { ...options, colorScheme });
      for (const query of ["lesson=one-step", "example=eight-schools&estimate=tau", "example=bioassay&predict=posterior", "lesson=mode-collapse&at=1&ask", "lesson=hamiltonian&stage=3", "all-figures&step=0.1", "lesson=detailed-balance", "mistake=drop-rejections&panels=histogram,code", "truth=hidden&candidate=normal(x,step)",  "separation=8&chains=4&compare=step:1,2&panels=trace,rank,summary,stats", "target=formula&log-density=-a*x^2-y^2", "target=formula&log-density=a*x^2,0<x<1"]) {
        await audit(await open(query), query);
      }
      const editor = await open("target=formula");
      await editor.getByText("Examples and functions").click();
      await type(editor, "density", "exp(-x/2s)");
      await audit(editor, "the formula's guide, and its readings");
      const page = await open("");
      for (const key of ["target", "lesson"]) {
        await page.click(`[name=${key}]`);
        await audit(page, `the cards of ${key}`);
        await page.keyboard.press("Escape");
      }
      await page.click("summary");
      await type(page, "step", "wide");
      await audit(page, "all the controls, and an error");
            for (const actions of [["add-stage"], ["record", "record", "book"]]) {
        for (const action of actions) await page.click(`.keeping [data-do=${action}]`);
        await audit(page, `the dialog of ${actions.at(-1)}`);
        await page.keyboard.press("Escape");
      }
      for (const key of ["s", "?"]) {
        await page.keyboard.press(key);
        await audit(page, `the dialog of ${key}`);
        await page.keyboard.press("Escape");
      }
      await page.getByRole("button", { name: "Check your draws" }).click();
      await audit(page, "the dialog that takes draws");
      await page.setInputFiles("[type=file]", [1, 2].map((chain) => `${ROOT}tests/reference/draws/cmdstan-${chain}.csv`));
      await page.locator(".conclusion.bad").waitFor();
      await page.click(".parameters tbody button >> nth=0");
      await audit(page, "loaded draws");
      await page.getByRole("button", { name: "How it was read" }).click();
      await audit(page, "the corrections");
      await audit(await site.embed('<mcmc-lab></mcmc-lab><mcmc-lab panels="trace" controls="step"></mcmc-lab>', { ...options, colorScheme }), "embedded");
    });
  }
}

test("touch targets are 44 px", async () => {
  const page = await site.open("?paused&lesson=one-step", PHONE);
  await page.tap("summary");
  const targets = page.locator(":is(button, select, summary, input:not([type=checkbox]), label:has([type=checkbox])):visible");
  const small = await targets.evaluateAll((all) => all.filter((one) => Math.min(one.offsetWidth, one.offsetHeight) < 44).map((one) => one.outerHTML));
  assert.deepEqual(small, []);
});

test("Tab reaches every control, and Space pauses", async () => {
  const page = await site.open();
  await page.keyboard.press("Space");
  assert.equal(await setting(page, "paused"), true);
  const controls = await page.locator(":is(button, select, summary, input:not([type=radio]), [type=radio]:checked):visible").count();
  const reached = new Set();
  for (let press = 0; press < controls; press++) {
    await page.keyboard.press("Tab");
    reached.add(await page.evaluate(() => lab.shadowRoot.activeElement?.outerHTML));
  }
  assert.equal(reached.size, controls);
});

test("under reduced motion it starts paused", async () => {
  const page = await site.open("", { reducedMotion: "reduce" });
  await frames(page, 10);
  assert.equal((await stats(page)).draws, 1);
});

test("plots describe themselves, and a warning is announced once", async () => {
  const page = await site.open("?paused&separation=8&at=1000");
  await page.locator(".announcer", { hasText: "missed a mode" }).waitFor({ state: "attached" });
  const announced = await page.textContent(".announcer");
  await page.evaluate(() => lab.advance(4000));
  await settled(page);
  assert.match(await page.getAttribute("canvas >> nth=0", "aria-label"), /5,000 draws/);
  assert.equal(await page.textContent(".announcer"), announced);
});

test("at 200% and 400% zoom nothing scrolls sideways", async () => {
  for (const zoom of [2, 4]) {
    const page = await site.open("", { viewport: { width: 1280 / zoom, height: 720 / zoom }, deviceScaleFactor: zoom });
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 1280 / zoom);
  }
});
