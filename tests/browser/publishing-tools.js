// Runs the recipes in the real tools, which CI does not install. It needs quarto, mdbook, jupyter,
// Rscript with posterior, and python3 with ArviZ on PATH:  node --test tests/browser/publishing-tools.js
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { ROOT, assertMoves, startForTests, stats } from "./support/harness.js";

const site = await startForTests();

function copyOf(example, context) {
  const folder = mkdtempSync(join(tmpdir(), "mcmc-lab-"));
  context.after(() => rmSync(folder, { recursive: true }));
  cpSync(`${ROOT}examples/${example}`, folder, { recursive: true });
  cpSync(`${ROOT}dist/mcmc-lab.js`, join(folder, "mcmc-lab.js"));
  return { folder, run: (program, ...options) => execFileSync(program, options, { cwd: folder, encoding: "utf8", stdio: "pipe" }) };
}

for (const embedded of [false, true]) {
  test(`Quarto, with embed-resources: ${embedded}`, async (context) => {
    const { folder, run } = copyOf("quarto", context);
    run("quarto", "render", "notes.qmd", "-M", `embed-resources:${embedded}`);
    if (embedded) rmSync(join(folder, "mcmc-lab.js"));
    const page = await site.open(pathToFileURL(join(folder, "notes.html")).href);
    await assertMoves(page);
    // Quarto's own modules cannot load from a file.
    page.faults = page.faults.filter((fault) => !/quarto-html|ERR_FAILED/.test(fault));
  });
}

test("mdBook", async (context) => {
  const { folder, run } = copyOf("mdbook", context);
  run("mdbook", "build");
  await assertMoves(await site.open(pathToFileURL(join(folder, "book/metropolis.html")).href));
});

test("Jupyter", async (context) => {
  const { folder } = copyOf("jupyter", context);
  const options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--IdentityProvider.token=test"];
  const server = spawn("jupyter", ["notebook", ...options], { cwd: folder });
  context.after(() => server.kill());
  const origin = await new Promise((resolve) => server.stderr.on("data", (log) => String(log).match(/http:\/\/127\.0\.0\.1:\d+/)?.forEach(resolve)));
  const page = await site.browser.newPage();
  await page.goto(`${origin}/notebooks/notes.ipynb?token=test`);
  await page.getByText("Python 3").first().waitFor();
  await page.locator(".jp-Notebook-ExecutionIndicator[data-status=idle]").waitFor();
  await page.locator(".jp-Cell .cm-content").first().click();
  await page.keyboard.press("Shift+Enter");
  await assertMoves(page);
});

test("R's posterior and Python's ArviZ find the page's ESS in the export", async (context) => {
  const { folder, run } = copyOf("quarto", context);
  for (const query of ["at=5000", "at=3001&chains=4&burn-in=200", "at=2500&target=banana&sampler=nuts&chains=2"]) {
    const page = await site.open(`?paused&${query}`);
    writeFileSync(join(folder, "draws.csv"), await page.evaluate(() => lab.csv()));
    const [own] = (await stats(page)).ess;
    for (const printed of [run("Rscript", `${ROOT}www/load-draws.R`), run("python3", `${ROOT}www/load-draws.py`)]) {
      const found = Number(printed.trim().split(/\s/).at(-1));
      context.diagnostic(`${query}: ${found} against ${own}`);
      assert.ok(Math.abs(found / own - 1) < 1e-6);
    }
  }
});
