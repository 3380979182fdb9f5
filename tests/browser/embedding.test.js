import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { BROWSER, ROOT, SCRIPT, assertMoves, drag, frames, notes, picture, setting, settled, startForTests, stats } from "./support/harness.js";

const site = await startForTests();
const script = readFileSync(`${ROOT}dist/mcmc-lab.js`, "utf8");
const FIGURE = "<mcmc-lab></mcmc-lab>";
const pause = (page, milliseconds) => page.evaluate((milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds)), milliseconds);

for (const file of ["index.html", "mcmc-lab.html"]) {
  test(`${file} runs from a file`, async () => {
    const page = await site.open(`${pathToFileURL(`${ROOT}dist/${file}`)}?step=2`);
    await assertMoves(page);
    assert.equal(await setting(page, "step"), 2);
  });
}

test("the one-file page asks for nothing else", async () => {
  const page = await site.open("mcmc-lab.html");
  assert.deepEqual(await page.evaluate(() => performance.getEntriesByType("resource")), []);
});

const inline = readFileSync(`${ROOT}dist/mcmc-lab.html`, "utf8").replaceAll("&", "&amp;").replaceAll('"', "&quot;");
for (const [context, attributes] of Object.entries({ "a sandbox": 'sandbox="allow-scripts" src="index.html?step=2"', srcdoc: `srcdoc="${inline}"` })) {
  test(`the page runs and takes changes in ${context}`, async () => {
    const page = await site.visit(site.host.add(notes(`<iframe width="1100" height="620" ${attributes}></iframe>`)));
    const frame = page.frameLocator("iframe");
    await assertMoves(frame);
    await drag(page, frame.locator("[type=range][name=beta]"), 0.5, 0.9);
    await pause(page, 300);
    assert.ok(Number(await frame.locator("[type=text][name=beta]").inputValue()) > 3);
  });
}

test("a policy that forbids wasm gets a clear message, and the least one that allows it will do", async () => {
  const under = (sources) => site.visit(site.host.add(notes(SCRIPT + FIGURE), { "content-security-policy": `default-src 'none'; script-src ${sources}` }));
  assert.match(await (await under("'self'")).getByRole("alert").innerText(), /Content Security Policy.*wasm-unsafe-eval/);
  await assertMoves(await under("'self' 'wasm-unsafe-eval'"));
});

test("a host that serves the script as octet-stream, in a page of another encoding, will do", async () => {
  site.host.add(script, { "content-type": "application/octet-stream" }, "bytes.js");
  const page = await site.open(site.host.add(notes(`<script src="bytes.js"></script>${FIGURE}`), { "content-type": "text/html; charset=windows-1252" }));
  await page.getByText("Step size σ").waitFor();
});

test("elements are independent, even with the script loaded twice and hostile styles", async () => {
  const page = await site.embed(`${SCRIPT}<style>body { color: red; font-size: 40px; text-transform: uppercase } canvas, button { display: none }</style>
    <mcmc-lab paused at="100" class="a" id="b" data-c="d"></mcmc-lab><mcmc-lab paused target="donut"></mcmc-lab>`);
  const found = await page.evaluate(() => {
    const [first, second] = document.querySelectorAll("mcmc-lab");
    first.set({ step: 3 });
    second.advance(9);
    return [first.link(), second.link(), first.shadowRoot.querySelector(".notice").textContent];
  });
  assert.deepEqual(found, ["?step=3&at=100&paused", "?target=donut&step=0.75&at=10&paused", ""]);
  assert.equal(await page.locator("[data-do=reset]").first().innerText(), "Reset");
});

test("attributes are live, and each change is told once", async () => {
  const page = await site.embed('<mcmc-lab paused at="200" STEP=" 1/2 " seperation="3"></mcmc-lab>');
  assert.match(await page.innerText(".notice"), /Did you mean separation/);
  const found = await page.evaluate(async () => {
    const steps = [];
    lab.addEventListener("change", () => steps.push(lab.settings.step));
    lab.setAttribute("step", "3");
    const atOnce = lab.settings.step;
    lab.removeAttribute("step");
    await null;
    lab.setAttribute("step", "-1");
    lab.className = "wide";
    await null;
    return [atOnce, steps, lab.stats().draws];
  });
  assert.deepEqual(found, [3, [3, 0.75], 200]);
  assert.match(await page.getByRole("alert").innerText(), /step/);
});

test("an element sleeps off screen", async () => {
  const page = await site.embed(`<p style="height: 3000px"></p>${FIGURE}`);
  await pause(page, 300);
  assert.equal((await stats(page)).draws, 1);
  assert.equal(await page.locator("canvas[width]").count(), 3, "it has its picture, for printing");
  await assertMoves(page);
});

test("moving, removing and putting back lose nothing, and removal frees the memory", async () => {
  const page = await site.embed('<mcmc-lab paused at="700"></mcmc-lab><div></div>');
  const [before, moved, restored, sizes] = await page.evaluate(async () => {
    const tick = () => new Promise((resolve) => setTimeout(resolve, 2));
    const element = lab;
    element.set({ beta: 2 });
    const found = [element.stats()];
    document.querySelector("div").append(element);
    await tick();
    found.push(element.stats());
    element.remove();
    await tick();
    document.body.append(element);
    const sizes = [];
    for (let count = 0; count < 60; count++) {
      const other = document.body.appendChild(document.createElement("mcmc-lab"));
      await other.ready;
      other.advance(100000);
      other.remove();
      await tick();
      sizes.push(element.constructor.memoryBytes);
    }
    return [...found, element.stats(), sizes];
  });
  assert.deepEqual([moved, restored], [before, before]);
  assert.equal(sizes[59], sizes[9]);
});

test("a cut-down figure is one plot and one slider, at 300 px", async () => {
  const page = await site.embed('<div style="width: 300px"><mcmc-lab panels="histogram" controls="step"></mcmc-lab></div>');
  const counts = await Promise.all(["canvas", "[type=range]", "button", "select"].map((part) => page.locator(`${part}:visible`).count()));
  assert.deepEqual(counts, [1, 1, 0, 0]);
  assert.equal(await page.locator(".lab").evaluate((box) => box.scrollWidth), 300);
});

test("an element leaves the host's keys, scrolling and address alone", async () => {
  const page = await site.embed(`${FIGURE}<p style="height: 3000px"></p>`);
  const address = page.url();
  await page.keyboard.press("n");
  assert.equal(await setting(page, "seed"), 1);
  await page.focus(".lab");
  await page.keyboard.press("n");
  assert.notEqual(await setting(page, "seed"), 1);
  await page.locator("canvas").first().hover();
  await page.mouse.wheel(0, 200);
  await page.waitForFunction(() => scrollY >= 200);
  await pause(page, 300);
  assert.equal(page.url(), address);
});

test("CSS properties and the system's theme recolour a paused picture", async () => {
  const page = await site.embed('<mcmc-lab paused at="500"></mcmc-lab>');
  const seen = new Set();
  for (const change of [() => {}, () => page.evaluate(() => lab.style.setProperty("--mcmc-draws", "oklch(60% 0.2 20)")), () => page.emulateMedia({ colorScheme: "dark" })]) {
    await change();
    await pause(page, 100);
    await settled(page);
    seen.add(await picture(page, "histogram"));
  }
  assert.equal(seen.size, 3);
});

test("printed without notice, it is its picture", { skip: BROWSER === "firefox" && "this browser's driver cannot ask for print media" }, async () => {
  const page = await site.embed('<mcmc-lab paused at="500"></mcmc-lab>');
  await page.emulateMedia({ media: "print" });
  await frames(page);
  assert.deepEqual([await page.locator("canvas:visible").count(), await page.locator(".bar:visible").count()], [3, 0]);
});

test("the packed tarball, installed in an empty folder, runs and has types", async (context) => {
  const folder = mkdtempSync(join(tmpdir(), "mcmc-lab-"));
  context.after(() => rmSync(folder, { recursive: true }));
  const run = (program, ...options) => execFileSync(program, options, { cwd: folder, encoding: "utf8" });
  const tarball = run("npm", "pack", ROOT, "--ignore-scripts", "--silent").trim().split("\n").at(-1);
  writeFileSync(join(folder, "package.json"), "{}");
  run("npm", "install", "--offline", "--no-audit", `./${tarball}`);
  writeFileSync(join(folder, "notes.html"), notes(`<script src="node_modules/mcmc-lab/dist/mcmc-lab.js"></script>${FIGURE}`));
  await assertMoves(await site.open(pathToFileURL(join(folder, "notes.html")).href));
  writeFileSync(join(folder, "use.ts"), 'import "mcmc-lab";\nconst draws: number = document.createElement("mcmc-lab").stats().draws;\n');
  run("node", `${ROOT}node_modules/typescript/bin/tsc`, "--noEmit", "--strict", "--module", "preserve", "--target", "es2022", "use.ts");
});
