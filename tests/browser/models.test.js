// A model in the page, with real keys and a real pointer. tests/native/models judges its figures.
import assert from "node:assert/strict";
import { test } from "node:test";
import { findPoint } from "./support/models.js";
import { drag, frames,  notes, save,  printed, setting, settled, startForTests, stats } from "./support/harness.js";

const site = await startForTests();
const NORMAL = "y ~ normal(mu, 2)\nmu ~ normal(0, s)\ns = 1";
const query = (settings) => `?${new URLSearchParams({ paused: "", at: 1300, ...settings })}`;
const state = (frame) => frame.evaluate(() => lab.ready.then(() => [lab.stats(), lab.settings, window.broken]));

/** Of the first parameter, in Monte Carlo standard errors. */
async function assertMean(page, truth) {
  const { mean, mcse } = await stats(page);
  assert.ok(Math.abs(mean[0] - truth) < 4.5 * mcse[0], `${mean[0]} ± ${mcse[0]} is not ${truth}`);
}

async function typeModel(page, text) {
  await page.click("#model");
  await page.keyboard.press("Control+A");
  await page.keyboard.type(text);
  await frames(page);
}

const chooseFile = (page, text) => page.setInputFiles("#data-file", { name: "table.csv", mimeType: "text/csv", buffer: Buffer.from(text) });

const download = async (page, selector) => String((await save(page, page.locator(selector))).contents);

test("the tab opens a running model, and the first screen has none of its controls", async () => {
  const page = await site.open("?seed=2");
  assert.equal(await page.locator("#model:visible, [name=estimate]:visible, [name=metric]:visible").count(), 0);
  await page.getByRole("button", { name: "Fit a model" }).click();
  await page.getByText("The chains agree").waitFor();
  assert.deepEqual((await stats(page)).names, ["a", "b", "sigma"]);
  assert.deepEqual([await setting(page, "sampler"), await setting(page, "chains")], ["nuts", 4]);
  await page.getByRole("button", { name: "Explore" }).click();
  assert.deepEqual([await setting(page, "sampler"), await setting(page, "chains")], ["metropolis", 1]);
});

test("a model is fitted as it is typed, with its parameters marked", async () => {
  const page = await site.open(query({ example: "line" }));
  await typeModel(page, `y = [2, 4, 6, 8]\n${NORMAL}`);
  await settled(page);
  await assertMean(page, 2.5);
  assert.deepEqual(await page.locator("[data-control=model] .mirror span").allTextContents(), ["mu", "mu"]);
  assert.ok(Math.abs(printed(await page.textContent(".parameters td:nth-child(4) b")) - 2.5) < 0.1);
  await page.keyboard.press("Escape");
  assert.deepEqual((await stats(page)).names, ["a", "b", "sigma"]);
});

test("a mistake is marked and named, stays in the box, and leaves the run as it was", async () => {
  const page = await site.open(query({ example: "line" }));
  const [before, typed] = [await stats(page), "respons ~ normal(a + b*dos, 1)\na, b ~ normal(0, 1)"];
  await page.fill("#model", typed);
  await page.locator("#model").blur();
  assert.match(await page.getByRole("alert").textContent(), /Line 1 .*dos.*dose/);
  assert.deepEqual([await page.textContent(".mirror mark"), await page.inputValue("#model"), await stats(page)], ["dos", typed, before]);
});

test("a drag of a prior gives the posterior of where it ends, and is one change", async () => {
  const page = await site.open(query({ model: NORMAL, data: "y\n2\n4\n6\n8" }));
  await drag(page, page.locator(".letters [type=range]"), 0.4, 0.9);
  const s = Number((await page.inputValue("#model")).match(/s = (.*)/)[1]);
  assert.ok(s > 1.5);
  await assertMean(page, 5 / (1 + 1 / s ** 2));
  await page.keyboard.press("Control+Z");
  assert.equal(await page.inputValue("#model"), NORMAL);
});

test("a drag of a point changes its row alone, and the fit is that of the new table", async () => {
  const page = await site.open(query({ example: "line" }));
  await settled(page);
  const rows = async () => (await page.inputValue("#data")).trim().split("\n");
  const [before, [x, y]] = [await rows(), await findPoint(page)];
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x, y - 60, { steps: 12 });
  await page.mouse.up();
  await frames(page);
  const changed = (await rows()).flatMap((row, index) => (row === before[index] ? [] : [[before[index], row].map((line) => Number(line.split(",")[1]))]));
  assert.ok(changed.length === 1 && changed[0][1] > changed[0][0] + 1, changed.join());
  assert.deepEqual(await stats(page), await stats(await site.open(query({ example: "line", data: await page.inputValue("#data") }))));
});

test("a table that is chosen, dropped or typed gives the same fit, and its gaps are counted", async () => {
  const table = "\ufeffid;y\r\n1;2,0\r\n2;4,0\r\n3;NA\r\n4;6,0\r\n5;8,0\r\n";
  const ways = {
    chosen: (page) => chooseFile(page, table),
    dropped: (page) => page.evaluate((table) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([table], "table.csv"));
      lab.shadowRoot.querySelector(".stage").dispatchEvent(Object.assign(new Event("drop", { bubbles: true, composed: true, cancelable: true }), { dataTransfer }));
    }, table),
    async typed(page) {
      await page.click("[data-control=data] summary");
      await page.fill("#data", table);
      await page.locator("#data").blur();
    },
  };
  for (const give of Object.values(ways)) {
    const page = await site.open(query({ model: NORMAL, data: "y\n0" }));
    await give(page);
    await page.locator(".remark", { hasText: /1 row/ }).waitFor();
    await assertMean(page, 2.5);
  }
});

test("a new table gets a first model in place of an example, but waits for a model of one's own", async () => {
  const table = "height,weight\n150,48\n160,55\n170,66\n180,75\n190,88";
  const page = await site.open(query({ example: "line" }));
  await chooseFile(page, table);
  await page.getByText("here is a first model").waitFor();
  assert.match(await page.inputValue("#model"), /^weight ~ normal\(.*height/);

  const model = "y ~ normal(a*x, 1); a ~ flat()";
  const own = await site.open(query({ model, data: "x,y\n1,2" }));
  await chooseFile(own, table);
  await own.getByRole("alert").waitFor();
  assert.equal(await own.inputValue("#model"), model);
  // A draft that fits the table for a moment, and is then refused, does not lose it.
  await typeModel(own, "weight ~ normal(mu, 2); mu ~ flat(); oops");
  await own.locator("#model").blur();
  await own.fill("#model", "weight ~ normal(mu, 2); mu ~ flat()");
  await own.locator("#model").blur();
  await assertMean(own, 66.4);
});

test("the link, the element and the offline file reopen model and data, whose text stays text", async () => {
  const label = "</script><img src=x onerror=window.broken=1>&'";
  const model = `y ~ normal(a[g], 1) # ${label} +100%\na[g] ~ normal(0, 5)`;
  const page = await site.open(query({ model, data: `g\ty\n${label}\t1.5\nä ö\t2\nä ö\t3` }));
  await page.getByRole("button", { name: "Share" }).click();
  await page.getByText("hold your data").waitFor();
  const [expected, link] = [await state(page), await page.inputValue("#link")];
  assert.deepEqual([expected[0].names, expected[2]], [[`a[${label}]`, "a[ä ö]"], undefined]);
  assert.ok(!new URL(link).searchParams.has("data"), "the server must not be sent the data");
  const copies = [link, site.host.add(notes(await page.inputValue("#element"))), site.host.add(await download(page, "[data-do=offline]"))];
  for (const copy of copies) assert.deepEqual(await state(await site.visit(copy)), expected);
});

test("data that is too large for a link is said to be, and goes whole in the offline file", async () => {
  const page = await site.open(query({ model: NORMAL, data: "y\n0" }));
  await chooseFile(page, `y\n${Array.from({ length: 9000 }, (_, row) => (row % 97) / 8).join("\n")}`);
  await page.getByText("9,000 rows").waitFor();
  await page.getByRole("button", { name: "Share" }).click();
  await page.getByText("too large for a link").waitFor();
  assert.equal(await page.locator("#link").count(), 0);
  assert.deepEqual(await state(await site.visit(site.host.add(await download(page, "[data-do=offline]")))), await state(page));
});

test("Copy as Stan shows and saves the program and its data", async () => {
  const page = await site.open(query({ model: NORMAL, data: "y\n2\n4" }));
  await page.getByRole("button", { name: "Copy as Stan" }).click();
  const program = await download(page, "[data-do=stan-file][value='0']");
  assert.match(program, /parameters \{\s+real mu;/);
  assert.equal(await page.inputValue("#stan-program"), program.trimEnd());
  assert.deepEqual(JSON.parse(await download(page, "[data-do=stan-file][value='1']")).y, [2, 4]);
  await page.keyboard.press("Escape");
  await page.evaluate(() => lab.set({ model: null, data: null, example: "eight-schools" }));
  await page.getByRole("button", { name: "Copy as Stan" }).click();
  const { mu, tau, z, ...rest } = JSON.parse(await download(page, "[data-do=stan-file][value='2']"));
  assert.deepEqual([typeof mu, tau > 0, z.length, rest], ["number", true, 8, {}]);
});

test("a question to the draws is answered beside its exact value", async () => {
  for (const [address, question, truth] of [[query({ model: NORMAL, data: "y\n2\n4\n6\n8" }), "mu > 2.5", 0.5], [query({ target: "normal", step: 2, at: 20000, estimate: "x" }), "x^2", 1]]) {
    const page = await site.open(address);
    await page.fill("[name=estimate]", question);
    await page.keyboard.press("Enter");
    await settled(page);
    const { value, mcse } = (await stats(page)).estimate;
    assert.ok(Math.abs(value - truth) < 4.5 * mcse);
    assert.equal((await page.evaluate(() => lab.exact())).estimate, truth);
    const [shown, exact] = (await page.textContent("[data-panel=estimate]")).match(/(\d\.\d+) ±.*exact (\d\.\d{3})/s).slice(1).map(Number);
    assert.ok(Math.abs(shown - value) < mcse && exact === truth);
  }
});

test("a table that is pasted into its box, or dropped while the model is being typed, is used at once", async () => {
  const page = await site.open(query({ example: "line" }));
  const model = "kg ~ normal(mu, 2); mu ~ flat()";
  await typeModel(page, model);
  await chooseFile(page, "kg\n60\n70");
  await page.getByText("2 rows").waitFor();
  assert.equal(await setting(page, "model"), model);
  await page.click("[data-control=data] summary");
  await page.locator("#data").evaluate((box) => {
    box.focus();
    box.value = "kg\n1\n2\n6";
    box.dispatchEvent(new InputEvent("input", { inputType: "insertFromPaste", bubbles: true }));
  });
  assert.equal(await setting(page, "data"), "kg\n1\n2\n6");
});

test("a slip in a column of numbers is named, and a table of words can be turned from draws to data", async () => {
  const page = await site.open(query({ example: "line" }));
  await chooseFile(page, "x,y\n1,2\n2,7..9\n3,4");
  assert.match(await page.getByRole("alert").textContent(), /“y” has “7\.\.9” in row 2/);

  const bare = await site.open("?paused");
  await bare.getByRole("button", { name: "Check your draws" }).click();
  await bare.fill("#pasted", "kind,mass\na,1\na,2\nb,5\nb,7");
  await bare.click("[data-do=read-pasted]");
  await bare.getByRole("button", { name: "Fit a model to it" }).click();
  await bare.getByText("here is a first model").waitFor();
  assert.deepEqual((await stats(bare)).names, ["a[a]", "a[b]", "sigma"]);
});

test("unfinished work outlasts a slider, another tab, an example and a lesson", async () => {
  const page = await site.open(query({ model: NORMAL, data: "y\n2\n4" }));
  const typed = `${NORMAL}\nz ~ normol(0, 1)`;
  await page.fill("#model", typed);
  await page.locator("#model").blur();
  const pick = (key, value) => page.click(`[name=${key}]`).then(() => page.click(`[data-pick][value=${value}]`));
  const press = (name) => page.getByRole("button", { name }).click();
  for (const detour of [
    () => drag(page, page.locator(".letters [type=range]"), 0.4, 0.9),
    () => press("Explore").then(() => press("Fit a model")),
    () => pick("example", "bioassay").then(() => press("Bring it back")),
    () => pick("lesson", "one-step").then(() => press("Fit a model")),
  ]) {
    await detour();
    assert.deepEqual([await page.inputValue("#model"), await page.inputValue("#data")], [typed, "y\n2\n4"], String(detour));
    assert.match(await page.getByRole("alert").textContent(), /normol/);
  }
  await press("Copy as Stan");
  await page.getByText("the last model that worked").waitFor();
  await page.keyboard.press("Escape");
  await page.fill("#model", NORMAL);
  await page.locator("#model").blur();
  assert.deepEqual([(await stats(page)).names, await setting(page, "data")], [["mu"], "y\n2\n4"]);
});

test("data that the address does not hold outlasts a reload", async () => {
  const page = await site.open(query({ model: NORMAL, data: "y\n0" }));
  const table = `y\n${Array.from({ length: 9000 }, (_, row) => (row % 97) / 8).join("\n")}`;
  const reload = async (isDue) => {
    await page.waitForFunction(isDue);
    await page.reload();
    await page.evaluate(() => lab.ready);
  };
  await chooseFile(page, table);
  await reload(() => history.state?.mcmcLab);
  assert.deepEqual([await setting(page, "model"), await setting(page, "data")], [NORMAL, table]);
  await page.getByRole("button", { name: "Explore" }).click();
  await reload(() => !location.search.includes("target=model"));
  await page.getByRole("button", { name: "Fit a model" }).click();
  assert.deepEqual([await setting(page, "model"), await setting(page, "data")], [NORMAL, table]);
});
