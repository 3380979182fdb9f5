import assert from "node:assert/strict";
import { test } from "node:test";
import { frames, save, startForTests, stats, type } from "./support/harness.js";

const site = await startForTests();
const NOTE = '=1+1, "so" </script><img src=x onerror="window.broken=1">';

test("recorded runs are kept, plotted and saved, and each link replays its run", async () => {
  const page = await site.open("?target=normal&seed=8");
  await page.click("summary");
  const runs = [];
  for (const step of ["0.2", "2.4", "20"]) {
    await type(page, "step", step);
    await page.evaluate(() => lab.set({ paused: true, at: 3000 }));
    await page.getByRole("button", { name: "Record this run" }).click();
    runs.push(await stats(page));
  }
  await page.getByRole("button", { name: "Add a note" }).click();
  await page.fill("[aria-label='Note on run 2']", NOTE);
  await page.reload();
  await page.getByRole("button", { name: "Lab book (3)" }).click();
  assert.equal(await page.inputValue("[aria-label='Note on run 2']"), NOTE);
  assert.equal(await page.locator(".runs img").count(), 3);
  await page.selectOption("#book-figure", "acceptance");
  assert.match(await page.locator(".chart svg").textContent(), /Accepted against Step size, for 3 runs/);

  const csv = String((await save(page, page.locator("[data-do=book-csv]"))).contents);
  assert.ok(csv.includes(`"'${NOTE.replaceAll('"', '""')}"`), csv);
  const book = await site.visit((await save(page, page.locator("[data-do=book-page]"))).address);
  assert.ok((await book.innerText("table")).includes(NOTE));
  assert.equal(await book.evaluate(() => window.broken), undefined);
  const offline = await book.getByRole("link", { name: "Replay" }).evaluateAll((links) => links.map((link) => link.href));
  for (const links of [offline, csv.match(/http:[^,"\s]+/g)]) {
    assert.deepEqual(await Promise.all(links.map((link) => site.open(link).then(stats))), runs);
  }
  await page.getByRole("button", { name: "Replay" }).first().click();
  await frames(page);
  assert.deepEqual(await stats(page), runs[0]);
});

test("an exported picture carries its settings and seed", async () => {
  const page = await site.open("?paused&at=500&target=normal&step=0.37&seed=4711");
  await page.getByRole("button", { name: "Share" }).click();
  const svg = String((await save(page, page.locator("[data-do=svg]").first())).contents);
  const shown = [...svg.matchAll(/<text[^>]*>([^<]*)/g)].map((found) => found[1]).join(" ");
  for (const part of [/normal/i, /0\.37/, /Seed: 4711/]) assert.match(shown, part);
});

test("a rehearsal's runs do not give a hidden truth away", async () => {
  const page = await site.open("?paused&at=3000&separation=8");
  await page.click("summary");
  await page.getByRole("button", { name: "Record this run" }).click();
  for (const isTold of [true, false, true]) {
    await page.getByRole("button", { name: "Lab book (1)" }).click();
    assert.equal(/Two peaks|Separation|Trapped|<img/.test(await page.innerHTML(".book")), isTold);
    await page.keyboard.press("Escape");
    await page.keyboard.press("h");
  }
});
