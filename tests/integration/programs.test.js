// The programs of "Show the code", saved from the page and run in real R and Python.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { ROOT, startForTests } from "../browser/support/harness.js";

const site = await startForTests();
const folder = mkdtempSync(join(tmpdir(), "mcmc-lab-"));
after(() => rmSync(folder, { recursive: true }));
const LANGUAGES = [["Rscript", "sampler-R"], ["python", "sampler-py"]];
const GAMMA = { density: "x^2*exp(-x), x>0" };

async function open(settings) {
  const page = await site.open(`?${new URLSearchParams({ paused: "", code: "r", ...settings })}`);
  await page.click("[data-do=program]");
  return page;
}

function run(program, text) {
  writeFileSync(join(folder, "sampler"), text);
  return execFileSync(program, ["sampler"], { cwd: folder, encoding: "utf8", stdio: "pipe" });
}

for (const [settings, expected = "consistent"] of [
  [{ target: "wells", step: 4, beta: 0.7 }],
  [{ target: "wells", proposal: "mixed", "global-sd": 3 }],
  [{ target: "coin", proposal: "uniform", step: 0.4 }],
  [{ target: "coin", candidate: "beta(2, 2)" }],
  [{ target: "mixture", proposal: "global", "global-sd": 2.5 }],
  [{ target: "normal", dimension: 3, correlation: 0.5, step: 1, "step-y": 1.5 }],
  [{ target: "normal", dimension: 3, candidate: "student_t(5, x/2, step)" }],
  [{ target: "mean-spread", candidate: "normal(mu, sigma/2); lognormal(log(sigma), 0.3)" }],
  [{ target: "normal", sampler: "hmc", step: 0.2 }],
  [{ target: "donut", sampler: "hmc", step: 0.2, leapfrog: 20 }],
    [{ density: "x^-6*y^-6, x>1, y>1", start: "2,2", step: 0.4 }],
  [{ density: "x^700*(1-x)^900, 0<x<1", step: 0.03 }],
  [{ energy: "lambda*abs(x)^1.5 + y^4", lambda: 2, step: 1 }],
  ...["lognormal(log(x), 1)", "gamma(2, 2/x)", "inv_gamma(3, 2*x)", "exponential(1/x)", "chi_square(x + 1)", "weibull(1.5, x + 1)", "half_normal(2*x)", "half_cauchy(x)",
    "uniform(x/4, 3*x)", "cauchy(x, 1)", "logistic(x + 0.5, 1)", "double_exponential(x, 2)", "student_t(1)"].map((candidate) => [{ ...GAMMA, candidate }]),
  [{ ...GAMMA, candidate: "lognormal(log(x), 1)", mistake: "no-hastings" }, "wrong"],
  [{ target: "normal", step: 5, mistake: "drop-rejections" }, "wrong"],
  [{ density: "exp(-x), x>0", step: 2, mistake: "retry-outside" }, "wrong"],
  [{ target: "wells", proposal: "global", mistake: "always-accept" }, "wrong"],
]) {
  test(`the draws of ${JSON.stringify(settings)} are ${expected}`, async () => {
    const page = await open(settings);
    const texts = await Promise.all(LANGUAGES.map(([, id]) => page.inputValue(`#${id}`)));
    for (const [index, [program]] of LANGUAGES.entries()) {
      run(program, texts[index]);
      const verdict = await page.evaluate((draws) => lab.load(draws).then(() => lab.verdict()), readFileSync(join(folder, "draws.csv"), "utf8"));
      assert.equal(verdict.check, expected, `${program}: ${JSON.stringify(verdict)}`);
    }
  });
}

test("every function and distribution has the page's value in both languages", async () => {
  const docs = readFileSync(`${ROOT}docs/formulas.md`, "utf8");
  const generated = (name) => docs.split(`<!-- generated: ${name} -->`)[1].split("<!-- end -->")[0];
  const calls = (text) => [...text.matchAll(/`(\w+)\(([^`]*)\)`/g)].map(([, name, list]) => [name, list.split(", ").filter((name) => !/[=…]/.test(name))]);
  const given = { n: "5", k: "2", low: "0", high: "x + 1", condition: "x > 0.5" };
  const terms = [
    ...calls(generated("functions")).map(([name, list]) => `${name}(${list.map((name, place) => given[name] ?? `x/${place + 1}`)})`),
    ...calls(generated("distributions").replace(/^(\|[^|]*\|).*/gm, "$1")).map(([name, list]) => `${name}(${list.map((argument, place) => (/bernoulli/.test(name) && !place ? "1" : given[argument] ?? `x/${place + 1}`))}, log=TRUE)`),
    "(x > 0.4)*sqrt(x - 0.4)", "(x < 0.3 or x > 0.6 ? x : 1)", "logsumexp(x, 1, -x)", "(-2)^2*2^-x",
  ];
  assert.ok(terms.length > 70);
  for (let first = 0; first < terms.length; first += 8) {
    const formula = `0 + ${terms.slice(first, first + 8).join(" + ")}, 0.1 < x < 0.9`;
    const page = await open({ target: "formula", "log-density": formula, step: 0.2, start: 0.5, at: 60 });
    const rows = (await page.evaluate(() => lab.csv())).trim().split("\n").slice(1).map((line) => line.split(","));
    const steps = rows.slice(1).map((row, index) => ({ from: rows[index][2], to: row[3], alpha: Number(row[4]) }));
    for (const [program, id] of LANGUAGES) {
      const definitions = (await page.inputValue(`#${id}`)).split(/^(set\.seed|rng =)/m)[0];
      const print = ({ from, to }) => (program === "python" ? `print(np.exp(log_target(${to}) - log_target(${from})))` : `cat(sprintf("%.15g\\n", exp(log_target(${to}) - log_target(${from}))))`);
      const ratios = run(program, definitions + steps.map(print).join("\n")).trim().split("\n").map(Number);
      steps.forEach(({ alpha }, index) => assert.ok(Math.abs(Math.min(1, ratios[index]) - alpha) < 1e-8, `${program}, ${formula}: ${ratios[index]} for ${alpha}`));
    }
    await page.context().close();
  }
});
