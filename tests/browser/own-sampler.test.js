import assert from "node:assert/strict";
import { test } from "node:test";
import { frames, picture, save, setting, settled, startForTests, stats } from "./support/harness.js";

const site = await startForTests();

/** All that can be seen or heard. */
const told = async (page) => `${await page.locator(".lab").ariaSnapshot()} ${await page.innerText(".lab")}`;

test("a proposal is typed key by key, and its Hastings factor shows in the step", async () => {
  const page = await site.open("?paused&target=formula&density=x*exp(-x),x>0&start=1");
  await page.click("summary");
  await page.locator("label:has([name=proposal][value=custom])").click();
  await page.locator("[name=candidate]").selectText();
  await page.keyboard.type("lognormal(log(x), step)\n");
  assert.equal(await setting(page, "candidate"), "lognormal(log(x), step)");
  await page.evaluate(() => lab.set({ at: 40000 }));
  const { mean, mcse } = await stats(page);
  assert.ok(Math.abs(mean - 2) < 4 * mcse, `${mean} ± ${mcse}`);
  await page.getByRole("button", { name: "Step", exact: true }).click();
  await page.locator(".lab").getByText(/Hastings/).and(page.locator(":visible")).first().waitFor();
});

test("a mistake is labelled, on the page and in an exported picture", async () => {
  const page = await site.open("?paused&at=3000&mistake=drop-rejections&controls=none&panels=histogram");
  assert.match(await page.innerText(".lab"), /on purpose/i);
  const full = await site.open("?paused&at=3000&mistake=drop-rejections");
  await full.getByRole("button", { name: "Share" }).click();
  assert.match(String((await save(full, full.locator("[data-do=svg]").first())).contents), /mistake/i);
});

test("the program's lines light up in turn as a step is acted out", async () => {
  const page = await site.open("?paused&at=5&panels=histogram,code");
  await page.getByRole("button", { name: "Step", exact: true }).click();
  const lit = new Set();
  for (let frame = 0; frame < 600 && lit.size < 3; frame++) {
    await frames(page, 1);
    const line = (await page.locator("[data-panel=code] .lit").allInnerTexts()).join();
    if (line) lit.add(line);
  }
  assert.equal(lit.size, 3);
  assert.match([...lit][0], /rnorm|runif/);
});

test("with the truth hidden, two targets that give the same draws cannot be told apart", async () => {
  // The second has another peak, which the chain never finds.
  const densities = ["exp(-x^2/2)", "exp(-x^2/2)%2Bexp(-(x-60)^2/2)"];
  const pages = await Promise.all(densities.map((density) => site.open(`?paused&at=4000&start=0&target=formula&density=${density}&truth=hidden`)));
  const seen = [];
  for (const page of pages) {
    await page.click("summary");
    await settled(page);
    const shown = [await told(page), await picture(page, "histogram"), await picture(page, "trace")];
    await page.getByRole("button", { name: "Share" }).click();
    for (const button of await page.locator("[data-do=svg]").all()) shown.push(String((await save(page, button)).contents));
    await page.keyboard.press("Escape");
    seen.push(shown);
  }
  assert.deepEqual(seen[0], seen[1]);

  const before = (await stats(pages[1])).mean;
  await pages[1].getByRole("radio", { name: "Reveal" }).click();
  await settled(pages[1]);
  assert.deepEqual((await stats(pages[1])).mean, before);
  assert.match(await told(pages[1]), /miss/i);
});
