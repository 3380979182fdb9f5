// Runs the HTML and JavaScript of the docs and of examples/. share.test.js runs lms.html, and tests/integration the real tools.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { ROOT, SCRIPT, assertMoves, notes, startForTests } from "./support/harness.js";

const site = await startForTests();
const read = (path) => readFileSync(ROOT + path, "utf8");
const blocks = (text, language) => [...text.matchAll(/^```(\S+)\n(.*?)^```/gms)].filter((block) => block[1] === language).map((block) => block[2]);
const docs = read("README.md") + read("docs/embedding.md") + read("docs/checking.md") + read("docs/models.md");

const notebook = JSON.parse(read("examples/jupyter/notes.ipynb")).cells[0].source.join("");
const snippets = [
  ...blocks(docs, "html"),
  ...blocks(read("examples/quarto/notes.qmd"), "{=html}"),
  read("examples/plain.html"),
  read("examples/mdbook/src/metropolis.md"),
  notebook.match(/HTML\(f'(.*)'\)/)[1].replace("{script}", () => read("dist/mcmc-lab.js")),
];

snippets.forEach((snippet, index) => {
  test(`HTML example ${index + 1} shows a running figure`, async () => {
    const page = await site.visit(site.host.add(notes(snippet + (/<script|<iframe/.test(snippet) ? "" : SCRIPT))));
    await assertMoves(snippet.includes("<iframe src") && snippet.length < 1000 ? page.frameLocator("iframe") : page);
    assert.equal(await page.getByRole("alert").count(), 0);
  });
});

blocks(docs, "js").forEach((example, index) => {
  test(`JavaScript example ${index + 1} prints what it says`, async () => {
    const page = await site.embed("<mcmc-lab></mcmc-lab>");
    const printed = await page.evaluate(`(async () => { const lines = [], console = { log: (line) => lines.push(line) }; ${example}; return lines; })()`);
    assert.deepEqual(printed.map((line) => JSON.stringify(line)), [...example.matchAll(/console\.log.*\/\/ (.*)/g)].map((comment) => comment[1]));
  });
});

test("the workflows use no action older than version 5, the first of each to run on Node 24", () => {
  const versions = [...(read(".github/workflows/ci.yml") + read(".github/workflows/pages.yml")).matchAll(/uses: \S+@v(\d+)/g)];
  assert.ok(versions.length > 0 && versions.every((version) => version[1] >= 5));
});
