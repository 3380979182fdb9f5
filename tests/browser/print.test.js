import assert from "node:assert/strict";
import { test } from "node:test";
import { fiveFigures } from "./support/five-figures.js";
import { assertMoves, startForTests, stats } from "./support/harness.js";

const site = await startForTests();
/** The printable part of an A4 page, in pixels. */
const A4 = { width: 680, height: 1010 };

/** Does what a browser does before it prints, and stays there. */
async function preview(page) {
  for (const frame of page.frames()) {
    await frame.evaluate(() => document.querySelector("mcmc-lab").ready.then(() => dispatchEvent(new Event("beforeprint"))));
  }
  await page.emulateMedia({ media: "print" });
  await page.setViewportSize(A4);
}

function inspect(sheet) {
  const box = sheet.getBoundingClientRect();
  const parts = [...sheet.querySelectorAll("svg, td, dd, p")].map((part) => part.getBoundingClientRect());
  const ticks = [...sheet.querySelectorAll("svg text")];
  return {
    isWhole: box.height <= innerHeight && box.width <= sheet.parentNode.clientWidth + 1 && parts.every((part) => part.right <= box.right + 1),
    leastPoints: 0.75 * Math.min(...ticks.map((tick) => tick.getAttribute("font-size") * tick.ownerSVGElement.getScreenCTM().a)),
    paper: getComputedStyle(sheet.parentNode).backgroundColor,
    hasDarkInk: sheet.querySelector('svg [stroke="#14181D"]') !== null,
    isFinished: !sheet.textContent.includes("…"),
  };
}

for (const colorScheme of ["light", "dark"]) {
  for (const [column, width] of [["none", 1920], ["30em", 1280], ["20em", 390]]) {
    test(`five figures print whole, light, legible and finished: ${colorScheme}, column ${column}`, async () => {
      const page = await site.open(site.host.add(fiveFigures(column)), { colorScheme, viewport: { width, height: 720 } });
      await preview(page);
      const sheets = [];
      for (const frame of page.frames()) {
        assert.equal(await frame.locator(".frame:visible").count(), 0);
        for (const sheet of await frame.locator(".sheet:visible").all()) sheets.push(await sheet.evaluate(inspect));
      }
      assert.equal(sheets.length, 5);
      for (const { leastPoints, ...sheet } of sheets) {
        assert.deepEqual(sheet, { isWhole: true, paper: "rgb(255, 255, 255)", hasDarkInk: true, isFinished: true });
        assert.ok(leastPoints > 6.5 && leastPoints < 10, `ticks of ${leastPoints} pt`);
      }
    });
  }
}

test("a figure that was never seen prints ten seconds of its run, and still starts from the first draw", async () => {
  const page = await site.embed('<p style="height: 3000px"></p><mcmc-lab theme="dark" separation="5"></mcmc-lab>');
  await page.evaluate(() => addEventListener("beforeprint", () => (window.printed = lab.shadowRoot.querySelector(".sheet").textContent)));
  const pdf = (await page.pdf()).toString("latin1");
  assert.match(await page.evaluate(() => window.printed), /Peak separation: 5.*Draws: 5,000/);
  assert.doesNotMatch(pdf, /\/Subtype \/Image/);
  assert.deepEqual([(await stats(page)).draws, await page.locator(".paper").count()], [1, 0]);
  await assertMoves(page);
});

test("the paper has the plane's picture, the formula and the warning, under a strict policy too", async () => {
  const html = `<script src="mcmc-lab.js"></script><mcmc-lab paused at="3000" target="formula" log-density="-x^2-y^2" step="0.001"></mcmc-lab>`;
  const page = await site.open(site.host.add(`<!doctype html>${html}`, { "content-security-policy": "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'" }));
  await preview(page);
  const sheet = page.locator(".sheet:visible");
  const [raster, plane] = [await sheet.locator("canvas").boundingBox(), await sheet.locator("svg").first().boundingBox()];
  assert.ok(raster.x > plane.x && raster.width > 0.5 * plane.width && raster.x + raster.width < plane.x + plane.width);
  assert.ok(await sheet.locator("footer math").first().isVisible());
  assert.equal(await sheet.locator(".caution").innerText(), (await page.evaluate(() => lab.verdict())).warnings.map(({ text }) => text).join(" "));
});
