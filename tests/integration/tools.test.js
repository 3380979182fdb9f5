// The recipes of examples/ in the real tools. `cargo xtask integration` installs them.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { appendFileSync, cpSync, mkdtempSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { launchFirefox, printInFirefox } from "../browser/support/firefox.js";
import { fiveFigures } from "../browser/support/five-figures.js";
import { ROOT, assertMoves, startForTests, stats } from "../browser/support/harness.js";

const site = await startForTests();
const RECIPE = 'panels="histogram,trace" controls="separation"';
const EDITABLE = 'panels="histogram" target="formula" log-density="-x^2"';
const FORMULA = "-0.5*x^2 + cos(x)/2";
const TYPES = { ".css": "text/css", ".svg": "image/svg+xml" };

/** A copy of an example with the built files in it, at the paths given. */
function copyOf(example, context, ...built) {
  const folder = mkdtempSync(join(tmpdir(), "mcmc-lab-"));
  context.after(() => rmSync(folder, { recursive: true }));
  cpSync(`${ROOT}examples/${example}`, folder, { recursive: true });
  for (const path of built) cpSync(`${ROOT}dist/${path.split("/").at(-1)}`, join(folder, path));
  return {
    folder,
    run: (program, ...options) => execFileSync(program, options, { cwd: folder, encoding: "utf8", stdio: "pipe" }),
    /** Gives the example's figure a formula and all the controls. */
    makeEditable(file, quoted = (text) => text) {
      const source = readFileSync(join(folder, file), "utf8");
      assert.ok(source.includes(quoted(RECIPE)));
      writeFileSync(join(folder, file), source.replace(quoted(RECIPE), quoted(EDITABLE)));
    },
  };
}

let sites = 0;

/** Serves a folder that a tool has written, and returns its address. */
function publish(folder) {
  const name = `site-${sites++}/`;
  for (const file of readdirSync(folder, { recursive: true }).filter((file) => statSync(join(folder, file)).isFile())) {
    const type = TYPES[extname(file)];
    site.host.add(readFileSync(join(folder, file)), type && { "content-type": type }, name + file);
  }
  return site.host.base + name;
}

const state = (page) => page.locator("mcmc-lab").first().evaluate((lab) => lab.ready.then(() => [lab.link(), lab.stats().mean]));

/** From outside, since Jupyter mutes its shortcuts for as long as the focus stays in a figure that was entered by a text box. */
async function enter(page, control) {
  await page.evaluate(() => document.activeElement.blur());
  await page.waitForTimeout(300);
  await page.locator(control).first().focus();
}

/** Uses the figure by keyboard alone. `hostState` is whatever the host would change if it heard a key. */
async function useByKeyboard(page, hostState) {
  const figure = page.locator("mcmc-lab").first();
  const read = (key) => figure.evaluate((lab, key) => lab.settings[key] ?? lab.stats()[key], key);
  await assertMoves(page);
  await figure.locator(".growing textarea").click();
  const before = await hostState();
  await page.keyboard.press("Control+a");
  await page.keyboard.type(FORMULA, { delay: 30 });
  for (const key of ["ArrowLeft", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  assert.equal(await read("log-density"), FORMULA);

  await enter(page, "[type=range][name=beta]");
  for (const key of ["ArrowLeft", "ArrowRight", "ArrowRight", "ArrowUp", "ArrowDown"]) await page.keyboard.press(key);
  assert.ok((await read("beta")) > 1);
  for (const key of ["Space", "r", ".", "."]) await page.keyboard.press(key);
  assert.equal(await figure.evaluate((lab) => lab.stats().draws), 3);
  await page.keyboard.press("s");
  await figure.locator("dialog[open]").waitFor();
  await page.waitForTimeout(500);
  assert.deepEqual(await hostState(), before);
}

async function assertLinkReopens(page) {
  assert.deepEqual(await state(await site.open(await page.inputValue("#link"))), await state(page));
}

/** Closes Share, and gives the figure a key that it has no use for. */
async function pressUnused(page, key) {
  await page.keyboard.press("Escape");
  await enter(page, ".lab");
  await page.keyboard.press(key);
}

test("a Quarto site", async (context) => {
  const { folder, run, makeEditable } = copyOf("quarto", context, "mcmc-lab.js", "mcmc-lab.html");
  makeEditable("notes.qmd");
  run("quarto", "render");
  const page = await site.open(`${publish(join(folder, "_site"))}notes.html`);
  const search = page.locator(".aa-DetachedContainer");
  await useByKeyboard(page, async () => [page.url(), await search.count()]);
  await assertLinkReopens(page);
  await pressUnused(page, "/");
  await search.waitFor();
});

test("Quarto slides", async (context) => {
  const { folder, run, makeEditable } = copyOf("quarto", context, "mcmc-lab.js", "mcmc-lab.html");
  makeEditable("slides.qmd");
  appendFileSync(join(folder, "slides.qmd"), "\n## The end\n");
  // Slides would fetch MathJax from the internet.
  run("quarto", "render", "-M", "html-math-method:plain");
  const page = await site.open(`${publish(join(folder, "_site"))}slides.html`);
  await page.locator(".reveal.ready").waitFor();
  const { draws } = await stats(page);
  await page.waitForTimeout(1000);
  assert.deepEqual([draws, (await stats(page)).draws], [1, 1], "the next slide's figure waits");
  await page.keyboard.press("ArrowRight");
  await useByKeyboard(page, () => Promise.all([page.evaluate("Reveal.getState()"), page.context().pages().length]));
  await assertLinkReopens(page);
  await pressUnused(page, "ArrowRight");
  assert.equal(await page.evaluate("Reveal.getState().indexh"), 2);
});

test("a Quarto document with embed-resources, from a file", async (context) => {
  const { folder, run } = copyOf("quarto", context, "mcmc-lab.js");
  rmSync(join(folder, "_quarto.yml"));
  run("quarto", "render", "notes.qmd", "-M", "embed-resources:true");
  rmSync(join(folder, "mcmc-lab.js"));
  await assertMoves(await site.open(pathToFileURL(join(folder, "notes.html")).href));
});

test("mdBook", async (context) => {
  const { folder, run, makeEditable } = copyOf("mdbook", context, "mcmc-lab.js", "src/mcmc-lab.html");
  makeEditable("src/metropolis.md");
  appendFileSync(join(folder, "src/SUMMARY.md"), "- [Next](next.md)\n");
  run("mdbook", "build");
  const page = await site.open(`${publish(join(folder, "book"))}metropolis.html`);
  await useByKeyboard(page, async () => [page.url(), await page.locator("[type=search]:visible").count()]);
  await assertLinkReopens(page);
  await pressUnused(page, "ArrowRight");
  await page.waitForURL(/next\.html/);
});

for (const [program, path] of [["notebook", "notebooks"], ["lab", "lab/tree"]]) {
  test(`Jupyter ${program}`, async (context) => {
    const { folder, makeEditable } = copyOf("jupyter", context, "mcmc-lab.js");
    makeEditable("notes.ipynb", (text) => text.replaceAll('"', '\\"'));
    const offline = ["--LabApp.news_url=None", "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate", "--LabApp.extension_manager=readonly"];
    const options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--IdentityProvider.token=test", ...offline];
    const server = spawn("jupyter", [program, ...options], { cwd: folder, env: { ...process.env, JUPYTER_CONFIG_DIR: join(folder, ".settings") } });
    context.after(() => server.kill());
    const origin = await new Promise((resolve) => server.stderr.on("data", (log) => String(log).match(/http:\/\/127\.0\.0\.1:\d+/)?.forEach(resolve)));
    const page = await site.browser.newPage();
    await page.goto(`${origin}/${path}/notes.ipynb?token=test`);
    await page.getByText("Python 3").first().waitFor();
    await page.locator(".jp-Notebook-ExecutionIndicator[data-status=idle]").waitFor();
    await page.locator(".jp-Cell .cm-content").first().click();
    await page.keyboard.press("Shift+Enter");
    const cells = () => page.locator(".jp-CodeCell").count();
    await useByKeyboard(page, async () => [await cells(), await page.locator(".jp-RawCell").count()]);

    // A notebook has no page to link to, so its state travels as a file.
    await page.locator(".no-link").waitFor();
    const [saved] = await Promise.all([page.waitForEvent("download"), page.locator("[data-do=offline]").click()]);
    await saved.saveAs(join(folder, "copy.html"));
    assert.deepEqual(await state(await site.open(pathToFileURL(join(folder, "copy.html")).href)), await state(page));

    const before = await cells();
    await pressUnused(page, "b");
    await page.locator(".jp-CodeCell").nth(before).waitFor();
  });
}

test("the loading scripts that Share offers find the page's figures in its file", async (context) => {
  const { folder, run } = copyOf("quarto", context);
  const cases = {
    "at=5000": (found) => found.ess[0],
    "at=3001&chains=4&burn-in=200": (found) => found.ess[0],
    "at=2500&target=banana&sampler=nuts&chains=2&coordinate=2": (found) => found.ess[1],
    "at=900&target=normal&dimension=3&coordinate=3&compare=step:1,2": (found) => found.ess[2],
    "at=20&walkers=500&start=1": (found) => found.mean[0],
  };
  for (const [query, figure] of Object.entries(cases)) {
    const page = await site.open(`?paused&${query}`);
    await page.getByRole("button", { name: "Share" }).click();
    const [saved] = await Promise.all([page.waitForEvent("download"), page.locator("[data-do=csv]").first().click()]);
    await saved.saveAs(join(folder, saved.suggestedFilename()));
    const own = figure(await stats(page));
    for (const [program, field] of [["Rscript", "#r"], ["python3", "#python"]]) {
      writeFileSync(join(folder, "script"), await page.inputValue(field));
      const found = Number(run(program, "script").trim().split(/\s/).at(-1));
      assert.ok(Math.abs(found / own - 1) < 1e-6, `${program} on ${query}: ${found} against ${own}`);
    }
  }
});

test("Chromium and Firefox put five finished figures in a PDF, each on one page", async (context) => {
  const address = site.host.add(fiveFigures("40em"));
  const firefox = await launchFirefox();
  context.after(() => firefox.close());
  const page = await firefox.newPage();
  await page.goto(address);
  for (const frame of page.frames()) await frame.evaluate(() => document.querySelector("mcmc-lab").ready);
  for (const input of [await (await site.open(address)).pdf(), await printInFirefox(page)]) {
    const sheets = execFileSync("pdftotext", ["-", "-"], { input, encoding: "utf8" }).split("\f");
    const count = (pattern) => sheets.map((text) => text.match(pattern)?.length ?? 0);
    // A figure opens with its histogram or diagram, and ends with its caption.
    assert.deepEqual(count(/Histogram(?! error)|States and transitions/g), count(/Seed: 1/g));
    assert.equal(sheets.join().match(/Seed: 1/g).length, 5);
    assert.ok(!sheets.join().includes("…"));
  }
});
