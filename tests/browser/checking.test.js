// "Check your draws", by every way in.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { ROOT, frames, printed, setting, settled, startForTests, stats, type } from "./support/harness.js";

const site = await startForTests();
const path = (name) => `${ROOT}tests/reference/draws/${name}`;
const read = (name) => readFileSync(path(name), "utf8");
const EXPECTED = JSON.parse(read("expected.json"));
const STAN = EXPECTED[0].files;

const concluded = (page) => page.locator(".conclusion:not(.waiting)").textContent();
const load = (page, texts, corrections) => page.evaluate(([texts, corrections]) => lab.load(texts, corrections), [texts, corrections]);
const refusal = (page, texts, corrections) => load(page, texts, corrections).then(() => assert.fail("it was not refused"), (error) => error.message);

/** The draws of the page's own Metropolis on a normal, one to a line. */
async function walk(page, settings = {}) {
  const csv = await page.evaluate(async (settings) => {
    const other = document.createElement("mcmc-lab");
    await other.ready;
    other.set({ target: "normal", step: 2.4, paused: true, at: 20000, ...settings });
    return other.csv();
  }, settings);
  return csv.trim().split("\n").slice(1).map((line) => line.split(",")[2]);
}

/** Scripts cannot fill the system's clipboard or drag from the desktop, so the event carries its own data. */
const send = (page, kind, { files = [], text }) =>
  page.evaluate(([kind, files, text]) => {
    const transfer = new DataTransfer();
    files.forEach(([name, contents]) => transfer.items.add(new File([contents], name)));
    if (text) transfer.setData("text/plain", text);
    const event = Object.assign(new Event(kind, { bubbles: true, composed: true, cancelable: true }), { [kind === "paste" ? "clipboardData" : "dataTransfer"]: transfer });
    return !(kind === "paste" ? document.activeElement : lab.shadowRoot.querySelector(".stage")).dispatchEvent(event);
  }, [kind, files, text]);

test("load() gives posterior's figures for every reference file, as text and as a File", async () => {
  const page = await site.embed("<mcmc-lab></mcmc-lab>");
  for (const { files, chains, draws, variables } of EXPECTED) {
    for (const asFiles of [false, true]) {
      await page.evaluate(([texts, asFiles]) => lab.load(asFiles ? texts.map((text) => new File([text], "a.csv")) : texts), [files.map(read), asFiles]);
      const found = await stats(page);
      assert.deepEqual([found.names, found.chains, found.draws], [Object.keys(variables), chains, draws]);
      Object.values(variables).forEach(({ mean, sd, ess, rhat }, column) => {
        const ratios = [found.mean[column] / mean, Math.sqrt(found.variance[column]) / sd, found.ess[column] / ess, found.rhat[column] / rhat];
        assert.ok(ratios.every((ratio) => Math.abs(ratio - 1) < 1e-6), `${files}: ${ratios}`);
      });
      assert.ok(!found.warnings.includes("off-target"));
    }
  }
});

test("dropped CmdStan files get their rows, worst first, with details on a click and pairs on a tick", async () => {
  const page = await site.open("?target=banana&burn-in=500");
  assert.ok(await send(page, "dragover", { files: [["a.csv", ""]] }));
  assert.ok(await send(page, "drop", { files: STAN.map((name) => [name, read(name)]) }));
  assert.match(await concluded(page), /4 of 800 trajectories diverged/);
  assert.match(await page.textContent(".loaded"), /CmdStan.*4 chains × 200 draws, 11 parameters/);
  assert.deepEqual([await setting(page, "target"), await setting(page, "burn-in")], [null, 0]);
  await settled(page);
  const cells = await page.locator(".parameters tbody tr >> nth=0").locator("th, td").allTextContents();
  assert.deepEqual([cells[0], cells[4], printed(cells[5])], ["tau", "88bulk 72", 1.039]);

  await page.getByRole("button", { name: "theta[2]", exact: true }).click();
  await page.getByText("Ranks of theta[2]").waitFor();
  await page.getByText("Autocorrelation of theta[2]").waitFor();
  await page.keyboard.press("Enter");
  await page.getByText("Ranks of theta[2]").waitFor({ state: "detached" });
  await page.getByRole("checkbox", { name: "above in the pairs plot" }).click();
  await page.getByRole("img", { name: "tau, theta[5], mu, above against one another, with 4 divergences" }).waitFor();

  await page.getByRole("button", { name: "Close" }).click();
  assert.deepEqual([(await stats(page)).names, await page.isVisible("[data-do=play]")], [["x"], true]);
  await page.getByRole("button", { name: "Open them again" }).click();
  assert.match(await concluded(page), /4 of 800/);
});

test("a pasted chain that forgets its repeats is told so, once a target is chosen", async () => {
  const page = await site.open("?paused");
  const draws = await walk(page);
  assert.ok(await send(page, "paste", { text: draws.filter((x, index) => x !== draws[index - 1]).join("\n") }));
  assert.match(await concluded(page), /No sign of trouble/);
  await page.selectOption("[name=target]", "normal");
  await page.locator("[data-warning=off-target]").waitFor();
  assert.match(await concluded(page), /keep only the accepted proposals/);
  assert.equal((await page.evaluate(() => lab.verdict())).slip, "no-repeats");

  await send(page, "paste", { text: draws.join(", ") });
  await page.locator(".conclusion.good", { hasText: "Consistent with the target" }).waitFor();
  await page.selectOption("[name=target]", "formula");
  await type(page, "density", "dnorm(x, 0.2, 1)");
  await page.locator("[data-warning=off-target]", { hasText: "should be 0.2" }).waitFor();
});

test("the burn-in button mends draws that start far out", async () => {
  const page = await site.embed('<mcmc-lab target="normal"></mcmc-lab>');
  await load(page, (await walk(page, { start: 300 })).join("\n"));
  assert.deepEqual((await stats(page)).warnings, ["off-target"]);
  await page.getByRole("button", { name: /Try a burn-in/ }).click();
  await page.locator(".conclusion.good").waitFor();
});

test("text that cannot be read is named, stays in its box, and leaves the earlier draws", async () => {
  const page = await site.open("?paused");
  await load(page, read("pandas.csv"));
  const before = await stats(page);
  await page.getByRole("button", { name: "Check your draws" }).click();
  const text = "a,b\n0.5,1.5\n0.7,oops\n0.2,1.1\n";
  await page.fill("#pasted", text);
  await page.click("[data-do=read-pasted]");
  assert.match(await page.getByRole("alert").textContent(), /line 3.*“b”|“b”.*line 3/i);
  assert.equal(await page.inputValue("#pasted"), text);
  assert.deepEqual(await stats(page), before);
  await page.getByRole("button", { name: "Leave out this column" }).click();
  await page.locator(".loaded", { hasText: "1 chain × 3 draws, 1 parameter" }).waitFor();
  assert.equal(await page.isVisible("dialog"), false);
});

test("a correction reads the same text again", async () => {
  const page = await site.open("?paused");
  await send(page, "drop", { files: [["fit.csv", read("cmdstan-with-warm-up.csv")]] });
  await page.getByRole("button", { name: "How it was read" }).click();
  await page.selectOption("#correct-warm-up", "keep");
  await page.locator(".loaded", { hasText: "250 draws" }).waitFor();
  await page.selectOption("#correct-column-1", "parameter");
  await page.locator(".loaded", { hasText: "250 draws, 12 parameters" }).waitFor();
  assert.equal((await stats(page)).names[0], "lp__");
  await load(page, read("numpy-savetxt.txt"), { chains: 3 });
  assert.equal((await stats(page)).chains, 3);
});

test("load() refuses what it cannot take, and the later of two calls wins", async () => {
  const page = await site.embed("<mcmc-lab paused at=50></mcmc-lab>");
  assert.match(await refusal(page, 7), /a text, a File/);
  assert.match(await refusal(page, "1\n2\n", { decimal: "dot" }), /point or comma/);
  assert.match(await refusal(page, "no numbers here"), /no (draws|numbers)/i);
  const tooLarge = () => lab.load(new Blob(Array(41).fill(new Blob([new Uint8Array(1e7)])))).catch((error) => error.message);
  assert.match(await page.evaluate(tooLarge), /400 MB/);
  assert.equal((await stats(page)).draws, 50);
  const outcomes = await page.evaluate(() => Promise.allSettled([lab.load("a\n1.5\n2.5"), lab.load("b\n0.5\n1.5")]).then((all) => all.map((one) => one.status)));
  assert.deepEqual([outcomes, (await stats(page)).names], [["rejected", "fulfilled"], ["b"]]);
});

test("a long text shows its progress, and can be stopped", async () => {
  const page = await site.open("?paused&at=50");
  const outcome = await page.evaluate(async () => {
    const loading = lab.load("0.25,0.5,0.75,0.125,0.375\n".repeat(1.5e6)).catch((error) => error.message);
    while (!lab.shadowRoot.querySelector("progress")) await new Promise((resolve) => setTimeout(resolve));
    lab.shadowRoot.querySelector("[data-do=stop-reading]").click();
    return loading;
  });
  assert.deepEqual([outcome, (await stats(page)).draws, await page.isVisible("progress")], ["The reading was stopped.", 50, false]);
});

test("names stay text, and loaded draws outlast a removal", async () => {
  const page = await site.embed('<div><mcmc-lab target="normal" details></mcmc-lab></div>');
  const name = "<img src=x onerror=alert(1)>🎲";
  await load(page, `"${name}",b\n${Array.from({ length: 99 }, (_, draw) => `${Math.sin(draw)},${Math.cos(draw)}`).join("\n")}`);
  await page.getByRole("button", { name: "How it was read" }).click();
  await page.evaluate(async () => {
    const [element, parent] = [lab, lab.parentElement];
    element.remove();
    await new Promise((resolve) => setTimeout(resolve, 50));
    parent.append(element);
  });
  await settled(page);
  assert.deepEqual([(await stats(page)).names, await page.locator("img").count()], [[name, "b"], 0]);
  assert.equal(await page.textContent(".parameters tbody th"), name);
});

test("an author can turn it off, and a box keeps its own paste", async () => {
  const files = [["a.csv", read("pandas.csv")]];
  const figure = await site.embed('<mcmc-lab controls="play"></mcmc-lab>');
  assert.deepEqual([await send(figure, "drop", { files }), await figure.isVisible("[data-do=check]")], [false, false]);
  const page = await site.open("?paused&target=finite");
  await page.focus("#matrix");
  assert.equal(await send(page, "paste", { text: "0.5 0.5 0; 0.25 0.5 0.25; 0 0.5 0.5" }), false);
});

test("a row of a running chain can be clicked, and the pages turn", async () => {
  const page = await site.open("?target=normal&dimension=30&chains=2&at=3000");
  await page.getByText("worst first").waitFor();
  await page.getByRole("button", { name: "Next" }).click();
  await page.getByText("13 to 24 of 30").waitFor();
  await page.locator(".parameters tbody button >> nth=0").click({ delay: 300 });
  await frames(page);
  assert.equal(await setting(page, "details"), true);
});
